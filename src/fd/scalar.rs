//! The arithmetic that a propagator needs, so that it is written once and runs on machine or exact integers.
//!
//! Invariant: a propagator uses `i64` only while its domains are small enough that nothing it computes overflows.

use super::domain::HUGE;
use super::int::Int;
use super::store::Store;
use super::{Outcome, Var};

pub trait Scalar: Clone + Ord + From<i64> {
    const ZERO: Self;
    const ONE: Self;

    fn of(value: &Int) -> Self;
    fn exact(&self) -> Int;
    fn is_infinite(&self) -> bool;
    fn sign(&self) -> i64;
    fn negated(&self) -> Self;
    /// Opposite infinities must not be added.
    fn plus(&self, other: &Self) -> Self;
    /// Zero times an infinity is zero.
    fn times(&self, other: &Self) -> Self;
    /// Rounds towards zero. The divisor is not zero; an infinite one gives zero.
    fn quotient(&self, divisor: &Self) -> Self;
    /// What `quotient` leaves; zero if an operand is infinite.
    fn remainder(&self, divisor: &Self) -> Self;
    /// Neither operand is negative. `None` if the result would be far longer than `bits`.
    fn power(&self, exponent: &Self, bits: usize) -> Option<Self>;
    /// The root, rounded down, of a number that is not negative.
    fn root(&self, degree: &Self) -> Self;
    /// The logarithm, rounded down, of a positive number to a base above one.
    fn log(&self, base: &Self) -> Self;

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    #[inline]
    fn next(&self) -> Self {
        self.plus(&Self::ONE)
    }

    #[inline]
    fn previous(&self) -> Self {
        self.plus(&Self::from(-1))
    }

    #[inline]
    fn magnitude(&self) -> Self {
        if self.sign() < 0 { self.negated() } else { self.clone() }
    }

    #[inline]
    fn div_down(&self, divisor: &Self) -> Self {
        let quotient = self.quotient(divisor);
        if self.remainder(divisor).sign() * divisor.sign() < 0 { quotient.previous() } else { quotient }
    }

    #[inline]
    fn div_up(&self, divisor: &Self) -> Self {
        let quotient = self.quotient(divisor);
        if self.remainder(divisor).sign() * divisor.sign() > 0 { quotient.next() } else { quotient }
    }

    /// What `div_down` leaves.
    #[inline]
    fn modulo(&self, divisor: &Self) -> Self {
        let remainder = self.remainder(divisor);
        if remainder.sign() * divisor.sign() < 0 { remainder.plus(divisor) } else { remainder }
    }
}

/// A scalar in which domains can be read and narrowed.
pub trait Bound: Scalar {
    fn bounds(store: &Store, var: Var) -> (Self, Self);
    fn is_in(&self, store: &Store, var: Var) -> bool;
    fn raise(&self, store: &mut Store, var: Var) -> Outcome;
    fn lower(&self, store: &mut Store, var: Var) -> Outcome;
    fn remove(&self, store: &mut Store, var: Var) -> Outcome;
}

impl Scalar for i64 {
    const ZERO: Self = 0;
    const ONE: Self = 1;

    #[inline]
    fn of(value: &Int) -> Self {
        if let Int::Small(value) = value { *value } else { 0 }
    }

    fn exact(&self) -> Int {
        Int::Small(*self)
    }

    #[inline]
    fn is_infinite(&self) -> bool {
        false
    }

    #[inline]
    fn sign(&self) -> i64 {
        self.signum()
    }

    #[inline]
    fn negated(&self) -> Self {
        -self
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn quotient(&self, divisor: &Self) -> Self {
        if *divisor == 1 { *self } else { self / divisor }
    }

    #[inline]
    fn remainder(&self, divisor: &Self) -> Self {
        self % divisor
    }

    /// Saturates above every domain that `i64` is used for.
    fn power(&self, exponent: &Self, _bits: usize) -> Option<Self> {
        Some(self.saturating_pow(u32::try_from(*exponent).unwrap_or(u32::MAX)).min(HUGE))
    }

    fn root(&self, degree: &Self) -> Self {
        if *degree == 2 { self.isqrt() } else { Self::of(&self.exact().root(&degree.exact())) }
    }

    fn log(&self, base: &Self) -> Self {
        self.ilog(*base).into()
    }
}

impl Bound for i64 {
    #[inline]
    fn bounds(store: &Store, var: Var) -> (Self, Self) {
        let domain = store.domain(var);
        (domain.min, domain.max)
    }

    #[inline]
    fn is_in(&self, store: &Store, var: Var) -> bool {
        store.holds(var, *self)
    }

    #[inline]
    fn raise(&self, store: &mut Store, var: Var) -> Outcome {
        store.raise(var, *self)
    }

    #[inline]
    fn lower(&self, store: &mut Store, var: Var) -> Outcome {
        store.lower(var, *self)
    }

    #[inline]
    fn remove(&self, store: &mut Store, var: Var) -> Outcome {
        store.punch(var, *self)
    }
}

impl Bound for Int {
    #[inline]
    fn bounds(store: &Store, var: Var) -> (Self, Self) {
        (store.min(var), store.max(var))
    }

    fn is_in(&self, store: &Store, var: Var) -> bool {
        match self.inline() {
            Some(value) => store.holds(var, value),
            None => store.values(var).contains(self),
        }
    }

    fn raise(&self, store: &mut Store, var: Var) -> Outcome {
        match self.inline() {
            Some(value) => store.raise(var, value),
            None if *self == Self::NegInf => Ok(()),
            None => store.remove_range(var, &Self::NegInf, &self.previous()),
        }
    }

    fn lower(&self, store: &mut Store, var: Var) -> Outcome {
        match self.inline() {
            Some(value) => store.lower(var, value),
            None if *self == Self::PosInf => Ok(()),
            None => store.remove_range(var, &self.next(), &Self::PosInf),
        }
    }

    fn remove(&self, store: &mut Store, var: Var) -> Outcome {
        match self.inline() {
            Some(value) => store.punch(var, value),
            None => store.remove_range(var, self, self),
        }
    }
}

//! The arithmetic that a propagator needs, so that it is written once and runs on machine or exact integers.
//!
//! Invariant: a propagator uses `i64` only while its domains are small enough that nothing it computes overflows.

use dashu_int::ops::UnsignedAbs;

use super::int::{HUGE, Int};
use crate::number::BigInt;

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

impl Scalar for Int {
    const ZERO: Self = Self::Small(0);
    const ONE: Self = Self::Small(1);

    fn of(value: &Int) -> Self {
        value.clone()
    }

    fn exact(&self) -> Int {
        self.clone()
    }

    #[inline]
    fn is_infinite(&self) -> bool {
        matches!(self, Self::NegInf | Self::PosInf)
    }

    #[inline]
    fn sign(&self) -> i64 {
        match self {
            Self::Small(value) => value.signum(),
            Self::NegInf | Self::Below(_) => -1,
            Self::PosInf | Self::Above(_) => 1,
        }
    }

    #[inline]
    fn negated(&self) -> Self {
        match self {
            Self::Small(value) if *value != i64::MIN => Self::Small(-value),
            Self::NegInf => Self::PosInf,
            Self::PosInf => Self::NegInf,
            _ => self.times(&Self::Small(-1)),
        }
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.checked_add(*b).map_or_else(|| self.big_sum(other), Self::Small),
            (Self::NegInf, _) | (_, Self::NegInf) => Self::NegInf,
            (Self::PosInf, _) | (_, Self::PosInf) => Self::PosInf,
            _ => self.big_sum(other),
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.checked_mul(*b).map_or_else(|| self.big_product(other), Self::Small),
            _ if self.is_infinite() || other.is_infinite() => Self::infinity(self.sign() * other.sign()),
            _ => self.big_product(other),
        }
    }

    fn quotient(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (Self::Small(a), Self::Small(b)) if *a != i64::MIN => Self::Small(a / b),
            _ if divisor.is_infinite() => Self::ZERO,
            _ if self.is_infinite() => Self::infinity(self.sign() * divisor.sign()),
            _ => (self.big() / divisor.big()).into(),
        }
    }

    fn remainder(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (Self::Small(a), Self::Small(b)) => Self::Small(a.wrapping_rem(*b)),
            _ if self.is_infinite() || divisor.is_infinite() => Self::ZERO,
            _ => (self.big() % divisor.big()).into(),
        }
    }

    fn power(&self, exponent: &Self, bits: usize) -> Option<Self> {
        let exponent = match (self, exponent) {
            (_, Self::Small(0)) | (Self::Small(1), _) => return Some(Self::ONE),
            (Self::Small(0), _) => return Some(Self::ZERO),
            (Self::PosInf, _) | (_, Self::PosInf) => return Some(Self::PosInf),
            (_, Self::Small(exponent)) => usize::try_from(*exponent).ok()?,
            _ => return None,
        };
        if let Self::Small(base) = self
            && let Some(power) = u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent))
        {
            return Some(Self::Small(power));
        }
        ((self.bits() - 1).saturating_mul(exponent) <= bits).then(|| self.big().pow(exponent).into())
    }

    fn root(&self, degree: &Self) -> Self {
        match (self, degree) {
            (Self::PosInf | Self::Small(0), _) => self.clone(),
            (_, Self::Small(degree)) if *degree < self.bits() as i64 => {
                BigInt::from(self.big().unsigned_abs().nth_root(*degree as usize)).into()
            }
            _ => Self::ONE,
        }
    }

    fn log(&self, base: &Self) -> Self {
        match (self, base) {
            (Self::PosInf, _) => Self::PosInf,
            (_, Self::PosInf) => Self::ZERO,
            _ => Self::Small(self.big().ilog(&base.big().unsigned_abs()) as i64),
        }
    }
}

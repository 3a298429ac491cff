//! Exact integers with the two infinities, for bounds and coefficients of any size.

use std::rc::Rc;

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};

use super::scalar::Scalar;
use crate::number::BigInt;

/// Invariant: `Below` and `Above` hold only values beyond `i64`, so the derived order is the numeric one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Int {
    NegInf,
    Below(Rc<BigInt>),
    Small(i64),
    Above(Rc<BigInt>),
    PosInf,
}

impl From<i64> for Int {
    fn from(value: i64) -> Self {
        Self::Small(value)
    }
}

impl From<BigInt> for Int {
    fn from(value: BigInt) -> Self {
        match i64::try_from(&value) {
            Ok(small) => Self::Small(small),
            Err(_) if value < BigInt::ZERO => Self::Below(Rc::new(value)),
            Err(_) => Self::Above(Rc::new(value)),
        }
    }
}

impl Int {
    /// The value of a finite integer; zero for an infinity.
    pub fn big(&self) -> BigInt {
        match self {
            Self::Small(value) => BigInt::from(*value),
            Self::Below(value) | Self::Above(value) => BigInt::clone(value),
            Self::NegInf | Self::PosInf => BigInt::ZERO,
        }
    }

    /// The number of binary digits in the magnitude; zero for an infinity.
    pub fn bits(&self) -> usize {
        match self {
            Self::Small(value) => 64 - value.unsigned_abs().leading_zeros() as usize,
            Self::Below(value) | Self::Above(value) => value.bit_len(),
            Self::NegInf | Self::PosInf => 0,
        }
    }

    /// The memory that the value holds beyond its own size.
    pub fn bytes(&self) -> usize {
        if matches!(self, Self::Small(_)) { 0 } else { self.bits() / 8 }
    }

    pub fn gcd(&self, other: &Self) -> Self {
        if let (Self::Small(a), Self::Small(b)) = (self, other) {
            let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
            while b != 0 {
                (a, b) = (b, a % b);
            }
            return i64::try_from(a).map_or_else(|_| BigInt::from(a).into(), Self::Small);
        }
        BigInt::from(self.big().gcd(other.big())).into()
    }

    fn infinity(sign: i64) -> Self {
        match sign {
            ..0 => Self::NegInf,
            0 => Self::ZERO,
            _ => Self::PosInf,
        }
    }

    #[cold]
    fn big_sum(&self, other: &Self) -> Self {
        (self.big() + other.big()).into()
    }

    #[cold]
    fn big_product(&self, other: &Self) -> Self {
        (self.big() * other.big()).into()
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

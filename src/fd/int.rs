//! Exact integers with the two infinities, for bounds and coefficients of any size.

use std::rc::Rc;

use dashu_int::ops::{BitTest, Gcd};

use crate::number::BigInt;

/// An inline bound of this magnitude stands for an infinite one, or for one that only the `Holes::Set` can hold.
pub const HUGE: i64 = 1 << 60;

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
    /// The value, if it can be an inline bound.
    #[inline]
    pub(super) fn inline(&self) -> Option<i64> {
        match self {
            Self::Small(value) if -HUGE < *value && *value < HUGE => Some(*value),
            _ => None,
        }
    }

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

    pub(super) fn infinity(sign: i64) -> Self {
        match sign {
            ..0 => Self::NegInf,
            0 => Self::Small(0),
            _ => Self::PosInf,
        }
    }

    #[cold]
    pub(super) fn big_sum(&self, other: &Self) -> Self {
        (self.big() + other.big()).into()
    }

    #[cold]
    pub(super) fn big_product(&self, other: &Self) -> Self {
        (self.big() * other.big()).into()
    }
}

//! Integers of any size, rationals and floats, as Rust values.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

pub type BigInt = dashu_int::IBig;
pub type Ratio = dashu_ratio::RBig;

/// A Prolog number. Cloning shares its digits.
///
/// Invariant: `Big` holds only values that do not fit in an `i64`, and `Ratio` only those that are not whole.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Big(Arc<BigInt>),
    Ratio(Arc<Ratio>),
    Float(f64),
}

impl Number {
    /// The nearest float, which is infinite for a value beyond their range.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Int(n) => *n as f64,
            Self::Big(n) => n.to_f64().value(),
            Self::Ratio(q) => q.to_f64().value(),
            Self::Float(x) => *x,
        }
    }

    /// The exact value, which infinities and NaN lack.
    pub fn to_ratio(&self) -> Option<Cow<'_, Ratio>> {
        match self {
            Self::Int(n) => Some(Cow::Owned((*n).into())),
            Self::Big(n) => Some(Cow::Owned(BigInt::clone(n).into())),
            Self::Ratio(q) => Some(Cow::Borrowed(q)),
            Self::Float(x) => Ratio::try_from(*x).ok().map(Cow::Owned),
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Int(0) | Self::Float(0.0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Self::Int(n) => *n < 0,
            Self::Big(n) => **n < BigInt::ZERO,
            Self::Ratio(q) => *q.numerator() < BigInt::ZERO,
            Self::Float(x) => *x < 0.0,
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Int(n) => n.checked_neg().map_or_else(|| Self::from(-BigInt::from(*n)), Self::Int),
            Self::Big(n) => (-&**n).into(),
            Self::Ratio(q) => (-&**q).into(),
            Self::Float(x) if x.is_nan() => Self::Float(*x),
            Self::Float(x) => Self::Float(-x),
        }
    }

    /// The memory that its digits take, if they are kept apart.
    pub fn extra_bytes(&self) -> usize {
        match self {
            Self::Big(n) => size_of_val(n.as_sign_words().1),
            Self::Ratio(q) => size_of_val(q.numerator().as_sign_words().1) + size_of_val(q.denominator().as_words()),
            Self::Int(_) | Self::Float(_) => 0,
        }
    }

    /// Orders two numbers by their exact values. NaN has no order.
    #[inline]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(x), Self::Int(y)) => Some(x.cmp(y)),
            (Self::Float(x), Self::Float(y)) => x.partial_cmp(y),
            _ => self.compare_mixed(other),
        }
    }

    fn compare_mixed(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Big(x), Self::Big(y)) => return Some(x.cmp(y)),
            (Self::Big(x), Self::Int(_)) => return Some(BigInt::cmp(x, &BigInt::ZERO)),
            (Self::Int(_) | Self::Float(_), Self::Big(_)) | (Self::Float(_), _) => {
                return other.compare_mixed(self).map(Ordering::reverse);
            }
            (_, Self::Float(y)) if !y.is_finite() => return 0.0.partial_cmp(y),
            (Self::Int(x), Self::Float(y)) if x.unsigned_abs() <= 1 << 53 => return (*x as f64).partial_cmp(y),
            // Rounding keeps order, so only a tie needs a closer look.
            (_, Self::Float(y)) if self.to_f64() != *y => return self.to_f64().partial_cmp(y),
            _ => {}
        }
        Some(self.to_ratio()?.cmp(&other.to_ratio()?))
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        i64::try_from(&big).map_or_else(|_| Self::Big(Arc::new(big)), Self::Int)
    }
}

impl From<Ratio> for Number {
    fn from(ratio: Ratio) -> Self {
        if ratio.is_int() { ratio.into_parts().0.into() } else { Self::Ratio(Arc::new(ratio)) }
    }
}

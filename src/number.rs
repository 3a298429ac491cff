//! Integers of any size and floats, as Rust values.

pub type BigInt = dashu_int::IBig;

/// A Prolog number. Invariant: `Big` holds only values that do not fit in an `i64`.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Big(BigInt),
    Float(f64),
}

impl Number {
    /// The nearest float, which is infinite for an integer beyond their range.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Int(n) => *n as f64,
            Self::Big(n) => n.to_f64().value(),
            Self::Float(x) => *x,
        }
    }

    pub fn is_integer(&self) -> bool {
        !matches!(self, Self::Float(_))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Int(0) | Self::Float(0.0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Self::Int(n) => *n < 0,
            Self::Big(n) => *n < BigInt::ZERO,
            Self::Float(x) => *x < 0.0,
        }
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        i64::try_from(&big).map_or(Self::Big(big), Self::Int)
    }
}

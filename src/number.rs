//! Integers of any size and floats, as Rust values.

pub type BigInt = dashu_int::IBig;

/// A Prolog number. Invariant: `Big` holds only values that do not fit in an `i64`.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Big(BigInt),
    Float(f64),
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        i64::try_from(&big).map_or(Self::Big(big), Self::Int)
    }
}

//! The non-linear operations, and their exact values.

use dashu_int::ops::UnsignedAbs;

use crate::fd::{Int, Outcome, Scalar, Stop, Var};

/// No value with more binary digits than this is computed.
const VALUE_BITS: usize = 1 << 28;
/// Bounds with more binary digits than this are not worth computing with.
pub const BOUND_BITS: usize = 1 << 16;

/// An operation of one operand ignores its second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Times,
    /// Division that rounds towards zero.
    Quotient,
    /// Division that rounds down.
    Div,
    Rem,
    Mod,
    Power,
    /// A shift to the left, or to the right if the second operand is negative.
    Shift,
    Min,
    Max,
    Abs,
    And,
    Or,
    Xor,
    Msb,
    Lsb,
    Popcount,
}

impl Operation {
    /// Fails where the operation has no value.
    pub fn evaluate(self, x: &Int, y: &Int) -> Outcome<Int> {
        let bitwise = |small: fn(i64, i64) -> i64, big: fn(_, _) -> crate::number::BigInt| match (x, y) {
            (Int::Small(x), Int::Small(y)) => Int::Small(small(*x, *y)),
            _ => big(x.big(), y.big()).into(),
        };
        Ok(match self {
            Self::Times if x.bits() + y.bits() > VALUE_BITS => return Err(Stop::TooBig),
            Self::Times => x.times(y),
            Self::Quotient | Self::Div | Self::Rem | Self::Mod if y.sign() == 0 => return Err(Stop::Failed),
            Self::Quotient => x.quotient(y),
            Self::Div => x.div_down(y),
            Self::Rem => x.remainder(y),
            Self::Mod => x.modulo(y),
            Self::Power if y.sign() < 0 && x.magnitude() != Int::ONE => return Err(Stop::Failed),
            Self::Power => {
                let size = x.magnitude().power(&y.magnitude(), VALUE_BITS).ok_or(Stop::TooBig)?;
                if x.sign() < 0 && y.remainder(&Int::Small(2)).sign() != 0 { size.negated() } else { size }
            }
            Self::Shift if x.sign() == 0 || y.negated() > Int::Small(x.bits() as i64) => Int::Small(x.sign().min(0)),
            Self::Shift => match y {
                Int::Small(places @ ..0) => (x.big() >> places.unsigned_abs() as usize).into(),
                Int::Small(places) if *places as usize + x.bits() <= VALUE_BITS => (x.big() << *places as usize).into(),
                _ => return Err(Stop::TooBig),
            },
            Self::Min => x.min(y).clone(),
            Self::Max => x.max(y).clone(),
            Self::Abs => x.magnitude(),
            Self::And => bitwise(|x, y| x & y, |x, y| x & y),
            Self::Or => bitwise(|x, y| x | y, |x, y| x | y),
            Self::Xor => bitwise(|x, y| x ^ y, |x, y| x ^ y),
            Self::Msb | Self::Lsb if x.sign() <= 0 => return Err(Stop::Failed),
            Self::Popcount if x.sign() < 0 => return Err(Stop::Failed),
            Self::Msb => Int::Small(x.bits() as i64 - 1),
            Self::Lsb => Int::Small(x.big().trailing_zeros().unwrap_or(0) as i64),
            Self::Popcount => Int::Small(x.big().unsigned_abs().count_ones() as i64),
        })
    }
}

/// `result` is `operation` of `x` and `y`. An operation of one operand has it as both.
#[derive(Clone, Debug)]
pub struct Function {
    pub operation: Operation,
    pub x: Var,
    pub y: Var,
    pub result: Var,
}

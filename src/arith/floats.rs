//! Float results: the flags that decide which are errors, rounding, and conversion to integers.

use super::Context;
use crate::error::{Error, Result};
use crate::number::{BigInt, Number, Ratio};
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::Relaxed;
use std::num::FpCategory;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    #[default]
    Nearest,
    Positive,
    Negative,
    Zero,
}

impl Rounding {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "to_nearest" => Some(Self::Nearest),
            "to_positive" => Some(Self::Positive),
            "to_negative" => Some(Self::Negative),
            "to_zero" => Some(Self::Zero),
            _ => None,
        }
    }
}

/// The `float_*` Prolog flags. By default only underflow passes without an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatFlags {
    pub overflow_is_infinity: bool,
    pub zero_div_is_infinity: bool,
    pub undefined_is_nan: bool,
    pub underflow_is_error: bool,
    pub rounding: Rounding,
}

impl FloatFlags {
    #[inline]
    fn check(self, x: f64) -> Result<f64> {
        match x.classify() {
            FpCategory::Infinite if !self.overflow_is_infinity => Err(Error::evaluation("float_overflow")),
            FpCategory::Nan if !self.undefined_is_nan => Err(Error::evaluation("undefined")),
            FpCategory::Subnormal if self.underflow_is_error => Err(Error::evaluation("float_underflow")),
            _ => Ok(x),
        }
    }

    /// The result `x`, unless the flags make it an error.
    #[inline]
    pub(super) fn checked(self, x: f64) -> Result<Number> {
        self.check(x).map(Number::Float)
    }

    /// An argument as a float, held to the same rules as a result.
    #[inline]
    pub(super) fn convert(self, x: &Number) -> Result<f64> {
        match x {
            Number::Float(x) => self.check(*x),
            _ if self.rounding == Rounding::Nearest => self.check(x.to_f64()),
            _ => {
                let nearest = x.to_f64();
                let shortfall = || x.compare(&Number::Float(nearest)).map_or(0.0, |order| f64::from(order as i8));
                self.rounded(nearest, shortfall).map(|rounded| rounded.to_f64())
            }
        }
    }

    /// The quotient of two integers, rounded only once. `below` is not 0.
    pub(super) fn fraction(self, above: BigInt, below: BigInt) -> Result<Number> {
        let quotient = Relaxed::from_parts(above * below.sign(), below.unsigned_abs()).to_f64();
        let excess = quotient.error_ref().map_or(0.0, |&sign| sign * 1.0);
        self.rounded(quotient.value(), || -excess)
    }

    /// The result of a function such as `exp`, whose error is not known. Directed rounding takes the next float.
    pub(super) fn approximate(self, x: f64) -> Result<Number> {
        match self.rounding {
            Rounding::Positive => self.rounded(x, || f64::from(x.is_finite())),
            Rounding::Negative => self.rounded(x, || -f64::from(x.is_finite())),
            Rounding::Zero | Rounding::Nearest => self.rounded(x, || if x.is_finite() { -x } else { 0.0 }),
        }
    }

    /// An operand of `+ - * /` as a float. One that is infinite or NaN already is let through.
    #[inline]
    pub(super) fn operand(self, x: &Number) -> Result<f64> {
        if let Number::Float(x) = x { Ok(*x) } else { self.convert(x) }
    }

    /// Rounds in the current direction. `shortfall` has the sign of the exact result minus `nearest`.
    #[inline]
    pub(super) fn rounded(self, nearest: f64, shortfall: impl FnOnce() -> f64) -> Result<Number> {
        let upward = match self.rounding {
            Rounding::Nearest => return self.checked(nearest),
            Rounding::Positive => true,
            Rounding::Negative => false,
            Rounding::Zero => nearest < 0.0,
        };
        self.checked(match shortfall() {
            gap if upward && gap > 0.0 => nearest.next_up(),
            gap if !upward && gap < 0.0 => nearest.next_down(),
            _ => nearest,
        })
    }

    pub(super) fn sum(self, x: f64, y: f64) -> Result<Number> {
        let sum = x + y;
        self.rounded(sum, || if x.abs() >= y.abs() { y - (sum - x) } else { x - (sum - y) })
    }

    pub(super) fn product(self, x: f64, y: f64) -> Result<Number> {
        let product = x * y;
        self.rounded(product, || x.mul_add(y, -product))
    }

    pub(super) fn quotient(self, x: f64, y: f64) -> Result<Number> {
        let quotient = x / y;
        if y == 0.0 && x.is_finite() && x != 0.0 {
            return self.pole(quotient);
        }
        self.rounded(quotient, || (-quotient).mul_add(y, x) * y.signum())
    }

    /// The infinite result of dividing by zero, if the flags allow it.
    pub(super) fn pole(self, infinity: f64) -> Result<Number> {
        if self.zero_div_is_infinity { Ok(Number::Float(infinity)) } else { Err(Error::evaluation("zero_divisor")) }
    }
}

/// The integer that a way of rounding makes of a number. Infinities and NaN stay as they are.
pub(super) fn to_integer(x: &Number, of_float: fn(f64) -> f64, of_ratio: fn(&Ratio) -> BigInt) -> Number {
    match x {
        Number::Float(x) if x.is_finite() => whole(of_float(*x)),
        Number::Ratio(x) => of_ratio(x).into(),
        _ => x.clone(),
    }
}

/// The integer equal to a finite float that has no fraction.
pub(super) fn whole(x: f64) -> Number {
    if x.abs() < i64::MAX as f64 {
        return Number::Int(x as i64);
    }
    const DIGITS: i32 = f64::MANTISSA_DIGITS as i32;
    let (fraction, exponent) = libm::frexp(x);
    (BigInt::from(libm::ldexp(fraction, DIGITS) as i64) << (exponent - DIGITS) as usize).into()
}

pub(super) fn integer_part(context: &mut Context, x: &Number) -> Result<Number> {
    match x {
        Number::Float(x) => context.floats.checked(x.trunc()),
        Number::Ratio(x) => Ok(x.trunc().into()),
        _ => Ok(x.clone()),
    }
}

pub(super) fn fractional_part(context: &mut Context, x: &Number) -> Result<Number> {
    match x {
        Number::Float(x) => context.floats.checked(libm::modf(*x).0),
        Number::Ratio(x) => Ok(x.fract().into()),
        _ => Ok(Number::Int(0)),
    }
}

/// A function such as `sin`, whose value stays from -1 to 1 however it is rounded.
pub(super) fn within_one(context: &Context, x: &Number, function: fn(f64) -> f64) -> Result<Number> {
    let value = context.floats.approximate(function(context.floats.convert(x)?))?;
    Ok(Number::Float(value.to_f64().clamp(-1.0, 1.0)))
}

pub(super) fn square_root(context: &mut Context, x: &Number) -> Result<Number> {
    let x = context.floats.convert(x)?;
    let root = x.sqrt();
    context.floats.rounded(root, || (-root).mul_add(root, x))
}

pub(super) fn next_toward(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    context.floats.checked(libm::nextafter(context.floats.convert(x)?, y.to_f64()))
}

pub(super) fn of_two(context: &Context, x: &Number, y: &Number, function: fn(f64, f64) -> f64) -> Result<Number> {
    context.floats.approximate(function(context.floats.convert(x)?, context.floats.convert(y)?))
}

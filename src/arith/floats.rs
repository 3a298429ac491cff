//! Float results: the flags that decide which are errors, rounding, and conversion to integers.

use super::Context;
use crate::error::{Error, Result};
use crate::number::{BigInt, Number};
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
        self.check(x.to_f64())
    }

    /// An operand of `+ - * /` as a float. One that is infinite or NaN already is let through.
    #[inline]
    pub(super) fn operand(self, x: &Number) -> Result<f64> {
        if matches!(x, Number::Big(_)) { self.convert(x) } else { Ok(x.to_f64()) }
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
            gap if nearest.is_finite() && upward && gap > 0.0 => nearest.next_up(),
            gap if nearest.is_finite() && !upward && gap < 0.0 => nearest.next_down(),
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

/// The integer that `round` makes of a float. Infinities and NaN stay as they are.
pub(super) fn to_integer(x: &Number, round: fn(f64) -> f64) -> Number {
    match *x {
        Number::Float(x) if x.is_finite() => whole(round(x)),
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
        _ => Ok(x.clone()),
    }
}

pub(super) fn fractional_part(context: &mut Context, x: &Number) -> Result<Number> {
    match x {
        Number::Float(x) => context.floats.checked(libm::modf(*x).0),
        _ => Ok(Number::Int(0)),
    }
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
    context.floats.checked(function(context.floats.convert(x)?, context.floats.convert(y)?))
}

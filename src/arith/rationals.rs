//! The operations on exact fractions. An integer is a rational too.

use std::borrow::Cow;

use dashu_int::ops::BitTest;

use super::{Context, floats, integers};
use crate::error::{Datum, Error, Result};
use crate::number::Number::{self, Float, Int};
use crate::number::{BigInt, Ratio};

/// The flags about rationals.
#[derive(Clone, Copy, Debug, Default)]
pub struct RationalFlags {
    /// Whether `/` and `**` on integers give a rational in place of a float.
    pub preferred: bool,
    /// The flag `max_rational_size`.
    pub max_bytes: Option<usize>,
    /// Whether a larger result becomes a float. Otherwise it is an error.
    pub oversized_is_float: bool,
}

fn exact(x: &Number) -> Result<Cow<'_, Ratio>> {
    x.to_ratio().filter(|_| !x.is_float()).ok_or_else(|| Error::wrong_type("rational", x.clone()))
}

/// Applies one of `+ - * /`, whose result is no larger than twice its operands.
pub(super) fn combine(context: &Context, x: &Number, y: &Number, by: fn(&Ratio, &Ratio) -> Ratio) -> Result<Number> {
    context.make_room(8.0 * (x.extra_bytes() + y.extra_bytes()) as f64)?;
    within_limit(context, by(&*exact(x)?, &*exact(y)?).into())
}

fn within_limit(context: &Context, x: Number) -> Result<Number> {
    let flags = context.rationals;
    if x.is_integer() || flags.max_bytes.is_none_or(|limit| x.extra_bytes() <= limit) {
        Ok(x)
    } else if flags.oversized_is_float {
        context.floats.convert(&x).map(Float)
    } else {
        Err(Error::compound(
            "resource_error",
            [Datum::Compound("tripwire", vec!["max_rational_size".into(), x.into()])],
        ))
    }
}

pub(super) fn quotient(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    if *y == Int(0) && !x.is_float() {
        return Err(Error::evaluation("zero_divisor"));
    }
    if let (&Int(x), &Int(y)) = (x, y) {
        return within_limit(context, Ratio::from_parts_signed(x.into(), y.into()).into());
    }
    combine(context, x, y, |x, y| x / y)
}

pub fn numerator(x: &Number) -> Result<Number> {
    if x.is_integer() { Ok(x.clone()) } else { Ok(exact(x)?.numerator().clone().into()) }
}

pub fn denominator(x: &Number) -> Result<Number> {
    if x.is_integer() { Ok(Int(1)) } else { Ok(BigInt::from(exact(x)?.denominator().clone()).into()) }
}

/// A rational other than 0, 1 and -1, to the power of an integer other than 0.
pub(super) fn power(context: &Context, base: &Number, exponent: &Number) -> Result<Number> {
    let times = if exponent.is_negative() { exponent.negated() } else { exponent.clone() };
    let raised = |part: Number| match part {
        Int(1) => Ok(BigInt::ONE),
        Int(-1) => Ok(if integers::big(&times)?.bit(0) { BigInt::NEG_ONE } else { BigInt::ONE }),
        _ => integers::big(&integers::power(context, &part, &times)?).map(Cow::into_owned),
    };
    let (above, below) = (raised(numerator(base)?)?, raised(denominator(base)?)?);
    let (above, below) = if exponent.is_negative() { (below, above) } else { (above, below) };
    within_limit(context, Ratio::from_parts_signed(above, below).into())
}

/// Any number but 0 and 1, to the power of a fraction. The result is exact if the base is and has such a root.
pub(super) fn fractional_power(context: &mut Context, base: &Number, exponent: &Number) -> Result<Number> {
    let (times, degree) = (numerator(exponent)?, denominator(exponent)?);
    if base.is_negative() {
        if !integers::big(&degree)?.bit(0) {
            return context.floats.checked(f64::NAN);
        }
        let size = super::mixed::power(context, &base.negated(), exponent)?;
        return Ok(if integers::big(&times)?.bit(0) { size.negated() } else { size });
    }
    if !base.is_float()
        && let (above, Int(0)) = integers::root_and_remainder(&degree, &numerator(base)?)?
        && let (below, Int(0)) = integers::root_and_remainder(&degree, &denominator(base)?)?
    {
        let root = quotient(context, &above, &below)?;
        return power(context, &root, &times);
    }
    floats::of_two(context, base, exponent, f64::powf)
}

/// The exact value of any finite number.
pub(super) fn from_float(context: &mut Context, x: &Number) -> Result<Number> {
    match (x, x.to_ratio()) {
        (Float(_), Some(value)) => within_limit(context, value.into_owned().into()),
        (Float(x), None) => Err(Error::evaluation(if x.is_nan() { "undefined" } else { "rational_overflow" })),
        _ => Ok(x.clone()),
    }
}

/// The first convergent of a float's continued fraction that rounds back to it.
pub(super) fn rationalize(context: &mut Context, x: &Number) -> Result<Number> {
    // The parts of the convergents grow at least as Fibonacci numbers do, so by now they have passed a float's precision.
    const MAX_TERMS: usize = 100;
    let Float(float) = *x else { return Ok(x.clone()) };
    let (mut before, mut last) = ((BigInt::ZERO, BigInt::ONE), (BigInt::ONE, BigInt::ZERO));
    let mut rest = float.abs();
    for _ in 0..MAX_TERMS {
        let Ok(term) = BigInt::try_from(rest.floor()) else { break };
        let next = (&term * &last.0 + before.0, &term * &last.1 + before.1);
        let value = Ratio::from_parts_signed(next.0.clone(), next.1.clone());
        if value.to_f64().value() == float.abs() {
            return within_limit(context, if float < 0.0 { -value } else { value }.into());
        }
        (before, last, rest) = (last, next, rest.fract().recip());
    }
    from_float(context, x)
}

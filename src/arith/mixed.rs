//! The operations that take integers, rationals and floats alike.

use super::{Context, floats, integers, rationals};
use crate::error::Result;
use crate::number::Number::{self, Big, Float, Int, Ratio};
use dashu_int::ops::BitTest;
use std::cmp::Ordering;

#[inline]
pub fn add(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(integers::wide(i128::from(*x) + i128::from(*y))),
        (Float(_), _) | (_, Float(_)) => context.floats.sum(context.floats.operand(x)?, context.floats.operand(y)?),
        (Ratio(_), _) | (_, Ratio(_)) => rationals::combine(context, x, y, |x, y| x + y),
        _ => Ok((&*integers::big(x)? + &*integers::big(y)?).into()),
    }
}

#[inline]
pub fn subtract(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(integers::wide(i128::from(*x) - i128::from(*y))),
        (Float(_), _) | (_, Float(_)) => context.floats.sum(context.floats.operand(x)?, -context.floats.operand(y)?),
        (Ratio(_), _) | (_, Ratio(_)) => rationals::combine(context, x, y, |x, y| x - y),
        _ => Ok((&*integers::big(x)? - &*integers::big(y)?).into()),
    }
}

pub(super) fn multiply(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(integers::wide(i128::from(*x) * i128::from(*y))),
        (Float(_), _) | (_, Float(_)) => context.floats.product(context.floats.operand(x)?, context.floats.operand(y)?),
        (Ratio(_), _) | (_, Ratio(_)) => rationals::combine(context, x, y, |x, y| x * y),
        _ => {
            let (x, y) = (integers::big(x)?, integers::big(y)?);
            context.make_room((x.bit_len() + y.bit_len()) as f64)?;
            Ok((&*x * &*y).into())
        }
    }
}

pub(super) fn divide(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    let flags = context.floats;
    if !x.is_float() && !context.iso {
        match y {
            Int(0) if x.is_zero() && flags.undefined_is_nan => {}
            Int(0) => return flags.pole(x.to_f64() / 0.0),
            Float(y) if y.is_infinite() => return Ok(Int(0)),
            Float(_) => {}
            _ if context.rationals.preferred || !x.is_integer() || !y.is_integer() => {
                return rationals::quotient(context, x, y);
            }
            _ => {
                if let (quotient, Int(0)) = integers::div_mod(x, y)? {
                    return Ok(quotient);
                }
            }
        }
    }
    let is_exact_as_float = |x: &Number| matches!(x, Int(n) if n.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS);
    if x.is_integer() && y.is_integer() && !y.is_zero() && !(is_exact_as_float(x) && is_exact_as_float(y)) {
        return flags.fraction(integers::big(x)?.into_owned(), integers::big(y)?.into_owned());
    }
    flags.quotient(flags.operand(x)?, flags.operand(y)?)
}

pub(super) fn power(context: &mut Context, base: &Number, exponent: &Number) -> Result<Number> {
    let flags = context.floats;
    match (base, exponent) {
        _ if exponent.is_zero() => Ok(Int(1)),
        (Int(1), _) => Ok(Int(1)),
        _ if base.is_zero() && exponent.is_negative() => flags.pole(base.to_f64().powf(exponent.to_f64())),
        (Int(0), _) if !exponent.to_f64().is_nan() => Ok(Int(0)),
        (Int(-1), Int(_) | Big(_)) => Ok(Int(if integers::big(exponent)?.bit(0) { -1 } else { 1 })),
        (Int(_) | Big(_), Int(_) | Big(_)) if !exponent.is_negative() => integers::power(context, base, exponent),
        (Int(_) | Big(_), Int(_) | Big(_)) if context.rationals.preferred => rationals::power(context, base, exponent),
        (Ratio(_), Int(_) | Big(_)) => rationals::power(context, base, exponent),
        (_, Ratio(_)) => rationals::fractional_power(context, base, exponent),
        _ => floats::of_two(context, base, exponent, f64::powf),
    }
}

fn has_minus_sign(x: &Number) -> bool {
    if let Float(x) = x { x.is_sign_negative() } else { x.is_negative() }
}

pub(super) fn copy_sign(x: &Number, sign: &Number) -> Number {
    if has_minus_sign(x) == has_minus_sign(sign) { x.clone() } else { x.negated() }
}

pub(super) fn sign(x: &Number) -> Number {
    match x {
        Int(x) => Int(x.signum()),
        Big(_) | Ratio(_) => Int(if x.is_negative() { -1 } else { 1 }),
        Float(0.0) => Float(0.0),
        Float(x) => Float(x.signum()),
    }
}

pub(super) fn max(x: &Number, y: &Number) -> Number {
    extreme(x, y, Ordering::Greater).clone()
}

pub(super) fn min(x: &Number, y: &Number) -> Number {
    extreme(x, y, Ordering::Less).clone()
}

/// The one that lies to that side of the other. NaN never wins, and -0.0 is below other zeros.
fn extreme<'a>(x: &'a Number, y: &'a Number, side: Ordering) -> &'a Number {
    let first = match x.compare(y).map(|order| order.then_with(|| has_minus_sign(y).cmp(&has_minus_sign(x)))) {
        Some(Ordering::Equal) => !y.is_float(),
        Some(order) => order == side,
        None => y.to_f64().is_nan(),
    };
    if first { x } else { y }
}

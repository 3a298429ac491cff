//! The operations that take integers and floats alike.

use super::{Context, floats, integers};
use crate::error::Result;
use crate::number::BigInt;
use crate::number::Number::{self, Big, Float, Int};
use dashu_int::ops::BitTest;
use std::cmp::Ordering;

/// Orders two numbers by their exact values. NaN has no order.
#[inline]
pub fn compare(x: &Number, y: &Number) -> Option<Ordering> {
    match (x, y) {
        (Int(x), Int(y)) => Some(x.cmp(y)),
        (Float(x), Float(y)) => x.partial_cmp(y),
        (_, Float(y)) => compare_with_float(x, *y),
        (Float(x), _) => compare_with_float(y, *x).map(Ordering::reverse),
        (Big(x), Big(y)) => Some(x.cmp(y)),
        (Big(x), Int(_)) => Some(x.cmp(&BigInt::ZERO)),
        (Int(_), Big(y)) => Some(BigInt::ZERO.cmp(y)),
    }
}

fn compare_with_float(integer: &Number, float: f64) -> Option<Ordering> {
    if float.is_infinite() {
        return 0.0.partial_cmp(&float);
    }
    // Rounding keeps order, so only a tie needs a closer look.
    match integer.to_f64().partial_cmp(&float)? {
        Ordering::Equal => compare(integer, &floats::whole(float)),
        order => Some(order),
    }
}

#[inline]
pub fn add(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(integers::wide(i128::from(*x) + i128::from(*y))),
        (Float(_), _) | (_, Float(_)) => context.floats.sum(context.floats.operand(x)?, context.floats.operand(y)?),
        _ => Ok((&*integers::big(x)? + &*integers::big(y)?).into()),
    }
}

#[inline]
pub fn subtract(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(integers::wide(i128::from(*x) - i128::from(*y))),
        (Float(_), _) | (_, Float(_)) => context.floats.sum(context.floats.operand(x)?, -context.floats.operand(y)?),
        _ => Ok((&*integers::big(x)? - &*integers::big(y)?).into()),
    }
}

pub(super) fn multiply(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(integers::wide(i128::from(*x) * i128::from(*y))),
        (Float(_), _) | (_, Float(_)) => context.floats.product(context.floats.operand(x)?, context.floats.operand(y)?),
        _ => {
            let (x, y) = (integers::big(x)?, integers::big(y)?);
            context.make_room((x.bit_len() + y.bit_len()) as f64)?;
            Ok((&*x * &*y).into())
        }
    }
}

pub(super) fn divide(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    let flags = context.floats;
    if x.is_integer() && !context.iso {
        match y {
            Int(0) if x.is_zero() && flags.undefined_is_nan => {}
            Int(0) => return flags.pole(x.to_f64() / 0.0),
            Float(y) if y.is_infinite() => return Ok(Int(0)),
            Float(_) => {}
            _ => {
                if let (quotient, Int(0)) = integers::div_mod(x, y)? {
                    return Ok(quotient);
                }
            }
        }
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
        _ => floats::of_two(context, base, exponent, f64::powf),
    }
}

pub(super) fn negate(x: &Number) -> Number {
    match x {
        Int(x) => integers::wide(-i128::from(*x)),
        Big(x) => (-x).into(),
        Float(x) if x.is_nan() => Float(*x),
        Float(x) => Float(-x),
    }
}

fn has_minus_sign(x: &Number) -> bool {
    if let Float(x) = x { x.is_sign_negative() } else { x.is_negative() }
}

pub(super) fn copy_sign(x: &Number, sign: &Number) -> Number {
    if has_minus_sign(x) == has_minus_sign(sign) { x.clone() } else { negate(x) }
}

pub(super) fn sign(x: &Number) -> Number {
    match x {
        Int(x) => Int(x.signum()),
        Big(x) => x.signum().into(),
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
    let first = match compare(x, y).map(|order| order.then_with(|| has_minus_sign(y).cmp(&has_minus_sign(x)))) {
        Some(Ordering::Equal) => y.is_integer(),
        Some(order) => order == side,
        None => y.to_f64().is_nan(),
    };
    if first { x } else { y }
}

pub(super) fn whole_rational(x: &Number) -> Result<Number> {
    match *x {
        Float(x) if x.fract() == 0.0 => Ok(floats::whole(x)),
        Float(_) => Err(integers::no_fractions()),
        _ => Ok(x.clone()),
    }
}

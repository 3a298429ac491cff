//! The operations that take only integers. Each has a path for those that fit in a word.

use super::{Context, mixed};
use crate::error::{Error, Result};
use crate::number::BigInt;
use crate::number::Number::{self, Big, Int};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, DivRem, EstimatedLog2, Gcd, UnsignedAbs};
use std::borrow::Cow;

pub(super) fn checked(x: &Number) -> Result<&Number> {
    if x.is_integer() { Ok(x) } else { Err(Error::wrong_type("integer", x.clone())) }
}

pub(super) fn big(x: &Number) -> Result<Cow<'_, BigInt>> {
    match x {
        Int(x) => Ok(Cow::Owned(BigInt::from(*x))),
        Big(x) => Ok(Cow::Borrowed(x)),
        _ => Err(Error::wrong_type("integer", x.clone())),
    }
}

#[inline]
pub(super) fn wide(x: i128) -> Number {
    i64::try_from(x).map_or_else(|_| BigInt::from(x).into(), Int)
}

/// Raises the usual errors unless `x` is an integer from 0 up.
pub fn natural(x: &Number) -> Result<&Number> {
    if checked(x)?.is_negative() { Err(Error::domain("not_less_than_zero", x.clone())) } else { Ok(x) }
}

pub(super) fn positive(x: &Number) -> Result<&Number> {
    if checked(x)?.is_negative() || x.is_zero() { Err(Error::domain("not_less_than_one", x.clone())) } else { Ok(x) }
}

pub(super) fn magnitude(x: &Number) -> Result<UBig> {
    Ok(big(x)?.into_owned().unsigned_abs())
}

fn dividend_and_divisor<'a>(x: &'a Number, y: &'a Number) -> Result<(Cow<'a, BigInt>, Cow<'a, BigInt>)> {
    let (x, y) = (big(x)?, big(y)?);
    if y.is_zero() { Err(Error::evaluation("zero_divisor")) } else { Ok((x, y)) }
}

pub(super) fn quotient(x: &Number, y: &Number) -> Result<Number> {
    if let (Int(x), Int(y)) = (x, y)
        && let Some(quotient) = x.checked_div(*y)
    {
        return Ok(Int(quotient));
    }
    let (x, y) = dividend_and_divisor(x, y)?;
    Ok((&*x / &*y).into())
}

pub(super) fn remainder(x: &Number, y: &Number) -> Result<Number> {
    if let (Int(x), Int(y)) = (x, y)
        && let Some(remainder) = x.checked_rem(*y)
    {
        return Ok(Int(remainder));
    }
    let (x, y) = dividend_and_divisor(x, y)?;
    Ok((&*x % &*y).into())
}

pub(super) fn modulo(x: &Number, y: &Number) -> Result<Number> {
    match (remainder(x, y)?, y) {
        (rest, _) if rest.is_zero() || rest.is_negative() == y.is_negative() => Ok(rest),
        (Int(rest), Int(y)) => Ok(Int(rest + y)),
        (rest, _) => Ok((&*big(&rest)? + &*big(y)?).into()),
    }
}

/// The quotient rounded down, and the remainder that goes with it.
pub fn div_mod(x: &Number, y: &Number) -> Result<(Number, Number)> {
    if let (Int(x), Int(y)) = (x, y)
        && let Some(quotient) = x.checked_div(*y)
    {
        let rest = x % y;
        let rounded_up = rest != 0 && (rest < 0) != (*y < 0);
        return Ok(if rounded_up { (Int(quotient - 1), Int(rest + y)) } else { (Int(quotient), Int(rest)) });
    }
    let (x, y) = dividend_and_divisor(x, y)?;
    let (quotient, rest) = (&*x).div_rem(&*y);
    let rounded_up = !rest.is_zero() && rest.sign() != y.sign();
    Ok(if rounded_up { ((quotient - BigInt::ONE).into(), (rest + &*y).into()) } else { (quotient.into(), rest.into()) })
}

pub(super) fn gcd(x: &Number, y: &Number) -> Result<Number> {
    match (checked(x)?, checked(y)?) {
        (Int(0), other) | (other, Int(0)) => Ok(mixed::copy_sign(other, &Int(1))),
        (Int(x), Int(y)) => Ok(wide(x.unsigned_abs().gcd(y.unsigned_abs()).into())),
        _ => Ok(BigInt::from((&*big(x)?).gcd(&*big(y)?)).into()),
    }
}

pub(super) fn lcm(context: &mut Context, x: &Number, y: &Number) -> Result<Number> {
    match gcd(x, y)? {
        Int(0) => Ok(Int(0)),
        divisor => Ok(mixed::copy_sign(&mixed::multiply(context, &quotient(x, &divisor)?, y)?, &Int(1))),
    }
}

/// A power with a positive exponent and a base that is not 0, 1 or -1.
pub(super) fn power(context: &Context, base: &Number, exponent: &Number) -> Result<Number> {
    if let (Int(base), Int(exponent)) = (base, exponent)
        && let Some(power) = u32::try_from(*exponent).ok().and_then(|exponent| base.checked_pow(exponent))
    {
        return Ok(Int(power));
    }
    let (base, exponent) = (big(base)?, exponent.to_f64());
    context.make_room(f64::from(base.log2_bounds().1) * exponent)?;
    Ok(base.pow(exponent as usize).into())
}

pub(super) fn modular_power(base: &Number, exponent: &Number, modulus: &Number) -> Result<Number> {
    let (base, exponent) = (magnitude(natural(base)?)?, magnitude(natural(exponent)?)?);
    if *positive(modulus)? == Int(1) {
        return Ok(Int(0));
    }
    let ring = ConstDivisor::new(magnitude(modulus)?);
    Ok(BigInt::from(ring.reduce(base).pow(&exponent).residue()).into())
}

/// The `degree`th root of `x` rounded toward zero, and what is left over.
pub fn root_and_remainder(degree: &Number, x: &Number) -> Result<(Number, Number)> {
    let (odd, x) = (big(positive(degree)?)?.bit(0), big(x)?);
    if !odd && *x < BigInt::ZERO {
        return Err(Error::evaluation("undefined"));
    }
    let (root, power) = match degree.to_f64() as usize {
        degree if degree > x.bit_len() => (x.signum(), x.signum()),
        degree => {
            let root = x.nth_root(degree);
            let power = root.pow(degree);
            (root, power)
        }
    };
    Ok((root.into(), (&*x - power).into()))
}

pub(super) fn shift_left(context: &mut Context, x: &Number, bits: &Number) -> Result<Number> {
    shift(context, checked(x)?, checked(bits)?.to_f64() as i64)
}

pub(super) fn shift_right(context: &mut Context, x: &Number, bits: &Number) -> Result<Number> {
    shift(context, checked(x)?, -checked(bits)?.to_f64() as i64)
}

fn shift(context: &Context, x: &Number, left: i64) -> Result<Number> {
    let distance = usize::try_from(left.unsigned_abs()).unwrap_or(usize::MAX);
    match x {
        Int(0) => Ok(Int(0)),
        Int(x) if left < 0 => Ok(Int(x >> distance.min(63))),
        Int(x) if left < 64 => Ok(wide(i128::from(*x) << distance)),
        Big(x) if left < 0 => Ok((&**x >> distance.min(x.bit_len() + 1)).into()),
        _ => {
            let x = big(x)?;
            context.make_room(x.bit_len() as f64 + left as f64)?;
            Ok((&*x << distance).into())
        }
    }
}

#[inline]
pub(super) fn bitwise(
    x: &Number,
    y: &Number,
    on_words: impl Fn(i64, i64) -> i64,
    on_bigs: impl Fn(&BigInt, &BigInt) -> BigInt,
) -> Result<Number> {
    match (x, y) {
        (Int(x), Int(y)) => Ok(Int(on_words(*x, *y))),
        _ => Ok(on_bigs(&*big(x)?, &*big(y)?).into()),
    }
}

pub(super) fn highest_bit(x: &Number) -> Result<Number> {
    Ok(Int(big(positive(x)?)?.bit_len() as i64 - 1))
}

pub(super) fn lowest_bit(x: &Number) -> Result<Number> {
    Ok(Int(big(positive(x)?)?.trailing_zeros().unwrap_or(0) as i64))
}

pub(super) fn count_bits(x: &Number) -> Result<Number> {
    Ok(Int(big(natural(x)?)?.as_ubig().map_or(0, UBig::count_ones) as i64))
}

pub(super) fn bit(x: &Number, position: &Number) -> Result<Number> {
    Ok(Int(big(natural(x)?)?.bit(natural(position)?.to_f64() as usize).into()))
}

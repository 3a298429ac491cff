//! The table of evaluable functions.

use super::{Context, floats, integers, mixed, rationals};
use crate::error::Result;
use crate::number::Number::{self, Float, Int};
use crate::number::Ratio;
use Body::{Binary, Nullary, Real, Ternary, Unary};
use std::time::UNIX_EPOCH;

pub(super) struct Entry {
    pub name: &'static str,
    pub signature: &'static str,
    pub description: &'static str,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    Nullary(fn(&mut Context) -> Result<Number>),
    Unary(fn(&mut Context, &Number) -> Result<Number>),
    /// A function from a finite float to a float.
    Real(fn(f64) -> f64),
    Binary(fn(&mut Context, &Number, &Number) -> Result<Number>),
    Ternary(fn(&Number, &Number, &Number) -> Result<Number>),
    /// Changes how its first argument is evaluated, so the evaluator does the work.
    RoundToward,
}

impl Body {
    pub fn arity(self) -> usize {
        match self {
            Nullary(_) => 0,
            Unary(_) | Real(_) => 1,
            Binary(_) | Self::RoundToward => 2,
            Ternary(_) => 3,
        }
    }
}

const fn entry(name: &'static str, signature: &'static str, description: &'static str, body: Body) -> Entry {
    Entry { name, signature, description, body }
}

const MAX_TAGGED_INTEGER: i64 = (1 << 56) - 1;

#[rustfmt::skip]
pub(super) static FUNCTIONS: &[Entry] = &[
    // Any numbers
    entry("+", "X + Y", "The sum.", Binary(mixed::add)),
    entry("-", "X - Y", "The difference.", Binary(mixed::subtract)),
    entry("*", "X * Y", "The product.", Binary(mixed::multiply)),
    entry("/", "X / Y", "The quotient. That of two integers is a float unless it is whole or the flag prefer_rationals is set.", Binary(mixed::divide)),
    entry("**", "X ** Y", "X to the power Y: an integer if both are and Y is not negative.", Binary(mixed::power)),
    entry("^", "X ^ Y", "The same as X ** Y.", Binary(mixed::power)),
    entry("-", "-X", "X with the opposite sign.", Unary(|_, x| Ok(x.negated()))),
    entry("+", "+X", "X itself.", Unary(|_, x| Ok(x.clone()))),
    entry("eval", "eval(X)", "X itself.", Unary(|_, x| Ok(x.clone()))),
    entry("abs", "abs(X)", "The absolute value.", Unary(|_, x| Ok(mixed::copy_sign(x, &Int(1))))),
    entry("sign", "sign(X)", "-1, 0 or 1, as a number of the same type as X.", Unary(|_, x| Ok(mixed::sign(x)))),
    entry("copysign", "copysign(X, Y)", "X with the sign of Y.", Binary(|_, x, y| Ok(mixed::copy_sign(x, y)))),
    entry("max", "max(X, Y)", "The larger one; the float if they are equal.", Binary(|_, x, y| Ok(mixed::max(x, y)))),
    entry("min", "min(X, Y)", "The smaller one; the float if they are equal.", Binary(|_, x, y| Ok(mixed::min(x, y)))),
    entry("plus", "plus(X, Y)", "The same as X + Y.", Binary(mixed::add)),

    // Integers
    entry("//", "X // Y", "The integer quotient, rounded toward zero.", Binary(|_, x, y| integers::quotient(x, y))),
    entry("rem", "X rem Y", "The remainder of X // Y, with the sign of X.", Binary(|_, x, y| integers::remainder(x, y))),
    entry("div", "X div Y", "The integer quotient, rounded down.", Binary(|_, x, y| Ok(integers::div_mod(x, y)?.0))),
    entry("mod", "X mod Y", "The remainder of X div Y, with the sign of Y.", Binary(|_, x, y| integers::modulo(x, y))),
    entry("gcd", "gcd(X, Y)", "The greatest common divisor.", Binary(|_, x, y| integers::gcd(x, y))),
    entry("lcm", "lcm(X, Y)", "The least common multiple.", Binary(integers::lcm)),
    entry("powm", "powm(Base, Power, Modulus)", "Base ** Power mod Modulus, computed quickly.", Ternary(integers::modular_power)),
    entry("succ", "succ(X)", "The integer X + 1.", Unary(|c, x| mixed::add(c, integers::checked(x)?, &Int(1)))),

    // Rationals
    entry("rdiv", "X rdiv Y", "The exact quotient of two rationals, such as 1r3.", Binary(rationals::quotient)),
    entry("numerator", "numerator(X)", "The numerator of a rational in its lowest terms.", Unary(|_, x| rationals::numerator(x))),
    entry("denominator", "denominator(X)", "Its denominator, which is positive.", Unary(|_, x| rationals::denominator(x))),
    entry("rational", "rational(X)", "The exact value of X as a rational.", Unary(rationals::from_float)),
    entry("rationalize", "rationalize(X)", "A simple rational whose nearest float is X.", Unary(rationals::rationalize)),

    // Bits
    entry("<<", "X << Y", "X shifted left by Y bits.", Binary(integers::shift_left)),
    entry(">>", "X >> Y", "X shifted right by Y bits, keeping its sign.", Binary(integers::shift_right)),
    entry("/\\", "X /\\ Y", "Bitwise and.", Binary(|_, x, y| integers::bitwise(x, y, |a, b| a & b, |a, b| a & b))),
    entry("\\/", "X \\/ Y", "Bitwise or.", Binary(|_, x, y| integers::bitwise(x, y, |a, b| a | b, |a, b| a | b))),
    entry("xor", "X xor Y", "Bitwise exclusive or.", Binary(|_, x, y| integers::bitwise(x, y, |a, b| a ^ b, |a, b| a ^ b))),
    entry("\\", "\\X", "Bitwise negation.", Unary(|c, x| mixed::subtract(c, &Int(-1), integers::checked(x)?))),
    entry("msb", "msb(X)", "The position of the highest bit that is set.", Unary(|_, x| integers::highest_bit(x))),
    entry("lsb", "lsb(X)", "The position of the lowest bit that is set.", Unary(|_, x| integers::lowest_bit(x))),
    entry("popcount", "popcount(X)", "The number of bits that are set.", Unary(|_, x| integers::count_bits(x))),
    entry("getbit", "getbit(X, I)", "Bit I of X, counting from 0.", Binary(|_, x, i| integers::bit(x, i))),

    // Rounding
    entry("round", "round(X)", "The nearest integer; halves go away from zero.", Unary(|_, x| Ok(floats::to_integer(x, f64::round, Ratio::round)))),
    entry("integer", "integer(X)", "The same as round(X).", Unary(|_, x| Ok(floats::to_integer(x, f64::round, Ratio::round)))),
    entry("truncate", "truncate(X)", "The nearest integer toward zero.", Unary(|_, x| Ok(floats::to_integer(x, f64::trunc, Ratio::trunc)))),
    entry("trunc", "trunc(X)", "The same as truncate(X).", Unary(|_, x| Ok(floats::to_integer(x, f64::trunc, Ratio::trunc)))),
    entry("floor", "floor(X)", "The largest integer not above X.", Unary(|_, x| Ok(floats::to_integer(x, f64::floor, Ratio::floor)))),
    entry("ceiling", "ceiling(X)", "The smallest integer not below X.", Unary(|_, x| Ok(floats::to_integer(x, f64::ceil, Ratio::ceil)))),
    entry("ceil", "ceil(X)", "The same as ceiling(X).", Unary(|_, x| Ok(floats::to_integer(x, f64::ceil, Ratio::ceil)))),
    entry("float", "float(X)", "The nearest float.", Unary(|c, x| c.floats.convert(x).map(Float))),
    entry("float_integer_part", "float_integer_part(X)", "X without its fraction.", Unary(floats::integer_part)),
    entry("float_fractional_part", "float_fractional_part(X)", "The fraction of X, with its sign.", Unary(floats::fractional_part)),
    entry("nexttoward", "nexttoward(X, Y)", "The float next to X on the side of Y.", Binary(floats::next_toward)),
    entry("roundtoward", "roundtoward(X, Mode)", "X, with floats rounded to_nearest, to_positive, to_negative or to_zero.", Body::RoundToward),

    // Floats
    entry("sqrt", "sqrt(X)", "The square root.", Unary(floats::square_root)),
    entry("exp", "exp(X)", "e to the power X.", Real(f64::exp)),
    entry("log", "log(X)", "The natural logarithm.", Real(f64::ln)),
    entry("log", "log(Base, X)", "The logarithm of X to the given base.", Binary(|c, base, x| floats::of_two(c, x, base, f64::log))),
    entry("log2", "log2(X)", "The logarithm to base 2.", Real(f64::log2)),
    entry("log10", "log10(X)", "The logarithm to base 10.", Real(f64::log10)),
    entry("sin", "sin(X)", "The sine of X radians.", Unary(|c, x| floats::within_one(c, x, f64::sin))),
    entry("cos", "cos(X)", "The cosine of X radians.", Unary(|c, x| floats::within_one(c, x, f64::cos))),
    entry("tan", "tan(X)", "The tangent of X radians.", Real(f64::tan)),
    entry("cot", "cot(X)", "The cotangent of X radians.", Real(|x| if x == 0.0 { f64::NAN } else { x.tan().recip() })),
    entry("asin", "asin(X)", "The inverse of sin.", Real(f64::asin)),
    entry("acos", "acos(X)", "The inverse of cos.", Real(f64::acos)),
    entry("atan", "atan(X)", "The inverse of tan.", Real(f64::atan)),
    entry("acot", "acot(X)", "The inverse of cot.", Real(|x| x.recip().atan())),
    entry("atan2", "atan2(Y, X)", "The angle of the point (X, Y), from -pi to pi.", Binary(|c, y, x| floats::of_two(c, y, x, f64::atan2))),
    entry("atan", "atan(Y, X)", "The same as atan2(Y, X).", Binary(|c, y, x| floats::of_two(c, y, x, f64::atan2))),
    entry("sinh", "sinh(X)", "The hyperbolic sine.", Real(f64::sinh)),
    entry("cosh", "cosh(X)", "The hyperbolic cosine.", Real(f64::cosh)),
    entry("tanh", "tanh(X)", "The hyperbolic tangent.", Real(f64::tanh)),
    entry("asinh", "asinh(X)", "The inverse of sinh.", Real(libm::asinh)),
    entry("acosh", "acosh(X)", "The inverse of cosh.", Real(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) })),
    entry("atanh", "atanh(X)", "The inverse of tanh.", Real(libm::atanh)),
    entry("acoth", "acoth(X)", "The inverse of the hyperbolic cotangent.", Real(|x| libm::atanh(x.recip()))),
    entry("lgamma", "lgamma(X)", "The logarithm of the absolute value of the gamma function.", Real(libm::lgamma)),
    entry("erf", "erf(X)", "The error function.", Real(libm::erf)),
    entry("erfc", "erfc(X)", "1 - erf(X), without loss of precision.", Real(libm::erfc)),

    // Constants
    entry("pi", "pi", "3.14159...", Nullary(|c| c.floats.rounded(std::f64::consts::PI, || 1.0))),
    entry("e", "e", "2.71828...", Nullary(|c| c.floats.rounded(std::f64::consts::E, || 1.0))),
    entry("inf", "inf", "Positive infinity.", Nullary(|_| Ok(Float(f64::INFINITY)))),
    entry("nan", "nan", "The float that is not a number.", Nullary(|_| Ok(Float(f64::NAN)))),
    entry("epsilon", "epsilon", "The gap between 1.0 and the next float.", Nullary(|_| Ok(Float(f64::EPSILON)))),
    entry("max_integer", "max_integer", "The largest 64-bit integer. Integers can be larger.", Nullary(|_| Ok(Int(i64::MAX)))),
    entry("min_integer", "min_integer", "The smallest 64-bit integer. Integers can be smaller.", Nullary(|_| Ok(Int(i64::MIN)))),
    entry("max_tagged_integer", "max_tagged_integer", "A bound below which integers take one word.", Nullary(|_| Ok(Int(MAX_TAGGED_INTEGER)))),
    entry("min_tagged_integer", "min_tagged_integer", "A bound above which integers take one word.", Nullary(|_| Ok(Int(!MAX_TAGGED_INTEGER)))),

    // Values that change
    entry("random", "random(N)", "A random integer from 0 to N - 1.", Unary(|c, n| c.random.below(n))),
    entry("random_float", "random_float", "A random float strictly between 0 and 1.", Nullary(|c| Ok(Float(c.random.float())))),
    entry("cputime", "cputime", "The processor time used so far, in seconds.", Nullary(|c| Ok(Float(c.host.cpu_time().as_secs_f64())))),
    entry("realtime", "realtime", "The whole seconds since 1970.", Nullary(|c| Ok(Int(seconds_since_1970(c))))),
];

fn seconds_since_1970(context: &Context) -> i64 {
    context.host.now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs() as i64)
}

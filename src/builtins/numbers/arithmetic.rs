//! Evaluation, comparison, and the relations between numbers.

use std::cmp::Ordering;
use std::num::FpCategory;

use crate::arith::{self, Function, integers, rationals};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::number::Number;
use crate::term::{Cell, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("is(?Number, +Expression)", "Number is the value of Expression.", |m| {
        let [number, expression] = m.args();
        let value = m.arith.eval(&m.heap, expression)?;
        m.unify(number, value)
    }),
    Builtin::new("=:=(+X, +Y)", "The values of X and Y are equal.", |m| Ok(order(m)?.is_some_and(Ordering::is_eq))),
    Builtin::new("=\\=(+X, +Y)", "The values of X and Y differ.", |m| Ok(order(m)?.is_none_or(Ordering::is_ne))),
    Builtin::new("<(+X, +Y)", "The value of X is less than that of Y.", |m| Ok(order(m)?.is_some_and(Ordering::is_lt))),
    Builtin::new(">(+X, +Y)", "The value of X is more than that of Y.", |m| Ok(order(m)?.is_some_and(Ordering::is_gt))),
    Builtin::new("=<(+X, +Y)", "The value of X is at most that of Y.", |m| Ok(order(m)?.is_some_and(Ordering::is_le))),
    Builtin::new(">=(+X, +Y)", "The value of X is at least that of Y.", |m| Ok(order(m)?.is_some_and(Ordering::is_ge))),
    Builtin::new("succ(?N, ?Next)", "Next is N + 1, and N is an integer from 0 up.", |m| {
        let [n, next] = m.args();
        let natural = |cell| integer_or_var(m, cell)?.map(|n| integers::natural(&n).cloned()).transpose();
        match (natural(n)?, natural(next)?) {
            (Some(n), _) => unify_result(m, next, arith::add, &n, &Number::Int(1)),
            (None, Some(Number::Int(0))) => Ok(false),
            (None, Some(next)) => unify_result(m, n, arith::subtract, &next, &Number::Int(1)),
            (None, None) => Err(Error::instantiation()),
        }
    }),
    Builtin::new("plus(?X, ?Y, ?Sum)", "Sum is X + Y. Any two of the three integers give the other.", |m| {
        let [x, y, sum] = m.args();
        match (integer_or_var(m, x)?, integer_or_var(m, y)?, integer_or_var(m, sum)?) {
            (Some(x), Some(y), _) => unify_result(m, sum, arith::add, &x, &y),
            (Some(x), None, Some(sum)) => unify_result(m, y, arith::subtract, &sum, &x),
            (None, Some(y), Some(sum)) => unify_result(m, x, arith::subtract, &sum, &y),
            _ => Err(Error::instantiation()),
        }
    }),
    Builtin::new("divmod(+X, +Y, -Quotient, -Remainder)", "Quotient is X div Y and Remainder is X mod Y.", |m| {
        two_from_two(m, integers::div_mod)
    }),
    Builtin::new(
        "nth_integer_root_and_remainder(+N, +X, -Root, -Remainder)",
        "Root is the Nth root of X, rounded toward zero, and Remainder is X - Root ** N.",
        |m| two_from_two(m, integers::root_and_remainder),
    ),
    Builtin::new("rational(@X, -Numerator, -Denominator)", "X is a rational with these parts, in lowest terms.", |m| {
        let [x, numerator, denominator] = m.args();
        let Some(x) = m.heap.as_number(x).filter(|x| !x.is_float()) else { return Ok(false) };
        Ok(m.unify(numerator, rationals::numerator(&x)?)? && m.unify(denominator, rationals::denominator(&x)?)?)
    }),
    Builtin::new("float_class(+Float, -Class)", "Class is nan, infinite, zero, subnormal or normal.", |m| {
        let [float, class] = m.args();
        let View::Float(float) = m.heap.view(float) else { return Err(m.heap.expected("float", float)) };
        let name = match float.classify() {
            FpCategory::Nan => "nan",
            FpCategory::Infinite => "infinite",
            FpCategory::Zero => "zero",
            FpCategory::Subnormal => "subnormal",
            FpCategory::Normal => "normal",
        };
        m.unify(class, name)
    }),
    Builtin::new(
        "float_parts(+Float, -Mantissa, -Base, -Exponent)",
        "Float is Mantissa * Base ** Exponent, where Base is 2 and Mantissa is from 0.5 up to 1.",
        |m| {
            let [float, mantissa, base, exponent] = m.args();
            let float = m.heap.as_number(float).ok_or_else(|| m.heap.expected("float", float))?;
            let (fraction, power) = libm::frexp(float.to_f64());
            Ok(m.unify(mantissa, fraction)? && m.unify(base, 2)? && m.unify(exponent, power)?)
        },
    ),
    Builtin::new(
        "bounded_number(?Low, ?High, +Number)",
        "Number lies strictly between Low and High. If they are unbound, they become its neighbours.",
        |m| {
            let [low, high, number] = m.args();
            match m.heap.number(number)? {
                number if !low.is_var() || !high.is_var() => {
                    let is_less = |x: &Number, y: &Number| x.compare(y) == Some(Ordering::Less);
                    Ok(is_less(&m.heap.number(low)?, &number) && is_less(&number, &m.heap.number(high)?))
                }
                x if !x.is_integer() => {
                    let x = x.to_f64();
                    Ok(x.is_finite() && m.unify(low, x.next_down())? && m.unify(high, x.next_up())?)
                }
                n => Ok(unify_result(m, low, arith::subtract, &n, &Number::Int(1))?
                    && unify_result(m, high, arith::add, &n, &Number::Int(1))?),
            }
        },
    ),
    Builtin::new("current_arithmetic_function(?Head)", "Head is a use of a function that is/2 knows.", |m| {
        let [head] = m.args();
        let head = m.heap.strip_module(head, m.context_module()).1;
        if !head.is_var() {
            let head = m.heap.callable(head)?;
            let name = m.heap.atoms.name(head.name);
            return Ok(Function::named(name, head.arity).is_some());
        }
        m.each(Function::all(), |m, function| {
            let [head] = m.args();
            let head = m.heap.strip_module(head, m.context_module()).1;
            let name = m.heap.atoms.intern(function.name());
            let used =
                if function.arity() == 0 { Cell::atom(name) } else { m.heap.new_skeleton(name, function.arity()) };
            m.unify(head, used)
        })
    }),
];

fn order(m: &mut Machine) -> Result<Option<Ordering>> {
    let [x, y] = m.args();
    Ok(m.arith.eval(&m.heap, x)?.compare(&m.arith.eval(&m.heap, y)?))
}

fn integer(m: &Machine, cell: Cell) -> Result<Number> {
    m.heap.as_number(cell).filter(Number::is_integer).ok_or_else(|| m.heap.expected("integer", cell))
}

#[inline]
fn integer_or_var(m: &Machine, cell: Cell) -> Result<Option<Number>> {
    match cell.as_small() {
        Some(value) => Ok(Some(Number::Int(value))),
        None if cell.is_var() => Ok(None),
        None => integer(m, cell).map(Some),
    }
}

#[inline]
fn unify_result(
    m: &mut Machine,
    result: Cell,
    operation: impl FnOnce(&mut arith::Context, &Number, &Number) -> Result<Number>,
    x: &Number,
    y: &Number,
) -> Result<bool> {
    let value = operation(&mut m.arith, x, y)?;
    m.unify(result, value)
}

/// Runs a builtin that takes two integers and gives two.
fn two_from_two(m: &mut Machine, operation: fn(&Number, &Number) -> Result<(Number, Number)>) -> Result<bool> {
    let [x, y, first, second] = m.args();
    let results = operation(&integer(m, x)?, &integer(m, y)?)?;
    Ok(m.unify(first, results.0)? && m.unify(second, results.1)?)
}

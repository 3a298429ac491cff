//! Arithmetic in the solve loop, on machine integers and ordinary floats.
//!
//! Anything else, every error included, gives no result here and is left to the real predicate.

use std::cmp::Ordering;

use super::frame::Frame;
use crate::arith::{Context, Function};
use crate::db::code::{Chain, Expr, Operation, Operator, Sum};
use crate::number::Number;
use crate::term::{Cell, Heap};

#[derive(Clone, Copy)]
enum Value {
    Int(i64),
    Float(f64),
}

impl Frame<'_> {
    #[inline(always)]
    pub fn chain(self, heap: &Heap, chain: &Chain) -> Option<i64> {
        let value = self.sum(heap, &chain.sum)?;
        match chain.operations.get(chain.summed..)? {
            [] => Some(value),
            [Operation { operator, right: right @ Expr { chain: None, .. }, .. }] => {
                once_on_integers(*operator, value, self.plain(heap, right)?)
            }
            operations => self.apply(heap, value, operations),
        }
    }

    #[inline(always)]
    fn sum(self, heap: &Heap, sum: &Sum) -> Option<i64> {
        let mut value = sum.offset;
        for (slot, factor) in sum.terms {
            if slot == 0 {
                break;
            }
            value = value.checked_add(heap.small_integer(self.get(slot))?.checked_mul(factor)?)?;
        }
        Some(value)
    }

    #[inline(never)]
    fn apply(self, heap: &Heap, mut value: i64, operations: &[Operation]) -> Option<i64> {
        for Operation { operator, right, .. } in operations {
            let right = match &right.chain {
                None => self.plain(heap, right)?,
                Some(inner) => self.chain(heap, inner)?,
            };
            value = on_integers(*operator, value, right)?;
        }
        Some(value)
    }

    /// The value of an expression that is not a chain. Its two parts each fit in 61 bits.
    #[inline(always)]
    fn plain(self, heap: &Heap, expr: &Expr) -> Option<i64> {
        if expr.slot == 0 {
            Some(expr.offset)
        } else {
            Some(heap.small_integer(self.get(expr.slot))?.wrapping_add(expr.offset))
        }
    }

    /// The value of an expression that small integers could not do.
    #[inline(never)]
    pub fn number(self, heap: &Heap, context: &mut Context, expr: &Expr) -> Option<Cell> {
        context.is_native().then_some(())?;
        match self.value(heap, context, expr)? {
            Value::Int(value) => Cell::try_small(value),
            Value::Float(value) => Cell::try_float(value),
        }
    }

    /// The order of two expressions that small integers could not do.
    #[inline(always)]
    pub fn order(self, heap: &Heap, context: &mut Context, left: &Expr, right: &Expr) -> Option<Ordering> {
        context.is_native().then_some(())?;
        self.value(heap, context, left)?.exact_float()?.partial_cmp(&self.value(heap, context, right)?.exact_float()?)
    }

    #[inline(always)]
    fn value(self, heap: &Heap, context: &mut Context, expr: &Expr) -> Option<Value> {
        match &expr.chain {
            Some(chain) => self.value_of_chain(heap, context, chain),
            None => self.plain(heap, expr).map(Value::Int).or_else(|| {
                let value = heap.deref(self.get(expr.slot)).as_small_float()?;
                Some(Value::Float(if expr.offset == 0 { value } else { value + expr.offset as f64 }))
            }),
        }
    }

    fn value_of_chain(self, heap: &Heap, context: &mut Context, chain: &Chain) -> Option<Value> {
        let mut value = self.value(heap, context, &chain.first)?;
        for Operation { operator, function, right } in &chain.operations {
            let right = self.value(heap, context, right)?;
            value = on_values(*operator, value, right).or_else(|| match (operator, value, right) {
                // The result would be a big integer, which would then be computed twice.
                (Operator::Power | Operator::ShiftLeft, Value::Int(_), Value::Int(_)) => None,
                _ => by_table(context, (*function)?, value, right),
            })?;
        }
        Some(value)
    }
}

impl Value {
    fn exact_float(self) -> Option<f64> {
        match self {
            Self::Int(value) => (value.unsigned_abs() < 1 << 53).then_some(value as f64),
            Self::Float(value) => Some(value),
        }
    }
}

/// Out of line, where it needs no registers saved.
#[inline(never)]
fn once_on_integers(operator: Operator, left: i64, right: i64) -> Option<i64> {
    on_integers(operator, left, right)
}

#[inline(always)]
fn on_integers(operator: Operator, left: i64, right: i64) -> Option<i64> {
    let rounds_up = |remainder: i64| remainder != 0 && (remainder ^ right) < 0;
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Quotient => left.checked_div(right),
        Operator::FloorQuotient => Some(left.checked_div(right)? - i64::from(rounds_up(left % right))),
        Operator::Modulo if left >= 0 && right > 0 => Some((left as u64 % right as u64) as i64),
        Operator::Modulo => left.checked_rem(right).map(|rest| if rounds_up(rest) { rest + right } else { rest }),
        Operator::Remainder => left.checked_rem(right),
        Operator::Min => Some(left.min(right)),
        Operator::Max => Some(left.max(right)),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
        Operator::Xor => Some(left ^ right),
        Operator::ShiftLeft => left.checked_shl(right.try_into().ok()?).filter(|shifted| shifted >> right == left),
        Operator::ShiftRight => left.checked_shr(right.try_into().ok()?),
        Operator::Power => left.checked_pow(right.try_into().ok()?),
        Operator::Negate => left.checked_neg(),
        Operator::Abs => left.checked_abs(),
        Operator::Divide | Operator::SquareRoot | Operator::Float | Operator::Other => None,
    }
}

#[inline(always)]
fn on_values(operator: Operator, left: Value, right: Value) -> Option<Value> {
    if let (Value::Int(left), Value::Int(right)) = (left, right) {
        match operator {
            Operator::Divide if left.checked_rem(right)? == 0 => return Some(Value::Int(left / right)),
            Operator::Divide | Operator::SquareRoot => {}
            Operator::Float => return Some(Value::Float(f64::from_bits(left as u64))),
            _ => return on_integers(operator, left, right).map(Value::Int),
        }
    }
    let (left, right) = (left.exact_float()?, right.exact_float()?);
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Negate => -left,
        Operator::Abs => left.abs(),
        Operator::SquareRoot => left.sqrt(),
        _ => return None,
    };
    result.is_finite().then_some(Value::Float(result))
}

#[inline(never)]
fn by_table(context: &mut Context, function: Function, left: Value, right: Value) -> Option<Value> {
    let number = |operand| match operand {
        Value::Int(value) => Number::Int(value),
        Value::Float(value) => Number::Float(value),
    };
    let operands = [number(left), number(right)];
    match context.apply(function, &operands[..function.arity()]).ok()? {
        Number::Int(value) => Some(Value::Int(value)),
        Number::Float(value) => value.is_finite().then_some(Value::Float(value)),
        Number::Big(_) | Number::Ratio(_) => None,
    }
}

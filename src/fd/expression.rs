//! Builds arithmetic from the leaves up, and posts a propagator only when a value is needed.

use std::cmp::Ordering;

use super::condition::{Comparison, Condition};
use super::propagators::{Apart, Operation, Relation};
use super::{Constraint, Form, Int, Outcome, Scalar, Solver, Stop, Sum, Var};

/// A sum longer than this gets a variable before it is scaled, so that deep nesting costs linear time.
const LONG_SUM: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    ShiftRight,
    /// Division that has a value only if it leaves no remainder.
    ExactQuotient,
    Other(Operation),
}

#[derive(Clone, Debug)]
pub enum Expression {
    Sum(Sum),
    /// An operation that is not posted yet, because its user may have a variable for the result.
    Pending(Operation, Box<[Sum; 2]>),
}

impl<T: Into<Sum>> From<T> for Expression {
    fn from(value: T) -> Self {
        Self::Sum(value.into())
    }
}

impl Solver {
    /// Applies an operator; one of a single operand ignores `right`. Without `guards` an operation must have a value.
    /// With them it need not: the condition that it has one is added to them, and the result is arbitrary otherwise.
    pub fn apply(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
        guards: Option<&mut Vec<Condition>>,
    ) -> Outcome<Expression> {
        let (mut left, mut right) = (self.sum_of(left)?, self.sum_of(right)?);
        let operation = match operator {
            Operator::Plus => return Ok(left.plus(right).into()),
            Operator::Minus => return Ok(left.plus(self.scale(right, &Int::Small(-1))?).into()),
            Operator::ShiftRight => return self.total(Operation::Shift, left.into(), right.negated().into()),
            Operator::ExactQuotient => return self.exact_quotient(left, right, guards),
            Operator::Other(operation) => operation,
        };
        if let Some(guards) = guards {
            (left, right) = self.make_total(operation, left, right, guards)?;
        }
        Ok(match (operation, left.as_constant(), right.as_constant()) {
            (_, Some(x), Some(y)) => operation.evaluate(x, y)?.into(),
            (Operation::Times, Some(factor), _) => self.scale(right, factor)?.into(),
            (Operation::Times, _, Some(factor)) => self.scale(left, factor)?.into(),
            (Operation::Shift, _, Some(places)) if places.bits() < 12 => {
                let factor = Operation::Shift.evaluate(&Int::ONE, &places.magnitude())?;
                let operation = if places.sign() < 0 { Operation::Div } else { Operation::Times };
                self.total(operation, left.into(), factor.into())?
            }
            _ => Expression::Pending(operation, Box::new([left, right])),
        })
    }

    fn scale(&mut self, sum: Sum, factor: &Int) -> Outcome<Sum> {
        let sum = if sum.terms.len() > LONG_SUM { self.var_of(sum.into())?.into() } else { sum };
        Ok(sum.scaled(factor))
    }

    fn total(&mut self, operation: Operation, left: Expression, right: Expression) -> Outcome<Expression> {
        self.apply(Operator::Other(operation), left, right, None)
    }

    fn exact_quotient(
        &mut self,
        left: Sum,
        right: Sum,
        mut guards: Option<&mut Vec<Condition>>,
    ) -> Outcome<Expression> {
        let mut apply = |solver: &mut Self, operation| {
            solver.apply(Operator::Other(operation), left.clone().into(), right.clone().into(), guards.as_deref_mut())
        };
        let (quotient, remainder) = (apply(self, Operation::Quotient)?, apply(self, Operation::Rem)?);
        let remainder = self.sum_of(remainder)?;
        match guards {
            Some(guards) => guards.push(Condition::Linear(remainder, Relation::Zero)),
            None => self.post_linear(remainder, Relation::Zero, None)?,
        }
        Ok(quotient)
    }

    /// Operands for which the operation always has a value, and which are the given ones wherever it has one for those.
    fn make_total(
        &mut self,
        operation: Operation,
        left: Sum,
        right: Sum,
        guards: &mut Vec<Condition>,
    ) -> Outcome<(Sum, Sum)> {
        let compare =
            |sum: &Sum, comparison: Comparison, value: i64| comparison.of(sum.clone(), Int::Small(value).into());
        match operation {
            Operation::Quotient | Operation::Div | Operation::Rem | Operation::Mod => {
                let is_defined = self.guard(compare(&right, Comparison::NotEqual, 0), guards)?;
                Ok((left, right.minus(is_defined).offset(&Int::ONE)))
            }
            Operation::Power => {
                let mut condition = compare(&right, Comparison::GreaterOrEqual, 0);
                for unit in [1, -1] {
                    condition = self.or(condition, compare(&left, Comparison::Equal, unit))?;
                }
                let is_defined = self.guard(condition, guards)?;
                let exponent = self.total(Operation::Times, right.into(), is_defined.into())?;
                Ok((left, self.sum_of(exponent)?))
            }
            Operation::Msb | Operation::Lsb | Operation::Popcount => {
                let least = i64::from(operation != Operation::Popcount);
                guards.push(compare(&left, Comparison::GreaterOrEqual, least));
                let operand = self.total(Operation::Max, left.into(), Int::Small(least).into())?;
                Ok((self.sum_of(operand)?, right))
            }
            _ => Ok((left, right)),
        }
    }

    /// Adds a condition to the guards, and gives its truth value.
    fn guard(&mut self, condition: Condition, guards: &mut Vec<Condition>) -> Outcome<Sum> {
        let condition = self.settle(condition)?;
        let value = match &condition {
            Condition::Literal(literal) => literal.sum(),
            known => Int::Small(matches!(known, Condition::Known(true)).into()).into(),
        };
        guards.push(condition);
        Ok(value)
    }

    #[inline]
    pub fn sum_of(&mut self, expression: Expression) -> Outcome<Sum> {
        match expression {
            Expression::Sum(sum) => Ok(sum),
            pending => self.var_of(pending).map(Sum::from),
        }
    }

    /// A variable that equals the expression.
    pub fn var_of(&mut self, expression: Expression) -> Outcome<Var> {
        if let Expression::Sum(sum) = &expression {
            if let Some(var) = sum.as_var() {
                return Ok(var);
            }
            if let Some(value) = sum.as_constant() {
                return self.constant(value);
            }
        }
        let var = self.new_var(None);
        self.define(var, expression).map(|()| var)
    }

    fn define(&mut self, result: Var, expression: Expression) -> Outcome {
        match expression {
            Expression::Sum(sum) => {
                let sum = sum.minus(result.into());
                self.count_terms(&sum);
                self.post_linear(sum, Relation::Zero, None)
            }
            Expression::Pending(operation, operands) => {
                let [left, right] = *operands;
                let is_unary =
                    matches!(operation, Operation::Abs | Operation::Msb | Operation::Lsb | Operation::Popcount);
                let is_twice = is_unary || left == right;
                let x = self.var_of(left.into())?;
                let y = if is_twice { x } else { self.var_of(right.into())? };
                let is_extreme = isize::from(matches!(operation, Operation::Min | Operation::Max));
                self.count(x, 1 + is_extreme);
                self.count(y, isize::from(!is_twice) + is_extreme);
                self.count(result, 1 + 2 * is_extreme);
                self.post_function(operation, x, y, result)
            }
        }
    }

    /// Posts a comparison that must hold. If it only says that two variables are equal, gives them instead, so that
    /// the caller can `merge` them.
    pub fn enforce(
        &mut self,
        comparison: Comparison,
        left: Expression,
        right: Expression,
    ) -> Outcome<Option<(Var, Var)>> {
        use Expression::{Pending, Sum};
        match (comparison, left, right) {
            (Comparison::Equal, pending @ Pending(..), other) | (Comparison::Equal, other, pending @ Pending(..)) => {
                let result = self.var_of(other)?;
                self.define(result, pending)?;
            }
            (Comparison::NotEqual, Pending(Operation::Abs, operands), Sum(distance))
            | (Comparison::NotEqual, Sum(distance), Pending(Operation::Abs, operands))
                if distance.terms.is_empty() =>
            {
                let [operand, _] = *operands;
                self.forbid_magnitude(&operand, &distance.constant)?;
            }
            (Comparison::Greater | Comparison::GreaterOrEqual, Pending(Operation::Abs, operands), Sum(limit))
            | (Comparison::Less | Comparison::LessOrEqual, Sum(limit), Pending(Operation::Abs, operands))
                if limit.terms.is_empty() =>
            {
                let ([operand, _], is_strict) = (*operands, !comparison.holds(Ordering::Equal));
                self.keep_from_zero(operand, if is_strict { limit.constant } else { limit.constant.previous() })?;
            }
            (_, left, right) => {
                let (sum, relation) = comparison.normalised(self.sum_of(left)?.minus(self.sum_of(right)?));
                let is_linear = sum.terms.iter().all(|term| self.owner(term.1).is_some());
                return self.require_linear(sum, relation, if is_linear { Form::Long } else { Form::Short });
            }
        }
        Ok(None)
    }

    /// Posts that `abs(sum)` is not `size`.
    #[inline]
    pub fn forbid_magnitude(&mut self, sum: &Sum, size: &Int) -> Outcome {
        self.count_terms(sum);
        for offset in [size.negated(), size.clone()].iter().take((size.sign() + 1) as usize) {
            let small = offset.inline().and_then(|offset| i32::try_from(offset).ok());
            if !small.is_some_and(|offset| self.post_differs(sum, offset)) {
                self.post_linear(sum.clone().offset(offset), Relation::NotZero, None)?;
            }
        }
        Ok(())
    }

    /// Posts `abs(sum) > gap`.
    fn keep_from_zero(&mut self, sum: Sum, gap: Int) -> Outcome {
        if let Some((x, y)) = sum.as_difference() {
            self.count_terms(&sum);
            self.add(Constraint::Apart(Apart { x, y, gap }));
            return Ok(());
        }
        let var = self.var_of(sum.into())?;
        self.store.remove_range(var, &gap.negated(), &gap)
    }

    /// The condition that a comparison holds and that every operation in it has a value.
    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: Expression,
        right: Expression,
        guards: Vec<Condition>,
    ) -> Outcome<Condition> {
        let difference = self.sum_of(left)?.minus(self.sum_of(right)?);
        self.count_terms(&difference);
        let condition = comparison.with_zero(difference);
        guards.into_iter().try_fold(condition, |condition, guard| -> Result<_, Stop> { self.and(condition, guard) })
    }
}

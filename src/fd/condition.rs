//! Builds Boolean combinations of constraints from the leaves up, and makes a truth variable only when one is needed.

use std::cmp::Ordering;

use super::constraint::Constraint;
use super::domain::Domain;
use super::propagators::{Clause, Literal, Member, Relation};
use super::{Int, Outcome, Scalar, Set, Solver, Sum, Var, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub fn of(self, left: Sum, right: Sum) -> Condition {
        self.with_zero(left.minus(right))
    }

    /// The sum and relation that hold when `sum` compares in this way with zero.
    #[inline]
    pub fn normalised(self, sum: Sum) -> (Sum, Relation) {
        match self {
            Self::Equal => (sum, Relation::Zero),
            Self::NotEqual => (sum, Relation::NotZero),
            Self::Less => (sum.offset(&Int::ONE), Relation::AtMostZero),
            Self::LessOrEqual => (sum, Relation::AtMostZero),
            Self::Greater => (sum.negated().offset(&Int::ONE), Relation::AtMostZero),
            Self::GreaterOrEqual => (sum.negated(), Relation::AtMostZero),
        }
    }

    /// The condition that the sum compares in this way with zero.
    #[inline]
    pub fn with_zero(self, sum: Sum) -> Condition {
        let (sum, relation) = self.normalised(sum);
        match sum.as_constant() {
            Some(value) => Condition::Known(relation.holds(value.sign())),
            None => Condition::Linear(sum, relation),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Condition {
    Known(bool),
    Literal(Literal),
    Linear(Sum, Relation),
    Member(Var, Set),
    /// Whether some literal is true, is as the flag says.
    Any(Vec<Literal>, bool),
    /// The condition, which is not itself of this kind, has the literal's truth value.
    Same(Box<Condition>, Literal),
}

impl Condition {
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Literal(literal) => Self::Literal(literal.negated()),
            Self::Linear(sum, relation) => {
                let (sum, relation) = relation.opposite(sum);
                Self::Linear(sum, relation)
            }
            Self::Member(var, set) => Self::Member(var, set.complement()),
            Self::Any(literals, holds) => Self::Any(literals, !holds),
            Self::Same(condition, literal) => Self::Same(condition, literal.negated()),
        }
    }

    /// The variable, if all the condition does is to list values for one.
    fn listed_var(&self) -> Option<Var> {
        match self {
            Self::Member(var, _) => Some(*var),
            Self::Linear(sum, Relation::Zero) if let [(Int::Small(1 | -1), var)] = sum.terms[..] => Some(var),
            _ => None,
        }
    }

    fn into_listed_values(self) -> Set {
        match self {
            Self::Member(_, set) => set,
            Self::Linear(sum, _) => Set::single(sum.constant.times(&sum.terms[0].0).negated()),
            _ => Set::default(),
        }
    }
}

impl Solver {
    /// The condition that a variable is 1. It may then be only 0 or 1.
    pub fn truth_of(&mut self, var: Var) -> Outcome<Condition> {
        self.store.remove_below(var, 0)?;
        self.store.remove_above(var, 1)?;
        Ok(Condition::Literal(Literal { var, is_positive: true }))
    }

    pub fn or(&mut self, left: Condition, right: Condition) -> Outcome<Condition> {
        if let Some(var) = left.listed_var().filter(|&var| right.listed_var() == Some(var)) {
            self.count(var, -1);
            return Ok(Condition::Member(var, left.into_listed_values().union(right.into_listed_values())));
        }
        Ok(match (left, right) {
            (Condition::Known(true), _) | (_, Condition::Known(true)) => Condition::Known(true),
            (Condition::Known(false), other) | (other, Condition::Known(false)) => other,
            (left, right) => {
                let (mut many, mut few) = (self.alternatives(left)?, self.alternatives(right)?);
                if many.len() < few.len() {
                    std::mem::swap(&mut many, &mut few);
                }
                many.append(&mut few);
                Condition::Any(many, true)
            }
        })
    }

    fn alternatives(&mut self, condition: Condition) -> Outcome<Vec<Literal>> {
        match condition {
            Condition::Any(literals, true) => Ok(literals),
            other => Ok(vec![self.literal_of(other)?]),
        }
    }

    pub fn and(&mut self, left: Condition, right: Condition) -> Outcome<Condition> {
        self.or(left.negated(), right.negated()).map(Condition::negated)
    }

    /// The condition that two conditions have the same truth value.
    pub fn same(&mut self, left: Condition, right: Condition) -> Outcome<Condition> {
        let (condition, literal) = match (left, right) {
            (Condition::Known(true), other) | (other, Condition::Known(true)) => return Ok(other),
            (Condition::Known(false), other) | (other, Condition::Known(false)) => return Ok(other.negated()),
            (condition, Condition::Literal(literal)) | (Condition::Literal(literal), condition) => (condition, literal),
            (left, right) => (left, self.literal_of(right)?),
        };
        let condition = if matches!(condition, Condition::Same(..)) { self.settle(condition)? } else { condition };
        Ok(Condition::Same(Box::new(condition), literal))
    }

    /// The condition as a known value or a literal, which are cheap to use more than once.
    pub fn settle(&mut self, condition: Condition) -> Outcome<Condition> {
        match condition {
            Condition::Known(_) => Ok(condition),
            Condition::Linear(sum, Relation::NotZero) if sum.as_var().is_some_and(|var| !self.store.holds(var, 0)) => {
                Ok(Condition::Known(true))
            }
            other => self.literal_of(other).map(Condition::Literal),
        }
    }

    fn literal_of(&mut self, condition: Condition) -> Outcome<Literal> {
        if let Condition::Literal(literal) = condition {
            return Ok(literal);
        }
        self.check_memory()?;
        let literal = Literal { var: self.add_var(Domain::interval(0, 1), None), is_positive: true };
        self.tie(condition, literal).map(|()| literal)
    }

    /// Gives the literal the condition's truth value.
    fn tie(&mut self, condition: Condition, truth: Literal) -> Outcome {
        match condition {
            Condition::Known(value) => return truth.set(&mut self.store, value),
            Condition::Literal(other) => return self.post_linear(other.sum().minus(truth.sum()), Relation::Zero, None),
            Condition::Linear(sum, relation) => return self.post_linear(sum, relation, Some(truth)),
            Condition::Same(condition, literal) => {
                let difference = self.literal_of(*condition)?.sum().minus(literal.sum());
                return self.post_linear(difference, Relation::Zero, Some(truth));
            }
            Condition::Member(var, set) => self.add(Constraint::Member(Member { var, set: Box::new(set), truth })),
            Condition::Any(literals, holds) => {
                self.add(Constraint::Clause(Clause {
                    literals,
                    truth: Some(if holds { truth } else { truth.negated() }),
                }));
            }
        }
        Ok(())
    }

    /// Posts a condition that must hold. If it only says that two variables are equal, gives them instead, so that the
    /// caller can `merge` them.
    pub fn require(&mut self, condition: Condition) -> Outcome<Option<(Var, Var)>> {
        match condition {
            Condition::Known(value) => ensure(value)?,
            Condition::Literal(literal) => literal.set(&mut self.store, true)?,
            Condition::Linear(mut sum, relation) => {
                sum.simplify(&self.store);
                if relation != Relation::Zero {
                    Self::imposed_on(&sum).for_each(|var| self.count(var, 1));
                } else if let Some(pair) = sum.as_difference() {
                    return Ok(Some(pair));
                }
                self.post_simplified(sum, relation, None)?;
            }
            Condition::Member(var, set) => {
                self.count(var, -1);
                self.store.intersect(var, &set)?;
            }
            Condition::Any(literals, true) => self.add(Constraint::Clause(Clause { literals, truth: None })),
            Condition::Any(literals, false) => {
                literals.into_iter().try_for_each(|literal| literal.set(&mut self.store, false))?;
            }
            Condition::Same(condition, literal) => match *condition {
                Condition::Literal(other) => return self.require(Comparison::Equal.of(other.sum(), literal.sum())),
                condition => self.tie(condition, literal)?,
            },
        }
        Ok(None)
    }
}

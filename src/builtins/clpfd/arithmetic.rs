//! Arithmetic constraints: the six relations, and sums of lists.

use super::bridge::{Bridge, Posted, as_integer, integer, post};
use super::fold::{Grammar, Reading, fold};
use super::settings::check_monotonic;
use crate::atom::{Atom, known};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::fd::{Comparison, Condition, Expression, Form, Int, Operation, Operator, Scalar, Sum};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("#=(?X, ?Y)", "The integer expressions X and Y are equal.", |m| relate(m, Comparison::Equal))
        .in_library("clpfd"),
    Builtin::new("#\\=(?X, ?Y)", "The integer expressions X and Y differ.", |m| relate(m, Comparison::NotEqual))
        .in_library("clpfd"),
    Builtin::new("#<(?X, ?Y)", "The integer expression X is less than Y.", |m| relate(m, Comparison::Less))
        .in_library("clpfd"),
    Builtin::new("#=<(?X, ?Y)", "The integer expression X is at most Y.", |m| relate(m, Comparison::LessOrEqual))
        .in_library("clpfd"),
    Builtin::new("#>(?X, ?Y)", "The integer expression X is greater than Y.", |m| relate(m, Comparison::Greater))
        .in_library("clpfd"),
    Builtin::new("#>=(?X, ?Y)", "The integer expression X is at least Y.", |m| relate(m, Comparison::GreaterOrEqual))
        .in_library("clpfd"),
    Builtin::new("sum(+Vars, +Relation, ?Expr)", "The sum of Vars stands in Relation, such as `#=`, to Expr.", |m| {
        let [vars, relation, total] = m.args();
        let terms = m.heap.list(vars)?.into_iter().map(|var| (Int::ONE, var)).collect();
        check_monotonic(m, &[total])?;
        post(m, |bridge| bridge.scalar_product(terms, relation, total))
    })
    .in_library("clpfd"),
    Builtin::new(
        "scalar_product(+Weights, +Vars, +Relation, ?Expr)",
        "The sum of each of Vars times its weight stands in Relation, such as `#=`, to Expr.",
        |m| {
            let [weights, vars, relation, total] = m.args();
            let weights = m.heap.list(weights)?.into_iter().map(|weight| integer(&m.heap, weight));
            let (weights, vars) = (weights.collect::<Result<Vec<Int>>>()?, m.heap.list(vars)?);
            if weights.len() != vars.len() {
                return Ok(false);
            }
            check_monotonic(m, &[total])?;
            post(m, |bridge| bridge.scalar_product(weights.into_iter().zip(vars).collect(), relation, total))
        },
    )
    .in_library("clpfd"),
];

pub fn comparison_named(name: &str) -> Option<Comparison> {
    Some(match name {
        "#=" => Comparison::Equal,
        "#\\=" => Comparison::NotEqual,
        "#<" => Comparison::Less,
        "#=<" => Comparison::LessOrEqual,
        "#>" => Comparison::Greater,
        "#>=" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

/// The operations that have a name of their own, with its arity.
pub const OPERATIONS: &[(&str, usize, Operation)] = &[
    ("*", 2, Operation::Times),
    ("abs", 1, Operation::Abs),
    ("mod", 2, Operation::Mod),
    ("//", 2, Operation::Quotient),
    ("div", 2, Operation::Div),
    ("^", 2, Operation::Power),
    ("min", 2, Operation::Min),
    ("max", 2, Operation::Max),
    ("rem", 2, Operation::Rem),
    ("<<", 2, Operation::Shift),
    ("/\\", 2, Operation::And),
    ("\\/", 2, Operation::Or),
    ("xor", 2, Operation::Xor),
    ("msb", 1, Operation::Msb),
    ("lsb", 1, Operation::Lsb),
    ("popcount", 1, Operation::Popcount),
];

#[inline]
fn operator(heap: &Heap, name: Atom, arity: usize) -> Option<Operator> {
    Some(match (name, arity) {
        (known::PLUS, 2) => Operator::Plus,
        (known::MINUS, 2) => Operator::Minus,
        (known::STAR, 2) => Operator::Other(Operation::Times),
        _ => match (heap.atoms.name(name), arity) {
            (">>", 2) => Operator::ShiftRight,
            ("rdiv", 2) => Operator::ExactQuotient,
            functor => Operator::Other(OPERATIONS.iter().find(|entry| (entry.0, entry.1) == functor)?.2),
        },
    })
}

fn relate(m: &mut Machine, comparison: Comparison) -> Result<bool> {
    let [left, right] = m.args().map(|side| m.heap.deref(side));
    check_monotonic(m, &[left, right])?;
    let is_equation = comparison == Comparison::Equal;
    if is_equation && left.is_var() && right.is_var() && m.heap.constraint(left).or(m.heap.constraint(right)).is_some()
    {
        return m.unify(left, right);
    }
    match (plain_value(&m.heap, left, PLAIN_DEPTH), plain_value(&m.heap, right, PLAIN_DEPTH)) {
        (Some(left), Some(right)) => Ok(comparison.holds(left.cmp(&right))),
        (None, Some(value)) if is_equation && left.is_var() => m.unify(left, value),
        (Some(value), None) if is_equation && right.is_var() => m.unify(right, value),
        _ => post(m, |bridge| bridge.relate(comparison, left, right)),
    }
}

const PLAIN_DEPTH: u32 = 4;

/// The value of a shallow sum or product of small integers, which needs no solver.
#[inline]
fn plain_value(heap: &Heap, term: Cell, depth: u32) -> Option<i64> {
    let term = heap.deref(term);
    term.as_small().or_else(|| {
        let compound = heap.as_compound(term).filter(|compound| compound.arity == 2 && depth > 0)?;
        let operand = |position| plain_value(heap, heap.args(compound)[position], depth - 1);
        match compound.name {
            known::PLUS => operand(0)?.checked_add(operand(1)?),
            known::MINUS => operand(0)?.checked_sub(operand(1)?),
            known::STAR => operand(0)?.checked_mul(operand(1)?),
            _ => None,
        }
    })
}

/// The form of a linear relation between two dereferenced terms.
#[inline]
fn form(heap: &Heap, left: Cell, right: Cell) -> Form {
    match (heap.as_compound(left), heap.as_compound(right)) {
        (None, None) => Form::Bare,
        (Some(side), None) | (None, Some(side))
            if heap.args(side).iter().all(|&arg| !heap.deref(arg).is_compound()) =>
        {
            Form::Short
        }
        _ => Form::Long,
    }
}

struct Arithmetic<'a, 'b> {
    bridge: &'a mut Bridge<'b>,
    /// Under reification, the conditions for the operations to have values.
    guards: Option<&'a mut Vec<Condition>>,
}

impl Grammar for Arithmetic<'_, '_> {
    type Value = Expression;
    type Operator = Operator;
    const NAME: &'static str = "clpfd_expression";

    fn heap(&self) -> &Heap {
        self.bridge.heap
    }

    #[inline]
    fn read(&mut self, term: Cell) -> Posted<Reading<Expression, Operator>> {
        let heap = &*self.bridge.heap;
        if term.is_var() {
            return Ok(Reading::Leaf(self.bridge.constrained(term).into()));
        }
        let Some(compound) = heap.as_compound(term) else {
            return Ok(Reading::Leaf(as_integer(heap, term).ok_or_else(|| not_an_expression(heap, term))?.into()));
        };
        if let Some(sum) = self.bridge.short_sum(&[(1, term)]) {
            return Ok(Reading::Leaf(sum.into()));
        }
        let heap = &*self.bridge.heap;
        Ok(match (operator(heap, compound.name, compound.arity), heap.args(compound)) {
            (Some(operator), &[left, right]) => Reading::Branch(operator, left, right),
            (Some(operator), &[operand]) => Reading::Branch(operator, operand, Cell::small(0)),
            (_, args) => match (heap.atoms.name(compound.name), args) {
                ("-", &[operand]) => Reading::Branch(Operator::Minus, Cell::small(0), operand),
                ("\\", &[operand]) => Reading::Branch(Operator::Minus, Cell::small(-1), operand),
                ("#" | "?", &[operand]) => Reading::Leaf(self.bridge.operand(operand)?.into()),
                _ => return Err(not_an_expression(heap, term).into()),
            },
        })
    }

    #[inline]
    fn combine(&mut self, operator: Operator, left: Expression, right: Expression) -> Posted<Expression> {
        Ok(self.bridge.solver.apply(operator, left, right, self.guards.as_deref_mut())?)
    }

    fn share(&mut self, value: Expression) -> Posted<Expression> {
        let sum = self.bridge.solver.sum_of(value)?;
        let sum = self.bridge.solver.simplified(sum);
        Ok(if sum.terms.len() <= 8 { sum.into() } else { self.bridge.solver.var_of(sum.into())?.into() })
    }
}

#[cold]
fn not_an_expression(heap: &Heap, term: Cell) -> Error {
    let error = Error::domain(Arithmetic::NAME, term).at(term);
    match heap.as_compound(term).map(|compound| heap.atoms.name(compound.name)) {
        Some("/") => error.with_help("constraints divide integers with `//`, which rounds towards zero, or `div`"),
        Some("**") => error.with_help("in a constraint, a power is written with `^`"),
        _ if term.is_float() => error.with_help("constraints work on integers only; scale the numbers to whole ones"),
        _ => error,
    }
}

impl Bridge<'_> {
    #[inline]
    pub fn expression(&mut self, term: Cell, guards: Option<&mut Vec<Condition>>) -> Posted<Expression> {
        fold(&mut Arithmetic { bridge: self, guards }, term)
    }

    /// A variable or an integer.
    fn operand(&mut self, cell: Cell) -> Posted<Sum> {
        let cell = self.heap.deref(cell);
        Ok(if cell.is_var() { self.constrained(cell).into() } else { integer(self.heap, cell)?.into() })
    }

    /// The weighted total of some terms, if they are shallow and linear in small integers, as most are.
    #[inline]
    pub fn short_sum(&mut self, terms: &[(i64, Cell)]) -> Option<Sum> {
        let (mut sum, mut constant) = (Sum::from(Int::ZERO), 0);
        for &(weight, term) in terms {
            self.add_short(&mut sum, &mut constant, weight, term, PLAIN_DEPTH)?;
        }
        sum.constant = constant.into();
        Some(sum)
    }

    fn add_short(&mut self, sum: &mut Sum, constant: &mut i64, weight: i64, term: Cell, depth: u32) -> Option<()> {
        let term = self.heap.deref(term);
        if term.is_var() {
            sum.terms.push((weight.into(), self.constrained(term)));
            return Some(());
        }
        if let Some(value) = term.as_small() {
            *constant = constant.checked_add(value.checked_mul(weight)?)?;
            return Some(());
        }
        let (compound, depth) = (self.heap.as_compound(term)?, depth.checked_sub(1)?);
        let &[left, right] = self.heap.args(compound) else { return None };
        let right_weight = match compound.name {
            known::PLUS => weight,
            known::MINUS => weight.checked_neg()?,
            known::STAR => {
                let factor = |factor, other| Some((self.heap.deref(factor).as_small()?, other));
                let (factor, other) = factor(left, right).or_else(|| factor(right, left))?;
                return self.add_short(sum, constant, weight.checked_mul(factor)?, other, depth);
            }
            _ => return None,
        };
        self.add_short(sum, constant, weight, left, depth)?;
        self.add_short(sum, constant, right_weight, right, depth)
    }

    pub fn relate(&mut self, comparison: Comparison, left: Cell, right: Cell) -> Posted {
        // Residual goals come in the order in which variables were first constrained, and a result follows its operands.
        let is_result = comparison == Comparison::Equal && left.is_var() && !left.is_attributed();
        let difference = if is_result && right.is_compound() {
            self.short_sum(&[(-1, right), (1, left)]).map(Sum::with_last_first)
        } else {
            self.short_sum(&[(1, left), (-1, right)])
        };
        if let Some(difference) = difference {
            let (sum, relation) = comparison.normalised(difference);
            let equal = self.solver.require_linear(sum, relation, form(self.heap, left, right))?;
            return self.equate(equal);
        }
        if let (Comparison::NotEqual, Some(size), Some([operand])) =
            (comparison, right.as_small(), self.heap.args_named(left, "abs"))
            && let Some(sum) = self.short_sum(&[(1, operand)])
        {
            return Ok(self.solver.forbid_magnitude(&sum, &size.into())?);
        }
        let (left, right) = if is_result {
            let right = self.expression(right, None)?;
            (self.expression(left, None)?, right)
        } else {
            (self.expression(left, None)?, self.expression(right, None)?)
        };
        let equal = self.solver.enforce(comparison, left, right)?;
        self.equate(equal)
    }

    fn scalar_product(&mut self, terms: Vec<(Int, Cell)>, relation: Cell, total: Cell) -> Posted {
        let mut sum = Sum::from(Int::ZERO);
        sum.terms.reserve(terms.len() + 1);
        for (weight, operand) in terms {
            match self.heap.deref(operand) {
                var if var.is_var() => sum.terms.push((weight, self.constrained(var))),
                value => sum.constant = sum.constant.plus(&weight.times(&integer(self.heap, value)?)),
            }
        }
        let comparison = self.heap.atom_name(self.heap.bound(relation)?).and_then(comparison_named);
        let comparison = comparison.ok_or_else(|| {
            let help = "the relations are `#=`, `#\\=`, `#<`, `#=<`, `#>` and `#>=`";
            Error::domain("scalar_product_relation", relation).at(relation).with_help(help)
        })?;
        let total = self.expression(total, None)?;
        let equal = self.solver.enforce(comparison, sum.into(), total)?;
        self.equate(equal)
    }
}

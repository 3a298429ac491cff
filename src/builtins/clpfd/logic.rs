//! The Boolean connectives, and constraints as truth values.

use super::arithmetic::comparison_named;
use super::bridge::{Bridge, Posted, post};
use super::domains::{Notation, read_set};
use super::fold::{Grammar, Reading, fold};
use super::globals::relation_rows;
use super::settings::check_monotonic;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::fd::{Comparison, Condition, Sum};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("#<==>(?P, ?Q)", "The constraints P and Q both hold or both fail.", |m| connect(m, Connective::Same))
        .in_library("clpfd"),
    Builtin::new("#==>(?P, ?Q)", "If the constraint P holds, so does Q.", |m| connect(m, Connective::Implies))
        .in_library("clpfd"),
    Builtin::new("#<==(?P, ?Q)", "The constraint P holds if Q does.", |m| connect(m, Connective::If))
        .in_library("clpfd"),
    Builtin::new("#\\/(?P, ?Q)", "At least one of the constraints P and Q holds.", |m| connect(m, Connective::Or))
        .in_library("clpfd"),
    Builtin::new("#/\\(?P, ?Q)", "The constraints P and Q both hold.", |m| connect(m, Connective::And))
        .in_library("clpfd"),
    Builtin::new("#\\(?P, ?Q)", "Exactly one of the constraints P and Q holds.", |m| connect(m, Connective::Xor))
        .in_library("clpfd"),
    Builtin::new("#\\(?P)", "The constraint P does not hold.", |m| {
        let [formula] = m.args();
        check_monotonic(m, &[formula])?;
        post(m, |bridge| bridge.connect(Connective::Same, formula, Cell::small(0)))
    })
    .in_library("clpfd"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Connective {
    Same,
    Implies,
    If,
    Or,
    And,
    Xor,
}

fn connect(m: &mut Machine, connective: Connective) -> Result<bool> {
    let [left, right] = m.args();
    check_monotonic(m, &[left, right])?;
    post(m, |bridge| bridge.connect(connective, left, right))
}

struct Logic<'a, 'b>(&'a mut Bridge<'b>);

impl Grammar for Logic<'_, '_> {
    type Value = Condition;
    type Operator = Connective;
    const NAME: &'static str = "clpfd_reifiable_expression";

    fn heap(&self) -> &Heap {
        self.0.heap
    }

    fn read(&mut self, term: Cell) -> Posted<Reading<Condition, Connective>> {
        let bridge = &mut *self.0;
        if let Some(value @ (0 | 1)) = term.as_small() {
            return Ok(Reading::Leaf(Condition::Known(value == 1)));
        }
        if term.is_var() {
            let var = bridge.constrained(term);
            bridge.solver.count(var, 1);
            return Ok(Reading::Leaf(bridge.solver.truth_of(var)?));
        }
        let compound = bridge.heap.as_compound(term).ok_or_else(|| not_reifiable(bridge.heap, term))?;
        Ok(match (bridge.heap.atoms.name(compound.name), bridge.heap.args(compound)) {
            (name, &[left, right]) if let Some(comparison) = comparison_named(name) => {
                if let Some(difference) = bridge.short_sum(&[(1, left), (-1, right)]) {
                    bridge.solver.count_terms(&difference);
                    return Ok(Reading::Leaf(comparison.with_zero(difference)));
                }
                let mut guards = Vec::new();
                let left = bridge.expression(left, Some(&mut guards))?;
                let right = bridge.expression(right, Some(&mut guards))?;
                Reading::Leaf(bridge.solver.compare(comparison, left, right, guards)?)
            }
            ("#<==>", &[left, right]) => Reading::Branch(Connective::Same, left, right),
            ("#==>", &[left, right]) => Reading::Branch(Connective::Implies, left, right),
            ("#<==", &[left, right]) => Reading::Branch(Connective::If, left, right),
            ("#\\/", &[left, right]) => Reading::Branch(Connective::Or, left, right),
            ("#/\\", &[left, right]) => Reading::Branch(Connective::And, left, right),
            ("#\\", &[left, right]) => Reading::Branch(Connective::Xor, left, right),
            ("#\\", &[formula]) => Reading::Branch(Connective::Same, formula, Cell::small(0)),
            ("#" | "?", &[truth]) => {
                let var = bridge.var(truth)?;
                Reading::Leaf(bridge.solver.truth_of(var)?)
            }
            ("in", &[var, set]) => Reading::Leaf(bridge.membership(var, set, Notation::Domain)?),
            ("in_set", &[var, set]) => Reading::Leaf(bridge.membership(var, set, Notation::FdSet)?),
            ("tuples_in", &[tuples, relation]) => Reading::Leaf(bridge.in_relation(tuples, relation)?),
            _ => return Err(not_reifiable(bridge.heap, term).into()),
        })
    }

    fn combine(&mut self, connective: Connective, left: Condition, right: Condition) -> Posted<Condition> {
        let solver = &mut *self.0.solver;
        Ok(match connective {
            Connective::Same => solver.same(left, right),
            Connective::Xor => solver.same(left, right).map(Condition::negated),
            Connective::Implies => solver.or(left.negated(), right),
            Connective::If => solver.or(left, right.negated()),
            Connective::Or => solver.or(left, right),
            Connective::And => solver.and(left, right),
        }?)
    }

    fn share(&mut self, condition: Condition) -> Posted<Condition> {
        Ok(self.0.solver.settle(condition)?)
    }
}

#[cold]
fn not_reifiable(heap: &Heap, term: Cell) -> Error {
    let error = Error::domain(Logic::NAME, term).at(term);
    match heap.as_compound(term).map(|compound| heap.atoms.name(compound.name)) {
        Some(name @ ("=" | "\\=" | "<" | ">" | "=<" | ">=")) => {
            error.with_help(format!("as a constraint, `{name}` is `#{name}`"))
        }
        Some(",") => error.with_help("constraints inside a formula are joined with `#/\\`"),
        Some(";") => error.with_help("alternatives inside a formula are joined with `#\\/`"),
        _ => error,
    }
}

impl Bridge<'_> {
    fn connect(&mut self, connective: Connective, left: Cell, right: Cell) -> Posted {
        if connective == Connective::And {
            return self.require_both(left, right);
        }
        let logic = &mut Logic(self);
        let (left, right) = (fold(logic, left)?, fold(logic, right)?);
        let condition = logic.combine(connective, left, right)?;
        self.require(condition)
    }

    /// Posts the parts of a conjunction one by one, which needs no truth values. A long one is folded instead.
    fn require_both(&mut self, left: Cell, right: Cell) -> Posted {
        let (mut parts, mut splits) = (vec![right, left], 0..1000);
        while let Some(part) = parts.pop() {
            match self.heap.args_named(part, "#/\\") {
                Some([left, right]) if splits.next().is_some() => parts.extend([right, left]),
                _ => {
                    let condition = fold(&mut Logic(self), part)?;
                    self.require(condition)?;
                }
            }
        }
        Ok(())
    }

    fn require(&mut self, condition: Condition) -> Posted {
        let equal = self.solver.require(condition)?;
        self.equate(equal)
    }

    fn membership(&mut self, var: Cell, set: Cell, notation: Notation) -> Posted<Condition> {
        let var = self.var(var)?;
        self.solver.count(var, 1);
        Ok(Condition::Member(var, read_set(self.heap, set, notation)?))
    }

    fn in_relation(&mut self, tuples: Cell, relation: Cell) -> Posted<Condition> {
        let (tuples, rows) = (self.tuples(tuples)?, relation_rows(self.heap, relation)?);
        let mut all = Condition::Known(true);
        for tuple in tuples {
            let mut any = Condition::Known(false);
            for row in rows.iter().filter(|row| row.len() == tuple.len()) {
                let mut equalities = tuple
                    .iter()
                    .zip(row)
                    .map(|(&var, value)| Comparison::Equal.of(var.into(), Sum::from(value.clone())));
                let matches = equalities.try_fold(Condition::Known(true), |all, equal| self.solver.and(all, equal))?;
                any = self.solver.or(any, matches)?;
            }
            all = self.solver.and(all, any)?;
        }
        Ok(all)
    }
}

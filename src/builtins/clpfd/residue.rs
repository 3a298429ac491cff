//! The goals that would put back what the solver knows of some variables.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::arithmetic::OPERATIONS;
use super::bridge::{integer_term, owner_cell};
use super::domains::domain_term;
use crate::engine::{Builtin, Machine};
use crate::fd::{
    Clause, Constraint, Function, Int, Linear, Literal, Operation, Relation, Scalar, Solver, Strength, Sum, Var,
};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] =
    &[Builtin::new("$constraint_goals(+Term, -Goals)", "Goals would post the clpfd constraints on Term again.", |m| {
        let [term, goals] = m.args();
        let vars = m.heap.attributed_variables(term);
        let found = residual_goals(m, &vars, false);
        let found = m.heap.new_list(found);
        m.unify(goals, found)
    })];

/// The domains and constraints of the variables, and of all that they are linked to, as `clpfd:` goals.
///
/// A copy may be bound before its goals run, so those `for_copy` begin with every domain. A value that does not fit is
/// then refused as by the variable itself, and is never read as an expression.
pub fn residual_goals(m: &mut Machine, vars: &[Cell], for_copy: bool) -> Vec<Cell> {
    let (heap, solver) = m.solver();
    let roots = vars.iter().filter_map(|&var| heap.constraint(heap.deref(var)).map(Var)).collect();
    let module = heap.atoms.intern("clpfd");
    let mut writer = Writer { heap, solver, auxiliaries: FxHashMap::default(), mentioned: roots };
    // The goal of each constraint, until it has been placed after the domain of its oldest variable.
    let (mut written, mut linked) = (FxHashMap::default(), BTreeMap::new());
    while let Some(var) = writer.mentioned.pop() {
        linked.entry(var).or_insert_with(|| {
            let mut constraints: Vec<_> = solver.pending(var).collect();
            constraints.retain(|&(id, constraint)| written.contains_key(&id) || !solver.is_entailed(constraint));
            constraints.sort_by_key(|&(id, constraint)| (rank(constraint), Reverse(id)));
            for &(id, constraint) in &constraints {
                written.entry(id).or_insert_with(|| writer.constraint(constraint));
            }
            constraints
        });
    }
    let (mut domains, mut goals) = (Vec::new(), Vec::new());
    for (var, constraints) in linked {
        let values = solver.values(var);
        if for_copy || constraints.is_empty() || values.ranges() != [(Int::NegInf, Int::PosInf)] {
            let parts = [writer.var(var), domain_term(writer.heap, &values)];
            if for_copy { &mut domains } else { &mut goals }.push(writer.call("in", &parts));
        }
        goals.extend(constraints.iter().filter_map(|(id, _)| written.remove(id)));
    }
    domains.into_iter().chain(goals).map(|goal| writer.heap.qualify(module, goal)).collect()
}

/// SWI-Prolog shows first the constraints that wait for a value, then those that watch bounds, then the rest.
fn rank(constraint: &Constraint) -> u8 {
    match constraint {
        Constraint::Differs(_) | Constraint::Linear(Linear { relation: Relation::NotZero, .. }) => 0,
        Constraint::Distinct(distinct) if distinct.strength == Strength::Values => 0,
        Constraint::Linear(Linear { truth: None, .. }) | Constraint::Function(_) => 1,
        _ => 2,
    }
}

struct Writer<'a> {
    heap: &'a mut Heap,
    solver: &'a Solver,
    /// The new variables that stand for the solver's own.
    auxiliaries: FxHashMap<Var, Cell>,
    /// The unfixed variables that were written and are not yet visited.
    mentioned: Vec<Var>,
}

impl Writer<'_> {
    fn int(&mut self, value: &Int) -> Cell {
        integer_term(self.heap, value)
    }

    fn call(&mut self, name: &str, args: &[Cell]) -> Cell {
        self.heap.new_named(name, args)
    }

    fn var(&mut self, var: Var) -> Cell {
        if let Some(value) = self.solver.value(var) {
            return self.int(&value);
        }
        self.mentioned.push(var);
        match self.solver.owner(var) {
            Some(owner) => owner_cell(owner),
            None => *self.auxiliaries.entry(var).or_insert_with(|| self.heap.new_var()),
        }
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T) -> Cell) -> Cell {
        let items: Vec<Cell> = items.into_iter().map(|item| write(self, item)).collect();
        self.heap.new_list(items)
    }

    fn vars(&mut self, vars: &[Var]) -> Cell {
        self.list(vars.iter().copied(), Self::var)
    }

    fn constraint(&mut self, constraint: &Constraint) -> Cell {
        match constraint {
            Constraint::Differs(differs) => self.relation(differs.sum(), Relation::NotZero),
            Constraint::Apart(apart) => {
                let operands = [self.var(apart.x), self.var(apart.y)];
                let difference = self.call("-", &operands);
                let sides = [self.call("abs", &[difference]), self.int(&apart.gap.next())];
                self.call("#>=", &sides)
            }
            Constraint::Linear(linear) => self.reified(linear.sum(), linear.relation, linear.truth),
            Constraint::Equals(equals) => self.reified(
                Sum::from(equals.var).offset(&Int::Small(-equals.value)),
                Relation::Zero,
                Some(equals.truth),
            ),
            Constraint::Member(member) => {
                let parts = [self.var(member.var), domain_term(self.heap, &member.set)];
                let parts = [self.call("in", &parts), self.literal(member.truth)];
                self.call("#<==>", &parts)
            }
            Constraint::Clause(clause) => self.clause(clause),
            Constraint::Function(function) => self.function(function),
            Constraint::Distinct(distinct) => {
                let vars = self.vars(&distinct.vars);
                match distinct.strength {
                    Strength::Values => self.call("all_different", &[vars]),
                    Strength::Domains => self.call("all_distinct", &[vars]),
                    Strength::Subcircuit => self.call("subcircuit", &[vars]),
                    Strength::Circuit => self.call("circuit", &[vars]),
                }
            }
            Constraint::Element(element) => {
                let parts = [self.var(element.index), self.vars(&element.items), self.var(element.value)];
                self.call("element", &parts)
            }
            Constraint::Table(table) => {
                let tuples = self.list([&table.vars[..]], Self::vars);
                let rows = self.list(self.solver.possible_rows(table), |this, row| this.list(row, Self::int));
                self.call("tuples_in", &[tuples, rows])
            }
            Constraint::Cardinality(cardinality) => {
                let vars = self.vars(&cardinality.vars);
                let pairs = self.list(&cardinality.counts, |this, (key, count)| {
                    let parts = [this.int(key), this.var(*count)];
                    this.call("-", &parts)
                });
                self.call("global_cardinality", &[vars, pairs])
            }
            Constraint::Connected(connected) => {
                let edges = self.list(connected.edges(), |this, (from, to)| {
                    this.call("-", &[from, to].map(|node| Cell::small(node as i64 + 1)))
                });
                let cells = self.vars(&connected.cells);
                self.call("connected", &[cells, edges])
            }
            // It follows from other constraints.
            Constraint::Tour(_) => Cell::TRUE,
            Constraint::Tripwire(tripwire) => {
                let parts = [self.var(tripwire.var), self.var(tripwire.signal)];
                self.call("$fd_tripwire", &parts)
            }
            Constraint::Cumulative(cumulative) => {
                let tasks = self.list(&cumulative.tasks, |this, task| {
                    let [start, duration, end, demand] =
                        [task.start, task.duration, task.end, task.demand].map(|var| this.var(var));
                    let name = this.heap.new_var();
                    this.call("task", &[start, duration, end, demand, name])
                });
                let limit = self.var(cumulative.limit);
                let options = self.list([limit], |this, limit| this.call("limit", &[limit]));
                self.call("cumulative", &[tasks, options])
            }
        }
    }

    fn truth_value(&self, literal: Literal) -> Option<bool> {
        self.solver.value(literal.var).map(|value| (value == Int::ONE) == literal.is_positive)
    }

    fn literal(&mut self, literal: Literal) -> Cell {
        let var = self.var(literal.var);
        if literal.is_positive { var } else { self.call("#\\", &[var]) }
    }

    fn clause(&mut self, clause: &Clause) -> Cell {
        let mut literals: Vec<Literal> = clause.literals.clone();
        literals.retain(|&literal| self.truth_value(literal).is_none());
        let mut truth = clause.truth.filter(|&truth| self.truth_value(truth).is_none());
        let connective = match (&mut literals[..], &mut truth) {
            (all, Some(truth)) if all.iter().all(|literal| !literal.is_positive) => {
                all.iter_mut().chain([truth]).for_each(|literal| *literal = literal.negated());
                "#/\\"
            }
            ([premise @ Literal { is_positive: false, .. }, _], _) => {
                *premise = premise.negated();
                "#==>"
            }
            _ => "#\\/",
        };
        let parts: Vec<Cell> = literals.into_iter().map(|literal| self.literal(literal)).collect();
        let formula = self.join(connective, parts);
        let Some(truth) = truth else { return formula };
        let truth = self.literal(truth);
        self.call("#<==>", &[formula, truth])
    }

    /// The parts joined by an operator, or 0 if there are none.
    fn join(&mut self, operator: &str, parts: Vec<Cell>) -> Cell {
        parts.into_iter().reduce(|left, right| self.call(operator, &[left, right])).unwrap_or(Cell::small(0))
    }

    fn function(&mut self, function: &Function) -> Cell {
        use Operation::*;
        let (name, arity, _) = OPERATIONS.iter().find(|entry| entry.2 == function.operation).unwrap_or(&OPERATIONS[0]);
        let operands = [self.var(function.x), self.var(function.y)];
        let (value, result) = (self.call(name, &operands[..*arity]), self.var(function.result));
        let is_result_last = matches!(function.operation, Times | Quotient | Div | Rem | Mod | Power | Shift);
        self.call("#=", &if is_result_last { [value, result] } else { [result, value] })
    }

    fn reified(&mut self, sum: Sum, relation: Relation, truth: Option<Literal>) -> Cell {
        let Some(truth) = truth else { return self.relation(sum, relation) };
        let holds = self.truth_value(truth);
        let (sum, relation) = if holds.unwrap_or(truth.is_positive) { (sum, relation) } else { relation.opposite(sum) };
        let relation = self.relation(sum, relation);
        if holds.is_some() {
            return relation;
        }
        let truth = self.var(truth.var);
        self.call("#<==>", &[relation, truth])
    }

    /// Puts each term on the side where it is positive. Short forms are arranged as SWI-Prolog shows them.
    fn relation(&mut self, sum: Sum, relation: Relation) -> Cell {
        let Sum { terms, constant } = self.solver.simplified(sum);
        let side = |sign: i64| Sum {
            terms: terms
                .iter()
                .filter(|term| term.0.sign() == sign)
                .map(|(weight, var)| (weight.magnitude(), *var))
                .collect(),
            constant: if constant.sign() == sign { constant.magnitude() } else { Int::ZERO },
        };
        let (mut left, mut right) = (side(1), side(-1));
        let is_pair =
            terms.len() == 2 && left.terms.len() == 1 && terms.iter().all(|term| term.0.magnitude() == Int::ONE);
        if right.terms.is_empty() || (is_pair && relation == Relation::AtMostZero) {
            (left.constant, right.constant) = (Int::ZERO, constant.negated());
        } else if left.terms.is_empty() {
            (left.constant, right.constant) = (constant.clone(), Int::ZERO);
        }
        let is_short = |sum: &Sum| {
            matches!((sum.terms.len(), sum.constant.sign()), (1, 0))
                || is_pair
                || terms.len() == 3 && constant.sign() == 0
        };
        let is_turned = left.terms.is_empty()
            || match relation {
                Relation::Zero => left.as_var().is_some() && right.as_var().is_none() && is_short(&right),
                Relation::NotZero => is_pair && constant.sign() > 0,
                Relation::AtMostZero => is_pair && constant.sign() == 0,
            };
        let sides = if is_turned { [right, left] } else { [left, right] }.map(|side| self.sum(side));
        match relation {
            Relation::Zero => self.call("#=", &sides),
            Relation::NotZero => self.call("#\\=", &sides),
            Relation::AtMostZero => self.call(if is_turned { "#>=" } else { "#=<" }, &sides),
        }
    }

    fn sum(&mut self, sum: Sum) -> Cell {
        let mut parts = Vec::new();
        for (weight, var) in &sum.terms {
            let factors = [self.int(weight), self.var(*var)];
            parts.push(if *weight == Int::ONE { factors[1] } else { self.call("*", &factors) });
        }
        if sum.constant.sign() != 0 {
            parts.push(self.int(&sum.constant));
        }
        self.join("+", parts)
    }
}

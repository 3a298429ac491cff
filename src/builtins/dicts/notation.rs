//! Rewrites `Dict.Function` in a clause or a query to a variable, and a call of `'.'/3` before the goal that uses it.
//!
//! Each call is the left side of a conjunction of its own, which is how `ClauseText` knows that it was not written.
//! Works on copies: a hole is the heap index of a new cell that holds what is still to be rewritten.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::atom::{Atom, known};
use crate::builtins::control::grammar::translate_rule;
use crate::engine::{Builtin, Machine};
use crate::error::Result;
use crate::term::{Cell, Compound, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$expand_clause_dots(+Module, +Clause, -Expanded)", "Rewrites the functions on dicts.", |m| {
        let expanded = expand_clause(m, m.arg(1), m.heap.atom(m.arg(0))?)?;
        m.unify(m.arg(2), expanded)
    }),
    Builtin::new("$expand_goal_dots(+Module, +Goal, -Expanded)", "Rewrites the functions on dicts.", |m| {
        let expanded = expand_goal(m, m.arg(1), m.heap.atom(m.arg(0))?)?;
        m.unify(m.arg(2), expanded)
    }),
];

pub fn expand_goal(m: &mut Machine, goal: Cell, module: Atom) -> Result<Cell> {
    Expansion::of(m, goal).map_or(Ok(goal), |mut expansion| expansion.goal(goal, module))
}

/// A clause, a grammar rule, a directive, or the definition of a function with `:=`.
pub fn expand_clause(m: &mut Machine, term: Cell, module: Atom) -> Result<Cell> {
    let (inner_module, plain) = m.heap.strip_module(term, module);
    let clause = match m.heap.args_of(plain, known::GRAMMAR_ARROW) {
        Some([head, body]) if !with_dots(&m.heap, plain).is_empty() => translate_rule(&mut m.heap, head, body, true)?,
        _ => plain,
    };
    let Some(mut expansion) = Expansion::of(m, clause) else { return Ok(term) };
    let expanded = expansion.clause(clause, inner_module)?;
    Ok(if inner_module == module { expanded } else { m.heap.qualify(inner_module, expanded) })
}

/// The compounds in a term that are or contain a `Dict.Function`. A cyclic term is taken to have none.
fn with_dots(heap: &Heap, term: Cell) -> FxHashSet<Cell> {
    let mut has_dot = FxHashMap::default();
    let mut pending = Vec::from_iter((!heap.is_cyclic(term)).then(|| (heap.deref(term), false)));
    while let Some((cell, are_parts_known)) = pending.pop() {
        let Some(compound) = heap.as_compound(cell).filter(|_| !has_dot.contains_key(&cell)) else { continue };
        let mut parts = (0..compound.arity).map(|position| heap.arg(compound, position));
        if are_parts_known {
            has_dot.insert(cell, is_dot(compound) || parts.any(|part| has_dot.get(&part) == Some(&true)));
        } else {
            pending.push((cell, true));
            pending.extend(parts.map(|part| (part, false)));
        }
    }
    has_dot.into_iter().filter_map(|(cell, has_dot)| has_dot.then_some(cell)).collect()
}

fn is_dot(compound: Compound) -> bool {
    compound.name == known::DOT && compound.arity == 2
}

enum Task {
    Goal(usize, Atom),
    /// Puts `^` before the goal in a hole, for the variables that were made after so many others.
    Quantify(usize, usize),
}

struct Expansion<'m> {
    m: &'m mut Machine,
    dotted: FxHashSet<Cell>,
    tasks: Vec<Task>,
    /// The variables that stand for values.
    results: Vec<Cell>,
}

impl<'m> Expansion<'m> {
    fn of(m: &'m mut Machine, term: Cell) -> Option<Self> {
        let dotted = with_dots(&m.heap, term);
        (!dotted.is_empty()).then_some(Self { m, dotted, tasks: Vec::new(), results: Vec::new() })
    }

    fn clause(&mut self, clause: Cell, module: Atom) -> Result<Cell> {
        for prefix in [known::NECK, known::QUERY] {
            if let Some([goal]) = self.m.heap.args_of(clause, prefix) {
                let goal = self.goal(goal, module)?;
                return Ok(self.m.heap.new_compound(prefix, &[goal]));
            }
        }
        let heap = &self.m.heap;
        let rule =
            [known::NECK, known::MATCH_ARROW].into_iter().find_map(|neck| Some((neck, heap.args_of(clause, neck)?)));
        let (neck, [left, body]) = rule.unwrap_or((known::NECK, [clause, Cell::TRUE]));
        let guarded = heap.args_of(left, known::COMMA).filter(|_| neck == known::MATCH_ARROW);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let mut left = self.head(guarded.map_or(left, |[head, _]| head), module, &mut before, &mut after)?;
        if let Some([_, guard]) = guarded {
            let guard = self.goal(guard, module)?;
            left = self.m.heap.new_compound(known::COMMA, &[left, guard]);
        }
        let body = self.goal(body, module)?;
        before.extend((body != Cell::TRUE).then_some(body).into_iter().chain(after));
        let last = before.pop().unwrap_or(Cell::TRUE);
        let body = conjunction(&mut self.m.heap, &before, last);
        Ok(self.m.heap.new_compound(neck, &[left, body]))
    }

    /// `Dict.name(Args) := Value` becomes `name(Args, Dict, Value)`, whose value is worked out after the body.
    fn head(&mut self, head: Cell, module: Atom, before: &mut Vec<Cell>, after: &mut Vec<Cell>) -> Result<Cell> {
        let definition = self.m.heap.args_named(head, ":=").and_then(|[call, value]| {
            let (home, call) = self.m.heap.strip_module(call, module);
            Some((home, self.m.heap.args_of(call, known::DOT)?, value))
        });
        let Some((home, [dict, function], value)) = definition else { return self.data(head, module, before) };
        let function = self.data(function, module, before)?;
        let function = self.m.heap.compound(function)?;
        let mut args = self.m.heap.args(function).to_vec();
        args.extend([dict, self.data(value, module, after)?]);
        let head = self.m.heap.new_compound(function.name, &args);
        Ok(if home == module { head } else { self.m.heap.qualify(home, head) })
    }

    fn hole_for(&mut self, term: Cell) -> usize {
        self.m.heap.push(term);
        self.m.heap.top() - 1
    }

    fn data(&mut self, term: Cell, module: Atom, calls: &mut Vec<Cell>) -> Result<Cell> {
        let hole = self.hole_for(term);
        self.lift(hole, module, calls)?;
        Ok(self.m.heap.at(hole))
    }

    /// Also finishes the lambdas that `data` has come across.
    fn goal(&mut self, goal: Cell, module: Atom) -> Result<Cell> {
        let hole = self.hole_for(goal);
        self.tasks.push(Task::Goal(hole, module));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Goal(hole, module) => self.rewrite_goal(hole, module)?,
                Task::Quantify(hole, earlier) => {
                    let results = self.m.heap.new_named("v", &self.results[earlier..]);
                    let quantified = self.m.heap.new_compound(known::CARET, &[results, self.m.heap.at(hole)]);
                    self.m.heap.set(hole, quantified);
                }
            }
        }
        Ok(self.m.heap.deref(self.m.heap.at(hole)))
    }

    /// Replaces the term in a hole by a copy whose arguments are holes, unless it has no dots.
    fn open(&mut self, hole: usize) -> Result<Option<Compound>> {
        let term = self.m.heap.deref(self.m.heap.at(hole));
        let Some(parts) = self.m.heap.as_compound(term).filter(|_| self.dotted.contains(&term)) else {
            return Ok(None);
        };
        // Shared parts are copied for each use, so the result may be far larger than the term.
        self.m.reserve_cells(parts.arity)?;
        let args = self.m.heap.args(parts).to_vec();
        let copy = self.m.heap.new_compound(parts.name, &args);
        self.m.heap.set(hole, copy);
        Ok(self.m.heap.as_compound(copy))
    }

    fn rewrite_goal(&mut self, hole: usize, module: Atom) -> Result<()> {
        if self.m.heap.as_compound(self.m.heap.at(hole)).is_some_and(is_dot) {
            let call = self.m.heap.new_compound(known::CALL, &[self.m.heap.at(hole)]);
            let mut calls = Vec::new();
            self.lift(call.index() + 1, module, &mut calls)?;
            let whole = conjunction(&mut self.m.heap, &calls, call);
            self.m.heap.set(hole, whole);
            return Ok(());
        }
        let Some(goal) = self.open(hole)? else { return Ok(()) };
        let (modes, mut calls) = (self.modes(goal, module)?, Vec::new());
        let qualifier = self.m.heap.arg(goal, 0).as_atom().filter(|_| goal.name == known::COLON);
        for position in 0..goal.arity {
            match (goal.first + position, modes.get(position)) {
                (part, Some(&mode)) if mode == Cell::small(0) => {
                    self.tasks.push(Task::Goal(part, qualifier.unwrap_or(module)))
                }
                (part, Some(&mode)) if mode == Cell::atom(known::CARET) => {
                    if self.dotted.contains(&self.m.heap.arg(goal, position)) {
                        self.tasks.extend([Task::Quantify(part, self.results.len()), Task::Goal(part, module)]);
                    }
                }
                (part, _) => self.lift(part, module, &mut calls)?,
            }
        }
        let goal = self.m.heap.at(hole);
        let whole = conjunction(&mut self.m.heap, &calls, goal);
        self.m.heap.set(hole, whole);
        Ok(())
    }

    /// The meta-argument specifiers of a goal.
    fn modes(&mut self, goal: Compound, module: Atom) -> Result<Vec<Cell>> {
        const GOAL: Cell = Cell::small(0);
        Ok(match (goal.name, goal.arity) {
            (known::COMMA | known::SEMICOLON | known::BAR | known::ARROW | known::SOFT_ARROW, 2) => vec![GOAL; 2],
            (known::NOT_PROVABLE | known::CALL, 1) => vec![GOAL],
            (known::COLON | known::CARET, 2) => vec![Cell::NIL, GOAL],
            _ => {
                let found = self.m.lookup(module, goal.functor())?;
                found.and_then(|pred| self.m.db.pred(pred).meta.as_deref()).unwrap_or_default().to_vec()
            }
        })
    }

    /// Replaces each `Dict.Function` in a hole by a variable, innermost first, and adds the calls that bind them.
    fn lift(&mut self, hole: usize, module: Atom, calls: &mut Vec<Cell>) -> Result<()> {
        let mut pending = vec![(hole, None)];
        while let Some((hole, lifted_dot)) = pending.pop() {
            if let Some(dot) = lifted_dot {
                let result = self.m.heap.new_var();
                let args = [self.m.heap.arg(dot, 0), self.m.heap.arg(dot, 1), result];
                calls.push(self.m.heap.new_compound(known::DOT, &args));
                self.results.push(result);
                self.m.heap.set(hole, result);
            } else if let Some(parts) = self.open(hole)? {
                if self.is_lambda_with_own_dots(self.m.heap.at(hole)) {
                    self.tasks.push(Task::Goal(parts.first + 1, module));
                    continue;
                }
                pending.extend(is_dot(parts).then_some((hole, Some(parts))));
                pending.extend((parts.first..parts.first + parts.arity).rev().map(|part| (part, None)));
            }
        }
        Ok(())
    }

    /// Whether the term is a lambda whose functions can be evaluated only once it runs: they use its parameters, or
    /// a variable that one of its goals may bind.
    fn is_lambda_with_own_dots(&self, term: Cell) -> bool {
        let heap = &self.m.heap;
        let Some([parameters, body]) = heap.args_named(term, ">>") else { return false };
        let parameters = heap.args_of(parameters, known::SLASH).map_or(parameters, |[_free, parameters]| parameters);
        let mut own = FxHashSet::from_iter(heap.variables(parameters));
        let has_goals =
            [known::COMMA, known::SEMICOLON, known::ARROW].iter().any(|&name| heap.args_of::<2>(body, name).is_some());
        let (mut pending, mut seen, mut used) = (vec![body], FxHashSet::default(), Vec::new());
        while let Some(part) = pending.pop() {
            match heap.as_compound(part) {
                _ if !seen.insert(part) => {}
                Some(parts) if is_dot(parts) => used.extend(heap.variables(part)),
                Some(parts) => pending.extend((0..parts.arity).map(|position| heap.arg(parts, position))),
                None => own.extend((has_goals && part.is_var()).then_some(part)),
            }
        }
        (parameters.is_cons() || parameters == Cell::NIL) && used.iter().any(|variable| own.contains(variable))
    }
}

fn conjunction(heap: &mut Heap, goals: &[Cell], last: Cell) -> Cell {
    goals.iter().rfold(last, |rest, &goal| heap.new_compound(known::COMMA, &[goal, rest]))
}

//! Lists the calls that a stored body makes, also through meta-predicates, closures, lambdas and grammar bodies.

use crate::atom::{Atom, known};
use crate::db::code::{MAX_PREDICATE_ARITY, PredId};
use crate::db::{Block, Definition, Form, Source};
use crate::engine::Machine;
use crate::term::{Cell, Compound};

#[derive(Clone, Copy)]
pub struct Call {
    /// Where the goal or closure is in the block.
    pub position: usize,
    pub module: Atom,
    /// Its name and its written arguments.
    pub written: Compound,
    /// With the arguments that a meta-predicate adds.
    pub arity: usize,
    /// The definition that it reaches.
    pub pred: Option<PredId>,
    /// It is an argument of another call.
    pub is_nested: bool,
}

/// How an argument is called.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// With this many more arguments.
    Goal(usize),
    Grammar,
}

/// The clauses of the program, each with its predicate.
pub fn program_clauses(m: &Machine) -> Vec<(PredId, Source)> {
    let own = m.db.preds().filter(|(_, pred)| !m.db.is_library(pred.module) && pred.clauses.rule_count() > 0);
    let clauses = own.flat_map(|(id, pred)| pred.clauses.positions().map(move |at| (id, &pred.clauses.get(at).source)));
    let rules = clauses.filter(|(_, source)| source.form != Form::Fact && source.origin.is_some());
    rules.map(|(id, source)| (id, source.clone())).collect()
}

/// The calls of a clause of `pred`, in the order of the text.
pub fn calls_of_clause(m: &mut Machine, pred: PredId, clause: &Source) -> Vec<Call> {
    let (module, body) = (m.db.pred(pred).module, clause.body_position());
    let parts = match clause.form {
        Form::Fact => body..body,
        Form::Rule => body..body + 1,
        Form::Match => body - 1..body + 1,
    };
    parts.flat_map(|position| calls(m, Block(&clause.cells), position, module)).collect()
}

/// The calls of the body at a position, in the order of the text. The libraries that they need are loaded.
pub fn calls(m: &mut Machine, block: Block, position: usize, module: Atom) -> Vec<Call> {
    let (mut found, mut pending) = (Vec::new(), vec![(position, module, Role::Goal(0), false)]);
    // A body with shared parts may stand for more goals than it has cells.
    for _ in 0..block.0.len() {
        let Some((position, module, role, is_nested)) = pending.pop() else { break };
        let Some(written) = block.callable(block.get(position)) else { continue };
        let (first, is_whole) = (written.first, matches!(role, Role::Goal(0) | Role::Grammar));
        let mut visit = |position, role| pending.push((position, module, role, is_nested));
        match (m.heap.atoms.name(written.name), written.arity, role) {
            (":", 2, _) => {
                pending.extend(block.get(first).as_atom().map(|module| (first + 1, module, role, is_nested)))
            }
            ("," | ";" | "|" | "->" | "*->", 2, _) if is_whole => {
                [first + 1, first].into_iter().for_each(|at| visit(at, role))
            }
            ("\\+", 1, _) if is_whole => visit(first, role),
            ("^", 2, Role::Goal(0)) => visit(first + 1, role),
            ("{}", 1, Role::Grammar) => visit(first, Role::Goal(0)),
            ("[|]", 2, Role::Grammar) | ("[]" | "{}" | "!", 0, Role::Grammar) => {}
            _ => {
                let arity = written.arity + if let Role::Goal(extra) = role { extra } else { 2 };
                let functor = Cell::functor(written.name, arity.min(MAX_PREDICATE_ARITY + 1));
                let pred = m.lookup(module, functor).ok().flatten();
                let call = Call { position, module, written, arity, pred, is_nested };
                let roles = (0..written.arity).rev().filter_map(|n| Some((first + n, role_of(m, block, call, n)?)));
                pending.extend(roles.map(|(position, role)| (position, module, role, true)));
                found.push(call);
            }
        }
    }
    found
}

fn role_of(m: &Machine, block: Block, call: Call, argument: usize) -> Option<Role> {
    let pred = m.db.pred(call.pred?);
    if let Some(&specifier) = pred.meta.as_ref().and_then(|meta| meta.get(argument)) {
        return match specifier.as_atom() {
            Some(known::CARET) => Some(Role::Goal(0)),
            Some(known::DOUBLE_SLASH) => Some(Role::Grammar),
            _ => usize::try_from(specifier.as_small()?).ok().map(|extra| Role::Goal(extra.min(MAX_PREDICATE_ARITY))),
        };
    }
    if !matches!(pred.definition, Definition::Builtin(_) | Definition::Call) {
        return None;
    }
    match (m.heap.atoms.name(pred.name), argument) {
        ("call", 0) => Some(Role::Goal(call.arity - 1)),
        ("initialization", 0) => Some(Role::Goal(0)),
        ("phrase" | "call_dcg", 0) => Some(Role::Grammar),
        (">>", 1) => Some(Role::Goal((call.arity - 2).saturating_sub(parameter_count(block, call.written.first)?))),
        _ => None,
    }
}

/// The length of the list in `Parameters` or `Free/Parameters`.
fn parameter_count(block: Block, position: usize) -> Option<usize> {
    let mut list = block.get(position);
    if let Some(both) = block.callable(list).filter(|both| both.functor() == Cell::functor(known::SLASH, 2)) {
        list = block.get(both.first + 1);
    }
    std::iter::successors(Some(list), |list| list.is_cons().then(|| block.get(list.index() + 1)))
        .position(|rest| rest == Cell::NIL)
}

impl Call {
    /// The name and arity of the predicate that this call changes or asks about, if it is such as `assertz(seen(X))`.
    pub fn database_target(&self, m: &Machine, block: Block) -> Option<(Atom, usize)> {
        let name = m.heap.atoms.name(self.written.name);
        let names_head =
            name.starts_with("assert") && name != "assertion" || matches!(name, "retractall" | "predicate_property");
        let names_indicator = matches!(name, "current_predicate" | "dynamic");
        if self.written.arity == 0 || !(names_head || names_indicator) {
            return None;
        }
        let mut target = block.callable(block.get(self.written.first))?;
        while target.arity == 2 && matches!(target.name, known::COLON | known::NECK) {
            target = block.callable(block.get(target.first + usize::from(target.name == known::COLON)))?;
        }
        if names_head {
            return Some((target.name, target.arity));
        }
        if target.functor() != Cell::functor(known::SLASH, 2) {
            return None;
        }
        Some((block.get(target.first).as_atom()?, usize::try_from(block.get(target.first + 1).as_small()?).ok()?))
    }
}

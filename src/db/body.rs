//! Turns terms into clauses and bodies, with the checks that ISO asks for.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::code::MAX_PREDICATE_ARITY;
use super::source::Form;
use crate::atom::{Atom, known};
use crate::error::{Error, Result};
use crate::term::{Cell, Compound, Heap, Visits};

/// A clause taken apart and checked, still on the heap.
pub struct NewClause {
    pub module: Atom,
    pub head: Compound,
    pub form: Form,
    /// The clause in its stored form.
    pub term: Cell,
}

impl NewClause {
    #[inline]
    pub fn new(heap: &mut Heap, term: Cell, module: Atom) -> Result<Self> {
        let (body_module, term) = heap.strip_module(term, module);
        let (head, guard, body) = if let Some([head, body]) = heap.args_of(term, known::NECK) {
            (head, None, body)
        } else if let Some([head, body]) = heap.args_of(term, known::MATCH_ARROW) {
            let [head, guard] = heap.args_of(head, known::COMMA).unwrap_or([head, Cell::TRUE]);
            (head, Some(guard), body)
        } else {
            (term, None, Cell::TRUE)
        };
        let (module, head_term, head) = head_of(heap, head, body_module)?;
        if guard.is_none() && body == Cell::TRUE {
            return Ok(Self { module, head, form: Form::Fact, term: head_term });
        }
        let mut convert = |goal| {
            let goal = to_body(heap, goal)?;
            Ok::<_, Error>(if module == body_module { goal } else { heap.qualify(body_module, goal) })
        };
        let body = convert(body)?;
        let (form, term) = match guard.map(convert).transpose()? {
            Some(guard) => (Form::Match, heap.new_compound(known::MATCH_ARROW, &[head_term, guard, body])),
            None => (Form::Rule, heap.new_compound(known::NECK, &[head_term, body])),
        };
        Ok(Self { module, head, form, term })
    }
}

/// The module of a head or goal, the term without it, and its parts.
#[inline]
pub fn head_of(heap: &Heap, term: Cell, module: Atom) -> Result<(Atom, Cell, Compound)> {
    let (module, term) = heap.strip_module(term, module);
    if let Some([qualifier, _]) = heap.args_of(term, known::COLON) {
        return Err(heap.expected("atom", qualifier));
    }
    let head = heap.callable(term)?;
    if head.arity > MAX_PREDICATE_ARITY {
        return Err(Error::representation("max_procedure_arity"));
    }
    Ok((module, term, head))
}

/// The arguments of a control construct that are goals.
fn subgoals(heap: &Heap, goal: Cell) -> Option<(Compound, std::ops::Range<usize>)> {
    let compound = heap.as_compound(goal)?;
    match (compound.name, compound.arity) {
        (known::COMMA | known::SEMICOLON | known::BAR | known::ARROW | known::SOFT_ARROW, 2) => Some((compound, 0..2)),
        (known::NOT_PROVABLE, 1) => Some((compound, 0..1)),
        (known::COLON, 2) if heap.arg(compound, 0).is_atom() => Some((compound, 1..2)),
        _ => None,
    }
}

/// Checks that every goal of a body is callable, and wraps variable goals in `call/1`.
pub fn to_body(heap: &mut Heap, body: Cell) -> Result<Cell> {
    let mut pending: SmallVec<[Cell; 16]> = smallvec![heap.deref(body)];
    let mut visits = Visits::new();
    let (mut has_variable, mut repeats) = (false, false);
    while let Some(goal) = pending.pop() {
        if let Some((compound, goals)) = subgoals(heap, goal) {
            if visits.enter(goal.index()) {
                pending.extend(goals.rev().map(|position| heap.arg(compound, position)));
            } else {
                repeats = true;
            }
        } else if goal.is_var() {
            has_variable = true;
        } else if !goal.is_callable() || goal == Cell::NIL {
            return Err(Error::wrong_type("callable", body));
        } else if heap.as_compound(goal).is_some_and(|goal| goal.arity > MAX_PREDICATE_ARITY) {
            return Err(Error::representation("max_procedure_arity"));
        }
    }
    if repeats && heap.is_cyclic(body) {
        return Err(Error::representation("acyclic_term"));
    }
    Ok(if has_variable { wrap_variables(heap, body) } else { heap.deref(body) })
}

fn wrap_variables(heap: &mut Heap, body: Cell) -> Cell {
    let root = heap.top();
    heap.push(body);
    let (mut holes, mut copies) = (vec![root], FxHashMap::default());
    while let Some(hole) = holes.pop() {
        let goal = heap.deref(heap.at(hole));
        let copy = *copies.entry(goal).or_insert_with(|| match subgoals(heap, goal) {
            Some((compound, goals)) => {
                let args: SmallVec<[Cell; 2]> = heap.args(compound).into();
                let copy = heap.new_compound(compound.name, &args);
                holes.extend(goals.map(|position| copy.index() + 1 + position));
                copy
            }
            None if goal.is_var() => heap.new_compound(known::CALL, &[goal]),
            None => goal,
        });
        heap.set(hole, copy);
    }
    heap.at(root)
}

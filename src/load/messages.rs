//! The messages of loading. If the program has a `message_hook/3`, they wait here until Prolog has offered them to it.

use std::collections::VecDeque;

use crate::atom::{Marks, known};
use crate::diagnostics::{Diagnostic, Severity};
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Datum, Result};
use crate::term::{Cell, Stored};

/// Each message with the term that stands for it.
#[derive(Clone, Default)]
struct Held(VecDeque<(Diagnostic, Stored)>);

impl Extension for Held {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.0.iter().for_each(|(_, term)| term.mark_atoms(marks));
    }
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$held_message(-Kind, -Term, -Text)", "The oldest message that waits for the hook.", |m| {
        let Some((message, term)) = m.state::<Held>().0.front().cloned() else { return Ok(false) };
        let (term, text) = (m.heap.load(&term), m.heap.new_string(&message.message));
        let kind = if message.severity == Severity::Error { "error" } else { "warning" };
        Ok(m.unify(m.arg(0), kind)? && m.unify(m.arg(1), term)? && m.unify(m.arg(2), text)?)
    }),
    Builtin::new("$release_message(+IsPrinted)", "Prints that message, or drops it.", |m| {
        match m.state::<Held>().0.pop_front() {
            Some((message, _)) if m.arg(0) == Cell::TRUE => m.report(message).map(|()| true),
            _ => Ok(true),
        }
    }),
];

pub fn has_message_hook(m: &Machine) -> bool {
    let hook = m.heap.atoms.find("message_hook").and_then(|name| m.db.find(known::USER, Cell::functor(name, 3)));
    hook.is_some_and(|hook| m.db.pred(hook).clauses.count() > 0)
}

pub(super) fn are_waiting(m: &mut Machine) -> bool {
    !m.state::<Held>().0.is_empty()
}

/// Reports a message. The hook sees SWI-Prolog's `term` for it or, if it has none, `format("~w", [Text])`.
pub(super) fn tell(m: &mut Machine, message: Diagnostic, term: Option<Datum>) -> Result<()> {
    if !has_message_hook(m) || m.state::<super::check::Checking>().is_on {
        return m.report(message);
    }
    let term = term.unwrap_or_else(|| {
        let text = m.heap.new_string(&message.message);
        Datum::Compound("format", vec!["~w".into(), m.heap.new_list([text]).into()])
    });
    let term = m.heap.make(&term);
    let term = m.heap.store(term);
    m.state::<Held>().0.push_back((message, term));
    Ok(())
}

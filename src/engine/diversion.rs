//! Hands the program's calls to the tracer. The solve loop knows nothing of it: it only polls at every call.

use super::Machine;
use super::frame::unpack_continuation;
use crate::atom::known;
use crate::db::code::{PredId, STOP};
use crate::db::{Definition, Source};
use crate::term::Cell;

const FRAMES_SEARCHED: usize = 8;

#[derive(Default)]
pub(super) struct Diversion {
    is_on: bool,
    /// A global variable that is `true` while the tracer itself runs, so that backtracking keeps it right.
    pause: Option<usize>,
}

impl Machine {
    /// Whether each call that the program makes becomes `'$traced_call'(Module:Goal)`.
    pub fn divert_calls(&mut self, is_on: bool) {
        self.diversion.is_on = is_on;
        self.poll_soon();
    }

    pub fn is_diverting(&self) -> bool {
        self.diversion.is_on
    }

    pub fn pause_diversion(&mut self, is_paused: bool) {
        let slot = *self.diversion.pause.get_or_insert_with(|| self.heap.new_global());
        self.heap.assign_global(slot, if is_paused { Cell::TRUE } else { Cell::NIL });
    }

    /// The predicate and the clause that called the library predicate which is running.
    pub fn calling_clause(&self) -> Option<(PredId, Source)> {
        let returns =
            std::iter::successors(Some(unpack_continuation(self.stack[self.control.frame])), |&(frame, _)| {
                Some(unpack_continuation(self.stack[frame]))
            });
        let rules = returns.take_while(|&(_, node)| node != STOP).take(FRAMES_SEARCHED);
        let mut callers = rules.filter_map(|(_, node)| self.db.code.rule_of(node));
        let rule = callers.find(|rule| !self.db.is_library(self.db.pred(rule.pred).module))?;
        Some((rule.pred, rule.source.clone()))
    }

    /// Replaces the call that is being entered, if the program made it.
    pub(super) fn divert(&mut self) {
        self.poll_soon();
        if self.diversion.pause.is_some_and(|slot| self.heap.global(slot) == Some(Cell::TRUE)) {
            return;
        }
        let is_call = self.db.pred(self.db.home(self.control.pred)).definition == Definition::Call;
        let (module, name) = if is_call {
            let (module, closure) = self.heap.strip_module(self.arg(0), self.context_module());
            (module, self.heap.as_callable(closure).map_or(known::CALL, |closure| closure.name))
        } else {
            (self.context_module(), self.name())
        };
        if self.db.is_library(module) || self.heap.atoms.name(name).starts_with('$') {
            return;
        }
        let args: Vec<Cell> = (0..self.arity()).map(|position| self.arg(position)).collect();
        let goal = self.heap.new_callable(self.name(), &args);
        let goal = self.heap.qualify(self.context_module(), goal);
        self.pause_diversion(true);
        let (frame, tracer) = (self.control.frame, self.internal("$traced_call", 1));
        self.enter(frame, self.stack[frame], tracer, &[goal]);
    }
}

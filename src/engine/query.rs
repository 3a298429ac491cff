//! Queries: how Rust code starts a goal, asks for its answers, and ends it.
//!
//! Queries nest like a stack: one may be started while another waits at an answer, but never from inside a builtin.

use super::Machine;
use super::choice::Kind;
use super::frame::pack_continuation;
use crate::atom::known;
use crate::db::code::{FAIL, FIRST_ARG, STOP};
use crate::term::{Cell, Stored};

#[derive(Debug)]
pub enum Outcome {
    /// `more` says whether a choicepoint is left.
    Answer {
        more: bool,
    },
    Failure,
    /// Nothing caught this ball. If it is an error, `Machine::backtrace` says where it arose.
    Exception(Stored),
    Halt(i32),
}

/// Why a query has stopped for now.
#[derive(Clone, Copy, Debug)]
pub enum Pause {
    Fuel,
    Input,
}

/// A running query. It must be given back to `stop`.
#[must_use]
pub struct Query {
    /// The index of its barrier.
    barrier: usize,
    frame: usize,
    started: std::cell::Cell<bool>,
    is_paused: std::cell::Cell<bool>,
}

impl Machine {
    /// Prepares to run a goal, in `user` unless it is qualified.
    pub fn start(&mut self, goal: Cell) -> Query {
        let (barrier, frame) = (self.control.choices.len(), self.control.stack_top);
        self.make_room(frame);
        self.stack[frame + usize::from(FIRST_ARG)] = goal;
        self.control.push(&mut self.heap, Kind::Barrier, STOP, frame, frame + self.db.code.frame_size(STOP));
        Query { barrier, frame, started: false.into(), is_paused: false.into() }
    }

    /// The query's goal, with the bindings of its current answer. Any earlier cell for it may have moved.
    pub fn goal_of(&self, query: &Query) -> Cell {
        self.stack[query.frame + usize::from(FIRST_ARG)]
    }

    /// Runs the newest query to its next answer.
    pub fn next(&mut self, query: &Query) -> Outcome {
        loop {
            if let Ok(outcome) = self.go_on(query) {
                return outcome;
            }
        }
    }

    /// Like `next`, but pauses after about `fuel` inferences, or when there is no input yet. The next call goes on from
    /// there. No other query may start meanwhile.
    pub fn next_within(&mut self, query: &Query, fuel: u64) -> Result<Outcome, Pause> {
        (self.limits.pause_at, self.streams.console.can_ask) = (self.inferences().saturating_add(fuel.max(2)), true);
        self.poll_soon();
        let outcome = self.go_on(query);
        (self.limits.pause_at, self.streams.console.can_ask) = (u64::MAX, false);
        outcome
    }

    fn go_on(&mut self, query: &Query) -> Result<Outcome, Pause> {
        if !query.is_paused.get() {
            self.prepare_next(query);
        }
        let outcome = self.run();
        self.limits.pause = None;
        query.is_paused.set(outcome.is_err());
        if matches!(outcome, Ok(Outcome::Halt(_))) {
            self.drop_choices(query.barrier + 1);
        }
        outcome
    }

    /// Sets the registers to look for a query's next answer.
    pub(super) fn prepare_next(&mut self, query: &Query) {
        if query.started.replace(true) {
            self.control.node = FAIL;
        } else {
            let call = self.db.intern(&mut self.heap.atoms, known::USER, known::CALL, 1);
            self.enter(self.control.stack_top, pack_continuation(query.frame, STOP), call, &[self.goal_of(query)]);
        }
    }

    /// Ends the newest query: runs its pending cleanup handlers and undoes its bindings.
    pub fn stop(&mut self, query: Query) {
        while query.is_paused.get() && self.generators.is_any_running() {
            _ = self.return_from_generator(Outcome::Failure);
        }
        self.heap.woken.clear();
        self.cut_to(query.barrier + 1);
        if query.is_paused.get() && !self.sandboxes.is_empty() {
            // A handler will leave the sandbox, and the scopes that began inside it must end first.
            self.forget_above(query.barrier);
        }
        for handler in
            std::mem::take(&mut self.heap.woken).into_iter().map(|goal| self.heap.store(goal)).collect::<Vec<_>>()
        {
            let goal = self.heap.load(&handler);
            self.once(goal);
        }
        let barrier = self.control.choices[query.barrier];
        self.heap.rewind(barrier.heap_top as usize, barrier.trail_top as usize);
        self.drop_choices(query.barrier);
        self.forget_above(query.barrier);
        self.limits.cleanups_due = 0;
    }

    /// Runs a goal to its first answer, and undoes its bindings.
    pub fn once(&mut self, goal: Cell) -> Outcome {
        let query = self.start(goal);
        let outcome = self.next(&query);
        self.stop(query);
        outcome
    }
}

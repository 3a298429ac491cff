//! Throwing and catching, and the cleanup handlers that cuts and exceptions set off.

use super::choice::Kind;
use super::frame::unpack_continuation;
use super::{Machine, Outcome, Pause, Stop};
use crate::atom::known;
use crate::db::Definition;
use crate::db::code::{ENTER, FIRST_ARG, STOP};
use crate::error::{Cause, Datum, Details, Error};
use crate::term::{Cell, Stored};

#[derive(Default)]
pub(super) struct Pending {
    /// The ball on its way to a handler.
    pub ball: Option<Stored>,
    /// The copy that the handler was given. Throwing that again keeps the first backtrace.
    caught: Option<Cell>,
    /// The handler is the cleanup of a goal that had exited, so the ball is a later goal's.
    pub is_external: bool,
    /// The solver has refused a binding, so its constraints cannot be copied.
    pub is_solver_unsettled: bool,
    pub pace: super::backtrace::Pace,
}

impl Machine {
    /// Unwinds to the newest handler. If the query has none, gives its outcome.
    pub(super) fn throw(&mut self, error: Error) -> Option<Outcome> {
        self.transferred = false;
        self.heap.woken.clear();
        let ball = match &error.0.cause {
            Cause::NeedsInput => {
                self.limits.pause = Some(Pause::Input);
                return None;
            }
            Cause::Halt(status) if self.sandboxes.is_empty() => return Some(Outcome::Halt(*status)),
            Cause::Halt(status) => {
                self.note_stop(Stop::Halted(*status));
                Cell::atom(known::ABORTED)
            }
            Cause::Ball(ball) => self.heap.make(ball),
            Cause::Formal(formal) => self.error_term(formal, &error.0),
        };
        if ball == Cell::atom(known::ABORTED) {
            self.note_stop(Stop::Refused(self.public_caller()));
        }
        let is_rethrown = self.exception.caught.take() == Some(self.heap.deref(ball));
        let is_plain = std::mem::take(&mut self.exception.is_solver_unsettled);
        let stored = if is_plain { self.heap.store(ball) } else { self.store(ball) };
        if let Err(error) = self.reserve(0) {
            return self.throw(error);
        }
        let index = self.find_handler();
        let handler = self.control.choices[index];
        if !(is_rethrown && self.backtrace.as_ref().is_none_or(|trace| trace.ball == stored)) {
            self.backtrace = self.capture_backtrace(ball, &stored, &error.0, handler);
        }
        self.heap.rewind(handler.heap_top as usize, handler.trail_top as usize);
        self.heap.take_refused_cycle();
        self.forget_above(index);
        self.exception.is_external = handler.has_exited;
        self.limits.cleanups_due = u64::from(handler.kind == Kind::Cleanup);
        if handler.kind == Kind::Barrier {
            self.drop_choices(index + 1);
            return Some(Outcome::Exception(stored));
        }
        self.drop_choices(index);
        self.exception.ball = Some(stored);
        (self.control.frame, self.control.node) = (handler.frame as usize, handler.target);
        None
    }

    fn error_term(&mut self, formal: &Datum, details: &Details) -> Cell {
        let entry = self.db.pred(self.db.home(self.control.pred));
        let running =
            matches!(entry.definition, Definition::Builtin(_)).then(|| Datum::indicator(entry.name, entry.arity));
        let origin = match details.origin.as_ref().or(running.as_ref()) {
            Some(indicator) => {
                let indicator = self.heap.make(indicator);
                self.heap.qualify(known::SYSTEM, indicator)
            }
            None => self.heap.new_var(),
        };
        let message = match &details.message {
            Some(message) => self.heap.make(message.as_str()),
            None => self.heap.new_var(),
        };
        let (formal, context) = (self.heap.make(formal), self.heap.new_named("context", &[origin, message]));
        self.heap.new_compound(known::ERROR, &[formal, context])
    }

    /// The index of the newest choicepoint that an exception stops at. A catch whose goal has exited does not count:
    /// it is active only while its frame is among the callers. Both lists are in address order, so one walk decides.
    fn find_handler(&mut self) -> usize {
        let (mut frame, mut node) = (self.control.frame, self.control.node);
        if node == STOP {
            node = ENTER;
            frame = 0;
        }
        for (index, choice) in self.control.choices.iter_mut().enumerate().rev() {
            if choice.kind == Kind::Catch {
                while frame > choice.frame as usize && node != STOP {
                    (frame, node) = unpack_continuation(self.stack[frame]);
                }
                if frame == choice.frame as usize {
                    return index;
                }
            } else if choice.kind == Kind::Barrier {
                return index;
            } else if choice.kind == Kind::Cleanup {
                self.note_exited(index, frame, node);
                return index;
            }
        }
        0
    }

    /// A cleanup handler throws the ball on from its own frame, whose callers may include goals that have exited.
    fn note_exited(&mut self, cleanup: usize, mut frame: usize, mut node: u32) {
        for choice in
            self.control.choices[..=cleanup].iter_mut().rev().take_while(|choice| choice.kind != Kind::Barrier)
        {
            // An active cleanup or catch shields everything older.
            if matches!(choice.kind, Kind::Catch | Kind::Cleanup) {
                while frame > choice.frame as usize && node != STOP {
                    (frame, node) = unpack_continuation(self.stack[frame]);
                }
                if frame == choice.frame as usize && !choice.has_exited {
                    break;
                } else if choice.kind == Kind::Catch {
                    choice.kind = Kind::Dead;
                }
                choice.has_exited = true;
            }
        }
    }

    /// The ball that brought control to this handler, or `None` if backtracking did.
    pub fn take_ball(&mut self) -> Option<Cell> {
        let stored = self.exception.ball.take()?;
        let ball = self.load(&stored);
        self.exception.caught = Some(self.heap.deref(ball));
        if self.limits.is_recovering {
            self.poll_soon();
        }
        Some(ball)
    }

    pub fn is_ball_external(&self) -> bool {
        self.exception.is_external
    }

    /// Removes the choicepoints from `height` up, and schedules their cleanup handlers, newest first.
    /// Never cuts past the running query.
    pub fn cut_to(&mut self, height: usize) {
        let mut index = self.control.choices.len();
        while index > height && self.control.choices[index - 1].kind != Kind::Barrier {
            index -= 1;
            self.schedule_cleanup(index, Cell::atom(known::CUT));
        }
        self.drop_choices(index);
    }

    pub(super) fn finish_cleanup(&mut self) {
        let (index, reason) = (self.control.choices.len() - 1, self.heap.make("exit"));
        self.schedule_cleanup(index, reason);
        self.drop_choices(index);
    }

    #[inline]
    fn schedule_cleanup(&mut self, index: usize, reason: Cell) {
        let choice = self.control.choices[index];
        if choice.kind == Kind::Cleanup {
            let handler = self.stack[choice.frame as usize + usize::from(FIRST_ARG) + 1];
            let goal = self.heap.new_named("$run_cleanup", &[handler, reason]);
            self.schedule(goal);
            self.limits.cleanups_due += 1;
        }
    }

    /// Removes the choicepoints from `height` up, running nothing.
    #[inline]
    pub(super) fn drop_choices(&mut self, height: usize) {
        while height < self.control.cleanup_height {
            self.control.cleanup_height = self.control.outer_cleanups.pop().unwrap_or(0);
        }
        self.control.truncate(&mut self.heap, height);
    }

    /// Drops the state of builtins that were running above a choicepoint.
    pub(super) fn forget_above(&mut self, index: usize) {
        self.bags.abandon_above(index);
        self.unwind_scopes(index + 1);
        self.retries.trim(index + 1);
        self.scans.trim(index + 1);
    }
}

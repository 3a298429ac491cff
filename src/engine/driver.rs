//! Runs the solve loop and does for it whatever it cannot do itself.

use smallvec::SmallVec;

use super::choice::Kind;
use super::frame::{WINDOW, as_words, pack_continuation, unpack_continuation};
use super::solve::{Exit, solve};
use super::{Machine, Outcome, Pause};
use crate::atom::known;
use crate::db::code::{ENTER, FAIL, NodeId, PROCEED};
use crate::error::{Datum, Error, Result};
use crate::term::{Cell, OccursCheck};

impl Machine {
    /// Runs from the registers until the newest query has an answer, ends or pauses.
    pub(super) fn run(&mut self) -> std::result::Result<Outcome, Pause> {
        let mut outcome = self.run_stacks()?;
        while self.generators.is_any_running() {
            let step = self.return_from_generator(outcome).and_then(|succeeded| self.finish_call(succeeded));
            outcome = step.err().and_then(|error| self.throw(error)).map_or_else(|| self.run_stacks(), Ok)?;
        }
        Ok(outcome)
    }

    #[inline(never)]
    fn run_stacks(&mut self) -> std::result::Result<Outcome, Pause> {
        loop {
            if let Some(pause) = self.limits.pause {
                return Err(pause);
            }
            let is_plain = !(self.is_watched() | self.profile.is_some());
            let exit = if is_plain { self.solve::<false, false>() } else { self.solve_watched() };
            let step = match exit {
                Exit::Builtin(builtin) => {
                    (self.builtins[builtin as usize].body)(self).and_then(|succeeded| self.finish_call(succeeded))
                }
                Exit::Indexed(pred) => self.call_indexed(pred).and_then(|succeeded| self.finish_call(succeeded)),
                Exit::Backtrack if self.control.newest().kind == Kind::Barrier => return Ok(Outcome::Failure),
                Exit::Backtrack => self.backtrack(),
                Exit::Answer => return Ok(Outcome::Answer { more: self.control.newest().kind != Kind::Barrier }),
                _ => self.handle_rare(exit),
            };
            if let Err(error) = step
                && let Some(outcome) = self.throw(error)
            {
                return Ok(outcome);
            }
        }
    }

    #[inline(always)]
    fn is_watched(&self) -> bool {
        (self.heap.occurs_check != OccursCheck::Off) | self.control.depth.gauge.is_some()
    }

    #[inline(always)]
    fn solve<const WATCHED: bool, const PROFILED: bool>(&mut self) -> Exit {
        let (stack, profile) = (as_words(&mut self.stack), if PROFILED { self.profile.as_deref_mut() } else { None });
        solve::<WATCHED, PROFILED>(&self.db.code, &mut self.heap, &mut self.control, stack, &mut self.arith, profile)
    }

    #[inline(never)]
    fn solve_watched(&mut self) -> Exit {
        // The time since the loop last ran is that of a builtin or a scan.
        if self.profile.as_ref().is_some_and(|profile| profile.is_due()) {
            self.sample(None);
        }
        let exit = if self.is_watched() { self.solve::<true, true>() } else { self.solve::<false, true>() };
        if matches!(exit, Exit::Backtrack) && self.profile.is_some() {
            self.count_redo();
        }
        exit
    }

    #[inline(never)]
    fn handle_rare(&mut self, exit: Exit) -> Result<()> {
        match exit {
            Exit::Unresolved | Exit::UnknownGoal | Exit::Poll => {
                match exit {
                    Exit::Unresolved => self.resolve(self.control.pred)?,
                    Exit::UnknownGoal => self.intern_closure()?,
                    _ => self.refuel()?,
                }
                // Entering again must not count as a second call.
                self.control.fuel += 1;
                Ok(())
            }
            Exit::Tick => self.tick(),
            Exit::Sample => {
                self.sample(Some(self.control.node));
                Ok(())
            }
            Exit::Cycle => self.heap.take_refused_cycle().map_or(Ok(()), |equation| {
                let equation = self.heap.load(&equation);
                let sides = self.heap.pair(equation.index() + 1).map(Datum::from);
                Err(Error::compound("occurs_check", sides))
            }),
            Exit::Grow => {
                self.make_room(self.control.stack_top.max(self.control.frame + WINDOW));
                Ok(())
            }
            Exit::Cut(height) => {
                self.cut_to(height as usize);
                self.wake()
            }
            Exit::Finished => {
                self.finish_cleanup();
                self.wake()
            }
            _ => self.wake(),
        }
    }

    /// Sets the registers after a builtin or an indexed call.
    #[inline(always)]
    fn finish_call(&mut self, succeeded: bool) -> Result<()> {
        if self.limits.is_collection_due(&self.heap) {
            self.reserve(0)?;
            self.poll_soon();
        }
        if std::mem::take(&mut self.transferred) {
            return Ok(());
        }
        if !succeeded {
            self.control.node = FAIL;
            return Ok(());
        }
        (self.control.frame, self.control.node) = unpack_continuation(self.stack[self.control.frame]);
        if self.heap.woken.is_empty() { Ok(()) } else { self.wake() }
    }

    /// Resumes the newest choicepoint, whose state the loop has restored.
    #[inline(always)]
    fn backtrack(&mut self) -> Result<()> {
        let choice = self.control.newest();
        self.control.frame = choice.frame as usize;
        let succeeded = match choice.kind {
            Kind::Scan => self.resume_scan(choice.target)?,
            Kind::Retry => {
                (self.control.node, self.control.pred) = (ENTER, self.retries.entries[choice.target as usize].1.pred);
                // `repeat, fail` makes no call.
                self.tick()?;
                self.resume(choice.target)?
            }
            _ => {
                self.limits.cleanups_due += u64::from(choice.kind == Kind::Cleanup);
                self.control.node = if choice.kind == Kind::Cleanup { choice.target } else { FAIL };
                self.drop_choices(self.control.choices.len() - 1);
                return Ok(());
            }
        };
        self.finish_call(succeeded)
    }

    /// Passes bindings on to the solver, then arranges for woken goals to run before the current node.
    fn wake(&mut self) -> Result<()> {
        if self.control.node == PROCEED {
            (self.control.frame, self.control.node) = unpack_continuation(self.stack[self.control.frame]);
        }
        let mut goals: SmallVec<[Cell; 4]> = SmallVec::new();
        while !self.heap.woken.is_empty() {
            let woken: SmallVec<[Cell; 8]> = self.heap.woken.drain(..).collect();
            let mut constrained: SmallVec<[Cell; 8]> = SmallVec::new();
            for cell in woken {
                if !cell.is_attributed() {
                    goals.push(cell);
                    continue;
                }
                constrained.extend(self.heap.constraint(cell).map(|_| cell));
                let attributes = self.heap.attributes(cell);
                if attributes != Cell::NIL {
                    goals.push(self.heap.new_named("$attributes_woken", &[attributes, self.heap.at(cell.index())]));
                }
            }
            if !constrained.is_empty() && !self.propagate_bindings(&constrained)? {
                self.control.node = FAIL;
                return Ok(());
            }
        }
        if let [goal] = goals[..] {
            let call = self.db.intern(&mut self.heap.atoms, known::SYSTEM, known::CALL, 1);
            self.call_before(self.control.node, call, goal);
        } else if !goals.is_empty() {
            let (pred, list) = (self.internal("$call_each", 1), self.heap.new_list(goals));
            self.call_before(self.control.node, pred, list);
        }
        Ok(())
    }

    fn call_before(&mut self, node: NodeId, pred: u32, arg: Cell) {
        let caller = self.control.frame;
        let frame = self.control.stack_top.max(caller + self.db.code.frame_size(node));
        self.enter(frame, pack_continuation(caller, node), pred, &[arg]);
    }
}

//! Sandboxes: a goal is tried within a budget, and whatever it changes is put back. They nest.
//!
//! Whatever stops a goal here throws `'$aborted'`, because the program's own `catch/3` cannot swallow that.

use std::time::Duration;

use super::Machine;
use super::checkpoint::Checkpoint;
use super::frame::unpack_continuation;
use crate::db::code::{PredId, STOP};
use crate::term::Cell;

/// The calls that recovery and cleanup goals may make before they too are stopped.
const GRACE: u64 = 20_000;
/// How far up the callers the name of a refused effect is looked for.
const FRAMES_SEARCHED: usize = 32;

/// Why a goal was stopped.
#[derive(Clone, Copy)]
pub enum Stop {
    /// Its budget ran out, or a limit set outside the sandbox did. Such a limit is raised on leaving.
    Spent,
    Interrupted,
    Halted(i32),
    /// This predicate needs the real world.
    Refused(PredId),
}

pub(super) struct Sandbox {
    pub checkpoint: Checkpoint,
    /// The number of choicepoints when it was entered.
    height: usize,
    pub last_inference: u64,
    deadline: Option<Duration>,
    /// The limits from outside, which must not be thrown where the goal could catch them.
    outer_alarms: Vec<(u64, Duration)>,
    outer_inference_limit: u64,
    stop: Option<Stop>,
}

impl Sandbox {
    pub fn is_spent(&self, inferences: u64) -> bool {
        inferences >= self.last_inference
            || self.deadline.is_some_and(|deadline| deadline <= self.checkpoint.host.uptime())
    }

    pub fn begin_grace(&mut self, inferences: u64) {
        (self.last_inference, self.deadline) = (inferences + GRACE, None);
    }
}

impl Machine {
    pub fn sandbox_depth(&self) -> usize {
        self.sandboxes.len()
    }

    /// `budget` is a number of inferences.
    pub fn enter_sandbox(&mut self, budget: u64) {
        let (outer_alarms, outer_inference_limit) =
            (std::mem::take(&mut self.limits.alarms), self.set_inference_limit(u64::MAX));
        let outer = self.sandboxes.last();
        let deadline = outer_alarms.iter().map(|alarm| alarm.1).chain(outer.and_then(|outer| outer.deadline)).min();
        let outer_end = outer.map_or(u64::MAX, |outer| outer.last_inference).min(outer_inference_limit);
        let sandbox = Sandbox {
            checkpoint: self.checkpoint(),
            height: self.choice_height(),
            last_inference: self.inferences().saturating_add(budget).min(outer_end),
            deadline,
            outer_alarms,
            outer_inference_limit,
            stop: None,
        };
        self.sandboxes.push(sandbox);
        self.poll_soon();
    }

    /// Lifts the budget of the innermost sandbox, and says what stopped its goal, if anything did.
    pub fn end_trial(&mut self) -> Option<Stop> {
        let sandbox = self.sandboxes.last_mut()?;
        (sandbox.last_inference, sandbox.deadline) = (u64::MAX, None);
        sandbox.stop
    }

    /// Leaves sandboxes until `depth` are left, and puts everything back.
    pub fn leave_sandboxes(&mut self, depth: usize) {
        while self.sandboxes.len() > depth
            && let Some(sandbox) = self.sandboxes.pop()
        {
            self.roll_back(sandbox.checkpoint);
            self.generators.leave_sandboxes(self.sandboxes.len());
            self.limits.alarms = sandbox.outer_alarms;
            self.set_inference_limit(sandbox.outer_inference_limit);
            self.poll_soon();
        }
    }

    /// Notes why the goal in the innermost sandbox is being stopped. The first reason stands, but for an interrupt.
    pub(super) fn note_stop(&mut self, stop: Stop) {
        if let Some(sandbox) = self.sandboxes.last_mut()
            && (sandbox.stop.is_none() || matches!(stop, Stop::Interrupted))
        {
            sandbox.stop = Some(stop);
        }
    }

    /// The running builtin or, if that is an internal one, the library predicate that it works for.
    pub(super) fn public_caller(&self) -> PredId {
        let running = self.db.home(self.control.pred);
        let returns =
            std::iter::successors(Some(unpack_continuation(self.stack[self.control.frame])), |&(frame, _)| {
                Some(unpack_continuation(self.stack[frame]))
            });
        let nodes = returns.map(|(_, node)| node).take_while(|&node| node != STOP).take(FRAMES_SEARCHED);
        let exported = nodes.filter_map(|node| Some(self.db.code.rule_of(node)?.pred)).filter(|&id| {
            let pred = self.db.pred(id);
            let exports = self.db.modules.get(&pred.module).map_or(&[][..], |module| &module.exports);
            exports.contains(&Cell::functor(pred.name, pred.arity))
        });
        let is_public = |&id: &PredId| !self.heap.atoms.name(self.db.pred(id).name).starts_with('$');
        std::iter::once(running).chain(exported).find(is_public).unwrap_or(running)
    }

    /// Overwrites a heap cell so that backtracking does not restore it. Leaving a sandbox does.
    pub fn overwrite(&mut self, index: usize, value: Cell) {
        // A generator's heap is younger than the sandboxes that it was made in.
        let on_this_heap = &self.sandboxes[self.sandboxes.len() - self.heap.checkpoint_count()..];
        for (level, sandbox) in on_this_heap.iter().enumerate() {
            let start = self.control.choices[sandbox.height.min(self.control.choices.len()) - 1];
            if index < start.heap_top as usize {
                self.heap.keep_original(level, index, start.trail_top as usize);
            }
        }
        self.heap.note_overwrite(index);
        self.heap.set(index, value);
    }
}

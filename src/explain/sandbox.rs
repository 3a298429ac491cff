//! The sandbox in which a goal is tried: it has a budget, and what it changes is put back.
//!
//! Whatever stops a goal here throws `'$aborted'`, because the program's own `catch/3` cannot swallow that.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::atom::Marks;
use crate::engine::{Checkpoint, Extension, Machine};

/// The calls that recovery and cleanup goals may make before they too are stopped.
const GRACE: u64 = 20_000;

#[derive(Clone, Copy)]
pub struct Budget {
    pub inferences: u64,
    pub time: Duration,
}

/// Why a goal was stopped. If there is no reason, it reached for the outside world.
#[derive(Clone, Copy)]
pub enum Stop {
    Spent,
    Interrupted,
    Halted(i32),
}

struct Trial {
    checkpoint: Checkpoint,
    on_poll: Option<fn(&mut Machine)>,
    last_inference: u64,
    deadline: Option<Instant>,
    stop: Option<Stop>,
}

#[derive(Default)]
pub struct Sandbox(Option<Trial>);

impl Extension for Sandbox {
    fn mark_atoms(&self, marks: &mut Marks) {
        self.0.iter().for_each(|trial| trial.checkpoint.mark_atoms(marks));
    }
}

impl Sandbox {
    /// False if the machine is in the sandbox already.
    pub fn enter(m: &mut Machine, budget: Option<Budget>) -> bool {
        if m.streams.is_sandboxed() {
            return false;
        }
        m.streams.set_sandboxed(true);
        m.state::<Self>().0 = Some(Trial {
            checkpoint: m.checkpoint(),
            on_poll: m.limits.on_poll.replace(watch),
            last_inference: budget.map_or(u64::MAX, |budget| m.inferences().saturating_add(budget.inferences)),
            deadline: budget.and_then(|budget| Instant::now().checked_add(budget.time)),
            stop: None,
        });
        true
    }

    /// Puts everything back, and says what stopped the goal.
    pub fn leave(m: &mut Machine) -> Option<Stop> {
        let trial = m.state::<Self>().0.take()?;
        m.limits.on_poll = trial.on_poll;
        m.streams.set_sandboxed(false);
        m.roll_back(trial.checkpoint);
        trial.stop
    }

    /// Notes why the goal is about to be stopped. False outside the sandbox.
    pub fn stop(m: &mut Machine, stop: Stop) -> bool {
        m.state::<Self>().0.as_mut().map(|trial| trial.stop = Some(stop)).is_some()
    }
}

fn watch(m: &mut Machine) {
    let (inferences, is_interrupted) = (m.inferences(), m.limits.interrupt.load(Ordering::Relaxed));
    let Some(trial) = &mut m.state::<Sandbox>().0 else { return };
    if is_interrupted {
        trial.stop = Some(Stop::Interrupted);
    } else if inferences >= trial.last_inference || trial.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
        trial.stop.get_or_insert(Stop::Spent);
        trial.last_inference = inferences + GRACE;
        trial.deadline = Instant::now().checked_add(Duration::from_secs(1));
        m.limits.interrupt.store(true, Ordering::Relaxed);
    }
}

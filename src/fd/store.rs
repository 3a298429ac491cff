//! The variables' domains, the undo log and its levels.
//!
//! Invariant: a variable is saved at most once in a level, and `Holes` older than the level are never changed.

use super::agenda::{Agenda, Events};
use super::domain::{Domain, Holes};
use super::{Outcome, Stop, Var};

/// How often a domain that stays infinite may wake its propagators.
const INFINITE_WAKINGS: u8 = 4;
/// A bound with more binary digits than this may do so only twice, since squaring doubles them each time.
const LONG_BOUND_BITS: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub domain: Domain,
    /// The length of the trail just after this variable was last saved.
    pub saved: u32,
    /// At least the events that some propagator waits for.
    pub wanted: Events,
    /// The number of constraints on it.
    pub degree: u16,
    /// How often propagators have moved its infinite domain since the caller last constrained it.
    pub infinite_moves: u8,
}

pub const MOST_LOSSES: usize = 32;

/// A change to a wide domain.
#[derive(Clone, Copy, Debug)]
pub struct Loss {
    pub var: Var,
    /// The least and the greatest value of the one range that was removed, if it was no more than that.
    pub range: Option<(i64, i64)>,
}

/// The height of each stack when a level began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Level {
    pub vars: u32,
    pub trail: u32,
    pub holes: u32,
    pub constraints: u32,
    pub flags: u32,
    pub fixed: u32,
    pub reported: u32,
    pub recounted: u32,
}

#[derive(Default)]
pub struct Store {
    pub(super) slots: Vec<Slot>,
    pub(super) holes: Vec<Holes>,
    pub(super) trail: Vec<(Var, Slot)>,
    /// The variables that have one value left, in the order in which they lost the others.
    pub(super) fixed: Vec<Var>,
    /// The newest level.
    pub(super) floor: Level,
    pub(super) agenda: Agenda,
    /// Counts the changes that were announced, so that a propagator's caller can tell whether it made any.
    pub(super) changes: u64,
    /// What wide domains have lost since the last fixpoint, as long as there are no more than `MOST_LOSSES`.
    pub(super) losses: Vec<Loss>,
    /// The memory that `holes` holds.
    pub(super) hole_bytes: usize,
    /// The memory beyond which the solver stops with `Stop::TooBig`.
    pub(super) memory_limit: Option<usize>,
}

impl Store {
    pub(super) fn add(&mut self, domain: Domain) -> Var {
        let var = Var(self.slots.len() as u32);
        self.slots.push(Slot { domain, saved: 0, wanted: Events::NONE, degree: 0, infinite_moves: 0 });
        self.agenda.add_var(var);
        var
    }

    /// Stores a smaller domain without waking anything.
    #[inline]
    pub(super) fn write(&mut self, var: Var, domain: Domain) -> Events {
        let slot = &mut self.slots[var.index()];
        if slot.saved <= self.floor.trail {
            self.trail.push((var, *slot));
            slot.saved = self.trail.len() as u32;
        }
        slot.domain = domain;
        slot.wanted
    }

    /// Stores a smaller domain with inline bounds, and wakes the propagators that wait for `events`.
    #[inline]
    pub(super) fn commit(&mut self, var: Var, domain: Domain, mut events: Events) {
        let wanted = self.write(var, domain);
        self.changes += 1;
        if domain.min == domain.max {
            self.fixed.push(var);
            events = Events::ANY;
        }
        if wanted.meets(events) {
            self.agenda.wake(var, events);
        }
    }

    /// Notes a change that leaves a domain wide.
    #[inline]
    pub(super) fn note_loss(&mut self, var: Var, range: Option<(i64, i64)>) {
        if self.losses.len() <= MOST_LOSSES {
            self.losses.push(Loss { var, range });
        }
    }

    /// Whether a change that left a domain infinite may wake propagators. Bounds could otherwise climb for ever, or
    /// along a whole chain of variables at each new link. Staying silent is sound: fixing the variable wakes them all.
    pub(super) fn may_wake_while_infinite(&mut self, var: Var) -> bool {
        let limit = if self.min(var).bits() + self.max(var).bits() > LONG_BOUND_BITS { 2 } else { INFINITE_WAKINGS };
        let moves = &mut self.slots[var.index()].infinite_moves;
        *moves = if self.agenda.is_running { moves.saturating_add(1) } else { 0 };
        *moves <= limit
    }

    /// Stores the holes of a variable, and gives the `data` that refers to them.
    pub(super) fn put_holes(&mut self, var: Var, holes: Holes) -> Outcome<u64> {
        self.has_room_for(self.hole_bytes)?;
        self.hole_bytes += holes.bytes();
        Ok(match self.domain(var).holes() {
            Some(index) if index >= self.floor.holes as usize => {
                self.hole_bytes -= std::mem::replace(&mut self.holes[index], holes).bytes();
                index as u64 + 1
            }
            _ => {
                self.holes.push(holes);
                self.holes.len() as u64
            }
        })
    }

    pub(super) fn has_room_for(&self, bytes: usize) -> Outcome {
        if self.memory_limit.is_some_and(|limit| bytes > limit) { Err(Stop::TooBig) } else { Ok(()) }
    }

    pub(super) fn restore(&mut self, level: &Level) {
        for (var, slot) in self.trail.drain(level.trail as usize..).rev() {
            self.slots[var.index()] = slot;
        }
        self.losses.clear();
        self.slots.truncate(level.vars as usize);
        self.fixed.truncate(level.fixed as usize);
        if self.holes.len() > level.holes as usize {
            self.hole_bytes -= self.holes.drain(level.holes as usize..).map(|holes| holes.bytes()).sum::<usize>();
        }
    }
}

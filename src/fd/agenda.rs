//! Who waits for which change of a domain, and the queues of propagators that are due to run.

use std::collections::VecDeque;

use super::Var;
use super::domain::Domain;

/// A set of kinds of change. Fixing a variable counts as every kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Events(u8);

impl Events {
    pub const NONE: Self = Self(0);
    pub const FIXED: Self = Self(1);
    pub const MIN: Self = Self(2);
    pub const MAX: Self = Self(4);
    pub const BOUNDS: Self = Self(6);
    const VALUES: Self = Self(8);
    pub const ANY: Self = Self(15);

    #[inline]
    pub fn between(old: &Domain, new: &Domain) -> Self {
        Self(
            Self::VALUES.0
                | (u8::from(old.min != new.min) * Self::MIN.0)
                | (u8::from(old.max != new.max) * Self::MAX.0),
        )
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Cheaper propagators run first.
#[derive(Clone, Copy, Debug)]
pub enum Cost {
    Constant,
    Linear,
    Global,
}

#[derive(Clone, Copy, Debug)]
pub struct Watch {
    pub constraint: u32,
    pub events: Events,
    pub cost: Cost,
}

/// What to remove, with no trip through a queue, when a variable is fixed.
#[derive(Clone, Copy, Debug)]
pub enum Exclusion {
    /// Its value plus `offset`, from `other`.
    Offset { constraint: u32, other: Var, offset: i32 },
    /// Its value, from the constraint's variables at every other position.
    Group { constraint: u32, position: u32 },
}

impl Exclusion {
    #[inline]
    pub fn constraint(&self) -> u32 {
        let (Self::Offset { constraint, .. } | Self::Group { constraint, .. }) = self;
        *constraint
    }
}

pub mod flag {
    pub const QUEUED: u8 = 1;
    /// Entailed, or replaced by another constraint.
    pub const DEAD: u8 = 2;
    /// Its domains are small enough for machine integers.
    pub const SMALL: u8 = 4;
    /// A linear relation that was written in the long form.
    pub const LONG_FORM: u8 = 8;
    /// The simpler constraint that would replace it has been counted.
    pub const REPLACED: u8 = 16;
    /// It has come to say that two variables are equal, and their counts have been added up.
    pub const UNIFIES: u8 = 32;
}

#[derive(Default)]
pub struct Agenda {
    /// By variable. Entries past the last variable are empty, and kept for their allocations.
    pub watchers: Vec<Vec<Watch>>,
    /// By constraint.
    pub flags: Vec<u8>,
    /// The flags to clear on backtracking.
    pub flag_trail: Vec<(u32, u8)>,
    queues: [VecDeque<u32>; 3],
    /// Whether changes come from propagators, and not from the caller.
    pub is_running: bool,
}

impl Agenda {
    pub fn add_var(&mut self, var: Var) {
        if var.index() == self.watchers.len() {
            self.watchers.push(Vec::new());
        }
    }

    pub fn wake(&mut self, var: Var, events: Events) {
        for watch in &self.watchers[var.index()] {
            if watch.events.meets(events) {
                let flags = &mut self.flags[watch.constraint as usize];
                if *flags & (flag::QUEUED | flag::DEAD) == 0 {
                    *flags |= flag::QUEUED;
                    self.queues[watch.cost as usize].push_back(watch.constraint);
                }
            }
        }
    }

    #[inline]
    pub fn enqueue(&mut self, constraint: u32, cost: Cost) {
        self.flags[constraint as usize] |= flag::QUEUED;
        self.queues[cost as usize].push_back(constraint);
    }

    /// The next constraint to run. It stays marked as queued, so that its own changes do not wake it.
    #[inline]
    pub fn next(&mut self) -> Option<u32> {
        self.queues.iter_mut().find_map(VecDeque::pop_front)
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.is_running && self.queues.iter().all(VecDeque::is_empty)
    }

    #[inline]
    pub fn has(&self, constraint: u32, flag: u8) -> bool {
        self.flags[constraint as usize] & flag != 0
    }

    /// Sets a flag until backtracking.
    #[inline]
    pub fn set(&mut self, constraint: u32, flag: u8) {
        self.flags[constraint as usize] |= flag;
        self.flag_trail.push((constraint, flag));
    }

    /// Empties the queues, and clears the flags set since the trail had this length.
    pub fn restore(&mut self, flag_trail: usize) {
        while let Some(constraint) = self.next() {
            self.flags[constraint as usize] &= !flag::QUEUED;
        }
        for (constraint, flag) in self.flag_trail.drain(flag_trail..) {
            self.flags[constraint as usize] &= !flag;
        }
        self.is_running = false;
    }
}

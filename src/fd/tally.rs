//! Counts the runs and failures of constraints by their origin, for the profiler.

use super::{Solver, Stop, Var};

/// What the constraints of one origin have done.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub posted: u64,
    pub runs: u64,
    pub failures: u64,
}

#[derive(Default)]
pub struct Tally {
    /// The caller's number for whatever is posting constraints now.
    pub origin: Option<u32>,
    /// By constraint. It may be shorter or longer than the list of constraints.
    pub(super) origins: Vec<Option<u32>>,
    /// By origin.
    pub shares: Vec<Share>,
}

impl Tally {
    #[cold]
    pub(super) fn add(&mut self, constraint: u32) {
        self.origins.resize(constraint as usize, None);
        self.origins.push(self.origin);
        self.count(constraint, |share| share.posted += 1);
    }

    #[inline]
    pub(super) fn count(&mut self, constraint: u32, change: impl FnOnce(&mut Share)) {
        if let Some(&Some(origin)) = self.origins.get(constraint as usize) {
            if self.shares.len() <= origin as usize {
                self.shares.resize(origin as usize + 1, Share::default());
            }
            change(&mut self.shares[origin as usize]);
        }
    }
}

impl Solver {
    #[inline(never)]
    pub(super) fn tally_exclusions(&mut self, var: Var) {
        let Some(tally) = &mut self.tally else { return };
        for exclusion in &self.exclusions[var.index()] {
            tally.count(exclusion.constraint(), |share| share.runs += 1);
        }
    }

    #[inline]
    pub(super) fn tally_stop(&mut self, stop: Stop) {
        if let (Some(tally), Stop::Failed) = (&mut self.tally, stop) {
            tally.count(self.culprit, |share| share.failures += 1);
        }
    }
}

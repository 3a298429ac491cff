//! Tells of any change to a domain by fixing another variable, which can wake goals outside the solver.

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Outcome, Set, Var};

/// `signal` is 1 once `var` has other values than these.
#[derive(Clone, Debug)]
pub struct Tripwire {
    pub var: Var,
    pub values: Box<Set>,
    pub signal: Var,
}

impl Propagator for Tripwire {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        watch(self.var, Events::ANY);
        watch(self.signal, Events::NONE);
    }

    fn rename(&mut self, rename: impl FnMut(Var) -> Var) {
        [self.var, self.signal] = [self.var, self.signal].map(rename);
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        if store.values(self.var) == *self.values {
            return Ok(Status::Stable);
        }
        store.assign(self.signal, 1).map(|()| Status::Entailed)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }
}

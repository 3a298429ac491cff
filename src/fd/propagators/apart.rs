//! Two variables that lie at least some distance apart. As in SWI-Prolog, nothing is removed until one is fixed.

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Scalar, Var};

/// `abs(x - y) > gap`.
#[derive(Clone, Debug)]
pub struct Apart {
    pub x: Var,
    pub y: Var,
    pub gap: Int,
}

impl Propagator for Apart {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        watch(self.x, Events::FIXED);
        watch(self.y, Events::FIXED);
    }

    fn rename(&mut self, rename: impl FnMut(Var) -> Var) {
        [self.x, self.y] = [self.x, self.y].map(rename);
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        for (var, other) in [(self.x, self.y), (self.y, self.x)] {
            if let Some(value) = store.value(var) {
                store.remove_range(other, &value.minus(&self.gap), &value.plus(&self.gap))?;
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::Stable)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Constant)
    }
}

//! Ties the constraint solver to backtracking, binding, copying and collection.

use super::Machine;
use crate::error::Result;
use crate::term::{Cell, Forwarding, Marker};

impl Machine {
    /// Tells the solver of constrained variables that have just been bound. They are given as they were before.
    pub(super) fn propagate_bindings(&mut self, _vars: &[Cell]) -> Result<bool> {
        Ok(true)
    }

    /// The goals that post the constraints on a term's variables.
    pub fn constraint_goals(&mut self, _term: Cell) -> Vec<Cell> {
        Vec::new()
    }

    pub(super) fn solver_bytes(&self) -> usize {
        0
    }

    /// Finishes marking through the solver, then compacts both.
    pub(super) fn slide_with_solver(&mut self, marker: Marker, tops: &mut [(u32, u32)]) -> Forwarding {
        let forwarding = marker.finish();
        self.heap.slide(&forwarding, tops, &[], |id| id);
        forwarding
    }
}

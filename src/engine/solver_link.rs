//! Ties the constraint solver to backtracking, binding, copying and collection.
//!
//! Invariant: before the solver changes, it has a level that began after the newest choicepoint, and one trail entry
//! says to undo that level. Backtracking only notes such entries; the solver catches up when it is next used.

use super::Machine;
use crate::error::Result;
use crate::fd::{Solver, Var};
use crate::term::{Cell, Forwarding, Heap, Marker, tag};

/// What the engine asks of the code that translates between terms and the solver.
pub struct SolverHooks {
    /// Takes in constrained variables that have just been bound. They are given as they were before.
    pub follow_bindings: fn(&mut Machine, &[Cell]) -> Result<bool>,
    /// The goals that post the constraints of some variables on their copies.
    pub goals_for_copy: fn(&mut Machine, &[Cell]) -> Vec<Cell>,
}

impl Machine {
    /// The solver, to read or to go on with a search.
    #[inline]
    pub fn solver(&mut self) -> (&mut Heap, &mut Solver) {
        if let Some(level) = self.heap.take_solver_undo() {
            self.solver.undo_to(level);
        }
        (&mut self.heap, &mut self.solver)
    }

    /// The solver without catching up on backtracking: only its counts are up to date.
    pub fn solver_as_is(&self) -> &Solver {
        &self.solver
    }

    /// The solver, for changes that backtracking undoes.
    #[inline]
    pub fn solver_to_change(&mut self) -> (&mut Heap, &mut Solver) {
        if self.profile.is_some() {
            self.note_posting();
        }
        let trail_top = self.control.newest().trail_top as usize;
        // Some of what the solver holds may be garbage, so it gets the same margin as the heap.
        self.solver.limit_memory(self.limits.memory().saturating_mul(2));
        let (heap, solver) = self.solver();
        if !heap.has_solver_level_since(trail_top) {
            heap.trail_solver_level(solver.push_level());
        }
        (heap, solver)
    }

    /// Counts what the solver has done lately as inferences, so that their limit can stop it.
    #[inline]
    pub fn count_solver_work(&mut self) {
        /// About the work that takes as long as a call.
        const WORK_PER_INFERENCE: u64 = 8;
        let inferences = self.solver.take_work() / WORK_PER_INFERENCE;
        self.add_inferences(inferences);
    }

    /// Whether the query has used its fuel, so that a search should leave itself as an alternative and fail.
    pub fn is_pause_due(&self) -> bool {
        self.limits.pause.is_some()
    }

    pub(super) fn propagate_bindings(&mut self, vars: &[Cell]) -> Result<bool> {
        (self.solver_hooks.follow_bindings)(self, vars).inspect_err(|_| self.exception.is_solver_unsettled = true)
    }

    /// The goals that post the constraints on a term's variables.
    pub(super) fn constraint_goals(&mut self, term: Cell) -> Vec<Cell> {
        let vars = self.heap.attributed_variables(term);
        (self.solver_hooks.goals_for_copy)(self, &vars)
    }

    pub(super) fn solver_bytes(&self) -> usize {
        self.solver.bytes()
    }

    /// Finishes marking through the solver, then compacts both.
    pub(super) fn slide_with_solver(&mut self, mut marker: Marker, tops: &mut [(u32, u32)]) -> Forwarding {
        let (heap, solver) = self.solver();
        let (mut levels, mut owners) = (heap.solver_levels(), Vec::new());
        solver.begin_marking(levels.iter().copied(), &mut |owner| owners.push(owner));
        loop {
            for owner in owners.drain(..) {
                marker.mark(heap, Cell::pointer(tag::ATTRIBUTED, owner as usize));
            }
            let Some(id) = marker.solver_vars.pop() else { break };
            solver.mark(Var(id), &mut |owner| owners.push(owner));
        }
        let forwarding = marker.finish();
        let moves = solver.compact(&mut |owner| forwarding.index(owner as usize) as u32);
        levels.iter_mut().for_each(|level| *level = moves.levels.get(*level as u32) as usize);
        heap.slide(&forwarding, tops, &levels, |id| moves.vars.get(id));
        forwarding
    }
}

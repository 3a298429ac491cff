//! A search that can be resumed.

use super::strategy::Strategy;
use super::tree::{Progress, Tree};
use crate::fd::{Int, Outcome, Solver, Var};

/// The solver keeps its variables and levels through a collection while this lives.
pub struct Search {
    pub(super) tree: Tree,
}

impl Search {
    /// Begins a search, at a fixpoint, over variables with finite domains.
    pub fn new(solver: &mut Solver, vars: Vec<Var>, strategy: Strategy) -> Self {
        Self { tree: Tree::new(solver, vars, strategy) }
    }

    /// Tries first, for each variable, the value at its position.
    #[must_use]
    pub fn guided_by(mut self, values: Vec<Int>) -> Self {
        self.tree.chooser.guide = values;
        self
    }

    pub fn strategy(&self) -> Strategy {
        self.tree.chooser.strategy
    }

    /// Whether resuming it could find anything more.
    pub fn has_alternatives(&self) -> bool {
        !self.tree.decisions.is_empty()
    }

    /// Goes on to the next solution. Whatever was done to the solver since the last one must have been undone.
    pub fn resume(&mut self, solver: &mut Solver, is_watched: &dyn Fn(u32) -> bool) -> Outcome<Progress> {
        loop {
            if let Some(progress) = self.tree.explore(solver, is_watched, u64::MAX)? {
                return Ok(progress);
            }
        }
    }
}

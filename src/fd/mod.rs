//! The finite-domain constraint solver: variables, domains, propagators, search and an undo log.
//!
//! Invariant: no solution is ever lost or invented, whatever the size of the integers. A propagator may prune less
//! than it could, but once all its variables are fixed it decides exactly.
//! Knows nothing of Prolog terms: `builtins::clpfd` translates.

mod agenda;
mod bits;
mod bound;
mod branch;
mod collect;
mod condition;
mod constraint;
mod cycles;
mod degree;
mod domain;
mod expression;
mod graph;
mod int;
mod marks;
mod matching;
mod members;
mod model;
mod narrow;
mod post;
mod propagator;
mod propagators;
mod range;
mod sat;
mod scalar;
mod search;
mod set;
mod solver;
#[cfg(test)]
mod soundness;
mod sparse;
mod store;
mod sum;
mod support;
mod tally;

pub use condition::{Comparison, Condition};
pub use constraint::Constraint;
pub use degree::Form;
pub use expression::{Expression, Operator};
pub use int::Int;
pub use propagators::{Clause, CumulativeTask, Function, Linear, Literal, Operation, Relation, Rows, Strength};
pub use scalar::Scalar;
pub use search::{Branching, Minimiser, Order, Progress, Search, Selection, Strategy};
pub use set::Set;
pub use solver::{Best, Solver};
pub use sum::Sum;
pub use tally::Share;

/// A variable of the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

impl Var {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why the solver did not finish a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The constraints have no solution. The solver must be taken back to an earlier level.
    Failed,
    /// A value has too many digits, or memory has run out. The solver must be taken back to an earlier level.
    TooBig,
    /// Propagation or search has run for a while. Calling it again goes on from where it was.
    Paused,
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// Fails unless `condition` holds.
#[inline]
fn ensure(condition: bool) -> Outcome {
    if condition { Ok(()) } else { Err(Stop::Failed) }
}

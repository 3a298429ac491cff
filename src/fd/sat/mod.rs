//! Learning from conflicts: a model's constraints as clauses for the SAT solver batsat.

mod cuts;
mod encode;
mod formula;
mod learner;
mod number;
mod sums;

pub use learner::Learner;

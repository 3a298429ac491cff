//! "Is there a solution with these values?", and its answers.

use crate::fd::branch::Branch;
use crate::fd::{Int, Var};

#[derive(Clone, PartialEq)]
pub struct Assumption {
    /// A variable of the model.
    pub var: Var,
    pub branch: Branch,
    /// How many of the search's decisions it takes to make this hold.
    pub depth: usize,
}

pub enum Answer {
    /// No solution meets the first so many assumptions.
    Dead(usize),
    /// By position, values that may be a solution, with `PosInf` where any may do.
    Found(Vec<Int>),
    Unknown,
}

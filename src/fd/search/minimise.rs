//! Branch and bound: each solution must be cheaper than the last.
//!
//! When improvements keep coming, the search leaps: it asks for a gain twice as large each time, so that a wide domain
//! is crossed in few steps. A leap that fails or takes long is taken back by starting again from the root.

use super::labeling::Search;
use super::tree::{Progress, Tree};
use crate::fd::bound::Bound;
use crate::fd::{Int, Outcome, Scalar, Solver, Stop, Var};

/// The improvements in a row after which the first leap is made.
const FIRST_STREAK: u64 = if cfg!(test) { 1 } else { 32 };

pub struct Minimiser {
    search: Search,
    cost: Var,
    /// The level that holds all that the search has done.
    level: usize,
    /// No solution is cheaper than `floor`, and one costs `best`.
    floor: Int,
    best: Int,
    /// The gain that is asked for.
    stride: Int,
    /// The improvements in a row, and the solver's work before the first.
    streak: (u64, u64),
    needed_streak: u64,
    /// The solver's work at which a leap is given up.
    leap_ends: u64,
}

impl Minimiser {
    /// `search` has not begun. The caller undoes the levels that are left at the end.
    pub fn new(solver: &mut Solver, mut search: Search, cost: Var) -> Self {
        search.minimise(cost);
        let level = solver.push_level();
        search.tree.hold.borrow_mut().base = level + 1;
        Self {
            search,
            cost,
            level,
            floor: solver.store.min(cost),
            best: Int::PosInf,
            stride: Int::ONE,
            streak: (0, solver.work),
            needed_streak: FIRST_STREAK,
            leap_ends: 0,
        }
    }

    /// Goes on to a solution that is cheaper than the last, and fails if there is none.
    pub fn improve(&mut self, solver: &mut Solver, is_watched: &dyn Fn(u32) -> bool) -> Outcome<Progress> {
        let progress = loop {
            if self.floor >= self.best {
                return Err(Stop::Failed);
            }
            if self.stride == Int::ONE {
                break self.search.resume(solver, is_watched)?;
            }
            match self.search.tree.explore(solver, is_watched, self.leap_ends) {
                Ok(Some(progress)) => break progress,
                Ok(None) => {
                    (self.streak, self.needed_streak) = ((0, solver.work), 2 * self.needed_streak);
                    self.aim(solver, Int::ONE);
                }
                Err(Stop::Failed) => {
                    self.floor = self.best.minus(&self.stride).next();
                    self.aim(solver, self.stride.clone());
                }
                Err(stop) => return Err(stop),
            }
            self.start_again(solver)?;
        };
        if let (Progress::Solved, Some(cost)) = (progress, solver.value(self.cost)) {
            self.best = cost;
            self.streak.0 += 1;
            let is_leap_due = self.streak.0 >= self.needed_streak;
            self.aim(solver, if is_leap_due { self.stride.plus(&self.stride) } else { Int::ONE });
        }
        Ok(progress)
    }

    /// Asks for a gain of `stride`, or of half the most that is possible.
    fn aim(&mut self, solver: &Solver, stride: Int) {
        let half = self.best.minus(&self.floor).quotient(&Int::Small(2));
        self.stride = stride.min(half).max(Int::ONE);
        self.search.tree.limit = Some((self.cost, self.best.minus(&self.stride)));
        let (count, start) = self.streak;
        self.leap_ends = solver.work + 1000 + 4 * (solver.work - start) / count.max(1);
    }

    fn start_again(&mut self, solver: &mut Solver) -> Outcome {
        solver.undo_to(self.level);
        solver.push_level();
        let (vars, strategy) = (self.search.tree.hold.borrow().vars.clone(), self.search.strategy());
        let limit = self.search.tree.limit.take();
        self.search.tree = Tree::new(solver, vars, strategy);
        self.search.tree.limit = limit;
        self.best.minus(&self.stride).set_as_max(&mut solver.store, self.cost)
    }
}

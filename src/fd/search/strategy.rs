//! The ways to choose the next variable and its branch.

use std::cmp::Reverse;

use crate::fd::bound::Bound;
use crate::fd::branch::Branch;
use crate::fd::store::Store;
use crate::fd::{Int, Scalar, Solver, Var};

/// Which variable comes next. Ties go to the leftmost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    Leftmost,
    FewestValues,
    /// Of those with the fewest values, the one with the most constraints.
    MostConstrained,
    LowestMin,
    HighestMax,
    /// The fewest values for the failures that it has had a part in.
    Weighted,
    Random(u64),
}

/// Which values come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Up,
    Down,
    Random(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Branching {
    /// One value, or else any other; then a variable is chosen again.
    #[default]
    Step,
    /// Each value of the variable in turn.
    Enumerate,
    /// One half of the values, or else the other; then a variable is chosen again.
    Bisect,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Strategy {
    pub selection: Selection,
    pub order: Order,
    pub branching: Branching,
    /// Whether the solutions may come in any order, so that the rest is only a hint.
    pub is_order_free: bool,
    /// Whether a variable that no constraint restricts is left with all its values.
    pub skips_free_vars: bool,
}

/// A strategy, with what it remembers.
pub struct Chooser {
    pub strategy: Strategy,
    /// By position: the value to try first. May be empty.
    pub guide: Vec<Int>,
    /// By variable, for `Selection::Weighted`.
    pub weights: Vec<f32>,
    random: fastrand::Rng,
}

impl Chooser {
    pub fn new(strategy: Strategy) -> Self {
        let seed = match (strategy.selection, strategy.order) {
            (Selection::Random(seed), _) | (_, Order::Random(seed)) => seed,
            _ => 0,
        };
        Self { strategy, guide: Vec::new(), weights: Vec::new(), random: fastrand::Rng::with_seed(seed) }
    }

    /// The position of the next of `vars`, among those that are not fixed and that `is_wanted` accepts.
    #[inline]
    pub fn select(&mut self, solver: &Solver, vars: &[Var], is_wanted: impl Fn(Var) -> bool) -> Option<usize> {
        let store = &solver.store;
        let mut open = vars.iter().copied().enumerate().filter(|&(_, var)| !store.is_fixed(var) && is_wanted(var));
        let chosen = match self.strategy.selection {
            Selection::Leftmost => open.next(),
            Selection::FewestValues => {
                let mut best = (u64::MAX, None);
                for (position, &var) in vars.iter().enumerate() {
                    match store.count(var) {
                        1 => {}
                        _ if !is_wanted(var) => {}
                        u64::MAX => return open.min_by_key(|&(_, var)| store.values(var).size()).map(|it| it.0),
                        2 => return Some(position),
                        count if count < best.0 => best = (count, Some(position)),
                        _ => {}
                    }
                }
                return best.1;
            }
            Selection::MostConstrained => open.min_by_key(|&(_, var)| (store.count(var), Reverse(solver.degree(var)))),
            Selection::LowestMin => open.min_by_key(|&(_, var)| store.min(var)),
            Selection::HighestMax => open.min_by_key(|&(_, var)| Reverse(store.max(var))),
            // The bits of floats that are not negative have the order of their values.
            Selection::Weighted => {
                open.min_by_key(|&(_, var)| (store.count(var) as f32 / self.weights[var.index()]).to_bits())
            }
            Selection::Random(_) => {
                let count = open.clone().count();
                open.nth(self.random.usize(..count.max(1)))
            }
        };
        chosen.map(|(position, _)| position)
    }

    /// Adds weight to the variables of the constraint that has just failed.
    #[inline(never)]
    pub fn note_failure(&mut self, solver: &Solver) {
        if let Some(constraint) = solver.constraints.get(solver.culprit as usize) {
            constraint.watches(|var, _| self.weights[var.index()] += 1.0);
        }
    }

    /// The branch to take first for the variable at a position.
    #[inline]
    pub fn branch(&mut self, store: &Store, position: usize, var: Var) -> Branch {
        if let Some(value) = self.guide.get(position).filter(|value| value.is_in(store, var)) {
            return Branch::Is(value.clone());
        }
        match (self.strategy.branching, self.strategy.order) {
            (Branching::Bisect, order) => {
                let (min, max) = Int::bounds(store, var);
                let low = Branch::AtMost(min.plus(&max).quotient(&Int::Small(2)).min(max.previous()));
                if order == Order::Down { low.other() } else { low }
            }
            (_, Order::Up) => Branch::Is(store.min(var)),
            (_, Order::Down) => Branch::Is(store.max(var)),
            (_, Order::Random(_)) => Branch::Is(self.random_member(store, var)),
        }
    }

    fn random_member(&mut self, store: &Store, var: Var) -> Int {
        let values = store.values(var);
        let mut skip = Int::Small(self.random.i64(0..)).remainder(&values.size());
        for (low, high) in values.ranges() {
            if low.plus(&skip) <= *high {
                return low.plus(&skip);
            }
            skip = skip.minus(&high.minus(low).next());
        }
        values.min().clone()
    }
}

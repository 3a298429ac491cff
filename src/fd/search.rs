//! Depth-first search for values, with branch and bound.
//!
//! Invariant: each open decision has one level of the solver, and those levels lie next to each other.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use super::scalar::{Bound, Scalar};
use super::{Int, Outcome, Solver, Stop, Var};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Every variable has a value.
    Solved,
    /// A variable whose owner the caller watches was fixed. The caller may finish this branch with a new search.
    Noticed,
}

pub(super) struct Decision {
    pub var: Var,
    value: Int,
    /// The variables before this position were fixed already.
    first_open: usize,
}

pub(super) struct SearchState {
    /// They have finite domains.
    pub vars: Vec<Var>,
    pub decisions: Vec<Decision>,
    /// The number of levels below the first decision's.
    pub base: usize,
    strategy: Strategy,
    first_open: usize,
    /// The variable that is being enumerated, between two of its values.
    enumerating: Option<Var>,
    /// How many of the variables that the solver has fixed and not reported are known not to be watched.
    checked: usize,
    /// Whether the current branch was handed to the caller.
    is_spent: bool,
    random: fastrand::Rng,
}

/// A search that can be resumed. The solver keeps its variables and levels through a collection while this lives.
pub struct Search(Rc<RefCell<SearchState>>);

impl Search {
    /// Whether resuming it could find anything more.
    pub fn has_alternatives(&self) -> bool {
        !self.0.borrow().decisions.is_empty()
    }
}

impl Solver {
    /// Begins a search, at a fixpoint, over variables with finite domains.
    pub fn search(&mut self, vars: Vec<Var>, strategy: Strategy) -> Search {
        let seed = match (strategy.selection, strategy.order) {
            (Selection::Random(seed), _) | (_, Order::Random(seed)) => seed,
            _ => 0,
        };
        let state = Rc::new(RefCell::new(SearchState {
            vars,
            decisions: Vec::new(),
            base: self.levels.len(),
            strategy,
            first_open: 0,
            enumerating: None,
            checked: 0,
            is_spent: false,
            random: fastrand::Rng::with_seed(seed),
        }));
        while self.searches.pop_if(|search| search.strong_count() == 0).is_some() {}
        self.searches.push(Rc::downgrade(&state));
        Search(state)
    }

    /// Goes on to the next solution. Whatever was done to the solver since the last one must have been undone.
    pub fn resume(&mut self, search: &Search, is_watched: impl Fn(u32) -> bool) -> Outcome<Progress> {
        self.explore(&mut search.0.borrow_mut(), &is_watched, |_| Ok(()))
    }

    /// Goes on to the next solution in which `cost` is below `best`.
    pub fn improve(
        &mut self,
        search: &Search,
        cost: Var,
        best: &Int,
        is_watched: impl Fn(u32) -> bool,
    ) -> Outcome<Progress> {
        let limit = best.previous();
        self.explore(&mut search.0.borrow_mut(), &is_watched, |solver| limit.lower(&mut solver.store, cost))
    }

    /// `bound` is applied after each step back.
    fn explore(
        &mut self,
        state: &mut SearchState,
        is_watched: &dyn Fn(u32) -> bool,
        bound: impl Fn(&mut Self) -> Outcome,
    ) -> Outcome<Progress> {
        let mut outcome = if std::mem::take(&mut state.is_spent) { Err(Stop::Failed) } else { Ok(()) };
        loop {
            match outcome.and_then(|()| self.propagate()) {
                Ok(()) => {}
                Err(Stop::Failed) => {
                    let decision = state.decisions.pop().ok_or(Stop::Failed)?;
                    self.undo_to(state.base + state.decisions.len());
                    outcome = self.refute(state, &decision).and_then(|()| bound(self));
                    continue;
                }
                Err(stop) => return Err(stop),
            }
            let var = match state.enumerating.take().filter(|&var| !self.store.is_fixed(var)) {
                Some(var) => var,
                None => {
                    let is_noticed = self.fixed_watched(state, is_watched);
                    match self.select(state) {
                        Some(var) if !is_noticed => var,
                        _ => {
                            state.is_spent = true;
                            return Ok(if is_noticed { Progress::Noticed } else { Progress::Solved });
                        }
                    }
                }
            };
            self.nodes += 1;
            outcome = self.decide(state, var);
        }
    }

    fn fixed_watched(&self, state: &mut SearchState, is_watched: &dyn Fn(u32) -> bool) -> bool {
        let fixed = &self.store.fixed[self.reported..];
        let is_noticed = fixed[state.checked..].iter().any(|&var| self.owner(var).is_some_and(is_watched));
        if !is_noticed {
            state.checked = fixed.len();
        }
        is_noticed
    }

    fn select(&mut self, state: &mut SearchState) -> Option<Var> {
        if state.strategy.selection == Selection::MostConstrained {
            self.recount();
        }
        let store = &self.store;
        state.first_open += state.vars[state.first_open..].iter().position(|&var| !store.is_fixed(var))?;
        let mut open = state.vars[state.first_open..].iter().copied().filter(|&var| !store.is_fixed(var));
        let exact_size = |&var: &Var| store.values(var).size();
        match state.strategy.selection {
            Selection::Leftmost => open.next(),
            Selection::FewestValues => {
                let mut best = (u64::MAX, None);
                for &var in &state.vars[state.first_open..] {
                    match store.count(var) {
                        1 => {}
                        u64::MAX => return open.min_by_key(exact_size),
                        2 if best.0 > 2 => return Some(var),
                        count if count < best.0 => best = (count, Some(var)),
                        _ => {}
                    }
                }
                best.1
            }
            Selection::MostConstrained => open.min_by_key(|&var| (store.count(var), Reverse(self.degree(var)))),
            Selection::LowestMin => open.min_by_key(|&var| store.min(var)),
            Selection::HighestMax => open.min_by_key(|&var| Reverse(store.max(var))),
            Selection::Random(_) => {
                let count = open.clone().count();
                open.nth(state.random.usize(..count))
            }
        }
    }

    fn decide(&mut self, state: &mut SearchState, var: Var) -> Outcome {
        let Strategy { order, branching, .. } = state.strategy;
        let value = match (branching, order) {
            (Branching::Bisect, _) => {
                let (min, max) = self.bounds(var);
                min.plus(&max).quotient(&Int::Small(2)).min(max.previous())
            }
            (_, Order::Up) => self.store.min(var),
            (_, Order::Down) => self.store.max(var),
            (_, Order::Random(_)) => self.random_member(var, &mut state.random),
        };
        self.push_level();
        let outcome = match (branching, order) {
            (Branching::Bisect, Order::Down) => value.next().raise(&mut self.store, var),
            (Branching::Bisect, _) => value.lower(&mut self.store, var),
            _ => self.store.fix(var, &value),
        };
        state.decisions.push(Decision { var, value, first_open: state.first_open });
        outcome
    }

    /// Takes the other branch of a decision that has been undone.
    fn refute(&mut self, state: &mut SearchState, decision: &Decision) -> Outcome {
        let Decision { var, ref value, first_open } = *decision;
        let Strategy { order, branching, .. } = state.strategy;
        state.first_open = first_open;
        state.enumerating = (branching == Branching::Enumerate).then_some(var);
        state.checked = if branching == Branching::Enumerate { 0 } else { self.store.fixed.len() - self.reported };
        match (branching, order) {
            (Branching::Bisect, Order::Down) => value.lower(&mut self.store, var),
            (Branching::Bisect, _) => value.next().raise(&mut self.store, var),
            _ => value.remove(&mut self.store, var),
        }
    }

    fn random_member(&self, var: Var, random: &mut fastrand::Rng) -> Int {
        let values = self.values(var);
        let mut skip = Int::Small(random.i64(0..)).remainder(&values.size());
        for (low, high) in values.ranges() {
            if low.plus(&skip) <= *high {
                return low.plus(&skip);
            }
            skip = skip.minus(&high.minus(low).next());
        }
        values.min().clone()
    }
}

//! Depth-first search for values.
//!
//! A decision has a level of the solver to itself, unless levels are large. Then several share one, and going back to
//! the middle of them takes the first ones again.
//! Invariant: between the decisions that share a level, nothing else was done.

use std::cell::RefCell;
use std::rc::Rc;

use super::strategy::{Branching, Chooser, Selection, Strategy};
use crate::fd::bound::Bound;
use crate::fd::branch::Branch;
use crate::fd::marks::Hold;
use crate::fd::{Int, Outcome, Solver, Stop, Var};

/// Decisions share a level once it has saved this many domains, and all the levels have saved that many.
const LARGE_LEVEL: (usize, usize) = if cfg!(test) { (1, 4) } else { (256, 100_000) };

/// No more exhausted branches than this are remembered. They only make questions about the search more exact.
const MOST_EXHAUSTED: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Every variable has a value.
    Solved,
    /// A variable whose owner the caller watches was fixed. The caller may finish this branch with a new search.
    Noticed,
}

pub struct Decision {
    /// Of its variable, among the search's.
    pub position: usize,
    pub branch: Branch,
    /// The variables before this position were fixed already.
    first_open: usize,
    /// Which of the search's levels it was made in.
    level: usize,
    /// Of all that lies under the decision before: the part that was left, and the part that this one takes.
    left: f32,
    part: f32,
}

/// What to do next, other than a new decision.
enum Step {
    Retake(Decision),
    /// Takes the other branch of a decision that has been undone.
    Refute(Decision),
    /// Chooses anew where a decision has been undone.
    Rechoose(Decision),
}

pub struct Tree {
    /// Its variables have finite domains.
    pub hold: Rc<RefCell<Hold>>,
    pub chooser: Chooser,
    pub decisions: Vec<Decision>,
    /// A variable and its greatest value from the next step back on.
    pub limit: Option<(Var, Int)>,
    /// The dead ends met since the caller reset it.
    pub failures: u64,
    /// Under this many decisions there have been solutions that must not come again. The caller raises it.
    pub fruitful: usize,
    /// The other branches of decisions that had such solutions, each with its position and the decisions before it.
    exhausted: Vec<(usize, Branch, usize)>,
    /// The next is last.
    steps: Vec<Step>,
    /// The part of what lies under the last decision that has not been searched.
    left: f32,
    /// How many more decisions may be made in the newest level.
    level_room: usize,
    first_open: usize,
    /// The position of the variable that is being enumerated, between two of its values.
    enumerating: Option<usize>,
    /// How many of the variables that the solver has fixed and not reported are known not to be watched.
    checked: usize,
    /// Whether nothing more is to be found in the current branch.
    is_spent: bool,
    /// Whether it has made a decision since it last stopped for its work, as it must before it stops again.
    has_decided: bool,
}

impl Tree {
    /// Begins a search at a fixpoint.
    pub fn new(solver: &mut Solver, vars: Vec<Var>, strategy: Strategy) -> Self {
        let hold = Rc::new(RefCell::new(Hold { vars, base: solver.levels.len(), levels: 0 }));
        if solver.searches.len() == solver.searches.capacity() {
            solver.searches.retain(|search| search.strong_count() > 0);
            solver.searches.reserve(solver.searches.len());
        }
        solver.searches.push(Rc::downgrade(&hold));
        Self {
            hold,
            chooser: Chooser::new(strategy),
            decisions: Vec::new(),
            limit: None,
            failures: 0,
            left: 1.0,
            fruitful: 0,
            exhausted: Vec::new(),
            steps: Vec::new(),
            level_room: 0,
            first_open: 0,
            enumerating: None,
            checked: 0,
            is_spent: false,
            has_decided: true,
        }
    }

    /// Goes on to the next solution, or gives `None` at a fixpoint once the solver's work has reached `until`.
    /// Whatever was done to the solver since the last solution must have been undone.
    pub fn explore(
        &mut self,
        solver: &mut Solver,
        is_watched: &dyn Fn(u32) -> bool,
        until: u64,
    ) -> Outcome<Option<Progress>> {
        let hold = Rc::clone(&self.hold);
        let hold = &mut *hold.borrow_mut();
        let mut outcome = if std::mem::take(&mut self.is_spent) { self.step_back(solver, hold)? } else { Ok(()) };
        loop {
            match outcome.and_then(|()| solver.propagate()) {
                Ok(()) => {}
                Err(Stop::Failed) => {
                    self.failures += 1;
                    if !self.chooser.weights.is_empty() {
                        self.chooser.note_failure(solver);
                    }
                    outcome = self.step_back(solver, hold)?;
                    continue;
                }
                Err(stop) => return Err(stop),
            }
            if self.chooser.strategy.selection == Selection::MostConstrained {
                solver.recount();
            }
            if let Some(step) = self.steps.pop() {
                outcome = self.take(solver, hold, step);
                continue;
            }
            if solver.work >= until && std::mem::take(&mut self.has_decided) {
                return Ok(None);
            }
            solver.pause_if_near()?;
            let position = match self.enumerating.take().filter(|&at| !solver.store.is_fixed(hold.vars[at])) {
                Some(position) => position,
                None => {
                    let is_noticed = self.has_fixed_watched(solver, is_watched);
                    match self.select(solver, &hold.vars, is_watched) {
                        Some(position) if !is_noticed => position,
                        _ => {
                            self.is_spent = true;
                            return Ok(Some(if is_noticed { Progress::Noticed } else { Progress::Solved }));
                        }
                    }
                }
            };
            (solver.nodes, self.has_decided) = (solver.nodes + 1, true);
            let branch = self.chooser.branch(&solver.store, position, hold.vars[position]);
            outcome = self.decide(solver, hold, position, branch);
        }
    }

    /// The branches that lead to where the search is, each with its position and the decisions that it takes.
    pub fn path(&self) -> impl Iterator<Item = (usize, &Branch, usize)> {
        let mut decided = self.decisions.iter().zip(1..).map(|(it, depth)| (it.position, &it.branch, depth)).peekable();
        let mut exhausted =
            self.exhausted.iter().map(|(position, branch, depth)| (*position, branch, *depth)).peekable();
        std::iter::from_fn(move || {
            exhausted.next_if(|step| decided.peek().is_none_or(|next| step.2 < next.2)).or_else(|| decided.next())
        })
    }

    /// A guess at how much has been searched of what lies under so many decisions, if all values are worth the same.
    pub fn done_under(&self, depth: usize) -> f64 {
        let below = self.decisions.iter().skip(depth).rev();
        below.fold(f64::from(1.0 - self.left), |done, it| f64::from(1.0 - it.left) + f64::from(it.part) * done)
    }

    /// Gives up all that is left under so many decisions.
    pub fn abandon(&mut self, depth: usize) {
        self.decisions.truncate(depth);
        self.is_spent = true;
    }

    /// Turns to the other branch of the last decision, and gives what came of that. Fails if there is none.
    #[inline]
    fn step_back(&mut self, solver: &mut Solver, hold: &mut Hold) -> Outcome<Outcome> {
        self.steps.clear();
        let depth = self.decisions.len().checked_sub(1).ok_or(Stop::Failed)?;
        let step = self.undo(solver, hold, depth, Step::Refute);
        Ok(self.take(solver, hold, step))
    }

    /// Forgets the decisions from a depth on, and chooses anew there.
    pub fn restart(&mut self, solver: &mut Solver, depth: usize) {
        if depth < self.decisions.len() {
            let hold = Rc::clone(&self.hold);
            let step = self.undo(solver, &mut hold.borrow_mut(), depth, Step::Rechoose);
            self.steps.push(step);
            self.is_spent = false;
        }
    }

    fn has_fixed_watched(&mut self, solver: &Solver, is_watched: &dyn Fn(u32) -> bool) -> bool {
        let fixed = &solver.store.fixed[solver.reported..];
        let is_noticed = fixed[self.checked..].iter().any(|&var| solver.owner(var).is_some_and(is_watched));
        if !is_noticed {
            self.checked = fixed.len();
        }
        is_noticed
    }

    #[inline]
    fn select(&mut self, solver: &mut Solver, vars: &[Var], is_watched: &dyn Fn(u32) -> bool) -> Option<usize> {
        self.first_open += vars[self.first_open..].iter().position(|&var| !solver.store.is_fixed(var))?;
        let open = &vars[self.first_open..];
        if self.chooser.strategy.selection != Selection::Leftmost {
            solver.work += open.len() as u64 / 8;
        }
        let position = if self.chooser.strategy.skips_free_vars {
            self.chooser.select(solver, open, |var| !solver.is_free(var) || solver.owner(var).is_some_and(is_watched))
        } else {
            self.chooser.select(solver, open, |_| true)
        };
        Some(self.first_open + position?)
    }

    #[inline]
    fn decide(&mut self, solver: &mut Solver, hold: &mut Hold, position: usize, branch: Branch) -> Outcome {
        let saved = solver.store.trail.len();
        if saved > LARGE_LEVEL.1 && saved - solver.store.floor.trail as usize > LARGE_LEVEL.0 && self.level_room > 0 {
            self.level_room -= 1;
        } else {
            solver.push_level();
            hold.levels += 1;
            self.level_room = if saved > LARGE_LEVEL.1 { hold.vars.len().isqrt() } else { 0 };
        }
        let (domain, left) = (solver.store.domain(hold.vars[position]), std::mem::replace(&mut self.left, 1.0));
        let branches = match branch {
            Branch::Is(_) if domain.is_narrow() => domain.data.count_ones() as f32,
            Branch::Is(_) => (domain.max - domain.min) as f32,
            _ => 2.0,
        };
        let outcome = branch.take(&mut solver.store, hold.vars[position]);
        let (first_open, level) = (self.first_open, hold.levels - 1);
        self.decisions.push(Decision { position, branch, first_open, level, left, part: left / branches });
        outcome
    }

    /// Undoes the decisions from a depth on. Plans to retake the earlier ones that share its level and then to do
    /// `last` with it, and gives the first of those steps.
    #[inline]
    fn undo(&mut self, solver: &mut Solver, hold: &mut Hold, depth: usize, last: fn(Decision) -> Step) -> Step {
        self.decisions.truncate(depth + 1);
        hold.levels = self.decisions[depth].level;
        solver.undo_to(hold.base + hold.levels);
        let mut step = last(self.decisions.swap_remove(depth));
        while let Some(earlier) = self.decisions.pop_if(|earlier| earlier.level == hold.levels) {
            self.steps.push(std::mem::replace(&mut step, Step::Retake(earlier)));
        }
        step
    }

    #[inline]
    fn take(&mut self, solver: &mut Solver, hold: &mut Hold, step: Step) -> Outcome {
        let (Step::Retake(decision) | Step::Refute(decision) | Step::Rechoose(decision)) = &step;
        let is_enumerating = self.chooser.strategy.branching == Branching::Enumerate;
        (self.first_open, self.level_room, self.enumerating) = (decision.first_open, 0, None);
        self.left = decision.left;
        self.checked = if is_enumerating { 0 } else { solver.store.fixed.len() - solver.reported };
        match step {
            Step::Retake(decision) => return self.decide(solver, hold, decision.position, decision.branch),
            Step::Refute(decision) => {
                self.left -= decision.part;
                self.enumerating = is_enumerating.then_some(decision.position);
                let (branch, depth) = (decision.branch.other(), self.decisions.len());
                let outcome = branch.take(&mut solver.store, hold.vars[decision.position]);
                if depth < self.fruitful {
                    self.fruitful = depth;
                    while self.exhausted.pop_if(|step| step.2 > depth).is_some() {}
                    if self.exhausted.len() < MOST_EXHAUSTED {
                        self.exhausted.push((decision.position, branch, depth));
                    }
                }
                outcome?;
            }
            Step::Rechoose(_) => {}
        }
        self.limit.as_ref().map_or(Ok(()), |(var, max)| max.set_as_max(&mut solver.store, *var))
    }
}

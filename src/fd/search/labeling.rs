//! A search that can be resumed, and that takes advice when it is stuck.

use super::advisers::Advisers;
use super::strategy::{Order, Selection, Strategy};
use super::tree::{Progress, Tree};
use crate::fd::model::Model;
use crate::fd::{Int, Outcome, Solver, Stop, Var};

/// When a search takes advice.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// The work and the failures with no solution after which it is stuck.
    pub work: u64,
    pub failures: u64,
    /// The work that it then does between two turns of the advisers.
    pub turn: u64,
}

impl Patience {
    /// Longer than it takes to start a program and post its constraints, so that an easy one pays nothing.
    const IN_ORDER: Self = Self { work: 3_000_000, failures: 30, turn: 20_000 };
    const ANY_ORDER: Self = Self { work: 200_000, ..Self::IN_ORDER };
    pub const ENDLESS: Self = Self { work: u64::MAX, ..Self::IN_ORDER };
}

/// The solver keeps its variables and levels through a collection while this lives.
pub struct Search {
    pub(super) tree: Tree,
    pub(in crate::fd) patience: Patience,
    /// The variable that is being minimised.
    cost: Option<Var>,
    advisers: Option<Box<Advisers>>,
    is_advisers_turn: bool,
    /// The solver's work when the search's own turn began and when it ends, if it has begun.
    turn: Option<(u64, u64)>,
    is_stuck: bool,
}

impl Search {
    /// Begins a search, at a fixpoint, over variables with finite domains.
    pub fn new(solver: &mut Solver, vars: Vec<Var>, strategy: Strategy) -> Self {
        let is_random =
            matches!((strategy.selection, strategy.order), (Selection::Random(_), _) | (_, Order::Random(_)));
        let patience = match (strategy.is_order_free, is_random) {
            (true, _) => Patience::ANY_ORDER,
            // What is drawn depends on the dead branches that came before.
            (false, true) => Patience::ENDLESS,
            (false, false) => Patience::IN_ORDER,
        };
        let tree = Tree::new(solver, vars, strategy);
        Self { tree, patience, cost: None, advisers: None, is_advisers_turn: false, turn: None, is_stuck: false }
    }

    /// Tries first, for each variable, the value at its position.
    #[must_use]
    pub fn guided_by(mut self, values: Vec<Int>) -> Self {
        self.tree.chooser.guide = values;
        self
    }

    /// Makes it a search for a cheap solution, where no order shows.
    pub(super) fn minimise(&mut self, cost: Var) {
        if self.patience.work == Patience::ENDLESS.work {
            self.patience = Patience::IN_ORDER;
        }
        (self.cost, self.tree.chooser.strategy.is_order_free) = (Some(cost), true);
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
            if self.is_advisers_turn {
                self.take_advice(solver)?;
            }
            let (start, end) =
                self.turn.unwrap_or_else(|| (solver.work, solver.work.saturating_add(self.turn_length(solver))));
            self.turn = Some((start, end));
            if let Some(progress) = self.tree.explore(solver, is_watched, end)? {
                // Better and better solutions may trickle in for ever, so they are no sign that all is well.
                if self.cost.is_none() {
                    (self.turn, self.is_stuck, self.tree.failures) = (None, false, 0);
                    self.tree.fruitful = self.tree.decisions.len();
                }
                return Ok(progress);
            }
            self.turn = None;
            if self.tree.failures >= self.patience.failures {
                self.call_advisers(solver, is_watched, solver.work - start);
            }
        }
    }

    #[inline]
    fn turn_length(&self, solver: &Solver) -> u64 {
        match (&self.advisers, self.is_stuck) {
            (Some(_), true) => self.patience.turn,
            (Some(_), false) => self.patience.work.min(10 * self.patience.turn),
            // Making the model looks at the whole solver, of which this search may be a small part.
            (None, _) => self.patience.work.max(solver.store.slots.len() as u64 * self.patience.failures),
        }
    }

    #[inline(never)]
    fn call_advisers(&mut self, solver: &mut Solver, is_watched: &dyn Fn(u32) -> bool, work: u64) {
        if self.advisers.is_none() {
            let model = Model::of(solver, &self.tree.hold.borrow(), self.cost, is_watched);
            self.advisers = model.map(|model| Box::new(Advisers::new(solver, model)));
        }
        let Some(advisers) = &mut self.advisers else {
            self.patience = Patience::ENDLESS;
            return;
        };
        advisers.pay(if self.is_stuck { work } else { self.patience.turn }, &self.tree);
        (self.is_stuck, self.is_advisers_turn) = (true, true);
        solver.is_stuck_in_order = !self.strategy().is_order_free;
    }

    #[inline(never)]
    fn take_advice(&mut self, solver: &mut Solver) -> Outcome {
        match self.advisers.as_mut().map(|advisers| advisers.advise(solver, &mut self.tree)) {
            Some(Err(Stop::Paused)) => return Err(Stop::Paused),
            Some(Err(_)) => (self.advisers, self.patience) = (None, Patience::ENDLESS),
            _ => {}
        }
        self.is_advisers_turn = false;
        Ok(())
    }
}

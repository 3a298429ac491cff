//! Helps a search that is stuck, by asking whether the branch that it is in has a solution at all.
//!
//! Two advisers answer, each about the highest branch for which it knows of no solution: one learns clauses, and one
//! scouts. They take turns with the search, which keeps a share of the work in case they are of no use.
//!
//! Invariant: they only cut off branches that have no solution, and never touch a domain. So, unless the order is
//! free, the search makes the same choices as it would alone. Turns are measured in work, never in time.

use std::cell::Cell;
use std::rc::Rc;

use super::account::{Account, depth_of};
use super::scout::Scout;
use super::tree::Tree;
use crate::fd::model::{Answer, Assumption, Model};
use crate::fd::sat::Learner;
use crate::fd::{Int, Outcome, Solver, Stop};

const LEARNER: usize = 0;
const SCOUT: usize = 1;
/// The most work that each adviser gets for each unit that the search does.
const SHARES: [f64; 2] = [8.0, 2.0];
const LEAST_MEMORY: u64 = 1 << 16;

/// The memory that some advisers hold, which counts as the solver's for as long as they live.
struct Lease {
    total: Rc<Cell<usize>>,
    bytes: usize,
}

impl Lease {
    fn set(&mut self, bytes: usize) {
        self.total.set(self.total.get() - std::mem::replace(&mut self.bytes, bytes) + bytes);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.set(0);
    }
}

pub struct Advisers {
    model: Model,
    is_strengthened: bool,
    /// The limit on the cost that the model has been settled with, once it has been.
    settled: Option<Option<Int>>,
    learner: Option<Learner>,
    scout: Option<Scout>,
    accounts: [Account; 2],
    /// The adviser whose turn was paused.
    paused: Option<usize>,
    /// The work of the search and the advisers since these began.
    total_work: u64,
    lease: Lease,
}

impl Advisers {
    pub fn new(solver: &Solver, model: Model) -> Self {
        Self {
            model,
            is_strengthened: false,
            settled: None,
            learner: None,
            scout: None,
            accounts: SHARES.map(Account::new),
            paused: None,
            total_work: 0,
            lease: Lease { total: Rc::clone(&solver.advisers_bytes), bytes: 0 },
        }
    }

    /// Notes that the search has done some work.
    pub fn pay(&mut self, work: u64, tree: &Tree) {
        self.total_work += work;
        self.accounts.iter_mut().for_each(|account| account.pay(work, tree));
    }

    /// Lets the advisers use their credit, until one has something for the search to do. The search is at a fixpoint.
    /// After a pause this must be called again before the search goes on. `TooBig` if they have no room to work.
    pub fn advise(&mut self, solver: &mut Solver, tree: &mut Tree) -> Outcome {
        let limit = tree.limit.as_ref().map(|(_, max)| max.clone());
        if self.settled.as_ref() != Some(&limit) {
            let outcome = self.metered(solver, |this| this.settle(limit)).0;
            if outcome == Err(Stop::Failed) {
                tree.abandon(0);
                return Ok(());
            }
            outcome?;
        }
        for adviser in self.paused.unwrap_or(LEARNER)..=SCOUT {
            while self.paused.is_some() || self.accounts[adviser].has_credit() {
                if self.paused.is_none() {
                    solver.pause_if_due()?;
                    let question = self.next_question(tree, adviser);
                    self.accounts[adviser].pose(question, tree);
                }
                let Some(question) = self.accounts[adviser].question().cloned() else { break };
                let memory = self.memory(solver);
                if memory < LEAST_MEMORY {
                    return Err(Stop::TooBig);
                }
                let (answer, work) = self.metered(solver, |this| this.ask(adviser, &question, memory));
                self.accounts[adviser].charge(work + 1 + question.len() as u64);
                self.paused = matches!(answer, Err(Stop::Paused)).then_some(adviser);
                if self.act_on(answer?, adviser, &question, solver, tree) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The bytes that the learner may hold. All advisers together get a quarter of the user's limit.
    fn memory(&self, solver: &Solver) -> u64 {
        let others = self.lease.total.get() - self.lease.bytes + self.model.solver.bytes();
        (solver.store.memory_limit.map_or(1 << 28, |limit| limit / 8) as u64).saturating_sub(others as u64)
    }

    /// Does some work, which counts as the solver's, and gives its amount too.
    fn metered<T>(&mut self, solver: &mut Solver, work: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        let before = self.learner.as_ref().map_or(0, Learner::work);
        let result = work(self);
        let done = self.model.solver.take_work() + self.learner.as_ref().map_or(0, Learner::work) - before;
        (solver.work, self.total_work) = (solver.work + done, self.total_work + done);
        self.lease.set(self.model.solver.bytes() + self.learner.as_ref().map_or(0, Learner::bytes) as usize);
        (result, done)
    }

    fn settle(&mut self, limit: Option<Int>) -> Outcome {
        self.scout.iter_mut().for_each(Scout::leave_model);
        self.model.settle(limit.as_ref())?;
        if !std::mem::replace(&mut self.is_strengthened, true) {
            self.model.strengthen()?;
            self.model.settle(limit.as_ref())?;
        }
        self.accounts.iter_mut().for_each(|account| account.witness = None);
        self.settled = Some(limit);
        Ok(())
    }

    /// The branches down to the first that the adviser's witness is not in, or none if it is in them all.
    fn next_question(&self, tree: &Tree, adviser: usize) -> Option<Vec<Assumption>> {
        let depth = match &self.accounts[adviser].witness {
            Some(values) => tree.path().find(|(position, branch, _)| !branch.admits(&values[*position]))?.2,
            None => 0,
        };
        let path = tree.path().take_while(|step| step.2 <= depth.max(tree.fruitful));
        let assume = |(position, branch, depth): (usize, &_, _)| Assumption {
            var: self.model.labeled[position],
            branch: Clone::clone(branch),
            depth,
        };
        Some(path.map(assume).collect())
    }

    fn ask(&mut self, adviser: usize, question: &[Assumption], memory: u64) -> Outcome<Answer> {
        if adviser == SCOUT {
            return self.scout.get_or_insert_with(|| Scout::new(&self.model)).ask(&mut self.model, question);
        }
        if self
            .learner
            .as_ref()
            .is_none_or(|it| it.is_stale(&self.model, self.total_work, memory) || it.bytes() > memory)
        {
            self.scout.iter_mut().for_each(Scout::leave_model);
            self.model.solver.undo_to(0);
            self.learner.iter_mut().for_each(|learner| learner.start_again(&self.model));
        }
        Ok(self.learner.get_or_insert_with(|| Learner::new(&self.model)).ask(&self.model, question, memory))
    }

    /// Says whether the search has been moved.
    fn act_on(
        &mut self,
        answer: Answer,
        adviser: usize,
        question: &[Assumption],
        solver: &mut Solver,
        tree: &mut Tree,
    ) -> bool {
        let values = match answer {
            Answer::Unknown => return false,
            Answer::Dead(count) => {
                self.accounts[adviser].close(true);
                tree.abandon(depth_of(&question[..count]));
                return true;
            }
            Answer::Found(values) => values,
        };
        let is_free = tree.chooser.strategy.is_order_free;
        let is_guess = adviser == LEARNER && self.learner.as_ref().is_some_and(Learner::is_partial);
        let is_sound = !is_guess || self.metered(solver, |this| this.check(&values)).0;
        self.accounts[adviser].close(is_sound);
        if is_free && is_sound {
            tree.chooser.guide.clone_from(&values);
            tree.restart(solver, depth_of(question).max(tree.fruitful));
        }
        self.accounts[adviser].witness = Some(values);
        is_free && is_sound
    }

    fn check(&mut self, values: &[Int]) -> bool {
        self.scout.iter_mut().for_each(Scout::leave_model);
        self.model.admits(values)
    }
}

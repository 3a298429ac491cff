//! Answers questions about a model by a search that goes first where it has failed most, and starts again often.
//! Unlike the SAT solver it does not mind wide domains.

use super::strategy::{Selection, Strategy};
use super::tree::Tree;
use crate::fd::model::{Answer, Assumption, Model};
use crate::fd::{Constraint, Int, Outcome, Stop, Var};

/// The work of the first try at a question, which is at least this for each variable.
const FIRST_TRY: (u64, u64) = (20_000, 100);

pub struct Scout {
    /// The labeled variables, then the truth values, such as which of two tasks comes first.
    vars: Vec<Var>,
    weights: Vec<f32>,
    /// The last solution, by position in `vars`.
    guide: Vec<Int>,
    attempt: Option<Attempt>,
    /// The work of a try. It grows until there is an answer.
    try_length: u64,
}

/// The search for the answer to one question.
struct Attempt {
    question: Vec<Assumption>,
    /// There is none until the assumptions have been propagated.
    tree: Option<Tree>,
    /// The work at which the current try ends, if one has begun.
    try_ends: Option<u64>,
}

impl Scout {
    /// The model is at its root.
    pub fn new(model: &Model) -> Self {
        let (solver, mut vars) = (&model.solver, model.labeled.clone());
        for constraint in &solver.constraints {
            if let Constraint::Linear(linear) = constraint {
                vars.extend(linear.truth.map(|truth| truth.var));
            }
        }
        let weights = (0..solver.store.slots.len() as u32).map(|var| solver.attached(Var(var)).count().max(1) as f32);
        Self { vars, weights: weights.collect(), guide: Vec::new(), attempt: None, try_length: 0 }
    }

    /// Drops the search, as it must when the model goes back to its root.
    pub fn leave_model(&mut self) {
        if let Some(tree) = self.attempt.take().and_then(|attempt| attempt.tree) {
            self.weights = tree.chooser.weights;
        }
    }

    /// Makes one try at a question. After a pause it must be called again with the same.
    pub fn ask(&mut self, model: &mut Model, question: &[Assumption]) -> Outcome<Answer> {
        let answer = match self.make_try(model, question) {
            Ok(None) => return Ok(Answer::Unknown),
            Ok(Some(values)) => {
                self.guide = values;
                Answer::Found(self.guide[..model.labeled.len()].to_vec())
            }
            Err(Stop::Failed) => Answer::Dead(question.len()),
            Err(stop) => return Err(stop),
        };
        self.leave_model();
        self.try_length /= 4;
        Ok(answer)
    }

    fn make_try(&mut self, model: &mut Model, question: &[Assumption]) -> Outcome<Option<Vec<Int>>> {
        let solver = &mut model.solver;
        if self.attempt.as_ref().is_none_or(|attempt| attempt.question != question) {
            self.leave_model();
            solver.undo_to(0);
            solver.push_level();
            question.iter().try_for_each(|assumption| assumption.branch.take(&mut solver.store, assumption.var))?;
        }
        self.try_length = self.try_length.max(FIRST_TRY.0).max(FIRST_TRY.1 * self.vars.len() as u64);
        let new = || Attempt { question: question.to_vec(), tree: None, try_ends: None };
        let attempt = self.attempt.get_or_insert_with(new);
        let tree = match &mut attempt.tree {
            Some(tree) => tree,
            none => {
                solver.propagate()?;
                let strategy = Strategy { selection: Selection::Weighted, ..Strategy::default() };
                let tree = none.insert(Tree::new(solver, self.vars.clone(), strategy));
                (tree.chooser.weights, tree.chooser.guide) = (std::mem::take(&mut self.weights), self.guide.clone());
                tree
            }
        };
        let try_ends = *attempt.try_ends.get_or_insert(solver.work + self.try_length);
        if tree.explore(solver, &|_| false, try_ends)?.is_some() {
            return Ok(Some(self.vars.iter().map(|&var| solver.store.min(var)).collect()));
        }
        tree.restart(solver, 0);
        (attempt.try_ends, self.try_length) = (None, self.try_length + self.try_length / 4);
        Ok(None)
    }
}

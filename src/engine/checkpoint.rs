//! Checkpoints: undoing what backtracking does not, so that a goal can be tried and leave no trace.

use super::{Extensions, Machine, Unknown};
use crate::arith::{FloatFlags, Random};
use crate::atom::Marks;
use crate::db::code::PredId;
use crate::db::{Definition, Module};
use crate::syntax::{Ops, Quotes};

/// One is held at a time.
pub struct Checkpoint {
    /// Whether each predicate was defined.
    defined: Vec<bool>,
    extensions: Extensions,
    extension_count: usize,
    ops: Ops,
    quotes: Vec<[Quotes; 2]>,
    arithmetic: (bool, FloatFlags, u64),
    unknown: Unknown,
    memory_limit: usize,
    was_diverting: bool,
}

impl Checkpoint {
    pub fn mark_atoms(&self, marks: &mut Marks) {
        self.extensions.values().for_each(|state| state.mark_atoms(marks));
    }
}

impl Machine {
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.db.checkpoint = Some(self.db.generation);
        let was_diverting = self.is_diverting();
        self.divert_calls(false);
        Checkpoint {
            defined: self.db.preds().map(|(_, pred)| pred.definition != Definition::None).collect(),
            extensions: self.extensions.iter().filter_map(|(&kind, state)| Some((kind, state.saved()?))).collect(),
            extension_count: self.extensions.len(),
            ops: self.ops.clone(),
            quotes: self.db.modules.values().map(|module| [module.double_quotes, module.back_quotes]).collect(),
            arithmetic: (self.arith.iso, self.arith.floats, self.arith.random.state()),
            unknown: self.unknown,
            memory_limit: self.limits.memory(),
            was_diverting,
        }
    }

    /// Libraries that were loaded since stay loaded.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.roll_back_clauses(&checkpoint.defined);
        let newer = self.extensions.split_off(checkpoint.extension_count);
        self.extensions.extend(newer.into_iter().filter(|(_, state)| state.saved().is_none()));
        self.extensions.extend(checkpoint.extensions);
        self.ops.roll_back(checkpoint.ops);
        let restore = |(module, quotes): (&mut Module, _)| [module.double_quotes, module.back_quotes] = quotes;
        self.db.modules.values_mut().zip(checkpoint.quotes).for_each(restore);
        let (iso, floats, random) = checkpoint.arithmetic;
        (self.arith.iso, self.arith.floats, self.arith.random) = (iso, floats, Random::from_state(random));
        self.unknown = checkpoint.unknown;
        self.set_memory_limit(checkpoint.memory_limit);
        self.divert_calls(checkpoint.was_diverting);
    }

    fn roll_back_clauses(&mut self, defined: &[bool]) {
        let Some(generation) = self.db.checkpoint.take() else { return };
        let is_undone = |pred: &crate::db::Pred| pred.dynamic || !self.db.is_library(pred.module);
        let undone: Vec<PredId> = self.db.preds().filter(|(_, pred)| is_undone(pred)).map(|(id, _)| id).collect();
        for id in undone {
            let was_defined = defined.get(id as usize) == Some(&true);
            if self.db.roll_back(id, generation, was_defined) {
                self.sweep(id);
            }
        }
    }
}

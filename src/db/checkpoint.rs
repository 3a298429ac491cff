//! Going back to an earlier database. Clauses remember their own generations; the rest is copied before it changes.

use rustc_hash::FxHashMap;

use super::code::PredId;
use super::watches::Watches;
use super::{Clauses, Db, Definition, Module, Pred};
use crate::atom::Marks;
use crate::source::SourceId;

pub(super) struct Checkpoint {
    /// The clauses of this generation are not freed.
    pub generation: u64,
    /// The program's predicates that have changed since, as they were, without their clauses.
    preds: FxHashMap<PredId, Pred>,
    /// The program's modules, by position.
    modules: Vec<(usize, Module)>,
    module_count: usize,
    watches: Watches,
}

impl Checkpoint {
    pub fn mark_atoms(&self, marks: &mut Marks) {
        self.preds.values().flat_map(|pred| pred.meta.iter().flatten()).for_each(|cell| cell.mark(marks));
        self.modules.iter().for_each(|(_, module)| module.mark_atoms(marks));
        self.watches.mark_atoms(marks);
    }
}

impl Db {
    pub fn checkpoint(&mut self) {
        let modules = self.modules.values().enumerate().filter(|(_, module)| !module.is_library);
        self.checkpoints.push(Checkpoint {
            generation: self.generation,
            preds: FxHashMap::default(),
            modules: modules.map(|(position, module)| (position, module.clone())).collect(),
            module_count: self.modules.len(),
            watches: self.watches.clone(),
        });
        self.watches.reader = None;
    }

    /// Keeps the declarations of a predicate that are about to change.
    #[cold]
    pub(super) fn remember(&mut self, id: PredId) {
        let pred = &self.preds[id as usize];
        if let Some(checkpoint) = self.checkpoints.last_mut() {
            let copy = || Pred { clauses: Clauses::default(), meta: pred.meta.clone(), ..*pred };
            checkpoint.preds.entry(id).or_insert_with(copy);
        }
    }

    /// Goes back to the newest checkpoint, but for the libraries loaded since. The predicates given must be swept next.
    pub fn roll_back(&mut self) -> Vec<PredId> {
        let Some(checkpoint) = self.checkpoints.pop() else { return Vec::new() };
        let libraries: Vec<SourceId> =
            self.modules.values().filter(|module| module.is_library).filter_map(|module| module.file).collect();
        self.watches = checkpoint.watches;
        let mut changed = Vec::new();
        for id in 0..self.preds.len() as PredId {
            let pred = self.pred(id);
            if pred.clauses.has_changed_since(checkpoint.generation) && (pred.dynamic || !self.is_library(pred.module))
            {
                self.preds[id as usize].clauses.roll_back(checkpoint.generation, self.generation, &libraries);
                self.invalidate(id);
                changed.push(id);
            }
        }
        for (id, earlier) in checkpoint.preds {
            let pred = self.pred(id);
            let is_new_in_library = earlier.definition == Definition::None && pred.clauses.count() > 0;
            if !self.is_library(pred.module) && !is_new_in_library {
                self.invalidate(id);
                let pred = &mut self.preds[id as usize];
                *pred = Pred { clauses: std::mem::take(&mut pred.clauses), ..earlier };
            }
        }
        let newer = self.modules.values_mut().skip(checkpoint.module_count);
        newer.filter(|module| !module.is_library).for_each(|module| *module = Module::new());
        for (position, earlier) in checkpoint.modules {
            if !self.modules[position].is_library {
                self.modules[position] = earlier;
            }
        }
        changed
    }
}

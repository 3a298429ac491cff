//! The occurs check: refusing a unification that makes a variable contain itself.

use smallvec::SmallVec;

use super::cell::Cell;
use super::heap::{Heap, OccursCheck, Snapshot};
use super::stored::Stored;
use crate::atom::known;

/// With more bindings than this, one walk over all their values comes before a walk over each.
const FEW_BINDINGS: usize = 4;

impl Heap {
    /// Starts a stretch of unchecked unifications, whose bindings `end_occurs_check` then looks at.
    #[inline]
    pub fn begin_occurs_check(&mut self) -> Snapshot {
        let snapshot = self.snapshot();
        self.boundary = usize::MAX;
        snapshot
    }

    /// Whether the unifications succeeded and made no cycle.
    #[inline]
    pub fn end_occurs_check(&mut self, start: Snapshot, unified: bool) -> bool {
        if self.bound_since(&start).next().is_none() {
            self.commit(start);
            return unified;
        }
        self.accept_unless_cyclic(start, unified, self.occurs_check)
    }

    /// `Variable = Term` for a cycle that was refused while the flag is `error`. The engine raises it.
    pub fn take_refused_cycle(&mut self) -> Option<Stored> {
        self.refused_cycle.take()
    }

    pub fn has_refused_cycle(&self) -> bool {
        self.refused_cycle.is_some()
    }

    #[cold]
    pub fn unify_checked(&mut self, left: Cell, right: Cell, check: OccursCheck) -> bool {
        let start = self.begin_occurs_check();
        let unified = self.unify_unchecked(left, right);
        self.accept_unless_cyclic(start, unified, check)
    }

    fn accept_unless_cyclic(&mut self, start: Snapshot, unified: bool, check: OccursCheck) -> bool {
        let is_accepted = unified && !self.has_made_cycle(&start, check);
        self.commit_and_tidy(start);
        is_accepted
    }

    fn has_made_cycle(&mut self, start: &Snapshot, check: OccursCheck) -> bool {
        let mut bound: SmallVec<[Cell; 8]> = SmallVec::new();
        for var in self.bound_since(start).filter(|var| self.at(var.index()).is_compound()) {
            bound.push(var);
        }
        if bound.len() > FEW_BINDINGS {
            let (top, values) = (self.top(), self.new_list(bound.iter().copied()));
            let is_cyclic = self.is_cyclic(values);
            self.truncate(top);
            if !is_cyclic {
                return false;
            }
        }
        bound.iter().any(|&var| {
            let value = self.at(var.index());
            self.set(var.index(), var);
            let occurs = self.any_variable(value, |found| found == var);
            if occurs && check == OccursCheck::Error {
                let equation = self.new_compound(known::UNIFY, &[var, value]);
                self.refused_cycle = Some(self.store(equation));
            }
            self.set(var.index(), value);
            occurs
        })
    }
}

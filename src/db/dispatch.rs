//! Decides how a call reaches a predicate's clauses, and has them analysed when they are first needed.

use super::code::{Dispatch, NO_RULE, Other, PredId, RuleId};
use super::{Db, Form, Source, switch};
use crate::atom::{Atoms, known};
use crate::term::tag::STRUCT;
use crate::term::{Cell, Heap};

/// A static predicate with more clauses than this is indexed like a dynamic one. Rules count for less than facts.
const SWITCHED_WEIGHT: usize = 256;

impl Db {
    /// The analysed form of a clause that is not oversized.
    pub fn rule(&mut self, heap: &mut Heap, id: PredId, position: usize) -> RuleId {
        let pred = self.pred(id);
        let clause = pred.clauses.get(position);
        if clause.rule != NO_RULE {
            return clause.rule;
        }
        // Hidden predicates are shared but never freed, so dynamic clauses get none.
        let (source, module) = (clause.source.clone(), Some(pred.module).filter(|_| !pred.dynamic));
        let lifted = module.and_then(|module| self.lift_goal_arguments(heap, module, &source));
        let rule = self.analyse(&mut heap.atoms, id, lifted.as_ref().unwrap_or(&source), source.clone());
        self.clauses_mut(id).get_mut(position).rule = rule;
        rule
    }

    /// Notes that from now on a binding may wake a goal, whose effects show even if its clause then fails.
    #[inline]
    pub fn expect_woken_goals(&mut self) {
        if !std::mem::replace(&mut self.bindings_wake_goals, true) {
            self.invalidate_all();
        }
    }

    fn invalidate_all(&mut self) {
        (0..self.preds.len() as PredId).for_each(|id| self.invalidate(id));
    }

    /// Has the program's clauses analysed again, since a predicate that they took for the library's is being replaced.
    #[cold]
    pub(super) fn forget_analysis(&mut self) {
        self.taken_as_standard.get_mut().clear();
        self.lifted.clear();
        self.shapes = Default::default();
        for id in 0..self.preds.len() as PredId {
            if !self.is_library(self.pred(id).module) {
                self.invalidate(id);
                self.code.retired.rules.extend(self.preds[id as usize].clauses.take_rules());
            }
        }
    }

    /// How a call reaches the clauses of a predicate, wrapper aside.
    pub fn clause_dispatch(&mut self, heap: &mut Heap, id: PredId) -> Dispatch {
        let pred = self.pred(id);
        if pred.dynamic || pred.clauses.count() > SWITCHED_WEIGHT {
            return Dispatch::Other(Other::Indexed(id));
        }
        let positions: Vec<usize> = pred.clauses.positions().collect();
        let sources = || positions.iter().map(|&position| &pred.clauses.get(position).source);
        let weight: usize = sources().map(|source| if source.form == Form::Fact { 4 } else { 1 }).sum();
        if weight > SWITCHED_WEIGHT || sources().any(|source| source.oversized) {
            return Dispatch::Other(Other::Indexed(id));
        }
        let mut candidates = Vec::new();
        for position in positions {
            let rule = self.rule(heap, id, position);
            candidates.extend(self.candidate(rule));
        }
        if self.pred(id).single_sided {
            let rule = self.no_match_rule(&mut heap.atoms, id);
            self.code.selector(id).rules.push(rule);
            candidates.extend(self.candidate(rule));
        }
        let mut dispatch = switch::build(&mut self.code, id, &candidates, self.bindings_wake_goals);
        if let (Dispatch::Switch(switch), Some(_)) = (&mut dispatch, self.pred(id).wrapper) {
            // Its recursive call goes through the wrapper.
            switch.copies_to = None;
        }
        dispatch
    }

    fn candidate(&self, rule: RuleId) -> Option<switch::Candidate> {
        let rule = self.code.rule(rule)?;
        Some(switch::Candidate::new(&self.code, rule))
    }

    /// `Head :- '$no_matching_rule'(Head)`, which ends a predicate of `=>` rules.
    fn no_match_rule(&mut self, atoms: &mut Atoms, id: PredId) -> RuleId {
        let (name, arity) = (self.pred(id).name, self.pred(id).arity);
        let head_at = |position| if arity == 0 { Cell::atom(name) } else { Cell::pointer(STRUCT, position) };
        let mut cells =
            vec![Cell::pointer(STRUCT, 1), Cell::functor(known::NECK, 2), head_at(6), Cell::pointer(STRUCT, 4)];
        cells.extend([Cell::functor(atoms.permanent("$no_matching_rule"), 1), head_at(7 + arity)]);
        for _ in 0..2 {
            cells.push(Cell::functor(name, arity));
            cells.extend((7..7 + arity).map(Cell::reference));
        }
        let source = Source { cells: cells.into(), form: Form::Rule, oversized: false, origin: None };
        self.analyse(atoms, id, &source, source.clone())
    }
}

//! Analyses `between/3` and `succ/2`, so that counting with small integers needs no call.

use super::terms::constant;
use super::{Analyser, Goal};
use crate::atom::Atoms;
use crate::db::code::{Accept, Expr, FAIL, Node, NodeId, Pat, Slot, TypeTest};
use crate::term::Cell;

/// Whether a high bound of `between/3` says that there is none.
pub fn is_endless(atoms: &Atoms, high: Cell) -> bool {
    high.as_atom().is_some_and(|name| matches!(atoms.name(name), "inf" | "infinite"))
}

/// A small integer that can stand for no bound, since no program counts that far from `low`.
pub fn unreachable_from(low: Cell) -> Option<i64> {
    low.as_small().filter(|&low| low < 1 << 59).map(|_| (1 << 60) - 1)
}

impl Analyser<'_> {
    pub(super) fn between(&mut self, goal: Goal, low: Cell, high: Cell, value: Cell) -> Option<Node> {
        let high =
            if is_endless(self.atoms, high) { constant(unreachable_from(low)?) } else { self.terms.integer(high)? };
        let low = self.terms.integer(low).filter(|_| value.is_var())?;
        let (slow, target) = (self.slow_path(goal, FAIL), self.terms.known_slot(value));
        // A new variable is the counter itself.
        let is_counter = target.is_none() && !self.terms.is_void(value);
        let counter = if is_counter { self.terms.meet(value).0 } else { self.terms.new_slot() };
        let limit = self.terms.new_slot();
        let next =
            target.map_or(goal.next, |slot| self.add(Node::Unify { slot, pat: Pat::Val(counter), next: goal.next }));
        let count = self.add(Node::Count { counter, limit, size: 0, next });
        let start = self.add(store(counter, Expr { offset: low.offset - 1, ..low }, count, slow));
        let first = store(limit, high, start, slow);
        Some(match target {
            Some(slot) => Node::Test { test: TypeTest::Var, slot, yes: self.add(first), no: slow },
            None => first,
        })
    }

    pub(super) fn successor(&mut self, goal: Goal, before: Cell, after: Cell) -> Option<Node> {
        let (given, result, step) = if self.terms.is_new(after) { (before, after, 1) } else { (after, before, -1) };
        let given = self.terms.integer(given).filter(|_| self.terms.is_new(result))?;
        let (slow, slot) = (self.slow_path(goal, FAIL), self.terms.meet(result).0);
        let yes = self.add(store(slot, Expr { offset: given.offset + step, ..given.clone() }, goal.next, slow));
        let zero = constant(0);
        Some(Node::Compare { accept: Accept::GREATER, floats: false, left: given, right: zero, yes, no: slow, slow })
    }
}

fn store(slot: Slot, expr: Expr, next: NodeId, slow: NodeId) -> Node {
    Node::Is { slot, first: true, floats: false, expr, next, slow }
}

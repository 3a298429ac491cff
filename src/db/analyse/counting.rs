//! Analyses `between/3` and `succ/2`, so that counting with small integers needs no call.

use super::{Analyser, Goal};
use crate::db::code::{Accept, Expr, FAIL, Node, NodeId, Pat, Slot, TypeTest};
use crate::term::Cell;

/// No program counts this far.
const ENDLESS: i64 = (1 << 60) - 1;

impl Analyser<'_> {
    pub(super) fn between(&mut self, goal: Goal, low: Cell, high: Cell, value: Cell) -> Option<Node> {
        // From a low bound that is not a constant, the end could be near enough to reach.
        let is_endless = high.as_atom().is_some_and(|name| matches!(self.atoms.name(name), "inf" | "infinite"))
            && low.as_small().is_some_and(|low| low < ENDLESS / 2);
        let high = if is_endless { Expr { offset: ENDLESS, ..Expr::default() } } else { self.terms.integer(high)? };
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
        let zero = Expr::default();
        Some(Node::Compare { accept: Accept::GREATER, floats: false, left: given, right: zero, yes, no: slow, slow })
    }
}

fn store(slot: Slot, expr: Expr, next: NodeId, slow: NodeId) -> Node {
    Node::Is { slot, first: true, floats: false, expr, next, slow }
}

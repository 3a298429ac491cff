//! Delimited continuations: frames copied to the heap as `'$frame'(Node, LiveSlot...)` terms, and back.
//!
//! A continuation is a list of parts, innermost first. The parts inside a `catch/3` or another `reset/3` become one
//! part, which is a goal that calls them under that predicate again.

use super::Machine;
use super::frame::unpack_continuation;
use crate::atom::known;
use crate::db::code::{BARRIER, FIRST_ARG, Node, NodeId, STOP};
use crate::error::{Error, Result};
use crate::term::Cell;

const RESET: Cell = Cell::functor(known::RESET, 3);
const CATCH: Cell = Cell::functor(known::CATCH, 3);

impl Machine {
    /// Returns from the nearest `reset/3` whose ball unifies with this one, giving it the frames in between.
    pub fn shift(&mut self, ball: Cell) -> Result<bool> {
        let (mut frame, mut node) = unpack_continuation(self.stack[self.control.frame]);
        let mut parts = Vec::new();
        while node != STOP {
            let slot = |m: &Self, slot| m.stack[frame + usize::from(slot)];
            let functor = self.db.code.rule_of(node).map(|rule| self.db.code.entries[rule.pred as usize].functor);
            let resume_at = &self.db.code.nodes[node as usize];
            let (is_done, is_in_goal) = (matches!(resume_at, Node::Proceed), matches!(resume_at, Node::Leave { .. }));
            if functor == Some(RESET) && self.heap.unify_or_undo(slot(self, FIRST_ARG + 1), ball) {
                self.leave_by_shift(slot(self, BARRIER).index(), ball)?;
                let continuation = self.continuation_goal(parts);
                self.control.frame = frame;
                return Ok(self.heap.unify(slot(self, FIRST_ARG + 2), continuation));
            } else if let Some(functor) =
                functor.filter(|&functor| functor == RESET || (functor == CATCH && is_in_goal))
            {
                let args = [self.continuation_goal(parts), slot(self, FIRST_ARG + 1), slot(self, FIRST_ARG + 2)];
                parts = vec![self.heap.new_compound(functor.name(), &args)];
            } else if !is_done {
                self.db.code.pin(self.db.code.place(node).rule);
                let live = self.db.code.live_slots(node);
                parts.push(self.heap.begin_compound(known::FRAME, 1 + live.len()));
                self.heap.push(Cell::small(node.into()));
                live.iter().for_each(|&live| self.heap.push(slot(self, live)));
            }
            (frame, node) = unpack_continuation(self.stack[frame]);
        }
        Err(Error::existence("reset", ball).with_message("No matching reset/3 call"))
    }

    fn continuation_goal(&mut self, parts: Vec<Cell>) -> Cell {
        let parts = self.heap.new_list(parts);
        self.heap.new_compound(known::CALL_CONTINUATION, &[parts])
    }

    /// Checks that what has begun since there were `height` choicepoints can be left half done, and leaves it.
    fn leave_by_shift(&mut self, height: usize, ball: Cell) -> Result<()> {
        let mut scopes = self.control.scopes.iter().rev().take_while(|scope| scope.height >= height);
        if self.bags.is_open_above(height) {
            return Err(Error::existence("reset", ball).with_message("Cannot catch continuation through findall/3"));
        } else if scopes.any(|scope| scope.is_opaque) {
            let cause = "Cannot catch continuation through a goal that has to run to its end";
            return Err(Error::existence("reset", ball).with_message(cause));
        }
        self.unwind_scopes(height);
        Ok(())
    }

    /// Ends the running builtin by going on with one part of a continuation.
    /// A cut in a frame removes only the choicepoints made since.
    pub fn resume_part(&mut self, part: Cell) -> Result<bool> {
        if [RESET, CATCH].contains(&self.heap.key(part)) {
            return self.call_instead(known::SYSTEM, part);
        }
        let (node, first) = self.checked_frame(part).ok_or_else(|| Error::wrong_type("continuation", part))?;
        let (base, size) = (self.control.frame, self.db.code.frame_size(node));
        self.stack[base + 1..base + size].fill(Cell::small(self.control.choices.len() as i64));
        for (index, &slot) in (first..).zip(self.db.code.live_slots(node).iter()) {
            self.stack[base + usize::from(slot)] = self.heap.at(index);
        }
        (self.control.node, self.transferred) = (node, true);
        Ok(true)
    }

    /// The node of a frame term and the heap index of its first slot, if `shift` could have made it.
    fn checked_frame(&mut self, term: Cell) -> Option<(NodeId, usize)> {
        let frame = self.heap.as_compound(term).filter(|frame| frame.name == known::FRAME && frame.arity > 0)?;
        let node = NodeId::try_from(self.heap.arg(frame, 0).as_small()?).ok()?;
        self.db.code.rule_of(node).filter(|rule| rule.pinned)?;
        (self.db.code.live_slots(node).len() == frame.arity - 1).then_some((node, frame.first + 1))
    }
}

//! Delimited continuations: frames copied to the heap as `'$frame'(Node, LiveSlot...)` terms, and back.

use super::Machine;
use super::frame::{pack_continuation, unpack_continuation};
use crate::atom::known;
use crate::db::code::{FIRST_ARG, Node, NodeId, STOP};
use crate::error::{Error, Result};
use crate::term::Cell;

impl Machine {
    /// Returns from the nearest `reset/3` whose ball unifies with this one, giving it the frames in between.
    /// `None` if there is no such call.
    pub fn shift(&mut self, ball: Cell) -> Option<bool> {
        let (mut frame, mut node) = unpack_continuation(self.stack[self.control.frame]);
        let mut captured = Vec::new();
        while node != STOP {
            let slot = |m: &Self, slot| Cell(m.stack[frame + usize::from(slot)]);
            let is_delimiter =
                self.db.code.rule_of(node).is_some_and(|rule| {
                    self.db.code.entries[rule.pred as usize].functor == Cell::functor(known::RESET, 3)
                });
            if is_delimiter && self.heap.unify_or_undo(slot(self, FIRST_ARG + 1), ball) {
                let frames = self.heap.new_list(captured);
                let continuation = self.heap.new_named("call_continuation", &[frames]);
                self.control.frame = frame;
                return Some(self.heap.unify(slot(self, FIRST_ARG + 2), continuation));
            }
            if !matches!(self.db.code.nodes[node as usize], Node::Proceed) {
                self.db.code.pin(self.db.code.place(node).rule);
                let live = self.db.code.live_slots(node);
                captured.push(self.heap.begin_compound(known::FRAME, 1 + live.len()));
                self.heap.push(Cell::small(node.into()));
                live.iter().for_each(|&live| self.heap.push(slot(self, live)));
            }
            (frame, node) = unpack_continuation(self.stack[frame]);
        }
        None
    }

    /// Ends the running builtin by going on with captured frames, innermost first.
    /// A cut in one of them removes only the choicepoints made since.
    pub fn resume_frames(&mut self, frames: Cell) -> Result<bool> {
        let mut continuation = self.stack[self.control.frame];
        let mut base = self.control.frame;
        let height = Cell::small(self.control.choices.len() as i64);
        let mut restored = Vec::new();
        for term in self.heap.list(frames)?.into_iter().rev() {
            restored.push(self.checked_frame(term).ok_or_else(|| Error::wrong_type("continuation", term))?);
        }
        for (node, first) in restored {
            let size = self.db.code.frame_size(node);
            self.make_room(base + size);
            self.stack[base] = continuation;
            self.stack[base + 1..base + size].fill(height.0);
            for (index, &slot) in (first..).zip(self.db.code.live_slots(node).iter()) {
                self.stack[base + usize::from(slot)] = self.heap.at(index).0;
            }
            continuation = pack_continuation(base, node);
            base += size;
        }
        (self.control.frame, self.control.node) = unpack_continuation(continuation);
        self.transferred = true;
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

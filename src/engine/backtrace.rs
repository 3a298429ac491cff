//! Records where an error arose: the user's goals that were running, with their values cut down to a bounded size.
//!
//! Nothing is recorded while a program runs correctly. The frames and a side table of nodes hold all that is needed.

use super::Machine;
use super::frame::unpack_continuation;
use crate::atom::known;
use crate::db::Source;
use crate::db::code::{Arg, ENTER, FIRST_ARG, Node, NodeId, PredId, Rule, STOP, Slot, Template};
use crate::error::Details;
use crate::term::{Cell, Heap, Stored};

const STEPS: usize = 8;
const FRAMES_SEARCHED: usize = 2000;
/// Cells kept of the goal that raised the error, and of each other goal and head.
const INNERMOST_CELLS: usize = 400;
const OUTER_CELLS: usize = 40;

/// One of the user's clauses that was running.
pub struct Step {
    pub pred: PredId,
    pub source: Source,
    /// The position in the stored clause of the goal that it was at.
    pub goal: usize,
}

pub struct Backtrace {
    pub ball: Stored,
    /// Innermost first. Clauses that had made their last call are missing.
    pub steps: Vec<Step>,
    /// `values(Culprit, Call, [Head-Goal, ...])`, with a pair for each step and their variables shared.
    /// `Call` is the call that raised the error. What was cut off or already collected is the atom `...`.
    pub values: Stored,
    pub help: Option<String>,
    /// The size of the frame stack, in cells.
    pub depth: usize,
}

impl Machine {
    pub(super) fn capture_backtrace(&mut self, ball: Cell, stored: Stored, details: &Details) -> Backtrace {
        let (mut frame, mut node) = (self.control.frame, self.control.node);
        let (mut steps, mut pairs) = (Vec::new(), Vec::new());
        let mut call = self.heap.new_var();
        let mut callee = None;
        if node == ENTER {
            let pred = self.db.pred(self.control.pred);
            call = self.frame_as_goal(frame, self.control.pred, pred.arity, INNERMOST_CELLS);
            callee = Some(self.db.home(self.control.pred));
        }
        // Other balls are mostly used for control, where the cost would show.
        let is_error = self.heap.args_of::<2>(ball, known::ERROR).is_some();
        let wanted = if is_error || self.heap.deref(ball).is_atom() { STEPS } else { 1 };
        for _ in 0..FRAMES_SEARCHED {
            if node == STOP || steps.len() == wanted {
                break;
            }
            if let Some(rule) = self.db.code.rule_of(node) {
                let pred = rule.pred;
                if !self.db.is_library(self.db.pred(pred).module) {
                    let at = self.call_before_node(rule, node, callee).unwrap_or(node);
                    steps.push(Step { pred, source: rule.source.clone(), goal: self.db.code.place(at).goal as usize });
                    let head = self.frame_as_goal(frame, pred, self.db.pred(pred).arity, OUTER_CELLS);
                    let budget = if steps.len() == 1 { INNERMOST_CELLS } else { OUTER_CELLS };
                    let goal = if at == node { self.heap.new_var() } else { self.replay_call(frame, at, budget) };
                    pairs.push(self.heap.new_compound(known::MINUS, &[head, goal]));
                }
                callee = Some(pred);
            }
            (frame, node) = unpack_continuation(self.stack[frame]);
        }
        let culprit = match details.culprit {
            Some(culprit) => abbreviate(&mut self.heap, culprit, &mut { INNERMOST_CELLS }),
            None => self.heap.new_var(),
        };
        let pairs = self.heap.new_list(pairs);
        let values = self.heap.new_named("values", &[culprit, call, pairs]);
        Backtrace {
            ball: stored,
            steps,
            values: self.heap.store(values),
            help: details.help.clone(),
            depth: self.control.frame,
        }
    }

    /// The call that returns to `resume`. Where branches join there are several, so the callee decides if it can.
    fn call_before_node(&self, rule: &Rule, resume: NodeId, callee: Option<PredId>) -> Option<NodeId> {
        let calls = || {
            rule.nodes.iter().filter_map(|&id| match &self.db.code.nodes[id as usize] {
                Node::Call(call) | Node::Last(call, _) if call.next == resume => Some((id, call.pred)),
                _ => None,
            })
        };
        let exact = calls().find(|&(_, pred)| pred == self.control.pred && callee == Some(self.db.home(pred)));
        exact
            .or_else(|| calls().find(|&(_, pred)| callee == Some(self.db.home(pred))))
            .or_else(|| calls().next())
            .map(|(id, _)| id)
    }

    fn frame_as_goal(&mut self, frame: usize, pred: PredId, arity: usize, budget: usize) -> Cell {
        let slots = FIRST_ARG..FIRST_ARG + arity as Slot;
        let args: Vec<Cell> = slots.map(|slot| self.slot_value(frame, slot)).collect();
        let goal = self.heap.new_callable(self.db.pred(pred).name, &args);
        abbreviate(&mut self.heap, goal, &mut { budget })
    }

    /// A slot of a branch that was not taken holds a stale word. It is never followed out of the heap.
    fn slot_value(&self, frame: usize, slot: Slot) -> Cell {
        let cell = Cell(self.stack[frame + usize::from(slot)]);
        if self.heap.is_sound_root(cell) { cell } else { Cell::atom(known::ELLIPSIS) }
    }

    /// The goal of a call that has been made, from the slots of its caller.
    fn replay_call(&mut self, frame: usize, at: NodeId, budget: usize) -> Cell {
        let (Node::Call(call) | Node::Last(call, _)) = &self.db.code.nodes[at as usize] else {
            return self.heap.new_var();
        };
        let mut args = Vec::new();
        for arg in &call.args {
            args.push(match arg {
                Arg::Slot(slot) | Arg::Fresh(slot) => self.slot_value(frame, *slot),
                Arg::Const(cell) => *cell,
                Arg::Build(template) if template.cells.len() <= 4 * INNERMOST_CELLS => {
                    let base = self.heap.top();
                    let fill = |&cell: &Cell| {
                        Template::as_hole(cell).map_or(cell.shifted(base), |(slot, _)| self.slot_value(frame, slot))
                    };
                    let cells: Vec<Cell> = template.cells.iter().map(fill).collect();
                    self.heap.extend(cells.into_iter());
                    template.root.shifted(base)
                }
                Arg::Build(_) => Cell::atom(known::ELLIPSIS),
                Arg::Void => self.heap.new_var(),
            });
        }
        let goal = self.heap.new_callable(self.db.pred(call.pred).name, &args);
        abbreviate(&mut self.heap, goal, &mut { budget })
    }
}

/// A copy of the top of a term, breadth first, that shares its variables.
fn abbreviate(heap: &mut Heap, term: Cell, budget: &mut usize) -> Cell {
    let root = heap.top();
    heap.push(term);
    let mut position = root;
    while position < heap.top() {
        let cell = heap.deref(heap.at(position));
        if let Some(compound) = heap.as_compound(cell) {
            let fits = compound.arity < *budget || position == root && compound.arity < 2048;
            let copy = if fits {
                *budget = budget.saturating_sub(compound.arity);
                let args: smallvec::SmallVec<[Cell; 8]> = heap.args(compound).into();
                heap.new_compound(compound.name, &args)
            } else {
                Cell::atom(known::ELLIPSIS)
            };
            heap.set(position, copy);
        }
        position += 1;
    }
    heap.at(root)
}

//! How control and data flow through nodes: their exits, the slots they use, and the slots that are live.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::code::{Arg, Code, Expr, FIRST_ARG, Node, NodeId, Pat, STOP, Slot, Template};

/// The slots that hold terms and are used by some code. Cut marks are plain integers and are left out.
#[derive(Default)]
pub(super) struct Uses {
    pub reads: Vec<Slot>,
    pub writes: Vec<Slot>,
}

impl Uses {
    fn template(&mut self, template: &Template) {
        for (slot, first) in template.cells.iter().copied().filter_map(Template::as_hole) {
            self.slot(slot, first);
        }
    }

    fn slot(&mut self, slot: Slot, written: bool) {
        if written { &mut self.writes } else { &mut self.reads }.push(slot);
    }

    pub fn arg(&mut self, arg: &Arg) {
        match arg {
            Arg::Slot(slot) => self.reads.push(*slot),
            Arg::Fresh(slot) => self.writes.push(*slot),
            Arg::Build(template) => self.template(template),
            Arg::Const(_) | Arg::Void => {}
        }
    }

    fn pat(&mut self, pat: &Pat) {
        match pat {
            Pat::First(slot) => self.writes.push(*slot),
            Pat::Val(slot) => self.reads.push(*slot),
            Pat::ListNew(head, tail) | Pat::ListOnto(head, tail) => {
                self.slot(*head, matches!(pat, Pat::ListNew(..)));
                self.writes.push(*tail);
            }
            Pat::Compound(shape) => self.template(&shape.template),
            Pat::Build(template) => self.template(template),
            Pat::Const(_) | Pat::Void => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Slot(slot) | Expr::Offset(slot, _) => self.reads.push(*slot),
            Expr::Apply(_, operands) => operands.iter().for_each(|operand| self.expr(operand)),
            Expr::Int(_) | Expr::Float(_) => {}
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Call(call) | Node::Last(call, _) => call.args.iter().for_each(|arg| self.arg(arg)),
            Node::Let { slot, value: arg, .. } | Node::Probe { slot, other: arg, .. } => {
                self.slot(*slot, matches!(node, Node::Let { .. }));
                self.arg(arg);
            }
            Node::Unify { slot, pat, .. } | Node::Match { slot, pat, .. } => {
                self.reads.push(*slot);
                self.pat(pat);
            }
            Node::Is { slot, first, expr, .. } => {
                self.slot(*slot, *first);
                self.expr(expr);
            }
            Node::Compare { left, right, .. } => [left, right].into_iter().for_each(|expr| self.expr(expr)),
            Node::Order { left, right, .. } => [left, right].into_iter().for_each(|arg| self.arg(arg)),
            Node::Test { slot, .. } => self.reads.push(*slot),
            Node::Inspect { inspect, .. } => {
                inspect.inputs.iter().for_each(|arg| self.arg(arg));
                inspect.outputs.iter().for_each(|pat| self.pat(pat));
            }
            _ => {}
        }
    }
}

impl Node {
    pub(super) fn exits(&mut self) -> SmallVec<[&mut NodeId; 3]> {
        match self {
            Self::Call(call) | Self::Last(call, _) => smallvec![&mut call.next],
            Self::Jump(next)
            | Self::Let { next, .. }
            | Self::Unify { next, .. }
            | Self::Match { next, .. }
            | Self::Cut { next, .. }
            | Self::SoftCut { next, .. }
            | Self::Leave { next, .. } => smallvec![next],
            Self::Is { next, slow: other, .. }
            | Self::Inspect { next, slow: other, .. }
            | Self::Or { next, alternative: other, .. } => smallvec![next, other],
            Self::Test { yes, no, .. } | Self::Order { yes, no, .. } => smallvec![yes, no],
            Self::Compare { yes, no, slow, .. } | Self::Probe { same: yes, differ: no, slow, .. } => {
                smallvec![yes, no, slow]
            }
            Self::Proceed | Self::Fail | Self::Stop | Self::Enter | Self::Try => smallvec![],
        }
    }
}

impl Code {
    /// The slots whose terms a frame that resumes at `start` will read.
    /// A slot is written once on any path, so they are those read from here on and not written from here on.
    pub fn live_slots(&mut self, start: NodeId) -> Rc<[Slot]> {
        if let Some(slots) = self.live_slots.get(&start) {
            return slots.clone();
        }
        let mut uses = Uses::default();
        uses.reads.extend((start == STOP).then_some(FIRST_ARG));
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(id) = pending.pop() {
            let node = &mut self.nodes[id as usize];
            uses.node(node);
            pending.extend(node.exits().into_iter().map(|exit| *exit).filter(|&exit| seen.insert(exit)));
        }
        uses.writes.sort_unstable();
        uses.reads.sort_unstable();
        uses.reads.dedup();
        let live = uses.reads.into_iter().filter(|slot| uses.writes.binary_search(slot).is_err());
        self.live_slots.entry(start).or_insert(live.collect()).clone()
    }
}

/// Orders the writing of a last call's arguments into the running frame so that no slot is overwritten before it is
/// read. Slots from `spare` up are free to use.
pub(super) fn moves_in_place(args: &[Arg], mut spare: Slot) -> Box<[(Slot, Arg)]> {
    /// With more arguments than this, searching for an order costs more than it saves.
    const ORDERED_ARITY: usize = 32;
    let changed = (FIRST_ARG..).zip(args).filter(|(slot, arg)| !matches!(arg, Arg::Slot(from) if from == slot));
    let mut pending: Vec<(Slot, &Arg, Uses)> = changed.map(|(slot, arg)| (slot, arg, Uses::default())).collect();
    pending.iter_mut().for_each(|(_, arg, uses)| uses.arg(arg));
    let (mut moves, mut parked) = (Vec::new(), Vec::new());
    while !pending.is_empty() {
        let is_ready = |&index: &usize| {
            let (slot, _, uses) = &pending[index];
            let still_read =
                pending.iter().enumerate().any(|(other, (.., uses))| other != index && uses.reads.contains(slot));
            !still_read && (index == 0 || !pending[..index].iter().any(|(.., earlier)| earlier.feeds(uses)))
        };
        let ready = (0..pending.len()).filter(|_| args.len() <= ORDERED_ARITY).find(is_ready);
        let (slot, arg, _) = pending.remove(ready.unwrap_or(0));
        if ready.is_some() {
            moves.push((slot, arg.clone()));
        } else {
            moves.push((spare, arg.clone()));
            parked.push((slot, Arg::Slot(spare)));
            spare += 1;
        }
    }
    moves.into_iter().chain(parked).collect()
}

impl Uses {
    /// Whether `later` may read a variable that is first made here.
    fn feeds(&self, later: &Self) -> bool {
        self.writes.len() > 16 || self.writes.iter().any(|slot| later.reads.contains(slot))
    }
}

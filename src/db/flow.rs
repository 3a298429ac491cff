//! How control and data flow through nodes: their exits, the slots they use, and the slots that are live.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::code::{Arg, Code, Expr, FIRST_ARG, Moves, Node, NodeId, Pat, STOP, Slot, Template};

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

    pub fn pat(&mut self, pat: &Pat) {
        match pat {
            Pat::First(slot) => self.writes.push(*slot),
            Pat::Val(slot) => self.reads.push(*slot),
            Pat::ListNew(head, tail) | Pat::ListOnto(head, tail) => {
                self.slot(*head, matches!(pat, Pat::ListNew(..)));
                self.writes.push(*tail);
            }
            Pat::ListOf(head, tail) => self.reads.extend([head, tail]),
            Pat::Compound(shape) => self.template(&shape.template),
            Pat::Build(template) => self.template(template),
            Pat::Const(_) | Pat::Void => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.reads.extend((expr.slot != 0).then_some(expr.slot));
        if let Some(chain) = &expr.chain {
            self.expr(&chain.first);
            chain.operations.iter().for_each(|operation| self.expr(&operation.right));
        }
    }

    pub fn node(&mut self, node: &Node) {
        match node {
            Node::Call(call) | Node::Last(call, _) => {
                call.args.made.iter().for_each(|(_, arg)| self.arg(arg));
                self.reads.extend(call.args.copies().iter().map(|&(_, from)| from));
            }
            Node::ArgOf { term, result, first, position, .. } => {
                self.reads.push(*term);
                self.slot(*result, *first);
                self.expr(position);
            }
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
    /// Where the goal is done the long way, by a call.
    pub fn slow_exit(&self) -> Option<NodeId> {
        match *self {
            Self::Is { slow, .. }
            | Self::Compare { slow, .. }
            | Self::Probe { slow, .. }
            | Self::ArgOf { slow, .. }
            | Self::Inspect { slow, .. } => Some(slow),
            _ => None,
        }
    }

    pub(super) fn exits(&mut self) -> SmallVec<[&mut NodeId; 3]> {
        match self {
            Self::Call(call) | Self::Last(call, _) => smallvec![&mut call.next],
            Self::Jump(next)
            | Self::Let { next, .. }
            | Self::Unify { next, .. }
            | Self::Match { next, .. }
            | Self::Count { next, .. }
            | Self::Cut { next, .. }
            | Self::SoftCut { next, .. }
            | Self::Leave { next, .. } => smallvec![next],
            Self::Is { next, slow: other, .. }
            | Self::Inspect { next, slow: other, .. }
            | Self::ArgOf { next, slow: other, .. }
            | Self::Or { next, alternative: other, .. } => smallvec![next, other],
            Self::Test { yes, no, .. } | Self::Order { yes, no, .. } => smallvec![yes, no],
            Self::Compare { yes, no, slow, .. } | Self::Probe { same: yes, differ: no, slow, .. } => {
                smallvec![yes, no, slow]
            }
            Self::Proceed | Self::Fail | Self::Clauses(_) | Self::Stop | Self::Enter | Self::Try => smallvec![],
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

type Made = Vec<(Slot, Arg)>;

impl Moves {
    /// Writes the arguments into a new frame.
    pub(super) fn new(args: impl Iterator<Item = Arg>) -> Self {
        let (made, copies) = Self::split(args);
        Self::of(made, &copies)
    }

    fn split(args: impl Iterator<Item = Arg>) -> (Made, Vec<(Slot, Slot)>) {
        let (mut made, mut copies) = (Vec::new(), Vec::new());
        for (to, arg) in (FIRST_ARG..).zip(args) {
            if let Arg::Slot(from) = arg { copies.push((to, from)) } else { made.push((to, arg)) }
        }
        (made, copies)
    }

    /// The first copies go with what is made, if there is no room for all.
    fn of(mut made: Made, copies: &[(Slot, Slot)]) -> Self {
        let mut moves = Self::default();
        let (first, last) = copies.split_at(copies.len().saturating_sub(moves.copies.len()));
        made.extend(first.iter().map(|&(to, from)| (to, Arg::Slot(from))));
        moves.copies[..last.len()].copy_from_slice(last);
        Self { made: made.into(), count: last.len() as u8, ..moves }
    }

    pub fn copies(&self) -> &[(Slot, Slot)] {
        &self.copies[..self.count.into()]
    }

    /// The arguments that `new` was given.
    pub fn in_order(&self) -> Vec<Arg> {
        let mut args: Vec<(Slot, Arg)> = self.copies().iter().map(|&(to, from)| (to, Arg::Slot(from))).collect();
        args.extend_from_slice(&self.made);
        args.sort_by_key(|&(to, _)| to);
        args.into_iter().map(|(_, arg)| arg).collect()
    }

    /// The same moves, for writing over the running frame: no slot changes before it has been read.
    /// Slots from `spare` up are free to use.
    pub(super) fn in_place(&self, mut spare: Slot) -> Self {
        let (mut made, mut pending) = Self::split(self.in_order().into_iter());
        pending.retain(|(to, from)| to != from);
        let mut read_later: FxHashSet<Slot> = pending.iter().map(|&(_, from)| from).collect();
        let mut copies = Vec::new();
        for (to, arg) in made.iter_mut().rev() {
            if read_later.contains(to) {
                pending.push((std::mem::replace(to, spare), spare));
                spare += 1;
            }
            let mut uses = Uses::default();
            uses.arg(arg);
            read_later.extend(uses.reads);
        }
        while !pending.is_empty() {
            let read: FxHashSet<Slot> = pending.iter().map(|&(_, from)| from).collect();
            let done = copies.len();
            copies.extend(pending.extract_if(.., |(to, _)| !read.contains(to)));
            // What is left are cycles. One is broken through a spare slot.
            if copies.len() == done {
                copies.push((spare, std::mem::replace(&mut pending[0].1, spare)));
                spare += 1;
            }
        }
        Self::of(made, &copies)
    }
}

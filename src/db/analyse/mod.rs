//! Analyses a stored clause, once, into head patterns and nodes.
//!
//! Goals are taken in source order from an explicit stack. Each is given the id of its own node and of the next one.

mod control;
mod counting;
mod goals;
mod terms;

pub use counting::{is_endless, unreachable_from};
use terms::Terms;

use super::Db;
use super::block::Block;
use super::clauses::{Form, Source};
use super::code::{Alt, BARRIER, FAIL, FIRST_ARG, Node, NodeId, PROCEED, Pat, Place, PredId, Rule, RuleId, Slot};
use crate::atom::{Atom, Atoms};
use crate::term::Cell;

/// A goal still to be analysed.
#[derive(Clone, Copy)]
struct Goal {
    /// Where its cell is in the stored clause.
    position: usize,
    module: Atom,
    at: NodeId,
    next: NodeId,
    /// The slot that a cut in this goal cuts to.
    cut: Slot,
    last: bool,
    /// As in `Place`.
    nesting: u32,
}

struct Analyser<'a> {
    db: &'a mut Db,
    atoms: &'a mut Atoms,
    terms: Terms<'a>,
    pred: PredId,
    rule: RuleId,
    nodes: Vec<NodeId>,
    tasks: Vec<control::Task>,
    /// The position of the goal that new nodes belong to.
    current: usize,
    nesting: u32,
    /// The mark shared by constructs that cannot nest.
    brief_mark: Option<Slot>,
}

impl Db {
    /// Analyses `source`, which is the clause `as_written` with perhaps some arguments replaced.
    pub(super) fn analyse(&mut self, atoms: &mut Atoms, pred: PredId, source: &Source, as_written: Source) -> RuleId {
        let block = Block(&source.cells);
        let (module, arity) = (self.pred(pred).module, self.pred(pred).arity);
        let end = FIRST_ARG + arity as Slot;
        // A last call writes its arguments over the first slots, so no other variable may live there.
        let size = end.max(FIRST_ARG + control::widest_last_call(block, source) as Slot);
        let rule = self.code.reserve_rule();
        let terms = Terms::new(block, size);
        let mut analyser = Analyser {
            db: self,
            atoms,
            terms,
            pred,
            rule,
            nodes: Vec::new(),
            tasks: Vec::new(),
            current: 0,
            nesting: 0,
            brief_mark: None,
        };
        let mut head = analyser.head(source);
        let body = match source.form {
            Form::Fact => PROCEED,
            Form::Rule | Form::Match => analyser.body(source, module, &mut head),
        };
        let (body, size, nodes) = analyser.finish(body);
        let alt = Alt { head: head.into(), body, next: 0, rule, end, commits: self.code.after_cut(body).is_some() };
        self.code.rules[rule as usize] = Some(Rule { alt, size, pred, source: as_written, nodes, pinned: false });
        rule
    }
}

impl Analyser<'_> {
    fn head(&mut self, source: &Source) -> Vec<(Slot, Pat)> {
        let args = source.head_args();
        // An argument that is a new variable costs nothing: the variable is that slot.
        let mut to_match = Vec::new();
        for (slot, &arg) in (FIRST_ARG..).zip(args) {
            if self.terms.is_new(arg) {
                self.terms.adopt(arg, slot)
            } else {
                to_match.push((slot, arg))
            }
            self.terms.pass(arg);
        }
        to_match.into_iter().map(|(slot, arg)| (slot, self.terms.pat(arg))).collect()
    }

    fn body(&mut self, source: &Source, module: Atom, head: &mut Vec<(Slot, Pat)>) -> NodeId {
        let (start, end) = (self.reserve(), self.add(Node::Proceed));
        let mut body = Goal {
            position: source.body_position(),
            module,
            at: start,
            next: end,
            cut: BARRIER,
            last: true,
            nesting: 0,
        };
        if source.form == Form::Match {
            for (slot, pat) in head.drain(..) {
                let next = self.reserve();
                self.put(std::mem::replace(&mut body.at, next), Node::Match { slot, pat, next });
            }
            let next = self.reserve();
            let commit = self.add(Node::Cut { mark: BARRIER, next });
            self.run(Goal { position: body.position - 1, next: commit, last: false, ..body });
            body.at = next;
        }
        self.run(body);
        start
    }

    /// Shortens jumps, and fills in what depends on the size of the frame.
    fn finish(mut self, body: NodeId) -> (NodeId, Slot, Box<[NodeId]>) {
        self.own_failures();
        let (nodes, frame_size) = (&mut self.db.code.nodes, self.terms.size);
        for &id in &self.nodes {
            let mut node = std::mem::replace(&mut nodes[id as usize], Node::Fail);
            for exit in node.exits() {
                *exit = skip_jumps(nodes, *exit);
            }
            match &mut node {
                Node::Call(call) => call.size = frame_size,
                Node::Or { size, .. } | Node::Count { size, .. } => *size = frame_size,
                Node::Last(call, moves) => (call.size, *moves) = (frame_size, call.args.in_place(frame_size)),
                _ => {}
            }
            nodes[id as usize] = node;
        }
        (skip_jumps(nodes, body), frame_size, self.nodes.into())
    }

    /// A backtrace finds a clause by the node that it resumes at, so no call may return to the shared `FAIL`.
    fn own_failures(&mut self) {
        for index in 0..self.nodes.len() {
            let (id, nodes) = (self.nodes[index], &self.db.code.nodes);
            if matches!(&nodes[id as usize], Node::Call(call) if skip_jumps(nodes, call.next) == FAIL) {
                let own = self.add(Node::Fail);
                self.db.code.nodes[id as usize].exits().into_iter().for_each(|exit| *exit = own);
            }
        }
    }

    fn cell(&self, position: usize) -> Cell {
        self.terms.block.0[position]
    }

    fn reserve(&mut self) -> NodeId {
        let id = self.db.code.reserve_node();
        self.nodes.push(id);
        id
    }

    fn put(&mut self, id: NodeId, node: Node) {
        self.db.code.nodes[id as usize] = node;
        self.db.code.places[id as usize] = Place { rule: self.rule, goal: self.current as u32, nesting: self.nesting };
    }

    fn add(&mut self, node: Node) -> NodeId {
        let id = self.reserve();
        self.put(id, node);
        id
    }
}

fn skip_jumps(nodes: &[Node], mut id: NodeId) -> NodeId {
    while let Node::Jump(next) = nodes[id as usize] {
        id = next;
    }
    id
}

//! Making room for analysed code, and taking back what no call can reach any more.

use rustc_hash::FxHashSet;

use super::{Alt, AltId, Code, NO_RULE, Node, NodeId, Place, PredId, RuleId};

/// Pieces of code, by id.
#[derive(Default)]
pub struct Pieces {
    pub(in crate::db) rules: Vec<RuleId>,
    alts: Vec<AltId>,
    /// Nodes that belong to no rule. No frame resumes at one.
    nodes: Vec<NodeId>,
}

impl Pieces {
    pub fn count(&self) -> usize {
        self.rules.len() + self.alts.len() + self.nodes.len()
    }

    fn append(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.alts.extend(other.alts);
        self.nodes.extend(other.nodes);
    }
}

/// The code that frames and choicepoints refer to.
#[derive(Default)]
pub struct InUse {
    pub rules: FxHashSet<RuleId>,
    alts: FxHashSet<AltId>,
}

impl InUse {
    /// Adds the clauses that a choicepoint has left to try.
    pub fn add_chain(&mut self, code: &Code, mut alt: AltId) {
        while alt != 0 && self.alts.insert(alt) {
            self.rules.insert(code.alts[alt as usize].rule);
            alt = code.alts[alt as usize].next;
        }
    }
}

impl Code {
    pub(in crate::db) fn reserve_rule(&mut self) -> RuleId {
        self.free.rules.pop().unwrap_or_else(|| {
            self.rules.push(None);
            self.rules.len() as RuleId - 1
        })
    }

    pub(in crate::db) fn reserve_node(&mut self) -> NodeId {
        self.free.nodes.pop().unwrap_or_else(|| {
            self.nodes.push(Node::Fail);
            self.places.push(Place::NONE);
            self.nodes.len() as NodeId - 1
        })
    }

    /// The pieces that serve only to choose among a predicate's clauses.
    pub(in crate::db) fn selector(&mut self, pred: PredId) -> &mut Pieces {
        self.selectors.entry(pred).or_default()
    }

    pub(in crate::db) fn add_selector_node(&mut self, pred: PredId, node: Node) -> NodeId {
        let id = self.reserve_node();
        self.nodes[id as usize] = node;
        self.selector(pred).nodes.push(id);
        id
    }

    pub(in crate::db) fn add_selector_alt(&mut self, pred: PredId, alt: Alt) -> AltId {
        let id = self.free.alts.pop().unwrap_or(self.alts.len() as AltId);
        match self.alts.get_mut(id as usize) {
            Some(free) => *free = alt,
            None => self.alts.push(alt),
        }
        self.selector(pred).alts.push(id);
        id
    }

    pub(in crate::db) fn retire_selector(&mut self, pred: PredId) {
        if let Some(pieces) = self.selectors.remove(&pred) {
            self.retired.append(pieces);
        }
    }

    /// Frees the retired code that is not in use.
    pub fn free_retired(&mut self, in_use: &InUse) {
        let Pieces { rules, alts, mut nodes } = std::mem::take(&mut self.retired);
        for id in alts {
            if in_use.alts.contains(&id) {
                self.retired.alts.push(id);
            } else {
                self.alts[id as usize] = self.alts[0].clone();
                self.free.alts.push(id);
            }
        }
        for id in rules {
            if in_use.rules.contains(&id) {
                self.retired.rules.push(id);
            } else if let Some(rule) = self.rules[id as usize].take_if(|rule| !rule.pinned) {
                nodes.extend(rule.nodes);
                self.free.rules.push(id);
            }
        }
        for &id in &nodes {
            (self.nodes[id as usize], self.places[id as usize]) = (Node::Fail, Place::NONE);
            self.live_slots.remove(&id);
        }
        self.free.nodes.extend(nodes);
        self.retired_in_use = self.retired.count();
    }
}

impl Place {
    pub(super) const NONE: Self = Self { rule: NO_RULE, goal: 0, nesting: 0 };
}

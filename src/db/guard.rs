//! Runs the tests that start a clause before its choicepoint is made, so that a clause which they rule out costs none.
//!
//! Later clauses' tests are not looked at, so a call leaves the same choicepoints as it would without this.

use super::code::{Alt, Code, FAIL, FIRST_ARG, Node, NodeId, Pat, PredId, Slot, TypeTest};
use super::flow::Uses;

const MOST_TESTS: usize = 4;

pub(super) struct Guard {
    /// The patterns of the head that are sure to match without binding anything, and the others.
    certain: Vec<(Slot, Pat)>,
    uncertain: Vec<(Slot, Pat)>,
    tests: Vec<Node>,
    /// Where the body goes on after the tests.
    rest: NodeId,
}

impl Guard {
    /// The tests at the start of a clause that need only the `is_certain` patterns of its head.
    pub fn find(code: &Code, clause: &Alt, is_certain: impl Fn(&(Slot, Pat)) -> bool) -> Option<Self> {
        let (certain, uncertain): (Vec<_>, Vec<_>) = clause.head.iter().cloned().partition(is_certain);
        let mut matched = Uses { writes: (FIRST_ARG..clause.end).collect(), ..Uses::default() };
        certain.iter().for_each(|(_, pat)| matched.pat(pat));
        let (mut tests, mut rest) = (Vec::new(), clause.body);
        while tests.len() < MOST_TESTS {
            let node = &code.nodes[rest as usize];
            let exits = match *node {
                Node::Compare { yes, no, .. } | Node::Probe { same: yes, differ: no, .. } => [yes, no],
                Node::Test { yes, no, .. } => [yes, no],
                // This also gives an answer for a variable, which the rest of the head might bind.
                Node::Order { yes, no, .. } if uncertain.is_empty() => [yes, no],
                _ => break,
            };
            let mut uses = Uses::default();
            uses.node(node);
            match exits {
                [FAIL, next] | [next, FAIL] if uses.reads.iter().all(|slot| matched.writes.contains(slot)) => {
                    rest = next
                }
                _ => break,
            }
            tests.push(node.clone());
        }
        (!tests.is_empty()).then_some(Self { certain, uncertain, tests, rest })
    }

    /// Whether the head could have bound a variable before the tests fail.
    pub fn skips_bindings(&self) -> bool {
        !self.uncertain.is_empty()
    }

    /// What to try in place of the chain `clause`. `otherwise` is that chain without its first clause.
    pub fn install(self, code: &mut Code, pred: PredId, clause: Alt, otherwise: Alt) -> Alt {
        let may_bind = self.skips_bindings();
        let mut next = match code.after_cut(self.rest) {
            Some(next) if self.uncertain.is_empty() => next,
            cut => start_of(
                code,
                pred,
                Alt { head: self.uncertain.into(), body: self.rest, commits: cut.is_some(), ..clause },
            ),
        };
        let (rule, end) = (clause.rule, clause.end);
        let (undecided, otherwise) = (start_of(code, pred, clause), start_of(code, pred, otherwise));
        for mut test in self.tests.into_iter().rev() {
            for (position, exit) in test.exits().into_iter().enumerate() {
                *exit = match (position, *exit) {
                    (0 | 1, FAIL) => otherwise,
                    (0 | 1, _) => next,
                    _ => undecided,
                };
            }
            // The type of a variable is not known until the head has had its chance to bind it.
            match &mut test {
                Node::Test { test: TypeTest::Var, yes, .. } if may_bind => *yes = undecided,
                Node::Test { slot, no, .. } if may_bind => {
                    let is_var = Node::Test { test: TypeTest::Var, slot: *slot, yes: undecided, no: *no };
                    *no = code.add_selector_node(pred, is_var);
                }
                _ => {}
            }
            next = code.add_selector_node(pred, test);
        }
        Alt { head: self.certain.into(), body: next, next: 0, rule, end, commits: false }
    }
}

fn start_of(code: &mut Code, pred: PredId, chain: Alt) -> NodeId {
    if chain.head.is_empty() && chain.next == 0 {
        chain.body
    } else {
        code.add_selector_node(pred, Node::Clauses(chain))
    }
}

//! The test that a set of successor variables can still form one cycle.

use crate::fd::graph::{Graph, ancestors, descendants, is_affordable};
use crate::fd::store::Store;
use crate::fd::{Outcome, Var, ensure};

/// Fails unless every node can reach every other. The domains lie within the nodes, which count from 1.
pub fn check(store: &Store, successors: &[Var]) -> Outcome {
    if (1..=64).contains(&successors.len()) {
        let (mut edges, all) = ([0; 64], u64::MAX >> (64 - successors.len()));
        edges.iter_mut().zip(successors).for_each(|(edges, &var)| *edges = store.window(var, 1));
        return ensure(descendants(&edges, 0) == all && ancestors(&edges, 1, all) == all);
    }
    if !is_affordable(store, successors) {
        return Ok(());
    }
    let mut graph = Graph::default();
    for &var in successors {
        store.for_each_member(var, |node| graph.add_edge(node as u32 - 1));
        graph.end_node();
    }
    ensure(graph.components().iter().all(|&component| component == 0))
}

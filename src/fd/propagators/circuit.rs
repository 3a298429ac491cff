//! Keeps successor variables to one cycle, through all the nodes or through some.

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
    ensure(components(store, successors).iter().all(|&component| component == 0))
}

fn components(store: &Store, successors: &[Var]) -> Vec<u32> {
    let mut graph = Graph::default();
    for &var in successors {
        store.for_each_member(var, |node| graph.add_edge(node as u32 - 1));
        graph.end_node();
    }
    graph.components()
}

/// Once some node must be in the loop, leaves out those that cannot be in one with it, and keeps any path from
/// closing while a node that must be in the loop is not on it.
pub fn confine_loop(store: &mut Store, successors: &[Var]) -> Outcome {
    let is_needed: Vec<bool> = successors.iter().zip(1..).map(|(&var, node)| !store.holds(var, node)).collect();
    let Some(first) = is_needed.iter().position(|&is_needed| is_needed) else { return Ok(()) };
    if !is_affordable(store, successors) {
        return Ok(());
    }
    let next = |&var: &Var| store.is_fixed(var).then(|| store.domain(var).min as usize - 1);
    let (next, components): (Vec<_>, _) = (successors.iter().map(next).collect(), components(store, successors));
    for node in (0..successors.len()).filter(|&node| components[node] != components[first]) {
        store.assign(successors[node], node as i64 + 1)?;
    }
    let mut is_entered = vec![false; successors.len()];
    next.iter().flatten().try_for_each(|&node| ensure(!std::mem::replace(&mut is_entered[node], true)))?;
    let needed = is_needed.iter().filter(|&&is_needed| is_needed).count();
    for start in (0..successors.len()).filter(|&node| next[node].is_some() && !is_entered[node]) {
        let path = std::iter::successors(Some(start), |&node| next[node]);
        let (end, on_path) = path.fold((start, 0), |(_, count), node| (node, count + usize::from(is_needed[node])));
        if on_path < needed {
            store.remove(successors[end], start as i64 + 1)?;
        }
    }
    Ok(())
}

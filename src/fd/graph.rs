//! Directed graphs as adjacency lists, and their strongly connected components.

use super::Var;
use super::bits::ones;
use super::store::Store;

/// Whether an edge for each value of each variable makes a graph worth building. One value each always does, so a
/// propagator that waits for this still decides in the end.
pub fn is_affordable(store: &Store, vars: &[Var]) -> bool {
    const SPARE_EDGES: u64 = 1 << 23;
    let count = |var| match store.count(var) {
        u64::MAX => store.values(var).size().inline().map_or(SPARE_EDGES, |size| size as u64),
        count => count,
    };
    vars.iter().try_fold(SPARE_EDGES, |spare, &var| spare.checked_sub(count(var) - 1)).is_some()
}

#[derive(Debug, Default)]
pub struct Graph {
    /// Where the edges of each node end in `targets`.
    ends: Vec<u32>,
    targets: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Graph {
    pub fn of<T: IntoIterator<Item = usize>>(nodes: usize, mut targets: impl FnMut(usize) -> T) -> Self {
        let mut graph = Self::default();
        for node in 0..nodes {
            targets(node).into_iter().for_each(|target| graph.add_edge(target as u32));
            graph.end_node();
        }
        graph
    }

    /// Adds an edge from the node that is being built.
    #[inline]
    pub fn add_edge(&mut self, target: u32) {
        self.targets.push(target);
    }

    pub fn end_node(&mut self) {
        self.ends.push(self.targets.len() as u32);
    }

    #[inline]
    pub fn edges(&self, node: usize) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.targets[start as usize..self.ends[node] as usize]
    }

    /// The number of each node's component, by Tarjan's algorithm.
    pub fn components(&self) -> Vec<u32> {
        let count = self.ends.len();
        let (mut component, mut order) = (vec![UNSEEN; count], vec![UNSEEN; count]);
        let (mut open, mut seen) = (Vec::with_capacity(count), 0);
        // Each entry is a node, its remaining edges, and the earliest open node that it is known to reach.
        let mut path: Vec<(usize, std::slice::Iter<u32>, u32)> = Vec::with_capacity(count);
        for root in 0..count {
            let mut entering = (order[root] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    order[node] = seen;
                    open.push(node);
                    path.push((node, self.edges(node).iter(), seen));
                    seen += 1;
                }
                let Some((node, edges, earliest)) = path.last_mut() else { break };
                entering = edges.map(|&target| target as usize).find(|&target| {
                    if component[target] == UNSEEN {
                        *earliest = order[target].min(*earliest);
                    }
                    order[target] == UNSEEN
                });
                if entering.is_some() {
                    continue;
                }
                let (node, earliest) = (*node, *earliest);
                path.pop();
                if earliest == order[node] {
                    while let Some(member) = open.pop_if(|member| order[*member] >= earliest) {
                        component[member] = earliest;
                    }
                } else if let Some(parent) = path.last_mut() {
                    parent.2 = earliest.min(parent.2);
                }
            }
        }
        component
    }
}

/// The nodes that `start` reaches, itself included, in a graph of up to 64 nodes whose edges are masks.
#[inline]
pub fn descendants(edges: &[u64; 64], start: usize) -> u64 {
    let (mut reached, mut expanded) = (1u64 << start, 0);
    while reached != expanded {
        let node = (reached & !expanded).trailing_zeros() as usize % 64;
        expanded |= 1 << node;
        reached |= edges[node];
    }
    reached
}

/// `targets`, and the nodes of `among` that reach one of them.
#[inline]
pub fn ancestors(edges: &[u64; 64], mut targets: u64, among: u64) -> u64 {
    loop {
        let before = targets;
        for node in ones(among & !targets) {
            targets |= u64::from(edges[node % 64] & targets != 0) << node;
        }
        if targets == before || among & !targets == 0 {
            return targets;
        }
    }
}

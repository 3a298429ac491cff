//! Régin's pruning for distinct variables: match each with a value, then remove what no matching uses.
//!
//! A value matched with one variable is open to another only if the first can move on, either along a chain that
//! ends at an unmatched value or round a cycle back to the second. The values of fixed variables are already gone.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bits::ones;
use super::bound::Bound;
use super::graph::{Graph, ancestors, descendants, is_affordable};
use super::int::HUGE;
use super::propagator::Status;
use super::scalar::Scalar;
use super::store::Store;
use super::{Int, Outcome, Var, ensure};

const NONE: u32 = u32::MAX;

pub fn prune(store: &mut Store, vars: &[Var], hints: &mut [i64]) -> Outcome<Status> {
    let (mut open, mut min, mut max) = (0, HUGE, -HUGE);
    for &var in vars {
        let domain = store.domain(var);
        if domain.min != domain.max {
            (open, min, max) = (open + 1, min.min(domain.min), max.max(domain.max));
        }
    }
    // Two variables with two values each can always differ.
    if open > 2 && max - min < 64 {
        ensure(open <= 64)?;
        prune_word(store, vars, hints, min)?;
    } else if open > 2 {
        prune_graph(store, vars, hints)?;
    }
    Ok(Status::Stable)
}

/// A matching among up to 64 values, which are numbered from a base.
struct WordMatching {
    /// By value: the domain of the variable that has it.
    domains: [u64; 64],
    /// By value: the position of the variable that has it.
    holders: [u32; 64],
    taken: u64,
}

impl WordMatching {
    #[inline]
    fn give(&mut self, value: usize, position: u32, domain: u64) {
        (self.domains[value % 64], self.holders[value % 64]) = (domain, position);
        self.taken |= 1 << value;
    }

    /// Finds a value for one more variable, moving others along the shortest chain that frees one.
    fn augment(&mut self, position: u32, domain: u64) -> Outcome {
        const START: u8 = u8::MAX;
        let mut previous = [START; 64];
        let (mut reached, mut expanded) = (domain, 0);
        while reached & !self.taken == 0 {
            ensure(reached != expanded)?;
            let value = (reached & !expanded).trailing_zeros() as usize;
            expanded |= 1 << value;
            ones(self.domains[value] & !reached).for_each(|next| previous[next] = value as u8);
            reached |= self.domains[value];
        }
        let mut value = (reached & !self.taken).trailing_zeros() as usize;
        while previous[value] != START {
            let from = usize::from(previous[value]);
            self.give(value, self.holders[from], self.domains[from]);
            value = from;
        }
        self.give(value, position, domain);
        Ok(())
    }
}

fn prune_word(store: &mut Store, vars: &[Var], hints: &mut [i64], base: i64) -> Outcome {
    let mut matching = WordMatching { domains: [0; 64], holders: [0; 64], taken: 0 };
    let (mut all, mut has_moved) = (0, false);
    for ((position, &var), &hint) in (0..).zip(vars).zip(&*hints) {
        let domain = store.domain(var);
        if domain.min == domain.max {
            continue;
        }
        let (bits, hint) = (domain.data << (domain.min - base), (hint - base) as usize % 64);
        all |= bits;
        if (bits & !matching.taken) >> hint & 1 != 0 {
            matching.give(hint, position, bits);
        } else {
            matching.augment(position, bits)?;
            has_moved = true;
        }
    }
    let WordMatching { domains, holders, taken } = &matching;
    if has_moved {
        ones(*taken).for_each(|value| hints[holders[value] as usize] = base + value as i64);
    }
    let loose = if all == *taken { 0 } else { ancestors(domains, all & !taken, *taken) };
    let mut keep = |values: u64, allowed: u64| {
        ones(values)
            .filter(|&value| domains[value] & !allowed != 0)
            .try_for_each(|value| store.retain(vars[holders[value] as usize], |_, from| allowed >> (from - base)))
    };
    let mut tight = taken & !loose;
    if tight != 0 {
        keep(taken & loose, loose)?;
    }
    while tight != 0 {
        let value = tight.trailing_zeros() as usize;
        let component = ancestors(domains, 1 << value, descendants(domains, value) & tight);
        if component != all {
            keep(component, component)?;
        }
        tight &= !component;
    }
    Ok(())
}

/// Gives each value in some domains a small number.
enum Numbering {
    From(i64, usize),
    Listed(IndexSet<Int, FxBuildHasher>),
}

impl Numbering {
    /// The numbering, and the graph from each variable to the numbers of its values.
    fn of(store: &Store, vars: &[Var]) -> (Self, Graph) {
        let min = vars.iter().map(|&var| store.domain(var).min).min().unwrap_or(0);
        let max = vars.iter().map(|&var| store.domain(var).max).max().unwrap_or(0);
        let mut graph = Graph::default();
        if max - min < 1024 + 8 * vars.len() as i64 && -HUGE < min && max < HUGE {
            for &var in vars {
                store.for_each_member(var, |value| graph.add_edge((value - min) as u32));
                graph.end_node();
            }
            return (Self::From(min, (max - min) as usize + 1), graph);
        }
        let mut values = IndexSet::default();
        for &var in vars {
            store.values(var).members().for_each(|value| graph.add_edge(values.insert_full(value).0 as u32));
            graph.end_node();
        }
        (Self::Listed(values), graph)
    }

    fn len(&self) -> usize {
        match self {
            Self::From(_, count) => *count,
            Self::Listed(values) => values.len(),
        }
    }

    fn value(&self, number: u32) -> Int {
        match self {
            Self::From(base, _) => Int::Small(base + i64::from(number)),
            Self::Listed(values) => values[number as usize].clone(),
        }
    }

    fn number(&self, value: i64) -> Option<usize> {
        match self {
            Self::From(base, count) => usize::try_from(value - base).ok().filter(|number| number < count),
            Self::Listed(values) => values.get_index_of(&Int::Small(value)),
        }
    }
}

/// A matching of any size.
struct Matching {
    /// By variable.
    values: Vec<u32>,
    /// By value.
    holders: Vec<u32>,
    /// By variable: the search that last reached it, and the variable from which it did.
    visits: Vec<(u32, u32)>,
}

impl Matching {
    fn augment(&mut self, graph: &Graph, start: u32) -> Outcome {
        let (mut queue, mut next) = (vec![start], 0);
        let (mut var, mut value) = 'search: loop {
            ensure(next < queue.len())?;
            let var = queue[next];
            next += 1;
            for &value in graph.edges(var as usize) {
                match self.holders[value as usize] {
                    NONE => break 'search (var, value),
                    holder if self.visits[holder as usize].0 != start => {
                        self.visits[holder as usize] = (start, var);
                        queue.push(holder);
                    }
                    _ => {}
                }
            }
        };
        while value != NONE {
            self.holders[value as usize] = var;
            value = std::mem::replace(&mut self.values[var as usize], value);
            var = self.visits[var as usize].1;
        }
        Ok(())
    }
}

fn prune_graph(store: &mut Store, vars: &[Var], hints: &mut [i64]) -> Outcome {
    let size = |var| match store.count(var) {
        u64::MAX => store.values(var).size().inline().map_or(usize::MAX, |size| size as usize),
        size => size as usize,
    };
    let mut open: Vec<(usize, usize)> =
        vars.iter().map(|&var| size(var)).zip(0..).filter(|(size, _)| *size > 1).collect();
    open.sort_unstable();
    // Some k variables can use up their values only if each has at most k. The others need only be pruned.
    let crowded = (1..=open.len()).rev().find(|&k| open[k - 1].0 <= k && open[k - 1].0 < open.len()).unwrap_or(0);
    let (narrow, wide) = open.split_at(crowded);
    let nodes: Vec<Var> = narrow.iter().map(|&(_, position)| vars[position]).collect();
    if nodes.is_empty() || !is_affordable(store, &nodes) {
        return Ok(());
    }
    let (numbering, graph) = Numbering::of(store, &nodes);
    let mut matching = Matching {
        values: vec![NONE; crowded],
        holders: vec![NONE; numbering.len()],
        visits: vec![(NONE, NONE); crowded],
    };
    for (node, &(_, position)) in narrow.iter().enumerate() {
        let hint = numbering.number(hints[position]).filter(|_| store.holds(nodes[node], hints[position]));
        if let Some(value) = hint.filter(|&value| matching.holders[value] == NONE) {
            (matching.values[node], matching.holders[value]) = (value as u32, node as u32);
        }
    }
    for node in 0..crowded {
        if matching.values[node] == NONE {
            matching.augment(&graph, node as u32)?;
        }
    }

    // One more node stands for all the unmatched values, and leads to every variable.
    let (mut moves, free) = (Graph::default(), crowded as u32);
    for node in 0..crowded {
        graph.edges(node).iter().for_each(|&value| moves.add_edge(matching.holders[value as usize].min(free)));
        moves.end_node();
    }
    (0..free).for_each(|node| moves.add_edge(node));
    moves.end_node();
    let components = moves.components();
    for (node, &(_, position)) in narrow.iter().enumerate() {
        for (&value, &holder) in graph.edges(node).iter().zip(moves.edges(node)) {
            if components[holder as usize] != components[node] {
                numbering.value(value).remove_from(store, nodes[node])?;
            }
        }
        let own = numbering.value(matching.values[node]);
        hints[position] = own.inline().unwrap_or(i64::ZERO);
        if components[node] != components[crowded] {
            wide.iter().try_for_each(|&(_, position)| own.remove_from(store, vars[position]))?;
        }
    }
    Ok(())
}

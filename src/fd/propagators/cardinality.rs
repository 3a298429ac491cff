//! How often each of some values occurs among variables that may take no other value.
//!
//! As in SWI-Prolog, one count does not narrow another, and their lower bounds are not in the flow.

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::graph::{Graph, is_affordable};
use crate::fd::int::HUGE;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Stop, Var, ensure};

#[derive(Clone, Debug)]
pub struct Cardinality {
    pub vars: Box<[Var]>,
    /// Each value, in order and once, with the variable that counts it.
    pub counts: Box<[(Int, Var)]>,
    /// Whether it also removes the values that no assignment within the counts' upper bounds uses.
    pub is_thorough: bool,
}

/// An assignment of the open variables to values, each of which has a greatest load.
struct Flow<'a> {
    /// From each open variable to the numbers of its values.
    options: &'a Graph,
    chosen: Vec<usize>,
    /// By value: the variables that have it.
    holders: Vec<Vec<usize>>,
}

impl Flow<'_> {
    /// Takes one variable from `source` and shifts others along a chain, so that a value below its quota gains one.
    /// Fails if there is no such chain.
    fn shift(&mut self, source: usize, quotas: &[usize]) -> Outcome {
        // By value: the variable that would move to it.
        let mut arrivals: Vec<Option<Option<usize>>> = vec![None; self.holders.len()];
        arrivals[source] = Some(None);
        let (mut queue, mut next) = (vec![source], 0);
        let mut value = loop {
            let value = *queue.get(next).ok_or(Stop::Failed)?;
            next += 1;
            if self.holders[value].len() < quotas[value] {
                break value;
            }
            for &var in &self.holders[value] {
                for &option in self.options.edges(var) {
                    if arrivals[option as usize].is_none() {
                        arrivals[option as usize] = Some(Some(var));
                        queue.push(option as usize);
                    }
                }
            }
        };
        while let Some(Some(var)) = arrivals[value] {
            self.holders[value].push(var);
            value = std::mem::replace(&mut self.chosen[var], value);
            self.holders[value].retain(|&holder| holder != var);
        }
        Ok(())
    }
}

impl Cardinality {
    fn number(&self, value: &Int) -> u32 {
        self.counts.partition_point(|(key, _)| key < value) as u32
    }

    /// Removes the values that no assignment uses in which each value is taken by at most its quota of open variables.
    fn prune_by_flow(&self, store: &mut Store, open: &[Var], options: &Graph, quotas: &[usize]) -> Outcome {
        let mut flow = Flow { options, chosen: Vec::new(), holders: vec![Vec::new(); quotas.len()] };
        for var in 0..open.len() {
            let is_full = |value: usize| flow.holders[value].len() >= quotas[value];
            let value = options.edges(var).iter().map(|&value| value as usize).min_by_key(|&value| is_full(value));
            let value = value.ok_or(Stop::Failed)?;
            flow.chosen.push(value);
            flow.holders[value].push(var);
            if flow.holders[value].len() > quotas[value] {
                flow.shift(value, quotas)?;
            }
        }

        // A variable can move from one value to another if the two lie on a cycle. The last node joins the values
        // that have room to those that have a variable to spare.
        let mut moves = Graph::default();
        for (holders, quota) in flow.holders.iter().zip(quotas) {
            holders.iter().flat_map(|&var| options.edges(var)).for_each(|&option| moves.add_edge(option));
            if holders.len() < *quota {
                moves.add_edge(quotas.len() as u32);
            }
            moves.end_node();
        }
        let spare = (0..quotas.len()).filter(|&value| !flow.holders[value].is_empty());
        spare.for_each(|value| moves.add_edge(value as u32));
        moves.end_node();
        let components = moves.components();
        for (at, &var) in open.iter().enumerate() {
            let mut lost =
                options.edges(at).iter().filter(|&&value| components[value as usize] != components[flow.chosen[at]]);
            lost.try_for_each(|&value| self.counts[value as usize].0.remove_from(store, var))?;
        }
        Ok(())
    }
}

impl Propagator for Cardinality {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.vars.iter().for_each(|&var| watch(var, Events::ANY));
        self.counts.iter().for_each(|&(_, count)| watch(count, Events::BOUNDS));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        let counts = self.counts.iter_mut().map(|(_, count)| count);
        self.vars.iter_mut().chain(counts).for_each(|var| *var = rename(*var));
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        if !is_affordable(store, &self.vars) {
            return Ok(Status::Stable);
        }
        let (mut open, mut options, changes) = (Vec::new(), Graph::default(), store.changes);
        // By value: the number of variables that have it, and of those that still may.
        let mut tallies = vec![(0, 0); self.counts.len()];
        for &var in &self.vars {
            if let Some(value) = store.value(var) {
                tallies[self.number(&value) as usize].0 += 1;
                continue;
            }
            if store.domain(var).is_within(HUGE) {
                store.for_each_member(var, |value| options.add_edge(self.number(&value.into())));
            } else {
                store.values(var).members().for_each(|value| options.add_edge(self.number(&value)));
            }
            options.end_node();
            options.edges(open.len()).iter().for_each(|&value| tallies[value as usize].1 += 1);
            open.push(var);
        }
        let mut quotas = Vec::with_capacity(tallies.len());
        for ((value, count), (have, may)) in self.counts.iter().zip(tallies) {
            store.remove_below(*count, have)?;
            store.remove_above(*count, have + may)?;
            let (min, max) = i64::bounds(store, *count);
            quotas.push((max - have) as usize);
            if may > 0 && (max == have || min == have + may) {
                let number = self.number(value);
                for (_, &var) in open.iter().enumerate().filter(|(at, _)| options.edges(*at).contains(&number)) {
                    if max == have { value.remove_from(store, var)? } else { store.fix(var, value)? }
                }
            }
        }
        let least: i64 = self.counts.iter().map(|&(_, count)| store.domain(count).min).sum();
        ensure(least <= self.vars.len() as i64)?;
        if open.is_empty() {
            return Ok(Status::Entailed);
        }
        if self.is_thorough && store.changes == changes {
            self.prune_by_flow(store, &open, &options, &quotas)?;
        }
        Ok(Status::Again)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }

    fn size(&self) -> usize {
        self.vars.len() + self.counts.len()
    }
}

//! A lower bound on the length of a circuit, after Held and Karp.
//!
//! A tour is a tree over all the nodes but the first, with one arc into the first and one out of it. The cheapest such
//! thing is easy to find and is no longer than the shortest tour. Tolls for leaving and entering each node add the
//! same to every tour, and are adjusted to make the cheapest tree more like one.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Outcome, Scalar, Stop, Var, ensure};

/// Costs are multiplied by this, so that tolls can be fine and yet exact.
const SCALE: i64 = 256;
const NO_ARC: i64 = i64::MAX / 4;
const GREATEST_TOLL: i64 = 1 << 48;

/// `length` is at least the cost of the circuit that `successors` form.
#[derive(Clone, Debug)]
pub struct Tour {
    successors: Box<[Var]>,
    /// Row by row, from each node to each.
    costs: Rc<[i64]>,
    length: Var,
    /// By node: for leaving it and for entering it. Only a hint, so backtracking leaves it alone.
    tolls: Box<[[i64; 2]]>,
    /// How many trees the last run made.
    rounds: usize,
}

/// The cheapest tree under some tolls.
struct Tree {
    /// Less the tolls that any tour pays.
    cost: i64,
    /// By node: the arcs that leave it and that enter it, less one.
    excess: Vec<[i64; 2]>,
    /// The nodes in the order in which they joined, each with the node that it joined and what dropping that link saves.
    links: Vec<(usize, usize, i64)>,
}

impl Tour {
    pub const SIZES: RangeInclusive<usize> = 3..=200;

    pub(in crate::fd) fn new(successors: Vec<Var>, costs: Vec<i64>, length: Var) -> Self {
        let costs = costs.into_iter().map(|cost| cost * SCALE).collect();
        Self { tolls: vec![[0; 2]; successors.len()].into(), successors: successors.into(), costs, length, rounds: 0 }
    }

    #[inline]
    fn price(&self, arcs: &[i64], from: usize, to: usize) -> i64 {
        arcs[from * self.tolls.len() + to] + self.tolls[from][0] + self.tolls[to][1]
    }

    /// By Prim's algorithm, with the arcs that are certain taken first. `None` if there is no tree.
    fn cheapest_tree(&self, arcs: &[i64], certain: &[usize]) -> Option<Tree> {
        let count = self.tolls.len();
        let cost = -self.tolls.iter().flatten().sum::<i64>();
        let mut tree = Tree { cost, excess: vec![[-1; 2]; count], links: Vec::with_capacity(count) };
        let take = |tree: &mut Tree, (from, to): (usize, usize)| {
            tree.excess[from][0] += 1;
            tree.excess[to][1] += 1;
            (arcs[from * count + to] != NO_ARC).then(|| tree.cost += self.price(arcs, from, to))
        };
        take(&mut tree, (0, (1..count).min_by_key(|&to| self.price(arcs, 0, to))?))?;
        take(&mut tree, ((1..count).min_by_key(|&from| self.price(arcs, from, 0))?, 0))?;
        // Each node that has not joined, with the price of its best arc and that arc.
        let mut outside: Vec<(usize, i64, (usize, usize))> = (2..count).map(|node| (node, i64::MAX, (0, 0))).collect();
        let mut latest = 1;
        while !outside.is_empty() {
            let mut best = (i64::MAX, 0);
            for (at, (node, price, arc)) in outside.iter_mut().enumerate() {
                for (from, to) in [(latest, *node), (*node, latest)] {
                    let offer = if certain[from] == to { -NO_ARC } else { self.price(arcs, from, to) };
                    if offer < *price {
                        (*price, *arc) = (offer, (from, to));
                    }
                }
                best = best.min((*price, at));
            }
            let (node, price, arc) = outside.swap_remove(best.1);
            take(&mut tree, arc)?;
            tree.links.push((node, arc.0 + arc.1 - node, price));
            latest = node;
        }
        Some(tree)
    }

    /// Moves the tolls against the excess, by enough to gain about `gain`. Says whether there was any.
    fn adjust_tolls(&mut self, tree: &Tree, gain: i64) -> bool {
        // Which way an arc runs matters less than how many a node has, and with symmetric costs it is mere chance.
        let pull = |&[leaving, entering]: &[i64; 2]| [5 * leaving + 3 * entering, 3 * leaving + 5 * entering];
        let slope: i64 = tree.excess.iter().map(|it| pull(it)[0] * it[0] + pull(it)[1] * it[1]).sum();
        for (tolls, pulls) in self.tolls.iter_mut().zip(tree.excess.iter().map(pull)) {
            for (toll, pull) in tolls.iter_mut().zip(pulls) {
                *toll = (*toll + gain * pull / slope.max(1)).clamp(-GREATEST_TOLL, GREATEST_TOLL);
            }
        }
        slope > 0
    }

    /// Removes each arc that would add more than `slack` in place of the dearest link that it makes needless.
    fn remove_dear_arcs(&self, store: &mut Store, arcs: &[i64], tree: &Tree, slack: i64) -> Outcome {
        let count = self.tolls.len();
        let (mut dearest, mut joined) = (vec![-NO_ARC; count * count], vec![1]);
        for &(node, parent, price) in &tree.links {
            for &other in &joined {
                let saving = dearest[parent * count + other].max(price);
                (dearest[node * count + other], dearest[other * count + node]) = (saving, saving);
                for (from, to) in [(node, other), (other, node)] {
                    let var = self.successors[from];
                    if !store.is_fixed(var) && self.price(arcs, from, to) - saving > slack {
                        store.remove(var, to as i64 + 1)?;
                    }
                }
            }
            joined.push(node);
        }
        Ok(())
    }
}

impl Propagator for Tour {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.successors.iter().for_each(|&var| watch(var, Events::ANY));
        watch(self.length, Events::MAX);
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.successors.iter_mut().chain([&mut self.length]).for_each(|var| *var = rename(*var));
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let count = self.tolls.len();
        let (mut arcs, mut certain) = (vec![NO_ARC; count * count], vec![usize::MAX; count]);
        for (from, &var) in self.successors.iter().enumerate() {
            store.for_each_member(var, |to| {
                let at = from * count + to as usize - 1;
                arcs[at] = self.costs[at];
            });
            if store.is_fixed(var) {
                certain[from] = store.domain(var).min as usize - 1;
            }
        }
        let limit = store.domain(self.length).max.max(-(1 << 50)) * SCALE;
        let (rounds, patience) = if self.rounds == 0 { (400, 20) } else { (30, 4) };
        let (mut best, mut best_tolls, mut halvings, mut idle) = (None::<Tree>, self.tolls.clone(), 0, 0);
        for round in 1..=rounds {
            self.rounds = round;
            let tree = self.cheapest_tree(&arcs, &certain).ok_or(Stop::Failed)?;
            ensure(tree.cost <= limit)?;
            let gap = (limit + SCALE - tree.cost).min(tree.cost.abs() / 8 + SCALE).min(GREATEST_TOLL);
            let is_better = best.as_ref().is_none_or(|best| tree.cost > best.cost);
            idle = if is_better { 0 } else { idle + 1 };
            if is_better {
                best_tolls.clone_from(&self.tolls);
            } else if idle % patience == 0 {
                halvings += 1;
            }
            let has_moved = self.adjust_tolls(&tree, (2 * gap) >> halvings);
            best = if is_better { Some(tree) } else { best };
            if !has_moved {
                break;
            }
        }
        self.tolls = best_tolls;
        let Some(tree) = best else { return Ok(Status::Stable) };
        store.remove_below(self.length, tree.cost.div_up(&SCALE))?;
        self.remove_dear_arcs(store, &arcs, &tree, limit - tree.cost).map(|()| Status::Stable)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }

    fn size(&self) -> usize {
        self.costs.len() / 4
    }

    fn effort(&self) -> usize {
        self.size() * (self.rounds + 4)
    }
}

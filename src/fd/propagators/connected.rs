//! Cells of a graph, each 0 or 1, of which those that are 1 form one piece.

use std::rc::Rc;

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::graph::Graph;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Outcome, Var};

#[derive(Clone, Debug)]
pub struct Connected {
    pub cells: Vec<Var>,
    /// It has each edge in both directions.
    pub(in crate::fd) graph: Rc<Graph>,
}

impl Connected {
    /// Each edge once, between positions from 0.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let from = |node: usize| self.graph.edges(node).iter().map(move |&other| (node, other as usize));
        (0..self.cells.len()).flat_map(from).filter(|(node, other)| node < other)
    }
}

/// A cell on the path of a depth-first search.
struct Visit<'a> {
    node: usize,
    neighbours: std::slice::Iter<'a, u32>,
    /// The earliest cell that borders on those that were found from this one.
    earliest: u32,
    /// Whether this cell or one of those is 1.
    is_needed: bool,
}

impl Propagator for Connected {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.cells.iter().for_each(|&var| watch(var, Events::FIXED));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.cells.iter_mut().for_each(|var| *var = rename(*var));
    }

    /// A cell that cannot be reached from a 1 is 0, and one that is the only way between two is 1.
    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        const UNSEEN: u32 = u32::MAX;
        let is_on = |store: &Store, node: usize| store.domain(self.cells[node]).min == 1;
        let is_decided = self.cells.iter().all(|&cell| store.is_fixed(cell));
        let Some(root) = (0..self.cells.len()).find(|&node| is_on(store, node)) else { return Ok(Status::Stable) };
        let visit =
            |node, earliest, is_needed| Visit { node, neighbours: self.graph.edges(node).iter(), earliest, is_needed };
        let (mut order, mut seen, mut path) = (vec![UNSEEN; self.cells.len()], 0, vec![visit(root, 0, true)]);
        order[root] = 0;
        while let Some(mut last) = path.pop() {
            if let Some(next) = last.neighbours.next().map(|&next| next as usize) {
                last.earliest = last.earliest.min(order[next]);
                path.push(last);
                if order[next] == UNSEEN && store.domain(self.cells[next]).max == 1 {
                    seen += 1;
                    order[next] = seen;
                    path.push(visit(next, seen, is_on(store, next)));
                }
            } else if let Some(parent) = path.last_mut() {
                if last.is_needed && last.earliest >= order[parent.node] {
                    store.assign(self.cells[parent.node], 1)?;
                }
                parent.earliest = parent.earliest.min(last.earliest);
                parent.is_needed |= last.is_needed;
            }
        }
        self.cells.iter().zip(order).filter(|it| it.1 == UNSEEN).try_for_each(|(&cell, _)| store.assign(cell, 0))?;
        // One variable may stand for several cells, so a change can lead to more.
        Ok(if is_decided { Status::Entailed } else { Status::Again })
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }

    fn size(&self) -> usize {
        3 * self.cells.len()
    }
}

//! Loops and regions. That one is in a single piece takes too many clauses to say in advance, so each solution that
//! has several pieces is ruled out when it turns up, with all the others that have one of those pieces.

use batsat::Lit;

use super::encode::Encoder;
use super::number::Number;
use crate::fd::graph::Graph;
use crate::fd::propagators::Connected;
use crate::fd::{Constraint, Strength, Var};

/// Some nodes of a solution that are joined to no other.
struct Piece {
    /// That its first node is in the loop or the region.
    is_present: Lit,
    /// The ways in which it could be joined to more.
    exits: Vec<Lit>,
}

impl Encoder {
    /// Adds clauses that the last solution breaks, if it breaks the constraint, and says whether it did.
    pub fn cut(&mut self, constraint: &Constraint) -> bool {
        let pieces = match constraint {
            Constraint::Distinct(it) if it.strength >= Strength::Subcircuit => self.loops(&it.vars, it.strength),
            Constraint::Connected(connected) => self.regions(connected),
            _ => None,
        };
        let Some(pieces) = pieces.filter(|pieces| pieces.len() > 1) else { return false };
        let largest = (0..pieces.len()).max_by_key(|&at| pieces[at].exits.len()).unwrap_or(0);
        for (at, piece) in pieces.iter().enumerate() {
            let other = &pieces[if at == largest { (at + 1) % pieces.len() } else { largest }];
            self.formula.add(piece.exits.iter().copied().chain([!piece.is_present, !other.is_present]));
        }
        true
    }

    fn all_known(&self, vars: &[Var]) -> Option<Vec<Number>> {
        vars.iter().map(|&var| self.known(var).cloned()).collect()
    }

    fn loops(&mut self, successors: &[Var], strength: Strength) -> Option<Vec<Piece>> {
        let numbers = self.all_known(successors)?;
        let next: Vec<usize> = numbers.iter().map(|number| number.value(&self.formula) as usize - 1).collect();
        let (labels, formula) = (Graph::of(next.len(), |node| [next[node]]).components(), &mut self.formula);
        if (0..next.len()).any(|node| labels[next[node]] != labels[node]) {
            // That the successors differ was left out, so they need not form loops.
            return None;
        }
        let piece = |nodes: Vec<usize>| {
            let mut exits = Vec::new();
            for &node in &nodes {
                let outside = numbers[node].values().filter(|&to| labels[to as usize - 1] != labels[node]);
                exits.extend(outside.map(|to| numbers[node].exactly(formula, to)));
            }
            Piece { is_present: !numbers[nodes[0]].exactly(formula, nodes[0] as i64 + 1), exits }
        };
        let groups = grouped(&labels, |node| strength == Strength::Circuit || next[node] != node);
        Some(groups.into_iter().map(piece).collect())
    }

    fn regions(&self, connected: &Connected) -> Option<Vec<Piece>> {
        let cells: Vec<Lit> = self.all_known(&connected.cells)?.iter().map(|cell| cell.at_least(1)).collect();
        let is_on = |node: usize| self.formula.holds(cells[node]);
        let neighbours = |node: usize| connected.graph.edges(node).iter().map(|&other| other as usize);
        let joined = Graph::of(cells.len(), |node| neighbours(node).filter(move |&other| is_on(node) && is_on(other)));
        let piece = |nodes: Vec<usize>| {
            let border = nodes.iter().flat_map(|&node| neighbours(node)).filter(|&other| !is_on(other));
            Piece { is_present: cells[nodes[0]], exits: border.map(|other| cells[other]).collect() }
        };
        Some(grouped(&joined.components(), is_on).into_iter().map(piece).collect())
    }
}

/// The wanted nodes that have each label.
fn grouped(labels: &[u32], is_wanted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); labels.len()];
    (0..labels.len()).filter(|&node| is_wanted(node)).for_each(|node| groups[labels[node] as usize].push(node));
    groups.retain(|nodes| !nodes.is_empty());
    groups
}

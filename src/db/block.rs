//! Reading terms in a flat block of cells: a stored clause, or the heap itself.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::atom::known;
use crate::term::{Cell, Compound, tag};

#[derive(Clone, Copy)]
pub struct Block<'a>(pub &'a [Cell]);

impl Block<'_> {
    #[inline]
    pub fn deref(self, mut cell: Cell) -> Cell {
        while cell.is_var() && self.0[cell.index()] != cell {
            cell = self.0[cell.index()];
        }
        cell
    }

    /// The dereferenced cell at a position.
    #[inline]
    pub fn get(self, position: usize) -> Cell {
        self.deref(self.0[position])
    }

    /// The functor of a dereferenced compound, or else the cell itself.
    #[inline]
    pub fn key(self, cell: Cell) -> Cell {
        match cell.tag() {
            tag::STRUCT => self.0[cell.index()],
            tag::LIST => Cell::CONS,
            _ => cell,
        }
    }

    /// A dereferenced compound or atom as a name and the positions of its arguments.
    #[inline]
    pub fn callable(self, cell: Cell) -> Option<Compound> {
        match cell.tag() {
            tag::LIST => Some(Compound { name: known::CONS, arity: 2, first: cell.index() }),
            tag::STRUCT => {
                let functor = self.0[cell.index()];
                Some(Compound { name: functor.name(), arity: functor.arity(), first: cell.index() + 1 })
            }
            _ => cell.as_atom().map(|name| Compound { name, arity: 0, first: 0 }),
        }
    }

    /// The hash that `hash_ground` makes by itself.
    pub fn ground_hash(self, term: Cell, cells: usize) -> Option<u64> {
        let mut hasher = FxHasher::default();
        self.hash_ground(term, cells, &mut hasher).map(|()| hasher.finish())
    }

    /// Feeds the first cells of a term, depth first, to the hasher. `None` if one of them is a variable.
    pub fn hash_ground(self, term: Cell, cells: usize, hasher: &mut FxHasher) -> Option<()> {
        let mut pending: smallvec::SmallVec<[(usize, usize); 16]> = smallvec::SmallVec::new();
        let (mut cell, mut next, mut end) = (self.deref(term), 0, 0);
        for _ in 0..cells {
            if cell.is_var() {
                return None;
            }
            hasher.write_u64(self.key(cell).0);
            if let Some(compound) = self.callable(cell).filter(|compound| compound.arity > 0) {
                if next < end {
                    pending.push((next, end));
                }
                (next, end) = (compound.first, compound.first + compound.arity);
            } else if next == end {
                let Some(range) = pending.pop() else { break };
                (next, end) = range;
            }
            cell = self.get(next);
            next += 1;
        }
        Some(())
    }

    /// Whether calling a term runs the same goals whatever its variables are bound to by then. A variable among the
    /// goals of a control construct might be a cut, or the condition of an if-then-else.
    pub fn is_fixed_goal(self, term: Cell) -> bool {
        let mut pending: smallvec::SmallVec<[Cell; 16]> = smallvec::smallvec![term];
        while let Some(cell) = pending.pop() {
            let Some(goal) = self.callable(cell) else { return cell == term };
            match (goal.name, goal.arity) {
                (known::COMMA | known::SEMICOLON | known::BAR | known::ARROW | known::SOFT_ARROW, 2)
                | (known::NOT_PROVABLE, 1) => pending.extend_from_slice(&self.0[goal.first..][..goal.arity]),
                (known::COLON, 2) if cell != term => pending.push(self.0[goal.first + 1]),
                (known::COLON, 2) if self.0[goal.first + 1].is_compound() => pending.push(self.0[goal.first + 1]),
                _ => {}
            }
        }
        true
    }

    /// Shows each occurrence of a variable in a term with no sharing.
    pub fn each_variable(self, term: Cell, mut visit: impl FnMut(Cell)) {
        let mut pending: smallvec::SmallVec<[Cell; 16]> = smallvec::smallvec![term];
        while let Some(cell) = pending.pop() {
            if cell.is_var() {
                visit(cell);
            } else if let Some(compound) = self.callable(cell) {
                pending
                    .extend(self.0[compound.first..][..compound.arity].iter().copied().filter(|arg| !arg.is_atomic()));
            }
        }
    }
}

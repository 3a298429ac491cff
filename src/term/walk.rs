//! Walks over one term: its variables, and whether it is ground or cyclic.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cell::Cell;
use super::heap::Heap;

/// Keeps a walk from repeating itself. It starts to remember only after many steps, so ordinary terms pay nothing.
pub struct Visits {
    free_steps: usize,
    seen: Vec<u64>,
    cells: usize,
}

impl Visits {
    pub fn new(heap: &Heap) -> Self {
        Self { free_steps: 1024 + heap.top() / 64, seen: Vec::new(), cells: heap.top() }
    }

    /// False if the compound at this index is known to have been entered before.
    #[inline]
    pub fn enter(&mut self, index: usize) -> bool {
        if self.free_steps > 0 {
            self.free_steps -= 1;
            return true;
        }
        if self.seen.len() <= index / 64 {
            self.seen.resize(self.cells.max(index) / 64 + 1, 0);
        }
        let word = &mut self.seen[index / 64];
        let new = *word >> (index % 64) & 1 == 0;
        *word |= 1 << (index % 64);
        new
    }
}

/// Like `Visits`, for a walk over two terms side by side.
pub(super) struct PairVisits {
    free_steps: usize,
    seen: Option<FxHashSet<(u32, u32)>>,
}

impl PairVisits {
    #[inline(always)]
    pub fn new(heap: &Heap) -> Self {
        Self { free_steps: heap.top().min(1 << 22), seen: None }
    }

    #[inline(always)]
    pub fn enter(&mut self, left: Cell, right: Cell) -> bool {
        if self.free_steps > 0 {
            self.free_steps -= 1;
            return true;
        }
        self.remember(left, right)
    }

    #[cold]
    fn remember(&mut self, left: Cell, right: Cell) -> bool {
        self.seen.get_or_insert_default().insert((left.index() as u32, right.index() as u32))
    }
}

impl Heap {
    /// Shows each occurrence of a variable to `visit`, depth first and left to right. Shared parts may be skipped.
    /// If `visit` continues with a term, that term is walked too.
    fn walk_variables(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<(), Option<Cell>>,
    ) -> ControlFlow<()> {
        let mut visits = Visits::new(self);
        let mut pending: SmallVec<[(usize, usize); 16]> = SmallVec::new();
        let (mut next, mut end) = (0, 0);
        let mut cell = term;
        loop {
            cell = self.deref(cell);
            if cell.is_var() {
                if let Some(more) = visit(cell)? {
                    cell = more;
                    continue;
                }
            } else if let Some(compound) = self.as_compound(cell).filter(|_| visits.enter(cell.index())) {
                if next < end {
                    pending.push((next, end));
                }
                (next, end) = (compound.first, compound.first + compound.arity);
            }
            if next == end {
                let Some(range) = pending.pop() else { return ControlFlow::Continue(()) };
                (next, end) = range;
            }
            cell = self.at(next);
            next += 1;
        }
    }

    /// Whether the term has a variable that passes the test.
    pub fn any_variable(&self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        self.walk_variables(term, |var| if test(var) { ControlFlow::Break(()) } else { ControlFlow::Continue(None) })
            .is_break()
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.any_variable(term, |_| true)
    }

    /// The distinct variables, in order of first occurrence.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        self.any_variable(term, |var| {
            if seen.insert(var) {
                found.push(var);
            }
            false
        });
        found
    }

    /// The distinct attributed variables, including those inside attributes.
    pub fn attributed_variables(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let _ = self.walk_variables(term, |var| {
            ControlFlow::Continue((var.is_attributed() && seen.insert(var)).then(|| {
                found.push(var);
                self.attributes(var)
            }))
        });
        found
    }

    /// The compounds that contain themselves, one for each cycle, in the order in which a walk closes the cycles.
    pub fn cycles(&self, term: Cell) -> Vec<Cell> {
        let mut found = Vec::new();
        if self.is_small_tree(term) {
            return found;
        }
        // True while a compound is on the path from the root and has not been reported.
        let mut open: FxHashMap<Cell, bool> = FxHashMap::default();
        let mut path = vec![(self.deref(term), 0)];
        open.insert(path[0].0, true);
        while let Some((cell, position)) = path.pop() {
            let Some(compound) = self.as_compound(cell).filter(|compound| position < compound.arity) else {
                open.insert(cell, false);
                continue;
            };
            path.push((cell, position + 1));
            let child = self.arg(compound, position);
            if child.is_compound() {
                match open.get_mut(&child) {
                    Some(on_path) => found.extend(std::mem::take(on_path).then_some(child)),
                    None => {
                        open.insert(child, true);
                        path.push((child, 0));
                    }
                }
            }
        }
        found
    }

    pub fn is_cyclic(&self, term: Cell) -> bool {
        !self.cycles(term).is_empty()
    }

    /// Whether the term, with its sharing spelled out, is no larger than the heap. Such a term has no cycle.
    fn is_small_tree(&self, term: Cell) -> bool {
        let mut budget = self.top().min(1 << 23);
        let mut pending: SmallVec<[Cell; 32]> = smallvec::smallvec![term];
        while let Some(cell) = pending.pop() {
            if let Some(compound) = self.as_compound(cell) {
                let Some(left) = budget.checked_sub(compound.arity) else { return false };
                budget = left;
                pending.extend(self.args(compound).iter().rev().copied().filter(|arg| !arg.is_atomic()));
            }
        }
        true
    }
}

//! Walks over one term: its variables, and whether it is ground or cyclic.

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cell::Cell;
use super::heap::Heap;
use super::visits::Visits;

impl Heap {
    /// Shows each occurrence of a variable to `visit`, depth first and left to right. Shared parts may be skipped.
    /// If `visit` continues with a term, that term is walked too.
    fn walk_variables(
        &self,
        term: Cell,
        visits: &mut Visits,
        mut visit: impl FnMut(Cell) -> ControlFlow<(), Option<Cell>>,
    ) -> ControlFlow<()> {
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
        let visit = |var| if test(var) { ControlFlow::Break(()) } else { ControlFlow::Continue(None) };
        self.walk_variables(term, &mut Visits::new(), visit).is_break()
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.any_variable(term, |_| true)
    }

    /// The distinct variables, in order of first occurrence.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        /// So few are quicker to search than to hash.
        const FEW: usize = 16;
        let (mut found, mut seen, mut end) = (Vec::new(), FxHashSet::default(), 0);
        self.any_variable(term, |var| {
            // Variables mostly come in the order of their cells, and one past all the others needs no search.
            let is_known = var.index() < end
                && if found.len() <= FEW {
                    found.contains(&var)
                } else {
                    seen.extend(found[seen.len()..].iter().copied());
                    seen.contains(&var)
                };
            if !is_known {
                found.push(var);
                end = end.max(var.index() + 1);
            }
            false
        });
        found
    }

    /// The distinct attributed variables, including those inside attributes.
    pub fn attributed_variables(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let _ = self.walk_variables(term, &mut Visits::new(), |var| {
            ControlFlow::Continue((var.is_attributed() && seen.insert(var)).then(|| {
                found.push(var);
                self.attributes(var)
            }))
        });
        found
    }

    /// The compounds that contain themselves, one for each cycle, in the order in which a walk closes the cycles.
    pub fn cycles(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut visits) = (Vec::new(), Visits::new());
        let _ = self.walk_variables(term, &mut visits, |_| ControlFlow::Continue(None));
        if !visits.has_repeated() {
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
}

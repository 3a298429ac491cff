//! Copying terms off the heap and back.
//!
//! A copy is a flat block of cells whose pointers count from the start of the block, so loading it is one pass.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cell::{Cell, kind, tag};
use super::heap::Heap;
use super::room::{can_allocate, make_room};
use super::stored::Stored;

/// A copy as a tree that has grown by this many cells starts again, and keeps its sharing.
const TREE_CELLS: usize = 1 << 21;
/// A copy up to this size is made in a reused buffer, so that it allocates once.
const SCRATCH_CELLS: usize = 1 << 10;

/// What a copy does with attributed variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attributes {
    Drop,
    /// Keeps the `att/3` chains. Solver variables are never copied.
    Keep,
}

/// What a pass does when it meets a compound for the second time.
const COPY_AGAIN: u8 = 0;
const GIVE_UP: u8 = 1;
const SHARE: u8 = 2;

/// What a copy met on its way.
#[derive(Clone, Copy, Default)]
pub struct Copied {
    pub variables: bool,
    pub constrained: bool,
    /// The copy may have shared or cyclic parts.
    pub shared: bool,
}

impl Heap {
    /// Copies a term off the heap, without attributes.
    pub fn store(&mut self, term: Cell) -> Stored {
        self.store_with(term, Attributes::Drop).0
    }

    pub fn store_with(&mut self, term: Cell, attributes: Attributes) -> (Stored, Copied) {
        let mut cells = std::mem::take(&mut self.scratch);
        cells.push(term);
        let copied = self.export(&mut cells, 0, attributes);
        if cells.len() > SCRATCH_CELLS {
            return (Stored { cells: cells.into() }, copied);
        }
        let stored = Stored { cells: cells[..].into() };
        cells.clear();
        self.scratch = cells;
        (stored, copied)
    }

    /// A new copy of a stored term.
    pub fn load(&mut self, stored: &Stored) -> Cell {
        self.import(&stored.cells)
    }

    /// A copy with new variables and no attributes.
    pub fn copy_plain(&mut self, term: Cell) -> Cell {
        self.copy_plain_except(term, &[])
    }

    /// Like `copy_plain`, but the `kept` variables, and the parts that have no others, are not copied.
    pub fn copy_plain_except(&mut self, term: Cell, kept: &[Cell]) -> Cell {
        kept.iter().for_each(|var| self.set(var.index(), Cell::constant(kind::MARK, var.index() as u32)));
        let copy = self.copy_sharing_ground(term, Attributes::Drop).unwrap_or(term);
        kept.iter().for_each(|&var| self.set(var.index(), var));
        copy
    }

    /// A copy that shares the parts with no variables. `None` if the term has attributes to keep.
    pub fn copy_sharing_ground(&mut self, term: Cell, attributes: Attributes) -> Option<Cell> {
        self.copy_on_heap::<GIVE_UP>(term, attributes).or_else(|| self.copy_on_heap::<SHARE>(term, attributes))
    }

    /// Each compound is copied, and taken back if it proves ground.
    fn copy_on_heap<const REPEAT: u8>(&mut self, term: Cell, attributes: Attributes) -> Option<Cell> {
        /// A compound being copied into `hole`. `next` is the position of the argument of its copy to do next.
        #[derive(Clone, Copy)]
        struct Open {
            original: Cell,
            hole: u32,
            next: u32,
            end: u32,
            occurrences_before: u32,
        }
        let root = self.top();
        self.push(term);
        self.met.clear(root);
        self.ground.clear(root);
        let mut copies: FxHashMap<Cell, Cell> = FxHashMap::default();
        let (mut marked, mut occurrences): (SmallVec<[Cell; 8]>, u32) = (SmallVec::new(), 0);
        let mut outer: SmallVec<[Open; 16]> = SmallVec::new();
        let mut open = Open { original: term, hole: 0, next: root as u32, end: root as u32 + 1, occurrences_before: 0 };
        let is_copied = loop {
            if open.next == open.end {
                let Some(parent) = outer.pop() else { break true };
                if occurrences == open.occurrences_before {
                    self.cells.truncate(self.at(open.hole as usize).index());
                    self.set(open.hole as usize, open.original);
                    self.ground.insert(open.original.index());
                }
                open = parent;
                continue;
            }
            let (hole, cell) = (open.next as usize, self.deref(self.at(open.next as usize)));
            open.next += 1;
            let copy = if cell.is_compound() && !self.met.insert(cell.index()) {
                if self.ground.contains(cell.index()) {
                    cell
                } else {
                    let Some(&copy) = copies.get(&cell) else { break false };
                    occurrences += 1;
                    copy
                }
            } else if cell.is_compound() {
                let (start, size) = (self.top(), if cell.is_cons() { 2 } else { self.at(cell.index()).arity() + 1 });
                let has_room = outer.len() < outer.capacity() || can_allocate(2 * size_of_val(&outer[..]));
                if !has_room || !make_room(&mut self.cells, size) || (REPEAT == SHARE && !can_grow(&copies)) {
                    self.is_exhausted = true;
                    break false;
                }
                self.cells.extend_from_within(cell.index()..cell.index() + size);
                outer.push(open);
                let (next, end) = (start as u32, (start + size) as u32);
                open = Open { original: cell, hole: hole as u32, next, end, occurrences_before: occurrences };
                if REPEAT == SHARE {
                    copies.insert(cell, Cell::pointer(cell.tag(), start));
                }
                Cell::pointer(cell.tag(), start)
            } else if cell.is_var() {
                if cell.is_attributed() && attributes == Attributes::Keep {
                    break false;
                }
                occurrences += 1;
                marked.push(cell);
                self.set(cell.index(), Cell::constant(kind::MARK, hole as u32));
                Cell::reference(hole)
            } else if cell.kind() == kind::MARK {
                occurrences += u32::from(cell.id() as usize >= root);
                Cell::reference(cell.id() as usize)
            } else {
                cell
            };
            self.set(hole, copy);
        };
        marked.into_iter().for_each(|var| self.set(var.index(), var));
        let copy = is_copied.then(|| self.at(root));
        if !is_copied {
            self.cells.truncate(root);
        }
        copy
    }

    /// Copies a block onto the heap and returns its first cell.
    #[inline]
    pub fn import(&mut self, block: &[Cell]) -> Cell {
        let base = self.top();
        if !block[0].is_atomic() {
            self.extend(block.iter().map(|cell| cell.shifted(base)));
        }
        block[0].shifted(base)
    }

    /// Replaces the heap term in `block[root]` by a copy with the same sharing, whose cells are appended to the block.
    #[inline]
    pub fn export(&mut self, block: &mut Vec<Cell>, root: usize, attributes: Attributes) -> Copied {
        self.export_first::<GIVE_UP>(block, root, attributes, usize::MAX)
    }

    /// Like `export` of a block's only cell, with no attributes. Shared parts are spelled out unless that is far larger.
    #[inline]
    pub fn export_as_tree(&mut self, block: &mut Vec<Cell>) -> Copied {
        self.export_first::<COPY_AGAIN>(block, 0, Attributes::Drop, self.top().min(TREE_CELLS) + 8)
    }

    /// Tries a quick pass, and then one that keeps track of sharing.
    #[inline]
    fn export_first<const REPEAT: u8>(
        &mut self,
        block: &mut Vec<Cell>,
        root: usize,
        attributes: Attributes,
        limit: usize,
    ) -> Copied {
        let (term, start) = (self.deref(block[root]), block.len());
        block[root] = term;
        if term.is_atomic() {
            return Copied::default();
        }
        self.export_within::<REPEAT>(block, root, attributes, limit).unwrap_or_else(|| {
            block.truncate(start);
            block[root] = term;
            self.export_within::<SHARE>(block, root, attributes, usize::MAX).unwrap_or_else(|| {
                self.is_exhausted = true;
                block.truncate(start);
                block.shrink_to_fit();
                block[root] = Cell::pointer(tag::LIST, start);
                block.extend([Cell::NIL; 2]);
                Copied::default()
            })
        })
    }

    /// A breadth-first copy: the block itself is the queue of cells still to be translated.
    fn export_within<const REPEAT: u8>(
        &mut self,
        block: &mut Vec<Cell>,
        root: usize,
        attributes: Attributes,
        limit: usize,
    ) -> Option<Copied> {
        let mut copied = Copied { shared: REPEAT == SHARE, ..Copied::default() };
        if REPEAT == GIVE_UP {
            self.met.clear(self.cells.len());
        }
        let mut copies: FxHashMap<Cell, Cell> = FxHashMap::default();
        let mut marked: SmallVec<[Cell; 8]> = SmallVec::new();
        let (mut position, mut next) = (root, block.len());
        while position < block.len() && (REPEAT != COPY_AGAIN || block.len() <= limit) {
            let cell = self.deref(block[position]);
            block[position] = if cell.kind() == kind::MARK {
                Cell::reference(cell.id() as usize)
            } else if cell.is_atomic() {
                cell
            } else if cell.is_var() {
                let mut home = position;
                if cell.is_attributed() && attributes == Attributes::Keep {
                    copied.constrained |= self.constraint(cell).is_some();
                    if self.attributes(cell) != Cell::NIL {
                        home = block.len();
                        block.extend([Cell::constant(kind::SOLVER_VAR, 0), self.attributes(cell), Cell::NIL]);
                    }
                }
                marked.push(cell);
                self.set(cell.index(), Cell::constant(kind::MARK, home as u32));
                Cell::reference(home)
            } else if REPEAT == GIVE_UP && !self.met.insert(cell.index()) {
                break;
            } else if REPEAT == SHARE
                && let Some(&copy) = copies.get(&cell)
            {
                copy
            } else {
                let copy = Cell::pointer(cell.tag(), block.len());
                let size = if cell.is_cons() { 2 } else { self.at(cell.index()).arity() + 1 };
                if !make_room(block, size) || (REPEAT == SHARE && !can_grow(&copies)) {
                    break;
                }
                if cell.is_cons() {
                    // A copy of a known size needs no call.
                    block.extend_from_slice(&self.pair(cell.index()));
                } else {
                    block.extend_from_slice(self.slice(cell.index(), size));
                }
                if REPEAT == SHARE {
                    copies.insert(cell, copy);
                }
                copy
            };
            // The placeholder kept the scan from taking a new attributed variable for a heap pointer.
            if cell.kind() == kind::SOLVER_VAR {
                block[position] = Cell::pointer(tag::ATTRIBUTED, position);
            }
            position = next;
            next += 1;
        }
        copied.variables = !marked.is_empty();
        for &var in &marked {
            self.set(var.index(), var);
        }
        (position >= block.len()).then_some(copied)
    }
}

/// Whether there is memory for one more entry.
#[inline]
fn can_grow(copies: &FxHashMap<Cell, Cell>) -> bool {
    copies.len() < copies.capacity() || can_allocate(copies.len() * 40)
}

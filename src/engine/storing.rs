//! Copies of terms that outlive backtracking, with their attributes and constraints: single terms and solution bags.

use super::Machine;
use crate::atom::{Marks, known};
use crate::error::{Error, Result};
use crate::term::{Attributes, Cell, Stored, make_room, tag};

/// The solutions found so far, as a list in stored form. Cell 0 is its root.
struct Bag {
    cells: Vec<Cell>,
    /// The position of the list's open end.
    end: usize,
    /// The positions of the lists of constraints to post again.
    constraints: Vec<usize>,
    /// The number of choicepoints when it was opened.
    height: usize,
}

/// The bags of the `findall/3` calls that are running, innermost last.
#[derive(Default)]
pub struct Bags {
    open: Vec<Bag>,
    /// The buffer of a small bag that was closed, for the next one.
    spare: Vec<Cell>,
    cells: usize,
}

impl Bags {
    pub(super) fn bytes(&self) -> usize {
        self.cells * size_of::<Cell>() + size_of_val(&self.open[..])
    }

    pub(super) fn abandon_above(&mut self, index: usize) {
        while let Some(bag) = self.open.pop_if(|bag| bag.height > index) {
            self.cells -= bag.cells.len();
        }
    }

    /// Whether a bag was opened with at least `height` choicepoints.
    pub(super) fn is_open_above(&self, height: usize) -> bool {
        self.open.last().is_some_and(|bag| bag.height >= height)
    }

    pub(super) fn mark_atoms(&self, marks: &mut Marks) {
        self.open.iter().flat_map(|bag| &bag.cells).for_each(|cell| cell.mark(marks));
    }
}

/// Only a program that calls the builtins of `findall/3` by itself finds no bag.
fn no_bag() -> Error {
    Error::existence("findall_context", "bag")
}

impl Machine {
    /// Copies a term off the heap with its attributes, and the goals that post its constraints.
    pub fn store(&mut self, term: Cell) -> Stored {
        let (stored, copied) = self.heap.store_with(term, Attributes::Keep);
        if !copied.constrained {
            return stored;
        }
        let both = self.with_constraints(term);
        self.heap.store_with(both, Attributes::Keep).0
    }

    /// A new copy of what `store` kept. Its constraints are posted when the running builtin returns.
    pub fn load(&mut self, stored: &Stored) -> Cell {
        self.load_cells(&stored.cells)
    }

    pub fn load_cells(&mut self, cells: &[Cell]) -> Cell {
        if !self.heap.make_room(cells.len()) {
            self.heap.is_exhausted = true;
            return self.heap.new_cons(Cell::NIL, Cell::NIL);
        }
        let copy = self.heap.import(cells);
        self.constrain_copy(copy)
    }

    /// The second half of `load`, for a copy that is on the heap already.
    pub fn constrain_copy(&mut self, copy: Cell) -> Cell {
        let Some([term, goals]) = self.heap.args_of(copy, known::CONSTRAINED) else { return copy };
        self.repost(goals);
        term
    }

    /// A copy of a term with new variables, which have the same attributes and constraints.
    /// With `share_ground`, parts with no variables are usually not copied.
    pub fn copy(&mut self, term: Cell, share_ground: bool) -> Result<Cell> {
        if share_ground && let Some(copy) = self.heap.copy_sharing_ground(term, Attributes::Keep) {
            return Ok(copy);
        }
        let mut cells = std::mem::take(&mut self.bags.spare);
        cells.clear();
        cells.push(term);
        let copied = self.heap.export(&mut cells, 0, Attributes::Keep);
        self.reserve(0)?;
        let copy = if copied.constrained {
            let stored = self.store(term);
            self.load(&stored)
        } else if share_ground && !copied.variables {
            term
        } else {
            self.reserve(size_of_val(&cells[..]))?;
            self.heap.import(&cells)
        };
        self.keep_spare(cells);
        Ok(copy)
    }

    /// Makes a term, or a copy of it, survive backtracking.
    pub fn keep(&mut self, term: Cell, copy: bool) -> Result<Cell> {
        if term.is_atomic() {
            return Ok(term);
        }
        let kept = if copy { self.copy(term, false)? } else { term };
        self.heap.freeze();
        Ok(kept)
    }

    fn keep_spare(&mut self, cells: Vec<Cell>) {
        if cells.capacity() <= 1 << 16 {
            self.bags.spare = cells;
        }
    }

    /// The term together with the goals that post its constraints.
    pub fn with_constraints(&mut self, term: Cell) -> Cell {
        let goals = self.constraint_goals(term);
        let goals = self.heap.new_list(goals);
        self.heap.new_compound(known::CONSTRAINED, &[term, goals])
    }

    fn repost(&mut self, goals: Cell) {
        let goal = self.heap.new_named("$call_each", &[goals]);
        self.schedule(goal);
    }

    pub fn open_bag(&mut self) {
        let mut cells = std::mem::take(&mut self.bags.spare);
        cells.clear();
        cells.push(Cell::NIL);
        self.bags.cells += 1;
        self.bags.open.push(Bag { cells, end: 0, constraints: Vec::new(), height: self.control.choices.len() });
    }

    pub fn add_to_bag(&mut self, term: Cell) -> Result<()> {
        let bag = self.bags.open.last_mut().ok_or_else(no_bag)?;
        let head = bag.cells.len();
        if !make_room(&mut bag.cells, 2) {
            return Err(Error::out_of_memory());
        }
        bag.cells[bag.end] = Cell::pointer(tag::LIST, head);
        bag.cells.extend([term, Cell::NIL]);
        bag.end = head + 1;
        if self.heap.export(&mut bag.cells, head, Attributes::Keep).constrained {
            self.add_constrained(term, head);
        }
        let added = self.bags.open.last().map_or(0, |bag| bag.cells.len() - head);
        self.bags.cells += added;
        self.reserve(added * size_of::<Cell>())
    }

    /// Copies the newest solution again, together with its constraints.
    #[cold]
    fn add_constrained(&mut self, term: Cell, head: usize) {
        let both = self.with_constraints(term);
        let Some(bag) = self.bags.open.last_mut() else { return };
        bag.cells.truncate(head + 2);
        bag.cells[head] = both;
        self.heap.export(&mut bag.cells, head, Attributes::Keep);
        let functor = bag.cells[head].index();
        bag.cells[head] = Cell::reference(functor + 1);
        bag.constraints.push(functor + 2);
    }

    /// The list of the innermost bag's solutions, ending in `tail`.
    pub fn close_bag(&mut self, tail: Cell) -> Result<Cell> {
        let bag = self.bags.open.pop().ok_or_else(no_bag)?;
        self.bags.cells -= bag.cells.len();
        if bag.end == 0 {
            self.keep_spare(bag.cells);
            return Ok(tail);
        }
        if !self.heap.make_room(bag.cells.len()) {
            return Err(Error::out_of_memory());
        }
        let base = self.heap.top();
        let list = self.heap.import(&bag.cells);
        self.heap.set(base + bag.end, tail);
        bag.constraints.iter().for_each(|&goals| self.repost(self.heap.at(base + goals)));
        self.keep_spare(bag.cells);
        Ok(list)
    }
}

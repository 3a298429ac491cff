//! What backtracking does not undo: global variables, and cells that are overwritten for good. A checkpoint undoes both.

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::heap::{Checkpoint, Heap};
use crate::atom::known;

/// The value of a global variable that has none. No term is a bare functor cell.
const UNSET: Cell = Cell::functor(known::NIL, 0);
/// A global variable that can be backtracked holds its value in a term with this functor, whose argument is trailed.
const BOX: Cell = Cell::functor(known::NIL, 1);

impl Heap {
    /// Makes a global variable with no value, and returns its slot.
    pub fn new_global(&mut self) -> usize {
        self.globals.push(UNSET);
        self.globals.len() - 1
    }

    /// Adds global variables with no value until there are `count`.
    pub(super) fn have_globals(&mut self, count: usize) {
        self.globals.resize(count, UNSET);
    }

    pub fn global(&self, slot: usize) -> Option<Cell> {
        let value = self.box_of(self.globals[slot]).map_or(self.globals[slot], |place| self.at(place));
        (value != UNSET).then_some(value)
    }

    /// Sets a global variable for good. The value must be atomic or frozen.
    pub fn set_global(&mut self, slot: usize, value: Option<Cell>) {
        let value = value.unwrap_or(UNSET);
        self.globals[slot] = if self.box_of(value).is_some() { self.new_box(value) } else { value };
    }

    /// Sets a global variable until backtracking.
    pub fn assign_global(&mut self, slot: usize, value: Cell) {
        if self.box_of(self.globals[slot]).is_none() {
            self.globals[slot] = self.new_box(self.globals[slot]);
        }
        self.assign(self.globals[slot].index() + 1, value);
    }

    fn box_of(&self, cell: Cell) -> Option<usize> {
        (cell.is_compound() && self.key(cell) == BOX).then(|| cell.index() + 1)
    }

    fn new_box(&mut self, value: Cell) -> Cell {
        let boxed = self.new_compound(BOX.name(), &[value]);
        self.freeze();
        boxed
    }

    pub fn checkpoint(&mut self) {
        let (globals, occurs_check) = (self.globals.clone(), self.occurs_check);
        self.checkpoints.push(Checkpoint { globals, originals: FxHashMap::default(), occurs_check });
    }

    pub fn checkpoint_count(&self) -> usize {
        self.checkpoints.len()
    }

    /// Notes what a cell held at a checkpoint, which was made when the trail had `trail_top` entries.
    pub fn keep_original(&mut self, level: usize, index: usize, trail_top: usize) {
        self.checkpoints[level].originals.entry(index).or_insert_with(|| {
            let first_change = self.trail.iter().skip(trail_top).find(|change| change.place == index);
            first_change.map_or(self.cells[index], |change| change.old)
        });
    }

    /// Goes back to the newest checkpoint, once backtracking has.
    pub fn roll_back(&mut self) {
        let Some(checkpoint) = self.checkpoints.pop() else { return };
        let count = std::mem::replace(&mut self.globals, checkpoint.globals).len();
        self.have_globals(count);
        self.occurs_check = checkpoint.occurs_check;
        self.note_overwrite(0);
        for (index, original) in checkpoint.originals {
            self.cells[index] = original;
        }
    }

    /// The terms that global variables and checkpoints hold.
    pub(super) fn lasting_terms(&self) -> impl Iterator<Item = &Cell> {
        self.globals.iter().chain(self.checkpoints.iter().flat_map(Checkpoint::terms))
    }
}

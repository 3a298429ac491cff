//! A heap that is put aside while another one is in use. The two share their constants.

use std::mem::swap;

use super::cell::Cell;
use super::heap::{Change, Checkpoint, Heap, Outside};
use crate::atom::Marks;

#[derive(Default)]
pub struct ParkedHeap {
    cells: Vec<Cell>,
    trail: Vec<Change>,
    boundary: usize,
    floor: usize,
    outside: Outside,
    globals: Vec<Cell>,
    checkpoints: Vec<Checkpoint>,
}

impl ParkedHeap {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.trail[..])
    }

    pub fn mark_atoms(&self, marks: &mut Marks) {
        let old_values = self.trail.iter().map(|change| &change.old);
        let saved = self.checkpoints.iter().flat_map(Checkpoint::terms);
        self.cells.iter().chain(old_values).chain(&self.globals).chain(saved).for_each(|cell| cell.mark(marks));
    }
}

impl Heap {
    /// Each heap has its own values for the global variables.
    pub fn swap(&mut self, other: &mut ParkedHeap) {
        let global_count = self.globals.len();
        swap(&mut self.cells, &mut other.cells);
        swap(&mut self.trail, &mut other.trail);
        swap(&mut self.boundary, &mut other.boundary);
        swap(&mut self.floor, &mut other.floor);
        swap(&mut self.outside, &mut other.outside);
        swap(&mut self.globals, &mut other.globals);
        swap(&mut self.checkpoints, &mut other.checkpoints);
        self.have_globals(global_count);
        self.note_overwrite(0);
    }
}

//! A term that is kept outside the heap.

use super::cell::Cell;
use crate::atom::Marks;

/// Its first cell is the root.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored {
    pub cells: Box<[Cell]>,
}

/// Lets a table of stored terms be searched without making one.
impl std::borrow::Borrow<[Cell]> for Stored {
    fn borrow(&self) -> &[Cell] {
        &self.cells
    }
}

impl Stored {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.cells) + 32
    }

    pub fn mark_atoms(&self, marks: &mut Marks) {
        self.cells.iter().for_each(|cell| cell.mark(marks));
    }
}

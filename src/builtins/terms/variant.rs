//! The variant form of a term: a stored copy that is equal to another exactly if the two terms are variants.

use rustc_hash::FxHashMap;

use crate::engine::Machine;
use crate::error::{Error, Result};
use crate::term::{Cell, Stored};

/// The variant form of a term, which must be acyclic and have no attributed variables.
pub fn variant_form(m: &mut Machine, term: Cell) -> Result<Stored> {
    let mut cells = Vec::with_capacity(16);
    cells.push(term);
    let copied = m.heap.export_as_tree(&mut cells);
    if copied.variables && m.heap.any_variable(term, Cell::is_attributed) {
        return Err(Error::wrong_type("free_of_attvar", term));
    }
    if copied.shared {
        cells = spelled_out(m, term)?;
    }
    m.reserve(size_of_val(&cells[..]))?;
    Ok(Stored { cells: cells.as_slice().into() })
}

/// Copies a term in the layout of `Heap::export` but without sharing, since that differs between equal terms.
#[cold]
fn spelled_out(m: &mut Machine, term: Cell) -> Result<Vec<Cell>> {
    if m.heap.is_cyclic(term) {
        return Err(Error::wrong_type("acyclic_term", term));
    }
    let (mut cells, mut homes, mut position) = (vec![term], FxHashMap::default(), 0);
    while let Some(&cell) = cells.get(position) {
        let cell = m.heap.deref(cell);
        cells[position] = if cell.is_var() {
            Cell::reference(*homes.entry(cell).or_insert(position))
        } else if let Some(compound) = m.heap.as_compound(cell) {
            let (start, size) = (cells.len(), compound.first + compound.arity - cell.index());
            if start + size > cells.capacity() {
                m.poll()?;
                if 2 * (start + size) * size_of::<Cell>() > m.limits.memory() {
                    return Err(Error::out_of_memory());
                }
            }
            cells.extend_from_slice(m.heap.slice(cell.index(), size));
            Cell::pointer(cell.tag(), start)
        } else {
            cell
        };
        position += 1;
    }
    Ok(cells)
}

//! The variant form of a term: a stored copy that is equal to another exactly if the two terms are variants.

use rustc_hash::FxHashMap;

use crate::engine::Machine;
use crate::error::{Error, Result};
use crate::term::{Cell, Stored};

/// The variant form of a term, which must be acyclic and have no attributed variables.
pub fn variant_form(m: &mut Machine, term: Cell) -> Result<Stored> {
    if term.is_atomic() {
        return Ok(Stored { cells: Box::new([term]) });
    }
    let mut cells = Vec::with_capacity(16);
    write_variant_form(m, term, &mut cells)?;
    Ok(Stored { cells: cells.as_slice().into() })
}

/// Like `variant_form`, into a buffer.
pub fn write_variant_form(m: &mut Machine, term: Cell, cells: &mut Vec<Cell>) -> Result<()> {
    cells.clear();
    cells.push(term);
    let copied = m.heap.export_as_tree(cells);
    if copied.variables && m.heap.any_variable(term, Cell::is_attributed) {
        return Err(Error::wrong_type("free_of_attvar", term));
    }
    if copied.shared {
        *cells = spell_out(m, term)?.cells;
    }
    m.reserve(size_of_val(&cells[..]))
}

pub struct Spelled {
    pub cells: Vec<Cell>,
    pub is_ground: bool,
    /// The term lies below this heap index.
    pub heap_top: usize,
}

/// Copies a term in the layout of `Heap::export` but without sharing, since that differs between equal terms.
pub fn spell_out(m: &mut Machine, term: Cell) -> Result<Spelled> {
    let (mut cells, mut homes, mut position) = (Vec::with_capacity(256), FxHashMap::default(), 0);
    let (mut heap_top, mut is_acyclic) = (0, false);
    cells.push(term);
    while let Some(&cell) = cells.get(position) {
        if cell.is_var() {
            heap_top = heap_top.max(cell.index() + 1);
            cells[position] = m.heap.at(cell.index());
            if cells[position] != cell {
                continue;
            }
            cells[position] = Cell::reference(*homes.entry(cell).or_insert(position));
        } else if cell.is_compound() {
            let (start, size) = (cells.len(), if cell.is_cons() { 2 } else { m.heap.at(cell.index()).arity() + 1 });
            if start + size > cells.capacity() {
                m.poll()?;
                let is_too_large = 2 * (start + size) * size_of::<Cell>() > m.limits.memory();
                if (start > heap_top || is_too_large)
                    && !std::mem::replace(&mut is_acyclic, true)
                    && m.heap.is_cyclic(term)
                {
                    return Err(Error::wrong_type("acyclic_term", term));
                } else if is_too_large {
                    return Err(Error::out_of_memory());
                }
            }
            heap_top = heap_top.max(cell.index() + size);
            if cell.is_cons() {
                cells.extend(m.heap.pair(cell.index()));
            } else {
                cells.extend_from_slice(m.heap.slice(cell.index(), size));
            }
            cells[position] = Cell::pointer(cell.tag(), start);
        }
        position += 1;
    }
    Ok(Spelled { cells, is_ground: homes.is_empty(), heap_top })
}

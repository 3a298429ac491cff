//! An argument that names an encoding.

use crate::engine::Machine;
use crate::error::{Error, Result};
use crate::stream::Encoding;
use crate::term::Cell;

pub fn encoding_of(m: &Machine, name: Cell) -> Result<Encoding> {
    Encoding::named(m.heap.atoms.name(m.heap.atom(name)?)).ok_or_else(|| Error::domain("encoding", name).at(name))
}

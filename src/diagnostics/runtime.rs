//! Messages for exceptions that nothing caught.

use super::{Diagnostic, Reports};
use crate::atom::known;
use crate::engine::Machine;
use crate::syntax::{WriteOptions, write_term};
use crate::term::Stored;

pub fn uncaught(m: &mut Machine, ball: &Stored) -> Diagnostic {
    let term = m.heap.load(ball);
    let shown = m.heap.args_of(term, known::ERROR).map_or(term, |[formal, _]| formal);
    let mut message = String::new();
    _ = write_term(&m.heap, &m.ops, shown, &WriteOptions { max_depth: 12, ..WriteOptions::writeq() }, &mut message);
    Diagnostic { place: m.state::<Reports>().loading, ..Diagnostic::error(message) }
}

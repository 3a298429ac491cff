//! Writing one term, and the form that a cyclic term takes.

use super::ops::Ops;
use super::write_options::WriteOptions;
use super::writer::{Stop, Writer};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap};

/// Appends the text of `term` to `out`. After an error, `out` holds the start of that text.
pub fn write_term(heap: &Heap, ops: &Ops, term: Cell, options: &WriteOptions, out: &mut String) -> Result<()> {
    let start = out.len();
    let mut outcome = Writer::new(heap, ops, options, out).write(term);
    if outcome == Err(Stop::Cyclic) || (outcome.is_err() && options.max_depth == 0 && heap.is_cyclic(term)) {
        if !options.cycles {
            return Err(Error::domain("cyclic_term", term));
        }
        out.truncate(start);
        let heads = heap.cycles(term);
        let mut options = options.clone();
        let prefix = if options.numbervars { "S_" } else { "_S" };
        options.variable_names.extend(heads.iter().zip(1..).map(|(&head, n)| (head, format!("{prefix}{n}"))));
        outcome = Writer::new(heap, ops, &options, out).write_with_substitutions(term, &heads);
    }
    outcome.map_err(|_| Error::out_of_memory())
}

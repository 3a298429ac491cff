//! Writing one term: the options, and the form that a cyclic term takes.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::escapes::Escapes;
use super::ops::{MAX_PRIORITY, Ops};
use super::writer::{Stop, Writer};
use crate::atom::{Atom, known};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListStyle {
    /// `[a,b]`
    Brackets,
    /// `'[|]'(a,'[|]'(b,[]))`
    Compounds,
    /// `.(a,.(b,[]))`
    Dots,
}

#[derive(Clone, Debug)]
pub struct WriteOptions {
    /// Whose operators apply.
    pub module: Atom,
    pub quoted: bool,
    /// With `quoted`, an atom that has a character past this one is quoted even if it need not be.
    pub last_unquoted: char,
    /// With `quoted`, a character past this one is written as an escape, as the stream cannot take it.
    pub last_encodable: char,
    pub escapes: Escapes,
    pub string_quote: char,
    pub ignore_ops: bool,
    /// Whether `'{}'(X)` is written as `{X}` even when operators are ignored.
    pub brace_terms: bool,
    pub lists: ListStyle,
    /// Whether `'$VAR'(N)` is written as a variable name.
    pub numbervars: bool,
    /// Whether a space follows the comma between arguments.
    pub spacing: bool,
    /// Deeper subterms and later list elements are written as `...`. 0 is no limit.
    pub max_depth: usize,
    /// A term with a higher priority is written in brackets.
    pub priority: u16,
    /// Whether the term is an operand, so that an atom that is an operator is written in brackets.
    pub operand: bool,
    /// Names for dereferenced cells: variables, and compounds below the root.
    pub variable_names: FxHashMap<Cell, String>,
    /// Whether a cyclic term is written as `@(Skeleton, Substitutions)` or is an error.
    pub cycles: bool,
    /// A compound with this name whose one argument is a string is written as just that text.
    pub portrayed: Option<Atom>,
    /// Whether the term goes on from the text already in the output, and so may need a space before it.
    pub partial: bool,
    /// Whether a full stop follows.
    pub full_stop: bool,
    /// Longer text is a resource error. A small term with shared parts can stand for more text than any machine holds.
    pub max_bytes: usize,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            module: known::USER,
            quoted: false,
            last_unquoted: char::MAX,
            last_encodable: char::MAX,
            escapes: Escapes::Unicode,
            string_quote: '"',
            ignore_ops: false,
            brace_terms: true,
            lists: ListStyle::Brackets,
            numbervars: false,
            spacing: false,
            max_depth: 0,
            priority: MAX_PRIORITY,
            operand: false,
            variable_names: FxHashMap::default(),
            cycles: true,
            portrayed: None,
            partial: false,
            full_stop: false,
            max_bytes: 1 << 28,
        }
    }
}

impl WriteOptions {
    /// As write/1.
    pub fn write() -> Self {
        Self { numbervars: true, ..Self::default() }
    }

    /// As writeq/1.
    pub fn writeq() -> Self {
        Self { quoted: true, escapes: Escapes::Hex, ..Self::write() }
    }

    /// As write_canonical/1, but for its names of variables.
    pub fn canonical() -> Self {
        Self { ignore_ops: true, last_unquoted: '\u{ff}', brace_terms: false, numbervars: false, ..Self::writeq() }
    }
}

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

/// How many arguments the text of `term` would show, with each cycle followed once.
pub(super) fn unfolded_size(heap: &Heap, term: Cell, options: &WriteOptions) -> usize {
    let mut sizes = FxHashMap::<Cell, usize>::default();
    let mut stack = vec![(term, false)];
    while let Some((cell, has_parts_measured)) = stack.pop() {
        let Some(compound) = heap.as_compound(cell) else { continue };
        let parts = (0..compound.arity).map(|index| heap.arg(compound, index));
        let parts = parts.filter(|part| part.is_compound() && !options.variable_names.contains_key(part));
        if has_parts_measured {
            let size = parts.filter_map(|part| sizes.get(&part).copied()).fold(compound.arity, usize::saturating_add);
            sizes.insert(cell, size);
        } else if let Entry::Vacant(entry) = sizes.entry(cell) {
            entry.insert(0);
            stack.push((cell, true));
            stack.extend(parts.map(|part| (part, false)));
        }
    }
    sizes.get(&term).copied().unwrap_or(0)
}

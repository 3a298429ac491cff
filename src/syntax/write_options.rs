//! What can be asked of the writer.

use rustc_hash::FxHashMap;

use super::escapes::Escapes;
use super::ops::MAX_PRIORITY;
use crate::atom::{Atom, known};
use crate::term::Cell;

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

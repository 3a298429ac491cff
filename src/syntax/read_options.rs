//! What can be asked of the reader, and what it gives back.

use rustc_hash::FxHashMap;

use crate::atom::{Atom, known};
use crate::source::Span;
use crate::term::Cell;

/// What quoted text is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Codes,
    Chars,
    Atom,
    String,
}

impl Quotes {
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "codes" => Some(Self::Codes),
            "chars" => Some(Self::Chars),
            "atom" => Some(Self::Atom),
            "string" => Some(Self::String),
            _ => None,
        }
    }
}

/// The flags that change how text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// Whether a backslash between quotes starts an escape.
    pub character_escapes: bool,
    /// Whether only a name that starts with `_` is a variable.
    pub var_prefix: bool,
    /// Whether `Name(a)` is a compound.
    pub variable_functors: bool,
    /// Whether `1/3` is a rational, as `1r3` is.
    pub natural_rationals: bool,
    /// Whether comments do not nest, and an argument with a priority above 999 needs brackets.
    pub iso: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self {
            character_escapes: true,
            var_prefix: false,
            variable_functors: false,
            natural_rationals: false,
            iso: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    /// Whose operators apply.
    pub module: Atom,
    pub double_quotes: Quotes,
    pub back_quotes: Quotes,
    pub dialect: Dialect,
    /// Whether a `.` may follow what cannot be a dict, as in `a.b`. In a program, that is a slip.
    pub any_dots: bool,
    /// Whether to record where each subterm is.
    pub positions: bool,
    /// Whether the end of the text may stand for the full stop.
    pub full_stop_optional: bool,
    /// A term that would take much more memory than this to read is an error.
    pub max_bytes: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            module: known::USER,
            double_quotes: Quotes::String,
            back_quotes: Quotes::Codes,
            dialect: Dialect::default(),
            any_dots: false,
            positions: false,
            full_stop_optional: false,
            max_bytes: 1 << 30,
        }
    }
}

/// A named variable. `_` is not one.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its first occurrence.
    pub name: Span,
    pub cell: Cell,
    pub occurrences: u32,
}

/// Where a term is in the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// The term, without any round brackets around it.
    pub span: Span,
    /// Its name or operator, or else its first token.
    pub name: Span,
    /// The term with those brackets.
    pub bracketed: Span,
}

/// The places of a term and its subterms. It is valid until the heap moves.
#[derive(Debug, Default)]
pub struct Positions {
    pub root: Place,
    /// Keyed by the heap address of the argument cell that holds the subterm.
    pub(super) arguments: FxHashMap<usize, Place>,
}

impl Positions {
    /// The place of the subterm held by the argument cell at `address`.
    pub fn at(&self, address: usize) -> Option<Place> {
        self.arguments.get(&address).copied()
    }
}

#[derive(Debug)]
pub struct Read {
    pub term: Cell,
    /// In the order in which they first occur.
    pub variables: Vec<Variable>,
    /// The term without its full stop.
    pub span: Span,
    /// The offset just after the full stop.
    pub next: usize,
    /// Whether it may hold a `Dict.Function`.
    pub has_dots: bool,
    /// Holds only the root unless `ReadOptions::positions` was set.
    pub positions: Positions,
}

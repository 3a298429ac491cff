//! Reading one term: what can be asked for, what comes back, and where reading goes on after an error.

use rustc_hash::FxHashMap;

use super::lexer::{Lexer, TokenKind};
use super::parser::{Fault, Parser};
use super::{Ops, SyntaxError, SyntaxErrorKind};
use crate::atom::{Atom, known};
use crate::source::Span;
use crate::term::{Cell, Heap};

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

/// Reads the term that starts at `offset` onto the heap. Gives `None` if only layout and comments are left.
pub fn read_term(
    heap: &mut Heap,
    ops: &Ops,
    text: &str,
    offset: usize,
    options: &ReadOptions,
) -> Result<Option<Read>, SyntaxError> {
    Parser::new(heap, ops, text, offset, options)
        .read()
        .map_err(|fault| skip_clause(text, offset, options.dialect, fault))
}

#[cold]
fn skip_clause(text: &str, offset: usize, dialect: Dialect, Fault { kind, span }: Fault) -> SyntaxError {
    let mut lexer = Lexer::new(text, offset).in_dialect(dialect);
    let start = lexer.clone().token().span.start as usize;
    let mut error = SyntaxError { kind, span, start, resume: text.len() };
    while let Some(token) = lexer.next() {
        let (written, opening) = (token.span.of(text), token.span.start as usize);
        let first_line = || text[opening..].lines().next().unwrap_or_default();
        let ends_clause = || first_line().trim_end().ends_with('.');
        let is_runaway = match token.kind {
            TokenKind::FullStop => return SyntaxError { resume: lexer.offset(), ..error },
            // With escaped quotes further on, starting again could search the rest of the text once for each of them.
            TokenKind::Invalid(SyntaxErrorKind::UnclosedQuote(quote)) => !text[opening + 1..].contains(quote),
            // Text that runs over a line's end and straight into an error has most likely lost its closing quote.
            TokenKind::QuotedName(_) | TokenKind::DoubleQuoted(_) | TokenKind::BackQuoted(_)
                if written.contains('\n') =>
            {
                let touches_error = token.span.end == span.start && kind == SyntaxErrorKind::OperatorExpected;
                let precedes_error = lexer.clone().token().span == span;
                touches_error || ((precedes_error || token.span.start > span.start) && ends_clause())
            }
            _ => false,
        };
        if let (true, Some(quote)) = (is_runaway, written.chars().next()) {
            if token.span.start <= span.start {
                (error.kind, error.span) = (SyntaxErrorKind::UnclosedQuote(quote), Span::new(opening, opening + 1));
            }
            if ends_clause() {
                return SyntaxError { resume: opening + first_line().len(), ..error };
            }
            lexer = Lexer::new(text, opening + first_line().len()).in_dialect(dialect);
        }
    }
    error
}

/// The name and arity of the predicate that a skipped clause seems to be for.
pub fn skipped_predicate(text: &str, error: &SyntaxError) -> Option<(String, usize)> {
    let mut tokens = Lexer::new(text.get(..error.resume)?, error.start).map(|token| token.kind).peekable();
    let name = match tokens.next()? {
        TokenKind::Name(":-" | "?-") => return None,
        TokenKind::Name(name) => name.to_owned(),
        TokenKind::QuotedName(name) => name.into_owned(),
        _ => return None,
    };
    let mut depth = usize::from(tokens.next_if_eq(&TokenKind::Open(b'(')).is_some());
    let mut arity = depth;
    while depth > 0 {
        match tokens.next_if(|token| !matches!(token, TokenKind::Name(":-" | "-->"))) {
            Some(TokenKind::Open(_)) => depth += 1,
            Some(TokenKind::Close(_)) => depth -= 1,
            Some(TokenKind::Comma) if depth == 1 => arity += 1,
            Some(_) => {}
            None => break,
        }
    }
    Some((name, if tokens.next() == Some(TokenKind::Name("-->")) { arity + 2 } else { arity }))
}

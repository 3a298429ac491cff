//! Prolog text, read and written, in SWI-Prolog's syntax.
//!
//! Invariant: what `write_term` writes with `quoted` set, `read_term` reads back as the same term. Neither recurses.
//! Knows nothing of streams, flags or the database: callers pass text and options.

mod chars;
mod clause_end;
mod error;
mod escapes;
mod lexer;
mod numbers;
mod ops;
mod parser;
mod read;
#[cfg(test)]
mod tests;
mod write;
mod writer;

pub use chars::{decimal_digit, is_alphanumeric, is_layout, is_symbol, is_variable_name, needs_quotes};
pub use clause_end::ClauseEnd;
pub use error::{SyntaxError, SyntaxErrorKind};
pub use escapes::Escapes;
pub use lexer::{Lexer, Token, TokenKind, comment_spans};
pub use numbers::{format_float, format_ratio, parse_number};
pub use ops::{ARGUMENT_PRIORITY, MAX_PRIORITY, Op, OpKind, Ops};
pub use read::{Dialect, Place, Quotes, Read, ReadOptions, Variable, read_term, skipped_predicate};
pub use write::{ListStyle, WriteOptions, write_term};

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
mod read_options;
#[cfg(test)]
mod tests;
mod write;
mod write_options;
mod writer;

pub use chars::{decimal_digit, is_alphanumeric, is_layout, is_symbol, is_variable_name, needs_quotes};
pub use clause_end::ClauseEnd;
pub use error::{SyntaxError, SyntaxErrorKind};
pub use escapes::Escapes;
pub use lexer::{Lexer, Token, TokenKind, comment_spans};
pub use numbers::{format_float, format_ratio, parse_number};
pub use ops::{ARGUMENT_PRIORITY, MAX_PRIORITY, Op, OpKind, Ops};
pub use read::{read_term, skipped_predicate};
pub use read_options::{Dialect, Place, Quotes, Read, ReadOptions, Variable};
pub use write::write_term;
pub use write_options::{ListStyle, WriteOptions};

//! What can go wrong for a caller: the one error type, and the messages of a load.

use std::fmt;

use super::Term;
use crate::diagnostics::{self, Severity};
use crate::source::Sources;

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation did not finish. The machine can be used again after any of these.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text of a query could not be read.
    #[error("{0}")]
    Syntax(Diagnostic),
    /// A term was thrown, and nothing caught it.
    #[error("{message}")]
    Exception {
        /// The term, such as `error(type_error(evaluable, a/0), _)`.
        ball: Term,
        /// What the `hopple` command would print for it.
        message: String,
    },
    /// A term does not convert to the Rust type that was asked for.
    #[error("expected {expected}, found {found}")]
    WrongType {
        /// The name of a type, as in Prolog's `type_error/2`.
        expected: &'static str,
        /// The term, or the part of it that is at fault.
        found: Term,
    },
    /// An answer or an exception is a cyclic term, which a [`Term`] cannot hold.
    #[error("a cyclic term cannot be passed to Rust")]
    Cyclic,
    /// The query has no variable of this name.
    #[error("the query has no variable `{0}`")]
    NoSuchVariable(String),
    /// An [`Interrupter`](super::Interrupter) or `abort/0` stopped the work.
    #[error("the query was interrupted")]
    Interrupted,
    /// The program called `halt/0` or `halt/1`, with this status.
    #[error("the program halted with status {0}")]
    Halted(i32),
}

impl Error {
    /// The error for a Rust predicate to return in order to throw `ball`.
    pub fn throw(ball: Term) -> Self {
        Self::Exception { message: format!("unhandled exception: {ball}"), ball }
    }
}

/// An error or a warning about a program's text. It displays in full, with its source line and any advice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    is_error: bool,
    message: String,
    place: Option<(String, usize, usize)>,
    rendered: String,
}

impl Diagnostic {
    pub(super) fn new(diagnostic: &diagnostics::Diagnostic, sources: &Sources) -> Self {
        let place = diagnostic.place.map(|(id, span)| {
            let (line, column) = sources.get(id).line_column(span.start);
            (sources.get(id).name.clone(), line, column)
        });
        Self {
            is_error: diagnostic.severity == Severity::Error,
            message: diagnostic.message.clone(),
            place,
            rendered: diagnostic.render(sources, false).trim_end().to_owned(),
        }
    }

    /// Whether it is an error, and not a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// The cause, without the place or the advice.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the source, and the line and column, counted from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.place.as_ref().map(|(name, line, column)| (name.as_str(), *line, *column))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

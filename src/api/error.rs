//! What can go wrong for a caller: the one error type, and the messages of a load.

use std::fmt;

use super::Term;
use crate::diagnostics::{self, Extent, Severity, Summary};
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
    summary: Box<Summary>,
    rendered: String,
}

/// A change to a program's text. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The name of the source.
    pub source: String,
    /// The line and column of the first character to replace.
    pub start: (usize, usize),
    /// Those of the character after the last. For an insertion they are the same as `start`.
    pub end: (usize, usize),
    /// What goes there.
    pub text: String,
}

impl Diagnostic {
    pub(super) fn new(diagnostic: &diagnostics::Diagnostic, sources: &Sources) -> Self {
        let rendered = diagnostic.render(sources, false).trim_end().to_owned();
        Self { summary: Box::new(diagnostic.summary(sources)), rendered }
    }

    /// Whether it is an error, and not a warning.
    pub fn is_error(&self) -> bool {
        self.summary.severity == Severity::Error
    }

    /// The cause, without the place or the advice.
    pub fn message(&self) -> &str {
        &self.summary.message
    }

    /// The name of the source, and the line and column, counted from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.summary.extent.as_ref().map(|extent| (extent.file.as_str(), extent.start.0, extent.start.1))
    }

    /// The line and column just after the text that is marked.
    pub fn end(&self) -> Option<(usize, usize)> {
        self.summary.extent.as_ref().map(|extent| extent.end)
    }

    /// The facts that explain the cause, and then what to change.
    pub fn advice(&self) -> impl Iterator<Item = &str> {
        self.summary.notes.iter().chain(&self.summary.helps).map(String::as_str)
    }

    /// The change that would most likely mend it.
    pub fn edit(&self) -> Option<Edit> {
        let (Extent { file, start, end }, text) = self.summary.edit.clone()?;
        Some(Edit { source: file, start, end, text })
    }

    /// The line that `hopple --check --json` prints for it.
    pub fn to_json(&self) -> String {
        self.summary.to_json().to_string()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

//! Messages for people: the place, the source line with the spot marked, the cause and the cure.
//!
//! A `Diagnostic` is plain data until it is rendered. Knows nothing of streams: callers print the text.

mod calls;
mod clause_text;
mod foreign;
mod lint;
mod render;
mod report;
mod runtime;
mod syntax;
mod unknown;
mod words;

pub use clause_text::ClauseText;
pub use lint::lint_clause;
pub use report::Reports;
pub use runtime::{error_text, failed, uncaught, uncaught_in};
pub use syntax::syntax_error;
pub use unknown::undefined_calls;
pub use words::{indicator, is_near, nearest};

use crate::source::{SourceId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub place: Option<(SourceId, Span)>,
    /// Other spots near `place`, each with a few words or none.
    pub labels: Vec<(Span, String)>,
    /// Facts that explain the cause.
    pub notes: Vec<String>,
    /// What to change.
    pub helps: Vec<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), place: None, labels: vec![], notes: vec![], helps: vec![] }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn at(mut self, source: SourceId, span: Span) -> Self {
        self.place = Some((source, span));
        self
    }

    pub fn label(mut self, span: Span, words: impl Into<String>) -> Self {
        self.labels.push((span, words.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }
}

/// The start of a piece of the user's text, short enough to quote in a sentence.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let start: String = text.chars().take_while(|&c| c != '\n').take(MAX_CHARS).collect();
    if start.len() < text.len() { start + "..." } else { start }
}

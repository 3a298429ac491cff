//! Messages for people: the place, the source line with the spot marked, the cause and the cure.
//!
//! A `Diagnostic` is plain data until it is rendered. Knows nothing of streams: callers print the text.

mod calls;
mod checks;
mod clause_text;
mod render;
mod report;
mod runtime;
mod summary;
mod syntax;
mod unknown;
mod words;
mod written;

pub use checks::{check_clause, findings_for};
pub use clause_text::ClauseText;
pub use render::printable;
pub use report::Reports;
pub use runtime::{error_text, failed, uncaught, uncaught_in};
pub use summary::{Extent, Summary};
pub use syntax::{headless_clause, syntax_error, syntax_fault};
pub use unknown::{program_mistakes, undefined_calls};
pub use words::{grouped, indicator, is_near, nearest};

use crate::source::{SourceId, Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// The text to put in place of a part of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub source: SourceId,
    pub span: Span,
    pub text: String,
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
    /// The change that would most likely mend it.
    pub edit: Option<Edit>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            place: None,
            labels: vec![],
            notes: vec![],
            helps: vec![],
            edit: None,
        }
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

    pub fn edit(mut self, source: SourceId, span: Span, text: impl Into<String>) -> Self {
        self.edit = Some(Edit { source, span, text: text.into() });
        self
    }

    /// Takes over the advice for a mistake elsewhere that is the cause of this one.
    fn because(self, cause: Self, sources: &Sources) -> Self {
        let place = cause.place.map(|(source, span)| format!("at {}, ", sources.get(source).cite(span.start)));
        Self { helps: cause.helps, edit: cause.edit, ..self.note(place.unwrap_or_default() + &cause.message) }
    }
}

/// The start of a piece of the user's text, short enough to quote in a sentence.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let start: String = text.chars().take_while(|&c| c != '\n').take(MAX_CHARS).collect();
    if start.len() < text.len() { start + "..." } else { start }
}

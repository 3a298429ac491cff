//! A diagnostic with its places worked out, for programs: the Rust interface, JSON and `why` all read this.

use serde_json::{Value, json};

use super::{Diagnostic, Severity};
use crate::source::{SourceId, Sources, Span};

/// A stretch of a source. Lines and columns count from 1, columns count characters, and the end is just past it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub file: String,
    pub start: (usize, usize),
    pub end: (usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub severity: Severity,
    pub message: String,
    pub extent: Option<Extent>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
    /// The text to put in place of a stretch.
    pub edit: Option<(Extent, String)>,
}

impl Extent {
    fn new(sources: &Sources, source: SourceId, span: Span) -> Self {
        let source = sources.get(source);
        Self { file: source.name.clone(), start: source.line_column(span.start), end: source.line_column(span.end) }
    }

    fn to_json(&self) -> Value {
        let ((line, column), (end_line, end_column)) = (self.start, self.end);
        json!({"file": self.file, "line": line, "column": column, "end": {"line": end_line, "column": end_column}})
    }
}

impl Diagnostic {
    pub fn summary(&self, sources: &Sources) -> Summary {
        Summary {
            severity: self.severity,
            message: self.message.clone(),
            extent: self.place.map(|(source, span)| Extent::new(sources, source, span)),
            notes: self.notes.clone(),
            helps: self.helps.clone(),
            edit: self.edit.as_ref().map(|edit| (Extent::new(sources, edit.source, edit.span), edit.text.clone())),
        }
    }
}

impl Summary {
    /// docs/messages.md gives the form.
    pub fn to_json(&self) -> Value {
        let nowhere = || json!({"file": null, "line": null, "column": null, "end": null});
        let mut object = self.extent.as_ref().map_or_else(nowhere, Extent::to_json);
        object["severity"] = json!(if self.severity == Severity::Error { "error" } else { "warning" });
        object["message"] = json!(self.message);
        object["notes"] = json!(self.notes);
        object["help"] = json!(self.helps);
        object["edit"] = self.edit.as_ref().map_or(Value::Null, |(extent, text)| {
            let mut edit = extent.to_json();
            edit["text"] = json!(text);
            edit
        });
        object
    }
}

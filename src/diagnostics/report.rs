//! Where diagnostics go: to standard error, or to a list for a program that embeds the machine.

use super::{Diagnostic, Severity};
use crate::engine::{Extension, Machine};
use crate::error::{Error, Result};
use crate::source::{SourceId, Span};
use crate::stream::Streams;

#[derive(Clone, Default)]
pub struct Reports {
    pub errors: usize,
    pub warnings: usize,
    /// If present, diagnostics are gathered here and not printed.
    pub gathered: Option<Vec<Diagnostic>>,
    /// The program ends, with status 1, at the first error or at the first warning.
    pub halt_on_error: bool,
    pub halt_on_warning: bool,
    /// The directive or clause that is being loaded.
    pub loading: Option<(SourceId, Span)>,
    /// The text before this offset is part of a mistake that has been reported, so it gets no message of its own.
    pub explained: Option<(SourceId, usize)>,
    /// The name and arity of each clause that was skipped for a syntax error, and the error's place.
    pub skipped: Vec<(String, usize, SourceId, Span)>,
}

impl Extension for Reports {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

impl Reports {
    pub fn is_explained(&self, source: SourceId, offset: usize) -> bool {
        self.explained.is_some_and(|(other, end)| other == source && offset < end)
    }

    /// Forgets what was wrong with texts that are no longer loaded.
    pub fn forget(&mut self, sources: &[SourceId]) {
        self.skipped.retain(|skipped| !sources.contains(&skipped.2));
    }
}

impl Machine {
    pub fn report(&mut self, diagnostic: Diagnostic) -> Result<()> {
        let reports = self.state::<Reports>();
        let is_error = diagnostic.severity == Severity::Error;
        *(if is_error { &mut reports.errors } else { &mut reports.warnings }) += 1;
        let halts = if is_error { reports.halt_on_error } else { reports.halt_on_warning };
        if let Some(gathered) = &mut reports.gathered {
            gathered.push(diagnostic);
        } else {
            let stream = self.streams.user(Streams::ERROR);
            let colour = self.streams.shows_colour(stream);
            let fresh_line = if self.streams.column(stream) == 0 { "" } else { "\n" };
            let text = format!("{fresh_line}{}\n", diagnostic.render(&self.sources, colour).trim_end());
            // There is nowhere left to say that standard error cannot be written.
            _ = self.streams.write(stream, &text);
        }
        if halts { Err(Error::halt(1)) } else { Ok(()) }
    }
}

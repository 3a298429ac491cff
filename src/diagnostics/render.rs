//! Lays out a diagnostic as rustc does.
//!
//! Invariant: any span can be rendered, and the source shown is short however long its lines are.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::source::{Source, Sources, Span};

/// Lines longer than this many bytes are cut down to the part around the marked spot.
const LONG_LINE: usize = 300;

/// How many bytes of a long line are kept on each side of the start of the spot.
const KEPT: usize = 50;

/// A label further than this many bytes from the marked spot is left out.
const NEARBY: usize = 4000;

impl Diagnostic {
    /// The whole message, ending in a newline.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some((id, span)) = self.place {
            group = self.show_source(group, sources.get(id), span);
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let helps = self.helps.iter().map(|help| Level::HELP.message(help));
        let mended = self.mended_line(sources).map(|line| Level::HELP.with_name("try").message(line));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.term_width(2 * LONG_LINE).render(&[group.elements(notes.chain(helps).chain(mended))]);
        tidy(&text)
    }

    /// The first line that the edit changes, as it would be then, unless that is long or the edit joins lines.
    pub fn mended_line(&self, sources: &Sources) -> Option<String> {
        let edit = self.edit.as_ref()?;
        let source = sources.get(edit.source);
        let line = source.line_span(source.line(edit.span.start));
        let [before, after] = [Span { end: edit.span.start, ..line }, Span { start: edit.span.end, ..line }];
        let keeps_lines = edit.span.of(&source.text).matches('\n').count() == edit.text.matches('\n').count();
        let (first, rest) =
            edit.text.split_once('\n').map_or((&*edit.text, after), |(first, _)| (first, Span::default()));
        let is_short = line.range().len() + first.len() <= LONG_LINE / 2;
        let mended =
            (keeps_lines && is_short).then(|| [before.of(&source.text), first, rest.of(&source.text)].concat())?;
        Some(mended.trim().to_owned()).filter(|line| !line.is_empty())
    }

    fn show_source<'a>(&'a self, group: Group<'a>, source: &'a Source, span: Span) -> Group<'a> {
        let text = &*source.text;
        let (spot, line) = locate(source, span);
        if line.len() > LONG_LINE {
            let start = text.floor_char_boundary(spot.start.saturating_sub(KEPT)).max(line.start);
            let end = text.ceil_char_boundary(spot.start + KEPT).min(line.end);
            let dots = |is_cut| if is_cut { "..." } else { "" };
            let (before, after) = (dots(start > line.start), dots(end < line.end));
            let mark = spot.start - start + before.len()..spot.end.min(end) - start + before.len();
            let (number, column) = source.line_column(spot.start as u32);
            let snippet = Snippet::source(format!("{before}{}{after}", &text[start..end])).line_start(number);
            let origin = Origin::path(printable(&source.name)).line(number).char_column(column);
            return group.element(origin).element(snippet.annotation(AnnotationKind::Primary.span(mark)));
        }
        let labels: Vec<_> = (self.labels.iter().map(|(span, words)| (locate(source, *span), words)))
            .filter(|((_, other), _)| other.len() <= LONG_LINE && other.start.abs_diff(line.start) <= NEARBY)
            .collect();
        let shown = labels.iter().fold(line, |all, ((_, line), _)| all.start.min(line.start)..all.end.max(line.end));
        let relative = |range: &Range<usize>| range.start - shown.start..range.end - shown.start;
        let labels = labels.iter().map(|((spot, _), words)| {
            let kind = if words.is_empty() { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(relative(spot)).label((!words.is_empty()).then_some(words.as_str()))
        });
        // The space gives a mark at the very end of the line something to stand under.
        let snippet = Snippet::source(format!("{} ", &text[shown.clone()]))
            .path(printable(&source.name))
            .line_start(source.line(shown.start as u32))
            .annotation(AnnotationKind::Primary.span(relative(&spot)))
            .annotations(labels);
        group.element(snippet)
    }
}

/// The part of a span that is on its first line, and that line.
fn locate(source: &Source, span: Span) -> (Range<usize>, Range<usize>) {
    let start = source.text.floor_char_boundary(span.start as usize);
    let line = source.line_span(source.line(start as u32)).range();
    let end = source.text.ceil_char_boundary(span.end as usize).min(line.end).max(start);
    (start..end, line)
}

/// Text with pictures in place of the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.split('\t').map(annotate_snippets::normalize_untrusted_str).collect::<Vec<_>>().join("\t")
}

/// Drops the rows that say nothing: the gap between the source and the notes, and the header of a cut line.
fn tidy(text: &str) -> String {
    let rows: Vec<(&str, String)> = text.lines().map(|row| (row.trim_end(), strip_style(row))).collect();
    let is_note = |index: usize| rows.get(index).is_some_and(|(_, plain)| plain.trim_start().starts_with("= "));
    let is_empty = |index: usize, plain: &str| plain == ":::" || (plain == "|" && is_note(index + 1));
    let kept = rows.iter().enumerate().filter(|(index, (_, plain))| !is_empty(*index, plain.trim()));
    kept.flat_map(|(_, (row, _))| [row, "\n"]).collect()
}

fn strip_style(row: &str) -> String {
    let mut parts = row.split('\x1b');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |plain, part| plain + part.split_once('m').map_or(part, |(_, after)| after))
}

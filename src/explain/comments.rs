//! Finds the comment that goes with a goal. In a puzzle, that is the clue in the author's own words.

use crate::source::{Source, Span};
use crate::syntax::comment_spans;

/// A comment is taken to cover a paragraph of goals if that has no more lines than this.
const PARAGRAPH_LINES: usize = 4;
/// How many lines of one comment are looked at.
const COMMENT_LINES: usize = 12;
const LONGEST_COMMENT: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub enum Comment {
    /// It stands beside the goal, or just above it.
    Own(String),
    /// It stands above a short paragraph that has the goal further down.
    Shared(String),
}

/// The comments of one text, in order.
pub(super) struct Comments(Vec<Span>);

enum Line<'a> {
    Blank,
    Code,
    /// A comment, its column, and whether code comes before it.
    Commented(&'a str, usize, bool),
}

impl Comments {
    pub fn of(text: &str) -> Self {
        Self(comment_spans(text))
    }

    fn overlapping(&self, span: Span) -> impl Iterator<Item = Span> {
        let later = &self.0[self.0.partition_point(|comment| comment.end <= span.start)..];
        let clip = move |comment: &Span| Span { start: comment.start.max(span.start), end: comment.end.min(span.end) };
        later.iter().take_while(move |comment| comment.start < span.end).map(clip)
    }

    /// A part of the text without its comments.
    pub fn without(&self, text: &str, span: Span) -> String {
        let (mut code, mut start) = (String::new(), span.start);
        for comment in self.overlapping(span) {
            code += Span { start, end: comment.start }.of(text);
            start = comment.end;
        }
        code + Span { start, end: span.end }.of(text)
    }

    /// The comment on a goal of a clause.
    pub fn about(&self, source: &Source, goal: Span, clause: Span) -> Option<Comment> {
        let (first, last) = (source.line(goal.start), source.line(goal.end));
        let beside = || (first..=last).find_map(|line| self.beside(source, line));
        let above = || self.above(source, first);
        let own = if first == last { beside().or_else(above) } else { above().or_else(beside) };
        own.map(Comment::Own).or_else(|| self.over_paragraph(source, first, clause).map(Comment::Shared))
    }

    fn line<'a>(&self, source: &'a Source, number: usize) -> Line<'a> {
        let span = source.line_span(number);
        let has_code = !self.without(&source.text, span).trim().is_empty();
        match self.overlapping(span).last() {
            _ if number == 0 => Line::Blank,
            Some(comment) => Line::Commented(comment.of(&source.text), (comment.start - span.start) as usize, has_code),
            None if has_code => Line::Code,
            None => Line::Blank,
        }
    }

    /// The comment after the code of a line. It goes on in the lines below that are aligned with it.
    fn beside(&self, source: &Source, number: usize) -> Option<String> {
        let Line::Commented(text, column, has_code) = self.line(source, number) else { return None };
        let more = (number + 1..number + COMMENT_LINES).map_while(|next| match self.line(source, next) {
            Line::Commented(text, start, false) if start == column => Some(text),
            _ => None,
        });
        words([text].into_iter().chain(more.filter(|_| has_code)))
    }

    fn above(&self, source: &Source, number: usize) -> Option<String> {
        let mut lines = Vec::new();
        for earlier in (number.saturating_sub(COMMENT_LINES)..number).rev() {
            match self.line(source, earlier) {
                Line::Commented(text, column, false) => lines.push((text, column)),
                Line::Commented(_, column, true) => {
                    lines.retain(|line| line.1 != column);
                    break;
                }
                _ => break,
            }
        }
        words(lines.into_iter().rev().map(|line| line.0))
    }

    /// The one comment of a paragraph that neither starts nor ends its clause.
    fn over_paragraph(&self, source: &Source, number: usize, clause: Span) -> Option<String> {
        let is_code = |line: &usize| matches!(self.line(source, *line), Line::Code);
        let first = (1..=number).rev().take(PARAGRAPH_LINES + 1).take_while(is_code).last()?;
        let last = (number..).take(PARAGRAPH_LINES + 1).take_while(is_code).last()?;
        let is_paragraph = last - first < PARAGRAPH_LINES
            && source.line(clause.start) < first
            && last < source.line(clause.end)
            && !matches!(self.line(source, last + 1), Line::Commented(_, _, true));
        self.above(source, first).filter(|_| is_paragraph)
    }
}

/// The prose of some comment lines, without their marks, rulers, and goals that are commented out.
fn words<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let is_goal = |line: &str| line.ends_with("),") || (line.ends_with(',') && line.contains(['#', '=']));
    let bare = |line: &'a str| {
        let line = line.trim().trim_start_matches("/*").trim_end_matches("*/");
        line.trim_start_matches(['%', '*', '!']).trim()
    };
    let lines: Vec<&str> =
        lines.map(bare).filter(|line| line.contains(char::is_alphanumeric) && !is_goal(line)).collect();
    (!lines.is_empty()).then(|| shorten(&lines.join(" "), LONGEST_COMMENT))
}

pub(super) fn shorten(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some(_) => text.chars().take(width.saturating_sub(3)).chain("...".chars()).collect(),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn a_comment_goes_with_the_goal_beside_or_below_it() {
        let text = "p :-\n  a,  % One,\n      % and more.\n  b,\n\n  % Two\n  % lines.\n  c,\n  d,\n\n  \
                    % X = 1,\n  e('%'),\n  /* Three. */\n  f,\n  g.\n";
        let mut sources = Sources::default();
        let source = sources.add("text", None, text.into());
        let about = |goal: &str| {
            let start = text.find(&format!("\n  {goal}")).unwrap() + 3;
            Comments::of(text).about(sources.get(source), Span::new(start, start + 1), Span::new(0, text.len() - 2))
        };
        assert_eq!(about("a"), Some(Comment::Own("One, and more.".into())));
        assert_eq!(about("b"), None);
        assert_eq!(about("c"), Some(Comment::Own("Two lines.".into())));
        assert_eq!(about("d"), Some(Comment::Shared("Two lines.".into())));
        assert_eq!(about("e"), None);
        assert_eq!(about("f"), Some(Comment::Own("Three.".into())));
        assert_eq!(about("g"), None);
    }
}

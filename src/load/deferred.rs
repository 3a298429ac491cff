//! The predicates of an embedded library, whose clauses are not parsed until one of them is called.
//!
//! It relies on how the libraries are laid out: a clause starts at the margin, and its other lines do not.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::atom::Atom;
use crate::engine::Extension;
use crate::source::SourceId;

/// Clauses of one name that have been passed over.
pub(super) struct Passage {
    pub source: SourceId,
    pub text: &'static str,
    pub ranges: Vec<Range<usize>>,
}

/// By module and name.
#[derive(Default)]
pub(super) struct Deferred(pub FxHashMap<Atom, FxHashMap<&'static str, Passage>>);

impl Extension for Deferred {
    // A library stays loaded when a sandbox ends.
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// The next clause after an offset. It has a name if that is a plain word, or one such as `'$word'`.
pub(super) fn next_clause(text: &str, offset: usize) -> Option<(Option<&str>, Range<usize>)> {
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
    let mut start = offset;
    loop {
        match text.as_bytes().get(start)? {
            b'%' => start = line_end(start),
            b' ' | b'\n' => start += 1,
            _ => break,
        }
    }
    let mut end = line_end(start);
    while text[end..].starts_with([' ', ']', ')']) {
        end = line_end(end);
    }
    let clause = &text[start..end];
    let quote = usize::from(clause.starts_with("'$"));
    let word = clause[2 * quote..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let (name, rest) = (&clause[quote..2 * quote + word], clause.get(3 * quote + word..).unwrap_or_default());
    // These hooks are looked for by name before they are called.
    let is_hook = name.starts_with("attr") || name == "project_attributes";
    let is_named = !is_hook
        && name.starts_with(|first: char| first.is_ascii_lowercase() || first == '$')
        && ["(", " :-", " -->", " =>", ".", ","].iter().any(|next| rest.starts_with(next));
    Some((is_named.then_some(name), start..end))
}

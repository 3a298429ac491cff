//! Compiled patterns, their cache, and the search for one match after another.

use std::ops::Range;
use std::rc::Rc;

use fancy_regex::{CompileError, Regex, RegexBuilder, RegexInput};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::settings::{Capture, Options, Settings};
use super::translate::{MISPLACED_KEEP, Translation};
use crate::atom::{Text, known};
use crate::engine::{Extension, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, HandleKind};

/// A search that backtracks more often than this is a resource error, as it is in PCRE.
const MATCH_LIMIT: usize = 10_000_000;
/// A cache with more patterns than this is emptied.
const CACHED_PATTERNS: usize = 500;

pub struct Compiled {
    /// `None` if it can match nothing.
    regex: Option<Regex>,
    /// The name of each group without its suffix, and the type that the suffix asks for.
    pub groups: Vec<(Option<String>, Option<Capture>)>,
}

#[derive(Default)]
pub struct Patterns {
    cache: FxHashMap<String, Vec<(Settings, Rc<Compiled>)>>,
    /// What the handles of re_compile/3 stand for. A handle never changes its meaning, so a sandbox needs no copy.
    handles: IndexSet<(String, Options)>,
    handle_bytes: usize,
}

impl Extension for Patterns {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn bytes(&self) -> usize {
        self.handle_bytes
    }
}

impl Patterns {
    pub fn clear(&mut self) {
        self.cache.clear();
    }

    pub fn handle(&mut self, pattern: &str, options: Options) -> Result<Cell> {
        self.compiled(pattern, options.settings)?;
        let (id, is_new) = self.handles.insert_full((pattern.to_owned(), options));
        self.handle_bytes += usize::from(is_new) * (pattern.len() + size_of::<(String, Options)>());
        Ok(Cell::handle(HandleKind::Regex, id as u32))
    }

    fn compiled(&mut self, pattern: &str, settings: Settings) -> Result<Rc<Compiled>> {
        if let Some((_, found)) = self.cache.get(pattern).into_iter().flatten().find(|known| known.0 == settings) {
            return Ok(Rc::clone(found));
        }
        let compiled = Rc::new(compile(pattern, settings)?);
        if self.cache.len() >= CACHED_PATTERNS {
            self.clear();
        }
        self.cache.entry(pattern.to_owned()).or_default().push((settings, Rc::clone(&compiled)));
        Ok(compiled)
    }
}

fn compile(pattern: &str, settings: Settings) -> Result<Compiled> {
    let refused = |why: String| Error::syntax(why.clone()).with_help(format!("in the pattern {pattern:?}: {why}"));
    let translation = Translation::new(pattern, settings).map_err(|why| refused(why.to_owned()))?;
    let text = translation.text().map_err(|why| refused(why.to_owned()))?;
    let text = if settings.end_anchored { format!(r"(?:{text})\z") } else { text };
    let regex = match RegexBuilder::new(&text).backtrack_limit(MATCH_LIMIT).find_not_empty(settings.not_empty).build() {
        Ok(regex) => Some(regex),
        Err(fancy_regex::Error::CompileError(why)) if matches!(*why, CompileError::PatternCanNeverMatch) => None,
        Err(fancy_regex::Error::ParseError(_, why)) => return Err(refused(why.to_string())),
        Err(why) => return Err(refused(why.to_string())),
    };
    let groups = translation.groups.into_iter().map(|(name, _)| name.map_or(Ok((None, None)), typed_name));
    Ok(Compiled { regex, groups: groups.collect::<Result<_>>()? })
}

fn typed_name(name: String) -> Result<(Option<String>, Option<Capture>)> {
    let Some((stem, suffix)) = name.rsplit_once('_').filter(|parts| parts.1.len() == 1) else {
        return Ok((Some(name), None));
    };
    let capture = match suffix {
        "S" => Capture::String,
        "A" => Capture::Atom,
        "R" => Capture::Range,
        "I" | "F" | "N" | "T" => Capture::Term,
        _ => return Err(Error::existence("re_type_flag", suffix.to_owned())),
    };
    Ok((Some(stem.to_owned()), Some(capture)))
}

/// The bytes that each group has captured, up to the last group that took part.
pub type Match = Vec<Option<Range<usize>>>;

pub struct Search {
    pub compiled: Rc<Compiled>,
    pub text: Text,
    pub options: Options,
    pattern: Text,
    /// The byte at which to go on.
    position: usize,
}

impl Search {
    /// `regex` is a text or a handle, alone or as `Regex/Letters`.
    pub fn new(m: &mut Machine, regex: Cell, text: Cell, list: Cell, own_letters: &str) -> Result<Self> {
        let (regex, letters) =
            m.heap.args_of(regex, known::SLASH).map_or((regex, None), |[regex, letters]| (regex, Some(letters)));
        let (patterns, heap) = m.state_and_heap::<Patterns>();
        let handle = regex.as_handle().filter(|handle| handle.0 == HandleKind::Regex);
        let (pattern, given) = match handle.and_then(|handle| patterns.handles.get_index(handle.1 as usize)) {
            Some((pattern, options)) => (Text::new(pattern), Some(*options)),
            None => (heap.text(regex)?.indexed(), None),
        };
        let mut options = given.unwrap_or_default();
        options.take_list(heap, list)?;
        if let Some(letters) = letters {
            options.take_letters(heap.atoms.name(heap.atom(letters)?), own_letters)?;
        }
        if let Some(given) = given {
            let Settings { not_line_start, not_line_end, end_anchored, not_empty, .. } = options.settings;
            options.settings = Settings { not_line_start, not_line_end, end_anchored, not_empty, ..given.settings };
        }
        let text = heap.text(text)?.indexed();
        if options.start > text.char_count() {
            return Err(Error::domain("offset", i64::try_from(options.start).unwrap_or(i64::MAX)));
        }
        let (compiled, position) = (patterns.compiled(&pattern, options.settings)?, text.byte_offset(options.start));
        Ok(Self { compiled, text, options, pattern, position })
    }

    /// The next match. An empty one is not followed by another empty one at the same place.
    pub fn next(&mut self, m: &mut Machine) -> Result<Option<Match>> {
        m.poll()?;
        let mut found = None;
        if self.options.not_empty_at_start {
            let settings = Settings { not_empty: true, ..self.options.settings };
            let not_empty = m.state::<Patterns>().compiled(&self.pattern, settings)?;
            found = self.find(m, &not_empty, true)?;
            if found.is_none() {
                let Some(passed) = self.text[self.position..].chars().next().filter(|_| !self.options.anchored) else {
                    return Ok(None);
                };
                self.position += passed.len_utf8();
            }
        }
        let found = if found.is_some() { found } else { self.find(m, &self.compiled, self.options.anchored)? };
        let Some(whole) = found.as_ref().and_then(|found| found[0].clone()) else { return Ok(None) };
        if self.options.first_line
            && self.text.get(self.position..whole.start).is_some_and(|passed| passed.contains('\n'))
        {
            return Ok(None);
        }
        (self.position, self.options.not_empty_at_start) = (whole.end, whole.is_empty());
        Ok(found)
    }

    fn find(&self, m: &mut Machine, compiled: &Compiled, is_anchored: bool) -> Result<Option<Match>> {
        let Some(regex) = &compiled.regex else { return Ok(None) };
        let input = RegexInput::new(self.text.as_str()).from_pos(self.position).anchored(is_anchored);
        let found = if compiled.groups.len() == 1 {
            regex.find_input(input).map(|found| found.map(|whole| vec![Some(whole.range())]))
        } else {
            regex
                .captures_input(input)
                .map(|found| found.map(|all| all.iter().map(|group| Some(group?.range())).collect()))
        };
        let Ok(mut found) = found else {
            m.poll()?;
            return Err(
                Error::resource("match_limit").with_help("the pattern backtracks or recurses too much on this text")
            );
        };
        if let Some(groups) = &mut found {
            // A group with `\K` may have been called from a lookaround.
            if groups[0].as_ref().is_none_or(|whole| whole.start < self.position)
                || groups.iter().flatten().any(|group| group.start > group.end)
            {
                return Err(Error::syntax(MISPLACED_KEEP));
            }
            groups.truncate(groups.iter().rposition(Option::is_some).map_or(1, |last| last + 1));
        }
        Ok(found)
    }
}

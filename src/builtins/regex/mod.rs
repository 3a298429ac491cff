//! library(pcre): matching, splitting and replacing with regular expressions. The engine is fancy-regex.

mod escapes;
mod search;
mod settings;
mod translate;

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, digit1};
use nom::sequence::delimited;

use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::syntax::{ReadOptions, WriteOptions, parse_number, read_term, write_term};
use crate::term::Cell;
use search::{Match, Patterns, Search};
use settings::{Capture, Options};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$re_compile(+Pattern, +Options, -Regex)", "Checks a pattern, and gives a handle for it.", |m| {
        let [pattern, list, regex] = m.args();
        let (pattern, mut options) = (m.heap.text(pattern)?, Options::default());
        options.take_list(&m.heap, list)?;
        let handle = m.state::<Patterns>().handle(&pattern, options)?;
        m.unify(regex, handle)
    }),
    Builtin::new("$re_flush", "Empties the cache of patterns.", |m| {
        m.state::<Patterns>().clear();
        Ok(true)
    }),
    Builtin::new("$re_match(+Regex, +Text, +Options)", "Regex matches somewhere in Text.", |m| {
        Ok(start(m, "")?.next(m)?.is_some())
    }),
    Builtin::new("$re_matches(+Regex, +Text, +Options, +Most, -Dicts)", "The first matches, each as a dict.", |m| {
        let (mut search, most, mut dicts) = (start(m, "")?, m.heap.natural(m.arg(3))?, Vec::new());
        while dicts.len() < most
            && let Some(found) = search.next(m)?
        {
            let Some(dict) = as_dict(m, &search, &found)? else { return Ok(false) };
            dicts.push(dict);
        }
        let list = m.heap.new_list(dicts);
        m.unify(m.arg(4), list)
    }),
    Builtin::new("$re_split(+Regex, +Text, +Options, -Parts)", "The texts around the matches, and the matches.", |m| {
        let (mut search, mut ends) = (start(m, "Sn")?, vec![0]);
        while let Some(found) = search.next(m)? {
            ends.extend(found[0].iter().flat_map(|whole| [whole.start, whole.end]));
            m.reserve_cells(ends.len())?;
        }
        ends.push(search.text.len());
        let parts: Vec<Cell> =
            ends.windows(2).map(|ends| as_text(m, &search.text[ends[0]..ends[1]], search.options.capture)).collect();
        let list = m.heap.new_list(parts);
        m.unify(m.arg(3), list)
    }),
    Builtin::new("$re_replace(+Regex, +Text, +Options, +With, -New)", "Replaces the first match, or all.", |m| {
        let (mut search, with) = (start(m, "Sg")?, m.heap.any_text(m.arg(3), "text")?);
        let (mut new, mut copied) = (String::new(), 0);
        while let Some(found) = search.next(m)? {
            let whole = found[0].clone().unwrap_or_default();
            new += &search.text[copied..whole.start];
            replace(m, &search, &found, &with, &mut new)?;
            copied = whole.end;
            if !search.options.global {
                break;
            }
        }
        let new = as_text(m, &(new + &search.text[copied..]), search.options.capture);
        m.unify(m.arg(4), new)
    }),
];

fn start(m: &mut Machine, own_letters: &str) -> Result<Search> {
    let [regex, text, options] = m.args();
    Search::new(m, regex, text, options, own_letters)
}

fn as_text(m: &mut Machine, text: &str, capture: Capture) -> Cell {
    match capture {
        Capture::Number if let Some(number) = parse_number(text) => m.heap.make(number),
        Capture::Atom | Capture::Number => m.heap.make(text),
        Capture::String | Capture::Range | Capture::Term => m.heap.new_string(text),
    }
}

/// `None` for a text that should be a term and is not.
fn captured(m: &mut Machine, search: &Search, bytes: Range<usize>, capture: Capture) -> Option<Cell> {
    let text = &search.text[bytes.clone()];
    Some(match capture {
        Capture::Range => {
            let [start, end] =
                [bytes.start, bytes.end].map(|at| if at == 0 { 0 } else { search.text.char_position(at) });
            let parts = [m.heap.make(start), m.heap.make(end - start)];
            m.heap.new_compound(known::MINUS, &parts)
        }
        Capture::Term => {
            let options = ReadOptions { full_stop_optional: true, any_dots: true, ..m.read_options(known::USER) };
            read_term(&mut m.heap, &m.ops, text, 0, &options)
                .ok()?
                .map_or(Cell::atom(known::END_OF_FILE), |read| read.term)
        }
        _ => as_text(m, text, capture),
    })
}

fn as_dict(m: &mut Machine, search: &Search, found: &Match) -> Result<Option<Cell>> {
    let mut entries = Vec::with_capacity(found.len());
    for (number, (bytes, (name, capture))) in found.iter().zip(&search.compiled.groups).enumerate() {
        let bytes = bytes.clone().unwrap_or(search.text.len()..search.text.len());
        m.reserve(bytes.len())?;
        let Some(value) = captured(m, search, bytes, capture.unwrap_or(search.options.capture)) else {
            return Ok(None);
        };
        entries.push((if let Some(name) = name { m.heap.make(name.as_str()) } else { m.heap.make(number) }, value));
    }
    m.heap.sort_entries(&mut entries, |entry| entry.0).map_err(Error::duplicate_key)?;
    let tag = m.heap.make("re_match");
    Ok(Some(m.heap.new_dict(tag, &entries)))
}

/// Adds the text that takes the place of a match. In `with`, a group is `$1`, `$name`, `${name}`, or the same with `\`.
fn replace(m: &mut Machine, search: &Search, found: &Match, mut with: &str, out: &mut String) -> Result<()> {
    let name = || alt((digit1::<_, ()>, take_while1(|c: char| c == '_' || c.is_alphanumeric())));
    while let Some(at) = with.find(['$', '\\']) {
        let (mark, after) = with[at..].split_at(1);
        out.push_str(&with[..at]);
        let Ok((rest, key)) = alt((delimited(char('{'), name(), char('}')), name())).parse(after) else {
            out.push_str(mark);
            with = after.strip_prefix(mark).unwrap_or(after);
            continue;
        };
        let mut groups = search.compiled.groups.iter().enumerate();
        let Some((number, (_, capture))) =
            groups.find(|(number, (name, _))| name.as_ref().map_or(key.parse() == Ok(*number), |name| name == key))
        else {
            let (key, dict) = (as_text(m, key, Capture::Number), as_dict(m, search, found)?);
            return Err(Error::missing_key(key, dict.unwrap_or(Cell::NIL)));
        };
        let bytes = found.get(number).cloned().flatten().unwrap_or_default();
        match capture.filter(|&capture| capture == Capture::Term && !bytes.is_empty()) {
            Some(capture) if let Some(term) = captured(m, search, bytes.clone(), capture) => {
                write_term(&m.heap, &m.ops, term, &WriteOptions::write(), out)?;
            }
            _ => out.push_str(&search.text[bytes]),
        }
        m.reserve(2 * out.len())?;
        with = rest;
    }
    out.push_str(with);
    m.reserve(2 * out.len())
}

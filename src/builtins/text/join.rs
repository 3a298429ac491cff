//! Joining pieces of text, and splitting text into pieces.

use smallvec::SmallVec;

use super::convert::unify_text;
use super::parts::find;
use crate::builtins::io::stream::Destination;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap};
use crate::text::{TextArg, TextKind};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("atom_concat(?Start, ?End, ?Whole)", "The atom Whole is Start followed by End.", |m| {
        concat(m, TextKind::Atom, |heap, cell| heap.atomic_text(cell, "atomic"))
    }),
    Builtin::new("string_concat(?Start, ?End, ?Whole)", "The string Whole is Start followed by End.", |m| {
        concat(m, TextKind::String, |heap, cell| heap.atomic_text(cell, "atomic"))
    }),
    Builtin::new(
        "text_concat(?Start, ?End, ?Whole)",
        "Whole is Start followed by End, as the same kind of text.",
        |m| {
            let args: [Cell; 3] = m.args();
            let kind = match args.iter().find_map(|&arg| m.heap.as_cons(arg)) {
                _ if args.iter().any(|arg| arg.is_string()) => TextKind::String,
                Some((first, _)) if first.is_atom() => TextKind::Chars,
                Some(_) => TextKind::Codes,
                None => TextKind::Atom,
            };
            concat(m, kind, |heap, cell| heap.any_text(cell, "text"))
        },
    ),
    Builtin::new(
        "atomic_list_concat(+Pieces, -Atom)",
        "Atom is the atoms, strings and numbers in Pieces, joined.",
        |m| {
            let [pieces, whole] = m.args();
            join(m, pieces, None, whole, TextKind::Atom)
        },
    ),
    Builtin::new(
        "atomic_list_concat(?Pieces, +Separator, ?Atom)",
        "Atom is Pieces joined by Separator. If Pieces is not known, Atom is split into atoms.",
        |m| {
            let [pieces, separator, whole] = m.args();
            join(m, pieces, Some(separator), whole, TextKind::Atom)
        },
    ),
    Builtin::new("atomics_to_string(+Pieces, -String)", "Like atomic_list_concat/2, giving a string.", |m| {
        let [pieces, whole] = m.args();
        join(m, pieces, None, whole, TextKind::String)
    }),
    Builtin::new(
        "atomics_to_string(?Pieces, +Separator, ?String)",
        "Like atomic_list_concat/3, giving a string.",
        |m| {
            let [pieces, separator, whole] = m.args();
            join(m, pieces, Some(separator), whole, TextKind::String)
        },
    ),
    Builtin::new(
        "split_string(+Text, +Separators, +Pad, -Strings)",
        "Strings are the fields of Text between any of the Separators, with the Pad characters at their ends removed.",
        |m| {
            let [text, separators, pad, strings] = m.args();
            let text = m.heap.text(text)?;
            let (separators, pad) = (CharSet::new(&m.heap.text(separators)?), CharSet::new(&m.heap.text(pad)?));
            if !(strings.is_var() || strings.is_cons() || strings == Cell::NIL) {
                return Err(m.heap.expected("list", strings));
            }
            unify_pieces(m, strings, TextKind::String, fields(&text, &separators, &pad))
        },
    ),
    Builtin::new(
        "normalize_space(+Output, +Text)",
        "Writes Text trimmed, with each run of white space as one space.",
        |m| {
            let [output, text] = m.args();
            let destination = Destination::of(m, output)?;
            let text = m.heap.any_text(text, "atomic")?;
            let mut spaced = String::with_capacity(text.len());
            for word in text.split_whitespace() {
                spaced.extend([if spaced.is_empty() { "" } else { " " }, word]);
            }
            destination.deliver(m, &spaced)
        },
    ),
];

#[inline]
fn concat(m: &mut Machine, kind: TextKind, text_of: impl Fn(&Heap, Cell) -> Result<TextArg>) -> Result<bool> {
    let [start, end, whole] = m.args();
    let known = |cell: Cell| (!cell.is_var()).then(|| text_of(&m.heap, cell)).transpose();
    let unify_rest =
        |m: &mut Machine, cell, rest: Option<&str>| rest.map_or(Ok(false), |rest| unify_text(m, cell, kind, rest));
    match (known(start)?, known(end)?, known(whole)?) {
        (Some(start), Some(end), Some(whole)) => Ok(whole.strip_prefix(&*start) == Some(&*end)),
        (Some(start), Some(end), None) => {
            m.reserve(start.len() + end.len())?;
            unify_text(m, whole, kind, &[&*start, &*end].concat())
        }
        (Some(start), None, Some(whole)) => unify_rest(m, end, whole.strip_prefix(&*start)),
        (None, Some(end), Some(whole)) => unify_rest(m, start, whole.strip_suffix(&*end)),
        (None, None, Some(whole)) => {
            let whole = whole.indexed();
            m.each(0..whole.char_count() + 1, move |m, position| {
                let [start, end, _] = m.args();
                let (first, second) = whole.split_at(whole.byte_offset(position));
                Ok(unify_text(m, start, kind, first)? && unify_text(m, end, kind, second)?)
            })
        }
        _ => Err(Error::instantiation().at(if start.is_var() { start } else { end })),
    }
}

/// Joins the pieces, or splits `whole` if there is a separator and a piece is not known.
fn join(m: &mut Machine, pieces: Cell, separator: Option<Cell>, whole: Cell, kind: TextKind) -> Result<bool> {
    let glue = separator.map(|separator| m.heap.atomic_text(separator, "text")).transpose()?;
    let (count, end) = m.heap.skip_list(pieces);
    let (mut joined, mut rest) = (String::new(), pieces);
    for position in 0..count {
        let Some((piece, tail)) = m.heap.as_cons(rest).filter(|(piece, _)| !piece.is_var()) else { break };
        let glue = glue.as_deref().filter(|_| position > 0).unwrap_or("");
        let (mut digits, text);
        let piece: &str = if let Some(integer) = piece.as_small() {
            digits = itoa::Buffer::new();
            digits.format(integer)
        } else {
            text = m.heap.atomic_text(piece, "text")?;
            &text
        };
        if joined.capacity() - joined.len() < glue.len() + piece.len() {
            m.reserve(joined.len() + glue.len() + piece.len())?;
            joined.reserve((glue.len() + piece.len()).max(64));
        }
        joined.push_str(glue);
        joined.push_str(piece);
        rest = tail;
    }
    let unknown = m.heap.as_cons(rest).map_or(rest, |(piece, _)| piece);
    match (glue, separator) {
        _ if rest == Cell::NIL => unify_text(m, whole, kind, &joined),
        _ if !unknown.is_var() => Err(m.heap.expected("list", end)),
        (Some(glue), Some(separator)) if glue.is_empty() => Err(Error::domain("non_empty_atom", separator).at(unknown)),
        (Some(glue), _) if !whole.is_var() => {
            let whole = m.heap.atomic_text(whole, "atomic")?;
            unify_pieces(m, pieces, TextKind::Atom, split(&whole, &glue))
        }
        _ => Err(Error::instantiation().at(unknown)),
    }
}

fn split<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = find(text, separator);
        rest = end.map(|end| &text[end + separator.len()..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

fn unify_pieces<'a>(
    m: &mut Machine,
    list: Cell,
    kind: TextKind,
    pieces: impl Iterator<Item = &'a str>,
) -> Result<bool> {
    let mut cells = SmallVec::<[Cell; 16]>::new();
    for piece in pieces {
        if cells.len() % 1024 == 1023 {
            m.reserve(3 * size_of_val(&cells[..]))?;
        }
        cells.push(m.heap.make_text(kind, piece));
    }
    let pieces = m.heap.new_list(cells.iter().copied());
    m.unify(list, pieces)
}

/// The fields of split_string/4. Where separators are pad too, a run of them counts as one.
fn fields<'a>(text: &'a str, separators: &'a CharSet, pad: &'a CharSet) -> impl Iterator<Item = &'a str> {
    let text = pad.trim(text);
    let mut next = Some(0);
    std::iter::from_fn(move || {
        loop {
            let start = next?;
            let separator = separators.find(&text[start..]);
            let end = separator.map_or(text.len(), |(offset, _)| start + offset);
            next = separator.map(|(_, length)| end + length);
            let field = pad.trim(&text[start..end]);
            let is_pad = |char| pad.contains(char);
            if !(field.is_empty() && text[..end].ends_with(is_pad) && text[end..].starts_with(is_pad)) {
                return Some(field);
            }
        }
    })
}

/// A set of characters. Where all are ASCII, as they nearly always are, text is searched without decoding it.
struct CharSet {
    /// Only the ASCII half is ever set.
    bytes: [bool; 256],
    /// Sorted.
    others: Vec<char>,
}

impl CharSet {
    #[inline]
    fn new(text: &str) -> Self {
        let mut set = Self { bytes: [false; 256], others: Vec::new() };
        for char in text.chars() {
            if char.is_ascii() { set.bytes[char as usize] = true } else { set.others.push(char) }
        }
        set.others.sort_unstable();
        set
    }

    fn contains(&self, char: char) -> bool {
        if char.is_ascii() { self.bytes[char as usize] } else { self.others.binary_search(&char).is_ok() }
    }

    /// The byte offset and length of the first member in `text`.
    #[inline]
    fn find(&self, text: &str) -> Option<(usize, usize)> {
        if self.others.is_empty() {
            return text.bytes().position(|byte| self.bytes[usize::from(byte)]).map(|offset| (offset, 1));
        }
        text.char_indices().find(|&(_, char)| self.contains(char)).map(|(offset, char)| (offset, char.len_utf8()))
    }

    #[inline]
    fn trim<'a>(&self, text: &'a str) -> &'a str {
        if !self.others.is_empty() {
            return text.trim_matches(|char| self.contains(char));
        }
        let stays = |byte| !self.bytes[usize::from(byte)];
        let end = text.bytes().rposition(stays).map_or(0, |last| last + 1);
        &text[text.bytes().position(stays).unwrap_or(0)..end]
    }
}

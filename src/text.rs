//! Terms as text and text as terms: atoms, strings, numbers, and lists of codes or characters.

use std::ops::Deref;

use crate::atom::Text;
use crate::error::{Error, Result};
use crate::number::Number;
use crate::syntax::{format_float, format_ratio};
use crate::term::{Cell, Heap, View, tag};

/// The ways in which a term can hold text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Atom,
    String,
    Chars,
    Codes,
}

impl TextKind {
    /// The most memory that a term of this kind takes for that many bytes of text.
    pub fn bytes(self, length: usize) -> usize {
        match self {
            Self::Atom | Self::String => length,
            Self::Chars | Self::Codes => length.saturating_mul(2 * size_of::<Cell>()),
        }
    }
}

/// The text of a term. It does not borrow the heap.
#[derive(Clone, Debug)]
pub enum TextArg {
    /// That of an atom or string, not copied.
    Shared(Text),
    Made(String),
}

impl TextArg {
    /// The same text in the form that can be indexed by character.
    pub fn indexed(self) -> Text {
        match self {
            Self::Shared(text) => text,
            Self::Made(text) => Text::new(&text),
        }
    }

    pub fn char_count(&self) -> usize {
        match self {
            Self::Shared(text) => text.char_count(),
            Self::Made(text) => text.chars().count(),
        }
    }
}

impl Deref for TextArg {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Shared(text) => text,
            Self::Made(text) => text,
        }
    }
}

/// The character, if `text` is exactly one.
#[inline]
pub fn only_char(text: &str) -> Option<char> {
    let mut chars = text.chars();
    chars.next().filter(|_| chars.as_str().is_empty())
}

/// The character that a dereferenced cell is the code of.
#[inline]
pub fn char_with_code(cell: Cell) -> Option<char> {
    char::from_u32(u32::try_from(cell.as_small()?).ok()?)
}

pub fn number_text(number: &Number) -> String {
    match number {
        Number::Int(value) => itoa::Buffer::new().format(*value).to_owned(),
        Number::Big(value) => value.to_string(),
        Number::Ratio(value) => format_ratio(value),
        Number::Float(value) => format_float(*value),
    }
}

impl Heap {
    /// The text of a string, or of an atom other than the empty list.
    #[inline]
    pub fn as_word(&self, cell: Cell) -> Option<&Text> {
        match self.deref(cell) {
            Cell::NIL => None,
            cell if let Some(atom) = cell.as_atom() => Some(self.atoms.text(atom)),
            cell => self.string_text(cell),
        }
    }

    /// The character that a one-character atom names.
    #[inline(always)]
    pub fn as_char(&self, cell: Cell) -> Option<char> {
        let atom = self.deref(cell).as_atom()?;
        self.atoms.as_made_char(atom).or_else(|| only_char(self.atoms.name(atom)))
    }

    /// The text of an atom, string or number.
    #[inline]
    pub fn as_atomic_text(&self, cell: Cell) -> Option<TextArg> {
        match self.as_word(cell) {
            Some(text) => Some(TextArg::Shared(text.clone())),
            None => self.as_number(cell).map(|number| TextArg::Made(number_text(&number))),
        }
    }

    /// Like `as_atomic_text`. A type error says that a term of the type `expected` was wanted.
    #[inline]
    pub fn atomic_text(&self, cell: Cell, expected: &'static str) -> Result<TextArg> {
        self.as_atomic_text(cell).ok_or_else(|| {
            self.expected(if expected == "atomic" && self.deref(cell) == Cell::NIL { "atom" } else { expected }, cell)
        })
    }

    /// The text of an atom, a string, or a list of codes or characters.
    #[inline]
    pub fn text(&self, cell: Cell) -> Result<TextArg> {
        match self.as_word(cell) {
            Some(text) => Ok(TextArg::Shared(text.clone())),
            None => self.list_text(cell, "text").map(TextArg::Made),
        }
    }

    /// Like `text`, and that of a number too.
    #[inline]
    pub fn any_text(&self, cell: Cell, expected: &'static str) -> Result<TextArg> {
        self.as_atomic_text(cell).map_or_else(|| self.list_text(cell, expected).map(TextArg::Made), Ok)
    }

    /// The text of a list of codes or characters, or of a string, which may stand for one.
    pub fn spelled_text(&self, cell: Cell) -> Result<TextArg> {
        match self.view(cell) {
            View::String(text) => Ok(TextArg::Shared(text.clone())),
            _ => self.list_text(cell, "list").map(TextArg::Made),
        }
    }

    /// The first element decides whether all must be characters or codes.
    fn list_text(&self, list: Cell, expected: &'static str) -> Result<String> {
        let of_chars = self.as_cons(list).is_some_and(|(first, _)| self.as_char(first).is_some());
        let (mut text, mut end) = (String::with_capacity(32), self.deref(list));
        // Most texts lie in one piece, which is quicker to read than to follow.
        let piece = if end.is_cons() { self.slice(end.index(), self.top() - end.index()) } else { &[] };
        for (&[element, rest], next) in piece.as_chunks().0.iter().zip((end.index() + 2..).step_by(2)) {
            let made = || self.atoms.as_made_char(element.as_atom()?);
            let char = if of_chars { made() } else { char_with_code(element).filter(char::is_ascii) };
            let Some(char) = char.filter(|_| rest == Cell::pointer(tag::LIST, next)) else { break };
            text.push((char as u8 & 0x7f).into());
            end = rest;
        }
        // A list with more cells than the heap has is cyclic.
        for _ in 0..self.top() {
            let Some((element, rest)) = self.as_cons(end) else { break };
            match if of_chars { self.as_char(element) } else { char_with_code(element) } {
                Some(char) => text.push(char),
                None => return Err(self.expected(if of_chars { "character" } else { "character_code" }, element)),
            }
            end = rest;
        }
        match end {
            Cell::NIL => Ok(text),
            _ if end.is_var() => Err(Error::instantiation().at(end)),
            _ => Err(self.expected(expected, list)),
        }
    }

    #[inline]
    pub fn make_text(&mut self, kind: TextKind, text: &str) -> Cell {
        match (kind, text.as_bytes()) {
            (TextKind::Atom, &[byte]) => Cell::atom(self.atoms.char(byte.into())),
            (TextKind::Atom, _) => self.make(text),
            (TextKind::String, _) => self.new_string(text),
            (TextKind::Chars | TextKind::Codes, _) => self.make_text_list(kind, text, Cell::NIL),
        }
    }

    /// The codes of `text` if `kind` says so, and otherwise its characters, in front of `tail`.
    pub fn make_text_list(&mut self, kind: TextKind, text: &str, tail: Cell) -> Cell {
        if text.is_empty() {
            return tail;
        }
        let start = self.top();
        let pair = |position: usize, head: Cell| [head, Cell::pointer(tag::LIST, start + 2 * position + 2)];
        if kind == TextKind::Codes && text.is_ascii() {
            // Its length is known, so there is one test for room.
            self.extend(text.bytes().enumerate().flat_map(|(position, byte)| pair(position, Cell::small(byte.into()))));
        } else {
            for (position, char) in text.chars().enumerate() {
                let head =
                    if kind == TextKind::Codes { Cell::small(char as i64) } else { Cell::atom(self.atoms.char(char)) };
                self.push_pair(pair(position, head));
            }
        }
        self.set(self.top() - 1, tail);
        Cell::pointer(tag::LIST, start)
    }
}

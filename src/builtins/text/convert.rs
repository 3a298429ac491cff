//! Measuring text, changing its case, and converting it from one form to another.

use super::chars::{to_lower, to_upper};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::number::Number;
use crate::stream::Encoding;
use crate::syntax::{is_layout, parse_number};
use crate::term::Cell;
use crate::text::{TextArg, TextKind, char_with_code, number_text};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("atom_length(+Text, ?Length)", "Length is the number of characters in Text.", length),
    Builtin::new("string_length(+Text, ?Length)", "Length is the number of characters in Text.", length),
    Builtin::new("atom_chars(?Atom, ?Chars)", "Chars is the list of the characters of Atom.", |m| {
        spell(m, TextKind::Atom, TextKind::Chars)
    }),
    Builtin::new("atom_codes(?Atom, ?Codes)", "Codes is the list of the character codes of Atom.", |m| {
        spell(m, TextKind::Atom, TextKind::Codes)
    }),
    Builtin::new("string_chars(?String, ?Chars)", "Chars is the list of the characters of String.", |m| {
        spell(m, TextKind::String, TextKind::Chars)
    }),
    Builtin::new("string_codes(?String, ?Codes)", "Codes is the list of the character codes of String.", |m| {
        spell(m, TextKind::String, TextKind::Codes)
    }),
    Builtin::new("char_code(?Char, ?Code)", "Code is the Unicode number of the character Char.", |m| {
        let [char, code] = m.args();
        let coded = match m.heap.int_or_var(code)? {
            Some(_) => Some(char_with_code(code).ok_or_else(|| m.heap.expected("character_code", code))?),
            None => None,
        };
        match (m.heap.as_char(char), coded) {
            (Some(char), _) => m.unify(code, char as u32),
            (None, Some(coded)) if char.is_var() => {
                let atom = m.heap.atoms.char(coded);
                m.unify(char, atom)
            }
            _ => Err(m.heap.expected("character", char)),
        }
    }),
    Builtin::new("atom_string(?Atom, ?String)", "Atom and String have the same text.", |m| {
        let [atom, string] = m.args();
        if atom.is_var() {
            let text = m.heap.any_text(string, "string")?;
            return unify_text(m, atom, TextKind::Atom, &text);
        }
        let text = m.heap.any_text(atom, "atom")?;
        match_text(m, string, TextKind::String, &text)
    }),
    Builtin::new("text_to_string(+Text, -String)", "String has the text of an atom, string or list.", |m| {
        let [text, string] = m.args();
        let text = m.heap.text(text)?;
        match_text(m, string, TextKind::String, &text)
    }),
    Builtin::new("atom_number(?Atom, ?Number)", "Atom spells Number. Fails if Atom is not a number.", |m| {
        let [atom, number] = m.args();
        match m.heap.as_word(atom) {
            Some(text) => parse_number(text).map_or(Ok(false), |parsed| m.unify(number, parsed)),
            None if atom.is_var() => unify_number_text(m, number, atom, TextKind::Atom),
            None => Err(m.heap.expected("atom", atom)),
        }
    }),
    Builtin::new("number_chars(?Number, ?Chars)", "Chars spells Number. A syntax error if it does not.", |m| {
        spell_number(m, TextKind::Chars)
    }),
    Builtin::new("number_codes(?Number, ?Codes)", "Codes spells Number. A syntax error if it does not.", |m| {
        spell_number(m, TextKind::Codes)
    }),
    Builtin::new("number_string(?Number, ?String)", "String spells Number. Fails if String is not a number.", |m| {
        let [number, string] = m.args();
        check_number_or_var(m, number)?;
        if string.is_var() {
            return unify_number_text(m, number, string, TextKind::String);
        }
        parse_number(&m.heap.spelled_text(string)?).map_or(Ok(false), |parsed| m.unify(number, parsed))
    }),
    Builtin::new("name(?Atomic, ?Codes)", "Codes spells Atomic, which is a number if it can be.", |m| {
        let [atomic, codes] = m.args();
        let Some(text) = m.heap.as_atomic_text(atomic) else {
            if !atomic.is_var() {
                return Err(m.heap.expected("atomic", atomic));
            }
            let text = m.heap.spelled_text(codes)?;
            return match parse_number(&text) {
                Some(number) => m.unify(atomic, number),
                None => unify_text(m, atomic, TextKind::Atom, &text),
            };
        };
        match m.heap.spelled_text(codes) {
            Ok(spelled) if atomic.is_number() => Ok(parse_number(&spelled) == m.heap.as_number(atomic)),
            _ => match_spelling(m, codes, TextKind::Codes, &text),
        }
    }),
    Builtin::new("upcase_atom(+Text, -Upper)", "Upper is the atom with the letters of Text in upper case.", |m| {
        change_case(m, TextKind::Atom, str::to_ascii_uppercase, to_upper)
    }),
    Builtin::new("downcase_atom(+Text, -Lower)", "Lower is the atom with the letters of Text in lower case.", |m| {
        change_case(m, TextKind::Atom, str::to_ascii_lowercase, to_lower)
    }),
    Builtin::new("string_upper(+Text, -Upper)", "Upper is the string with the letters of Text in upper case.", |m| {
        change_case(m, TextKind::String, str::to_ascii_uppercase, to_upper)
    }),
    Builtin::new("string_lower(+Text, -Lower)", "Lower is the string with the letters of Text in lower case.", |m| {
        change_case(m, TextKind::String, str::to_ascii_lowercase, to_lower)
    }),
    Builtin::new(
        "string_bytes(?String, ?Bytes, +Encoding)",
        "Bytes is the list that stores String in Encoding.",
        |m| {
            let [string, bytes, name] = m.args();
            let encoding = Encoding::named(m.heap.atoms.name(m.heap.atom(name)?));
            let encoding = encoding.ok_or_else(|| Error::domain("encoding", name))?;
            if string.is_var() { decode(m, bytes, encoding, string) } else { encode(m, string, encoding, bytes) }
        },
    ),
    Builtin::new("$json_string(+Text, -Quoted)", "Quoted is Text as JSON writes a string.", |m| {
        let quoted = serde_json::Value::from(&*m.heap.any_text(m.arg(0), "text")?).to_string();
        m.reserve(quoted.len())?;
        let quoted = m.heap.new_string(&quoted);
        m.unify(m.arg(1), quoted)
    }),
    Builtin::new("current_atom(?Atom)", "Atom is an atom that now exists.", |m| {
        let [atom] = m.args();
        if !atom.is_var() {
            return Ok(atom.is_atom());
        }
        let names = m.heap.atoms.all().filter_map(|atom| m.heap.as_word(Cell::atom(atom)).cloned());
        m.each(names.collect::<Vec<_>>(), |m, name| {
            let [atom] = m.args();
            m.unify(atom, name.as_str())
        })
    }),
];

/// Unifies `cell` with `text` as a term of that kind.
#[inline]
pub fn unify_text(m: &mut Machine, cell: Cell, kind: TextKind, text: &str) -> Result<bool> {
    m.reserve(kind.bytes(text.len()))?;
    let term = m.heap.make_text(kind, text);
    m.unify(cell, term)
}

/// Like `unify_text`, but a bound `cell` only has to have the same text.
#[inline]
pub fn match_text(m: &mut Machine, cell: Cell, kind: TextKind, text: &str) -> Result<bool> {
    if cell.is_var() {
        unify_text(m, cell, kind, text)
    } else {
        Ok(m.heap.any_text(cell, "text").is_ok_and(|own| *own == *text))
    }
}

/// Like `unify_text` for a kind of list. A complete list of the other kind, or a string, may match too.
fn match_spelling(m: &mut Machine, list: Cell, kind: TextKind, text: &str) -> Result<bool> {
    if list.is_var() {
        return unify_text(m, list, kind, text);
    }
    match m.heap.spelled_text(list) {
        Ok(spelled) => Ok(*spelled == *text),
        Err(_) if list.is_cons() => unify_text(m, list, kind, text),
        Err(error) => Err(error),
    }
}

/// What a type error calls a term of that kind.
pub fn type_name(kind: TextKind) -> &'static str {
    match kind {
        TextKind::Atom => "atom",
        TextKind::String => "string",
        TextKind::Chars | TextKind::Codes => "list",
    }
}

fn length(m: &mut Machine) -> Result<bool> {
    let [text, length] = m.args();
    let count = match m.heap.as_word(text) {
        Some(text) => text.char_count(),
        None if m.arith.iso && m.heap.atoms.name(m.name()) == "atom_length" => {
            return Err(m.heap.expected("atom", text));
        }
        None => m.heap.any_text(text, "text")?.char_count(),
    };
    m.heap.int_or_var(length)?;
    m.unify(length, Cell::small(count as i64))
}

/// Relates an atom or string to the list that spells it.
fn spell(m: &mut Machine, word_kind: TextKind, list_kind: TextKind) -> Result<bool> {
    let [word, list] = m.args();
    if word.is_var() {
        let text = m.heap.spelled_text(list)?;
        return unify_text(m, word, word_kind, &text);
    }
    let text =
        if word_kind == TextKind::Atom { m.heap.atomic_text(word, "atom") } else { m.heap.any_text(word, "text") };
    match_spelling(m, list, list_kind, &text?)
}

fn check_number_or_var(m: &Machine, cell: Cell) -> Result<()> {
    if cell.is_var() || cell.is_number() { Ok(()) } else { Err(m.heap.expected("number", cell)) }
}

fn unify_number_text(m: &mut Machine, number: Cell, text: Cell, kind: TextKind) -> Result<bool> {
    let spelled = number_text(&m.heap.number(number)?);
    unify_text(m, text, kind, &spelled)
}

fn spell_number(m: &mut Machine, kind: TextKind) -> Result<bool> {
    let [number, list] = m.args();
    check_number_or_var(m, number)?;
    if list.is_var() {
        return unify_number_text(m, number, list, kind);
    }
    match m.heap.spelled_text(list) {
        Ok(text) => m.unify(number, read_number(&text)?),
        Err(_) if list.is_cons() && !number.is_var() => unify_number_text(m, number, list, kind),
        Err(error) => Err(error),
    }
}

fn read_number(text: &TextArg) -> Result<Number> {
    const LONGEST_SHOWN: usize = 40;
    parse_number(text.trim_start_matches(is_layout)).ok_or_else(|| {
        let shown: String = text.chars().take(LONGEST_SHOWN).collect();
        Error::syntax("illegal_number").with_message(format!("{shown:?} is not a number"))
    })
}

fn change_case(
    m: &mut Machine,
    kind: TextKind,
    of_ascii: fn(&str) -> String,
    of_char: fn(char) -> char,
) -> Result<bool> {
    let [text, result] = m.args();
    let text = m.heap.atomic_text(text, "atomic")?;
    let changed = if text.is_ascii() { of_ascii(&text) } else { text.chars().map(of_char).collect() };
    if !result.is_var() {
        return Ok(*m.heap.atomic_text(result, type_name(kind))? == *changed);
    }
    unify_text(m, result, kind, &changed)
}

fn encode(m: &mut Machine, string: Cell, encoding: Encoding, list: Cell) -> Result<bool> {
    let bytes = encoding.bytes(&m.heap.any_text(string, "text")?).ok_or_else(|| Error::representation("encoding"))?;
    m.reserve(TextKind::Codes.bytes(bytes.len()))?;
    let bytes = m.heap.new_list(bytes.into_iter().map(|byte| Cell::small(byte.into())));
    m.unify(list, bytes)
}

fn decode(m: &mut Machine, list: Cell, encoding: Encoding, string: Cell) -> Result<bool> {
    let byte = |char| u8::try_from(char).map_err(|_| Error::wrong_type("byte", char as i64));
    let bytes = m.heap.text(list)?.chars().map(byte).collect::<Result<Vec<u8>>>()?;
    unify_text(m, string, TextKind::String, &encoding.text(bytes))
}

//! The types of characters, and their upper and lower case.

use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::syntax;
use crate::term::{Cell, Heap};
use crate::text::{TextKind, char_with_code, only_char};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "char_type(?Char, ?Type)",
        "Char is of Type, such as alpha, space, digit(Weight) or upper(Lower).",
        |m| classify(m, TextKind::Chars),
    ),
    Builtin::new("code_type(?Code, ?Type)", "Like char_type/2, giving character codes.", |m| {
        classify(m, TextKind::Codes)
    }),
];

#[derive(Clone, Copy)]
enum Test {
    Class(fn(char) -> bool),
    /// From a character to its numeric value.
    Weight(fn(char) -> Option<u32>),
    /// From a character to its partner, and back.
    Partner(fn(char) -> Option<char>, fn(char) -> Option<char>),
}

/// Makes the list of names and a `match` on them, which is quicker than searching the list.
macro_rules! char_types {
    ($($name:literal / $arity:literal => $test:expr,)*) => {
        const TYPES: &[(&str, usize)] = &[$(($name, $arity)),*];

        fn test_named(name: &str, arity: usize) -> Option<Test> {
            match (arity, name) {
                $(($arity, $name) => Some($test),)*
                _ => None,
            }
        }
    };
}

char_types! {
    "alnum"/0 => Test::Class(is_alnum),
    "alpha"/0 => Test::Class(is_alpha),
    "csym"/0 => Test::Class(|c| is_alnum(c) || c == '_'),
    "csymf"/0 => Test::Class(|c| is_alpha(c) || c == '_'),
    "prolog_var_start"/0 => Test::Class(|c| syntax::is_variable_name(c.encode_utf8(&mut [0; 4]))),
    "prolog_atom_start"/0 => Test::Class(|c| unicode_ident::is_xid_start(c) && !c.is_uppercase()),
    "prolog_identifier_continue"/0 => Test::Class(syntax::is_alphanumeric),
    "prolog_symbol"/0 => Test::Class(syntax::is_symbol),
    "decimal"/0 => Test::Class(is_decimal),
    "decimal"/1 => Test::Weight(syntax::decimal_digit),
    "ascii"/0 => Test::Class(|c| c.is_ascii()),
    "white"/0 => Test::Class(|c| c == ' ' || c == '\t'),
    "cntrl"/0 => Test::Class(is_control),
    "digit"/0 => Test::Class(|c| c.is_ascii_digit()),
    "space"/0 => Test::Class(is_space),
    "print"/0 => Test::Class(|c| !is_control(c)),
    "graph"/0 => Test::Class(is_graph),
    "lower"/0 => Test::Class(char::is_lowercase),
    "upper"/0 => Test::Class(char::is_uppercase),
    "punct"/0 => Test::Class(|c| is_graph(c) && !is_alnum(c)),
    "end_of_file"/0 => Test::Class(|_| false),
    "end_of_line"/0 => Test::Class(|c| ('\n'..='\r').contains(&c)),
    "newline"/0 => Test::Class(|c| c == '\n'),
    "period"/0 => Test::Class(|c| matches!(c, '.' | '!' | '?')),
    "quote"/0 => Test::Class(|c| matches!(c, '\'' | '"' | '`')),
    "lower"/1 => Test::Partner(upper_of_lower, lower_of_upper),
    "upper"/1 => Test::Partner(lower_of_upper, upper_of_lower),
    "to_lower"/1 => Test::Partner(|c| Some(to_upper(c)), |c| Some(to_lower(c))),
    "to_upper"/1 => Test::Partner(|c| Some(to_lower(c)), |c| Some(to_upper(c))),
    "paren"/1 => Test::Partner(|c| ")]}".chars().nth("([{".find(c)?), |c| "([{".chars().nth(")]}".find(c)?)),
    "digit"/1 => Test::Weight(|c| c.to_digit(10)),
    "xdigit"/1 => Test::Weight(|c| c.to_digit(16)),
}

/// The upper case of a letter. One that would become several, like ß, stays as it is.
#[inline]
pub fn to_upper(char: char) -> char {
    if char.is_ascii() {
        return char.to_ascii_uppercase();
    }
    let mut upper = char.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(char) } else { char }
}

#[inline]
pub fn to_lower(char: char) -> char {
    if char.is_ascii() { char.to_ascii_lowercase() } else { char.to_lowercase().next().unwrap_or(char) }
}

fn upper_of_lower(char: char) -> Option<char> {
    char.is_lowercase().then(|| to_upper(char))
}

fn lower_of_upper(char: char) -> Option<char> {
    char.is_uppercase().then(|| to_lower(char))
}

fn is_alpha(char: char) -> bool {
    char.is_alphabetic() || (!char.is_ascii() && is_decimal(char))
}

fn is_alnum(char: char) -> bool {
    char.is_ascii_digit() || is_alpha(char)
}

fn is_decimal(char: char) -> bool {
    syntax::decimal_digit(char).is_some()
}

fn is_control(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}' | '\u{2029}')
}

/// Spaces that do not break a line are left out, as in C.
fn is_space(char: char) -> bool {
    char.is_whitespace() && !matches!(char, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_graph(char: char) -> bool {
    !is_control(char) && !is_space(char)
}

/// A character given as a code or as text. `None` is the end of a file.
#[inline]
pub fn character(heap: &Heap, cell: Cell) -> Result<Option<char>> {
    match if cell.is_atom() { heap.as_char(cell) } else { char_with_code(cell) } {
        None => rare_character(heap, cell),
        found => Ok(found),
    }
}

fn rare_character(heap: &Heap, cell: Cell) -> Result<Option<char>> {
    match cell.as_small() {
        // Halves of surrogate pairs have no type either.
        Some(-1..=0xdfff) => Ok(None),
        Some(0..) => Err(Error::domain("character", cell).at(cell)),
        _ if heap.atom_name(cell) == Some("end_of_file") => Ok(None),
        _ => heap
            .text(cell)
            .ok()
            .and_then(|text| only_char(&text))
            .map(Some)
            .ok_or_else(|| heap.expected("character", cell)),
    }
}

fn unify_character(m: &mut Machine, cell: Cell, char: char, kind: TextKind) -> Result<bool> {
    let value = if kind == TextKind::Codes { Cell::small(char as i64) } else { Cell::atom(m.heap.atoms.char(char)) };
    m.unify(cell, value)
}

#[inline]
fn classify(m: &mut Machine, kind: TextKind) -> Result<bool> {
    let [char, char_type] = m.args();
    if char_type.is_var() {
        character(&m.heap, char)?;
        return m.each(TYPES.iter(), move |m, &(name, arity)| {
            let [_, char_type] = m.args();
            let (name, value) = (m.heap.atoms.intern(name), m.heap.new_var());
            let candidate = m.heap.new_callable(name, &[value][..arity]);
            Ok(m.unify(char_type, candidate)? && classify(m, kind)?)
        });
    }
    let unknown = || m.heap.expected("char_type", char_type);
    let compound = m.heap.as_callable(char_type).ok_or_else(unknown)?;
    let name = m.heap.atoms.name(compound.name);
    let test = test_named(name, compound.arity).ok_or_else(unknown)?;
    let value = if compound.arity == 1 { m.heap.arg(compound, 0) } else { Cell::NIL };
    if char.is_var() {
        return match name {
            "end_of_file" if kind == TextKind::Codes => m.unify(char, -1),
            "end_of_file" => m.unify(char, char_type),
            _ => generate(m, test, value, kind),
        };
    }
    match character(&m.heap, char)? {
        Some(char) => passes(m, char, test, value, kind),
        None => Ok(name == "end_of_file" && char.as_small().is_none_or(|code| code < 0)),
    }
}

#[inline]
fn passes(m: &mut Machine, char: char, test: Test, value: Cell, kind: TextKind) -> Result<bool> {
    match test {
        Test::Class(contains) => Ok(contains(char)),
        Test::Weight(weigh) => weigh(char).map_or(Ok(false), |weight| m.unify(value, weight)),
        Test::Partner(forward, _) if value.is_var() => {
            forward(char).map_or(Ok(false), |partner| unify_character(m, value, partner, kind))
        }
        Test::Partner(forward, back) => Ok(character(&m.heap, value)?
            .is_some_and(|partner| forward(char) == Some(partner) || back(partner) == Some(char))),
    }
}

/// Gives the characters that pass a test. If the type's argument is known, there is at most one.
fn generate(m: &mut Machine, test: Test, value: Cell, kind: TextKind) -> Result<bool> {
    let [char, _] = m.args();
    let only = match test {
        Test::Weight(weigh) if !value.is_var() => {
            let weight = value.as_small().and_then(|weight| u32::try_from(weight).ok());
            weight.and_then(|weight| char::from_digit(weight, 16)).filter(|&digit| weigh(digit).is_some())
        }
        Test::Partner(_, back) if !value.is_var() => character(&m.heap, value)?.and_then(back),
        _ => {
            let members = ('\0'..=char::MAX).filter(move |&char| match test {
                Test::Class(contains) => contains(char),
                Test::Weight(weigh) => weigh(char).is_some(),
                Test::Partner(forward, _) => forward(char).is_some(),
            });
            return m.each(members, move |m, member| {
                let [char, _] = m.args();
                Ok(unify_character(m, char, member, kind)? && classify(m, kind)?)
            });
        }
    };
    only.map_or(Ok(false), |only| unify_character(m, char, only, kind))
}

//! Backslash escapes and quoted text, read and written.

use std::borrow::Cow;
use std::fmt::Write;

use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n};
use nom::character::complete::{anychar, char, hex_digit1, line_ending, oct_digit1};
use nom::combinator::{map_opt, opt, value};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::SyntaxErrorKind;
use super::chars::{is_layout, is_printable};

/// The letters that stand for control characters after a backslash, in both directions.
const CONTROLS: [(char, char); 7] =
    [('a', '\x07'), ('b', '\x08'), ('t', '\t'), ('n', '\n'), ('v', '\x0b'), ('f', '\x0c'), ('r', '\r')];

/// What follows a backslash: a character, or nothing where the escape only skips layout.
pub fn escape(input: &str) -> IResult<&str, Option<char>, ()> {
    let in_radix = |radix| move |digits| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    let hex_digits = |count| take_while_m_n(count, count, |c: char| c.is_ascii_hexdigit());
    let named = |letter| match letter {
        '\\' | '\'' | '"' | '`' => Some(letter),
        'e' => Some('\x1b'),
        's' => Some(' '),
        _ => CONTROLS.iter().find(|control| control.0 == letter).map(|control| control.1),
    };
    let character = alt((
        map_opt(anychar, named),
        map_opt(delimited(char('x'), hex_digit1, opt(char('\\'))), in_radix(16)),
        map_opt(terminated(oct_digit1, opt(char('\\'))), in_radix(8)),
        map_opt(preceded(char('u'), hex_digits(4)), in_radix(16)),
        map_opt(preceded(char('U'), hex_digits(8)), in_radix(16)),
    ));
    alt((
        character.map(Some),
        value(None, (char('c'), take_while(is_layout))),
        value(None, (line_ending, take_while(|c| c != '\n' && is_layout(c)))),
    ))
    .parse(input)
}

/// Quoted text that could not be read.
pub struct BadText {
    pub kind: SyntaxErrorKind,
    /// How many bytes of the input are left at the fault.
    pub remaining: usize,
}

/// Reads from just after an opening quote to just after the closing one, even past a bad escape.
pub fn quoted(input: &str, quote: u8, has_escapes: bool) -> (&str, Result<Cow<'_, str>, BadText>) {
    let mut text = String::new();
    let mut fault = None;
    let mut rest = input;
    while let Some(stop) = rest.bytes().position(|byte| byte == quote || (byte == b'\\' && has_escapes)) {
        let (plain, after) = (&rest[..stop], &rest[stop + 1..]);
        let is_quote = rest.as_bytes()[stop] == quote;
        if is_quote && after.as_bytes().first() != Some(&quote) {
            let whole = if rest.len() == input.len() { Cow::Borrowed(plain) } else { Cow::Owned(text + plain) };
            return (after, fault.map_or(Ok(whole), Err));
        }
        text.push_str(plain);
        rest = if is_quote {
            text.push(char::from(quote));
            &after[1..]
        } else if let Ok((rest, escaped)) = escape(after) {
            text.extend(escaped);
            rest
        } else {
            let (kind, rest) = bad_escape(after);
            fault.get_or_insert(BadText { kind, remaining: after.len() + 1 });
            rest
        };
    }
    ("", Err(BadText { kind: SyntaxErrorKind::UnclosedQuote(char::from(quote)), remaining: input.len() + 1 }))
}

/// Names what is wrong after a backslash, and skips a numeric escape's closing backslash.
fn bad_escape(input: &str) -> (SyntaxErrorKind, &str) {
    match input.chars().next().unwrap_or(' ') {
        'u' | 'U' => (SyntaxErrorKind::BadCharacterCode, input),
        'x' | '0'..='7' => {
            let rest = input[1..].trim_start_matches(|c: char| c.is_ascii_hexdigit());
            (SyntaxErrorKind::BadCharacterCode, rest.strip_prefix('\\').unwrap_or(rest))
        }
        other => (SyntaxErrorKind::UnknownEscape(other), input),
    }
}

/// How the writer shows characters that cannot stand for themselves between quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escapes {
    /// `\x1B\`
    Hex,
    /// `\u001B`
    Unicode,
    /// As they are; only the quote is doubled.
    None,
}

/// A character past `last_plain` is written as an escape too.
pub fn write_quoted(text: &str, quote: char, escapes: Escapes, last_plain: char, out: &mut String) {
    out.push(quote);
    for c in text.chars() {
        if escapes == Escapes::None {
            out.extend(std::iter::repeat_n(c, if c == quote { 2 } else { 1 }));
        } else if c == quote || c == '\\' {
            out.extend(['\\', c]);
        } else if c <= last_plain && is_printable(c) {
            out.push(c);
        } else if let Some(&(letter, _)) = CONTROLS.iter().find(|control| control.1 == c) {
            out.extend(['\\', letter]);
        } else {
            // Writing to a `String` cannot fail.
            let _ = match u32::from(c) {
                code if escapes == Escapes::Hex => write!(out, "\\x{code:X}\\"),
                code @ ..=0xffff => write!(out, "\\u{code:04X}"),
                code => write!(out, "\\U{code:08X}"),
            };
        }
    }
    out.push(quote);
}

//! Splits text into tokens.
//!
//! Invariant: every token but `EndOfText` takes at least one character, and a fault is a token too, so any text can be
//! walked to its end. Knows nothing of operators or of the heap.

use std::borrow::Cow;

use nom::Parser;
use nom::bytes::complete::take_while;

use super::chars::{decimal_digit, is_alphanumeric, is_layout, is_symbol, starts_variable, starts_word};
use super::escapes::quoted;
use super::numbers::unsigned_number;
use super::{Dialect, SyntaxErrorKind};
use crate::number::Number;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind<'t> {
    /// An atom without quotes: a word, a run of symbol characters, `!` or `;`.
    Name(&'t str),
    QuotedName(Cow<'t, str>),
    Variable(&'t str),
    Number(Number),
    DoubleQuoted(Cow<'t, str>),
    BackQuoted(Cow<'t, str>),
    /// One of `(`, `[` and `{`.
    Open(u8),
    /// One of `)`, `]` and `}`.
    Close(u8),
    Comma,
    Bar,
    FullStop,
    EndOfText,
    Invalid(SyntaxErrorKind),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token<'t> {
    pub kind: TokenKind<'t>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Lexer<'t> {
    text: &'t str,
    rest: &'t str,
    dialect: Dialect,
    /// Whether the text has run out inside a `%` comment.
    pub(super) ended_in_comment: bool,
}

impl<'t> Lexer<'t> {
    /// Starts at `offset`. A `#!` line at the top of the text is skipped.
    pub fn new(text: &'t str, offset: usize) -> Self {
        let is_script = offset == 0 && text.starts_with("#!");
        let rest = if is_script { line_end(text) } else { text.get(offset..).unwrap_or_default() };
        Self { text, rest, dialect: Dialect::default(), ended_in_comment: is_script && rest.is_empty() }
    }

    pub fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// The offset just after the last token.
    #[inline]
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The byte that touches the end of the last token.
    #[inline]
    pub(super) fn adjacent(&self) -> Option<u8> {
        self.rest.as_bytes().first().copied()
    }

    pub fn token(&mut self) -> Token<'t> {
        if !self.skip_layout() {
            let start = self.offset();
            self.rest = "";
            return invalid(SyntaxErrorKind::UnclosedComment, start, start + 2);
        }
        let (start, input) = (self.offset(), self.rest);
        let Some(first) = input.chars().next() else {
            return Token { kind: TokenKind::EndOfText, span: Span::new(start, start) };
        };
        let after = &input[first.len_utf8()..];
        let kind;
        (self.rest, kind) = match first {
            'a'..='z' => run(input, is_alphanumeric, TokenKind::Name),
            '(' | '[' | '{' => (after, TokenKind::Open(first as u8)),
            ')' | ']' | '}' => (after, TokenKind::Close(first as u8)),
            ',' => (after, TokenKind::Comma),
            '|' => (after, TokenKind::Bar),
            '!' | ';' => (after, TokenKind::Name(&input[..1])),
            '0'..='9' => self.number(),
            '\'' | '"' | '`' => return self.quoted_token(first as u8),
            '.' if after.chars().next().is_none_or(|next| next == '%' || is_layout(next)) => {
                (after, TokenKind::FullStop)
            }
            _ if starts_variable(first) => match run(input, is_alphanumeric, TokenKind::Variable) {
                (rest, TokenKind::Variable(name))
                    if (self.dialect.var_prefix && first != '_')
                        || (self.dialect.variable_functors && rest.starts_with('(')) =>
                {
                    (rest, TokenKind::Name(name))
                }
                variable => variable,
            },
            _ if is_symbol(first) => run(input, is_symbol, TokenKind::Name),
            _ if starts_word(first) => run(input, is_alphanumeric, TokenKind::Name),
            _ if decimal_digit(first).is_some() => self.number(),
            _ => (after, TokenKind::Invalid(SyntaxErrorKind::BadCharacter(first))),
        };
        Token { kind, span: Span::new(start, self.offset()) }
    }

    #[inline]
    fn number(&self) -> (&'t str, TokenKind<'t>) {
        let (rest, number) = unsigned_number(self.rest, self.dialect);
        (rest, number.map_or_else(TokenKind::Invalid, TokenKind::Number))
    }

    fn quoted_token(&mut self, quote: u8) -> Token<'t> {
        let start = self.offset();
        let text;
        (self.rest, text) = quoted(&self.rest[1..], quote, self.dialect.character_escapes);
        let kind = match (text, quote) {
            (Ok(text), b'\'') => TokenKind::QuotedName(text),
            (Ok(text), b'"') => TokenKind::DoubleQuoted(text),
            (Ok(text), _) => TokenKind::BackQuoted(text),
            (Err(bad), _) => {
                let at = self.text.len() - bad.remaining;
                let width = if at == start { 1 } else { 2 };
                return invalid(bad.kind, at, self.text.ceil_char_boundary(at + width));
            }
        };
        Token { kind, span: Span::new(start, self.offset()) }
    }

    /// Skips layout and comments. Returns false, and stays there, at a comment that is never closed.
    #[inline]
    fn skip_layout(&mut self) -> bool {
        loop {
            self.rest = match self.rest.as_bytes() {
                [b' ' | b'\n' | b'\t', ..] => self.rest.trim_ascii_start(),
                [b'%', ..] => {
                    let rest = line_end(self.rest);
                    self.ended_in_comment = rest.is_empty();
                    rest
                }
                [b'/', b'*', ..] => match close_comment(&self.rest[2..], 1, self.dialect) {
                    Ok(rest) => rest,
                    Err(_) => return false,
                },
                [b'!'..=b'~', ..] => return true,
                _ => match self.rest.strip_prefix(is_layout) {
                    Some(rest) => rest,
                    None => return true,
                },
            };
        }
    }
}

/// Yields every token before the end of the text.
impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        Some(self.token()).filter(|token| !matches!(token.kind, TokenKind::EndOfText))
    }
}

fn invalid<'t>(kind: SyntaxErrorKind, start: usize, end: usize) -> Token<'t> {
    Token { kind: TokenKind::Invalid(kind), span: Span::new(start, end) }
}

/// The token made of the longest run of characters of one class.
#[inline]
fn run<'t>(
    input: &'t str,
    class: impl Fn(char) -> bool,
    kind: impl Fn(&'t str) -> TokenKind<'t>,
) -> (&'t str, TokenKind<'t>) {
    // Nearly every token is all ASCII, which needs no decoding.
    let ascii = input.bytes().take_while(|&byte| byte.is_ascii() && class(char::from(byte))).count();
    let mut rest = &input[ascii..];
    if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        rest = take_while::<_, _, ()>(class).parse(rest).map_or(rest, |(rest, _)| rest);
    }
    (rest, kind(&input[..input.len() - rest.len()]))
}

pub(super) fn line_end(input: &str) -> &str {
    input.find('\n').map_or("", |newline| &input[newline..])
}

/// What follows the end of a block comment that is `depth` deep, or how deep it still is when the input ends.
///
/// Block comments nest, as in SWI-Prolog.
pub(super) fn close_comment(input: &str, mut depth: usize, dialect: Dialect) -> Result<&str, usize> {
    for (at, pair) in input.as_bytes().windows(2).enumerate() {
        match pair {
            b"/*" if !dialect.iso => depth += 1,
            b"*/" if depth == 1 => return Ok(&input[at + 2..]),
            b"*/" => depth -= 1,
            _ => {}
        }
    }
    Err(depth)
}

/// Where the comments of `text` are. Comments on consecutive lines that start with `%` count as one.
pub fn comment_spans(text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut lexer = Lexer::new(text, 0);
    loop {
        lexer.rest = lexer.rest.trim_start_matches(is_layout);
        let start = lexer.offset();
        lexer.rest = match lexer.rest.as_bytes() {
            [] => return spans,
            [b'%', ..] => line_end(lexer.rest),
            [b'/', b'*', ..] => close_comment(&lexer.rest[2..], 1, lexer.dialect).unwrap_or_default(),
            _ => {
                lexer.token();
                continue;
            }
        };
        let span = Span::new(start, lexer.offset());
        match spans.last_mut() {
            Some(last) if last.of(text).starts_with('%') && text[last.end as usize..=start].eq("\n%") => {
                *last = last.to(span);
            }
            _ => spans.push(span),
        }
    }
}

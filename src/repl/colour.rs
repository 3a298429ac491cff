//! Colours for what the top level shows at a terminal.

use crate::syntax::{Lexer, Token, TokenKind};

pub const DIM: &str = "2";
pub const BOLD_RED: &str = "1;31";
const RED: &str = "31";
const GREEN: &str = "32";
const MAGENTA: &str = "35";
const CYAN: &str = "36";
const MARKED: &str = "1;4";

/// Colours `text`, if colours are wanted.
pub fn paint(is_wanted: bool, colour: &str, text: &str) -> String {
    if is_wanted { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.to_owned() }
}

/// Colours Prolog text by its tokens, and marks the bracket at the cursor together with its partner.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let tokens: Vec<Token> = Lexer::new(text, 0).collect();
    let partners = partners(&tokens);
    let paint = |colour, text: &str| paint(true, colour, text);
    let bracket_where = |is_here: &dyn Fn(&Token) -> bool| {
        (0..tokens.len()).find(|&index| partners[index].is_some() && is_here(&tokens[index]))
    };
    let marked = bracket_where(&|token| Some(token.span.end as usize) == cursor)
        .or_else(|| bracket_where(&|token| Some(token.span.start as usize) == cursor));

    let (mut out, mut written) = (String::new(), 0);
    let between = |layout: &str| if layout.trim().is_empty() { layout.to_owned() } else { paint(DIM, layout) };
    for (index, token) in tokens.iter().enumerate() {
        let Some(layout) = text.get(written..token.span.start as usize) else { continue };
        let own = token.span.of(text);
        written += layout.len() + own.len();
        out += &between(layout);
        out += &match token.kind {
            _ if marked.is_some() && (marked == Some(index) || marked == partners[index]) => paint(MARKED, own),
            TokenKind::Close(_) if partners[index].is_none() => paint(RED, own),
            TokenKind::Variable(_) => paint(CYAN, own),
            TokenKind::Number(_) => paint(MAGENTA, own),
            TokenKind::QuotedName(_) | TokenKind::DoubleQuoted(_) | TokenKind::BackQuoted(_) => paint(GREEN, own),
            TokenKind::Invalid(_) => paint(RED, own),
            _ => own.to_owned(),
        };
    }
    out + &between(&text[written..])
}

/// For each token that is a bracket, the index of the one that matches it.
fn partners(tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut partners, mut open) = (vec![None; tokens.len()], Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open(bracket) => open.push((index, bracket)),
            TokenKind::Close(close) => {
                let is_pair = |&mut (_, open): &mut (usize, u8)| {
                    matches!((open, close), (b'(', b')') | (b'[', b']') | (b'{', b'}'))
                };
                if let Some((start, _)) = open.pop_if(is_pair) {
                    (partners[start], partners[index]) = (Some(index), Some(start));
                }
            }
            _ => {}
        }
    }
    partners
}

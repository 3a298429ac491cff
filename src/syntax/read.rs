//! Reading one term, and where reading goes on after an error.

use super::lexer::{Lexer, TokenKind};
use super::parser::{Fault, Parser};
use super::read_options::{Dialect, Read, ReadOptions};
use super::{Ops, SyntaxError, SyntaxErrorKind};
use crate::source::Span;
use crate::term::Heap;

/// Reads the term that starts at `offset` onto the heap. Gives `None` if only layout and comments are left.
pub fn read_term(
    heap: &mut Heap,
    ops: &Ops,
    text: &str,
    offset: usize,
    options: &ReadOptions,
) -> Result<Option<Read>, SyntaxError> {
    Parser::new(heap, ops, text, offset, options)
        .read()
        .map_err(|fault| skip_clause(text, offset, options.dialect, fault))
}

#[cold]
fn skip_clause(text: &str, offset: usize, dialect: Dialect, Fault { kind, span }: Fault) -> SyntaxError {
    let mut lexer = Lexer::new(text, offset).in_dialect(dialect);
    let start = lexer.clone().token().span.start as usize;
    let mut error = SyntaxError { kind, span, start, resume: text.len() };
    while let Some(token) = lexer.next() {
        let (written, opening) = (token.span.of(text), token.span.start as usize);
        let first_line = || text[opening..].lines().next().unwrap_or_default();
        let ends_clause = || first_line().trim_end().ends_with('.');
        let is_runaway = match token.kind {
            TokenKind::FullStop => return SyntaxError { resume: lexer.offset(), ..error },
            // With escaped quotes further on, starting again could search the rest of the text once for each of them.
            TokenKind::Invalid(SyntaxErrorKind::UnclosedQuote(quote)) => !text[opening + 1..].contains(quote),
            // Text that runs over a line's end and straight into an error has most likely lost its closing quote.
            TokenKind::QuotedName(_) | TokenKind::DoubleQuoted(_) | TokenKind::BackQuoted(_)
                if written.contains('\n') =>
            {
                let touches_error = token.span.end == span.start && kind == SyntaxErrorKind::OperatorExpected;
                let precedes_error = lexer.clone().token().span == span;
                touches_error || ((precedes_error || token.span.start > span.start) && ends_clause())
            }
            _ => false,
        };
        if let (true, Some(quote)) = (is_runaway, written.chars().next()) {
            if token.span.start <= span.start {
                (error.kind, error.span) = (SyntaxErrorKind::UnclosedQuote(quote), Span::new(opening, opening + 1));
            }
            if ends_clause() {
                return SyntaxError { resume: opening + first_line().len(), ..error };
            }
            lexer = Lexer::new(text, opening + first_line().len()).in_dialect(dialect);
        }
    }
    error
}

/// The name and arity of the predicate that a skipped clause seems to be for.
pub fn skipped_predicate(text: &str, clause: Span) -> Option<(String, usize)> {
    let mut tokens =
        Lexer::new(text.get(..clause.end as usize)?, clause.start as usize).map(|token| token.kind).peekable();
    let name = match tokens.next()? {
        TokenKind::Name(":-" | "?-") => return None,
        TokenKind::Name(name) => name.to_owned(),
        TokenKind::QuotedName(name) => name.into_owned(),
        _ => return None,
    };
    let mut depth = usize::from(tokens.next_if_eq(&TokenKind::Open(b'(')).is_some());
    let mut arity = depth;
    while depth > 0 {
        match tokens.next_if(|token| !matches!(token, TokenKind::Name(":-" | "-->"))) {
            Some(TokenKind::Open(_)) => depth += 1,
            Some(TokenKind::Close(_)) => depth -= 1,
            Some(TokenKind::Comma) if depth == 1 => arity += 1,
            Some(_) => {}
            None => break,
        }
    }
    Some((name, if tokens.next() == Some(TokenKind::Name("-->")) { arity + 2 } else { arity }))
}

//! Finds the end of a clause in text that arrives in pieces.

use super::escapes::quoted;
use super::lexer::{Lexer, TokenKind, close_comment, line_end};
use super::{Dialect, SyntaxErrorKind};

/// A search for the first full stop. It looks at each piece once, however many the clause has.
#[derive(Clone, Debug, Default)]
pub struct ClauseEnd {
    /// How much of the text has been searched.
    searched: usize,
    inside: Inside,
    has_tokens: bool,
    dialect: Dialect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Inside {
    #[default]
    Code,
    Quotes(u8),
    LineComment,
    Comment {
        depth: usize,
    },
}

impl ClauseEnd {
    pub fn in_dialect(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }

    /// The offset just after the first full stop in `text`, if it has arrived.
    ///
    /// Each call passes the same text with more at its end. Until it is whole, the text must end in layout or `%`, so
    /// that no token is cut in two.
    pub fn find(&mut self, text: &str) -> Option<usize> {
        let mut rest = text.get(self.searched..)?;
        self.searched = text.len();
        loop {
            rest = match self.inside {
                Inside::Code => rest,
                Inside::LineComment => Some(line_end(rest)).filter(|rest| !rest.is_empty())?,
                Inside::Quotes(quote) => match quoted(rest, quote, self.dialect.character_escapes) {
                    (_, Err(bad)) if matches!(bad.kind, SyntaxErrorKind::UnclosedQuote(_)) => return None,
                    (after, _) => after,
                },
                Inside::Comment { depth } => close_comment(rest, depth, self.dialect)
                    .map_err(|depth| self.inside = Inside::Comment { depth })
                    .ok()?,
            };
            self.inside = Inside::Code;
            let mut lexer = Lexer::new(text, text.len() - rest.len()).in_dialect(self.dialect);
            while self.inside == Inside::Code {
                let Some(token) = lexer.next() else {
                    self.inside = if lexer.ended_in_comment { Inside::LineComment } else { Inside::Code };
                    return None;
                };
                self.inside = match token.kind {
                    TokenKind::FullStop => return Some(lexer.offset()),
                    TokenKind::Invalid(SyntaxErrorKind::UnclosedQuote(quote)) => Inside::Quotes(quote as u8),
                    TokenKind::Invalid(SyntaxErrorKind::UnclosedComment) => Inside::Comment { depth: 1 },
                    _ => Inside::Code,
                };
                self.has_tokens |= !matches!(self.inside, Inside::Comment { .. });
                rest = text.get(token.span.end as usize..)?;
            }
        }
    }

    /// Whether the text searched so far holds only layout and finished comments.
    pub fn is_blank(&self) -> bool {
        !self.has_tokens && matches!(self.inside, Inside::Code | Inside::LineComment)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_stops_in_quotes_and_comments_do_not_end_a_clause() {
        let lines = [
            "a('x.\n",
            "y. '', z', % no. ",
            "not. ",
            "yet.\n",
            "/* one. /* two.\n",
            "*/ . \n",
            "*/ 0'., \"\\\n",
            "\"). b.\n",
        ];
        let (mut search, mut text) = (ClauseEnd::default(), String::new());
        let ends = lines.map(|line| {
            text.push_str(line);
            search.find(&text)
        });
        assert_eq!(ends, [None, None, None, None, None, None, None, Some(text.len() - " b.\n".len())]);
    }
}

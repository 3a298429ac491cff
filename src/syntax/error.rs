//! Syntax errors as data. `diagnostics` words them for people.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// A term follows another with nothing between them.
    OperatorExpected,
    /// Punctuation or a full stop stands where a term belongs.
    TermExpected,
    /// The operator at the error's span makes a term that is too loose to be an operand of `outer`.
    PriorityClash {
        outer: Span,
    },
    /// The bracket at `open` is followed by a full stop or by the wrong closing bracket.
    UnclosedBracket {
        open: Span,
    },
    /// A closing bracket that matches nothing.
    UnopenedBracket,
    /// More follows the tail of a list, as in `[a|b, c]`.
    AfterListTail,
    /// The text ends before the full stop.
    EndOfText,
    UnclosedQuote(char),
    UnclosedComment,
    UnknownEscape(char),
    /// A `\x`, `\u` or octal escape that names no character.
    BadCharacterCode,
    BadNumber,
    FloatOverflow,
    BadCharacter(char),
    /// A `.` that is not a full stop, and follows what cannot be a dict, as in `a.b.`
    Dot,
    /// An entry of a dict does not start with an atom or a small integer.
    KeyExpected,
    ColonExpected,
    DuplicateKey,
    QuasiQuotation,
    /// The term does not fit in the memory limit.
    TooLarge,
}

impl SyntaxErrorKind {
    /// The name inside `syntax_error(_)`, as programs written for SWI-Prolog expect it, and its argument if any.
    pub fn formal(self) -> (&'static str, Option<char>) {
        match self {
            Self::OperatorExpected | Self::UnclosedBracket { .. } => ("operator_expected", None),
            Self::TermExpected | Self::UnopenedBracket => ("cannot_start_term", None),
            Self::PriorityClash { .. } => ("operator_clash", None),
            Self::AfterListTail => ("list_rest", None),
            Self::EndOfText => ("end_of_file", None),
            Self::UnclosedQuote(quote) => ("end_of_file_in_quoted", Some(quote)),
            Self::UnclosedComment => ("end_of_file_in_block_comment", None),
            Self::UnknownEscape(c) => ("undefined_char_escape", Some(c)),
            Self::BadCharacterCode => ("illegal_character_code", None),
            Self::BadNumber => ("illegal_number", None),
            Self::FloatOverflow => ("float_overflow", None),
            Self::BadCharacter(_) => ("illegal_character", None),
            Self::Dot => ("end_of_clause_expected", None),
            Self::KeyExpected => ("key_expected", None),
            Self::ColonExpected => ("colon_expected", None),
            Self::DuplicateKey => ("duplicate_key", None),
            Self::TooLarge => ("term_too_large", None),
            Self::QuasiQuotation => ("quasi_quotations_are_not_supported", None),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    /// The token at which the reader gave up.
    pub span: Span,
    /// The offset of the first token of the skipped clause.
    pub start: usize,
    /// The offset after the skipped clause, where reading goes on.
    pub resume: usize,
}

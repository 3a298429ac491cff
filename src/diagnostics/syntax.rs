//! Words a syntax error: works out from the tokens around it which mistake was made, and where the fix goes.

use super::{Diagnostic, excerpt, foreign};
use crate::source::{SourceId, Sources, Span};
use crate::syntax::{Lexer, SyntaxError, SyntaxErrorKind as Kind, Token, TokenKind, is_alphanumeric, is_symbol};

/// How many tokens on each side of the error are searched for its cause.
const WINDOW: usize = 200;

const COMPARISONS: &[&str] = &["<", ">", "=<", ">=", "=", "==", "=:=", "\\=", "=\\=", "#=", "#<", "#>", "#=<", "#>="];

pub fn syntax_error(sources: &Sources, source: SourceId, error: &SyntaxError) -> Diagnostic {
    let scene = Scene::new(&sources.get(source).text, source, error);
    let said = |message: &str| scene.error(error.span, message);
    let out_of_scope = |what: &str| said(&format!("Hopple does not have {what}"));
    scene.pasted_text().unwrap_or_else(|| match error.kind {
        Kind::OperatorExpected => scene.unknown_operator().unwrap_or_else(|| scene.missing_separator()),
        Kind::TermExpected => scene.unknown_operator().unwrap_or_else(|| scene.missing_term()),
        Kind::PriorityClash { outer } => scene.clash(error.span, outer),
        Kind::UnclosedBracket { open } => scene.unclosed_bracket(open),
        Kind::UnopenedBracket => said(&format!("this `{}` closes nothing", scene.written(0)))
            .help("remove it, or add the opening bracket that is missing"),
        Kind::AfterListTail => said("only one term can follow the `|` of a list")
            .help("the elements go before the `|` and the rest after it: `[A, B|Rest]`"),
        Kind::EndOfText => match scene.open.last() {
            Some(&open) => scene.unclosed_bracket(open),
            None if *scene.kind(-1) == TokenKind::Comma => {
                scene.error(scene.span(-1), "this clause ends in `,`, not in a full stop")
            }
            None => scene.missing_full_stop(),
        },
        Kind::UnclosedQuote(quote) => said("this quote is never closed").help(format!("end the text with `{quote}`")),
        Kind::UnclosedComment => scene.unclosed_comment(error.span),
        Kind::UnknownEscape(c) => said(&format!("unknown escape `\\{c}`")).help("for a backslash, write `\\\\`"),
        Kind::BadCharacterCode => said("this escape names no character")
            .help("write a character code as `\\xE9\\` or `\\u00E9`, and a backslash as `\\\\`"),
        Kind::BadNumber => said(&format!("`{}` is not a complete number", scene.written(0)))
            .help("write digits after `0x`, `0o` and `0b`, and one character after `0'`"),
        Kind::FloatOverflow => said("this number is too large for a float").note("the largest is about 1.8e308"),
        Kind::BadCharacter(c) => {
            said(&format!("the character U+{:04X} is allowed only inside quotes", u32::from(c))).help("delete it")
        }
        Kind::Dot => said("a full stop needs a space after it")
            .help("to end the clause, add a space or a new line; for a name with a dot, use quotes: `'data.txt'`"),
        Kind::KeyExpected => said("a key of a dict must be an atom or a small integer")
            .help("for a key that is worked out, use put_dict/4; if this is no dict, put a space before the `{`"),
        Kind::ColonExpected if scene.written(0).starts_with(':') => {
            said(&format!("`{}` is read as one symbol", scene.written(0))).help("put a space after the `:`")
        }
        Kind::ColonExpected => said("a `:` must follow each key of a dict")
            .help("write `Tag{key: Value}`; if this is no dict, put a space before the `{`"),
        Kind::DuplicateKey => said(&format!("this dict has the key `{}` twice", scene.written(0))),
        Kind::TooLarge => said("this clause does not fit in memory").help("split it, or raise `--stack-limit`"),
        Kind::QuasiQuotation => out_of_scope("quasi quotations").help("use a string"),
    })
}

/// The tokens of a faulty clause that are near its error.
struct Scene<'t> {
    text: &'t str,
    source: SourceId,
    clause_start: usize,
    tokens: Vec<Token<'t>>,
    /// The index of the token at which the reader gave up.
    at: usize,
    /// The brackets that are open there.
    open: Vec<Span>,
    /// Whether a `:-` or `-->` comes before it.
    in_body: bool,
}

impl<'t> Scene<'t> {
    fn new(text: &'t str, source: SourceId, error: &SyntaxError) -> Self {
        let (mut tokens, mut open, mut in_body) = (Vec::new(), Vec::new(), false);
        let mut lexer = Lexer::new(text.get(..error.resume).unwrap_or(text), error.start).peekable();
        while let Some(token) = lexer.next_if(|token| token.span.start < error.span.start) {
            match token.kind {
                TokenKind::Open(_) => open.push(token.span),
                TokenKind::Close(_) => _ = open.pop(),
                _ => in_body |= is_neck(&token),
            }
            if tokens.len() == 2 * WINDOW {
                tokens.drain(..WINDOW);
            }
            tokens.push(token);
        }
        let at = tokens.len();
        tokens.extend(lexer.take(WINDOW));
        Self { text, source, clause_start: error.start, tokens, at, open, in_body }
    }

    /// The token that is `step` places after the one at the error.
    fn token(&self, step: isize) -> Option<&Token<'t>> {
        self.tokens.get(self.at.checked_add_signed(step)?)
    }

    fn kind(&self, step: isize) -> &TokenKind<'t> {
        self.token(step).map_or(&TokenKind::EndOfText, |token| &token.kind)
    }

    fn span(&self, step: isize) -> Span {
        let end =
            || self.tokens.last().map_or(Span::new(self.clause_start, self.clause_start), |last| last.span.after());
        self.token(step).map_or_else(end, |token| token.span)
    }

    fn written(&self, step: isize) -> String {
        excerpt(self.span(step).of(self.text))
    }

    /// The layout and comments before a token.
    fn gap(&self, step: isize) -> &'t str {
        Span { start: self.span(step - 1).end, end: self.span(step).start }.of(self.text)
    }

    fn starts_line(&self, step: isize) -> bool {
        self.token(step - 1).is_none() || self.gap(step).contains('\n')
    }

    /// The steps of the tokens up to the error, nearest first.
    fn steps_back(&self) -> impl Iterator<Item = isize> + use<> {
        (-(self.at as isize)..=0).rev()
    }

    /// How far the line that holds `offset` is indented.
    fn indent(&self, offset: usize) -> usize {
        let before = self.text.get(..offset).unwrap_or_default();
        let line = &before[before.rfind('\n').map_or(0, |newline| newline + 1)..];
        line.len() - line.trim_start().len()
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source, span)
    }

    /// Curly quotes and comments from other languages, which make the reader fail some way further on.
    fn pasted_text(&self) -> Option<Diagnostic> {
        self.steps_back().collect::<Vec<_>>().into_iter().rev().find_map(|step| {
            let TokenKind::Name(name) = *self.kind(step) else { return None };
            if let Some(plain) = name.chars().find_map(foreign::straight_quote) {
                let help = format!("type a straight `{plain}` at both ends of the text");
                return Some(self.error(self.span(step), "curly quotes are not quotes in Prolog").help(help));
            }
            let is_word = |step| matches!(self.kind(step), TokenKind::Name(_) | TokenKind::Variable(_));
            let lacks_left = self.token(step - 1).is_none_or(|last| last.kind == TokenKind::Comma || is_neck(last));
            let is_near = (step + 1..0).all(|later| !self.starts_line(later));
            let is_prose = step >= -2 && !self.gap(step).is_empty() && is_word(step + 1) && is_word(step + 2);
            let is_alone = step < 0 && (lacks_left || self.starts_line(step)) && !is_punctuation(self.kind(step + 1));
            (foreign::starts_comment(name) && is_near && (is_alone || (is_prose && !self.starts_line(step + 2)))).then(
                || {
                    self.error(self.span(step), format!("`{}` does not start a comment in Prolog", excerpt(name)))
                        .help("start a comment with `%`, or put it between `/*` and `*/`")
                },
            )
        })
    }

    /// An operator from another language or from a library that is not loaded.
    fn unknown_operator(&self) -> Option<Diagnostic> {
        let joined = |step| self.span(step).to(self.span(step + 1));
        let is_infix = !self.starts_line(0) || !self.written(0).starts_with(is_alphanumeric);
        let candidates = [joined(0), joined(-1), if is_infix { self.span(0) } else { Span::default() }, self.span(-1)];
        candidates.into_iter().find_map(|span| {
            let name = span.of(self.text);
            if foreign::CLPFD_OPERATORS.contains(&name) {
                let message = format!("`{name}` is an operator of library(clpfd), which is not loaded");
                return Some(
                    self.error(span, message).help("put `:- use_module(library(clpfd)).` at the top of the file"),
                );
            }
            Some(self.error(span, format!("`{name}` is not an operator in Prolog")).help(foreign::cure(name)?))
        })
    }

    /// Two terms with nothing between them.
    fn missing_separator(&self) -> Diagnostic {
        use TokenKind::{DoubleQuoted, Name, Number, Open, QuotedName, Variable};
        if self.starts_line(0) {
            return self.missing_at_line_end();
        }
        let (left, right, touching) = (self.written(-1), self.written(0), self.gap(0).is_empty());
        let both = self.span(-1).to(self.span(0));
        let missing_comma = || self.error(self.span(-1).after(), format!("a comma is missing before `{right}`"));
        match (self.kind(-1), self.kind(0)) {
            (Name(_) | QuotedName(_), Open(b'(')) => {
                let space = Span { start: self.span(-1).end, end: self.span(0).start };
                self.error(space, format!("there is a space between `{left}` and its `(`"))
                    .help(format!("remove the space: `{left}(`"))
            }
            (Variable(_), Open(b'(')) => self
                .error(self.span(-1), format!("`{left}` is a variable, so it cannot take arguments"))
                .help(format!("a name starts with a small letter; to call a variable, write `call({left}, ...)`")),
            (Name(_) | Variable(_), Open(b'[')) if touching => self
                .error(self.span(0), format!("`[` cannot follow `{left}`"))
                .help("arguments go in round brackets; for an element of a list, use `nth0(Index, List, Element)`"),
            (QuotedName(_) | DoubleQuoted(_), _) if touching => {
                let quote = left.chars().next().unwrap_or('\'');
                let closing = Span { start: self.span(-1).end - 1, ..self.span(-1) };
                self.error(closing, "this quote ends the text too early, or an earlier quote is not closed")
                    .label(Span { end: self.span(-1).start + 1, ..self.span(-1) }, "the text starts here")
                    .help(format!("inside the text, write it as `\\{quote}`"))
            }
            (Number(_), Name(_) | Variable(_)) if touching && right.starts_with(is_alphanumeric) => self
                .error(both, format!("`{left}{right}` is neither a number nor a name"))
                .help(format!("for a product, write `{left} * {right}`; for an atom, `'{left}{right}'`")),
            (Name("."), Number(_)) => {
                self.error(both, "a number starts with a digit").help(format!("write `0.{right}`"))
            }
            (_, Name(_)) if right.starts_with(is_symbol) || right == "!" => self.stray_symbols(&right),
            _ if self.open.is_empty() && !self.in_body && matches!(self.kind(1), Open(b'(')) => missing_comma()
                .help("if a new clause starts here, end the one before with a full stop; a rule needs `:-`"),
            (_, Name(_)) if !is_punctuation(self.kind(1)) && !self.gap(1).is_empty() && self.open.is_empty() => self
                .error(self.span(0), format!("`{right}` is not an operator"))
                .help(format!("put the name first, as in `{right}(A, B)`, or declare it with op/3")),
            (Name(_) | Variable(_), Name(_) | Variable(_)) if !matches!(self.kind(1), Open(b'(')) => {
                missing_comma().help(format!("if the words are one name, put them in quotes: `'{left} {right}'`"))
            }
            _ => missing_comma(),
        }
    }

    fn stray_symbols(&self, symbols: &str) -> Diagnostic {
        if symbols == "!" {
            return self.error(self.span(-1).after(), "a comma is missing before `!`");
        }
        let unknown = self.error(self.span(0), format!("`{symbols}` is not an operator between two terms"));
        match ["\\+", "-", "+", "."].into_iter().find_map(|last| Some((symbols.strip_suffix(last)?, last))) {
            Some(("", "\\+")) => self.error(self.span(-1).after(), "a comma is missing before `\\+`"),
            Some((first, last)) if !first.is_empty() => {
                unknown.help(format!("symbols that touch are read as one name; add a space: `{first} {last}`"))
            }
            _ => unknown.help("declare it with op/3 before it is used"),
        }
    }

    /// A line ends in a term and the next starts with one. Indentation tells what was meant.
    fn missing_at_line_end(&self) -> Diagnostic {
        let end = self.span(-1).after();
        let [clause, above, here] = [self.clause_start, end.start as usize, self.span(0).start as usize];
        let is_outdented = self.indent(here) <= self.indent(clause);
        let is_first_line = !Span::new(clause, above).of(self.text).contains('\n');
        let starts_rule = self.tokens[self.at..].iter().any(is_neck);
        let starts_clause = starts_rule || (is_outdented && (is_first_line || self.indent(above) > self.indent(here)));
        match self.open.last() {
            Some(&open) if starts_clause && self.brackets_left_open() => self.unclosed_bracket(open),
            None if starts_clause => self.missing_full_stop(),
            None if !self.in_body => self
                .error(end, "`:-` or a full stop is missing at the end of this line")
                .help("put `:-` between the head of a rule and its goals, and a full stop after a fact"),
            _ => self.error(end, "a comma is missing at the end of this line"),
        }
    }

    fn brackets_left_open(&self) -> bool {
        let count = |wanted: fn(&TokenKind) -> bool| self.tokens[self.at..].iter().filter(|t| wanted(&t.kind)).count();
        self.open.len() + count(|kind| matches!(kind, TokenKind::Open(_)))
            > count(|kind| matches!(kind, TokenKind::Close(_)))
    }

    fn missing_full_stop(&self) -> Diagnostic {
        let missing = self.error(self.span(-1).after(), "a full stop is missing at the end of this clause");
        if self.written(-1).ends_with('.') {
            return missing.help("a `.` that touches other symbols is part of their name: put a space before it");
        }
        missing
    }

    fn missing_term(&self) -> Diagnostic {
        let (left, right) = (self.written(-1), self.written(0));
        match (self.kind(-1), self.kind(0)) {
            (TokenKind::EndOfText, _) => self
                .error(self.span(0), format!("a clause cannot start with `{right}`"))
                .help("remove it; if the clause above goes on here, remove that clause's full stop"),
            (TokenKind::Comma, _) => self
                .error(self.span(-1), format!("nothing stands between this comma and the `{right}`"))
                .help("remove the comma, or add the term that is missing"),
            (TokenKind::Name(":-"), TokenKind::FullStop) => {
                self.error(self.span(-1), "this rule has no goals").help("a fact needs no `:-`")
            }
            (_, TokenKind::Comma | TokenKind::Bar) => self
                .error(self.span(0), format!("a term is missing before this `{right}`"))
                .help(format!("for the character itself, use quotes: `'{right}'`")),
            (TokenKind::Open(_), TokenKind::FullStop) => self.unclosed_bracket(self.span(-1)),
            _ => self.error(self.span(-1).after(), format!("a term is missing after `{left}`")),
        }
    }

    fn clash(&self, inner: Span, outer: Span) -> Diagnostic {
        let (inner_name, outer_name) = (inner.of(self.text), outer.of(self.text));
        if inner_name == "=>" || outer_name == "=>" {
            let arrow = if inner_name == "=>" { inner } else { outer };
            return self
                .error(arrow, "`=>` starts the body of a rule, so it cannot stand here")
                .help("\"greater than or equal\" is written `>=`, and \"if ... then\" is written `->`");
        }
        if [inner_name, outer_name].iter().all(|name| matches!(*name, ":-" | "-->"))
            && let Some(head) = self.steps_back().find(|&step| self.starts_line(step))
            && self.span(head).start > outer.start
        {
            let last = self.written(head - 1);
            return self
                .error(self.span(head - 1), format!("this clause ends in `{last}`, not in a full stop"))
                .label(inner, "the next clause is taken as part of it");
        }
        if COMPARISONS.contains(&inner_name) && COMPARISONS.contains(&outer_name) {
            let help = format!("make two goals of it: `A {outer_name} B, B {inner_name} C`");
            return self.error(inner, "comparisons cannot be chained").label(outer, "").help(help);
        }
        let (inner_name, outer_name) = (excerpt(inner_name), excerpt(outer_name));
        self.error(inner, format!("`{inner_name}` cannot stand next to `{outer_name}` without brackets"))
            .help(format!("put round brackets around the `{inner_name}` and its operands"))
    }

    fn unclosed_bracket(&self, open: Span) -> Diagnostic {
        let opening = open.of(self.text);
        let closing = match opening {
            "[" => ']',
            "{" => '}',
            _ => ')',
        };
        let after = self.text.get(self.span(0).end as usize..).unwrap_or_default();
        let rest_of_line = after.chars().take_while(|&c| c != '\n' && c != '%').take(WINDOW);
        let surplus: isize =
            rest_of_line.map(|c| isize::from(c == closing) - isize::from(opening.starts_with(c))).sum();
        let diagnostic = match self.kind(0) {
            TokenKind::Close(_) => {
                self.error(self.span(0), format!("expected `{closing}` before this `{}`", self.written(0)))
            }
            TokenKind::FullStop if surplus > 0 => self
                .error(self.span(0), "this full stop ends the clause inside brackets")
                .help("arguments are separated by commas"),
            _ => {
                let neck = self.steps_back().find(|&step| self.token(step).is_some_and(is_neck));
                let step = neck.filter(|&step| self.span(step).start > open.start).unwrap_or(0);
                self.error(self.span(step - 1).after(), format!("a closing bracket `{closing}` is missing"))
            }
        };
        diagnostic.label(open, format!("this `{opening}` is still open"))
    }

    fn unclosed_comment(&self, opening: Span) -> Diagnostic {
        let unclosed = self.error(opening, "this comment is never closed").help("end it with `*/`");
        if self.text.get(opening.end as usize..).is_some_and(|rest| rest.contains("*/")) {
            return unclosed.note("comments nest: each `/*` inside it needs a `*/` of its own");
        }
        unclosed
    }
}

fn is_neck(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Name(":-" | "-->" | "?-"))
}

fn is_punctuation(kind: &TokenKind) -> bool {
    matches!(kind, TokenKind::Close(_) | TokenKind::Comma | TokenKind::Bar | TokenKind::FullStop | TokenKind::EndOfText)
}

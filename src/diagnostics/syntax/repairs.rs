//! Lists the small changes that might mend a faulty clause. `trial` finds out which does.

use super::habits::{HABITS, Habit, SLIP, straight_quote};
use super::vocabulary::Vocabulary;
use crate::diagnostics::excerpt;
use crate::diagnostics::words::with_small_letter;
use crate::diagnostics::written::COMPARISONS;
use crate::source::Span;
use crate::syntax::{Lexer, Token, TokenKind, is_alphanumeric, is_symbol};

/// Slips are looked for among this many tokens before the fault, and a few after it.
const BEFORE: usize = 150;
const AFTER: usize = 40;

#[derive(Clone)]
pub struct Repair {
    pub span: Span,
    pub text: String,
    /// What the message points at.
    pub mark: Span,
    pub cost: u32,
    pub message: String,
    pub help: String,
    /// What a later fault of the same clause may be mended with too.
    pub habit: Option<&'static Habit>,
}

impl Repair {
    fn new(span: Span, text: impl Into<String>, cost: u32, message: impl Into<String>) -> Self {
        Self { span, text: text.into(), mark: span, cost, message: message.into(), help: String::new(), habit: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    fn marking(self, mark: Span) -> Self {
        Self { mark, ..self }
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.span.start as usize], &self.text, &text[self.span.end as usize..]].concat()
    }
}

/// The tokens around a fault.
pub struct Scene<'t> {
    text: &'t str,
    tokens: Vec<Token<'t>>,
    /// The index of the token at which the reader gave up.
    at: usize,
}

impl<'t> Scene<'t> {
    /// `clause` reaches from the start of the faulty clause to where reading went on.
    pub fn new(text: &'t str, clause: Span, fault: u32) -> Self {
        let mut lexer = Lexer::new(text, clause.start as usize).peekable();
        let mut tokens: Vec<Token> = std::iter::from_fn(|| lexer.next_if(|token| token.span.start < fault)).collect();
        tokens.drain(..tokens.len().saturating_sub(BEFORE));
        let at = tokens.len();
        tokens.extend(lexer.take_while(|token| token.span.start < clause.end).take(AFTER));
        let end = tokens.last().map_or(clause.after(), |last| last.span.after());
        tokens.push(Token { kind: TokenKind::EndOfText, span: end });
        Self { text, tokens, at }
    }

    fn written(&self, index: usize) -> &'t str {
        self.tokens.get(index).map_or("", |token| token.span.of(self.text))
    }

    /// The layout and comments before a token.
    fn gap(&self, index: usize) -> Span {
        let end = self.tokens[index].span.start;
        Span { start: index.checked_sub(1).map_or(end, |before| self.tokens[before].span.end.min(end)), end }
    }

    /// The repairs, with those near the fault first.
    pub fn repairs(&self, vocabulary: &Vocabulary) -> Vec<Repair> {
        let mut order: Vec<usize> = (0..self.tokens.len()).collect();
        order.sort_by_key(|&index| (index.abs_diff(self.at), index));
        let mut found: Vec<Repair> = self.straightened().into_iter().collect();
        for index in order {
            found.extend(HABITS.iter().filter_map(|habit| self.by_habit(habit, index, vocabulary)));
            if index == 0 || self.gap(index).of(self.text).contains('\n') {
                ['\'', '"', '`'].into_iter().for_each(|quote| self.add_quotes(index, quote, &mut found));
            }
            self.add_splits(index, vocabulary, &mut found);
            if index > 0 && index.abs_diff(self.at) <= 2 {
                found.extend(self.between_neighbours(index, vocabulary));
            }
        }
        found
    }

    fn by_habit(&self, habit: &'static Habit, index: usize, vocabulary: &Vocabulary) -> Option<Repair> {
        let (gap, left) = (self.gap(index), index.checked_sub(1).map_or("", |before| self.written(before)));
        let mark = match habit.written {
            "" => self.insertion_point(habit.meant, index)?,
            "%" => {
                let start = gap.start as usize + gap.of(self.text).split('\n').next()?.find('%')?;
                Span::new(start, start + 1)
            }
            all => all.split(' ').find_map(|written| self.matching(written, index))?,
        };
        let (this, mut span) = (mark.of(self.text), mark);
        let ends_token = self.tokens[index..].iter().any(|token| token.span.end == mark.end);
        let right = match self.text[mark.end as usize..].trim_start() {
            _ if habit.written.is_empty() => self.written(index),
            rest => &rest[..rest.ceil_char_boundary(1)],
        };
        let fill = |text: &str| {
            text.replace("{left}", &excerpt(left)).replace("{this}", &excerpt(this)).replace("{right}", &excerpt(right))
        };
        let renames = habit.meant.contains("{left}");
        if this == habit.meant || renames && !left.starts_with(char::is_uppercase) {
            return None;
        }
        // These touch the token before them.
        let clings = renames || matches!(habit.meant, "" | "," | "." | ")" | "]") && !this.is_empty();
        if clings && gap.end == mark.start && gap.of(self.text).bytes().all(|byte| byte == b' ') {
            span.start = gap.start;
        }
        let text = if renames { fill(habit.meant) + " " } else { self.padded(span, habit.meant) };
        let text = if renames && !right.starts_with(is_alphanumeric) { text.trim_end().to_owned() } else { text };
        let message = match habit.meant {
            "," if this.is_empty() && gap.of(self.text).contains('\n') => {
                "a comma is missing at the end of this line".to_owned()
            }
            ":-" if this.starts_with(": ") => "there is a space inside `:-`".to_owned(),
            _ => fill(habit.message),
        };
        let is_product = habit.meant == "*" && gap.start == gap.end && left.starts_with(|c: char| c.is_ascii_digit());
        let is_partial = !this.is_empty() && !ends_token && habit.written != "%";
        if is_partial && vocabulary.is_operator(self.written(index)) {
            return None;
        }
        let is_doubled = habit.meant.is_empty() && this == left;
        let cost = if is_product || is_doubled { SLIP } else { habit.cost + 2 * u32::from(is_partial) };
        let are_words = habit.meant == ","
            && this.is_empty()
            && gap.of(self.text) == " "
            && self.written(index + 1) != "("
            && [left, right].iter().all(|word| word.starts_with(char::is_lowercase));
        let help =
            if are_words { "if the words are one name, put them in quotes: `'{left} {right}'`" } else { habit.help };
        Some(Repair { span, text, mark, cost, message, help: fill(help), habit: Some(habit) })
    }

    /// Where a token that was left out before the one at `index` would stand.
    fn insertion_point(&self, missing: &str, index: usize) -> Option<Span> {
        let (gap, left) = (self.gap(index), &self.tokens[index.checked_sub(1)?].kind);
        let follows_term =
            !matches!(left, TokenKind::Open(_) | TokenKind::Comma | TokenKind::Bar | TokenKind::FullStop);
        match missing {
            "(" if matches!(left, TokenKind::Name(name) if name.starts_with(char::is_lowercase)) => {
                Some(Span { end: gap.start, ..gap })
            }
            "(" | "[" | "{" => Some(gap.after()),
            ")" | "]" | "}" => Some(Span { end: gap.start, ..gap }),
            // What is put between two terms needs one on each side.
            "*" | "is" | "," if self.written(index - 1).starts_with(is_symbol) => None,
            _ => (follows_term && index.abs_diff(self.at) <= 8).then_some(Span { end: gap.start, ..gap }),
        }
    }

    /// The text from the token at `index` on, if it spells `written`. It may end inside a run of symbols.
    fn matching(&self, written: &str, index: usize) -> Option<Span> {
        let (start, mut rest) = (self.tokens[index].span.start as usize, written);
        for token in &self.tokens[index..] {
            let spelled = token.span.of(self.text);
            if spelled.starts_with(rest) && (spelled == rest || spelled.starts_with(is_symbol)) {
                return Some(Span::new(start, token.span.start as usize + rest.len()));
            }
            rest = rest.strip_prefix(spelled).filter(|_| !spelled.starts_with(is_alphanumeric))?;
        }
        None
    }

    /// `meant` with the spaces that keep it apart from its neighbours.
    fn padded(&self, span: Span, meant: &str) -> String {
        let (before, after) = (&self.text[..span.start as usize], &self.text[span.end as usize..]);
        let is_operator = meant.starts_with(|c| is_alphanumeric(c) || is_symbol(c)) && meant != ".";
        let is_spaced = span.start == span.end || meant.starts_with(is_alphanumeric);
        let joins =
            |neighbour: Option<char>| neighbour.is_some_and(|c| is_symbol(c) || is_spaced && !c.is_whitespace());
        let space_before = (is_operator || meant == ".") && before.ends_with(is_symbol)
            || is_operator && joins(before.chars().next_back());
        let space_after = match meant {
            "." | "\\+" => !after.is_empty() && !after.starts_with(char::is_whitespace),
            _ => is_operator && joins(after.chars().next()),
        };
        [if space_before { " " } else { "" }, meant, if space_after { " " } else { "" }].concat()
    }

    /// Makes every curly quote straight.
    fn straightened(&self) -> Option<Repair> {
        let whole = self.tokens.first()?.span.to(self.tokens.last()?.span);
        let is_curly = |token: &&Token| matches!(token.kind, TokenKind::Name(name) if name.chars().any(|c| straight_quote(c).is_some()));
        let first = self.tokens.iter().find(is_curly)?.span;
        let end = whole.end as usize + self.text[whole.end as usize..].find('\n').unwrap_or(0);
        let span = Span::new(first.start as usize, end);
        let plain = first.of(self.text).chars().find_map(straight_quote)?;
        let text: String = span.of(self.text).chars().map(|c| straight_quote(c).unwrap_or(c)).collect();
        let repair = Repair::new(span, text, 0, "curly quotes are not quotes in Prolog").marking(first);
        Some(repair.help(format!("type a straight `{plain}` at both ends of the text")))
    }

    /// For a line with an odd number of a quote: each place where one may be missing or too many.
    fn add_quotes(&self, first: usize, quote: char, found: &mut Vec<Repair>) {
        let opening = self.tokens[first].span;
        let start = self.text[..opening.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        if line.matches(quote).count().is_multiple_of(2) || line.len() > 2 * BEFORE {
            return;
        }
        for (offset, c) in line.char_indices().chain([(line.len(), '\n')]) {
            let (here, before) = (Span::new(start + offset, start + offset), &line[..offset]);
            let is_inside = before.matches(quote).count() % 2 == 1;
            if is_inside
                && c == quote
                && before.ends_with(is_alphanumeric)
                && line[offset + 1..].starts_with(is_alphanumeric)
            {
                let repair = Repair::new(here, "\\", SLIP, "this quote ends the text too early");
                let mark = Span { end: here.end + 1, ..here };
                found.push(repair.marking(mark).help(format!("inside the text, write it as `\\{quote}`")));
            } else if is_inside && matches!(c, ',' | ')' | ']' | '.' | '\n') {
                let mark = before.rfind(quote).map_or(opening, |at| Span::new(start + at, start + at + 1));
                // A comma with a word after it is more often part of the text than its end.
                let is_prose = c == ',' && line[offset + 1..].trim_start().starts_with(char::is_lowercase);
                let repair = Repair::new(here, quote, SLIP + 1 + u32::from(is_prose), "this quote is never closed");
                found.push(repair.marking(mark).help(format!("end the text with `{quote}`")));
            } else if !is_inside
                && before.trim_end().ends_with(['(', '[', ',', '='])
                && (c != ' ' || before.ends_with(' '))
            {
                found.push(Repair::new(here, quote, SLIP + 3, format!("an opening `{quote}` is missing")));
            }
        }
    }

    /// For a token that may be two: symbols that touch, or a name that has lost its `(`.
    fn add_splits(&self, index: usize, vocabulary: &Vocabulary, found: &mut Vec<Repair>) {
        let (span, written) = (self.tokens[index].span, self.written(index));
        if !matches!(self.tokens[index].kind, TokenKind::Name(_))
            || written.len() > 80
            || vocabulary.is_operator(written) && written != "."
            || vocabulary.takes_arguments(written)
        {
            return;
        }
        if written == "." && span.end < self.text.len() as u32 {
            let is_digit = self.text[span.end as usize..].starts_with(|c: char| c.is_ascii_digit());
            found.push(match is_digit {
                true => Repair::new(span, "0.", SLIP, "a number starts with a digit"),
                false => Repair::new(span, ". ", SLIP + 2, "a full stop needs a space after it")
                    .help("for a name with a dot in it, use quotes: `'data.txt'`"),
            });
        }
        for (at, _) in written.char_indices().skip(1) {
            let (first, second) = written.split_at(at);
            let here = Span::new(span.start as usize + at, span.start as usize + at);
            if written.starts_with(is_symbol) && index.abs_diff(self.at) <= 2 {
                let repair = Repair::new(here, " ", SLIP, format!("`{written}` is read as one symbol")).marking(span);
                found.push(repair.help(format!("symbols that touch make one name; add a space: `{first} {second}`")));
            } else if vocabulary.takes_arguments(first) && !self.text[span.end as usize..].starts_with('(') {
                found.push(Repair::new(
                    here,
                    "(",
                    SLIP + 2,
                    format!("an opening bracket `(` is missing after `{first}`"),
                ));
            }
        }
    }

    /// For two tokens that cannot stand side by side.
    fn between_neighbours(&self, index: usize, vocabulary: &Vocabulary) -> Vec<Repair> {
        use TokenKind::{Name, Number, Open, QuotedName, Variable};
        let (before, token, gap) = (&self.tokens[index - 1], &self.tokens[index], self.gap(index));
        let (left, right) = (self.written(index - 1), self.written(index));
        let is_word = |index| self.written(index).starts_with(is_alphanumeric);
        let (end, is_one_line) = (self.end_of_goal(index), !gap.of(self.text).contains('\n'));
        let mut found = Vec::new();
        match (&before.kind, &token.kind) {
            (Name(_) | QuotedName(_), Open(b'(')) if gap.start < gap.end => found.push(
                Repair::new(gap, "", SLIP - 1, format!("there is a space between `{left}` and its `(`"))
                    .help("the bracket must touch the name"),
            ),
            (Variable(_), Open(b'(')) => {
                let message = format!("`{left}` is a variable, so it cannot take arguments");
                let name = with_small_letter(left);
                let is_held =
                    (0..index - 1).any(|earlier| self.written(earlier) == left) && !vocabulary.takes_arguments(&name);
                found.push(match is_held {
                    true => Repair::new(before.span.to(token.span), format!("call({left}, "), SLIP, message)
                        .marking(before.span)
                        .help("call/N calls the predicate that a variable holds"),
                    false => {
                        Repair::new(before.span, name, SLIP - 2, message).help("a name starts with a small letter")
                    }
                });
            }
            (Name(_) | Variable(_) | Number(_), Name(_) | Variable(_) | Number(_)) if is_one_line => {
                let last = (index..self.tokens.len()).take_while(|&index| is_word(index)).last();
                if left == right && is_word(index) {
                    found.push(Repair::new(gap.to(token.span), "", SLIP - 1, format!("`{right}` is written twice")));
                } else if let Some(last) = last.filter(|_| is_word(index - 1)) {
                    let words = before.span.to(self.tokens[last].span);
                    let message = format!("`{}` is not one name", excerpt(words.of(self.text)));
                    let cost = SLIP + if matches!(token.kind, Variable(_)) { 8 } else { 4 };
                    let repair = Repair::new(words, format!("'{}'", words.of(self.text)), cost, message);
                    found.push(repair.help("put a name with spaces in quotes; between two arguments, write a comma"));
                }
                if matches!(token.kind, Name(_)) && is_word(index) && is_word(index - 1) && end > index + 1 {
                    let rest = self.tokens[index + 1].span.to(self.tokens[end - 1].span);
                    let text = format!("{right}({left}, {})", rest.of(self.text));
                    let repair = Repair::new(before.span.to(rest), text, SLIP, format!("`{right}` is not an operator"));
                    found.push(repair.marking(token.span).help("put the name first, or declare it with op/3"));
                }
            }
            _ => {}
        }
        let compares = |written: &str| COMPARISONS.contains(&written.trim_start_matches('#')) || written == "=";
        if index == self.at && compares(right) && index > 1 && compares(self.written(index - 2)) {
            let repair = Repair::new(before.span.after(), format!(", {left}"), SLIP, "comparisons cannot be chained");
            found.push(repair.marking(token.span).help("make two goals of it"));
        } else if index == self.at && matches!(token.kind, Name(_)) && end > index + 1 {
            let term = token.span.to(self.tokens[end - 1].span);
            let message = format!("`{right}` cannot stand after `{left}` without brackets");
            found.push(Repair::new(term, format!("({})", term.of(self.text)), SLIP + 2, message).marking(token.span));
        }
        found
    }

    /// The index of the comma, closing bracket or full stop that ends the term which starts at `index`.
    fn end_of_goal(&self, index: usize) -> usize {
        let mut depth = 0;
        let ends = |token: &Token| {
            depth += i32::from(matches!(token.kind, TokenKind::Open(_)));
            depth -= i32::from(matches!(token.kind, TokenKind::Close(_)));
            let separates = matches!(token.kind, TokenKind::Comma | TokenKind::Name(":-" | ";" | "->"));
            depth < 0 || depth == 0 && separates || matches!(token.kind, TokenKind::FullStop | TokenKind::EndOfText)
        };
        index + self.tokens[index..].iter().position(ends).unwrap_or(0)
    }
}

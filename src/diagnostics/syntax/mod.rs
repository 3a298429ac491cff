//! Words a syntax error. Small repairs are tried near it, and the one after which the clause reads best names the mistake.

mod habits;
mod oddness;
mod repairs;
mod trial;
mod vocabulary;

use super::written::{Clause, Written};
use super::{Diagnostic, Reports, excerpt};
use crate::engine::Machine;
use crate::source::{Source, SourceId, Span};
use crate::syntax::{Lexer, ReadOptions, SyntaxError, SyntaxErrorKind as Kind, TokenKind, read_term};
use habits::{CLPFD_OPERATORS, LANGUAGES};
use trial::{Mended, mend};

/// The message for an error in text that was read with these options.
pub fn syntax_error(m: &mut Machine, source: SourceId, error: &SyntaxError, options: &ReadOptions) -> Diagnostic {
    let file = m.sources.get(source);
    let plain = syntax_fault(&file.text, error).at(source, error.span);
    if let Some(message) = other_language(file, source, error).or_else(|| missing_library(m, source, error, options)) {
        return message;
    }
    let (escape, clause) = (Span { end: error.span.start + 1, ..error.span }, Span::new(error.start, error.resume));
    match error.kind {
        Kind::UnknownEscape(_) => plain.edit(source, escape, "\\\\"),
        Kind::BadCharacter(c) if c.is_control() => plain.edit(source, error.span, ""),
        Kind::UnclosedComment
        | Kind::BadCharacterCode
        | Kind::FloatOverflow
        | Kind::TooLarge
        | Kind::DuplicateKey
        | Kind::KeyExpected => plain,
        _ => match (mend(m, source, clause, error.span.start, options), error.kind) {
            (Some(mended), _) => describe(m, source, mended),
            (None, Kind::UnclosedBracket { open }) => plain.label(open, "this bracket is still open"),
            (None, Kind::PriorityClash { outer }) => plain.label(outer, ""),
            (None, _) => plain,
        },
    }
}

/// The message for a clause at `span` that reads, but whose head is no head. `None` if that is not how it is written.
pub fn headless_clause(m: &mut Machine, source: SourceId, span: Span, options: &ReadOptions) -> Option<Diagnostic> {
    let (text, options) = (m.sources.get(source).text.clone(), ReadOptions { positions: true, ..*options });
    let read = read_term(&mut m.heap, &m.ops, &text, span.start as usize, &options).ok()??;
    let written = Written { m, source, text: &text, read: &read };
    let head = Some(Clause::new(written.root())).filter(|clause| clause.is_headless() && clause.head.arity() > 0)?.head;
    let (message, help) = match head.name() {
        "\\+" => ("a clause cannot say that something is false", "whatever no clause proves is taken to be false"),
        "=" | "==" | "is" => (
            "an equation cannot be a fact or the head of a rule",
            "name the relation, and give it the result as an argument: `double(X, Y) :- Y is 2 * X.`",
        ),
        _ => (
            "these goals belong to no rule",
            "a rule has one head, then `:-`, then its goals; a fact ends in a full stop",
        ),
    };
    let plain = Diagnostic::error(message).at(source, head.place.name).help(help);
    let (clause, fault) = (Span::new(span.start as usize, read.next), head.place.name.start);
    Some(mend(m, source, clause, fault, &options).map_or(plain, |mended| describe(m, source, mended)))
}

fn describe(m: &mut Machine, source: SourceId, Mended { repair, edit, count, end }: Mended) -> Diagnostic {
    m.state::<Reports>().explained = Some((source, end));
    let mut message = Diagnostic { edit: Some(edit), ..Diagnostic::error(repair.message).at(source, repair.mark) };
    message.notes.extend((count > 1).then(|| format!("the clause needs {count} such changes")));
    message.helps.extend(Some(repair.help).filter(|help| !help.is_empty()));
    message
}

fn other_language(file: &Source, source: SourceId, error: &SyntaxError) -> Option<Diagnostic> {
    let word = file.text.get(error.start..)?.lines().next()?.trim_end();
    let (_, message, help) =
        LANGUAGES.iter().find(|entry| entry.0.split(' ').any(|known| known.eq_ignore_ascii_case(word)))?;
    let has_clauses = file.text.lines().take(500).any(|line| line.trim().eq_ignore_ascii_case("clauses"));
    has_clauses
        .then(|| Diagnostic::error(*message).at(source, Span::new(error.start, error.start + word.len())).help(*help))
}

/// An operator of library(clpfd) at the error, where that library is not loaded.
fn missing_library(m: &Machine, source: SourceId, error: &SyntaxError, options: &ReadOptions) -> Option<Diagnostic> {
    let text = &m.sources.get(source).text;
    let name = Some(error.span.of(text)).filter(|name| CLPFD_OPERATORS.contains(name))?;
    let is_loaded = m.heap.atoms.find("#=").is_some_and(|equals| m.ops.roles(options.module, equals).is_operator());
    let clause = text.get(error.start..error.resume)?;
    // `in` is also a word of other languages.
    if is_loaded || !(name.starts_with('#') || name != ".." && clause.contains("..")) {
        return None;
    }
    let message = Diagnostic::error(format!("`{name}` is an operator of library(clpfd), which is not loaded"));
    if options.full_stop_optional {
        return Some(message.at(source, error.span).help("first enter `use_module(library(clpfd)).`"));
    }
    // A module's header has to stay first.
    let first = Lexer::new(text, 0).take(2).collect::<Vec<_>>();
    let top = if first.get(1)?.kind == TokenKind::Name("module") { error.start } else { first[0].span.start as usize };
    let message = message.at(source, error.span).help("put `:- use_module(library(clpfd)).` at the top of the file");
    Some(message.edit(source, Span::new(top, top), ":- use_module(library(clpfd)).\n"))
}

/// What the reader met, with no place and no search for a cure.
pub fn syntax_fault(text: &str, error: &SyntaxError) -> Diagnostic {
    let (said, written) = (|message: &str| Diagnostic::error(message), excerpt(error.span.of(text)));
    match error.kind {
        Kind::OperatorExpected => said(&format!("a comma, an operator or a full stop is missing before `{written}`")),
        Kind::TermExpected if written.is_empty() => said("a term is missing at the end"),
        Kind::TermExpected => said(&format!("a term is missing before this `{written}`")),
        Kind::PriorityClash { outer } => {
            said(&format!("`{written}` cannot stand next to `{}` without brackets", excerpt(outer.of(text))))
        }
        Kind::UnclosedBracket { open } => said(&format!("a `{}` is never closed", open.of(text))),
        Kind::UnopenedBracket => said(&format!("this `{written}` closes nothing")),
        Kind::AfterListTail => said("only one term can follow the `|` of a list"),
        Kind::EndOfText => said("the text ends in the middle of a clause"),
        Kind::UnclosedQuote(quote) => said("this quote is never closed").help(format!("end the text with `{quote}`")),
        Kind::UnclosedComment => {
            let mut unclosed = said("this comment is never closed").help("end it with `*/`");
            let is_nested = text.get(error.span.end as usize..).is_some_and(|rest| rest.contains("*/"));
            unclosed
                .notes
                .extend(is_nested.then(|| "comments nest: each `/*` inside it needs a `*/` of its own".into()));
            unclosed
        }
        Kind::UnknownEscape(c) => said(&format!("unknown escape `\\{c}`")).help("for a backslash, write `\\\\`"),
        Kind::BadCharacterCode => said("this escape names no character")
            .help("write a character code as `\\xE9\\` or `\\u00E9`, and a backslash as `\\\\`"),
        Kind::BadNumber => said(&format!("`{written}` is not a complete number"))
            .help("write digits after `0x`, `0o` and `0b`, and one character after `0'`"),
        Kind::FloatOverflow => said("this number is too large for a float").note("the largest is about 1.8e308"),
        Kind::BadCharacter(c) => said(&format!("the character U+{:04X} is allowed only inside quotes", u32::from(c))),
        Kind::Dot => said("a full stop needs a space after it")
            .help("to end the clause, add a space or a new line; for a name with a dot, use quotes: `'data.txt'`"),
        Kind::KeyExpected => said("a key of a dict must be an atom or a small integer")
            .help("for a key that is worked out, use put_dict/4; if this is no dict, put a space before the `{`"),
        Kind::ColonExpected if written.starts_with(':') => {
            said(&format!("`{written}` is read as one symbol")).help("put a space after the `:`")
        }
        Kind::ColonExpected => said("a `:` must follow each key of a dict")
            .help("write `Tag{key: Value}`; if this is no dict, put a space before the `{`"),
        Kind::DuplicateKey => said(&format!("this dict has the key `{written}` twice")),
        Kind::TooLarge => said("this clause does not fit in memory").help("split it, or raise `--stack-limit`"),
        Kind::QuasiQuotation => said("Hopple does not have quasi quotations").help("use a string"),
    }
}

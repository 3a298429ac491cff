//! Clauses that end in another place than their layout suggests, or that say what no clause can.

use crate::diagnostics::written::{Clause, Neck, Written, is_provided};
use crate::diagnostics::{Diagnostic, Severity};
use crate::source::Span;
use crate::syntax::{Lexer, TokenKind};

/// How many tokens of the next clause are looked at.
const LOOKAHEAD: usize = 2000;

/// Built-in predicates that a program calls, and never defines.
const ACTIONS: &[&str] = &["nl", "write", "writeln", "format", "fail", "true", "halt", "read", "assertz", "retract"];

/// A rule that ends just before what is laid out like more of its goals. Gives the end of that stray text too.
pub fn early_full_stop(clause: &Clause) -> Option<(Diagnostic, usize)> {
    let written = clause.whole.of;
    let (text, read) = (written.text, written.read);
    // Nearly every rule is followed by a line that starts at the margin.
    let is_at_margin =
        text.as_bytes().get(read.next..read.next + 2).is_none_or(|next| next[0] == b'\n' && !b" \t".contains(&next[1]));
    if is_at_margin || !matches!(clause.neck, Neck::Rule | Neck::Grammar) {
        return None;
    }
    let first = Lexer::new(text, read.next).next()?.span;
    let (margin, indent) = (written.indent_at(read.span.start)?, written.indent_at(first.start));
    if indent.is_some_and(|indent| indent <= margin) || has_blank_line(&text[read.next..first.start as usize]) {
        return None;
    }
    let stray = Stray::after(written)?;
    let lines = read.span.of(text).match_indices('\n').map(|(at, _)| read.span.start as usize + at);
    let mut indents = lines.filter_map(|at| written.indent_at(Lexer::new(text, at).next()?.span.start));
    let is_in_line = indent.is_some() && indents.any(|other| Some(other) == indent);
    // It may be one more clause of the same predicate, or a fact that is indented by chance.
    let is_other = first.of(text) != clause.head.name();
    let is_goal = stray.is_several
        || stray.shares_singleton
        || ACTIONS.contains(&first.of(text)) && is_other
        || is_in_line && (is_other || stray.shares_variable);
    let stop = Span::new(read.next - 1, read.next);
    let severity = if stray.is_several { Severity::Error } else { Severity::Warning };
    is_goal.then(|| {
        let found = Diagnostic::new(severity, "this full stop ends the rule, so the goals after it are not part of it");
        let found = found.at(written.source, stop).label(first, "this is read as a new clause");
        (found.help("between two goals, write a comma").edit(written.source, stop, ","), stray.end)
    })
}

fn has_blank_line(gap: &str) -> bool {
    gap.split('\n').skip(1).filter(|line| line.trim().is_empty()).count() > 1
}

/// What the tokens say about a clause with no neck that follows a rule.
#[derive(Default)]
struct Stray {
    /// It is several goals, or one that is surely no fact.
    is_several: bool,
    shares_variable: bool,
    /// It has a variable that the rule has only once.
    shares_singleton: bool,
    end: usize,
}

impl Stray {
    fn after(rule: &Written) -> Option<Self> {
        let (mut stray, mut depth) = (Self::default(), 0);
        for token in Lexer::new(rule.text, rule.read.next).take(LOOKAHEAD) {
            match token.kind {
                TokenKind::Name(":-" | "-->" | "=>" | "?-") if depth == 0 => return None,
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(_) => depth -= 1,
                TokenKind::Comma | TokenKind::Name(";" | "is" | "=" | "!") => stray.is_several |= depth == 0,
                TokenKind::Variable(name) if !name.starts_with('_') => {
                    let shared = rule.read.variables.iter().find(|own| own.name.of(rule.text) == name);
                    stray.shares_variable |= shared.is_some();
                    stray.shares_singleton |= shared.is_some_and(|own| own.occurrences == 1);
                }
                TokenKind::FullStop => return Some(Self { end: token.span.end as usize, ..stray }),
                _ => {}
            }
        }
        None
    }
}

/// Whether a clause has a later line that starts at the margin with a name.
pub fn may_swallow(clause: &str) -> bool {
    clause.as_bytes().windows(2).any(|pair| pair[0] == b'\n' && pair[1].is_ascii_lowercase())
}

/// A rule whose last goal is laid out as a clause of its own.
pub fn swallowed(clause: &Clause) -> Option<Diagnostic> {
    let (written, [earlier @ .., before, last]) = (clause.whole.of, &clause.goals[..]) else { return None };
    let start = last.part.span().start;
    if start == clause.whole.span().start || written.indent_at(start) != Some(0) || last.is_argument {
        return None;
    }
    let gap = Span { start: before.part.place.bracketed.end, end: start }.of(written.text);
    let indents = || earlier.iter().chain([before]).filter_map(|goal| written.indent_at(goal.part.span().start));
    let is_parted = has_blank_line(gap);
    let is_apart = indents().all(|indent| indent > 0) && (is_parted || indents().next().is_some());
    let shares = |variable| earlier.iter().chain([before]).any(|goal| goal.part.mentions(variable));
    let is_linked = !is_parted && last.part.parts().any(|part| part.is_var() && shares(part));
    if !is_apart || is_linked || !last.part.cell.is_callable() || is_provided(written.m, last.part.key()) {
        return None;
    }
    let joint = Lexer::new(&written.text[..start as usize], before.part.place.bracketed.end as usize).last()?;
    let name = match joint.kind {
        TokenKind::Comma => "comma",
        TokenKind::Name(";") => "semicolon",
        _ => return None,
    };
    let found =
        Diagnostic::warning(format!("this rule ends in a {name}, not in a full stop")).at(written.source, joint.span);
    Some(found.label(last.part.span(), "so this is read as its last goal").edit(written.source, joint.span, "."))
}

/// `not(flies(X)) :- ...`, which defines not/1 anew.
pub fn negated_head(clause: &Clause) -> Option<Diagnostic> {
    let negated = clause.head.arg(0);
    let is_named = || negated.name().starts_with(char::is_lowercase) && !matches!(negated.name(), "not" | "and" | "or");
    (clause.key() == ("not", 1) && negated.arity() > 0 && is_named()).then(|| {
        let message = format!("this does not make `{}` false: it replaces the built-in `not/1`", negated.shown());
        clause.head.warning(message).help(format!(
            "a clause says only what is true; put the exception in the rules for `{}`, as a goal with `\\+`",
            negated.name()
        ))
    })
}

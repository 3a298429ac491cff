//! Recursion that cannot end: it calls itself again before anything has changed, or no clause stops it.

use super::Finding;
use super::program::Program;
use crate::diagnostics::Diagnostic;
use crate::diagnostics::words::indicator;
use crate::diagnostics::written::{Clause, Goal, Key, Neck, Part, swapped};

pub fn check(program: &Program) -> Vec<Finding> {
    let mut all = Vec::new();
    for (&key, predicate) in program.predicates.iter().filter(|(_, predicate)| predicate.is_closed) {
        // A cut in an earlier clause may keep a later one from ever being reached with such arguments.
        let has_cut =
            |clause: &Clause| clause.whole.name() == "=>" || clause.goals.iter().any(|goal| goal.key().0 == "!");
        let reached = predicate.clauses.iter().position(|clause| has_cut(clause)).map_or(usize::MAX, |at| at + 1);
        let left = predicate.clauses.iter().take(reached).find_map(|clause| left_recursion(clause));
        all.extend(
            left.or_else(|| no_base_case(program, key, &predicate.clauses)).map(|found| Finding::new(found, key)),
        );
    }
    all
}

fn left_recursion(clause: &Clause) -> Option<Diagnostic> {
    let (head, key, written) = (clause.head, clause.key(), clause.whole.of);
    let call = clause.goals.first().filter(|goal| goal.key() == key && !goal.is_argument)?;
    let is_whole = |part: Part| head.args().any(|argument| argument.cell == part.cell);
    let is_new = |part: Part| part.is_var() && !head.mentions(part);
    let is_grammar = clause.neck == Neck::Grammar;
    let is_unchanged = call.part.args().zip(head.args()).all(|(part, own)| {
        part.cell == own.cell
            || own.is_var() && part.is_var() && (is_whole(part) || is_new(part))
            || is_grammar && part.is_var() && !own.mentions(part)
    });
    // `nat(N) :- nat(M), N is M + 1.` and `again :- again.` after a fact are ways to have endless answers.
    let counts = clause.goals.iter().any(|goal| {
        matches!(goal.key().0, "is" | "succ" | "plus" | "#=")
            && call.part.args().any(|part| is_new(part) && goal.part.mentions(part))
    });
    let is_endless_on_purpose = !is_grammar
        && (counts && clause.goals.len() == 2 || !call.part.args().any(|part| part.is_var() && is_whole(part)));
    if !is_unchanged || is_endless_on_purpose {
        return None;
    }
    let name = if is_grammar { format!("{}//{}", key.0, head.arity()) } else { indicator(key.0, key.1) };
    let warning = call.part.warning(format!("`{name}` calls itself first, before anything has changed"));
    let warning = warning.note("this is left recursion: once the other answers are used up, it never ends");
    let table = format!("add `:- table {name}.` above the clauses");
    let Some(next) = clause.goals.get(1).filter(|next| next.branch == call.branch) else {
        return Some(warning.help(format!("give the rule another name than the facts, or {table}")));
    };
    // Another order helps if the next goal binds a variable that the call has, and needs none that the call binds.
    let helps = !is_grammar
        && next.key() != key
        && next.key().0.starts_with(char::is_lowercase)
        && next.evaluated().count() == 0
        && call.part.args().any(|part| is_new(part) && next.part.mentions(part))
        && !next.is_argument;
    let (span, text) = swapped(call.part, next.part);
    let warning = warning.help(format!("put a goal that makes progress before it, or {table}"));
    Some(if helps { warning.edit(written.source, span, text) } else { warning })
}

fn no_base_case(program: &Program, key: Key, clauses: &[&Clause]) -> Option<Diagnostic> {
    fn call_in<'c, 'a>(clause: &'c Clause<'a>) -> Option<&'c Goal<'a>> {
        clause.sure_goals().find(|goal| goal.key() == clause.key())
    }
    let calls: Vec<(&Clause, &Goal)> =
        clauses.iter().map(|&clause| Some((clause, call_in(clause)?))).collect::<Option<_>>()?;
    // A loop that reads commands or counts upwards may be meant to go on until it halts or fails.
    let takes_apart = |(clause, call): &(&Clause, &Goal)| {
        clause
            .head
            .args()
            .zip(call.part.args())
            .find(|(own, part)| own.arity() > 0 && part.is_var() && own.mentions(*part))
            .map(|(own, _)| own.is_list())
    };
    let has_more_to_do = |(clause, call): &(&Clause, &Goal)| {
        clause.goals.iter().any(|goal| goal.part.span().start > call.part.span().end && goal.key().0 != "!")
    };
    let is_for_lists = calls.iter().find_map(takes_apart);
    if is_for_lists.is_none() && !calls.iter().any(has_more_to_do) || !program.is_whole {
        return None;
    }
    let (name, head) = (indicator(key.0, key.1), clauses[0].head);
    let warning = head.warning(format!("every clause of `{name}` calls `{name}` again, so it can never succeed"));
    let is_stray = |(other, found): &(&Key, &super::program::Predicate)| {
        other.0 == key.0
            && other.1 != key.1
            && found.clauses.len() == 1
            && found.clauses[0].goals.iter().all(|goal| goal.key().0 != key.0)
    };
    if let Some((other, found)) = program.predicates.iter().find(is_stray) {
        let stray = found.clauses[0].head;
        let message = format!(
            "this clause is for `{}`, so `{name}` has no base case and can never succeed",
            indicator(other.0, other.1)
        );
        return Some(stray.warning(message).help(format!("give it as many arguments as `{}` has", head.shown())));
    }
    let example = if is_for_lists == Some(true) { ", such as one for the empty list `[]`" } else { "" };
    Some(warning.help(format!("add a base case: a clause that does not call it{example}")))
}

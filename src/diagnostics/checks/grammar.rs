//! Grammar rules that are written as clauses, and clauses that are written as grammar rules.

use rustc_hash::FxHashSet;

use super::program::Program;
use super::{Finding, owned};
use crate::diagnostics::Diagnostic;
use crate::diagnostics::written::{Clause, Goal, Key, Neck};

pub fn check(program: &Program) -> Vec<Finding> {
    let mut called = FxHashSet::<Key>::default();
    for goal in program.terms.iter().flat_map(|clause| &clause.goals) {
        let body = goal.part.arg(0);
        called.insert(if goal.part.name() == "phrase" { (body.name(), body.arity() + 2) } else { goal.key() });
    }
    let rules = program.clauses.iter().filter(|clause| matches!(clause.whole.key(), (":-" | "-->", 2)));
    rules.filter_map(|clause| wrong_neck(program, &called, clause)).collect()
}

/// A rule that has something undefined about it, and would have nothing with the other neck.
fn wrong_neck<'a>(program: &Program<'a>, called: &FxHashSet<Key<'a>>, clause: &Clause<'a>) -> Option<Finding> {
    let (key, is_grammar) = (clause.key(), clause.neck == Neck::Grammar);
    let turned = |(name, arity): Key<'a>| (name, if is_grammar { arity - 2 } else { arity + 2 });
    let is_in_braces = |goal: &Goal| {
        let inside = |part: crate::diagnostics::written::Part| {
            part.key() == ("{}", 1) && part.span().range().contains(&(goal.part.span().start as usize))
        };
        clause.whole.arg(1).parts().any(inside)
    };
    let is_terminal = |goal: &Goal| goal.part.is_list() || goal.part.cell.is_string();
    let is_judged =
        |goal: &&Goal<'a>| goal.is_nonterminal == is_grammar && goal.part.cell.is_callable() && goal.key().0 != "!";
    let has_grammar_marks = clause
        .goals
        .iter()
        .any(|goal| is_terminal(goal) || goal.key() == ("{}", 1) || is_grammar && is_in_braces(goal));
    let calls = clause
        .goals
        .iter()
        .filter(is_judged)
        .filter(|goal| !is_terminal(goal) && goal.key() != ("{}", 1) && goal.key() != key);
    let calls: Vec<Key> = calls.filter(|goal| !goal.is_argument || goal.is_tried).map(Goal::key).collect();

    let missing: Vec<Key> = calls.iter().copied().filter(|&call| !program.has(call)).collect();
    let has_sibling = |other: &super::program::Predicate| {
        other.clauses.iter().any(|other| (other.neck == Neck::Grammar) != is_grammar)
            && program.predicates[&key].clauses.len() == 1
            && other.clauses.iter().any(|other| program.are_neighbours(clause, other))
            && other.clauses.iter().all(|other| other.head.arity() == clause.head.arity())
    };
    let is_wanted_turned = called.contains(&turned(key)) && !program.has(turned(key))
        || program.predicates.get(&turned(key)).is_some_and(has_sibling);
    let is_called = program
        .clauses
        .iter()
        .filter(|other| other.key() != key)
        .flat_map(|other| &other.goals)
        .any(|goal| goal.key() == key);
    // `main :- greeting.` only lacks its phrase/2.
    let is_odd = !missing.is_empty() && (is_wanted_turned || has_grammar_marks || missing.len() > 1 || is_grammar)
        || !is_grammar && has_grammar_marks && is_wanted_turned
        || is_wanted_turned && !is_called && program.mentions(key.0) > 0;
    let is_sound_turned = calls.iter().all(|&call| program.has(turned(call))) && !(is_grammar && has_grammar_marks);
    // One goal that lacks its braces is another mistake.
    if !is_odd || !is_sound_turned || is_called && !is_wanted_turned {
        return None;
    }
    let (neck, source, name) = (clause.whole.place.name, clause.whole.of.source, clause.head.name());
    let (message, help, meant) = match is_grammar {
        true => (
            format!("`-->` makes `{name}` a grammar rule, but it is used as a plain one"),
            "a plain rule is written with `:-`",
            ":-",
        ),
        false => (
            format!("`:-` makes `{name}` a plain rule, but it is used as a grammar rule"),
            "a grammar rule is written with `-->`",
            "-->",
        ),
    };
    let warning = Diagnostic::warning(message).at(source, neck).help(help).edit(source, neck, meant);
    let explains = missing.into_iter().chain([turned(key)]).map(owned).collect();
    Some(Finding { explains, ..Finding::new(warning, key).also_about(turned(key)) })
}

//! How unlike a real clause the result of a repair is. Most clauses of a correct program score less than 10.

use super::vocabulary::Vocabulary;
use crate::diagnostics::written::{COMPARISONS, Clause, Goal, Neck, Part, goal_arguments};
use crate::syntax::is_symbol;

/// The score of something that no program would have.
pub const ABSURD: u32 = 40;

const CONTROL: &[&str] = &[",", ";", "|", "->", "*->"];
const RELATIONS: &[&str] =
    &["=", "\\=", "==", "\\==", "is", "=..", "#=", "#\\=", "#<", "#>", "#=<", "#>=", "in", "ins"];

/// Predicates whose arguments are clauses, or goals that lack their last arguments.
const TAKES_CODE: &[&str] = &[
    "assert",
    "asserta",
    "assertz",
    "retract",
    "retractall",
    "clause",
    "call",
    "maplist",
    "foldl",
    "include",
    "exclude",
    "partition",
    "predsort",
    "phrase",
    "convlist",
    ">>",
    "/",
    "//",
    "^",
    "table",
    "meta_predicate",
];

pub fn oddness(clause: &Clause, vocabulary: &Vocabulary) -> u32 {
    let (written, judge) = (clause.whole.of, Judge { clause, vocabulary });
    let is_single = |variable: &&crate::syntax::Variable| {
        variable.occurrences == 1 && !variable.name.of(written.text).starts_with('_')
    };
    let singletons =
        if clause.neck == Neck::Directive { 0 } else { written.read.variables.iter().filter(is_single).count() };
    let head = match clause.neck {
        Neck::Directive => 0,
        _ if clause.is_headless()
            || clause.head.is_list()
            || clause.head.arity() == 0 && clause.head.name().starts_with(is_symbol)
            || clause.head.is_function() && is_infix(clause.head) =>
        {
            ABSURD
        }
        _ => judge.callee(clause.head, clause.neck == Neck::Grammar).saturating_sub(1) + judge.arguments(clause.head),
    };
    head + 3 * singletons as u32 + clause.goals.iter().map(|goal| judge.goal(goal)).sum::<u32>()
}

fn is_infix(part: Part) -> bool {
    part.place.name.start > part.span().start
}

fn is_relation(part: Part) -> bool {
    part.sides(RELATIONS).or(part.sides(COMPARISONS)).is_some()
}

struct Judge<'j, 'a> {
    clause: &'j Clause<'a>,
    vocabulary: &'j Vocabulary<'j>,
}

impl Judge<'_, '_> {
    fn goal(&self, goal: &Goal) -> u32 {
        let (part, written) = (goal.part.unqualified(), goal.part.of);
        let own = match part.key() {
            _ if part.is_var() => {
                if goal.is_argument {
                    1
                } else {
                    8
                }
            }
            _ if goal.is_nonterminal && (part.is_list() || part.cell.is_string()) => 0,
            ("!", 0) => 0,
            _ if part.is_list() => 12,
            _ if !part.cell.is_callable() => ABSURD,
            (":-" | "-->" | "=>" | "?-", _) => ABSURD,
            (name, 0) if name.starts_with(is_symbol) => ABSURD,
            (name, _)
                if part.is_function() && name != "^" && (is_infix(part) || !name.starts_with(char::is_lowercase)) =>
            {
                ABSURD
            }
            _ if is_relation(part) && goal.is_nonterminal => 12,
            ("\\=" | "==", 2) if part.args().any(|side| side.is_function() && side.arity() > 0) => 4,
            ("is", 2) if part.arg(0).arity() > 0 => 12,
            _ if is_relation(part) => 0,
            _ => self.callee(part, goal.is_nonterminal),
        };
        // A goal that starts a line no deeper than the head looks like the next clause.
        let [indent, margin] = [part, self.clause.whole].map(|part| written.indent_at(part.span().start));
        let is_outdented = indent.zip(margin).is_some_and(|(indent, margin)| indent <= margin)
            && part.span().start > self.clause.whole.span().start;
        let is_bare_operator = |part: Part| part.cell.is_atom() && part.name().starts_with(is_symbol);
        if goal.evaluated().flat_map(Part::parts).any(is_bare_operator) {
            return ABSURD;
        }
        let unevaluable =
            goal.evaluated().flat_map(Part::parts).filter(|part| part.cell.is_callable() && !part.is_function());
        own + 8 * u32::from(is_outdented) + 6 * unevaluable.count() as u32 + self.arguments(part)
    }

    fn callee(&self, part: Part, is_nonterminal: bool) -> u32 {
        let (uses, head) = (self.vocabulary.uses(part.key()), self.clause.head);
        let is_in_body = part.span() != head.span();
        let [fitting, other] =
            if is_nonterminal { [uses.as_nonterminal, uses.as_goal] } else { [uses.as_goal, uses.as_nonterminal] };
        match () {
            () if fitting || is_in_body && part.key() == head.key() => 0,
            () if other => 6,
            () if uses.as_data => 2,
            () if self.vocabulary.takes_arguments(part.name()) || is_in_body && part.name() == head.name() => 8,
            () => 3,
        }
    }

    /// The data inside a goal or a head.
    fn arguments(&self, goal: Part) -> u32 {
        let goals = goal_arguments(goal.key());
        let data = goal.args().enumerate().filter(|(index, _)| !goals.contains(index));
        let mut pending: Vec<(Part, Part)> = data.map(|(_, argument)| (goal, argument)).collect();
        let mut total = 0;
        while let Some((parent, part)) = pending.pop() {
            if !TAKES_CODE.contains(&parent.name()) {
                total += self.datum(parent, part);
                pending.extend(part.args().map(|argument| (part, argument)));
            }
        }
        total
    }

    fn datum(&self, parent: Part, part: Part) -> u32 {
        let (name, uses) = (part.name(), self.vocabulary.uses(part.key()));
        let is_bracketed = part.place.bracketed != part.span();
        // Brackets that change nothing are seldom written.
        let idle = 3 * u32::from(is_bracketed && !is_infix(part));
        // An argument on a line of its own is indented further than the line that its term starts on.
        let written = part.of;
        let line = written.text[..parent.span().start as usize].rsplit('\n').next().unwrap_or_default();
        let is_outdented = !parent.is_list()
            && !is_infix(parent)
            && written
                .indent_at(part.place.bracketed.start)
                .is_some_and(|indent| indent <= line.len() - line.trim_start().len());
        // The elements of a list are of one kind.
        let is_mixed =
            part.cell.is_cons() && part.arg(1).cell.is_cons() && part.arg(0).is_list() != part.arg(1).arg(0).is_list();
        idle + 5 * u32::from(is_outdented)
            + 2 * u32::from(is_mixed)
            + match part.arity() {
                _ if !part.cell.is_callable() || part.cell == crate::term::Cell::NIL => 0,
                _ if part.is_list() => 5 * u32::from(!part.arg(1).is_list() && !part.arg(1).is_var()),
                _ if matches!(name, ":-" | "-->" | "=>") => {
                    if is_bracketed {
                        4
                    } else {
                        ABSURD
                    }
                }
                2 if CONTROL.contains(&name) => {
                    if name == "," {
                        4
                    } else {
                        8
                    }
                }
                _ if is_relation(part) => {
                    if is_relation(parent) && !is_bracketed {
                        12
                    } else {
                        6
                    }
                }
                0 if name == "!" => 8,
                0 if part.text() != name => u32::from(name.contains(['(', ')', '[', ']', '\n'])) * 2,
                0 if !name.starts_with(char::is_lowercase) => 5,
                _ if uses.as_data || part.is_function() || !name.starts_with(char::is_lowercase) => 0,
                0 => {
                    if self.vocabulary.is_functor(name) {
                        5
                    } else {
                        1
                    }
                }
                _ if uses.as_goal || uses.as_nonterminal || part.key() == self.clause.head.key() => 7,
                _ => {
                    if self.vocabulary.is_functor(name) {
                        6
                    } else {
                        2
                    }
                }
            }
    }
}

//! Variables that are used as in languages where they can change.

use super::Finding;
use super::program::{Program, subject};
use crate::diagnostics::Diagnostic;
use crate::diagnostics::written::{Clause, Goal, Part};
use crate::source::Span;
use crate::term::Cell;

/// How many parts of a branch are looked at.
const MOST_PARTS: usize = 500;

/// `N is N + 1` or `N = N + 1`.
pub fn update(goal: &Goal) -> Option<Diagnostic> {
    let [variable, value] = goal.part.sides(&["is", "="]).filter(|[variable, _]| variable.is_var())?;
    let [left, right] = value.sides(&["+", "-", "*"])?;
    let identity = Cell::small(i64::from(value.name() == "*"));
    let changes = |other: Part| {
        other.cell != identity && other.cell != variable.cell && (goal.part.name() == "is" || other.cell.is_number())
    };
    let is_update = left.cell == variable.cell && changes(right)
        || right.cell == variable.cell && changes(left) && value.name() != "-";
    is_update.then(|| never_changes(goal, variable, if goal.part.name() == "=" { "is" } else { "" }))
}

/// The message for a goal that is to give `variable` a new value. A `relation` that is not empty replaces the goal's own.
fn never_changes(goal: &Goal, variable: Part, relation: &str) -> Diagnostic {
    let (written, name) = (goal.part.of, variable.shown());
    let new = written.new_name(variable.text());
    let message = format!("`{}` cannot give `{name}` a new value: a variable never changes", goal.part.name());
    let warning =
        goal.part.warning(message).help(format!("give the new value a new name, and use `{new}` from there on"));
    // The later mentions in the clause mean the new value.
    let is_later = |part: &Part| part.cell == variable.cell && part.span().start >= goal.part.span().end;
    let mut changes = vec![(variable.span(), new.as_str())];
    changes.extend((!relation.is_empty()).then_some((goal.part.place.name, relation)));
    changes.extend(written.root().parts().filter(is_later).map(|part| (part.span(), new.as_str())));
    changes.sort_by_key(|change| change.0.start);
    let (mut text, mut done) = (String::new(), changes[0].0.start);
    for &(span, replacement) in &changes {
        text += Span { start: done, end: span.start }.of(written.text);
        text += replacement;
        done = span.end;
    }
    warning.edit(written.source, Span { start: changes[0].0.start, end: done }, text)
}

pub fn check(program: &Program) -> Vec<Finding> {
    let mut all = Vec::new();
    for clause in &program.clauses {
        let goals = clause.goals.iter().enumerate().filter(|(_, goal)| !goal.is_tried && !goal.is_nonterminal);
        let again = goals
            .filter(|(_, goal)| update(goal).is_none())
            .filter_map(|(index, goal)| grown(program, goal).or_else(|| assigned_again(clause, index)));
        all.extend(again.chain(split_by_semicolon(clause)).take(1).map(|found| Finding::new(found, subject(clause))));
    }
    all
}

/// A `;` without brackets divides the whole body, so a variable of its first part is a new one in the second.
fn split_by_semicolon(clause: &Clause) -> Option<Diagnostic> {
    let [_, body] = clause.whole.sides(&[":-"])?;
    let [first, second] = body.sides(&[";"]).filter(|_| body.place.bracketed == body.span())?;
    let is_alone = |variable: &Part| {
        variable.is_var()
            && !variable.text().starts_with('_')
            && !clause.head.mentions(*variable)
            && first.mentions(*variable)
            && second.parts().filter(|part| part.cell == variable.cell).count() == 1
    };
    let alone = second.parts().take(MOST_PARTS).find(is_alone)?;
    let warning = alone.warning(format!("`{}` has no value here: it gets one only before the `;`", alone.shown()));
    Some(warning.help("a `;` divides the whole body; put brackets around the alternatives, as in `( A ; B )`"))
}

/// `L = [H|L]`, `append(L, [X], L)`, or `N is (N + 1) mod 7`.
fn grown(program: &Program, goal: &Goal) -> Option<Diagnostic> {
    let part = goal.part;
    let (variable, is_grown) = match part.key() {
        ("=", 2) => {
            let [variable, list] = [part.arg(0), part.arg(1)];
            // `Ones = [1|Ones]` is a way to make an endless list.
            (variable, list.cell.is_cons() && list.arg(1).cell == variable.cell && list.arg(0).is_var())
        }
        ("append", 3) if !program.defines(part.key()) => {
            let [front, back, whole] = [0, 1, 2].map(|index| part.arg(index));
            (whole, front.cell == whole.cell && back.cell.is_cons() || back.cell == whole.cell && front.cell.is_cons())
        }
        ("is", 2) => {
            let (variable, value) = (part.arg(0), part.arg(1));
            let is_used_later =
                part.of.root().parts().any(|other| other.cell == variable.cell && other.span().start > part.span().end);
            // `N is N // 2 * 2` is a test.
            (variable, value.mentions(variable) && is_used_later && value.name() != "*" && goal.branch == 0)
        }
        _ => return None,
    };
    (variable.is_var() && is_grown).then(|| never_changes(goal, variable, ""))
}

/// A goal that computes a value for a variable which an earlier goal has computed, and another has used.
fn assigned_again(clause: &Clause, index: usize) -> Option<Diagnostic> {
    let goal = &clause.goals[index];
    let assigned = |goal: &Goal<'_>| {
        let [variable, value] = goal.part.sides(&["is", "="])?;
        (variable.is_var() && (goal.part.name() == "is" || value.cell.is_atomic())).then_some(variable.cell)
    };
    let (cell, variable) = (assigned(goal)?, goal.part.arg(0));
    let (before, after) = (&clause.goals[..index], &clause.goals[index + 1..]);
    let first = before.iter().position(|other| other.part.mentions(variable))?;
    let earlier = &before[first];
    if assigned(earlier) != Some(cell)
        || earlier.branch != goal.branch
        || clause.head.mentions(variable) && goal.part.name() == "is"
    {
        return None;
    }
    let values = [earlier, goal].map(|goal| goal.part.arg(1).cell);
    let uses = |other: &Goal| {
        other.part.mentions(variable) && assigned(other) != Some(cell) && (other.evaluated().count() < 2)
    };
    let clashes = values.iter().all(|value| value.is_atomic()) && values[0] != values[1];
    // `Sum is A + B, Sum is C + D` is a test.
    let is_reused = before[first + 1..].iter().any(uses) && after.iter().any(uses) && values[0] != values[1];
    (clashes || is_reused)
        .then(|| never_changes(goal, variable, "").label(earlier.part.span(), "it gets its value here"))
}

//! Arithmetic that is never evaluated, and predicates that are used as if they were functions.

use rustc_hash::FxHashSet;

use super::Finding;
use super::program::{Program, subject};
use super::types::wants_integer;
use crate::diagnostics::Diagnostic;
use crate::diagnostics::words::indicator;
use crate::diagnostics::written::{Clause, Goal, Key, Neck, Part, goal_arguments};

const OPERATORS: &[&str] = &["+", "-", "*", "/", "//", "mod", "rem", "div", "**", "^"];

/// Library predicates whose last argument is what other languages return.
const RETURNING: &[Key] = &[
    ("length", 2),
    ("append", 2),
    ("append", 3),
    ("reverse", 2),
    ("last", 2),
    ("nth0", 3),
    ("nth1", 3),
    ("sum_list", 2),
    ("sumlist", 2),
    ("max_list", 2),
    ("min_list", 2),
    ("sort", 2),
    ("msort", 2),
    ("atom_length", 2),
    ("string_length", 2),
    ("flatten", 2),
];

const CALLING: &[&str] = &["call", "maplist", "foldl", "include", "exclude", "partition", "predsort", "phrase"];

const NO_ARITHMETIC: &str = "Prolog does arithmetic only in `is` and in comparisons such as `=:=` and `<`";

struct Checker<'p, 'a> {
    program: &'p Program<'a>,
    /// The functors that some head takes apart or builds, and that are therefore data.
    patterns: FxHashSet<Key<'a>>,
    /// The program calls goals that variables hold.
    has_closures: bool,
}

pub fn check(program: &Program) -> Vec<Finding> {
    let heads = program.terms.iter().flat_map(|clause| clause.head.args()).flat_map(Part::parts);
    let takes_closure = |goal: &Goal| CALLING.contains(&goal.part.name()) && goal.part.arg(0).is_var();
    let has_closures = program.terms.iter().flat_map(|clause| &clause.goals).any(takes_closure);
    let checker = Checker {
        program,
        has_closures,
        patterns: heads.filter(|part| !is_count_step(*part)).map(Part::key).collect(),
    };
    let in_goals = program.goals().filter_map(|(clause, goal)| {
        let found = (checker.as_function(clause, goal))
            .or_else(|| checker.compared(clause, goal))
            .or_else(|| checker.passed(clause, goal))?;
        Some(Finding::new(found, subject(clause)))
    });
    let in_heads =
        program.clauses.iter().filter_map(|clause| Some(Finding::new(checker.in_head(clause)?, clause.key())));
    in_goals.chain(in_heads).collect()
}

/// Operators over numbers and variables.
fn is_calculation(part: Part) -> bool {
    let is_operand = |part: Part| part.is_var() || part.cell.is_number() || part.arity() > 0 && part.is_function();
    (part.sides(OPERATORS).is_some() || matches!(part.key(), ("abs" | "sqrt", 1))) && part.parts().all(is_operand)
}

/// Such as `N + 1`.
fn is_count_step(part: Part) -> bool {
    part.sides(&["+", "-"]).is_some_and(|[left, right]| left.is_var() && right.cell.as_small() == Some(1))
}

fn has_number(part: Part) -> bool {
    part.parts().any(|part| part.cell.is_number())
}

fn is_evaluated(clause: &Clause, variable: Part) -> bool {
    let is_constrained = |goal: &Goal| goal.part.name().starts_with('#') && goal.part.mentions(variable);
    clause.goals.iter().any(|goal| goal.evaluated().any(|side| side.mentions(variable)) || is_constrained(goal))
}

/// Whether the clause does arithmetic with one of the variables of `expression`.
fn has_numeric_variable(clause: &Clause, expression: Part) -> bool {
    let is_result = |variable: Part| {
        clause.goals.iter().any(|goal| goal.key() == ("is", 2) && goal.part.arg(0).cell == variable.cell)
    };
    expression.parts().any(|part| part.is_var() && (is_evaluated(clause, part) || is_result(part)))
}

impl<'a> Checker<'_, 'a> {
    /// A number that a head of this predicate has at this argument, if its other heads have only numbers and variables.
    fn number_at(&self, key: Key<'a>, index: usize) -> Option<Part<'a>> {
        let clauses = self.program.closed(key)?;
        let arguments = || {
            clauses.iter().take(200).filter(|clause| index < clause.head.arity()).map(|clause| clause.head.arg(index))
        };
        let is_numeric = arguments().all(|part| part.is_var() || part.cell.is_number() || is_count_step(part));
        arguments().find(|part| part.cell.is_number()).filter(|_| is_numeric)
    }

    /// Whether a recursive call takes `step` for the next value of an argument that counts or adds up.
    fn is_next_value(&self, clause: &Clause<'a>, key: Key<'a>, index: usize, step: Part) -> bool {
        let Some(clauses) = self.program.closed(key).filter(|_| key == clause.key()) else { return false };
        let is_start = |(_, goal): (&Clause, &Goal)| goal.key() == key && goal.part.arg(index).cell.is_number();
        step.args().any(|operand| operand.cell == clause.head.arg(index).cell)
            && clauses.iter().all(|clause| clause.head.arg(index).is_var())
            && (is_count_step(step) && !self.patterns.contains(&("+", 2))
                || step.name() != "-" && self.program.goals().any(is_start))
    }

    /// `N mod 2 = 0`, or `M = N - 1`.
    fn compared(&self, clause: &Clause<'a>, goal: &Goal<'a>) -> Option<Diagnostic> {
        let [left, right] = goal.part.sides(&["=", "==", "\\=", "\\=="]).filter(|_| !goal.is_nonterminal)?;
        let (calculation, other) = if is_calculation(right) { (right, left) } else { (left, right) };
        let (relation, source) = (goal.part.name(), goal.part.of.source);
        let is_constant = other.cell.is_number();
        let has_calculation = is_calculation(calculation) && (is_constant || other.is_var() || is_calculation(other));
        if !has_calculation || super::variables::update(goal).is_some() {
            return None;
        }
        // `Key-Value`, `Name/Arity` and `Var^Goal` are more often data.
        let is_pair =
            calculation.sides(&["-", "/", "^"]).is_some_and(|sides| sides.iter().all(|side| side.arity() == 0));
        let is_data = calculation.parts().any(|part| part.arity() > 0 && self.patterns.contains(&part.key()));
        let is_numeric = has_numeric_variable(clause, calculation);
        let is_sum = match is_pair {
            true => is_count_step(calculation) && is_numeric,
            false => {
                !is_data
                    && (has_number(calculation) || is_numeric)
                    && calculation.parts().any(|part| part.arity() > 0 && !matches!(part.name(), "-" | "/"))
            }
        };
        // `Term = A + B` takes a term apart if A and B are new.
        let is_new = |part: Part| {
            part.is_var()
                && part
                    .of
                    .read
                    .variables
                    .iter()
                    .any(|own| own.cell == part.cell && own.name.start >= goal.part.span().start)
        };
        let meets_number = || {
            let calls = clause.goals.iter().map(|goal| (goal.key(), goal.part)).chain([(clause.key(), clause.head)]);
            let mut slots =
                calls.flat_map(|(key, call)| call.args().enumerate().map(move |(index, part)| (key, index, part)));
            slots.any(|(key, index, part)| {
                part.cell == other.cell
                    && (self.number_at(key, index).is_some()
                        || wants_integer(self.program, key, index)
                        || self.is_next_value(clause, key, index, calculation))
            })
        };
        let is_wrong = is_constant
            || !calculation.parts().any(is_new)
                && other.is_var()
                && (meets_number() || is_sum && (relation != "=" || !is_evaluated(clause, other)));
        let meant = match relation {
            "=" if other.is_var() && calculation.span() == right.span() => "is",
            "=" | "==" => "=:=",
            _ => "=\\=",
        };
        is_wrong.then(|| {
            let message = format!("`{relation}` does no arithmetic, so `{}` is not worked out", calculation.shown());
            let help =
                format!("to {} a number, write `{meant}`", if meant == "is" { "compute" } else { "compare with" });
            let spaced = if goal.part.place.name.start == left.place.bracketed.end {
                format!(" {meant} ")
            } else {
                meant.to_owned()
            };
            goal.part.warning(message).help(help).edit(source, goal.part.place.name, spaced)
        })
    }

    /// `fact(N - 1, F)`.
    fn passed(&self, clause: &Clause<'a>, goal: &Goal<'a>) -> Option<Diagnostic> {
        let (key, written) = (goal.key(), goal.part.of);
        goal.part.args().enumerate().filter(|(_, part)| is_calculation(*part)).find_map(|(index, argument)| {
            let is_arithmetic = has_number(argument) || key == clause.key() || has_numeric_variable(clause, argument);
            let number = self.number_at(key, index).filter(|_| is_arithmetic);
            let is_next = self.is_next_value(clause, key, index, argument);
            if number.is_none() && !is_next && !wants_integer(self.program, key, index) {
                return None;
            }
            let message =
                format!("`{}` is passed as it is written: no arithmetic is done on an argument", argument.shown());
            let mut warning = argument.warning(message);
            warning.notes.extend(number.map(|number| {
                let place = written.m.sources.get(number.of.source).cite(number.span().start);
                format!("so it never matches the `{}` at {place}", number.shown())
            }));
            let name = written.new_name(argument.parts().find(|part| part.is_var()).map_or("Value", Part::text));
            let first = format!("{name} is {}", argument.text());
            let warning = warning.help("work it out with `is` first, and pass the result");
            Some(warning.edit(
                written.source,
                goal.part.span(),
                goal.preceded_by(&first, &replaced(goal.part, argument, &name)),
            ))
        })
    }

    /// `len([_|T], N + 1) :- len(T, N).`
    fn in_head(&self, clause: &Clause<'a>) -> Option<Diagnostic> {
        let recurses = clause.neck == Neck::Rule && clause.goals.iter().any(|goal| goal.key() == clause.key());
        let mut arguments = clause.head.args().enumerate().filter(|(_, part)| recurses && is_count_step(*part));
        let (_, step) = arguments.find(|(index, _)| self.number_at(clause.key(), *index).is_some())?;
        let name = step.of.new_name(step.arg(0).text());
        let warning =
            step.warning(format!("`{}` in a head builds a term, and not a number", step.shown())).note(NO_ARITHMETIC);
        Some(
            warning.help(format!(
                "write `{name}` here, and work it out with `{name} is {}` as the last goal",
                step.shown()
            )),
        )
    }

    /// Whether a term looks like a call of a predicate that lacks its last argument.
    fn is_call(&self, part: Part<'a>) -> bool {
        let (name, arity) = part.key();
        let is_predicate =
            self.program.predicates.get(&(name, arity + 1)).is_some_and(|found| found.clauses[0].neck != Neck::Grammar);
        arity > 0 && !part.is_function() && (is_predicate || RETURNING.contains(&(name, arity + 1)))
    }

    /// `length(L) > 2`, or `Y = double(X)`.
    fn as_function(&self, clause: &Clause<'a>, goal: &Goal<'a>) -> Option<Diagnostic> {
        let program = self.program;
        if goal.is_nonterminal || program.mentions("arithmetic_function") > 0 || program.defines(("goal_expansion", 2))
        {
            return None;
        }
        let (written, [left, right]) = (goal.part.of, [goal.part.arg(0), goal.part.arg(1)]);
        let is_passed_on = || {
            let others = clause.goals.iter().filter(|other| other.part.span() != goal.part.span());
            others
                .filter(|other| {
                    other.evaluated().count() == 0 && !matches!(other.part.name(), "write" | "writeln" | "print")
                })
                .any(|other| other.part.mentions(left))
        };
        let is_returned = goal.key() == ("=", 2)
            && left.is_var()
            && self.is_call(right)
            && !self.patterns.contains(&right.key())
            && !program.defines(right.key())
            && !(self.has_closures && is_passed_on())
            && right.parts().all(|part| !part.is_var() || part.occurrences() > 1 && !part.text().starts_with('_'))
            && program
                .terms
                .iter()
                .flat_map(|term| term.whole.parts())
                .filter(|part| part.key() == right.key())
                .all(|part| goal.part.span().range().contains(&(part.span().start as usize)));
        let evaluated = || goal.evaluated().flat_map(Part::parts);
        let Some(call) = (if is_returned {
            right.parts().filter(|part| self.is_call(*part)).last()
        } else {
            evaluated().filter(|part| self.is_call(*part)).last()
        }) else {
            return not_a_number(
                evaluated().find(|part| part.cell.is_callable() && !part.is_function() && !part.is_list())?,
            );
        };
        let message = format!("`{}` is a predicate, which returns no value", indicator(call.name(), call.arity() + 1));
        let with = |result: &str| format!("{}, {result})", call.text().strip_suffix(')').unwrap_or_default());
        let warning = call.warning(message).help("call it as a goal of its own: its last argument is the result");
        let is_whole = matches!(goal.part.name(), "=" | "is")
            && call.span() == right.span()
            && goal_arguments(goal.key()).is_empty();
        let name = written.new_name("Result");
        let text = if is_whole {
            with(left.text())
        } else {
            goal.preceded_by(&with(&name), &replaced(goal.part, call, &name))
        };
        Some(if call.text().ends_with(')') { warning.edit(written.source, goal.part.span(), text) } else { warning })
    }
}

/// An atom or a compound that is to be evaluated, and is no function.
fn not_a_number(part: Part) -> Option<Diagnostic> {
    let written = part.of;
    let is_twin =
        |variable: &&crate::syntax::Variable| variable.name.of(written.text).eq_ignore_ascii_case(part.text());
    let twin = written.read.variables.iter().find(is_twin).map(|variable| variable.name.of(written.text));
    let warning = match part.arity() {
        0 => part.warning(format!("`{}` is not a number, so this cannot be evaluated", part.shown())),
        arity => part.warning(format!("`{}` is not an arithmetic function", indicator(part.name(), arity))),
    };
    Some(match twin {
        Some(name) => {
            warning.help(format!("did you mean the variable `{name}`?")).edit(written.source, part.span(), name)
        }
        None => warning,
    })
}

/// The text of `whole` with `text` in place of `part`.
fn replaced(whole: Part, part: Part, text: &str) -> String {
    let (all, outer, inner) = (whole.of.text, whole.span().range(), part.place.bracketed.range());
    [all.get(outer.start..inner.start), Some(text), all.get(inner.end..outer.end)]
        .map(Option::unwrap_or_default)
        .concat()
}

/// `X => 3`, which in brackets reads as a rule.
pub fn reversed_comparison(goal: &Goal) -> Option<Diagnostic> {
    let (source, arrow) = (goal.part.of.source, goal.part.place.name);
    goal.part.sides(&["=>"])?;
    let warning = Diagnostic::warning("`=>` starts the body of a rule, so it is not a goal").at(source, arrow);
    Some(warning.help("\"greater than or equal\" is written `>=`").edit(source, arrow, ">="))
}

//! Errors of arithmetic: what could not be evaluated, in which expression, and what to write instead.

use super::super::Diagnostic;
use super::super::words::{count_of, indicator, nearest, spaced};
use super::scene::Scene;
use super::site::Part;
use crate::arith::Function;
use crate::atom::{Atom, known};
use crate::term::{Cell, View};

/// Each arithmetic predicate, and the constraint that does its job.
const RELATIONS: &[(&str, &str)] =
    &[("is", "#="), ("=:=", "#="), ("=\\=", "#\\="), ("<", "#<"), (">", "#>"), ("=<", "#=<"), (">=", "#>=")];

/// The functions that library(clpfd) has too.
const CONSTRAINT_FUNCTIONS: &[&str] = &["+", "-", "*", "//", "div", "mod", "rem", "^", "abs", "min", "max"];

/// An arithmetic goal in the user's text.
pub struct Evaluation {
    relation: &'static str,
    constraint: &'static str,
    left: Part,
    right: Part,
}

impl Scene<'_> {
    pub(super) fn evaluation(&self) -> Option<Evaluation> {
        let site = self.site.as_ref().filter(|site| site.is_direct)?;
        let &(relation, constraint) = RELATIONS.iter().find(|entry| Some((entry.0, 2)) == self.goal_name())?;
        Some(Evaluation { relation, constraint, left: site.argument([0])?, right: site.argument([1])? })
    }

    /// The part of an arithmetic goal that is evaluated and is, or holds, `term`.
    fn operand(&self, goal: &Evaluation, term: Cell) -> Option<Part> {
        let is_evaluated = |part: &&Part| goal.relation != "is" || part.span.start >= goal.right.span.start;
        let mut parts = self.site.as_ref()?.parts.iter().filter(is_evaluated);
        parts.find(|part| part.value == term).copied().or_else(|| self.find(term))
    }

    /// The expression around a part, or the whole goal if the part stands alone.
    fn expression_around(&self, goal: &Evaluation, part: Part) -> String {
        let side = if part.span.start >= goal.right.span.start { goal.right } else { goal.left };
        let whole = self.site.as_ref().map_or(side, |site| site.goal);
        self.written(if side.position == part.position { whole } else { side })
    }

    pub(super) fn unbound_operand(&mut self, goal: &Evaluation) -> Option<Diagnostic> {
        let part = self.operand(goal, self.culprit?)?;
        let (name, expression) = (self.written(part), self.expression_around(goal, part));
        let [left, right] = [goal.left, goal.right].map(|side| self.written(side));
        let constraint = format!("`{left} {} {right}`", goal.constraint);
        if let Some(domain) = self.trace?.domain.as_ref().filter(|_| part.value.is_var()) {
            let error = self.error_at(
                Some(part),
                format!("`{name}` has no single value yet, so `{expression}` cannot be evaluated"),
            );
            let help = format!("write the constraint {constraint}, or call label/1 first");
            return Some(error.note(format!("its domain is {domain}")).help(help));
        }
        let fault = if part.value.is_var() { "is unbound" } else { "holds an unbound variable" };
        let error = self.error_at(Some(part), format!("`{name}` {fault}, so `{expression}` cannot be evaluated"));
        let error = if part.value.is_var() { self.with_history(error, part) } else { self.with_value(error, part) };
        let site = self.site.as_ref()?;
        let has_constraint = |part: &Part| match self.m.heap.view(part.value) {
            View::Compound(term) => CONSTRAINT_FUNCTIONS.contains(&self.m.heap.atoms.name(term.name)),
            view => !matches!(view, View::Float(_)),
        };
        let is_alone = goal.right.position == part.position && part.value.is_var();
        Some(if goal.relation == "is" && is_alone && !goal.left.value.is_var() {
            error.help(format!("`is` evaluates what is on its right: write `{right} is {left}`"))
        } else if goal.relation == "is" && goal.left.value == part.value {
            error.help(format!("a variable never changes: start from a known value, and name the result `{name}1`"))
        } else if goal.relation == "=:=" && [goal.left, goal.right].iter().any(|side| side.position == part.position) {
            let other = if is_alone { left } else { right };
            error.help(format!("`=:=` only compares; to give `{name}` a value, write `{name} is {other}`"))
        } else if site.parts.iter().all(has_constraint) && !site.is_new(&part) {
            let gain =
                if goal.relation == "is" { "works in both directions" } else { "works before the values are known" };
            error.help(format!("with library(clpfd), {constraint} {gain}"))
        } else {
            error
        })
    }

    /// `value` is a term that is no number and no function, or else its `Name/Arity`.
    pub(super) fn not_evaluable(&mut self, value: Cell) -> Diagnostic {
        let named = self
            .m
            .heap
            .args_of(value, known::SLASH)
            .and_then(|[name, arity]| (arity == Cell::small(0)).then_some(name));
        let term = self.culprit.or(named).unwrap_or(value);
        let function = match self.m.heap.args_of(value, known::SLASH) {
            Some([name, arity]) => name.as_atom().zip(arity.as_small().and_then(|arity| usize::try_from(arity).ok())),
            None => None,
        };
        let goal = self.evaluation();
        let part = goal.as_ref().map_or_else(|| self.find(term), |goal| self.operand(goal, term));
        let error = match (function, goal.as_ref().zip(part)) {
            (Some((name, arity @ 1..)), _) => {
                let name = indicator(self.m.heap.atoms.name(name), arity);
                let error = self.error_at(part, format!("`{name}` is not an arithmetic function"));
                part.map_or(error.clone(), |part| self.with_value(error, part))
            }
            (_, Some((goal, part))) => {
                let (name, shown, expression) =
                    (self.written(part), self.show(term), self.expression_around(goal, part));
                let fault = match part.is_variable {
                    true if self.m.heap.key(part.value) == self.m.heap.key(term) => {
                        format!("`{name}` is `{shown}`, not a number")
                    }
                    true => format!("`{name}` holds `{shown}`, which is not a number"),
                    false => format!("`{name}` is not a number"),
                };
                self.error_at(Some(part), format!("{fault}, so `{expression}` cannot be evaluated"))
            }
            _ => {
                let kind = self.m.heap.make("evaluable");
                return self.unfit(kind, term);
            }
        };
        // In `length(List) > 2` the list is evaluated first, and is not what is wrong.
        if let Some((outer, name, arity)) =
            goal.as_ref().zip(part).and_then(|(goal, part)| self.unknown_around(goal, part))
        {
            let shown = indicator(self.m.heap.atoms.name(name), arity);
            let error = self.error_at(Some(outer), format!("`{shown}` is not an arithmetic function"));
            return Diagnostic { helps: Vec::from_iter(self.function_meant(Cell::functor(name, arity))), ..error };
        }
        let cure = self.conversion("evaluable", term).or_else(|| {
            let (name, arity) = function.filter(|_| part.is_some_and(|part| !part.is_variable))?;
            self.function_meant(Cell::functor(name, arity))
        });
        Diagnostic { helps: cure.or_else(|| self.term_relation(&goal?, part?)).into_iter().collect(), ..error }
    }

    /// A term that is written around `inner` in an expression, and is no function.
    fn unknown_around(&self, goal: &Evaluation, inner: Part) -> Option<(Part, Atom, usize)> {
        let side = if inner.span.start >= goal.right.span.start { goal.right } else { goal.left };
        let holds = |part: &&Part| {
            side.span.start <= part.span.start && part.span.start < inner.span.start && inner.span.end < part.span.end
        };
        self.site
            .as_ref()?
            .parts
            .iter()
            .filter(holds)
            .filter(|part| !part.is_variable && !part.value.is_cons())
            .find_map(|&part| {
                let term = self.m.heap.as_compound(part.value)?;
                self.m.arith.function(term.name, term.arity).is_none().then_some((part, term.name, term.arity))
            })
    }

    fn function_meant(&mut self, functor: Cell) -> Option<String> {
        let (name, arity) = (self.m.heap.atoms.name(functor.name()).to_owned(), functor.arity());
        let predicate = self.m.lookup(self.m.source_module, Cell::functor(functor.name(), arity + 1)).ok().flatten();
        if let Some(other) = Function::all().find(|function| function.name() == name) {
            Some(format!("`{name}` takes {}", count_of(other.arity(), "argument")))
        } else if predicate.is_some() {
            let whole = indicator(&name, arity + 1);
            let call = format!("{name}({}Result)", if arity == 0 { "" } else { "..., " });
            Some(format!(
                "`{whole}` is a predicate, which returns no value: call `{call}` as a goal of its own, then use `Result`"
            ))
        } else if name == "," {
            Some("a comma does not belong in an expression; a decimal number is written `1.5`".to_owned())
        } else {
            let near = nearest(&name, Function::all().filter(|function| function.arity() == arity), |function| {
                function.name()
            });
            let variable =
                self.site.as_ref()?.text.variables().into_iter().find(|(_, other)| other.eq_ignore_ascii_case(&name));
            let meant = variable.filter(|_| arity == 0).map(|(_, name)| name).or(near.map(Function::name))?;
            Some(format!("did you mean `{meant}`?"))
        }
    }

    /// The predicate that does for any term what this one does for numbers.
    fn term_relation(&self, goal: &Evaluation, part: Part) -> Option<String> {
        let is_whole_side = [goal.left, goal.right].iter().any(|side| side.position == part.position);
        let cure = match goal.relation {
            _ if !is_whole_side && part.value.is_cons() => {
                "lists are joined with append/3, and added up with sum_list/2".to_owned()
            }
            _ if !is_whole_side && part.value.is_string() => {
                "text is joined with string_concat/3 or format/3".to_owned()
            }
            _ if !is_whole_side => return None,
            "is" => "`is` is for arithmetic; to give a variable any other value, write `=`".to_owned(),
            "=:=" => "`=:=` compares numbers; for other terms, write `==` or `=`".to_owned(),
            "=\\=" => "`=\\=` compares numbers; for other terms, write `\\==` or `\\=`".to_owned(),
            order => format!("`{order}` compares numbers; for other terms, write `@{order}`"),
        };
        Some(cure)
    }

    /// An `evaluation_error`.
    pub(super) fn no_value(&mut self, why: &str) -> Diagnostic {
        let within = self.called().map(|pred| format!(" in `{}`", self.name_of(pred))).unwrap_or_default();
        let goal = self.evaluation();
        let whole = goal
            .as_ref()
            .and_then(|goal| if goal.relation == "is" { Some(goal.right) } else { Some(self.site.as_ref()?.goal) });
        let what = whole.map_or_else(|| format!("a calculation{within}"), |whole| format!("`{}`", self.written(whole)));
        let message = match why {
            "zero_divisor" => format!("{what} divides by zero"),
            "undefined" => format!("the value of {what} is undefined"),
            "float_overflow" => format!("the value of {what} is too large for a float"),
            "float_underflow" => format!("the value of {what} is too close to zero for a float"),
            _ => format!("{what} cannot be evaluated: {}", spaced(why)),
        };
        let divisor = self.zero_divisor().filter(|_| why == "zero_divisor" && whole.is_some());
        let mut error = self.error_at(divisor.or(whole), message);
        let mut values: Vec<String> = Vec::new();
        for &part in self.site.iter().filter(|_| whole.is_some()).flat_map(|site| &site.parts) {
            let value = format!("`{}` is {}", self.written(part), self.show(part.value));
            if part.is_variable && !part.value.is_var() && !values.contains(&value) && values.len() < 4 {
                values.push(value);
            }
        }
        error.notes.extend((!values.is_empty()).then(|| values.join(", ")));
        error
    }

    fn zero_divisor(&self) -> Option<Part> {
        let site = self.site.as_ref()?;
        let is_division = |part: &&Part| {
            let term = self.m.heap.as_compound(part.value).filter(|term| term.arity == 2 && !part.is_variable);
            term.is_some_and(|term| matches!(self.m.heap.atoms.name(term.name), "/" | "//" | "mod" | "rem" | "div"))
        };
        let positions = site.parts.iter().filter(is_division).filter_map(|part| site.text.descend(part.position, [1]));
        let divisors: Vec<Part> =
            positions.take(100).filter_map(|at| site.parts.iter().find(|part| part.position == at).copied()).collect();
        let is_zero = |part: &&Part| matches!(self.m.heap.view(part.value), View::Int(0) | View::Float(0.0));
        divisors.iter().find(is_zero).or(divisors.first().filter(|_| divisors.len() == 1)).copied()
    }
}

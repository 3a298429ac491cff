//! Errors about an argument: it is unbound, or of the wrong type, or outside the values that are allowed.

use super::super::Diagnostic;
use super::super::calls::Call;
use super::super::words::{listed, wanted};
use super::scene::Scene;
use super::site::{Part, is_same};
use crate::atom::known;
use crate::db::Definition;
use crate::syntax::parse_number;
use crate::term::{Cell, View};

/// Predicates that give no variable a value.
const ONLY_LOOK: &[&str] = &[
    "write", "writeln", "writeq", "print", "format", "nl", "tab", "assert", "asserta", "assertz", "var", "nonvar", "<",
    ">", "=<", ">=", "=:=", "=\\=", "==", "\\==", "\\=",
];

impl Scene<'_> {
    pub(super) fn unbound(&mut self) -> Diagnostic {
        let (subject, usage) = (self.subject(), self.usage());
        if let Some(error) = usage.as_deref().and_then(|usage| self.too_few_inputs(&subject, usage)) {
            return error;
        } else if self.site.is_none()
            && self.raised.is_some_and(|call| self.m.heap.args_named::<1>(call, "$next_step").is_some())
        {
            return Diagnostic::error("this has a variable where a name is needed")
                .help("a name starts with a small letter");
        }
        let part = self.culprit.and_then(|culprit| self.find(culprit)).or_else(|| self.unbound_input(usage.as_deref()));
        let Some(part) = part else {
            let error = Diagnostic::error(format!("{subject} was given an unbound variable where it needs a value"));
            return self.with_call(error, usage);
        };
        let name = self.written(part);
        let is_open_list = part.value.is_cons() && self.m.heap.skip_list(part.value).1.is_var();
        let is_goal =
            self.trace.and_then(|trace| trace.callee).is_some_and(|pred| self.m.db.pred(pred).name == known::CALL);
        let domain = self.trace.and_then(|trace| trace.domain.as_ref()).map(ToString::to_string);
        let is_labeling = self.goal_name().is_some_and(|(name, _)| matches!(name, "label" | "labeling" | "indomain"));
        let error = if is_labeling && self.culprit.is_some() && self.has_cure() {
            let fault =
                domain.map_or_else(|| "it has no domain".to_owned(), |domain| format!("its domain is {domain}"));
            let message = format!("{} cannot be labeled: {fault}", self.name_inside(part));
            return self.error_at(Some(part), message);
        } else if let Some(domain) = domain {
            let message = format!("{} has no single value yet, but {subject} needs one", self.name_inside(part));
            return self
                .error_at(Some(part), message)
                .note(format!("its domain is {domain}"))
                .help("call label/1 on it first");
        } else if is_goal && part.value.is_var() {
            let error = self.error_at(Some(part), format!("`{name}` is unbound, so it cannot be called"));
            return match self.site.as_ref().is_some_and(|site| site.is_direct && site.is_new(&part)) {
                true => {
                    error.help("a capital letter makes a variable; the name of a predicate starts with a small one")
                }
                false => error,
            };
        } else if part.value.is_var() {
            self.error_at(Some(part), format!("`{name}` is unbound, but {subject} needs its value"))
        } else {
            let fault = if is_open_list { "is a list whose end is unbound" } else { "holds an unbound variable" };
            let error = self.error_at(Some(part), format!("`{name}` {fault}, but {subject} needs all of it"));
            self.with_value(error, part)
        };
        let error = self.with_history(error, part);
        Diagnostic { notes: error.notes.into_iter().chain(usage.map(usage_note)).collect(), ..error }
    }

    /// For a predicate that works in several directions, no one argument is at fault.
    fn too_few_inputs(&self, subject: &str, usage: &str) -> Option<Diagnostic> {
        let site = self.site.as_ref().filter(|_| !usage.contains(['+', ':']) && !self.has_cure())?;
        let arguments = (0..self.goal_name()?.1).filter_map(|index| site.argument([index]));
        let unbound: Vec<String> =
            arguments.filter(|part| part.value.is_var()).map(|part| format!("`{}`", self.written(part))).collect();
        let message =
            format!("{} are unbound, so {subject} has too little to work from", listed(unbound.clone(), "and"));
        (unbound.len() > 1).then(|| Diagnostic::error(message).note(format!("its form is {usage}")))
    }

    /// Says why a variable has no value yet, if its place in the clause shows that.
    pub(super) fn with_history(&mut self, error: Diagnostic, part: Part) -> Diagnostic {
        let Some(site) = self.site.as_ref().filter(|site| site.is_new(&part)) else { return error };
        let (name, block) = (self.written(part), site.text.block());
        let calls = site.all_calls(self.m);
        let could_bind = |call: &&Call| {
            let called = self.m.heap.atoms.name(call.written.name);
            site.text.goal_span(call.position).start >= site.goal.span.end && !ONLY_LOOK.contains(&called)
        };
        let arguments = calls.iter().filter(could_bind).flat_map(|call| {
            let count = if self.m.heap.atoms.name(call.written.name) == "is" { 1 } else { call.written.arity };
            call.written.first..call.written.first + count
        });
        let mut mentions = arguments.filter(|&position| block.get(position) == block.get(part.position));
        match mentions.find_map(|position| site.text.span_at(position)) {
            Some(later) => error
                .label(later, format!("`{name}` comes up again here"))
                .help(format!("goals run in order: put the one that gives `{name}` its value first")),
            None if name == "_" => error,
            None => error.note(format!("nothing before this goal gives `{name}` a value")),
        }
    }

    /// What to call the variable at fault, when the goal has it inside the value of `part`.
    fn name_inside(&mut self, part: Part) -> String {
        let name = self.written(part);
        let heap = &self.m.heap;
        let index = heap.elements(part.value).position(|element| Some(element) == self.culprit);
        let (Some(site), Some(index)) = (&self.site, index) else {
            return if part.value.is_var() { format!("`{name}`") } else { format!("a variable in `{name}`") };
        };
        // A goal such as `Vars = [X, Y]` has a name for it.
        let block = site.text.block();
        let spells_it_out = |call: &Call| {
            call.written.functor() == Cell::functor(known::UNIFY, 2)
                && block.get(call.written.first) == block.get(part.position)
        };
        let path = || [1].into_iter().chain(std::iter::repeat_n(1, index)).chain([0]);
        let unification = site.all_calls(self.m).into_iter().find(spells_it_out);
        let element = unification.and_then(|call| site.text.name_at(site.text.descend(call.position, path())?));
        element.map_or_else(|| format!("element {} of `{name}`", index + 1), |element| format!("`{element}`"))
    }

    /// The first argument that is marked `+` and is not ground, or else the goal's only unbound variable.
    fn unbound_input(&self, usage: Option<&str>) -> Option<Part> {
        let site = self.site.as_ref()?;
        let modes = usage.and_then(|usage| usage.split_once('(')).map_or("", |(_, modes)| modes);
        let inputs = modes.split(", ").enumerate().filter(|(_, mode)| mode.starts_with(['+', ':']));
        let inputs: Vec<Part> = inputs.filter_map(|(index, _)| site.argument([index])).collect();
        let is_within =
            |part: &&Part| inputs.iter().any(|input| input.span.range().contains(&(part.span.start as usize)));
        let open = || site.parts.iter().filter(|part| part.is_variable && !self.m.heap.is_ground(part.value));
        let unbound = inputs.iter().find(|input| input.is_variable && input.value.is_var());
        unbound.or_else(|| open().find(is_within)).or_else(|| open().next().filter(|_| open().count() == 1)).copied()
    }

    /// How the goal's predicate is meant to be called, from its definition.
    fn usage(&mut self) -> Option<String> {
        let pred = self.called().filter(|&pred| self.subject() == format!("`{}`", self.name_of(pred)))?;
        let pred = self.m.db.pred(pred);
        let name = self.m.heap.atoms.name(pred.name);
        let signature = if let Definition::Builtin(builtin) = pred.definition {
            self.m.builtins[builtin as usize].signature
        } else {
            let origin = pred.clauses.get(pred.clauses.positions().next()?).source.origin?;
            let above = self.m.sources.get(origin.source).text.get(..origin.offset as usize)?;
            let headers =
                above.lines().rev().take_while(|line| line.starts_with('%')).filter_map(|line| line.strip_prefix("%!"));
            let mut signatures = headers.filter_map(|header| Some(header.trim().rsplit_once(" is ")?.0));
            signatures.find(|signature| signature.split(", ").count() == pred.arity)?
        };
        (signature.starts_with(name) && name.starts_with(char::is_alphabetic)).then(|| signature.to_owned())
    }

    /// Adds the values of a goal in which nothing could be marked.
    fn with_call(&self, mut error: Diagnostic, usage: Option<String>) -> Diagnostic {
        let is_telling = |call: &Cell| {
            let name = self.m.heap.as_compound(*call).map(|call| self.m.heap.atoms.name(call.name));
            name.is_some_and(|name| name != "throw" && !name.starts_with('$'))
        };
        let goal = self.site.as_ref().map(|site| site.goal.value).filter(|_| usage.is_some());
        let call = goal.filter(is_telling).or(self.raised.filter(is_telling));
        error.notes.extend(call.map(|call| format!("the call was {}", self.show(call))));
        error.notes.extend(usage.map(usage_note));
        error
    }

    pub(super) fn with_value(&self, error: Diagnostic, part: Part) -> Diagnostic {
        if part.is_variable {
            error.note(format!("`{}` is {}", self.written(part), self.show(part.value)))
        } else {
            error
        }
    }

    /// A type error or a domain error.
    pub(super) fn unfit(&mut self, kind: Cell, value: Cell) -> Diagnostic {
        let is_from_binding = self.trace.is_some_and(|trace| trace.callee.is_none());
        if is_from_binding && self.word(kind) == "integer" {
            return self.not_for_constraint(value);
        }
        let (subject, needed) = (self.subject(), self.needed(kind));
        let value = self.culprit.filter(|&culprit| is_same(&self.m.heap, culprit, value)).unwrap_or(value);
        let (part, shown) = (self.find(value), self.show(value));
        let error = match part.filter(|part| part.is_variable) {
            Some(part) if is_same(&self.m.heap, part.value, value) => self
                .error_at(Some(part), format!("{subject} needs {needed}, but `{}` is `{shown}`", self.written(part))),
            Some(part) => {
                let message = format!("{subject} needs {needed}, but `{}` holds `{shown}`", self.written(part));
                self.with_value(self.error_at(Some(part), message), part)
            }
            None => {
                let shown = part.map_or(shown, |part| self.written(part));
                self.error_at(part, format!("{subject} needs {needed}, not `{shown}`"))
            }
        };
        let cure = self.conversion(&self.word(kind), value).filter(|_| !self.has_cure());
        let mut error = Diagnostic { helps: Vec::from_iter(cure), ..error };
        error.notes.extend(self.remark());
        if error.helps.is_empty() && !self.has_cure() {
            error
                .notes
                .extend(self.usage().filter(|usage| usage.contains(", ")).map(|usage| format!("its form is {usage}")));
        }
        error
    }

    /// A variable of library(clpfd) was unified with something that is no integer.
    fn not_for_constraint(&self, value: Cell) -> Diagnostic {
        let error =
            Diagnostic::error(format!("a constrained variable can only become an integer, not `{}`", self.show(value)));
        let is_expression =
            self.m.heap.as_compound(value).is_some_and(|term| self.m.arith.function(term.name, term.arity).is_some());
        if is_expression { error.help("`=` does not evaluate; write `#=` to equate expressions") } else { error }
    }

    fn needed(&self, kind: Cell) -> String {
        let heap = &self.m.heap;
        if let Some([low, high]) = heap.args_named(kind, "between") {
            format!("a number from {} to {}", self.show(low), self.show(high))
        } else if let Some([element]) = heap.args_named(kind, "list").or_else(|| heap.args_named(kind, "list_of")) {
            format!("a list with {} in each place", wanted(&self.word(element)))
        } else if let Some([options]) = heap.args_named(kind, "oneof").filter(|&[options]| heap.is_list(options)) {
            listed(heap.elements(options).take(12).map(|option| format!("`{}`", self.show(option))), "or")
        } else {
            heap.atom_name(kind).map_or_else(|| format!("`{}`", self.show(kind)), wanted)
        }
    }

    /// How to turn the value into what was needed.
    pub(super) fn conversion(&self, kind: &str, value: Cell) -> Option<String> {
        let heap = &self.m.heap;
        let is_numeric = matches!(
            kind,
            "integer" | "number" | "float" | "evaluable" | "nonneg" | "positive_integer" | "clpfd_expression"
        );
        let spells_number = value.is_atomic() && heap.text(value).is_ok_and(|text| parse_number(text.trim()).is_some());
        let cure = match (kind, heap.view(value)) {
            (_, View::Atom(_)) if is_numeric && spells_number => {
                "this is an atom; make a number of it with atom_number/2"
            }
            (_, View::String(_)) if is_numeric && spells_number => {
                "this is a string; make a number of it with number_string/2"
            }
            (_, View::Compound(term)) if is_numeric && self.m.arith.function(term.name, term.arity).is_some() => {
                let part = self.find(value).filter(|part| !part.is_variable);
                let expression = part.map_or_else(|| self.show(value), |part| self.written(part));
                return Some(format!("arguments are not evaluated: compute it first, as in `Value is {expression}`"));
            }
            ("integer", View::Float(_)) => {
                "make an integer of it with round/1 or truncate/1, or divide with `//` in place of `/`"
            }
            ("list", View::String(_)) => {
                "text in double quotes is a string; string_chars/2 or string_codes/2 makes a list of it"
            }
            ("list", View::Atom(_)) if self.goal_name().is_some_and(|goal| goal == ("length", 2)) => {
                "for the length of an atom, use atom_length/2"
            }
            ("list", View::Compound(_)) if value.is_cons() => {
                "what follows `|` must be a list: write `[A, B]` for two elements"
            }
            ("list", View::Compound(term)) if matches!(term.name, known::COMMA | known::CURLY) => {
                "a list is written in square brackets"
            }
            ("atom", View::String(_)) => "text in double quotes is a string; an atom takes single quotes",
            _ => return None,
        };
        Some(cure.to_owned())
    }

    pub(super) fn already_bound(&mut self, value: Cell) -> Diagnostic {
        let (subject, part, shown) = (self.subject(), self.find(value), self.show(value));
        let message = match part.filter(|part| part.is_variable) {
            Some(part) => {
                format!("{subject} needs an unbound variable, but `{}` is already `{shown}`", self.written(part))
            }
            None => format!("{subject} needs an unbound variable, not `{shown}`"),
        };
        self.error_at(part, message)
    }
}

fn usage_note(usage: String) -> String {
    let key = if usage.contains('+') { ", where `+` marks what must be given" } else { "" };
    format!("its form is {usage}{key}")
}

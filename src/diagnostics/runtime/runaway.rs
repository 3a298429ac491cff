//! The memory limit and interrupts: finds the call that repeats, and says what would end it.

use super::super::calls::calls_of_clause;
use super::super::checks::program_findings;
use super::super::words::{grouped, spaced};
use super::super::{ClauseText, Diagnostic, excerpt};
use super::scene::Scene;
use crate::atom::known;
use crate::db::code::PredId;
use crate::db::{Block, Definition, Form, Source};
use crate::term::Cell;

/// Fewer waiting calls or choice points than this do not explain a full memory.
const DEEP: usize = 5000;

/// How many clauses of a predicate are searched for its call of itself.
const CLAUSES_SEARCHED: usize = 200;

/// How the names of the builtins that wait begin.
const WAITING: &[&str] = &["read", "get_char", "get_code", "get_byte", "get_single_char", "get0", "peek_", "sleep"];

/// A goal by which a predicate comes to call itself.
struct Recursion {
    pred: PredId,
    clause: Source,
    goal: usize,
    /// Each clause on the way round starts with the next call, and takes nothing apart.
    is_left: bool,
}

impl Scene<'_> {
    pub(super) fn exhausted(&mut self, resource: &str) -> Diagnostic {
        let limit = size(self.m.limits.memory());
        let more = "if the program is right and only needs more, raise the limit, as in `--stack-limit=4g`";
        match resource {
            "memory" => {}
            "database" => {
                let limit = size(self.m.limits.database());
                return Diagnostic::error(format!("the database has reached its limit of {limit}"))
                    .help("look for a loop that keeps asserting")
                    .help(more);
            }
            "nested_loads" => return Diagnostic::error("files are loading each other without end"),
            _ => return Diagnostic::error(format!("{} ran out of {}", self.subject(), spaced(resource))),
        }
        let is_deep = self.trace.is_some_and(|trace| trace.depth.max(trace.choicepoints) > DEEP);
        let in_own_code = self.trace.and_then(|trace| trace.callee).is_some_and(|pred| self.is_own(pred));
        let Some(recursion) = self.recursion().filter(|_| is_deep || in_own_code) else {
            let subject =
                self.called().map_or_else(|| "this goal".to_owned(), |pred| format!("`{}`", self.name_of(pred)));
            let mut error = Diagnostic::error(format!("{subject} needs more than the memory limit of {limit}"));
            error.notes.extend(self.generator_note());
            return error.help("look for a goal with endless answers, or a value far larger than was meant").help(more);
        };
        let name = self.name_of(recursion.pred);
        let error = self
            .mark(&recursion, format!("`{name}` kept calling itself until the memory limit of {limit} was reached"));
        if recursion.is_left {
            error
        } else {
            let error = error.help("check that each call gets closer to a clause that ends the recursion").help(more);
            self.with_cause(error, &recursion)
        }
    }

    fn generator_note(&mut self) -> Option<String> {
        let step = self.trace?.generator.as_ref()?;
        let text = self.text_of(step)?;
        let span = text.goal_span(step.goal);
        let (goal, place) = (excerpt(text.text(span)), self.line_of(text.source, span));
        Some(format!(
            "`{goal}` at {place} was still giving answers, with most of the memory in use: they may have no end"
        ))
    }

    pub(super) fn interrupted(&mut self) -> Diagnostic {
        if self.raised.is_some_and(|call| {
            self.m.heap.atom_name(call) == Some("abort") || self.m.heap.args_named::<1>(call, "throw").is_some()
        }) {
            return Diagnostic::error("the query was aborted");
        }
        let error = self.stopped("interrupted");
        self.m.solver_as_is().best.iter().fold(error, |error, best| error.note(best.to_string()))
    }

    /// Says what the program was doing when `event` stopped it.
    pub(super) fn stopped(&mut self, event: &str) -> Diagnostic {
        let callee = self.trace.and_then(|trace| trace.callee);
        let name = callee
            .filter(|&pred| !self.is_own(pred))
            .map_or("", |pred| self.m.heap.atoms.name(self.m.db.pred(pred).name));
        if WAITING.iter().any(|start| name.starts_with(start)) {
            let what = if name == "sleep" { "" } else { " for input" };
            return Diagnostic::error(format!("{event} while `{name}` was waiting{what}"));
        }
        if let Some(recursion) = self.recursion() {
            let error =
                self.mark(&recursion, format!("{event} while `{}` was calling itself", self.name_of(recursion.pred)));
            return self.with_cause(error, &recursion);
        }
        // The caller of the program's predicate that was about to run may have left no frame.
        let Some((pred, call)) = callee.filter(|&pred| self.is_own(pred)).zip(self.raised) else {
            return Diagnostic::error(event);
        };
        let error = Diagnostic::error(format!("{event} in `{}`", self.name_of(pred)));
        if call.is_compound() { error.note(format!("the latest call was {}", self.show_call(call))) } else { error }
    }

    /// Gives the advice of the checks instead, if they find a mistake in the predicate that repeats.
    fn with_cause(&mut self, error: Diagnostic, recursion: &Recursion) -> Diagnostic {
        let pred = self.m.db.pred(recursion.pred);
        let indicator = (self.m.heap.atoms.name(pred.name).to_owned(), pred.arity);
        let findings = if recursion.is_left { Vec::new() } else { program_findings(self.m) };
        match findings.into_iter().find(|found| found.about.contains(&indicator)) {
            Some(cause) => error.because(cause.diagnostic, &self.m.sources),
            None => error,
        }
    }

    fn is_own(&self, pred: PredId) -> bool {
        let pred = self.m.db.pred(pred);
        pred.definition == Definition::Clauses && !self.m.db.is_library(pred.module)
    }

    /// Points at the recursive goal, in place of whatever goal happened to be running.
    fn mark(&mut self, recursion: &Recursion, message: String) -> Diagnostic {
        let (name, module) = (self.name_of(recursion.pred), self.m.db.pred(recursion.pred).module);
        let text = ClauseText::read(self.m, &recursion.clause, module);
        let mut error = Diagnostic {
            place: text.map(|text| (text.source, text.goal_span(recursion.goal))),
            ..Diagnostic::error(message)
        };
        let functor = Cell::functor(self.m.db.pred(recursion.pred).name, self.m.db.pred(recursion.pred).arity);
        let latest = self.raised.iter().chain(&self.heads).find(|&&call| self.m.heap.key(call) == functor);
        error.notes.extend(latest.map(|&call| format!("the latest call was {}", self.show_call(call))));
        let arguments =
            latest.and_then(|&call| self.m.heap.as_compound(call)).map_or(&[][..], |call| self.m.heap.args(call));
        let patterns = recursion.clause.head_args().iter().zip(arguments).filter(|(pattern, _)| pattern.is_compound());
        if !recursion.is_left && patterns.clone().count() > 0 && patterns.clone().all(|(_, argument)| argument.is_var())
        {
            error = error.note("what the head would take apart is unbound, so it builds ever longer terms instead");
        }
        error.notes.extend(self.trace.and_then(|trace| match (trace.depth, trace.choicepoints) {
            (depth @ DEEP.., _) => Some(format!("about {} calls were waiting for it", rounded(depth))),
            (_, choices @ DEEP..) => Some(format!("about {} choice points were left open", rounded(choices))),
            _ => None,
        }));
        self.site = None;
        if !recursion.is_left {
            return error;
        }
        let has_other_goals = recursion.goal != recursion.clause.body_position();
        let error = error
            .note("this is left recursion: the call comes first in its clause, so nothing has changed when it is made");
        match has_other_goals {
            true => error.help(format!("put a goal that makes progress before it, or add `:- table {name}.`")),
            false => error.help(format!("give the rule another name than the facts, or add `:- table {name}.`")),
        }
    }

    fn recursion(&mut self) -> Option<Recursion> {
        let trace = self.trace?;
        let steps = &trace.steps;
        let repeat = |first: usize| {
            Some((first, first + 1 + steps[first + 1..].iter().position(|step| step.is_same_goal(&steps[first]))?))
        };
        if let Some((first, again)) = (0..steps.len()).find_map(repeat).filter(|_| trace.depth > DEEP) {
            let is_left = steps[first..again].iter().all(|step| makes_no_progress(&step.source, step.goal));
            let step = steps[first..again].iter().min_by_key(|step| step.source.origin.map(|origin| origin.offset))?;
            return Some(Recursion { pred: step.pred, clause: step.source.clone(), goal: step.goal, is_left });
        }
        // A loop of last calls leaves no frames, so the program's text has to show it.
        let running: Vec<PredId> = trace
            .callee
            .into_iter()
            .chain(steps.iter().map(|step| step.pred))
            .filter(|&pred| self.is_own(pred))
            .collect();
        let found: Vec<Recursion> = running.into_iter().filter_map(|pred| self.call_of_itself(pred)).collect();
        found.into_iter().min_by_key(|recursion| !recursion.is_left)
    }

    fn call_of_itself(&mut self, pred: PredId) -> Option<Recursion> {
        let clauses = &self.m.db.pred(pred).clauses;
        let rules = clauses.positions().map(|at| &clauses.get(at).source).filter(|clause| clause.form != Form::Fact);
        let mut found = Vec::new();
        for clause in rules.take(CLAUSES_SEARCHED).cloned().collect::<Vec<_>>() {
            let call = calls_of_clause(self.m, pred, &clause).into_iter().find(|call| call.pred == Some(pred));
            let is_tabled = self.m.db.pred(pred).wrapper.is_some();
            found.extend(call.map(|call| Recursion {
                pred,
                is_left: !is_tabled && makes_no_progress(&clause, call.position),
                clause,
                goal: call.position,
            }));
        }
        found.into_iter().min_by_key(|recursion| !recursion.is_left)
    }
}

/// Whether a goal is the first of its clause, and is passed only new variables and whole arguments of the head.
fn makes_no_progress(clause: &Source, goal: usize) -> bool {
    let (block, mut pending) = (Block(&clause.cells), vec![clause.body_position()]);
    let mut is_first = false;
    for _ in 0..block.0.len() {
        let Some(position) = pending.pop() else { break };
        is_first |= position == goal;
        match block.callable(block.get(position)).map(|parts| (parts.name, parts.arity, parts.first)) {
            Some((known::COMMA | known::ARROW, 2, first)) => pending.push(first),
            Some((known::SEMICOLON, 2, first)) => pending.extend([first, first + 1]),
            _ => {}
        }
    }
    let Some(call) = block.callable(block.get(goal)).filter(|_| is_first && !clause.oversized) else { return false };
    let passed = &block.0[call.first..][..call.arity];
    let mut takes_apart = false;
    for &argument in clause.head_args().iter().filter(|argument| argument.is_compound()) {
        block.each_variable(argument, |variable| {
            takes_apart |=
                passed.first() == Some(&variable) || passed.iter().all(|&other| !clause.head_args().contains(&other))
        });
    }
    !takes_apart && !passed.iter().any(|argument| argument.is_compound())
}

fn size(bytes: usize) -> String {
    let (shift, unit) =
        [(30, "GB"), (20, "MB")].into_iter().find(|(shift, _)| bytes >> shift > 0).unwrap_or((10, "KB"));
    format!("{} {unit}", (bytes as f64 / f64::from(1 << shift) * 10.0).round() / 10.0)
}

/// To one significant digit, with commas.
fn rounded(count: usize) -> String {
    let unit = 10usize.pow(count.max(1).ilog10());
    grouped(((count + unit / 2) / unit * unit) as u64)
}

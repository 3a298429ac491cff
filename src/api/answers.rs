//! A running query, and the answers that it gives.

use super::transfer::{Export, Import};
use super::{Diagnostic, Error, FromTerm, Machine, Result, Term};
use crate::builtins::dicts::notation::expand_goal;
use crate::diagnostics::syntax_error;
use crate::engine::Query;
use crate::source::Span;
use crate::syntax::{Lexer, ReadOptions, read_term};
use crate::term::Cell;

/// The answers to a query, each found when it is asked for. An error is the last item.
///
/// Dropping it ends the query, and runs any cleanup handlers of `setup_call_cleanup/3`.
#[must_use = "a query does not run until an answer is asked for"]
pub struct Answers<'m> {
    machine: &'m mut Machine,
    /// Absent once it has ended.
    query: Option<Query>,
    text: String,
    span: Span,
    names: Vec<String>,
}

/// The values of a query's variables in one answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    bindings: Vec<(String, Term)>,
    residuals: Vec<Term>,
}

impl Answer {
    /// The value of a variable, as a [`Term`] or as any other [`FromTerm`] type.
    pub fn get<T: FromTerm>(&self, variable: &str) -> Result<T> {
        let found = self.bindings().find(|(name, _)| *name == variable);
        found.ok_or_else(|| Error::NoSuchVariable(variable.to_owned()))?.1.to()
    }

    /// Each named variable and its value, in the order of the query's text.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.bindings.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The constraints that remain on unbound variables, as goals such as `dif(X, a)`.
    pub fn residuals(&self) -> &[Term] {
        &self.residuals
    }
}

impl<'m> Answers<'m> {
    pub(super) fn start<'n>(
        machine: &'m mut Machine,
        text: &str,
        values: impl IntoIterator<Item = (&'n str, Term)>,
    ) -> Result<Self> {
        let m = &mut machine.engine;
        let options = ReadOptions { full_stop_optional: true, ..m.read_options(m.source_module) };
        let read = read_term(&mut m.heap, &m.ops, text, 0, &options).map_err(|error| {
            let source = m.sources.add("query", None, text.into());
            Error::Syntax(Diagnostic::new(&syntax_error(&m.sources, source, &error), &m.sources))
        })?;
        let Some(read) = read.filter(|read| Lexer::new(text, read.next).next().is_none()) else {
            let diagnostic = crate::diagnostics::Diagnostic::error("the text must be exactly one query");
            return Err(Error::Syntax(Diagnostic::new(&diagnostic, &m.sources)));
        };
        let (names, cells): (Vec<String>, Vec<Cell>) =
            read.variables.iter().map(|variable| (variable.name.of(text).to_owned(), variable.cell)).unzip();

        let values: Vec<(&str, Term)> = values.into_iter().collect();
        let expanded = if read.has_dots { expand_goal(m, read.term, m.source_module).ok() } else { None };
        let (mut import, mut goal) = (Import::default(), expanded.unwrap_or(read.term));
        for (name, value) in &values {
            let index = names.iter().position(|known| known == name);
            let variable = cells[index.ok_or_else(|| Error::NoSuchVariable((*name).to_owned()))?];
            let value = import.cell(&mut m.heap, value);
            if !m.heap.unify(variable, value) {
                goal = m.heap.make(false);
            }
        }
        let args =
            [m.heap.qualify(m.source_module, goal), m.heap.make("data"), m.heap.new_list(cells), m.heap.new_var()];
        let goal = m.heap.new_named("$answer", &args);
        let query = Some(m.start(goal));
        Ok(Self { machine, query, text: text.to_owned(), span: read.span, names })
    }

    fn advance(&mut self) -> Result<Option<Answer>> {
        let Some(query) = &self.query else { return Ok(None) };
        self.machine.check_interrupt()?;
        let outcome = self.machine.engine.next(query);
        if !self.machine.conclude(outcome, Some((&self.text, self.span)))? {
            return Ok(None);
        }
        let m = &self.machine.engine;
        let Some([.., result]) = m.heap.args_named::<4>(m.goal_of(query), "$answer") else { return Ok(None) };
        let result = Export::default().term(&m.heap, result)?;
        let [values, residuals] = result.args() else { return Ok(None) };
        let bindings = self.names.iter().cloned().zip(values.to::<Vec<Term>>()?).collect();
        Ok(Some(Answer { bindings, residuals: residuals.to()? }))
    }

    fn stop(&mut self) {
        // After a panic in a Rust predicate the engine is in the middle of a call, and can run nothing more.
        if let Some(query) = self.query.take().filter(|_| !std::thread::panicking()) {
            self.machine.engine.stop(query);
            self.machine.flush();
        }
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.advance().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.stop();
        }
        item
    }
}

impl std::iter::FusedIterator for Answers<'_> {}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl std::fmt::Debug for Answers<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Answers").field("query", &self.text).finish_non_exhaustive()
    }
}

//! A running query, and the answers that it gives.

use super::{Error, FromTerm, Machine, Result, Step, Term};

/// The answers to a query, each found when it is asked for. An error is the last item.
///
/// Dropping it ends the query, and runs any cleanup handlers of `setup_call_cleanup/3`.
#[must_use = "a query does not run until an answer is asked for"]
pub struct Answers<'m> {
    pub(super) machine: &'m mut Machine,
    pub(super) text: String,
}

/// The values of a query's variables in one answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub(super) bindings: Vec<(String, Term)>,
    pub(super) residuals: Vec<Term>,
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

impl Iterator for Answers<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.machine.advance(|m, running| Ok(m.next(&running.query)));
        let item = step.and_then(|step| if step == Step::Done { Ok(None) } else { self.machine.answer() }).transpose();
        if !matches!(item, Some(Ok(_))) {
            self.machine.stop();
        }
        item
    }
}

impl std::iter::FusedIterator for Answers<'_> {}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        self.machine.stop();
    }
}

impl std::fmt::Debug for Answers<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Answers").field("query", &self.text).finish_non_exhaustive()
    }
}

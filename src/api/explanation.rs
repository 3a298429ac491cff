//! `why`, for Rust code.

use super::{Machine, Result, Term};
use crate::query::Audience;

/// Why a query holds or fails. It displays as the report that `why/1` prints.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    term: Term,
    text: String,
    json: String,
}

impl Explanation {
    /// `explanation(Query, Result)`, where the name of `Result` is `success`, `failure`, `halted` or `declined`.
    pub fn term(&self) -> &Term {
        &self.term
    }

    /// The object that `--why --json` writes.
    pub fn json(&self) -> &str {
        &self.json
    }
}

impl std::fmt::Display for Explanation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Machine {
    /// Explains a query. It runs in a sandbox, so nothing changes but by the predicates that are defined in Rust.
    pub fn explain(&mut self, query: &str) -> Result<Explanation> {
        let (mut script, question) = self.read(query, Audience::Program)?;
        script.make_current(&mut self.engine, &question);
        let answer = self.query("'$query_explanation'(Term, Text, Json)")?.next();
        let answer = answer.unwrap_or(Err(super::Error::Interrupted))?;
        let line = |name| answer.get::<String>(name).map(|text| text.trim_end().to_owned());
        Ok(Explanation { term: answer.get("Term")?, text: line("Text")?, json: line("Json")? })
    }
}

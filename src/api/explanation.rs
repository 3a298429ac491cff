//! `why` and the other tools that report on a query, for Rust code.

use super::{Error, Machine, Result, Term};
use crate::query::Audience;

/// A way to look into a query. Each is named after its option on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// The proof of its first answer, or the reason why it has none.
    Why,
    /// Its search tree. The text is SVG, and so is the member `svg` of the JSON.
    Tree,
    /// How many answers a puzzle has, and which of its clues it needs.
    Clues,
    /// A solution that a person can follow.
    Steps,
    /// Its first answer as a table.
    Show,
}

impl Tool {
    fn goal(self) -> &'static str {
        match self {
            Self::Why => "'$query_explanation'(Term, Text, Json)",
            Self::Tree => "'$query_tree'(Term, Text, Json)",
            Self::Clues => "'$query_report'(clues, [], Term, Text, Json)",
            Self::Steps => "'$query_report'(steps, [], Term, Text, Json)",
            Self::Show => "'$query_report'(show, [], Term, Text, Json)",
        }
    }
}

/// What a [`Tool`] has found. It displays as the report that the command line prints.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    term: Term,
    text: String,
    json: String,
}

impl Explanation {
    /// For `Why`, `explanation(Query, Result)`, where the name of `Result` is `success`, `failure`, `halted`,
    /// `declined` or `interrupted`.
    pub fn term(&self) -> &Term {
        &self.term
    }

    /// The object that `--json` writes.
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
        self.start_tool(Tool::Why, query)?;
        let step = self.advance(|m, running| Ok(m.next(&running.query)));
        let explanation = step.and_then(|_| self.explanation()?.ok_or(Error::Interrupted));
        self.stop();
        explanation
    }

    /// Like [`start`](Self::start), to use a tool on the query. Its one answer is an [`explanation`](Self::explanation).
    ///
    /// ```
    /// use hopple::{Machine, Step, Tool};
    ///
    /// let mut machine = Machine::new();
    /// machine.start_tool(Tool::Why, "X = 1, X > 1")?;
    /// while machine.resume(10_000)? == Step::OutOfFuel {}
    /// assert!(machine.explanation()?.is_some_and(|why| why.to_string().contains("fails")));
    /// # Ok::<(), hopple::Error>(())
    /// ```
    pub fn start_tool(&mut self, tool: Tool, query: &str) -> Result<()> {
        let (mut script, question) = self.read(query, Audience::Program)?;
        script.make_current(&mut self.engine, &question);
        let (_, mut call) = self.read(tool.goal(), Audience::Program)?;
        // An error is shown at the query that is being explained.
        call.span = question.span;
        self.begin(script, call);
        Ok(())
    }

    /// What the tool has found, once [`resume`](Self::resume) has given its answer.
    pub fn explanation(&self) -> Result<Option<Explanation>> {
        let Some(answer) = self.answer()? else { return Ok(None) };
        let line = |name| answer.get::<String>(name).map(|text| text.trim_end().to_owned());
        Ok(Some(Explanation { term: answer.get("Term")?, text: line("Text")?, json: line("Json")? }))
    }
}

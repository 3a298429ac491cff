//! The machine's own query, which runs for a while at a time.

use super::transfer::{Export, Import};
use super::{Answer, Diagnostic, Error, Machine, Result, Term};
use crate::engine::{Outcome, Pause};
use crate::query::{Audience, Effort, Question, Running, Script};
use crate::source::Span;

/// Where a query has got to. See [`Machine::resume`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It has an answer, which [`Machine::answer`] gives.
    Answer {
        /// Whether there may be another.
        more: bool,
    },
    /// It has no more answers, and has ended.
    Done,
    /// Its fuel has run out.
    OutOfFuel,
    /// It reads standard input, and waits for [`Machine::give_input`].
    NeedsInput,
}

pub(super) struct Current {
    running: Running,
    script: Script,
    span: Span,
    has_answer: bool,
    effort: Effort,
    /// It is run as if typed at the top level.
    is_typed: bool,
}

impl Machine {
    /// Reads one query, for [`resume`](Self::resume) to run. Starting any other work ends it.
    ///
    /// As at the top level, `why.` is about the query before. To load a program a little at a time, start `consult/1`.
    ///
    /// ```
    /// use hopple::{Machine, Step};
    ///
    /// let mut machine = Machine::new();
    /// machine.start("between(1, inf, N), N * N > 10^10")?;
    /// while machine.resume(10_000)? == Step::OutOfFuel {}
    /// assert_eq!(machine.answer_text().as_deref(), Some("N = 100001"));
    /// # Ok::<(), hopple::Error>(())
    /// ```
    pub fn start(&mut self, query: &str) -> Result<()> {
        let (mut script, question) = self.read(query, Audience::Person)?;
        script.take_turn(&mut self.engine, &question);
        self.begin(script, question);
        Ok(())
    }

    /// Runs the query on, for about `fuel` inferences at most. An error ends it.
    pub fn resume(&mut self, fuel: u64) -> Result<Step> {
        let step = self.advance(|m, running| m.next_within(&running.query, fuel))?;
        if let Some(current) = self.current.as_ref().filter(|current| current.has_answer && current.is_typed) {
            // A value that cannot be kept only has no `$Name`.
            _ = current.running.remember(&mut self.engine);
        }
        Ok(step)
    }

    /// What the query has used so far, as in `1.2 million inferences, 3 MB, 5021 nodes, best 17`.
    pub fn status(&self) -> Option<String> {
        let advice = if self.engine.solver_as_is().is_stuck_in_order { "; any_order may be faster" } else { "" };
        Some(self.current.as_ref()?.effort.text(&self.engine) + advice)
    }

    /// The answer that the query is at, if it is at one.
    pub fn answer(&self) -> Result<Option<Answer>> {
        let Some(running) = self.answered() else { return Ok(None) };
        let Ok(result) = running.result(&self.engine) else { return Ok(None) };
        let result = Export::default().term(&self.engine.heap, result)?;
        let [values, residuals] = result.args() else { return Ok(None) };
        let bindings = running.names.iter().cloned().zip(values.to::<Vec<Term>>()?).collect();
        Ok(Some(Answer { bindings, residuals: residuals.to()? }))
    }

    /// That answer as the top level shows it, unless its text would pass the memory limit.
    pub fn answer_text(&mut self) -> Option<String> {
        self.current.as_ref().filter(|current| current.has_answer)?.running.text(&mut self.engine).ok()
    }

    /// That answer as `--json` writes it, unless its text would pass the memory limit.
    pub fn answer_json(&mut self) -> Option<String> {
        self.current.as_ref().filter(|current| current.has_answer)?.running.json(&mut self.engine).ok()
    }

    /// Ends the query, if there is one, and runs its cleanup handlers. The program stays loaded.
    pub fn stop(&mut self) {
        // After a panic in a Rust predicate the engine is in the middle of a call, and can run nothing more.
        if let Some(current) = self.current.take().filter(|_| !std::thread::panicking()) {
            current.running.stop(&mut self.engine);
            self.flush();
        }
    }

    fn answered(&self) -> Option<&Running> {
        self.current.as_ref().filter(|current| current.has_answer).map(|current| &current.running)
    }

    pub(super) fn read(&mut self, text: &str, audience: Audience) -> Result<(Script, Question)> {
        self.stop();
        let mut script = Script::new("query", text);
        let fault = match script.read(&mut self.engine, audience) {
            Some(Ok(question)) if script.is_at_end() => return Ok((script, question)),
            Some(Err(fault)) => *fault,
            _ => crate::diagnostics::Diagnostic::error("the text must be exactly one query"),
        };
        Err(Error::Syntax(Diagnostic::new(&fault, &self.engine.sources)))
    }

    /// Gives values to some of the variables of a query.
    pub(super) fn bind(&mut self, question: &mut Question, values: &[(&str, Term)]) -> Result<()> {
        let (mut import, heap) = (Import::default(), &mut self.engine.heap);
        for (name, value) in values {
            let variable = question.variables.iter().find(|variable| variable.0 == *name);
            let variable = variable.ok_or_else(|| Error::NoSuchVariable((*name).to_owned()))?.1;
            let value = import.cell(heap, value);
            if !heap.unify(variable, value) {
                question.goal = heap.make(false);
            }
        }
        Ok(())
    }

    pub(super) fn begin(&mut self, script: Script, question: Question) {
        let (span, effort) = (question.span, Effort::begin(&mut self.engine));
        let is_typed = question.audience == Audience::Person;
        let running = question.start(&mut self.engine);
        self.current = Some(Current { running, script, span, has_answer: false, effort, is_typed });
    }

    pub(super) fn advance(
        &mut self,
        run: impl FnOnce(&mut crate::engine::Machine, &Running) -> Result<Outcome, Pause>,
    ) -> Result<Step> {
        let Some(mut current) = self.current.take() else { return Ok(Step::Done) };
        let step = self.check_interrupt().and_then(|()| match run(&mut self.engine, &current.running) {
            Ok(Outcome::Answer { more }) => Ok(Step::Answer { more }),
            Ok(outcome) => self.conclude(outcome, Some((&mut current.script, current.span))).map(|_| Step::Done),
            Err(Pause::Fuel) => Ok(Step::OutOfFuel),
            Err(Pause::Input) => Ok(Step::NeedsInput),
        });
        self.flush();
        current.has_answer = matches!(step, Ok(Step::Answer { .. }));
        self.current = Some(current);
        if matches!(step, Ok(Step::Done) | Err(_)) {
            self.stop();
        }
        step
    }
}

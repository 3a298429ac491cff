//! The public Rust interface: a machine that consults programs and answers queries.
//!
//! Invariant: no heap cell leaves this module. Terms cross as owned copies, and messages as rendered text.

mod answers;
mod convert;
mod display;
mod error;
mod explanation;
mod predicates;
mod reference;
mod running;
mod term;
#[cfg(test)]
mod tests;
mod transfer;

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use answers::{Answer, Answers};
pub use convert::FromTerm;
pub use error::{Diagnostic, Edit, Error, Result};
pub use explanation::{Explanation, Tool};
pub use reference::Topic;
pub use running::Step;
pub use term::Term;

use crate::diagnostics::{Reports, uncaught_in};
use crate::engine::{self, Outcome};
use crate::host::real::System;
use crate::host::{Host, Memory, Mode};
use crate::load;
use crate::load::check::{Checking, finish_check};
use crate::query::{Audience, Script};
use crate::source::Span;
use crate::stream::{StreamId, Streams};
use transfer::{Export, Import};

/// A Prolog system, with its own clauses, flags, operators and streams.
///
/// Machines share only what belongs to the process: its standard streams, files, environment and working directory.
/// A program can reach all of those, unless its machine is [in memory](Self::in_memory). A machine stays on the thread that made it.
pub struct Machine {
    engine: engine::Machine,
    current: Option<running::Current>,
    memory: Option<Rc<Memory>>,
    is_capturing: bool,
}

/// Stops a machine's work from any thread. See [`Machine::interrupter`].
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Ends the running query or consult with [`Error::Interrupted`]; or the next one, if the machine is idle.
    /// A `catch/3` cannot prevent it.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Machine").finish_non_exhaustive()
    }
}

impl Machine {
    /// A machine with a memory limit of 1 GiB.
    pub fn new() -> Self {
        Self::with_memory_limit(engine::DEFAULT_MEMORY_LIMIT)
    }

    /// A machine whose queries raise a resource error when they need more than `bytes`, as with `--stack-limit`.
    ///
    /// The limit is kept between 256 KiB and 14 GiB. Clauses have their own limit: this one, or 1 GiB if that is more.
    /// On a 32-bit target, such as WebAssembly, neither is more than 256 MiB.
    pub fn with_memory_limit(bytes: usize) -> Self {
        Self::on_host(Rc::new(System), bytes)
    }

    /// A machine that cannot reach the outside world, with a memory limit of `bytes`. It also runs in a browser.
    ///
    /// Its files are kept in memory, up to 256 MiB, and its output is captured. It has no processes and no environment,
    /// and `sleep/1` only moves its clock on. `clock` gives the time since the start of 1970.
    pub fn in_memory(bytes: usize, clock: fn() -> Duration) -> Self {
        let memory = Rc::new(Memory::new(clock));
        let mut machine = Self { memory: Some(Rc::clone(&memory)), ..Self::on_host(memory, bytes) };
        machine.capture_output();
        machine
    }

    fn on_host(host: Rc<dyn Host>, bytes: usize) -> Self {
        let mut engine = crate::help::new_machine(host);
        engine.set_memory_limit(bytes);
        engine.define(&predicates::CALL_RUST);
        Self { engine, current: None, memory: None, is_capturing: false }
    }

    /// Loads a program and runs its directives. `name` stands for it in messages, and a later text of the same name
    /// replaces it.
    ///
    /// A faulty clause or directive does not stop the load. It is among the diagnostics, which are not printed.
    pub fn consult_text(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>> {
        self.consult(&Term::compound("$load_text", [Term::atom(name), Term::string(text), Term::atom("user")]))
    }

    /// Like [`consult_text`](Self::consult_text), for a file. A file that cannot be read is an [`Error::Exception`].
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        self.consult(&Term::compound("consult", [Term::atom(&crate::host::name_text(path.as_ref()))]))
    }

    /// Finds the mistakes in a program, as `hopple --check` does.
    ///
    /// Its clauses and declarations are loaded, as by [`consult_text`](Self::consult_text), but no other directive runs.
    ///
    /// ```
    /// let findings = hopple::Machine::new().check_text("p.pl", "small(X) :- X <= 3.")?;
    /// assert_eq!(findings[0].place(), Some(("p.pl", 1, 15)));
    /// assert_eq!(findings[0].edit().map(|edit| edit.text).as_deref(), Some("=<"));
    /// # Ok::<(), hopple::Error>(())
    /// ```
    pub fn check_text(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>> {
        self.engine.state::<Checking>().is_on = true;
        let loaded = self.consult_text(name, text);
        let mistakes = finish_check(&mut self.engine);
        Ok(loaded?
            .into_iter()
            .chain(mistakes.iter().map(|found| Diagnostic::new(found, &self.engine.sources)))
            .collect())
    }

    /// Reads one query, whose full stop is optional. It does not run until the first answer is asked for.
    pub fn query(&mut self, text: &str) -> Result<Answers<'_>> {
        self.query_with(text, [])
    }

    /// Like [`query`](Self::query), with values for some of its variables.
    pub fn query_with<'n>(
        &mut self,
        text: &str,
        values: impl IntoIterator<Item = (&'n str, Term)>,
    ) -> Result<Answers<'_>> {
        let (script, mut question) = self.read(text, Audience::Program)?;
        self.bind(&mut question, &values.into_iter().collect::<Vec<_>>())?;
        self.begin(script, question);
        Ok(Answers { machine: self, text: text.to_owned() })
    }

    /// From now on keeps what programs write to standard output and standard error in memory.
    /// It counts towards the memory limit until it is taken.
    pub fn capture_output(&mut self) {
        // A flush that fails has dropped what it could not write, so a second one has nothing to fail on.
        self.flush();
        self.is_capturing = self.engine.streams.capture_standard_output().is_ok();
    }

    /// Takes what has been captured from standard output.
    pub fn take_output(&mut self) -> String {
        self.take(Streams::OUTPUT)
    }

    /// Takes what has been captured from standard error.
    pub fn take_error_output(&mut self) -> String {
        self.take(Streams::ERROR)
    }

    /// Adds to the standard input of a machine that is [in memory](Self::in_memory). `None` is the end of the file.
    pub fn give_input(&mut self, text: Option<&str>) {
        self.memory.iter().for_each(|memory| memory.give_input(text));
    }

    /// Creates or replaces a file, in memory if that is where the machine's files are.
    pub fn write_file(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
        self.engine.host.files().open(path.as_ref(), Mode::Write, 0o666)?.write(bytes)
    }

    /// The contents of one of the machine's files.
    pub fn read_file(&mut self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.engine.host.files().open(path.as_ref(), Mode::Read, 0)?.read_to_end(&mut bytes).map(|_| bytes)
    }

    /// The names in the machine's working directory.
    pub fn file_names(&self) -> io::Result<Vec<String>> {
        self.engine.host.files().names_in(Path::new("."))
    }

    /// A handle to send to another thread.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(Arc::clone(&self.engine.limits.interrupt))
    }

    fn take(&mut self, stream: StreamId) -> String {
        if self.is_capturing { self.engine.streams.take_text(stream).unwrap_or_default() } else { String::new() }
    }

    fn consult(&mut self, goal: &Term) -> Result<Vec<Diagnostic>> {
        self.stop();
        self.engine.state::<Reports>().gathered = Some(Vec::new());
        let outcome = self.run_once(goal);
        let gathered = self.engine.state::<Reports>().gathered.take().unwrap_or_default();
        outcome.map(|()| gathered.iter().map(|diagnostic| Diagnostic::new(diagnostic, &self.engine.sources)).collect())
    }

    fn run_once(&mut self, goal: &Term) -> Result<()> {
        self.stop();
        self.check_interrupt()?;
        let goal = Import::default().cell(&mut self.engine.heap, goal);
        let outcome = self.engine.once(goal);
        self.conclude(outcome, None).map(drop)
    }

    fn check_interrupt(&self) -> Result<()> {
        if self.engine.limits.interrupt.swap(false, Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Whether a run gave an answer. `query` is the text that it came from.
    fn conclude(&mut self, outcome: Outcome, query: Option<(&mut Script, Span)>) -> Result<bool> {
        self.flush();
        let m = &mut self.engine;
        match outcome {
            Outcome::Answer { .. } => Ok(true),
            Outcome::Failure => Ok(false),
            Outcome::Halt(status) => {
                recover_from_halt(m);
                Err(Error::Halted(status))
            }
            Outcome::Exception(stored) => {
                let ball = m.heap.load(&stored);
                if m.heap.atom_name(ball) == Some("$aborted") {
                    return Err(Error::Interrupted);
                }
                let ball = Export::default().term(&m.heap, ball)?;
                let place = query.map(|(script, span)| (script.source(m), span));
                let message = uncaught_in(m, &stored, place).render(&m.sources, false).trim_end().to_owned();
                Err(Error::Exception { ball, message })
            }
        }
    }

    /// Keeps a program's output in order with the caller's, who meets any fault of the stream on using it.
    fn flush(&mut self) {
        _ = self.engine.streams.flush(Streams::OUTPUT);
    }
}

/// A halt runs no cleanup handler. This does the work of the system's own, since the machine is to be used again.
pub(crate) fn recover_from_halt(m: &mut engine::Machine) {
    load::abandon_loads(m);
    m.limits.alarms.clear();
    m.streams.set_input(m.streams.user(Streams::INPUT));
    m.streams.set_output(m.streams.user(Streams::OUTPUT));
}

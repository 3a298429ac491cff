//! The `hopple` command: loads the files, runs the goals, opens the top level, and decides the exit status.

mod check;
mod options;
mod test;

use std::num::NonZeroU32;
use std::rc::Rc;

use crate::atom::known;
use crate::builtins::flags::{flag, set_flag};
use crate::builtins::system::file_names::remove_temporary_files;
use crate::diagnostics::{Diagnostic, failed, uncaught_in};
use crate::engine::{Machine, Outcome};
use crate::error::{Cause, Datum, Error, Result};
use crate::host::real::{self, System};
use crate::host::{self, Host, Standard};
use crate::load::{self, Loading};
use crate::profile;
use crate::query::{Audience, Script};
use crate::repl::{Purpose, TopLevel, Verdict, progress};
use crate::source::{SourceId, Span};
use crate::stream::{Fault, Streams};
use crate::term::{Cell, Stored};
use options::{Options, Task};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const FAILED: i32 = Verdict::NoAnswer as i32;
const RAISED: i32 = Verdict::Raised as i32;

/// Runs the process's command line, and gives its exit status.
pub fn run() -> i32 {
    let options = match Options::parse(real::arguments().into_iter().skip(1)) {
        Ok(options) => options,
        Err(error) => {
            let message = format!("error: {error}\n  = help: `hopple --help` lists the options\n");
            let _ = System.standard(Standard::Error).write(message.as_bytes());
            return RAISED;
        }
    };
    let mut m = crate::help::new_machine(Rc::new(System));
    progress::install(&mut m);
    if !options.leaves_signals {
        m.streams.on_first_risk = Some(real::defer_endings);
    }
    let status = match work(&mut m, &options) {
        Ok(()) => halt(&mut m, None),
        Err(error) => {
            let status = exit_status(&mut m, &error);
            halt(&mut m, Some(status))
        }
    };
    if options.profiles {
        let _ = profile::finish(&mut m, profile::USUAL_ROWS);
    }
    let status = flush(&mut m, status);
    let status = progress::obey_signal(&mut m).map_or_else(|error| exit_status(&mut m, &error), |()| status);
    // Freeing a large database takes time, and the system is about to do it. Only these have more to do than that.
    remove_temporary_files(&mut m);
    m.streams = Streams::new(&System);
    std::mem::forget(m);
    status
}

/// Returns `Ok` when the program is to end as by `halt/0`.
fn work(m: &mut Machine, options: &Options) -> Result<()> {
    match options.task {
        Task::Help => return Ok(m.streams.write(Streams::OUTPUT, &options::help())?),
        Task::Version => return Ok(m.streams.write(Streams::OUTPUT, &format!("hopple {VERSION}\n"))?),
        Task::Check | Task::Test if options.files.is_empty() => {
            let name = if matches!(options.task, Task::Check) { "check" } else { "test" };
            m.report(Diagnostic::error(format!("`--{name}` needs a file to {name}")))?;
            return Err(Error::halt(RAISED));
        }
        _ => configure(m, options)?,
    }
    if options.profiles {
        m.start_profile();
    }
    match options.task {
        Task::Check => return Err(Error::halt(if check::run(m, options)? { 0 } else { FAILED })),
        Task::Test => return Err(Error::halt(if test::run(m, options)? { 0 } else { FAILED })),
        _ => {}
    }
    let wants_report = options.queries.iter().any(|query| matches!(query.1, Purpose::Explain | Purpose::Report(_)));
    for file in &options.files {
        let goal = m.heap.make(&Datum::Compound("consult", vec![file.clone().into()]));
        // As in `swipl`, a file that cannot be loaded is a failure and not an error.
        let original = m.heap.store(goal);
        match m.once(goal) {
            // A listing that halts as it loads can still be asked about.
            Outcome::Halt(_) if wants_report => load::abandon_loads(m),
            outcome => judge(m, outcome, &original, None, FAILED)?,
        }
    }
    options.goals.iter().try_for_each(|goal| run_text(m, goal))?;

    if matches!(options.task, Task::Answer) {
        let mut top_level = TopLevel::new(m, options.style);
        let worst = options.queries.iter().try_fold(Verdict::Answered, |worst, (query, purpose)| {
            Ok::<_, Error>(worst.max(top_level.answer(query, purpose.clone())?))
        })?;
        return if worst == Verdict::Answered { Ok(()) } else { Err(Error::halt(worst as i32)) };
    }
    let main = m.state::<Loading>().main.clone().filter(|_| !options.skips_main);
    if let Some(main) = &main {
        let goal = m.load(main);
        run_goal(m, goal, None, RAISED)?;
    }
    match options.top_level.as_deref() {
        None if main.is_some() => Ok(()),
        None | Some("prolog") => open_top_level(m, options),
        Some(goal) => run_text(m, goal),
    }
}

fn configure(m: &mut Machine, options: &Options) -> Result<()> {
    let set = |m: &mut Machine, name: &str, value| set_flag(m, name, value, known::USER);
    // For testing the collector: it then runs every so many calls.
    let calls = System.variable("HOPPLE_COLLECT_EVERY").and_then(|calls| calls.parse::<NonZeroU32>().ok());
    m.limits.forced_collection = calls.map(|calls| calls.get().into());
    if !options.argv.is_empty() {
        let argv = m.heap.map_to_list(&options.argv, |heap, word| heap.make(word.as_str()));
        set(m, "argv", argv)?;
    }
    let all = m.heap.map_to_list(real::arguments(), |heap, word| heap.make(&*word));
    set(m, "os_argv", all)?;
    if let Some(file) = options.files.first() {
        let path = m.heap.make(&*host::name_text(System.files().normalised(&host::native(file))));
        set(m, "associated_file", path)?;
    }
    for (name, text) in &options.flags {
        let value = crate::syntax::parse_number(text).map_or(Datum::from(text.clone()), Datum::from);
        let value = m.heap.make(&value);
        if set(m, name, value).is_err() {
            m.report(Diagnostic::error(format!("the flag `{name}` cannot be set to `{text}`")))?;
            return Err(Error::halt(RAISED));
        }
    }
    for (alias, directory) in &options.search_paths {
        let fact = Datum::Compound("file_search_path", vec![alias.clone().into(), directory.clone().into()]);
        let goal = m.heap.make(&Datum::Compound("assertz", vec![fact]));
        run_goal(m, goal, None, RAISED)?;
    }
    Ok(())
}

fn open_top_level(m: &mut Machine, options: &Options) -> Result<()> {
    if options.ignores_terminal || !m.streams.is_terminal(Streams::INPUT) {
        let is_silent = flag(m, "verbose", known::USER).is_some_and(|value| m.heap.atom_name(value) == Some("silent"));
        if options.goals.is_empty() && !is_silent {
            // Here the banner of `swipl`, on standard error, ends the line that the standard streams share.
            m.streams.settings_mut(Streams::OUTPUT)?.1.column = 0;
        }
        return TopLevel::new(m, options.style).answer_input();
    }
    if !options.is_quiet {
        let banner = format!("Hopple {VERSION}. End a query with a full stop. Try `help.`; Ctrl-D leaves.\n\n");
        m.streams.write(Streams::ERROR, &banner)?;
    }
    TopLevel::new(m, options.style).converse()
}

/// Runs a goal from the command line.
fn run_text(m: &mut Machine, text: &str) -> Result<()> {
    let mut script = Script::new("goal", text);
    match script.read(m, Audience::Program) {
        None => Ok(()),
        Some(Ok(question)) => {
            let source = script.source(m);
            run_goal(m, question.goal, Some((source, question.span)), RAISED)
        }
        Some(Err(fault)) => {
            m.report(*fault)?;
            Err(Error::halt(RAISED))
        }
    }
}

/// Runs a goal once. Unless it succeeds, says why and ends the program.
fn run_goal(m: &mut Machine, goal: Cell, place: Option<(SourceId, Span)>, status_if_raised: i32) -> Result<()> {
    let original = m.heap.store(goal);
    let outcome = m.once(goal);
    judge(m, outcome, &original, place, status_if_raised)
}

fn judge(
    m: &mut Machine,
    outcome: Outcome,
    original: &Stored,
    place: Option<(SourceId, Span)>,
    status_if_raised: i32,
) -> Result<()> {
    let (diagnostic, status) = match outcome {
        Outcome::Answer { .. } => return Ok(()),
        Outcome::Halt(status) => return Err(Error::halt(status)),
        Outcome::Failure => (failed(m, original, None), FAILED),
        Outcome::Exception(ball) => {
            let is_abort = ball.cells[0].as_atom().is_some_and(|ball| m.heap.atoms.name(ball) == "$aborted");
            let (diagnostic, status) = (uncaught_in(m, &ball, place), if is_abort { FAILED } else { status_if_raised });
            let (ball, goal) = (m.heap.load(&ball), m.heap.load(original));
            let message = m.heap.new_named("init_goal_failed", &[ball, goal]);
            if load::is_taken_by_hook(m, message)? {
                return Err(Error::halt(status));
            }
            (diagnostic, status)
        }
    };
    m.report(diagnostic)?;
    Err(Error::halt(status))
}

/// The status that an error ends the program with. Other than a halt, it can only be a fault of a standard stream.
fn exit_status(m: &mut Machine, error: &Error) -> i32 {
    if let Cause::Halt(status) = error.0.cause {
        return status;
    }
    let cause = error.0.message.as_deref().unwrap_or("the query passes the memory limit");
    let _ = m.report(Diagnostic::error(format!("cannot go on reading queries and writing answers: {cause}")));
    RAISED
}

/// Runs the `at_halt/1` goals that have not run yet, and gives the status to exit with.
fn halt(m: &mut Machine, status: Option<i32>) -> i32 {
    let args = Vec::from_iter(status.map(|status| m.heap.make(status)));
    let name = m.heap.atoms.intern("halt");
    let goal = m.heap.new_callable(name, &args);
    let goal = m.heap.qualify(known::SYSTEM, goal);
    match m.once(goal) {
        Outcome::Halt(status) => status,
        _ => status.unwrap_or(RAISED),
    }
}

/// Writes out what is still buffered. Losing output makes a failure of a success.
fn flush(m: &mut Machine, status: i32) -> i32 {
    match m.streams.flush_all() {
        Ok(()) => status,
        Err(_) if status != 0 => status,
        Err(fault @ Fault::Abandoned) => exit_status(m, &fault.into()),
        Err(fault) => {
            let _ = m.report(Diagnostic::error(format!("the output could not be written: {fault}")));
            FAILED
        }
    }
}

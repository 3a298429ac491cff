//! Environment variables and shell commands.

use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, io};

use indexmap::IndexMap;

use crate::builtins::io::stream::text_of;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};
use crate::os;
use crate::stream::{Fault, Streams, cause};
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "getenv(+Name, -Value)",
        "Value is that of the environment variable Name. Fails if it is not set.",
        |m| {
            let [name, value] = m.args();
            let name = text_of(m, name)?;
            environment_variable(m, &name).map_or(Ok(false), |found| m.unify(value, &*found))
        },
    ),
    Builtin::new("setenv(+Name, +Value)", "Sets an environment variable, for getenv/2 and shell/1.", |m| {
        let [name, value] = m.args();
        let value = text_of(m, value)?;
        set_variable(m, name, Some(value))
    }),
    Builtin::new("unsetenv(+Name)", "Removes an environment variable.", |m| {
        let [name] = m.args();
        set_variable(m, name, None)
    }),
    Builtin::new("shell(+Command)", "Runs Command in the system's shell, and succeeds if it does.", |m| {
        let [command] = m.args();
        Ok(run(m, command)? == 0)
    }),
    Builtin::new("shell(+Command, -Status)", "Runs Command in the system's shell. Status is its exit status.", |m| {
        let [command, status] = m.args();
        let code = run(m, command)?;
        m.unify(status, code)
    }),
];

/// The program's changes to its environment. The process's own is left alone, as other threads may be reading it.
#[derive(Default)]
struct Environment(IndexMap<String, Option<String>>);

impl Extension for Environment {}

pub fn environment_variable(m: &mut Machine, name: &str) -> Option<String> {
    match m.state::<Environment>().0.get(name) {
        Some(value) => value.clone(),
        None => env::var_os(name).map(|value| value.to_string_lossy().into_owned()),
    }
}

fn set_variable(m: &mut Machine, name: Cell, value: Option<String>) -> Result<bool> {
    let text = text_of(m, name)?;
    if text.is_empty() || text.contains(['=', '\0']) {
        return Err(Error::domain("variable_name", name).at(name));
    }
    super::files::refuse_in_sandbox(m, name)?;
    m.state::<Environment>().0.insert(text, value);
    Ok(true)
}

/// A shell that is ready to run `line`, after the output so far.
pub fn shell_command(m: &mut Machine, line: &str) -> Result<Command> {
    if m.streams.is_sandboxed() {
        return Err(Fault::Sandboxed.on(line.to_owned()));
    }
    let mut command = os::shell(line);
    prepare(m, &mut command)?;
    Ok(command)
}

/// Gives a command the program's environment, and writes out what must come before its output.
pub fn prepare(m: &mut Machine, command: &mut Command) -> Result<()> {
    m.streams.flush(Streams::OUTPUT)?;
    m.streams.console.erase_status();
    for (name, value) in &m.state::<Environment>().0 {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok(())
}

fn run(m: &mut Machine, line: Cell) -> Result<i32> {
    let text = text_of(m, line)?;
    let started = shell_command(m, &text)?.spawn();
    let mut child = started.map_err(|error| shell_error(line, cause(&error)))?;
    let outcome = wait_for(m, &mut child, None, |error| shell_error(line, cause(&error)));
    if outcome.is_err() && child.kill().is_ok() {
        let _ = child.wait();
    }
    let status = outcome?.unwrap_or_default();
    status.code().ok_or_else(|| shell_error(line, status.to_string()))
}

/// How a child ended, or `None` if `patience` ran out first. Interrupts and limits end the wait too.
pub fn wait_for(
    m: &mut Machine,
    child: &mut Child,
    patience: Option<Duration>,
    fault: impl Fn(io::Error) -> Error,
) -> Result<Option<ExitStatus>> {
    let (start, mut pause) = (Instant::now(), Duration::from_micros(200));
    m.streams.console.is_lent = true;
    let outcome = loop {
        match child.try_wait().map_err(&fault).and_then(|status| m.poll().map(|()| status)) {
            Ok(None) if patience.is_none_or(|patience| start.elapsed() < patience) => std::thread::sleep(pause),
            outcome => break outcome,
        }
        pause = (pause * 2).min(Duration::from_millis(10));
    };
    m.streams.console.is_lent = false;
    outcome
}

fn shell_error(line: Cell, message: String) -> Error {
    Error::compound("shell", ["execute".into(), line.into()]).with_message(message)
}

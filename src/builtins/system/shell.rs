//! Environment variables and shell commands.

use std::rc::Rc;

use indexmap::IndexMap;

use super::waiting::wait_until;
use crate::builtins::io::stream::{flush, text_of};
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};
use crate::host::{self, Ending, Launch, Obstacle, Process};
use crate::stream::{Streams, cause};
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
        let text = text_of(m, value)?;
        if text.contains('\0') {
            return Err(Error::domain("variable_value", value).with_message("it has a NUL character").at(value));
        }
        set_variable(m, name, Some(text))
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
#[derive(Clone, Default)]
struct Environment(IndexMap<String, Option<String>>);

impl Extension for Environment {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

pub fn environment_variable(m: &mut Machine, name: &str) -> Option<String> {
    match m.state::<Environment>().0.get(name) {
        Some(value) => value.clone(),
        None => m.host.variable(name),
    }
}

fn set_variable(m: &mut Machine, name: Cell, value: Option<String>) -> Result<bool> {
    let text = text_of(m, name)?;
    if text.is_empty() || text.contains(['=', '\0']) {
        return Err(Error::domain("variable_name", name).at(name));
    }
    m.state::<Environment>().0.insert(text, value);
    Ok(true)
}

/// A shell that is ready to run `line`, after the output so far.
pub fn shell_launch(m: &mut Machine, line: String) -> Result<Launch> {
    let [shell, option] = host::SHELL.map(str::to_owned);
    launch(m, shell, vec![option, line])
}

/// A program with this one's environment. What must come before its output is written out.
pub fn launch(m: &mut Machine, program: String, arguments: Vec<String>) -> Result<Launch> {
    flush(m, Streams::OUTPUT)?;
    m.streams.console.erase_status();
    let environment = m.state::<Environment>().0.clone().into_iter().collect();
    Ok(Launch { program, arguments, environment, ..Launch::default() })
}

fn run(m: &mut Machine, line: Cell) -> Result<i32> {
    let failure = |message| Error::compound("shell", ["execute".into(), line.into()]).with_message(message);
    let launch = shell_launch(m, text_of(m, line)?)?;
    let refused = |error| if Obstacle::of(&error).is_some() { Error::aborted() } else { failure(cause(&error)) };
    let (mut process, _) = m.host.start(launch).map_err(refused)?;
    match wait_for(m, &mut process, f64::INFINITY).inspect_err(|_| process.kill())? {
        Some(Ending::Killed(signal)) => Err(failure(format!("signal {signal} ended it"))),
        Some(Ending::Exit(code)) => Ok(code),
        None => Ok(0),
    }
}

/// How a process ended, or `None` if `seconds` ran out first. Interrupts and limits end the wait too.
pub fn wait_for(m: &mut Machine, process: &mut Process, seconds: f64) -> Result<Option<Ending>> {
    m.streams.console.is_lent = true;
    let host = Rc::clone(&m.host);
    let outcome = wait_until(m, seconds, || host.ending(process).map_err(|error| system_error(&error)));
    m.streams.console.is_lent = false;
    outcome
}

pub fn system_error(error: &std::io::Error) -> Error {
    if Obstacle::of(error).is_some() {
        Error::aborted()
    } else {
        Error::formal("system_error").with_message(cause(error))
    }
}

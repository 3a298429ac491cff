//! Child processes with pipes to their standard streams. library(process) reads the options.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::files::{file_error, file_name, refuse_in_sandbox};
use super::shell::{prepare, wait_for};
use crate::builtins::io::stream::{stream_term, text_of};
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};
use crate::os;
use crate::stream::{Input, Mode, Output, Settings, Sink, Source, Stream, cause};
use crate::term::Cell;

/// The processes that have been started and not yet waited for.
#[derive(Default)]
struct Children(FxHashMap<i64, Child>);

impl Extension for Children {}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$spawn(+Program, +Arguments, +Folder, +Environment, +Streams, +IsKept, -Pid)",
        "Starts Program. Streams are three of std, null and pipe(Stream). Unless IsKept, closing a pipe waits for it.",
        spawn,
    ),
    Builtin::new("$wait_for_child(+Pid, +Seconds, -Status)", "Status is exit(Code), killed(Signal) or timeout.", |m| {
        let [pid, seconds, result] = m.args();
        let patience = Duration::try_from_secs_f64(m.heap.number(seconds)?.to_f64()).ok();
        let (id, mut child) = take_child(m, pid)?;
        let outcome = wait_for(m, &mut child, patience, |error| system_error(&error));
        let Ok(Some(status)) = outcome else {
            m.state::<Children>().0.insert(id, child);
            return outcome.and_then(|_| m.unify(result, "timeout"));
        };
        let (name, number) = status.code().map_or(("killed", os::ending_signal(status)), |code| ("exit", code));
        let status = m.heap.new_named(name, &[Cell::small(number.into())]);
        m.unify(result, status)
    }),
    Builtin::new("$signal_child(+Pid, +Signal)", "Sends the signal with this number or name, such as 'SIGINT'.", |m| {
        let [pid, signal] = m.args();
        refuse_in_sandbox(m, pid)?;
        let name = m.heap.atomic_text(signal, "atom")?;
        let (id, mut child) = take_child(m, pid)?;
        let outcome = os::send_signal(&mut child, &name);
        m.state::<Children>().0.insert(id, child);
        outcome.map(|()| true).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => Error::domain("signal", signal),
            _ => system_error(&error),
        })
    }),
    Builtin::new(
        "is_process(@Pid)",
        "Pid is a process that process_create/3 started, and is not yet waited for.",
        |m| Ok(m.arg(0).as_small().is_some_and(|id| m.state::<Children>().0.contains_key(&id))),
    )
    .in_library("process"),
];

fn system_error(error: &io::Error) -> Error {
    Error::formal("system_error").with_message(cause(error))
}

fn take_child(m: &mut Machine, pid: Cell) -> Result<(i64, Child)> {
    let id = m.heap.int(pid)?;
    m.state::<Children>().0.remove_entry(&id).ok_or_else(|| Error::existence("process", pid).at(pid))
}

fn spawn(m: &mut Machine) -> Result<bool> {
    let [program, arguments, folder, environment, streams, is_kept, pid] = m.args();
    refuse_in_sandbox(m, program)?;
    let mut command = Command::new(file_name(m, program)?);
    for argument in m.heap.list(arguments)? {
        command.arg(text_of(m, argument)?);
    }
    command.current_dir(file_name(m, folder)?);
    prepare(m, &mut command)?;
    for change in m.heap.list(environment)? {
        match m.heap.args_named(change, "=") {
            Some([name, value]) => command.env(text_of(m, name)?, text_of(m, value)?),
            None if m.heap.atom_name(change) == Some("clear") => command.env_clear(),
            None => return Err(m.heap.expected("env_variable", change)),
        };
    }

    let specs: [Cell; 3] = m.heap.list(streams)?.try_into().map_err(|_| Error::domain("process_streams", streams))?;
    let pipes = specs.map(|spec| m.heap.args_named(spec, "pipe").map(|[stream]| stream));
    // One stream takes the child with it, and waits for it when it is closed.
    let owner = [1, 0].into_iter().find(|&number| is_kept != Cell::TRUE && pipes[number].is_some());
    let (mut opened, mut ends) = (Vec::new(), Vec::new());
    for (number, pipe) in pipes.into_iter().enumerate() {
        ends.push(match pipe {
            None if m.heap.atom_name(specs[number]) == Some("null") => Stdio::null(),
            None => Stdio::inherit(),
            Some(_) if owner == Some(number) => Stdio::piped(),
            Some(term) => {
                let (reader, writer) = io::pipe().map_err(|error| system_error(&error))?;
                let (ours, theirs) = if number == 0 {
                    (output(Sink::Pipe(writer)), reader.into())
                } else {
                    (input(Source::Pipe(reader)), writer.into())
                };
                opened.push((term, ours));
                theirs
            }
        });
    }
    for (number, end) in ends.into_iter().enumerate() {
        match number {
            0 => command.stdin(end),
            1 => command.stdout(end),
            _ => command.stderr(end),
        };
    }

    let child = command.spawn().map_err(|error| file_error(&error, "execute", "source_sink", program))?;
    let id = i64::from(child.id());
    match owner.and_then(|number| Some((number, pipes[number]?))) {
        Some((0, term)) => opened.push((term, output(Sink::Command(child)))),
        Some((_, term)) => opened.push((term, input(Source::Command(child)))),
        None => drop(m.state::<Children>().0.insert(id, child)),
    }
    for (term, stream) in opened {
        let stream = m.streams.open(stream);
        if !m.unify(term, stream_term(stream))? {
            return Ok(false);
        }
    }
    m.unify(pid, id)
}

fn input(source: Source) -> Stream {
    Stream::Input(Input::new(source, Settings { mode: Mode::Read, ..Settings::default() }))
}

fn output(sink: Sink) -> Stream {
    Stream::Output(Output::new(sink, Settings::default()))
}

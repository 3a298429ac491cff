//! Child processes with pipes to their standard streams, and signals. library(process) checks the options.

use std::io;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::files::{file_error, file_name};
use super::shell::{launch, system_error, wait_for};
use crate::builtins::io::properties::default_encoding;
use crate::builtins::io::stream::{flush, input_stream, output_stream, stream_term, text_of};
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Datum, Error, Result};
use crate::host::{Connection, Ending, Process};
use crate::stream::{Child, Input, Mode, Output, Settings, Sink, Source, Stream};
use crate::term::Cell;

/// The processes that have been started and not yet waited for.
#[derive(Default)]
struct Children(FxHashMap<i64, Process>);

impl Extension for Children {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// Whether Ctrl-C is `halt(1)`, as it is in a script that main/0 runs.
#[derive(Clone, Default)]
pub struct HaltsOnInterrupt(pub bool);

impl Extension for HaltsOnInterrupt {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$spawn(+Program, +Arguments, +Streams, +Options, -Pid)",
        "Starts Program. Streams are three of std, null, stream(S) and pipe(S). Options are those of process_create/3.",
        spawn,
    ),
    Builtin::new("$wait_for_child(+Pid, +Seconds, -Status)", "Status is exit(Code), killed(Signal) or timeout.", |m| {
        let [pid, seconds, result] = m.args();
        let (id, seconds) = (m.heap.int(pid)?, m.heap.number(seconds)?.to_f64());
        let mut process =
            m.state::<Children>().0.remove(&id).ok_or_else(|| Error::existence("process", pid).at(pid))?;
        let outcome = wait_for(m, &mut process, seconds);
        let Ok(Some(ending)) = outcome else {
            m.state::<Children>().0.insert(id, process);
            return outcome.and_then(|_| m.unify(result, "timeout"));
        };
        m.unify(result, &status_term(ending))
    }),
    Builtin::new(
        "$signal(+Pid, +Signal, +IsGroup)",
        "Sends the signal with this number or name, such as 'SIGINT'.",
        |m| {
            let [pid, signal, is_group] = m.args();
            let missing = || Error::existence("process", pid).at(pid);
            // To the system, 0 and -1 would mean many processes.
            let id = i32::try_from(m.heap.int(pid)?).ok().filter(|&id| id > 1).ok_or_else(missing)?;
            let target = if m.heap.boolean(is_group)? { -id } else { id };
            m.host.send_signal(target, &m.heap.atomic_text(signal, "atom")?).map_err(|error| match error.kind() {
                io::ErrorKind::InvalidInput => Error::domain("signal", signal),
                io::ErrorKind::NotFound => missing(),
                io::ErrorKind::PermissionDenied => Error::permission("kill", "process", pid),
                _ => system_error(&error),
            })?;
            m.poll().map(|()| true)
        },
    ),
    Builtin::new("$halt_on_interrupt", "From now on, Ctrl-C outside the top level is halt(1).", |m| {
        m.state::<HaltsOnInterrupt>().0 = true;
        m.streams.note_risk();
        Ok(true)
    }),
    Builtin::new(
        "is_process(@Pid)",
        "Pid is a process that process_create/3 started, and is not yet waited for.",
        |m| Ok(m.arg(0).as_small().is_some_and(|id| m.state::<Children>().0.contains_key(&id))),
    )
    .in_library("process"),
];

fn status_term(ending: Ending) -> Datum {
    match ending {
        Ending::Exit(code) => Datum::Compound("exit", vec![i64::from(code).into()]),
        Ending::Killed(signal) => Datum::Compound("killed", vec![i64::from(signal).into()]),
    }
}

/// Waits for a child whose last pipe has been closed. One that is not waited for to its end is left running.
pub(super) fn finish_child(m: &mut Machine, mut child: Child, waits: bool) -> Result<()> {
    let Some(mut process) = child.process.take() else { return Ok(()) };
    match (wait_for(m, &mut process, if waits { f64::INFINITY } else { 0.0 })?, child.program.take()) {
        (Some(ending), Some(program)) if ending != Ending::Exit(0) => {
            Err(Error::compound("process_error", [program.into(), status_term(ending)]))
        }
        _ => Ok(()),
    }
}

fn spawn(m: &mut Machine) -> Result<bool> {
    let [program, arguments, streams, options, pid] = m.args();
    let arguments = m.heap.list(arguments)?.into_iter().map(|argument| text_of(m, argument)).collect::<Result<_>>()?;
    let (path, mut is_kept) = (file_name(m, program)?, false);
    let mut launch = launch(m, path.clone(), arguments)?;
    for (name, value) in m.heap.options(options)? {
        match name.as_str() {
            "cwd" => launch.folder = Some(file_name(m, value)?),
            "process" => is_kept = true,
            "detached" => launch.is_detached = m.heap.boolean(value)?,
            "priority" => launch.priority = Some(m.heap.int(value)?.clamp(-20, 19) as i32),
            "env" | "environment" => {
                if name == "env" {
                    (launch.is_bare, launch.environment) = (true, Vec::new());
                }
                for change in m.heap.list(value)? {
                    let [name, value] =
                        m.heap.args_named(change, "=").ok_or_else(|| m.heap.expected("env_variable", change))?;
                    launch.environment.push((text_of(m, name)?, Some(text_of(m, value)?)));
                }
            }
            _ => {}
        }
    }
    let specs: [Cell; 3] = m.heap.list(streams)?.try_into().map_err(|_| Error::domain("process_streams", streams))?;
    let pipes = specs.map(|spec| m.heap.args_named(spec, "pipe").map(|[stream]| m.heap.deref(stream)));
    for (number, spec) in specs.into_iter().enumerate() {
        launch.connections[number] = match pipes[number] {
            Some(_) if number == 2 && pipes[1] == pipes[2] => Connection::OutputPipe,
            Some(_) => Connection::Pipe,
            None => connection(m, spec, number == 0)?,
        };
    }

    let (process, devices) =
        m.host.start(launch).map_err(|error| file_error(&error, "execute", "source_sink", program))?;
    let (id, mut settings) =
        (i64::from(process.id()), Settings { encoding: default_encoding(m), ..Settings::default() });
    if is_kept || pipes == [None; 3] {
        m.state::<Children>().0.insert(id, process);
    } else {
        settings.child = Some(Rc::new(Child { process: Some(process), program: Some(path) }));
    }
    let mut opened = Vec::new();
    for (number, (term, device)) in pipes.into_iter().zip(devices).enumerate() {
        let (Some(term), Some(device)) = (term, device) else { continue };
        let stream = match number {
            0 => Stream::Output(Output::new(Sink::Device(device), settings.clone())),
            _ => Stream::Input(Input::new(Source::Device(device), Settings { mode: Mode::Read, ..settings.clone() })),
        };
        opened.push((term, stream_term(m.streams.open(stream))));
    }
    for (term, stream) in opened {
        if !m.unify(term, stream)? {
            return Ok(false);
        }
    }
    m.unify(pid, id)
}

/// The connection for `std`, `null` or `stream(S)`.
fn connection(m: &mut Machine, spec: Cell, is_input: bool) -> Result<Connection> {
    let Some([stream]) = m.heap.args_named(spec, "stream") else {
        return Ok(if m.heap.atom_name(spec) == Some("null") { Connection::Null } else { Connection::Inherited });
    };
    let id = if is_input { input_stream(m, stream)? } else { output_stream(m, stream)? };
    if !is_input {
        flush(m, id)?;
    } else if let Ok(reader) = m.streams.reader(id) {
        // The child reads on from where the program is, not from the end of the buffer. A pipe cannot go back.
        let _ = reader.input.seek(io::SeekFrom::Current(0));
    }
    let device = m.streams.device(id).ok_or_else(|| Error::domain("file_stream", stream).at(stream))?;
    device.share().map(Connection::Shared).map_err(|error| system_error(&error))
}

//! Opening and closing files and commands as streams, by open/4 and by see/1 and tell/1.

use std::io;
use std::rc::Rc;

use super::files::{file_error, file_name, file_path};
use super::process::finish_child;
use super::shell::shell_launch;
use super::waiting::wait_until;
use crate::atom::known;
use crate::builtins::io::encoding::encoding_of;
use crate::builtins::io::properties::{
    Names, buffering_of, default_encoding, eof_action_of, newline_of, require_close_on_exec, require_default_locale,
    value_named,
};
use crate::builtins::io::stream::{
    any_stream, flush, input_stream, on, output_stream, stream_term, text_of, unify_stream,
};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::host::{Connection, Device};
use crate::stream::{
    Buffering, Child, Encoding, EofAction, Input, Mode, Output, Settings, Sink, Source, Stream, StreamId, Streams,
};
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("open(+File, +Mode, -Stream)", "Opens File to `read`, `write`, `append` or `update`.", |m| {
        let [file, mode, stream] = m.args();
        open_as(m, file, mode, stream, Cell::NIL)
    }),
    Builtin::new(
        "open(+File, +Mode, -Stream, +Options)",
        "Opens File, with options such as `encoding(utf8)`, `type(binary)` and `alias(Name)`.",
        |m| {
            let [file, mode, stream, options] = m.args();
            open_as(m, file, mode, stream, options)
        },
    ),
    Builtin::new("close(+Stream)", "Closes Stream.", |m| {
        let [stream] = m.args();
        close(m, any_stream(m, stream)?)
    }),
    Builtin::new("close(+Stream, +Options)", "Closes Stream. With `force(true)`, errors are ignored.", |m| {
        let [stream, options] = m.args();
        let force = m.heap.options(options)?.into_iter().find(|(name, _)| name == "force");
        let is_forced = force.map_or(Ok(false), |(_, value)| m.heap.boolean(value))?;
        let outcome = any_stream(m, stream).and_then(|id| close(m, id));
        if is_forced { Ok(true) } else { outcome }
    }),
    Builtin::new("see(+File)", "Makes File, or a stream, the current input.", |m| {
        let [file] = m.args();
        let id = input_stream(m, file).or_else(|_| redirect(m, file, Mode::Read))?;
        m.streams.set_input(id);
        Ok(true)
    }),
    Builtin::new("tell(+File)", "Makes File, or a stream, the current output.", |m| tell(m, Mode::Write)),
    Builtin::new("append(+File)", "Makes the end of File the current output.", |m| tell(m, Mode::Append)),
    Builtin::new("seeing(?Stream)", "Stream is the current input, or `user` for the standard one.", |m| {
        unify_current(m, m.streams.current_input(), Streams::INPUT)
    }),
    Builtin::new("telling(?Stream)", "Stream is the current output, or `user` for the standard one.", |m| {
        unify_current(m, m.streams.current_output(), Streams::OUTPUT)
    }),
    Builtin::new("seen", "Closes the current input, and returns to the one before see/1.", |m| {
        let id = m.streams.current_input();
        m.streams.set_input(replaced_by(m, id, Streams::INPUT));
        close(m, id)
    }),
    Builtin::new("told", "Closes the current output, and returns to the one before tell/1.", |m| {
        let id = m.streams.current_output();
        m.streams.set_output(replaced_by(m, id, Streams::OUTPUT));
        close(m, id)
    }),
];

/// Whether each kind of lock is exclusive.
const LOCKS: Names<Option<bool>> =
    &[("none", None), ("read", Some(false)), ("shared", Some(false)), ("write", Some(true)), ("exclusive", Some(true))];
const PERMISSIONS: Names<u32> =
    &[("read", 0o444), ("write", 0o222), ("execute", 0o111), ("default", 0o666), ("all", 0o777)];

/// How a stream is to be opened.
struct Request {
    settings: Settings,
    eof_action: EofAction,
    buffering: Buffering,
    /// Whether to look for a byte order mark, or to write one.
    mark: bool,
    aliases: Vec<String>,
    /// Whether the lock is exclusive, if one is wanted.
    lock: Option<bool>,
    waits_for_lock: bool,
    permissions: u32,
}

impl Request {
    fn new(m: &mut Machine, mode: Mode, options: Cell) -> Result<Self> {
        let mut request = Self {
            settings: Settings { mode, ..Settings::default() },
            eof_action: EofAction::EofCode,
            buffering: Buffering::Full,
            mark: false,
            aliases: Vec::new(),
            lock: None,
            waits_for_lock: true,
            permissions: 0o666,
        };
        let (settings, mut encoding, mut mark) = (&mut request.settings, None, None);
        for (name, value) in m.heap.options(options)? {
            match name.as_str() {
                "type" => match m.heap.atoms.name(m.heap.atom(value)?) {
                    kind @ ("text" | "binary") => settings.is_binary = kind == "binary",
                    _ => return Err(Error::domain("stream_option", Datum::Compound("type", vec![value.into()]))),
                },
                "encoding" if m.heap.atom_name(value) == Some("bom") => mark = Some(true),
                "encoding" => encoding = Some(encoding_of(m, value)?),
                "newline" => settings.newline = newline_of(m, value)?,
                "bom" => mark = Some(m.heap.boolean(value)?),
                "eof_action" if mode == Mode::Read => request.eof_action = eof_action_of(m, value)?,
                "buffer" => request.buffering = buffering_of(m, value)?,
                "alias" => request.aliases.push(free_alias(m, value)?),
                "lock" => request.lock = value_named(m, LOCKS, "lock", value)?,
                "wait" => request.waits_for_lock = m.heap.boolean(value)?,
                "create" => {
                    let add = |bits, name| value_named(m, PERMISSIONS, "file_access", name).map(|more| bits | more);
                    request.permissions = m.heap.list(value)?.into_iter().try_fold(0, add)?;
                }
                "close_on_abort" => settings.closes_on_abort = m.heap.boolean(value)?,
                "close_on_exec" => require_close_on_exec(m, value)?,
                "locale" => require_default_locale(m, value)?,
                // Every file can be repositioned.
                "reposition" => drop(m.heap.boolean(value)?),
                // As in SWI-Prolog, one list may serve several predicates.
                _ => {}
            }
        }
        settings.has_chosen_encoding = encoding.is_some() && mark != Some(true);
        settings.encoding =
            encoding.unwrap_or_else(|| if settings.is_binary { Encoding::Octet } else { default_encoding(m) });
        request.mark = mark.unwrap_or(mode == Mode::Read && settings.encoding != Encoding::Octet);
        Ok(request)
    }

    fn stream(&self, device: Box<dyn Device>) -> Stream {
        if self.settings.mode != Mode::Read {
            return self.output(Sink::Device(device));
        }
        let mut input = Input::new(Source::Device(device), self.settings.clone());
        (input.eof_action, input.expects_mark) = (self.eof_action, self.mark);
        Stream::Input(input)
    }

    fn output(&self, sink: Sink) -> Stream {
        let mut output = Output::new(sink, self.settings.clone());
        output.buffering = self.buffering;
        if self.mark && self.settings.mode == Mode::Write {
            output.push_byte_order_mark();
        }
        Stream::Output(output)
    }

    fn open_file(&self, m: &mut Machine, file: Cell) -> Result<Box<dyn Device>> {
        let refused = |error: io::Error| file_error(&error, "open", "source_sink", file);
        let (host, path) = (Rc::clone(&m.host), file_path(m, file)?);
        let open = |mode| host.files().open(&path, mode, self.permissions).map_err(refused);
        let (mode, Some(is_exclusive)) = (self.settings.mode, self.lock) else { return open(self.settings.mode) };
        // The file is not emptied until the lock is ours.
        let mut device = open(if mode == Mode::Write { Mode::Update } else { mode })?;
        let patience = if self.waits_for_lock { f64::INFINITY } else { 0.0 };
        wait_until(m, patience, || Ok(device.try_lock(is_exclusive).map_err(refused)?.then_some(())))?.ok_or_else(
            || Error::permission("lock", "source_sink", file).with_message("another process has locked it"),
        )?;
        if mode == Mode::Write && device.can_seek() {
            device.set_length(0).map_err(refused)?;
        }
        Ok(device)
    }
}

fn free_alias(m: &Machine, alias: Cell) -> Result<String> {
    let name = m.heap.atoms.name(m.heap.atom(alias)?);
    match m.streams.named(name) {
        Some(_) => Err(Error::permission("open", "source_sink", Datum::Compound("alias", vec![alias.into()]))),
        None => Ok(name.to_owned()),
    }
}

fn open_as(m: &mut Machine, file: Cell, mode: Cell, stream: Cell, options: Cell) -> Result<bool> {
    m.heap.bound(file)?;
    let mode = match m.heap.atoms.name(m.heap.atom(mode)?) {
        "read" => Mode::Read,
        "write" => Mode::Write,
        "append" => Mode::Append,
        "update" => Mode::Update,
        _ => return Err(Error::domain("io_mode", mode).at(mode)),
    };
    if !stream.is_var() {
        return Err(Error::uninstantiation(stream).at(stream));
    }
    let request = Request::new(m, mode, options)?;
    let id = open(m, file, request)?;
    m.unify(stream, stream_term(id))
}

/// Opens a file, or the command in `pipe(Command)`.
fn open(m: &mut Machine, file: Cell, mut request: Request) -> Result<StreamId> {
    let is_read = request.settings.mode == Mode::Read;
    let opened = if let Some([line]) = m.heap.args_named(file, "pipe") {
        let line = text_of(m, line)?;
        let (mut launch, end) = (shell_launch(m, line)?, usize::from(is_read));
        launch.connections[end] = Connection::Pipe;
        let (process, mut pipes) =
            m.host.start(launch).map_err(|error| file_error(&error, "open", "source_sink", file))?;
        request.settings.child = Some(Rc::new(Child { process: Some(process), program: None }));
        request.stream(pipes[end].take().ok_or_else(|| Error::existence("source_sink", file))?)
    } else {
        request.settings.file_name = Some(file_name(m, file)?);
        request.stream(request.open_file(m, file)?)
    };
    let id = m.streams.open(opened);
    for alias in &request.aliases {
        m.streams.set_alias(alias, id);
    }
    Ok(id)
}

fn close(m: &mut Machine, id: StreamId) -> Result<bool> {
    let flushed = if m.streams.output(id).is_some() { flush(m, id) } else { Ok(true) };
    if flushed.is_err() {
        m.streams.output_mut(id).into_iter().for_each(Output::drop_unwritten);
    }
    let child = m.streams.settings(id).and_then(|settings| settings.child.clone());
    m.streams.close(id).map_err(on(id))?;
    let finished = child.and_then(Rc::into_inner).map_or(Ok(()), |child| finish_child(m, child, flushed.is_ok()));
    flushed.and(finished).map(|()| true)
}

fn tell(m: &mut Machine, mode: Mode) -> Result<bool> {
    let [file] = m.args();
    let id = output_stream(m, file).or_else(|_| redirect(m, file, mode))?;
    m.streams.set_output(id);
    Ok(true)
}

/// The stream that see/1 or tell/1 already has open on the file, or else a new one.
fn redirect(m: &mut Machine, file: Cell, mode: Mode) -> Result<StreamId> {
    let is_read = mode == Mode::Read;
    if file.as_handle().is_some() {
        return if is_read { input_stream(m, file) } else { output_stream(m, file) };
    }
    let name = file_name(m, file).ok();
    let is_same = |&id: &StreamId| {
        m.streams.input(id).is_some() == is_read
            && m.streams
                .settings(id)
                .is_some_and(|own| own.replaced.is_some() && name.is_some() && own.file_name == name)
    };
    if let Some(id) = m.streams.all().find(is_same) {
        return Ok(id);
    }
    let mut request = Request::new(m, mode, Cell::NIL)?;
    request.settings.replaced = Some(if is_read { m.streams.current_input() } else { m.streams.current_output() });
    open(m, file, request)
}

fn replaced_by(m: &Machine, id: StreamId, standard: StreamId) -> StreamId {
    let replaced = m.streams.settings(id).and_then(|settings| settings.replaced);
    replaced.filter(|&old| m.streams.is_open(old)).unwrap_or(m.streams.user(standard))
}

fn unify_current(m: &mut Machine, id: StreamId, standard: StreamId) -> Result<bool> {
    let [stream] = m.args();
    if id == m.streams.user(standard) && m.unify(stream, known::USER)? {
        return Ok(true);
    }
    Ok(unify_stream(m, stream, id).unwrap_or(false))
}

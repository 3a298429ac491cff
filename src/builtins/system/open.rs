//! Opening and closing files and commands as streams, by open/4 and by see/1 and tell/1.

use std::fs::OpenOptions;
use std::io::{self, Seek, SeekFrom};
use std::process::Stdio;

use super::files::{file_error, file_name};
use super::shell::shell_command;
use crate::atom::known;
use crate::builtins::io::properties::{buffering_of, encoding_of, eof_action_of, newline_of};
use crate::builtins::io::stream::{any_stream, input_stream, on, output_stream, stream_term, text_of, unify_stream};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::stream::{
    Buffering, Encoding, EofAction, Input, Mode, Newline, Output, Settings, Sink, Source, Stream, StreamId, Streams,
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

/// How a stream is to be opened.
struct Request {
    settings: Settings,
    eof_action: EofAction,
    buffering: Buffering,
    /// Whether to look for a byte order mark, or to write one.
    mark: bool,
    aliases: Vec<String>,
}

impl Request {
    fn new(m: &Machine, mode: Mode, options: Cell) -> Result<Self> {
        let mut settings = Settings { mode, ..Settings::default() };
        let (mut encoding, mut newline, mut mark) = (None, None, None);
        let (mut eof_action, mut buffering, mut aliases) = (EofAction::EofCode, Buffering::Full, Vec::new());
        for (name, value) in m.heap.options(options)? {
            match name.as_str() {
                "type" => match m.heap.atoms.name(m.heap.atom(value)?) {
                    kind @ ("text" | "binary") => settings.is_binary = kind == "binary",
                    _ => return Err(Error::domain("stream_option", Datum::Compound("type", vec![value.into()]))),
                },
                "encoding" if m.heap.atom_name(value) == Some("bom") => mark = Some(true),
                "encoding" => encoding = Some(encoding_of(m, value)?),
                "newline" => newline = Some(newline_of(m, value)?),
                "bom" => mark = Some(m.heap.boolean(value)?),
                "eof_action" if mode == Mode::Read => eof_action = eof_action_of(m, value)?,
                "buffer" => buffering = buffering_of(m, value)?,
                "alias" => aliases.push(free_alias(m, value)?),
                _ => {}
            }
        }
        settings.encoding = encoding.unwrap_or(if settings.is_binary { Encoding::Octet } else { Encoding::Utf8 });
        let is_raw = settings.encoding == Encoding::Octet;
        settings.newline = newline.unwrap_or(if is_raw { Newline::Posix } else { Newline::Detect });
        let mark = mark.unwrap_or(mode == Mode::Read && !is_raw);
        Ok(Self { settings, eof_action, buffering, mark, aliases })
    }

    fn input(&self, source: Source) -> Stream {
        let mut input = Input::new(source, self.settings.clone());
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

    fn open_file(&self, path: &str) -> io::Result<Stream> {
        let mode = self.settings.mode;
        let is_read = mode == Mode::Read;
        let mut options = OpenOptions::new();
        options.read(is_read).write(!is_read).create(!is_read).truncate(mode == Mode::Write);
        let mut file = options.append(mode == Mode::Append).open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if mode == Mode::Append && metadata.is_file() {
            file.seek(SeekFrom::End(0))?;
        }
        Ok(if is_read { self.input(Source::File(file)) } else { self.output(Sink::File(file)) })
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
    let id = open(m, file, Request::new(m, mode, options)?)?;
    m.unify(stream, stream_term(id))
}

/// Opens a file, or the command in `pipe(Command)`.
fn open(m: &mut Machine, file: Cell, mut request: Request) -> Result<StreamId> {
    let is_read = request.settings.mode == Mode::Read;
    let opened = if let Some([line]) = m.heap.args_named(file, "pipe") {
        let line = text_of(m, line)?;
        let mut command = shell_command(m, &line)?;
        if is_read {
            command.stdout(Stdio::piped()).spawn().map(|child| request.input(Source::Command(child)))
        } else {
            command.stdin(Stdio::piped()).spawn().map(|child| request.output(Sink::Command(child)))
        }
    } else {
        let path = file_name(m, file)?;
        request.settings.file_name = Some(path.clone());
        if !is_read && m.streams.is_sandboxed() { Ok(request.output(Sink::Null)) } else { request.open_file(&path) }
    };
    let id = m.streams.open(opened.map_err(|error| file_error(&error, "open", "source_sink", file))?);
    for alias in &request.aliases {
        m.streams.set_alias(alias, id);
    }
    Ok(id)
}

fn close(m: &mut Machine, id: StreamId) -> Result<bool> {
    m.streams.close(id).map_err(on(id))?;
    Ok(true)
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

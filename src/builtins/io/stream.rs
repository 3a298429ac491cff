//! Stream arguments, reading and writing for other builtins, and the choice of the current streams.

use std::rc::Rc;

use crate::engine::{Builtin, Extension, Machine, Scope};
use crate::error::{Cause, Datum, Error, Result};
use crate::stream::{
    Fault, Input, Lookahead, NextLine, Output, Position, Reader, Settings, Sink, Stream, StreamId, Streams, WhenFull,
};
use crate::syntax::{ClauseEnd, Dialect};
use crate::term::{Cell, HandleKind, View};
use crate::text::TextKind;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("current_input(?Stream)", "Stream is the current input.", |m| {
        let [stream] = m.args();
        unify_stream(m, stream, m.streams.current_input())
    }),
    Builtin::new("current_output(?Stream)", "Stream is the current output.", |m| {
        let [stream] = m.args();
        unify_stream(m, stream, m.streams.current_output())
    }),
    Builtin::new("set_input(+Stream)", "Makes Stream the current input.", |m| {
        let [stream] = m.args();
        m.streams.set_input(input_stream(m, stream)?);
        Ok(true)
    }),
    Builtin::new("set_output(+Stream)", "Makes Stream the current output.", |m| {
        let [stream] = m.args();
        m.streams.set_output(output_stream(m, stream)?);
        Ok(true)
    }),
    Builtin::new("is_stream(@Term)", "Term is an open stream, or the alias of one.", |m| {
        let [term] = m.args();
        Ok(any_stream(m, term).is_ok())
    }),
    Builtin::new("flush_output", "Writes out what is buffered for the current output.", |m| {
        flush(m, m.streams.current_output())
    }),
    Builtin::new("flush_output(+Stream)", "Writes out what is buffered for Stream.", |m| {
        let [stream] = m.args();
        flush(m, output_stream(m, stream)?)
    }),
    Builtin::new("ttyflush", "Writes out what is buffered for `user_output`.", |m| {
        flush(m, m.streams.user(Streams::OUTPUT))
    }),
    Builtin::new("$terminal_size(-Rows, -Columns)", "Standard output is a terminal of this size.", |m| {
        let size = m.streams.is_terminal(Streams::OUTPUT).then(|| m.host.terminal_size()).flatten();
        let Some((columns, rows)) = size else { return Ok(false) };
        Ok(m.unify(m.arg(0), i64::from(rows))? && m.unify(m.arg(1), i64::from(columns))?)
    }),
    Builtin::new("$shows_colour(+Stream)", "Stream is a terminal, and colours are wanted.", |m| {
        Ok(m.streams.shows_colour(output_stream(m, m.arg(0))?))
    }),
    Builtin::new("$keep_crlf(+Stream, +Bool)", "Says whether CR LF is data in what is read from Stream next.", |m| {
        keep_crlf(m, input_stream(m, m.arg(0))?, m.heap.boolean(m.arg(1))?).map(|()| true)
    }),
    Builtin::new("open_string(+Text, -Stream)", "Stream reads the characters of Text.", |m| {
        let [text, stream] = m.args();
        let text = text_of(m, text)?;
        m.reserve(text.len())?;
        let id = m.streams.open(Stream::Input(Input::of_text(text)));
        m.unify(stream, stream_term(id))
    }),
    Builtin::new("open_null_stream(-Stream)", "Stream counts what is written to it, and keeps nothing.", |m| {
        let [stream] = m.args();
        let id = m.streams.open(Stream::Output(Output::new(Sink::Null, Settings::default())));
        m.unify(stream, stream_term(id))
    }),
    Builtin::new("prompt(-Old, +New)", "Changes the prompt shown when a program reads from a terminal.", |m| {
        let [old, new] = m.args();
        let prompt = m.streams.console.prompt.clone();
        if !m.unify(old, &*prompt)? {
            return Ok(false);
        }
        m.streams.console.prompt = text_of(m, new)?;
        Ok(true)
    }),
    Builtin::new("prompt1(+Prompt)", "Sets the prompt for the next line read from a terminal.", |m| {
        let [prompt] = m.args();
        m.streams.console.next_prompt = Some(text_of(m, prompt)?);
        Ok(true)
    }),
    Builtin::new(
        "$begin_capture(+Sink, -Stream)",
        "Until '$end_scope', the current output is a Stream for Sink.",
        |m| {
            let (id, undo): (_, fn(&mut Machine, u64)) = match Destination::of(m, m.arg(0))? {
                Destination::Stream(id) => (id, restore_output),
                _ => (m.streams.open_memory(), |m, both| {
                    _ = m.streams.close(StreamId((both >> 32) as u32));
                    restore_output(m, both);
                }),
            };
            let value = u64::from(id.0) << 32 | u64::from(m.streams.current_output().0);
            m.begin_scope(Scope { height: m.choice_height(), is_opaque: true, undo, value });
            m.streams.set_output(id);
            m.unify(m.arg(1), stream_term(id))
        },
    ),
    Builtin::new("$captured(+Stream, +Sink)", "Ends what '$begin_capture'/2 began, and gives Sink the text.", |m| {
        let [stream, sink] = m.args();
        let (id, destination) = (output_stream(m, stream)?, Destination::of(m, sink)?);
        let text = match destination {
            Destination::Stream(_) => None,
            _ => Some(m.streams.take_text(id).map_err(on(id))?),
        };
        m.end_scope();
        text.map_or(Ok(true), |text| destination.deliver(m, &text))
    }),
];

/// Goes back to the output whose number is the low half of `both`, if that is still open.
fn restore_output(m: &mut Machine, both: u64) {
    let old = Some(StreamId(both as u32)).filter(|&old| m.streams.is_open(old));
    m.streams.set_output(old.unwrap_or(m.streams.user(Streams::OUTPUT)));
}

pub(crate) fn stream_term(id: StreamId) -> Cell {
    Cell::handle(HandleKind::Stream, id.0)
}

/// Makes the error for a fault on the stream `id`.
pub(crate) fn on(id: StreamId) -> impl Fn(Fault) -> Error {
    move |fault| fault.on(culprit(id))
}

/// How an error names a stream.
pub fn culprit(id: StreamId) -> Datum {
    match id {
        Streams::INPUT => "user_input".into(),
        Streams::OUTPUT => "user_output".into(),
        Streams::ERROR => "user_error".into(),
        _ => stream_term(id).into(),
    }
}

/// The open stream that a stream term or an alias stands for.
pub(crate) fn any_stream(m: &Machine, stream: Cell) -> Result<StreamId> {
    let found = match m.heap.view(m.heap.bound(stream)?) {
        View::Handle(HandleKind::Stream, id) => Some(StreamId(id)).filter(|&id| m.streams.is_open(id)),
        View::Atom(alias) => m.streams.named(m.heap.atoms.name(alias)),
        _ => return Err(Error::domain("stream_or_alias", stream).at(stream)),
    };
    found.ok_or_else(|| Error::existence("stream", stream).at(stream))
}

pub(crate) fn input_stream(m: &Machine, stream: Cell) -> Result<StreamId> {
    let id = directed_stream(m, stream, Streams::INPUT)?;
    m.streams.input(id).map(|_| id).ok_or_else(|| Fault::NotInput.on(stream).at(stream))
}

pub(crate) fn output_stream(m: &Machine, stream: Cell) -> Result<StreamId> {
    let id = directed_stream(m, stream, Streams::OUTPUT)?;
    m.streams.output(id).map(|_| id).ok_or_else(|| Fault::NotOutput.on(stream).at(stream))
}

/// Where the direction is known, `user` is an alias too.
fn directed_stream(m: &Machine, stream: Cell, standard: StreamId) -> Result<StreamId> {
    if m.heap.deref(stream) == Cell::atom(crate::atom::known::USER) {
        return Ok(m.streams.user(standard));
    }
    any_stream(m, stream)
}

/// Unifies with a stream, which an alias of it also matches.
pub fn unify_stream(m: &mut Machine, stream: Cell, id: StreamId) -> Result<bool> {
    if stream.is_var() { m.unify(stream, stream_term(id)) } else { Ok(any_stream(m, stream)? == id) }
}

#[inline]
pub(crate) fn write_text(m: &mut Machine, id: StreamId, text: &str) -> Result<()> {
    if id > Streams::ERROR {
        m.reserve(text.len())?;
        // One builtin may write many small pieces to memory, with no collection between them to notice.
        if m.streams.bytes() > m.limits.memory() {
            return Err(Error::out_of_memory());
        }
    }
    match m.streams.write_or(id, text, WhenFull::Pause) {
        Ok(()) => Ok(()),
        Err(fault) => finish_write(m, id, Err(fault)),
    }
}

pub fn write_byte(m: &mut Machine, id: StreamId, byte: u8) -> Result<()> {
    let outcome = m.streams.write_byte(id, byte);
    finish_write(m, id, outcome)
}

pub fn flush(m: &mut Machine, id: StreamId) -> Result<bool> {
    let outcome = m.streams.flush_or(id, WhenFull::Pause);
    finish_write(m, id, outcome).map(|()| true)
}

/// Goes on with a write that a full pipe has paused. Ctrl-C and time limits can reach it meanwhile.
fn finish_write(m: &mut Machine, id: StreamId, mut outcome: Result<(), Fault>) -> Result<()> {
    while let Err(Fault::Paused) = outcome {
        m.poll()?;
        outcome = m.streams.flush_or(id, WhenFull::Pause);
    }
    outcome.map_err(on(id))
}

/// Runs one read, which Ctrl-C and time limits can reach while it waits.
#[inline]
pub(crate) fn reading<T>(
    m: &mut Machine,
    id: StreamId,
    mut read: impl FnMut(&mut Reader) -> Result<T, Fault>,
) -> Result<T> {
    gathering(m, id, &mut (), |()| 0, |reader, ()| read(reader))
}

/// Like `reading`, for a read that adds to `text`, which is kept within the memory limit.
pub fn reading_into<T>(
    m: &mut Machine,
    id: StreamId,
    text: &mut String,
    read: impl FnMut(&mut Reader, &mut String) -> Result<T, Fault>,
) -> Result<T> {
    gathering(m, id, text, String::len, read)
}

/// Like `reading`, for a read that looks ahead.
pub fn looking<T>(
    m: &mut Machine,
    id: StreamId,
    ahead: &mut Lookahead,
    look: impl FnMut(&mut Reader, &mut Lookahead) -> Result<T, Fault>,
) -> Result<T> {
    gathering(m, id, ahead, |ahead| ahead.text.len(), look)
}

#[inline]
fn gathering<G, T>(
    m: &mut Machine,
    id: StreamId,
    gathered: &mut G,
    size: impl Fn(&G) -> usize,
    read: impl FnMut(&mut Reader, &mut G) -> Result<T, Fault>,
) -> Result<T> {
    if id != Streams::INPUT || !m.streams.console.can_ask {
        return gather(m, id, gathered, size, read);
    }
    // A builtin that has to wait for input starts again, so what it has read is put back.
    let mark = m.streams.reader(id)?.input.mark();
    let outcome = gather(m, id, gathered, size, read);
    let input = m.streams.reader(id)?.input;
    match &outcome {
        Err(error) if matches!(error.0.cause, Cause::NeedsInput) => input.rewind(mark),
        _ => input.keep(mark),
    }
    outcome
}

#[inline]
fn gather<G, T>(
    m: &mut Machine,
    id: StreamId,
    gathered: &mut G,
    size: impl Fn(&G) -> usize,
    mut read: impl FnMut(&mut Reader, &mut G) -> Result<T, Fault>,
) -> Result<T> {
    loop {
        match m.streams.reader(id).and_then(|mut reader| read(&mut reader, gathered)) {
            Err(Fault::Paused) => {
                if id == Streams::INPUT
                    && m.streams.console.next_line == NextLine::Editor
                    && let Some(edit) = m.state::<LineEditor>().0.clone()
                {
                    edit(m);
                }
                // Twice, as the text is copied once more before it is dropped.
                m.reserve(2 * size(gathered))?;
                m.poll()?;
            }
            outcome => return outcome.map_err(on(id)),
        }
    }
}

/// Reads the text of the next term, up to and with its full stop, and gives the position at which that text starts.
///
/// If no full stop is left, the text is the rest of the stream.
pub(crate) fn read_clause_text(m: &mut Machine, id: StreamId, dialect: Dialect) -> Result<(String, Position)> {
    keep_crlf(m, id, true)?;
    let outcome = read_to_full_stop(m, id, dialect);
    keep_crlf(m, id, false)?;
    outcome
}

fn keep_crlf(m: &mut Machine, id: StreamId, is_kept: bool) -> Result<()> {
    m.streams.reader(id).map(|reader| reader.input.keeps_crlf = is_kept).map_err(on(id))
}

fn read_to_full_stop(m: &mut Machine, id: StreamId, dialect: Dialect) -> Result<(String, Position)> {
    let (mut ahead, mut search) = (Lookahead::default(), ClauseEnd::in_dialect(dialect));
    ahead.text.reserve(64);
    let end = loop {
        looking(m, id, &mut ahead, |reader, ahead| reader.look_at_line(ahead))?;
        let end = search.find(&ahead.text);
        if end.is_some() || ahead.is_all {
            break end;
        }
        m.reserve(2 * ahead.text.len())?;
        m.poll()?;
    };
    let mut text = ahead.text;
    text.truncate(end.unwrap_or(text.len()));
    let start = reading(m, id, |reader| {
        let start = reader.input.position;
        reader.consume(&text)?;
        if end.is_none() { reader.pass_end().map(|()| start) } else { Ok(start) }
    })?;
    Ok((text, start))
}

type AskForLine = dyn Fn(&mut Machine);

/// Asks the person at the terminal for a line of standard input, and sets the console's `next_line`.
#[derive(Default)]
pub struct LineEditor(pub Option<Rc<AskForLine>>);

impl Extension for LineEditor {
    // A program cannot change it.
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// Where text goes: to a stream, or into a term as the first argument of format/3 asks.
pub(crate) enum Destination {
    Stream(StreamId),
    Atom(Cell),
    String(Cell),
    Codes { list: Cell, tail: Cell },
    Chars { list: Cell, tail: Cell },
}

impl Destination {
    pub(crate) fn of(m: &Machine, sink: Cell) -> Result<Self> {
        let Some(compound) = m.heap.as_compound(sink) else { return output_stream(m, sink).map(Self::Stream) };
        Ok(match (m.heap.atoms.name(compound.name), m.heap.args(compound)) {
            ("atom", &[atom]) => Self::Atom(atom),
            ("string", &[string]) => Self::String(string),
            ("codes", &[list]) => Self::Codes { list, tail: Cell::NIL },
            ("codes", &[list, tail]) => Self::Codes { list, tail },
            ("chars", &[list]) => Self::Chars { list, tail: Cell::NIL },
            ("chars", &[list, tail]) => Self::Chars { list, tail },
            _ => return Err(Error::wrong_type("output", sink).at(sink)),
        })
    }

    pub(crate) fn deliver(self, m: &mut Machine, text: &str) -> Result<bool> {
        let (kind, target, tail) = match self {
            Self::Stream(id) => return write_text(m, id, text).map(|()| true),
            Self::Atom(atom) => (TextKind::Atom, atom, None),
            Self::String(string) => (TextKind::String, string, None),
            Self::Codes { list, tail } => (TextKind::Codes, list, Some(tail)),
            Self::Chars { list, tail } => (TextKind::Chars, list, Some(tail)),
        };
        m.reserve(kind.bytes(text.len()))?;
        let value = match tail {
            Some(tail) => m.heap.make_text_list(kind, text, tail),
            None => m.heap.make_text(kind, text),
        };
        m.unify(target, value)
    }
}

/// The text of an atom, a string, a number, or a list of codes or characters.
pub fn text_of(m: &Machine, text: Cell) -> Result<String> {
    Ok(m.heap.any_text(text, "text")?.to_string())
}

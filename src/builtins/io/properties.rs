//! Asking for and changing the properties and the position of an open stream.

use std::io::SeekFrom;
use std::time::Duration;

use super::encoding::encoding_of;
use super::stream::{any_stream, on, output_stream, reading, stream_term, text_of};
use crate::atom::known;
use crate::builtins::flags::flag;
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::stream::{Buffering, Encoding, EofAction, Mode, Newline, Position, StreamId, Streams, Substitute};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$open_streams(-Streams)", "Streams are the open streams, oldest first.", |m| {
        let [streams] = m.args();
        let all = m.heap.new_list(m.streams.all().map(stream_term));
        m.unify(streams, all)
    }),
    Builtin::new("$stream_properties(+Stream, -Properties)", "Properties are those of Stream.", |m| {
        let [stream, list] = m.args();
        let properties = properties(m, any_stream(m, stream)?);
        let properties = m.heap.map_to_list(&properties, Heap::make);
        m.unify(list, properties)
    }),
    Builtin::new(
        "set_stream(+Stream, +Property)",
        "Changes a property, such as `encoding(utf8)` or `alias(Name)`.",
        |m| {
            let [stream, property] = m.args();
            set_property(m, any_stream(m, stream)?, property).map(|()| true)
        },
    ),
    Builtin::new("line_count(+Stream, -Line)", "Line is the number of the current line of Stream, from 1.", |m| {
        unify_count(m, |position| position.line)
    }),
    Builtin::new("line_position(+Stream, -Column)", "Column is the current column of Stream, from 0.", |m| {
        unify_count(m, |position| position.column)
    }),
    Builtin::new("character_count(+Stream, -Count)", "Count characters have passed through Stream.", |m| {
        unify_count(m, |position| position.chars)
    }),
    Builtin::new("byte_count(+Stream, -Count)", "Count bytes have passed through Stream.", |m| {
        unify_count(m, |position| position.bytes)
    }),
    Builtin::new(
        "set_stream_position(+Stream, +Position)",
        "Returns to a position that stream_property/2 gave.",
        |m| {
            let [stream, position] = m.args();
            let id = any_stream(m, stream)?;
            let position = position_of(m, position)?;
            seek(m, id, SeekFrom::Start(position.bytes))?;
            *m.streams.settings_mut(id).map_err(on(id))?.1 = position;
            Ok(true)
        },
    ),
    Builtin::new(
        "seek(+Stream, +Offset, +Origin, -Byte)",
        "Moves to Byte, which is Offset bytes from `bof`, `current` or `eof`.",
        |m| {
            let [stream, offset, origin, byte] = m.args();
            let (id, step) = (any_stream(m, stream)?, m.heap.int(offset)?);
            let target = match m.heap.atoms.name(m.heap.atom(origin)?) {
                "bof" => SeekFrom::Start(step.try_into().map_err(|_| Error::domain("position", offset))?),
                "current" => SeekFrom::Current(step),
                "eof" => SeekFrom::End(step),
                _ => return Err(Error::domain("seek_method", origin)),
            };
            let reached = seek(m, id, target)?;
            m.unify(byte, reached)
        },
    ),
    Builtin::new("set_end_of_stream(+Stream)", "Cuts off the file of Stream at the current position.", |m| {
        let [stream] = m.args();
        let id = output_stream(m, stream)?;
        m.streams.output_mut(id).and_then(|output| output.truncate()).map_err(on(id))?;
        Ok(true)
    }),
];

pub type Names<T> = &'static [(&'static str, T)];

const MODES: Names<Mode> = &[("write", Mode::Write), ("append", Mode::Append), ("update", Mode::Update)];
const TYPES: Names<bool> = &[("text", false), ("binary", true)];
const BUFFERINGS: Names<Buffering> =
    &[("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
const NEWLINES: Names<Newline> = &[("posix", Newline::Posix), ("dos", Newline::Dos), ("detect", Newline::Detect)];
const WRITE_ERRORS: Names<bool> = &[("error", false), ("ignore", true)];
const EOF_ACTIONS: Names<EofAction> =
    &[("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];
const SUBSTITUTES: Names<Substitute> = &[
    ("error", Substitute::Refuse),
    ("prolog", Substitute::PrologEscape),
    ("unicode", Substitute::UnicodeEscape),
    ("xml", Substitute::XmlEntity),
];

pub fn value_named<T: Copy>(m: &Machine, names: Names<T>, domain: &'static str, cell: Cell) -> Result<T> {
    let name = m.heap.atoms.name(m.heap.atom(cell)?);
    names.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| Error::domain(domain, cell).at(cell))
}

fn name_of<T: PartialEq>(names: Names<T>, value: T) -> Datum {
    names.iter().find(|entry| entry.1 == value).map_or("", |entry| entry.0).into()
}

pub fn buffering_of(m: &Machine, name: Cell) -> Result<Buffering> {
    value_named(m, BUFFERINGS, "buffer", name)
}

pub fn newline_of(m: &Machine, name: Cell) -> Result<Newline> {
    value_named(m, NEWLINES, "newline", name)
}

pub fn eof_action_of(m: &Machine, name: Cell) -> Result<EofAction> {
    value_named(m, EOF_ACTIONS, "eof_action", name)
}

/// The encoding of a text file for which none is given: the flag `encoding`.
pub fn default_encoding(m: &mut Machine) -> Encoding {
    flag(m, "encoding", known::USER).and_then(|name| encoding_of(m, name).ok()).unwrap_or(Encoding::Utf8)
}

/// Refuses every locale but the one there is.
pub fn require_default_locale(m: &Machine, locale: Cell) -> Result<()> {
    match m.heap.atom_name(m.heap.bound(locale)?) {
        Some("default" | "current") => Ok(()),
        _ => Err(Error::existence("locale", locale).at(locale)),
    }
}

/// Refuses to leave a stream open in the programs that are started.
pub fn require_close_on_exec(m: &Machine, value: Cell) -> Result<()> {
    let help =
        "give the stream to the program with the option `stdin(stream(S))` or `stdout(stream(S))` of process_create/3";
    if m.heap.boolean(value)? { Ok(()) } else { Err(Error::domain("close_on_exec", value).with_help(help)) }
}

/// The term `'$stream_position'(Chars, Line, Column, Bytes)`.
pub(crate) fn position_term(position: Position) -> Datum {
    let counts = [position.chars, position.line, position.column, position.bytes];
    Datum::Compound("$stream_position", counts.map(|count| i64::try_from(count).unwrap_or(i64::MAX).into()).into())
}

fn position_of(m: &Machine, term: Cell) -> Result<Position> {
    let counts = m.heap.args_named::<4>(m.heap.bound(term)?, "$stream_position");
    match counts.map(|counts| counts.map(|count| count.as_small().and_then(|count| u64::try_from(count).ok()))) {
        Some([Some(chars), Some(line), Some(column), Some(bytes)]) => Ok(Position { chars, line, column, bytes }),
        _ => Err(Error::domain("stream_position", term).at(term)),
    }
}

fn unify_count(m: &mut Machine, count: fn(Position) -> u64) -> Result<bool> {
    let [stream, result] = m.args();
    let position = m.streams.position(any_stream(m, stream)?).unwrap_or_default();
    m.unify(result, count(position))
}

fn seek(m: &mut Machine, id: StreamId, target: SeekFrom) -> Result<u64> {
    if m.streams.input(id).is_some() {
        return reading(m, id, |reader| reader.input.seek(target));
    }
    m.streams.output_mut(id).and_then(|output| output.seek(target)).map_err(on(id))
}

/// Whether a stream is `at` or `past` its end, or `not`. It never waits for a pipe or a terminal.
fn end_of_stream(streams: &mut Streams, id: StreamId) -> &'static str {
    let Ok(mut reader) = streams.reader(id) else { return "not" };
    if reader.input.is_past_end() && reader.input.eof_action == EofAction::Error {
        "past"
    } else if reader.input.is_past_end() || reader.input.can_seek() && reader.is_at_end().unwrap_or(false) {
        "at"
    } else {
        "not"
    }
}

fn properties(m: &mut Machine, id: StreamId) -> Vec<Datum> {
    // This comes first, as it may find a byte order mark and so change the encoding.
    let end = end_of_stream(&mut m.streams, id);
    let streams = &m.streams;
    let (Some(settings), Some(position)) = (streams.settings(id), streams.position(id)) else { return Vec::new() };
    let property = |name, value: Datum| Datum::Compound(name, vec![value]);
    let flag = |name, value: bool| property(name, if value { "true" } else { "false" }.into());

    let mut all = Vec::from_iter(settings.file_name.clone().map(|name| property("file_name", name.into())));
    if let Some(input) = streams.input(id) {
        all.extend([property("mode", "read".into()), "input".into(), property("end_of_stream", end.into())]);
        all.extend([
            property("eof_action", name_of(EOF_ACTIONS, input.eof_action)),
            flag("reposition", input.can_seek()),
        ]);
    }
    if let Some(output) = streams.output(id) {
        all.extend([property("mode", name_of(MODES, settings.mode)), "output".into()]);
        all.extend([property("eof_action", "eof_code".into()), flag("reposition", output.can_seek())]);
        all.push(property("buffer", name_of(BUFFERINGS, output.buffering)));
        all.push(property("representation_errors", name_of(SUBSTITUTES, output.substitute)));
    }
    all.extend(streams.aliases(id).map(|alias| property("alias", alias.to_owned().into())));
    all.extend([property("position", position_term(position)), property("type", name_of(TYPES, settings.is_binary))]);
    all.push(property("encoding", settings.encoding.name().into()));
    all.push(property("newline", if settings.newline == Newline::Dos { "dos" } else { "posix" }.into()));
    all.push(flag("close_on_abort", id > Streams::ERROR && settings.closes_on_abort));
    all.push(property("write_errors", name_of(WRITE_ERRORS, settings.ignores_write_errors)));
    all.push(property("timeout", settings.timeout.map_or("infinite".into(), |time| time.as_secs_f64().into())));
    all.extend((id <= Streams::ERROR).then(|| property("file_no", i64::from(id.0).into())));
    all.extend(settings.has_mark.then(|| flag("bom", true)));
    all.extend(streams.is_terminal(id).then(|| flag("tty", true)));
    all
}

fn set_property(m: &mut Machine, id: StreamId, property: Cell) -> Result<()> {
    let unknown = || Error::domain("stream_attribute", property).at(property);
    let compound = m.heap.as_compound(m.heap.bound(property)?).filter(|term| term.arity == 1).ok_or_else(unknown)?;
    let (name, value) = (m.heap.atoms.name(compound.name).to_owned(), m.heap.arg(compound, 0));
    let is_input = m.streams.input(id).is_some();
    // A retry in the sandbox leaves the outer streams as they are, and goes on.
    let Ok((settings, position)) = m.streams.settings_mut(id) else { return Ok(()) };
    let (mut settings, mut position) = (settings.clone(), *position);
    match name.as_str() {
        "alias" => {
            let alias = m.heap.atoms.name(m.heap.atom(value)?);
            match alias {
                "user_input" => drop(super::stream::input_stream(m, stream_term(id))?),
                "user_output" | "user_error" => drop(output_stream(m, stream_term(id))?),
                _ => {}
            }
            m.streams.set_alias(alias, id);
        }
        "encoding" if m.heap.atom_name(value) == Some("bom") => reading(m, id, |reader| {
            (reader.input.expects_mark, reader.input.settings.has_chosen_encoding) = (true, false);
            reader
                .skip_byte_order_mark()
                .map(|()| (settings, position) = (reader.input.settings.clone(), reader.input.position))
        })?,
        "encoding" => (settings.encoding, settings.has_chosen_encoding) = (encoding_of(m, value)?, true),
        "newline" => settings.newline = newline_of(m, value)?,
        "type" => {
            settings.is_binary = value_named(m, TYPES, "type", value)?;
            settings.encoding = if settings.is_binary { Encoding::Octet } else { default_encoding(m) };
            (settings.has_chosen_encoding, settings.newline) = (settings.is_binary, Newline::Unchosen);
        }
        "file_name" => settings.file_name = Some(text_of(m, value)?),
        "line_position" => position.column = m.heap.natural(value)?.min(u32::MAX as usize) as u64,
        "eof_action" if is_input => m.streams.reader(id).map_err(on(id))?.input.eof_action = eof_action_of(m, value)?,
        "buffer" if !is_input => m.streams.output_mut(id).map_err(on(id))?.buffering = buffering_of(m, value)?,
        "representation_errors" if !is_input => {
            let substitute = value_named(m, SUBSTITUTES, "representation_errors", value)?;
            m.streams.output_mut(id).map_err(on(id))?.substitute = substitute;
        }
        "tty" => settings.is_terminal = Some(m.heap.boolean(value)?),
        "close_on_abort" => settings.closes_on_abort = m.heap.boolean(value)?,
        "write_errors" => settings.ignores_write_errors = value_named(m, WRITE_ERRORS, "write_errors", value)?,
        "timeout" if matches!(m.heap.atom_name(value), Some("infinite" | "inf")) => settings.timeout = None,
        "timeout" => settings.timeout = Duration::try_from_secs_f64(m.heap.number(value)?.to_f64().max(0.0)).ok(),
        "locale" => require_default_locale(m, value)?,
        "close_on_exec" if id > Streams::ERROR => require_close_on_exec(m, value)?,
        // These change no result, or are for the other direction.
        "buffer" => drop(buffering_of(m, value)?),
        "buffer_size" => drop(m.heap.natural(value)?),
        "eof_action" => drop(eof_action_of(m, value)?),
        "close_on_exec" | "record_position" => drop(m.heap.boolean(value)?),
        "representation_errors" => drop(value_named(m, SUBSTITUTES, "representation_errors", value)?),
        _ => return Err(unknown()),
    }
    let own = m.streams.settings_mut(id).map_err(on(id))?;
    (*own.0, *own.1) = (settings, position);
    Ok(())
}

//! Reading lines, fields and whole streams as strings or lists.

use super::char_io::code_of;
use super::stream::{Destination, input_stream, looking, read_clause_text, reading, reading_into, text_of};
use super::stream::{output_stream, write_byte, write_text};
use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::Result;
use crate::stream::{Encoding, Fault, Lookahead, StreamId};
use crate::syntax::{Lexer, TokenKind};
use crate::term::Cell;

/// The most characters of a file that a lazy list takes in at once.
const LAZY_BLOCK: usize = 1 << 20;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "read_string(+Stream, ?Length, -String)",
        "Reads Length characters, or all if Length is unbound.",
        |m| {
            let [stream, length, string] = m.args();
            let id = input_stream(m, stream)?;
            let limit = if length.is_var() { usize::MAX } else { m.heap.natural(length)? };
            let text = read_at_most(m, id, limit)?;
            Ok(Destination::String(string).deliver(m, &text)?
                && (!length.is_var() || m.unify(length, text.chars().count())?))
        },
    ),
    Builtin::new(
        "read_string(+Stream, +Separators, +Padding, -Separator, -String)",
        "Reads up to one of Separators, whose code is Separator, and strips Padding from both ends.",
        |m| {
            let [stream, separators, padding, separator, string] = m.args();
            let id = input_stream(m, stream)?;
            let (separators, padding) = (text_of(m, separators)?, text_of(m, padding)?);
            let (mut text, mut has_started) = (String::new(), false);
            let last = reading_into(m, id, &mut text, |reader, text| {
                reader.read_until(text, |c| {
                    has_started = has_started || !padding.contains(c);
                    has_started && separators.contains(c)
                })
            })?;
            let text = text.trim_matches(|c| padding.contains(c));
            Ok(m.unify(separator, code_of(last))? && Destination::String(string).deliver(m, text)?)
        },
    ),
    Builtin::new("peek_string(+Stream, +Length, -String)", "String is the next Length characters, left unread.", |m| {
        let [stream, length, string] = m.args();
        let (id, length) = (input_stream(m, stream)?, m.heap.natural(length)?);
        let mut ahead = Lookahead::default();
        for _ in 0..length {
            if looking(m, id, &mut ahead, |reader, ahead| reader.look_at_char(ahead))?.is_none() {
                break;
            }
            m.reserve(2 * ahead.text.len())?;
        }
        Destination::String(string).deliver(m, &ahead.text)
    }),
    Builtin::new("copy_stream_data(+In, +Out)", "Copies the rest of In to Out.", |m| copy(m, usize::MAX)),
    Builtin::new("copy_stream_data(+In, +Out, +Length)", "Copies at most Length characters from In to Out.", |m| {
        copy(m, m.heap.natural(m.arg(2))?)
    }),
    Builtin::new("fill_buffer(+Stream)", "Waits until Stream has input, or has ended.", |m| {
        let [stream] = m.args();
        reading(m, input_stream(m, stream)?, |reader| reader.is_at_end()).map(|_| true)
    }),
    Builtin::new(
        "read_pending_codes(+Stream, -Codes, ?Tail)",
        "Reads the codes that are buffered, as a difference list.",
        |m| read_pending(m, |list, tail| Destination::Codes { list, tail }),
    ),
    Builtin::new(
        "read_pending_chars(+Stream, -Chars, ?Tail)",
        "Reads the characters that are buffered, as a difference list.",
        |m| read_pending(m, |list, tail| Destination::Chars { list, tail }),
    ),
    Builtin::new(
        "$read_block(+Stream, -Codes, -Tail)",
        "Reads a block of a lazy list. Tail is [] after the last.",
        |m| {
            let [stream, list, tail] = m.args();
            let id = input_stream(m, stream)?;
            let mut text = String::new();
            let is_last = if m.streams.input(id).is_some_and(|input| input.can_seek()) {
                text = read_at_most(m, id, LAZY_BLOCK)?;
                text.is_empty() || reading(m, id, |reader| reader.is_at_end())?
            } else {
                reading_into(m, id, &mut text, |reader, text| reader.read_pending(text))?;
                text.is_empty()
            };
            Ok((!is_last || m.unify(tail, Cell::NIL)?)
                && Destination::Codes { list, tail: m.heap.deref(tail) }.deliver(m, &text)?)
        },
    ),
    Builtin::new("$read_program(+Stream, -Text)", "Reads clauses as text, up to the end or to `end_of_file.`", |m| {
        let [stream, string] = m.args();
        let (id, mut program) = (input_stream(m, stream)?, String::new());
        loop {
            let (clause, _) = read_clause_text(m, id, Default::default())?;
            let start: Vec<TokenKind> = Lexer::new(&clause, 0).take(2).map(|token| token.kind).collect();
            if matches!(start[..], [] | [TokenKind::Name("end_of_file"), TokenKind::FullStop]) {
                return Destination::String(string).deliver(m, &program);
            }
            program += &clause;
            m.reserve(program.len())?;
        }
    }),
    Builtin::new("read_line_to_string(+Stream, -String)", "Reads a line without its newline, or `end_of_file`.", |m| {
        let [stream, string] = m.args();
        match read_line(m, stream)? {
            (line, None) if line.is_empty() => m.unify(string, known::END_OF_FILE),
            (line, _) => Destination::String(string).deliver(m, line.trim_matches('\r')),
        }
    })
    .in_library("readutil"),
    Builtin::new("read_line_to_codes(+Stream, -Codes)", "Reads a line without its newline, or `end_of_file`.", |m| {
        let [stream, list] = m.args();
        match read_line(m, stream)? {
            (line, None) if line.is_empty() => m.unify(list, known::END_OF_FILE),
            (line, _) => {
                Destination::Codes { list, tail: Cell::NIL }.deliver(m, line.strip_suffix('\r').unwrap_or(&line))
            }
        }
    })
    .in_library("readutil"),
    Builtin::new(
        "read_line_to_codes(+Stream, -Codes, ?Tail)",
        "Reads a line with its newline, as a difference list. At the end, Tail is [].",
        |m| {
            let [stream, list, tail] = m.args();
            let (mut line, newline) = read_line(m, stream)?;
            line.extend(newline);
            Ok((newline.is_some() || m.unify(tail, Cell::NIL)?)
                && Destination::Codes { list, tail }.deliver(m, &line)?)
        },
    )
    .in_library("readutil"),
    Builtin::new(
        "read_stream_to_codes(+Stream, -Codes, ?Tail)",
        "Reads the rest of Stream as a difference list.",
        |m| {
            let [stream, list, tail] = m.args();
            let text = read_at_most(m, input_stream(m, stream)?, usize::MAX)?;
            Destination::Codes { list, tail }.deliver(m, &text)
        },
    )
    .in_library("readutil"),
];

/// Between files in one encoding, the copy has the same bytes.
fn copy(m: &mut Machine, mut left: usize) -> Result<bool> {
    let (from, to) = (input_stream(m, m.arg(0))?, output_stream(m, m.arg(1))?);
    let takes_bytes =
        m.streams.device(to).is_some() && m.streams.settings(to).is_some_and(|own| own.encoding == Encoding::Utf8);
    while left > 0 {
        let mut text = String::new();
        let stray = reading(m, from, |reader| match reader.read_verbatim(&mut text, left) {
            Err(Fault::Paused) if !text.is_empty() => Ok(None),
            outcome => outcome,
        })?;
        if text.is_empty() {
            break;
        }
        left -= text.chars().count();
        let stray = stray.filter(|_| takes_bytes && text.pop().is_some());
        write_text(m, to, &text)?;
        stray.into_iter().try_for_each(|byte| write_byte(m, to, byte))?;
        m.poll()?;
    }
    Ok(true)
}

/// A line, and the newline that ended it, if one did.
fn read_line(m: &mut Machine, stream: Cell) -> Result<(String, Option<char>)> {
    let mut line = String::with_capacity(64);
    let newline =
        reading_into(m, input_stream(m, stream)?, &mut line, |reader, line| reader.read_until(line, |c| c == '\n'))?;
    Ok((line, newline))
}

fn read_at_most(m: &mut Machine, id: StreamId, limit: usize) -> Result<String> {
    let (mut text, mut left) = (String::new(), limit);
    if limit > 0 {
        let last = reading_into(m, id, &mut text, |reader, text| {
            reader.read_until(text, |_| {
                left -= 1;
                left == 0
            })
        })?;
        text.extend(last);
    }
    Ok(text)
}

fn read_pending(m: &mut Machine, destination: fn(Cell, Cell) -> Destination) -> Result<bool> {
    let [stream, list, tail] = m.args();
    let mut text = String::new();
    reading_into(m, input_stream(m, stream)?, &mut text, |reader, text| {
        if reader.has_pending() { reader.read_pending(text) } else { Ok(()) }
    })?;
    Ok((!text.is_empty() || m.unify(tail, Cell::NIL)?) && destination(list, tail).deliver(m, &text)?)
}

//! Reading and writing one character or byte at a time.

use super::stream::{culprit, input_stream, output_stream, reading, write_byte, write_text};
use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::host::Device;
use crate::stream::{Encoding, Fault, Reader, StreamId, Streams};
use crate::term::Cell;
use crate::text::{char_with_code, only_char};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("nl", "Writes a newline.", |m| put(m, m.streams.current_output(), '\n')),
    Builtin::new("nl(+Stream)", "Writes a newline to Stream.", |m| {
        let [stream] = m.args();
        put(m, output_stream(m, stream)?, '\n')
    }),
    Builtin::new("put_char(+Char)", "Writes a character.", |m| to_current(m, put_char)),
    Builtin::new("put_char(+Stream, +Char)", "Writes a character to Stream.", |m| to_stream(m, put_char)),
    Builtin::new("put_code(+Code)", "Writes the character with this code.", |m| to_current(m, put_char)),
    Builtin::new("put_code(+Stream, +Code)", "Writes the character with this code to Stream.", |m| {
        to_stream(m, put_char)
    }),
    Builtin::new("put(+Char)", "Writes a character, given as an atom or a code.", |m| to_current(m, put_char)),
    Builtin::new("put(+Stream, +Char)", "Writes a character, given as an atom or a code, to Stream.", |m| {
        to_stream(m, put_char)
    }),
    Builtin::new("put_byte(+Byte)", "Writes a byte.", |m| to_current(m, put_byte)),
    Builtin::new("put_byte(+Stream, +Byte)", "Writes a byte to a binary stream.", |m| to_stream(m, put_byte)),
    Builtin::new("tab(+Count)", "Writes Count spaces. Count is evaluated.", |m| to_current(m, tab)),
    Builtin::new("tab(+Stream, +Count)", "Writes Count spaces to Stream.", |m| to_stream(m, tab)),
    Builtin::new("get_char(-Char)", "Reads a character, or `end_of_file`.", |m| from_current(m, get_char)),
    Builtin::new("get_char(+Stream, -Char)", "Reads a character, or `end_of_file`, from Stream.", |m| {
        from_stream(m, get_char)
    }),
    Builtin::new("get_code(-Code)", "Reads a character's code, or -1 at the end.", |m| from_current(m, get_code)),
    Builtin::new("get_code(+Stream, -Code)", "Reads a character's code, or -1, from Stream.", |m| {
        from_stream(m, get_code)
    }),
    Builtin::new("get0(-Code)", "The old name of get_code/1.", |m| from_current(m, get_code)),
    Builtin::new("get0(+Stream, -Code)", "The old name of get_code/2.", |m| from_stream(m, get_code)),
    Builtin::new("get(-Code)", "Reads the code of the next character that is not blank.", |m| {
        from_current(m, get_visible)
    }),
    Builtin::new("get(+Stream, -Code)", "Reads the code of the next character of Stream that is not blank.", |m| {
        from_stream(m, get_visible)
    }),
    Builtin::new("get_byte(-Byte)", "Reads a byte, or -1 at the end.", |m| from_current(m, get_byte)),
    Builtin::new("get_byte(+Stream, -Byte)", "Reads a byte, or -1, from a binary stream.", |m| {
        from_stream(m, get_byte)
    }),
    Builtin::new("peek_char(-Char)", "Char is the next character, left unread.", |m| from_current(m, peek_char)),
    Builtin::new("peek_char(+Stream, -Char)", "Char is the next character of Stream, left unread.", |m| {
        from_stream(m, peek_char)
    }),
    Builtin::new("peek_code(-Code)", "Code is that of the next character, left unread.", |m| {
        from_current(m, peek_code)
    }),
    Builtin::new("peek_code(+Stream, -Code)", "Code is that of the next character of Stream, left unread.", |m| {
        from_stream(m, peek_code)
    }),
    Builtin::new("peek_byte(-Byte)", "Byte is the next byte, left unread.", |m| from_current(m, peek_byte)),
    Builtin::new("peek_byte(+Stream, -Byte)", "Byte is the next byte of Stream, left unread.", |m| {
        from_stream(m, peek_byte)
    }),
    Builtin::new("skip(+Char)", "Reads up to and including the next Char.", |m| from_current(m, skip)),
    Builtin::new("skip(+Stream, +Char)", "Reads Stream up to and including the next Char.", |m| from_stream(m, skip)),
    Builtin::new("at_end_of_stream", "The current input has nothing left.", |m| {
        reading(m, m.streams.current_input(), |reader| reader.is_at_end())
    }),
    Builtin::new("at_end_of_stream(+Stream)", "Stream has nothing left.", |m| {
        let [stream] = m.args();
        reading(m, input_stream(m, stream)?, |reader| reader.is_at_end())
    }),
    Builtin::new("get_single_char(-Code)", "Reads one key, without waiting for Enter.", |m| {
        let [code] = m.args();
        let key = get_key(m)?;
        m.unify(code, code_of(key))
    }),
];

/// The work of a builtin that comes with and without a stream argument.
type Action = fn(&mut Machine, StreamId, Cell) -> Result<bool>;

#[inline]
fn to_current(m: &mut Machine, action: Action) -> Result<bool> {
    let [item] = m.args();
    action(m, m.streams.current_output(), item)
}

#[inline]
fn to_stream(m: &mut Machine, action: Action) -> Result<bool> {
    let [stream, item] = m.args();
    action(m, output_stream(m, stream)?, item)
}

#[inline]
fn from_current(m: &mut Machine, action: Action) -> Result<bool> {
    let [item] = m.args();
    action(m, m.streams.current_input(), item)
}

#[inline]
fn from_stream(m: &mut Machine, action: Action) -> Result<bool> {
    let [stream, item] = m.args();
    action(m, input_stream(m, stream)?, item)
}

/// A character given as a code, or as an atom or string of that one character.
fn character(m: &Machine, cell: Cell) -> Result<char> {
    let found = char_with_code(cell).or_else(|| only_char(m.heap.as_word(cell)?));
    found.ok_or_else(|| m.heap.expected("character", cell))
}

pub fn code_of(c: Option<char>) -> Cell {
    Cell::small(c.map_or(-1, |c| u32::from(c).into()))
}

fn unify_char(m: &mut Machine, target: Cell, c: Option<char>) -> Result<bool> {
    let atom = c.map_or(known::END_OF_FILE, |c| m.heap.atoms.char(c));
    m.unify(target, atom)
}

fn put(m: &mut Machine, id: StreamId, c: char) -> Result<bool> {
    write_text(m, id, c.encode_utf8(&mut [0; 4])).map(|()| true)
}

fn put_char(m: &mut Machine, id: StreamId, c: Cell) -> Result<bool> {
    put(m, id, character(m, c)?)
}

fn tab(m: &mut Machine, id: StreamId, count: Cell) -> Result<bool> {
    const SPACES: &str = "                                                                ";
    let count = m.arith.eval(&m.heap, count)?;
    let count = m.heap.make(count);
    let mut left = crate::error::as_count(m.heap.int(count)?).unwrap_or(0);
    while left > 0 {
        let step = left.min(SPACES.len());
        write_text(m, id, &SPACES[..step])?;
        left -= step;
        m.poll()?;
    }
    Ok(true)
}

fn get_char(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    let c = reading(m, id, |reader| reader.get_char())?;
    unify_char(m, target, c)
}

fn peek_char(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    let c = reading(m, id, |reader| reader.peek_char())?;
    unify_char(m, target, c)
}

fn get_code(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    let c = reading(m, id, |reader| reader.get_char())?;
    m.unify(target, code_of(c))
}

fn peek_code(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    let c = reading(m, id, |reader| reader.peek_char())?;
    m.unify(target, code_of(c))
}

/// Reads up to a character that passes the test, and gives that one.
fn find(m: &mut Machine, id: StreamId, test: impl Fn(char) -> bool) -> Result<Option<char>> {
    reading(m, id, |reader| reader.read_until(&mut String::new(), &test))
}

fn get_visible(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    let c = find(m, id, |c| c > ' ' && !c.is_whitespace())?;
    m.unify(target, code_of(c))
}

fn skip(m: &mut Machine, id: StreamId, last: Cell) -> Result<bool> {
    let last = character(m, last)?;
    find(m, id, |c| c == last).map(|_| true)
}

/// Bytes may be used where each one is a character.
fn require_bytes(m: &Machine, id: StreamId, action: &'static str) -> Result<()> {
    let is_raw = m
        .streams
        .settings(id)
        .is_some_and(|own| own.is_binary || matches!(own.encoding, Encoding::Octet | Encoding::Latin1));
    if is_raw || m.streams.input(id).is_some_and(|input| input.is_in_memory()) {
        return Ok(());
    }
    let help = "open it with the option `type(binary)`, or call `set_stream(Stream, type(binary))`";
    Err(Error::permission(action, "text_stream", culprit(id)).with_help(help))
}

fn put_byte(m: &mut Machine, id: StreamId, byte: Cell) -> Result<bool> {
    let value =
        byte.as_small().and_then(|value| u8::try_from(value).ok()).ok_or_else(|| m.heap.expected("byte", byte))?;
    require_bytes(m, id, "output")?;
    write_byte(m, id, value).map(|()| true)
}

fn unify_byte(
    m: &mut Machine,
    id: StreamId,
    target: Cell,
    read: fn(&mut Reader) -> Result<Option<u8>, Fault>,
) -> Result<bool> {
    require_bytes(m, id, "input")?;
    let byte = reading(m, id, read)?;
    m.unify(target, byte.map_or(-1, i32::from))
}

fn get_byte(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    unify_byte(m, id, target, |reader| reader.get_byte())
}

fn peek_byte(m: &mut Machine, id: StreamId, target: Cell) -> Result<bool> {
    unify_byte(m, id, target, |reader| reader.peek_byte())
}

/// One key of a terminal. Of other input, as in SWI-Prolog, the first visible character of a line.
fn get_key(m: &mut Machine) -> Result<Option<char>> {
    let id = m.streams.user(Streams::INPUT);
    if id == Streams::INPUT && m.streams.device(id).is_some_and(Device::is_terminal) && m.streams.is_terminal(id) {
        m.streams.flush(Streams::OUTPUT)?;
        m.streams.secure_output();
        m.streams.console.erase_status();
        return match m.host.read_key().map_err(Fault::Read)? {
            Some('\x03') => Err(Error::ball("$aborted")),
            Some('\x04') => Ok(None),
            key => Ok(key),
        };
    }
    let key = find(m, id, |c| c != ' ' && c != '\t')?;
    if key.is_some_and(|c| c != '\n') {
        find(m, id, |c| c == '\n')?;
    }
    Ok(key)
}

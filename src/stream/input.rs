//! Buffered input from a file, a command, standard input or memory.
//!
//! The buffer holds raw bytes, decoded as they are read, so that the encoding can change and offsets are exact.
//! Every read can be called again after [`Fault::Paused`] and loses nothing.

use std::io::{self, Seek, SeekFrom};

use super::console::Console;
use super::{Encoding, Fault, Newline, Position, Settings};
use crate::host::{Device, Direction, Obstacle};

/// Bytes asked of the system at a time. Larger than the buffer of `Stdin`, which therefore stays empty.
const BLOCK: usize = 16 * 1024;

/// A long read pauses after this many characters.
const CHARS_PER_PAUSE: usize = 1 << 16;

/// The most that is kept of what has been read since a mark.
const MOST_MARKED: usize = 256 << 20;

pub enum Source {
    Device(Box<dyn Device>),
    /// The buffer holds everything.
    Memory,
}

/// What a read does once the end has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EofAction {
    Error,
    EofCode,
    /// Try again: a terminal may have more.
    Reset,
}

pub struct Input {
    /// First, so that it is closed before a child process in `settings` is waited for.
    source: Source,
    pub settings: Settings,
    pub position: Position,
    pub eof_action: EofAction,
    /// Whether the first read looks for a byte order mark.
    pub expects_mark: bool,
    /// Whether CR LF is data for now, unless the program has chosen a newline: a term or a CSV row is being read.
    pub keeps_crlf: bool,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    next: usize,
    /// The source has nothing beyond the buffer.
    is_drained: bool,
    is_past_end: bool,
    /// Whether a lone CR ends a line. Settled at the first one.
    cr_ends_lines: Option<bool>,
    /// While it has a mark, the buffer keeps what has been read.
    is_marked: bool,
}

/// A state of an input stream to go back to.
#[derive(Clone)]
pub struct Mark {
    settings: Settings,
    position: Position,
    eof_action: EofAction,
    expects_mark: bool,
    next: usize,
    is_past_end: bool,
    was_marked: bool,
}

/// Text that has been looked at but not yet read.
#[derive(Default)]
pub struct Lookahead {
    pub text: String,
    /// The stream has nothing after `text`.
    pub is_all: bool,
    bytes: usize,
    may_be_comment: bool,
}

impl Input {
    pub fn new(source: Source, settings: Settings) -> Self {
        Self {
            settings,
            position: Position::default(),
            eof_action: EofAction::EofCode,
            expects_mark: false,
            keeps_crlf: false,
            is_drained: matches!(source, Source::Memory),
            source,
            buffer: Vec::new(),
            next: 0,
            is_past_end: false,
            cr_ends_lines: None,
            is_marked: false,
        }
    }

    /// The mark must be given back, to `rewind` or to `keep`.
    pub fn mark(&mut self) -> Mark {
        let Self { position, eof_action, expects_mark, next, is_past_end, .. } = *self;
        let was_marked = std::mem::replace(&mut self.is_marked, true);
        Mark { settings: self.settings.clone(), position, eof_action, expects_mark, next, is_past_end, was_marked }
    }

    pub fn rewind(&mut self, mark: Mark) {
        Mark {
            settings: self.settings,
            position: self.position,
            eof_action: self.eof_action,
            expects_mark: self.expects_mark,
            next: self.next,
            is_past_end: self.is_past_end,
            was_marked: self.is_marked,
        } = mark;
    }

    pub fn keep(&mut self, mark: Mark) {
        self.is_marked = mark.was_marked;
    }

    /// A stream that reads exactly the characters of `text`.
    pub fn of_text(text: String) -> Self {
        let mut input = Self::new(Source::Memory, Settings { newline: Newline::Posix, ..Settings::default() });
        input.buffer = text.into_bytes();
        input
    }

    /// Moves to a byte of the source, and returns its offset.
    pub fn seek(&mut self, target: SeekFrom) -> Result<u64, Fault> {
        let target = match target {
            SeekFrom::Current(step) => {
                SeekFrom::Start(self.position.bytes.checked_add_signed(step).ok_or(Fault::CannotSeek)?)
            }
            other => other,
        };
        let offset = match &mut self.source {
            Source::Device(_) if self.is_marked => return Err(Fault::Sandboxed),
            Source::Device(device) if device.can_seek() => {
                let offset = device.seek(target).map_err(Fault::Read)?;
                (self.next, self.is_drained) = (0, false);
                self.buffer.clear();
                offset
            }
            Source::Memory => {
                let offset = io::Cursor::new(&self.buffer).seek(target).map_err(Fault::Read)?;
                self.next = usize::try_from(offset).unwrap_or(usize::MAX).min(self.buffer.len());
                self.next as u64
            }
            Source::Device(_) => return Err(Fault::CannotSeek),
        };
        self.is_past_end = false;
        self.position = Position { bytes: offset, chars: offset, ..self.position };
        Ok(offset)
    }

    pub fn can_seek(&self) -> bool {
        self.device().is_none_or(Device::can_seek)
    }

    pub(super) fn device(&self) -> Option<&dyn Device> {
        match &self.source {
            Source::Device(device) => Some(&**device),
            Source::Memory => None,
        }
    }

    /// Whether the program has left carriage returns to us.
    fn guesses_newlines(&self) -> bool {
        self.settings.newline == Newline::Unchosen
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.source, Source::Memory)
    }

    pub fn is_past_end(&self) -> bool {
        self.is_past_end
    }

    /// The memory that counts against the program's limit. It does not change while the stream is open.
    pub(super) fn bytes(&self) -> usize {
        if self.is_in_memory() { self.buffer.capacity() } else { BLOCK }
    }
}

/// An input stream, lent for reading.
pub struct Reader<'a> {
    pub input: &'a mut Input,
    /// For standard input: what must be flushed before waiting.
    pub(super) console: Option<&'a mut Console>,
}

impl Reader<'_> {
    #[inline]
    pub fn get_char(&mut self) -> Result<Option<char>, Fault> {
        match self.char_at(0)? {
            Some((c, length)) => {
                self.advance(c, length);
                Ok(Some(c))
            }
            None => self.pass_end().map(|()| None),
        }
    }

    pub fn peek_char(&mut self) -> Result<Option<char>, Fault> {
        self.refuse_past_end()?;
        Ok(self.char_at(0)?.map(|(c, _)| c))
    }

    pub fn get_byte(&mut self) -> Result<Option<u8>, Fault> {
        let byte = self.peek_byte()?;
        match byte {
            Some(byte) => self.advance(char::from(byte), 1),
            None => self.pass_end()?,
        }
        Ok(byte)
    }

    pub fn peek_byte(&mut self) -> Result<Option<u8>, Fault> {
        self.refuse_past_end()?;
        while self.unread().is_empty() && self.fill()? {}
        Ok(self.unread().first().copied())
    }

    pub fn is_at_end(&mut self) -> Result<bool, Fault> {
        Ok(self.char_at(0)?.is_none())
    }

    /// Whether a read would return without asking the system for more.
    pub fn has_pending(&self) -> bool {
        !self.unread().is_empty()
    }

    /// Reads into `text` up to a character for which `is_last` holds, and returns that one, or `None` at the end.
    pub fn read_until(
        &mut self,
        text: &mut String,
        mut is_last: impl FnMut(char) -> bool,
    ) -> Result<Option<char>, Fault> {
        let pause_at = text.len() + CHARS_PER_PAUSE;
        while text.len() < pause_at {
            let mut has_ended = false;
            let plain = self.plain_text(0, |c| {
                has_ended = is_last(c);
                has_ended
            });
            text.push_str(plain);
            self.pass_plain(plain.len());
            match self.get_char()? {
                Some(c) if !has_ended && !is_last(c) => text.push(c),
                last => return Ok(last),
            }
        }
        Err(Fault::Paused)
    }

    /// Reads into `text` what is buffered, and at least one character unless at the end.
    pub fn read_pending(&mut self, text: &mut String) -> Result<(), Fault> {
        text.extend(self.get_char()?);
        for _ in 1..CHARS_PER_PAUSE {
            if !self.has_pending() {
                break;
            }
            match self.get_char() {
                Err(Fault::Paused) => break,
                other => text.extend(other?),
            }
        }
        Ok(())
    }

    /// Reads into `text` what is buffered, up to `limit` characters, with its carriage returns unless the program has
    /// chosen a newline. It stops after a byte that is not the UTF-8 it should be, and returns that byte too.
    pub fn read_verbatim(&mut self, text: &mut String, limit: usize) -> Result<Option<u8>, Fault> {
        let newline = self.input.settings.newline;
        if self.input.guesses_newlines() {
            self.input.settings.newline = Newline::Posix;
        }
        let mut read = || {
            for _ in 0..limit.min(CHARS_PER_PAUSE) {
                let Some((c, length)) = self.char_at(0)? else { break };
                let first = self.unread()[0];
                self.advance(c, length);
                text.push(c);
                if length < c.len_utf8() && self.input.settings.encoding == Encoding::Utf8 {
                    return Ok(Some(first));
                } else if !self.has_pending() {
                    break;
                }
            }
            Ok(None)
        };
        let outcome = read();
        self.input.settings.newline = newline;
        outcome
    }

    /// Looks at one more character.
    pub fn look_at_char(&mut self, ahead: &mut Lookahead) -> Result<Option<char>, Fault> {
        let found = self.char_at(ahead.bytes)?;
        match found {
            Some((c, length)) => {
                ahead.text.push(c);
                ahead.bytes += length;
            }
            None => ahead.is_all = true,
        }
        Ok(found.map(|(c, _)| c))
    }

    /// Looks at the rest of the line, or just past a full stop in it that is surely not in a line comment.
    ///
    /// Stopping early keeps a line of many terms from being looked at once for each of them.
    pub fn look_at_line(&mut self, ahead: &mut Lookahead) -> Result<(), Fault> {
        let pause_at = ahead.text.len() + CHARS_PER_PAUSE;
        while ahead.text.len() < pause_at {
            let follows_stop = ahead.text.ends_with('.');
            match self.look_at_char(ahead)? {
                None | Some('\n') => {
                    ahead.may_be_comment = false;
                    return Ok(());
                }
                Some('%') => ahead.may_be_comment = true,
                Some(' ' | '\t') if follows_stop && !ahead.may_be_comment => return Ok(()),
                Some('.') => {}
                Some(_) => {
                    let plain = self.plain_text(ahead.bytes, |c| matches!(c, '.' | '%'));
                    ahead.text.push_str(plain);
                    ahead.bytes += plain.len();
                }
            }
        }
        Err(Fault::Paused)
    }

    /// Reads `text`, which is the start of what has been looked at.
    pub fn consume(&mut self, text: &str) -> Result<(), Fault> {
        let mut rest = text.chars();
        loop {
            let plain = self.plain_text(0, |_| rest.next().is_none()).len();
            self.pass_plain(plain);
            if rest.next().is_none() {
                return Ok(());
            }
            self.get_char()?;
        }
    }

    /// Notes that the end has been read.
    pub fn pass_end(&mut self) -> Result<(), Fault> {
        self.refuse_past_end()?;
        match self.input.eof_action {
            EofAction::Reset => self.input.is_drained = self.input.is_in_memory(),
            EofAction::Error | EofAction::EofCode => self.input.is_past_end = true,
        }
        Ok(())
    }

    fn refuse_past_end(&self) -> Result<(), Fault> {
        if self.input.is_past_end && self.input.eof_action == EofAction::Error { Err(Fault::PastEnd) } else { Ok(()) }
    }

    #[inline]
    fn unread(&self) -> &[u8] {
        &self.input.buffer[self.input.next..]
    }

    #[inline]
    fn advance(&mut self, c: char, length: usize) {
        self.input.next += length;
        self.input.position.bytes += length as u64;
        self.input.position.pass(c);
        if let Some(console) = &mut self.console {
            console.note_input(c);
        }
    }

    /// The printable ASCII that is buffered `offset` bytes ahead, which needs no decoding, up to a character that `ends` it.
    #[inline]
    fn plain_text(&self, offset: usize, mut ends: impl FnMut(char) -> bool) -> &str {
        let is_bytewise = !self.input.settings.encoding.is_utf16() && !self.input.expects_mark;
        let bytes = self.unread().get(offset..).filter(|_| is_bytewise).unwrap_or_default();
        let bytes = &bytes[..bytes.len().min(CHARS_PER_PAUSE)];
        let end = bytes.iter().position(|&byte| !matches!(byte, b' '..=b'~') || ends(byte.into()));
        str::from_utf8(&bytes[..end.unwrap_or(bytes.len())]).unwrap_or_default()
    }

    /// Reads so many characters of `plain_text`.
    #[inline]
    fn pass_plain(&mut self, count: usize) {
        self.input.next += count;
        self.input.position.bytes += count as u64;
        self.input.position.pass_printable(count);
        if let Some(console) = &mut self.console {
            console.note_printable_input(count);
        }
    }

    /// The character that starts `offset` bytes ahead, and its length.
    #[inline]
    fn char_at(&mut self, offset: usize) -> Result<Option<(char, usize)>, Fault> {
        let input = &self.input;
        match input.buffer.get(input.next + offset) {
            Some(&byte)
                if byte.is_ascii() && byte != b'\r' && !input.settings.encoding.is_utf16() && !input.expects_mark =>
            {
                Ok(Some((char::from(byte), 1)))
            }
            _ => self.unusual_char_at(offset),
        }
    }

    fn unusual_char_at(&mut self, offset: usize) -> Result<Option<(char, usize)>, Fault> {
        self.skip_byte_order_mark()?;
        let found = self.decode(offset)?;
        let Some(('\r', length)) = found else { return Ok(found) };
        let Settings { newline, encoding, .. } = self.input.settings;
        if newline == Newline::Posix || encoding == Encoding::Octet && self.input.guesses_newlines() {
            return Ok(found);
        }
        if let Some(('\n', more)) = self.decode(offset + length)? {
            self.input.cr_ends_lines.get_or_insert(false);
            let is_data = self.input.keeps_crlf && self.input.guesses_newlines();
            return Ok(if is_data { found } else { Some(('\n', length + more)) });
        }
        // Among lines that end in LF, a CR is data.
        let Input { cr_ends_lines, position, buffer, .. } = &mut *self.input;
        let ends_line = *cr_ends_lines.get_or_insert_with(|| position.line == 1 && !buffer.contains(&b'\n'));
        Ok(Some((if ends_line { '\n' } else { '\r' }, length)))
    }

    fn decode(&mut self, offset: usize) -> Result<Option<(char, usize)>, Fault> {
        loop {
            let bytes = self.unread().get(offset..).unwrap_or_default();
            let found = self.input.settings.encoding.decode(bytes, self.input.is_drained);
            if found.is_some() || self.input.is_drained {
                return Ok(found);
            }
            self.fill()?;
        }
    }

    /// If a mark is expected and is there, steps over it and takes up its encoding.
    pub fn skip_byte_order_mark(&mut self) -> Result<(), Fault> {
        if !self.input.expects_mark {
            return Ok(());
        }
        while matches!(self.unread(), [] | [0xef | 0xfe | 0xff] | [0xef, 0xbb]) && self.fill()? {}
        self.input.expects_mark = false;
        let own = &self.input.settings;
        if let Some(encoding) =
            Encoding::announced_by(self.unread()).filter(|&found| !own.has_chosen_encoding || found == own.encoding)
        {
            self.input.settings.encoding = encoding;
            self.input.settings.has_mark = true;
            self.input.next += encoding.mark().len();
            self.input.position.bytes += encoding.mark().len() as u64;
        }
        Ok(())
    }

    /// Adds to the buffer from the source. Returns whether there was anything to add.
    fn fill(&mut self) -> Result<bool, Fault> {
        let input = &mut *self.input;
        if input.is_drained {
            return Ok(false);
        }
        if let Some(console) = &mut self.console {
            console.prepare_for_input()?;
            if let Some(line) = console.edited_line(input.settings.timeout.is_some())? {
                console.note_typed(line.as_bytes());
                input.buffer.extend(line.bytes());
                input.is_drained = line.is_empty();
                return Ok(!line.is_empty());
            }
        }
        let Source::Device(device) = &mut input.source else { return Ok(false) };
        input.settings.wait_for(&**device, Direction::In)?;
        if !input.is_marked {
            input.buffer.drain(..std::mem::take(&mut input.next));
        } else if input.buffer.len() > MOST_MARKED {
            return Err(Fault::Sandboxed);
        }
        let kept = input.buffer.len();
        input.buffer.resize(kept + BLOCK, 0);
        let outcome = device.read(&mut input.buffer[kept..]);
        input.buffer.truncate(kept + outcome.as_ref().copied().unwrap_or(0));
        let count = outcome.or_else(|error| match (Obstacle::of(&error), error.kind()) {
            (Some(Obstacle::NoInputYet), _) => {
                if self.console.as_ref().is_some_and(|console| console.can_ask) {
                    Err(Fault::NeedsInput)
                } else {
                    Ok(0)
                }
            }
            (_, io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) => Err(Fault::Paused),
            _ => Err(Fault::Read(error)),
        })?;
        if let Some(console) = &mut self.console {
            console.note_typed(&input.buffer[kept..]);
        }
        input.is_drained = count == 0;
        Ok(count > 0)
    }
}

//! Buffered output to a file, a command, a standard stream or memory.

use std::io::{self, SeekFrom};
use std::mem;

use super::{Encoding, Fault, Position, Settings};
use crate::host::{Device, Direction};

/// A buffer that has grown to this many bytes is written out.
const BLOCK: usize = 32 * 1024;

/// A pipe that is ready takes this many bytes without blocking.
const PIPE_BLOCK: usize = 4096;

/// What a write does when the reader of a pipe is behind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhenFull {
    Block,
    /// Keep the rest in the buffer, and give [`Fault::Paused`].
    Pause,
}

pub enum Sink {
    Device(Box<dyn Device>),
    /// The buffer keeps everything, until it is taken.
    Memory,
    Null,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buffering {
    Full,
    Line,
    None,
}

/// What to write for a character that the encoding lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Substitute {
    Refuse,
    PrologEscape,
    UnicodeEscape,
    XmlEntity,
}

pub struct Output {
    /// First, so that it is closed before a child process in `settings` is waited for.
    pub(super) sink: Sink,
    pub settings: Settings,
    pub position: Position,
    pub buffering: Buffering,
    pub substitute: Substitute,
    /// It is standard output or standard error.
    pub(super) is_standard: bool,
    /// A failure that nobody was there to hear of. The next flush gives it.
    pub(super) unreported: Option<Fault>,
    /// Why the last failed write failed.
    pub(super) lost: Option<io::ErrorKind>,
    buffer: Vec<u8>,
    pub last_char: Option<char>,
}

impl Output {
    pub fn new(sink: Sink, settings: Settings) -> Self {
        Self {
            settings,
            position: Position::default(),
            buffering: Buffering::Full,
            substitute: Substitute::Refuse,
            sink,
            is_standard: false,
            unreported: None,
            lost: None,
            buffer: Vec::new(),
            last_char: None,
        }
    }

    /// Adds text to the buffer. The caller writes the buffer out when it [is due](Self::is_due).
    #[inline]
    pub(super) fn push(&mut self, text: &str) -> Result<(), Fault> {
        let before = self.buffer.len();
        let mut outcome = Ok(());
        if self.settings.encoding == Encoding::Utf8 && self.settings.newline != super::Newline::Dos {
            self.buffer.extend_from_slice(text.as_bytes());
            self.position.pass_text(text);
        } else {
            outcome = text.chars().try_for_each(|c| self.encode(c));
        }
        self.position.bytes += (self.buffer.len() - before) as u64;
        if let Some(last) = text.chars().next_back() {
            self.last_char = Some(last);
        }
        outcome
    }

    fn encode(&mut self, c: char) -> Result<(), Fault> {
        let encoding = self.settings.encoding;
        if c == '\n' && self.settings.newline == super::Newline::Dos {
            encoding.encode('\r', &mut self.buffer);
        }
        if encoding.encode(c, &mut self.buffer) {
            self.position.pass(c);
            return Ok(());
        }
        let code = u32::from(c);
        let escape = match self.substitute {
            Substitute::Refuse => return Err(Fault::Unrepresentable(c)),
            Substitute::PrologEscape => format!("\\x{code:X}\\"),
            Substitute::UnicodeEscape if code > 0xffff => format!("\\U{code:08X}"),
            Substitute::UnicodeEscape => format!("\\u{code:04X}"),
            Substitute::XmlEntity => format!("&#{code};"),
        };
        escape.chars().try_for_each(|c| self.encode(c))
    }

    pub(super) fn push_byte(&mut self, byte: u8) {
        self.buffer.push(byte);
        self.position.pass(char::from(byte));
        self.position.bytes += 1;
        self.last_char = Some(char::from(byte));
    }

    pub fn push_byte_order_mark(&mut self) {
        let mark = self.settings.encoding.mark();
        self.buffer.extend_from_slice(mark);
        self.position.bytes += mark.len() as u64;
        self.settings.has_mark = !mark.is_empty();
    }

    /// Whether the buffer should be written out, now that `added` is in it.
    #[inline]
    pub(super) fn is_due(&self, added: &str) -> bool {
        match self.buffering {
            Buffering::Full => self.buffer.len() >= BLOCK,
            Buffering::Line => self.buffer.len() >= BLOCK || added.contains('\n'),
            Buffering::None => true,
        }
    }

    /// Writes the buffer out. What cannot be written is dropped, so that a full disk does not fill memory too.
    pub(super) fn flush(&mut self, when_full: WhenFull) -> Result<(), Fault> {
        let mut sent = 0;
        let outcome = match &mut self.sink {
            Sink::Memory => return Ok(()),
            Sink::Null => Ok(()),
            Sink::Device(device) => {
                let may_pause = when_full == WhenFull::Pause && !device.can_seek();
                self.buffer.chunks(if may_pause { PIPE_BLOCK } else { usize::MAX }).try_for_each(|block| {
                    if may_pause {
                        self.settings.wait_for(&**device, Direction::Out)?;
                    }
                    sent += block.len();
                    device.write(block).map_err(Fault::Write)
                })
            }
        };
        if let Err(Fault::Paused | Fault::WriteTimeout) = outcome {
            self.buffer.drain(..sent);
            return outcome;
        }
        self.buffer.clear();
        self.buffer.shrink_to(2 * BLOCK);
        match outcome {
            Err(Fault::Write(_)) if self.settings.ignores_write_errors => Ok(()),
            Err(Fault::Write(error)) => {
                self.lost = Some(error.kind());
                let is_abandoned = self.is_standard && error.kind() == io::ErrorKind::BrokenPipe;
                Err(if is_abandoned { Fault::Abandoned } else { Fault::Write(error) })
            }
            _ => self.unreported.take().map_or(outcome, Err),
        }
    }

    /// Moves to a byte of the file, and returns its offset.
    pub fn seek(&mut self, target: SeekFrom) -> Result<u64, Fault> {
        self.flush(WhenFull::Block)?;
        let offset = self.file()?.seek(target).map_err(Fault::Write)?;
        self.position = Position { bytes: offset, chars: offset, ..self.position };
        Ok(offset)
    }

    /// Makes the current position the end of the file.
    pub fn truncate(&mut self) -> Result<(), Fault> {
        let length = self.seek(SeekFrom::Current(0))?;
        self.file()?.set_length(length).map_err(Fault::Write)
    }

    fn file(&mut self) -> Result<&mut Box<dyn Device>, Fault> {
        match &mut self.sink {
            Sink::Device(device) if device.can_seek() => Ok(device),
            _ => Err(Fault::CannotSeek),
        }
    }

    pub fn can_seek(&self) -> bool {
        self.device().is_some_and(Device::can_seek)
    }

    pub(super) fn device(&self) -> Option<&dyn Device> {
        match &self.sink {
            Sink::Device(device) => Some(&**device),
            Sink::Memory | Sink::Null => None,
        }
    }

    /// Whether the last character written was a newline, or there was none.
    pub(super) fn ends_line(&self) -> bool {
        matches!(self.last_char, None | Some('\n'))
    }

    /// Notes that something else, such as the echo of typed input, has ended the line.
    pub(super) fn assume_new_line(&mut self) {
        self.last_char = None;
        self.position.column = 0;
    }

    /// Gives up on what a pipe has not taken.
    pub fn drop_unwritten(&mut self) {
        self.buffer.clear();
    }

    pub(super) fn has_unwritten(&self) -> bool {
        !self.buffer.is_empty()
    }

    /// The memory that counts against the program's limit.
    pub(super) fn bytes(&self) -> usize {
        if matches!(self.sink, Sink::Memory) { self.buffer.capacity() } else { 0 }
    }

    /// Takes what has been written to memory.
    pub(super) fn take(&mut self) -> Vec<u8> {
        mem::take(&mut self.buffer)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Closing and halting flush first and report; this is the last resort for a machine that is just dropped.
        let _ = self.flush(WhenFull::Block);
    }
}

//! What streams of both directions have.

use std::rc::Rc;
use std::time::Duration;

use super::{Encoding, Fault, Mode, StreamId};
use crate::host::{Device, Direction, Process};

/// A read or a write that is waiting for a pipe or a terminal pauses this often.
const PAUSE_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Newline {
    /// No translation.
    Posix,
    /// Lines are written with CR LF, and read as under `Detect`.
    Dos,
    /// CR LF is read as a newline, and so is CR in a file that has no LF.
    Detect,
    /// As `Detect`, except where a carriage return is data: in octets, a copy, a term or a CSV row.
    Unchosen,
}

/// The process at the other end of some pipes. It is waited for when the last of them is closed.
pub struct Child {
    pub process: Option<Process>,
    /// The program to name in an error, if its failure is one.
    pub program: Option<String>,
}

impl Drop for Child {
    fn drop(&mut self) {
        self.process.iter_mut().for_each(Process::wait);
    }
}

#[derive(Clone)]
pub struct Settings {
    pub file_name: Option<String>,
    pub mode: Mode,
    pub is_binary: bool,
    pub encoding: Encoding,
    /// The program has named the encoding, so the byte order mark of another is data.
    pub has_chosen_encoding: bool,
    pub newline: Newline,
    /// The stream starts with a byte order mark.
    pub has_mark: bool,
    /// For a stream that see/1 or tell/1 opened: the current stream that it replaced.
    pub replaced: Option<StreamId>,
    pub child: Option<Rc<Child>>,
    /// Whether the program has said that it is, or is not, a terminal.
    pub is_terminal: Option<bool>,
    pub closes_on_abort: bool,
    pub ignores_write_errors: bool,
    /// How long a read or a write may wait, and how long the present one has.
    pub timeout: Option<Duration>,
    pub waited: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            file_name: None,
            mode: Mode::Write,
            is_binary: false,
            encoding: Encoding::Utf8,
            has_chosen_encoding: false,
            newline: Newline::Unchosen,
            has_mark: false,
            replaced: None,
            child: None,
            is_terminal: None,
            closes_on_abort: true,
            ignores_write_errors: false,
            timeout: None,
            waited: Duration::ZERO,
        }
    }
}

impl Settings {
    /// Waits a moment for `device` to be ready.
    pub(super) fn wait_for(&mut self, device: &dyn Device, direction: Direction) -> Result<(), Fault> {
        let waited = std::mem::take(&mut self.waited);
        let left = self.timeout.unwrap_or(Duration::MAX).saturating_sub(waited);
        if device.is_ready(direction, left.min(PAUSE_INTERVAL)) {
            Ok(())
        } else if left > PAUSE_INTERVAL {
            self.waited = waited + PAUSE_INTERVAL;
            Err(Fault::Paused)
        } else {
            Err(if direction == Direction::In { Fault::ReadTimeout } else { Fault::WriteTimeout })
        }
    }
}

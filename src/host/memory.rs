//! A host with nothing outside it, for tests and for a page in a browser. Its owner supplies the clock and the input.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;

use super::device::Null;
use super::layer::Layer;
use super::{Device, Files, Host, Identity, Obstacle, Standard, Usage};

const TEMPORARY_FOLDER: &str = "/tmp";

pub struct Memory {
    files: Layer,
    /// Gives the time since the start of 1970.
    clock: fn() -> Duration,
    started: Duration,
    /// The greatest reading so far.
    latest: Cell<Duration>,
    /// Sleeping only moves the clock on.
    slept: Cell<Duration>,
    input: Input,
}

impl Memory {
    pub fn new(clock: fn() -> Duration) -> Self {
        let files = Layer::new(None, Rc::new(move || SystemTime::UNIX_EPOCH + clock()));
        ["/", TEMPORARY_FOLDER].into_iter().for_each(|folder| files.add_folder(Path::new(folder)));
        Self {
            files,
            clock,
            started: clock(),
            latest: Cell::default(),
            slept: Cell::default(),
            input: Input::default(),
        }
    }

    /// Adds text to standard input, or with `None` the end of a file.
    pub fn give_input(&self, text: Option<&str>) {
        if text != Some("") {
            self.input.0.borrow_mut().push_back(text.unwrap_or_default().bytes().collect());
        }
    }

    fn busy_time(&self) -> Duration {
        self.latest.set(self.latest.get().max((self.clock)().saturating_sub(self.started)));
        self.latest.get()
    }
}

/// Adds to a time that is only pretended to have passed. It stays far from what a date can hold.
pub(super) fn skip(slept: &Cell<Duration>, more: Duration) {
    slept.set(slept.get().saturating_add(more).min(Duration::from_secs(1 << 36)));
}

impl Host for Memory {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn standard(&self, which: Standard) -> Box<dyn Device> {
        if matches!(which, Standard::Input) { Box::new(self.input.clone()) } else { Box::new(Null) }
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    fn identity(&self) -> Identity {
        Identity { temporary_folder: TEMPORARY_FOLDER.to_owned(), ..Identity::default() }
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + self.started + self.uptime()
    }

    fn uptime(&self) -> Duration {
        self.busy_time() + self.slept.get()
    }

    fn usage(&self) -> Usage {
        Usage { user_time: self.busy_time(), ..Usage::default() }
    }

    fn time_zone(&self, _name: Option<&str>) -> Option<TimeZone> {
        None
    }

    fn sleep(&self, _at_least: Duration, at_most: Duration) {
        skip(&self.slept, at_most);
    }
}

/// The pieces of standard input that have not been read. An empty one is the end of a file.
#[derive(Clone, Default)]
struct Input(Rc<RefCell<VecDeque<VecDeque<u8>>>>);

impl Read for Input {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let mut pieces = self.0.borrow_mut();
        let count = pieces.front_mut().ok_or(Obstacle::NoInputYet)?.read(room)?;
        pieces.pop_front_if(|piece| piece.is_empty());
        Ok(count)
    }
}

impl Device for Input {
    fn write(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

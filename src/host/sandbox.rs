//! The host of a goal that must leave no trace. It sees the host outside, and changes only its own layer of files.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;

use super::device::Null;
use super::layer::Layer;
use super::{Device, Files, Host, Identity, Obstacle, Standard, Usage};

pub struct Sandbox {
    outside: Rc<dyn Host>,
    files: Layer,
    /// Sleeping only moves the clock on.
    slept: Cell<Duration>,
}

impl Sandbox {
    pub fn over(outside: Rc<dyn Host>) -> Self {
        let clock = Rc::clone(&outside);
        let files = Layer::new(Some(Rc::clone(&outside)), Rc::new(move || clock.now()));
        Self { outside, files, slept: Cell::default() }
    }
}

impl Host for Sandbox {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn standard(&self, _which: Standard) -> Box<dyn Device> {
        Box::new(Null)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.outside.variable(name)
    }

    fn identity(&self) -> Identity {
        self.outside.identity()
    }

    fn now(&self) -> SystemTime {
        self.outside.now() + self.slept.get()
    }

    fn uptime(&self) -> Duration {
        self.outside.uptime() + self.slept.get()
    }

    fn usage(&self) -> Usage {
        self.outside.usage()
    }

    fn time_zone(&self, name: Option<&str>) -> Option<TimeZone> {
        self.outside.time_zone(name)
    }

    fn sleep(&self, _at_least: Duration, at_most: Duration) {
        super::memory::skip(&self.slept, at_most);
    }

    fn refusal(&self) -> io::Error {
        Obstacle::Sandbox.into()
    }

    fn terminal_size(&self) -> Option<(u16, u16)> {
        self.outside.terminal_size()
    }
}

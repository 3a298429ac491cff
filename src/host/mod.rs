//! The one door to the outside world: files, the environment, processes, the clock, signals and the terminal.
//!
//! A machine is given a [`Host`]: the real one, one that keeps everything in memory, or a sandbox over another.
//! Invariant: no other module touches the outside world, and only the command and the Rust interface name `real`.
//! Knows nothing of Prolog.

mod device;
mod files;
mod layer;
mod memory;
mod process;
pub mod real;
mod sandbox;

use std::io;
use std::sync::Weak;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;

pub use device::{Device, Direction, Standard};
pub use files::{Access, Change, Files, Mode, Status};
pub use memory::Memory;
pub use process::{Connection, Ending, Launch, Pipes};
pub use real::{Process, SHELL, is_out_of_files, name_text, native};
pub use sandbox::Sandbox;

/// What the process has consumed so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub user_time: Duration,
    pub system_time: Duration,
    pub peak_bytes: u64,
}

/// What a program may learn about the process that runs it.
#[derive(Clone, Default)]
pub struct Identity {
    pub pid: u32,
    pub executable: Option<String>,
    pub temporary_folder: String,
}

/// A method with a body here is an effect that only the real host has. Any other host refuses it.
pub trait Host {
    fn files(&self) -> &dyn Files;

    fn standard(&self, which: Standard) -> Box<dyn Device>;

    /// The value of a variable in the environment that the process was given.
    fn variable(&self, name: &str) -> Option<String>;

    fn identity(&self) -> Identity;

    fn now(&self) -> SystemTime;

    /// The time since some fixed moment. It never goes back.
    fn uptime(&self) -> Duration;

    fn usage(&self) -> Usage;

    /// The zone of this name, or the local one.
    fn time_zone(&self, name: Option<&str>) -> Option<TimeZone>;

    /// Lets some time pass: `at_least`, or up to `at_most` if nothing can happen meanwhile.
    fn sleep(&self, at_least: Duration, at_most: Duration);

    /// The error for an effect that this host does not have.
    fn refusal(&self) -> io::Error {
        io::Error::new(io::ErrorKind::Unsupported, "there are no processes and no terminal here")
    }

    fn start(&self, _launch: Launch) -> io::Result<(Process, Pipes)> {
        Err(self.refusal())
    }

    /// How a process ended, if it has.
    fn ending(&self, _process: &mut Process) -> io::Result<Option<Ending>> {
        Err(self.refusal())
    }

    /// Sends a signal that is given by its number or by a name such as `SIGINT`. A negative `pid` is a process group.
    fn send_signal(&self, _pid: i32, _signal: &str) -> io::Result<()> {
        Err(self.refusal())
    }

    /// Reads one key from the terminal, unechoed and without waiting for Enter.
    fn read_key(&self) -> io::Result<Option<char>> {
        Err(self.refusal())
    }

    /// Sets a flag once in each period, for as long as the flag exists. False if this host cannot.
    fn start_ticker(&self, _period: Duration, _flag: Weak<AtomicBool>) -> bool {
        false
    }

    /// The columns and rows of the terminal, if standard output is one.
    fn terminal_size(&self) -> Option<(u16, u16)> {
        None
    }
}

impl dyn Host + '_ {
    /// CPU time used by the process, in user and system mode together.
    pub fn cpu_time(&self) -> Duration {
        let usage = self.usage();
        usage.user_time + usage.system_time
    }

    /// Whether the terminal can move its cursor and show colours.
    pub fn terminal_takes_escapes(&self) -> bool {
        self.variable("TERM").is_none_or(|term| term != "dumb")
    }
}

/// The errors that a program is not to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("a goal that is being explained may not touch the outside world")]
    Sandbox,
    #[error("there is no input yet")]
    NoInputYet,
}

impl Obstacle {
    pub fn of(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

impl From<Obstacle> for io::Error {
    fn from(obstacle: Obstacle) -> Self {
        Self::other(obstacle)
    }
}

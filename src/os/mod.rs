//! The operating system: files, processes, signals, the terminal and CPU time. Knows nothing of Prolog.

mod device;
pub mod files;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod platform;
mod process;

use std::env;
use std::time::Duration;

pub use device::{Device, Direction, Standard};
pub use platform::*;
pub use process::{Connection, Ending, Launch, Process};

/// What the process has consumed so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub user_time: Duration,
    pub system_time: Duration,
    pub peak_bytes: u64,
}

/// CPU time used by the process, in user and system mode together.
pub fn cpu_time() -> Duration {
    let usage = usage();
    usage.user_time + usage.system_time
}

/// The columns and rows of the terminal, if standard output is one.
pub fn terminal_size() -> Option<(u16, u16)> {
    rustyline::DefaultEditor::new().ok()?.dimensions().filter(|&(_, rows)| rows < u16::MAX)
}

/// A way of using a file.
#[derive(Clone, Copy)]
pub enum Access {
    Read,
    Write,
    Execute,
}

/// The value of a variable in the environment that the process was given.
pub fn variable(name: &str) -> Option<String> {
    env::var_os(name).map(name_text)
}

/// The words of the command line, with the program's name first.
pub fn arguments() -> Vec<String> {
    env::args_os().map(name_text).collect()
}

/// Whether the terminal can move its cursor and show colours.
pub fn terminal_takes_escapes() -> bool {
    variable("TERM").is_none_or(|term| term != "dumb")
}

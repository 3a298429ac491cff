//! The host that is the operating system, and what else the `hopple` command needs of that.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command takes over signals and the terminal"))]

mod devices;
mod files;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod platform;
mod process;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Weak};
use std::time::{Duration, Instant, SystemTime};
use std::{env, io};

use jiff::tz::TimeZone;

pub use platform::*;
pub use process::Process;

use super::{Device, Ending, Files, Host, Identity, Launch, Pipes, Standard, Usage};

pub struct System;

impl Host for System {
    fn files(&self) -> &dyn Files {
        &files::Disk
    }

    fn standard(&self, which: Standard) -> Box<dyn Device> {
        Box::new(devices::StandardDevice(which))
    }

    fn variable(&self, name: &str) -> Option<String> {
        env::var_os(name).map(name_text)
    }

    fn identity(&self) -> Identity {
        let executable = env::current_exe().ok().map(name_text);
        Identity { pid: std::process::id(), executable, temporary_folder: name_text(env::temp_dir()) }
    }

    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    fn uptime(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn usage(&self) -> Usage {
        platform::usage()
    }

    fn time_zone(&self, name: Option<&str>) -> Option<TimeZone> {
        name.map_or_else(TimeZone::try_system, TimeZone::get).ok()
    }

    fn sleep(&self, at_least: Duration, _at_most: Duration) {
        std::thread::sleep(at_least);
    }

    fn start(&self, launch: Launch) -> io::Result<(Process, Pipes)> {
        launch.start()
    }

    fn ending(&self, process: &mut Process) -> io::Result<Option<Ending>> {
        process.ending()
    }

    fn send_signal(&self, pid: i32, signal: &str) -> io::Result<()> {
        platform::send_signal(pid, signal)
    }

    fn read_key(&self) -> io::Result<Option<char>> {
        read_key(|| ())
    }

    fn start_ticker(&self, period: Duration, flag: Weak<AtomicBool>) -> bool {
        let tick = move || {
            while flag.upgrade().map(|flag| flag.store(true, Ordering::Relaxed)).is_some() {
                std::thread::sleep(period);
            }
        };
        std::thread::Builder::new().spawn(tick).is_ok()
    }

    fn terminal_size(&self) -> Option<(u16, u16)> {
        #[cfg(any(unix, windows))]
        return terminal_size::terminal_size_of(io::stdout()).map(|(columns, rows)| (columns.0, rows.0));
        #[cfg(not(any(unix, windows)))]
        None
    }
}

/// The words of the command line, with the program's name first.
pub fn arguments() -> Vec<String> {
    env::args_os().map(name_text).collect()
}

pub fn home_folder() -> Option<PathBuf> {
    env::home_dir()
}

//! What the standard library cannot ask of the operating system: CPU time, single keys, signals, permissions.
//!
//! This is the only Unix-specific code. Elsewhere each call has a plain fallback.

use std::time::Duration;

pub use platform::*;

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

#[cfg(unix)]
mod platform {
    use std::fs::{self, Permissions};
    use std::io::{self, Read};
    use std::os::fd::AsFd;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus};
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;
    use std::time::Duration;

    use nix::errno::Errno;
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::termios::{LocalFlags, SetArg, SpecialCharacterIndices, tcgetattr, tcsetattr};
    use nix::sys::time::{TimeVal, TimeValLike};
    use nix::unistd::{AccessFlags, access};
    use signal_hook::consts::SIGINT;

    use super::{Access, Usage};

    pub fn usage() -> Usage {
        let duration = |time: TimeVal| Duration::from_micros(time.num_microseconds().unsigned_abs());
        let bytes_per_unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        getrusage(UsageWho::RUSAGE_SELF).map_or_else(
            |_| Usage::default(),
            |usage| Usage {
                user_time: duration(usage.user_time()),
                system_time: duration(usage.system_time()),
                peak_bytes: u64::try_from(usage.max_rss()).unwrap_or(0) * bytes_per_unit,
            },
        )
    }

    /// Makes Ctrl-C set `flag`. A Ctrl-C that finds it still set ends the process.
    pub fn catch_interrupts(flag: &Arc<AtomicBool>) -> io::Result<()> {
        signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(flag))?;
        signal_hook::flag::register(SIGINT, Arc::clone(flag)).map(drop)
    }

    /// Whether `source` can be read without blocking, waiting for at most `patience` or until a signal.
    pub fn is_ready(source: &impl AsFd, patience: Duration) -> bool {
        let timeout = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
        !matches!(poll(&mut [PollFd::new(source.as_fd(), PollFlags::POLLIN)], timeout), Ok(0) | Err(Errno::EINTR))
    }

    /// Calls `show`, then reads one key from the terminal, unechoed and without waiting for Enter.
    ///
    /// Ctrl-C and Ctrl-D arrive as characters. `None` means that the terminal has gone.
    pub fn read_key(show: impl FnOnce()) -> io::Result<Option<char>> {
        let stdin = io::stdin();
        let cooked = tcgetattr(&stdin)?;
        let mut raw = cooked.clone();
        raw.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG);
        raw.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
        raw.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
        tcsetattr(&stdin, SetArg::TCSANOW, &raw)?;
        show();
        // Not through `Stdin`, whose buffer would swallow the keys typed ahead.
        let key = stdin.as_fd().try_clone_to_owned().and_then(|fd| read_whole_key(fs::File::from(fd)));
        tcsetattr(&stdin, SetArg::TCSANOW, &cooked)?;
        key
    }

    /// Reads all the bytes of one key: a UTF-8 character, or an escape sequence, of which the escape is kept.
    fn read_whole_key(mut terminal: fs::File) -> io::Result<Option<char>> {
        let mut bytes = [0; 16];
        if terminal.read(&mut bytes[..1])? == 0 {
            return Ok(None);
        }
        let mut length = 1;
        if (bytes[0] == 0x1b || !bytes[0].is_ascii()) && is_ready(&terminal, Duration::from_millis(10)) {
            length += terminal.read(&mut bytes[1..])?;
        }
        Ok(String::from_utf8_lossy(&bytes[..length]).chars().next())
    }

    pub fn may_access(path: &Path, how: Access) -> bool {
        let flags = match how {
            Access::Read => AccessFlags::R_OK,
            Access::Write => AccessFlags::W_OK,
            Access::Execute => AccessFlags::X_OK,
        };
        access(path, flags).is_ok()
    }

    /// Replaces the permission bits of a file by `change` of them.
    pub fn change_mode(path: &Path, change: impl FnOnce(u32) -> u32) -> io::Result<()> {
        let mode = fs::metadata(path)?.permissions().mode() & 0o7777;
        fs::set_permissions(path, Permissions::from_mode(change(mode)))
    }

    pub fn symbolic_link(target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }

    /// Sends a signal that is given by its number or by a name such as `SIGINT`.
    pub fn send_signal(child: &mut Child, signal: &str) -> io::Result<()> {
        let signal = signal.parse::<i32>().map_or_else(|_| signal.parse(), nix::sys::signal::Signal::try_from)?;
        // The number of a process that has been reaped may be another's by now.
        if child.try_wait()?.is_none() {
            nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id().cast_signed()), signal)?;
        }
        Ok(())
    }

    pub fn ending_signal(status: ExitStatus) -> i32 {
        std::os::unix::process::ExitStatusExt::signal(&status).unwrap_or(0)
    }

    /// A process that runs `line` in the system's shell.
    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(line);
        command
    }
}

#[cfg(not(unix))]
mod platform {
    use std::path::Path;
    use std::process::{Child, Command, ExitStatus};
    use std::sync::atomic::AtomicBool;
    use std::sync::{Arc, LazyLock};
    use std::time::{Duration, Instant};
    use std::{fs, io};

    use super::{Access, Usage};

    /// Time on the clock stands in for CPU time.
    pub fn usage() -> Usage {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Usage { user_time: START.elapsed(), ..Usage::default() }
    }

    /// Ctrl-C goes on ending the process.
    pub fn catch_interrupts(_flag: &Arc<AtomicBool>) -> io::Result<()> {
        Ok(())
    }

    pub fn is_ready<T>(_source: &T, _patience: Duration) -> bool {
        true
    }

    /// The first character of a line stands in for a key.
    pub fn read_key(show: impl FnOnce()) -> io::Result<Option<char>> {
        show();
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        Ok(line.chars().next())
    }

    pub fn may_access(path: &Path, how: Access) -> bool {
        fs::metadata(path).is_ok_and(|file| !(matches!(how, Access::Write) && file.permissions().readonly()))
    }

    /// Only the owner's write bit has a meaning.
    pub fn change_mode(path: &Path, change: impl FnOnce(u32) -> u32) -> io::Result<()> {
        let mut permissions = fs::metadata(path)?.permissions();
        let mode = if permissions.readonly() { 0o444 } else { 0o666 };
        permissions.set_readonly(change(mode) & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }

    pub fn symbolic_link(_target: &Path, _link: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn send_signal(child: &mut Child, _signal: &str) -> io::Result<()> {
        child.kill()
    }

    pub fn ending_signal(_status: ExitStatus) -> i32 {
        0
    }

    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("cmd");
        command.arg("/C").arg(line);
        command
    }
}

//! The calls that only Unix has.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::termios::{LocalFlags, SetArg, SpecialCharacterIndices, tcgetattr, tcsetattr};
use nix::sys::time::{TimeVal, TimeValLike};
use nix::unistd::{AccessFlags, access};
use rustix::fs::FlockOperation;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::host::{Access, Direction, Usage};

/// In the text of a name, a byte that is not UTF-8 is this private-use code plus the byte.
const STRAY_BYTES: u32 = 0x10_FF00;

/// How long a signal that ends the process waits for output to be written.
const GRACE: Duration = Duration::from_secs(2);

/// The signal that is waiting to end the process, or 0.
static ENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CATCHES_INTERRUPTS: AtomicBool = AtomicBool::new(false);

/// A file name, an argument or a variable as text, from which [`native`] gives the same bytes back.
pub fn name_text(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))));
    }
    text
}

/// A name as the system takes it.
pub fn native(text: &str) -> PathBuf {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match u32::from(c).checked_sub(STRAY_BYTES) {
            Some(byte @ 0x80..) => bytes.push(byte as u8),
            _ => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    OsString::from_vec(bytes).into()
}

pub(super) fn usage() -> Usage {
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
    CATCHES_INTERRUPTS.store(true, Ordering::Relaxed);
    signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(flag))?;
    signal_hook::flag::register(SIGINT, Arc::clone(flag)).map(drop)
}

/// Makes SIGHUP, SIGINT and SIGTERM wait to be seen by [`pending_ending`], but no longer than `GRACE`.
pub fn defer_endings() {
    // A signal that is ignored, as under `nohup`, stays so. Where that cannot be asked, only SIGTERM is deferred.
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_fatal = |&signal: &i32| mask.map_or(signal == SIGTERM, |ignored| ignored >> (signal - 1) & 1 == 0);
    let Ok(mut signals) = signal_hook::iterator::Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let watch = move || {
        for _ in signals.forever() {
            std::thread::sleep(GRACE);
            pending_ending().into_iter().for_each(end_by);
        }
    };
    if std::thread::Builder::new().stack_size(1 << 16).spawn(watch).is_ok() {
        for signal in [SIGHUP, SIGINT, SIGTERM].into_iter().filter(is_fatal) {
            // These three can always be caught.
            let _ = signal_hook::flag::register_usize(signal, Arc::clone(&ENDING), signal as usize);
            let _ = handle.add_signal(signal);
        }
    }
}

/// The signal that is waiting to end the process.
pub fn pending_ending() -> Option<i32> {
    let signal = ENDING.load(Ordering::Relaxed) as i32;
    (signal != 0 && !(signal == SIGINT && CATCHES_INTERRUPTS.load(Ordering::Relaxed))).then_some(signal)
}

/// Whether the waiting signal is Ctrl-C's. If so, it no longer ends the process.
pub fn take_interrupt() -> bool {
    ENDING.compare_exchange(SIGINT as usize, 0, Ordering::Relaxed, Ordering::Relaxed).is_ok()
}

/// Ends the process as `signal` would have.
pub fn end_by(signal: i32) {
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// Whether `source` can be read or written without blocking, waiting for at most `patience` or until a signal.
pub(super) fn is_ready(source: &impl AsFd, direction: Direction, patience: Duration) -> bool {
    let event = if direction == Direction::In { PollFlags::POLLIN } else { PollFlags::POLLOUT };
    let timeout = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
    !matches!(poll(&mut [PollFd::new(source.as_fd(), event)], timeout), Ok(0) | Err(Errno::EINTR))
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
    let key = duplicate(&stdin).and_then(read_whole_key);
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
    if (bytes[0] == 0x1b || !bytes[0].is_ascii()) && is_ready(&terminal, Direction::In, Duration::from_millis(10)) {
        length += terminal.read(&mut bytes[1..])?;
    }
    Ok(String::from_utf8_lossy(&bytes[..length]).chars().next())
}

pub(super) fn may_access(path: &Path, how: Access) -> bool {
    let flags = match how {
        Access::Read => AccessFlags::R_OK,
        Access::Write => AccessFlags::W_OK,
        Access::Execute => AccessFlags::X_OK,
    };
    access(path, flags).is_ok()
}

pub(super) fn permissions(file: &fs::Metadata) -> u32 {
    file.mode() & 0o7777
}

pub(super) fn set_permissions(path: &Path, bits: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(bits))
}

pub(super) fn status_changed(file: &fs::Metadata) -> Option<SystemTime> {
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?))
}

pub(super) fn symbolic_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Sets the permissions of the file that `options` may create.
pub(super) fn create_with(options: &mut OpenOptions, permissions: u32) {
    options.mode(permissions);
}

/// Makes a folder and those above it, for their owner only.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).recursive(true).create(path)
}

/// Takes an advisory lock on the whole file, as fcntl(2) does. Returns false if another process is in the way.
pub(super) fn try_lock(file: &File, is_exclusive: bool) -> io::Result<bool> {
    use rustix::io::Errno;
    let lock =
        if is_exclusive { FlockOperation::NonBlockingLockExclusive } else { FlockOperation::NonBlockingLockShared };
    match rustix::fs::fcntl_lock(file, lock) {
        Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
        outcome => Ok(outcome.map(|()| true)?),
    }
}

pub(super) fn duplicate(source: &impl AsFd) -> io::Result<File> {
    source.as_fd().try_clone_to_owned().map(File::from)
}

/// The reading end and the writing end of a new pipe.
pub(super) fn pipe() -> io::Result<(File, File)> {
    io::pipe().map(|(reader, writer)| (OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

pub fn is_out_of_files(error: &io::Error) -> bool {
    matches!(error.raw_os_error().map(Errno::from_raw), Some(Errno::EMFILE | Errno::ENFILE))
}

pub(super) fn send_signal(pid: i32, signal: &str) -> io::Result<()> {
    let signal = signal.parse::<i32>().map_or_else(|_| signal.parse(), nix::sys::signal::Signal::try_from)?;
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid), signal).map_err(|errno| match errno {
        Errno::ESRCH => io::ErrorKind::NotFound.into(),
        _ => errno.into(),
    })
}

/// Keeps the terminal's signals from the process that `command` starts.
pub(super) fn detach(command: &mut Command) {
    command.process_group(0);
}

pub(super) fn set_priority(pid: i32, priority: i32) -> io::Result<()> {
    Ok(rustix::process::setpriority_process(rustix::process::Pid::from_raw(pid), priority)?)
}

pub(super) fn ending_signal(status: ExitStatus) -> i32 {
    std::os::unix::process::ExitStatusExt::signal(&status).unwrap_or(0)
}

/// The system's shell, and the option that gives it a line to run.
pub const SHELL: [&str; 2] = ["/bin/sh", "-c"];

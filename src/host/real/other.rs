//! Plain stand-ins for the calls that only Unix has.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use crate::host::{Access, Direction, Usage};

pub fn name_text(name: impl AsRef<OsStr>) -> String {
    name.as_ref().to_string_lossy().into_owned()
}

pub fn native(text: &str) -> PathBuf {
    text.into()
}

/// Time on the clock stands in for CPU time.
pub(super) fn usage() -> Usage {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Usage { user_time: START.elapsed(), ..Usage::default() }
}

/// Ctrl-C goes on ending the process.
pub fn catch_interrupts(_flag: &Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}

pub fn defer_endings() {}

pub fn pending_ending() -> Option<i32> {
    None
}

pub fn take_interrupt() -> bool {
    false
}

pub fn end_by(_signal: i32) {}

pub(super) fn is_ready<T>(_source: &T, _direction: Direction, _patience: Duration) -> bool {
    true
}

/// The first character of a line stands in for a key.
pub fn read_key(show: impl FnOnce()) -> io::Result<Option<char>> {
    show();
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line.chars().next())
}

pub(super) fn may_access(path: &Path, how: Access) -> bool {
    fs::metadata(path).is_ok_and(|file| !(matches!(how, Access::Write) && file.permissions().readonly()))
}

pub(super) fn permissions(file: &fs::Metadata) -> u32 {
    if file.permissions().readonly() { 0o444 } else { 0o666 }
}

/// Only the owner's write bit has a meaning.
pub(super) fn set_permissions(path: &Path, bits: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(bits & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub(super) fn status_changed(_file: &fs::Metadata) -> Option<SystemTime> {
    None
}

pub(super) fn symbolic_link(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn create_with(_options: &mut OpenOptions, _permissions: u32) {}

pub fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(super) fn try_lock(file: &File, is_exclusive: bool) -> io::Result<bool> {
    match if is_exclusive { file.try_lock() } else { file.try_lock_shared() } {
        Err(fs::TryLockError::WouldBlock) => Ok(false),
        outcome => Ok(outcome.map(|()| true)?),
    }
}

pub(super) fn duplicate<T>(_source: &T) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(windows)]
pub(super) fn pipe() -> io::Result<(File, File)> {
    use std::os::windows::io::OwnedHandle;
    io::pipe().map(|(reader, writer)| (OwnedHandle::from(reader).into(), OwnedHandle::from(writer).into()))
}

#[cfg(not(windows))]
pub(super) fn pipe() -> io::Result<(File, File)> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_out_of_files(_error: &io::Error) -> bool {
    false
}

pub(super) fn send_signal(_pid: i32, _signal: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn detach(_command: &mut Command) {}

pub(super) fn set_priority(_pid: i32, _priority: i32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn ending_signal(_status: ExitStatus) -> i32 {
    0
}

pub const SHELL: [&str; 2] = ["cmd", "/C"];

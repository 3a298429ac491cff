//! What a host can do with files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Device;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Append,
    Update,
}

/// What there is to know of a file, with links followed.
pub struct Status {
    pub is_file: bool,
    pub is_folder: bool,
    pub size: u64,
    pub permissions: u32,
    pub accessed: SystemTime,
    pub modified: SystemTime,
    /// When its contents or its attributes last changed.
    pub changed: SystemTime,
}

/// Something to do to a path.
pub enum Change {
    Remove,
    RenameTo(PathBuf),
    MakeFolder,
    RemoveFolder,
    /// Makes it the working folder.
    Enter,
    HardLinkTo(PathBuf),
    SymbolicLinkTo(PathBuf),
    Permissions(u32),
    Times {
        accessed: SystemTime,
        modified: SystemTime,
    },
}

/// A way of using a file, in the order of the permission bits.
#[derive(Clone, Copy)]
pub enum Access {
    Read,
    Write,
    Execute,
}

pub trait Files {
    fn status(&self, path: &Path) -> io::Result<Status>;

    fn may_access(&self, path: &Path, how: Access) -> bool;

    /// What a symbolic link says, and where that leads in the end.
    fn link(&self, path: &Path) -> Option<(PathBuf, PathBuf)>;

    /// The absolute path, with the links in as much of it as exists followed.
    fn resolved(&self, path: &Path) -> PathBuf;

    /// The absolute path, without `.` and `..`. Links are left, as `/dev/stdin` has no other name.
    fn normalised(&self, path: &Path) -> PathBuf;

    /// Whether two paths lead to one file, through links of either kind.
    fn is_same(&self, first: &Path, second: &Path) -> bool;

    fn working_folder(&self) -> io::Result<PathBuf>;

    /// The names in a folder, sorted.
    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// Opens a file. Except to read, one that is missing is created with `permissions`, less the umask.
    fn open(&self, path: &Path, mode: Mode, permissions: u32) -> io::Result<Box<dyn Device>>;

    fn change(&self, path: &Path, change: Change) -> io::Result<()>;

    /// Creates an empty file that only its owner can read, with a new name in `folder`.
    fn create_temporary(&self, folder: &Path, prefix: &str, suffix: &str) -> io::Result<PathBuf>;

    fn is_file(&self, path: &Path) -> bool {
        self.status(path).is_ok_and(|status| status.is_file)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.status(path).is_ok_and(|status| status.is_folder)
    }
}

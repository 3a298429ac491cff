//! What a stream reads from or writes to: a file, a pipe, or a standard stream of the process.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use super::platform;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

/// Unbuffered bytes. Only files have more than `read` and `write`.
pub trait Device: Read {
    /// Writes all of `bytes`.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Whether a read, or a short write, would not block. Waits for at most `patience`.
    fn is_ready(&self, _direction: Direction, _patience: Duration) -> bool {
        true
    }

    fn can_seek(&self) -> bool {
        false
    }

    fn seek(&mut self, _target: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }

    fn set_length(&mut self, _length: u64) -> io::Result<()> {
        Err(io::ErrorKind::NotSeekable.into())
    }

    /// Takes an advisory lock, which lasts until the device is dropped. Returns false if another process has it.
    fn try_lock(&self, _is_exclusive: bool) -> io::Result<bool> {
        Ok(true)
    }

    fn is_terminal(&self) -> bool {
        false
    }

    /// A second handle on it, for a child process.
    fn share(&self) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// A file or a pipe.
pub(super) struct OpenFile {
    pub file: File,
    pub is_regular: bool,
}

impl Read for OpenFile {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.file.read(room)
    }
}

impl Device for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    fn is_ready(&self, direction: Direction, patience: Duration) -> bool {
        self.is_regular || platform::is_ready(&self.file, direction, patience)
    }

    fn can_seek(&self) -> bool {
        self.is_regular
    }

    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.file.seek(target)
    }

    fn set_length(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)
    }

    fn try_lock(&self, is_exclusive: bool) -> io::Result<bool> {
        platform::try_lock(&self.file, is_exclusive)
    }

    fn is_terminal(&self) -> bool {
        !self.is_regular && self.file.is_terminal()
    }

    fn share(&self) -> io::Result<File> {
        self.file.try_clone()
    }
}

#[derive(Clone, Copy)]
pub enum Standard {
    Input,
    Output,
    Error,
}

impl Read for Standard {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(room)
    }
}

impl Device for Standard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Error => io::stderr().write_all(bytes),
            _ => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        }
    }

    fn is_ready(&self, direction: Direction, patience: Duration) -> bool {
        match self {
            Self::Input => platform::is_ready(&io::stdin(), direction, patience),
            Self::Output => platform::is_ready(&io::stdout(), direction, patience),
            Self::Error => platform::is_ready(&io::stderr(), direction, patience),
        }
    }

    fn is_terminal(&self) -> bool {
        match self {
            Self::Input => io::stdin().is_terminal(),
            Self::Output => io::stdout().is_terminal(),
            Self::Error => io::stderr().is_terminal(),
        }
    }

    fn share(&self) -> io::Result<File> {
        match self {
            Self::Input => platform::duplicate(&io::stdin()),
            Self::Output => platform::duplicate(&io::stdout()),
            Self::Error => platform::duplicate(&io::stderr()),
        }
    }
}

//! What a stream reads from or writes to.

use std::fs::File;
use std::io::{self, Read, SeekFrom};
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Standard {
    Input,
    Output,
    Error,
}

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

/// Has nothing to read, and drops what is written.
pub(super) struct Null;

impl Read for Null {
    fn read(&mut self, _room: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }
}

impl Device for Null {
    fn write(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

//! Open files, pipes, and the standard streams of the process.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use super::platform;
use crate::host::{Device, Direction, Standard};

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

pub(super) struct StandardDevice(pub Standard);

impl Read for StandardDevice {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(room)
    }
}

impl Device for StandardDevice {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.0 {
            Standard::Error => io::stderr().write_all(bytes),
            _ => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        }
    }

    fn is_ready(&self, direction: Direction, patience: Duration) -> bool {
        match self.0 {
            Standard::Input => platform::is_ready(&io::stdin(), direction, patience),
            Standard::Output => platform::is_ready(&io::stdout(), direction, patience),
            Standard::Error => platform::is_ready(&io::stderr(), direction, patience),
        }
    }

    fn is_terminal(&self) -> bool {
        match self.0 {
            Standard::Input => io::stdin().is_terminal(),
            Standard::Output => io::stdout().is_terminal(),
            Standard::Error => io::stderr().is_terminal(),
        }
    }

    fn share(&self) -> io::Result<File> {
        match self.0 {
            Standard::Input => platform::duplicate(&io::stdin()),
            Standard::Output => platform::duplicate(&io::stdout()),
            Standard::Error => platform::duplicate(&io::stderr()),
        }
    }
}

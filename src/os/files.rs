//! Opening, listing and naming files.

use std::fs::{self, OpenOptions};
use std::io::{self, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use super::device::{Device, OpenFile};
use super::platform;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Append,
    Update,
}

/// Opens a file. Except to read, one that is missing is created with `permissions`, less the umask.
pub fn open(path: &Path, mode: Mode, permissions: u32) -> io::Result<Box<dyn Device>> {
    let (mut options, is_read) = (OpenOptions::new(), mode == Mode::Read);
    options.read(is_read).write(!is_read).create(!is_read).truncate(mode == Mode::Write).append(mode == Mode::Append);
    platform::create_with(&mut options, permissions);
    let mut file = options.open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if mode == Mode::Append && metadata.is_file() {
        file.seek(SeekFrom::End(0))?;
    }
    Ok(Box::new(OpenFile { file, is_regular: metadata.is_file() }))
}

/// The names in a folder, sorted.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(platform::name_text(entry?.file_name())));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// Whether two paths lead to one file, through links of either kind.
pub fn is_same(first: &Path, second: &Path) -> bool {
    // Comparing the files means opening them, which for a pipe would wait.
    fs::canonicalize(first).is_ok_and(|path| fs::canonicalize(second).is_ok_and(|other| path == other))
        || first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// The absolute path, without `.` and `..`. Links are left, as `/dev/stdin` has no other name.
pub fn normalised(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let clean = path_clean::clean(&path);
    // After a link, `..` is the folder above the link's target.
    let steps_back = |part: &&Path| part.components().next_back() == Some(Component::ParentDir);
    match path.ancestors().find(steps_back).filter(|part| !is_same(part, &path_clean::clean(part))) {
        Some(part) => {
            fs::canonicalize(part).ok().zip(path.strip_prefix(part).ok()).map_or(clean, |(real, rest)| real.join(rest))
        }
        None => clean,
    }
}

/// Creates an empty file that only its owner can read, with a new name in `folder`.
pub fn create_temporary(folder: &Path, prefix: &str, suffix: &str) -> io::Result<PathBuf> {
    Ok(tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile_in(folder)?.keep()?.1)
}

pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

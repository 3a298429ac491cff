//! Opening, listing, naming and changing the files on disk.

use std::fs::{self, File, FileTimes, OpenOptions};
use std::io::{self, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use super::devices::OpenFile;
use super::platform;
use crate::host::{Access, Change, Device, Files, Mode, Status};

pub struct Disk;

impl Files for Disk {
    fn status(&self, path: &Path) -> io::Result<Status> {
        let data = fs::metadata(path)?;
        let modified = data.modified()?;
        Ok(Status {
            is_file: data.is_file(),
            is_folder: data.is_dir(),
            size: data.len(),
            permissions: platform::permissions(&data),
            accessed: data.accessed()?,
            modified,
            changed: platform::status_changed(&data).unwrap_or(modified),
        })
    }

    fn may_access(&self, path: &Path, how: Access) -> bool {
        platform::may_access(path, how)
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        let found =
            path.ancestors().find_map(|part| Some(fs::canonicalize(part).ok()?.join(path.strip_prefix(part).ok()?)));
        found.map_or_else(|| self.normalised(path), path_clean::clean)
    }

    fn link(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        let text = fs::read_link(path).ok()?;
        Some((text.clone(), fs::canonicalize(path).unwrap_or(text)))
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match change {
            Change::Remove => fs::remove_file(path),
            Change::RenameTo(new) => fs::rename(path, new),
            Change::MakeFolder => fs::create_dir(path),
            Change::RemoveFolder => fs::remove_dir(path),
            Change::Enter => std::env::set_current_dir(path),
            Change::HardLinkTo(target) => fs::hard_link(target, path),
            Change::SymbolicLinkTo(target) => platform::symbolic_link(&target, path),
            Change::Permissions(bits) => platform::set_permissions(path, bits),
            Change::Times { accessed, modified } => {
                File::open(path)?.set_times(FileTimes::new().set_accessed(accessed).set_modified(modified))
            }
        }
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn open(&self, path: &Path, mode: Mode, permissions: u32) -> io::Result<Box<dyn Device>> {
        let (mut options, is_read) = (OpenOptions::new(), mode == Mode::Read);
        options
            .read(is_read)
            .write(!is_read)
            .create(!is_read)
            .truncate(mode == Mode::Write)
            .append(mode == Mode::Append);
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

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let names = fs::read_dir(folder)?.map(|entry| Ok(platform::name_text(entry?.file_name())));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    fn is_same(&self, first: &Path, second: &Path) -> bool {
        // Comparing the files means opening them, which for a pipe would wait.
        fs::canonicalize(first).is_ok_and(|path| fs::canonicalize(second).is_ok_and(|other| path == other))
            || first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
    }

    fn normalised(&self, path: &Path) -> PathBuf {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let clean = path_clean::clean(&path);
        // After a link, `..` is the folder above the link's target.
        let steps_back = |part: &&Path| part.components().next_back() == Some(Component::ParentDir);
        match path.ancestors().find(steps_back).filter(|part| !self.is_same(part, &path_clean::clean(part))) {
            Some(part) => fs::canonicalize(part)
                .ok()
                .zip(path.strip_prefix(part).ok())
                .map_or(clean, |(real, rest)| real.join(rest)),
            None => clean,
        }
    }

    fn create_temporary(&self, folder: &Path, prefix: &str, suffix: &str) -> io::Result<PathBuf> {
        Ok(tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile_in(folder)?.keep()?.1)
    }
}

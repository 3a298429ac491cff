//! Files in memory, laid over other files or over none. What lies below is read, and never changed.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::{Access, Change, Device, Files, Host, Mode, Obstacle, Status, name_text};

/// The most that the files of one layer hold together.
const MOST_BYTES: usize = 256 << 20;

/// Gives the time for a file that is written.
pub type Clock = Rc<dyn Fn() -> SystemTime>;

struct Content {
    bytes: RefCell<Vec<u8>>,
    /// The total of the layer.
    used: Rc<Cell<usize>>,
}

impl Drop for Content {
    fn drop(&mut self) {
        self.used.set(self.used.get() - self.bytes.get_mut().len());
    }
}

#[derive(Clone)]
struct Entry {
    /// `None` for a folder.
    content: Option<Rc<Content>>,
    permissions: u32,
    modified: SystemTime,
}

pub(super) struct Layer {
    below: Option<Rc<dyn Host>>,
    /// By absolute path, with links followed. `None` hides what is below.
    entries: RefCell<BTreeMap<PathBuf, Option<Entry>>>,
    /// The working folder, once it has been changed.
    folder: RefCell<Option<PathBuf>>,
    used: Rc<Cell<usize>>,
    clock: Clock,
}

impl Layer {
    pub fn new(below: Option<Rc<dyn Host>>, clock: Clock) -> Self {
        Self { below, entries: RefCell::default(), folder: RefCell::default(), used: Rc::default(), clock }
    }

    pub fn add_folder(&self, path: &Path) {
        self.put(path, Some(Entry { content: None, permissions: 0o755, modified: (self.clock)() }));
    }

    fn below(&self) -> io::Result<&dyn Files> {
        self.below.as_ref().map(|host| host.files()).ok_or_else(|| ErrorKind::NotFound.into())
    }

    /// The error for what only real files can do.
    fn refusal(&self) -> io::Error {
        if self.below.is_some() { Obstacle::Sandbox.into() } else { ErrorKind::Unsupported.into() }
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.working_folder().unwrap_or_default().join(path)
    }

    /// What this layer says of a path, if anything.
    fn own(&self, path: &Path) -> Option<io::Result<Entry>> {
        let entry = self.entries.borrow().get(&self.resolved(path))?.clone();
        Some(entry.ok_or_else(|| ErrorKind::NotFound.into()))
    }

    fn put(&self, path: &Path, entry: Option<Entry>) {
        let path = self.resolved(path);
        self.entries.borrow_mut().insert(path, entry);
    }

    /// Checks that a name can be added to its folder or taken from it.
    fn check_folder(&self, path: &Path) -> io::Result<()> {
        let path = self.resolved(path);
        let folder = path.parent().ok_or(ErrorKind::PermissionDenied)?;
        if !self.status(folder)?.is_folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.may_access(folder, Access::Write).then_some(()).ok_or_else(|| ErrorKind::PermissionDenied.into())
    }

    fn new_file(&self, permissions: u32) -> Entry {
        let content = Content { bytes: RefCell::default(), used: Rc::clone(&self.used) };
        Entry { content: Some(Rc::new(content)), permissions, modified: (self.clock)() }
    }

    /// The entry of something that exists, copied from below if need be.
    fn lifted(&self, path: &Path) -> io::Result<Entry> {
        self.own(path).unwrap_or_else(|| {
            let Status { is_file, is_folder, size, permissions, modified, .. } = self.status(path)?;
            let mut entry = Entry { modified, ..self.new_file(permissions) };
            if is_folder {
                entry.content = None;
            } else if !is_file || size > MOST_BYTES as u64 {
                return Err(self.refusal());
            } else {
                let mut bytes = Vec::new();
                self.below()?.open(&self.absolute(path), Mode::Read, 0)?.read_to_end(&mut bytes)?;
                self.device(&entry, Mode::Write)?.write(&bytes)?;
            }
            Ok(entry)
        })
    }

    fn device(&self, entry: &Entry, mode: Mode) -> io::Result<Box<dyn Device>> {
        let content = entry.content.clone().ok_or(ErrorKind::IsADirectory)?;
        let position = if mode == Mode::Append { content.bytes.borrow().len() } else { 0 };
        Ok(Box::new(OpenFile { content, position, appends: mode == Mode::Append, is_sandboxed: self.below.is_some() }))
    }
}

impl Files for Layer {
    fn status(&self, path: &Path) -> io::Result<Status> {
        let Some(entry) = self.own(path) else { return self.below()?.status(&self.absolute(path)) };
        let Entry { content, permissions, modified } = entry?;
        let (is_file, size) = (content.is_some(), content.map_or(0, |content| content.bytes.borrow().len() as u64));
        Ok(Status { is_file, is_folder: !is_file, size, permissions, accessed: modified, modified, changed: modified })
    }

    fn may_access(&self, path: &Path, how: Access) -> bool {
        match self.own(path) {
            Some(entry) => entry.is_ok_and(|entry| entry.permissions & 0o400 >> how as u32 != 0),
            None => self.below().is_ok_and(|below| below.may_access(&self.absolute(path), how)),
        }
    }

    fn link(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        self.below().ok()?.link(&self.absolute(path))
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        let path = self.absolute(path);
        self.below().map_or_else(|_| path_clean::clean(&path), |below| below.resolved(&path))
    }

    fn normalised(&self, path: &Path) -> PathBuf {
        self.below().map_or_else(|_| self.resolved(path), |below| below.normalised(&self.absolute(path)))
    }

    fn is_same(&self, first: &Path, second: &Path) -> bool {
        match (self.own(first), self.own(second)) {
            (None, None) => {
                self.below().is_ok_and(|below| below.is_same(&self.absolute(first), &self.absolute(second)))
            }
            (own, _) => own.is_some_and(|own| own.is_ok()) && self.resolved(first) == self.resolved(second),
        }
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        match (self.folder.borrow().clone(), self.below()) {
            (None, Ok(below)) => below.working_folder(),
            (own, _) => Ok(own.unwrap_or_else(|| "/".into())),
        }
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        if !self.status(folder)?.is_folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        let folder = self.resolved(folder);
        let mut names = BTreeSet::from_iter(self.below().and_then(|below| below.names_in(&folder)).unwrap_or_default());
        for (path, entry) in self.entries.borrow().iter().filter(|(path, _)| path.parent() == Some(&folder)) {
            let name = name_text(path.file_name().unwrap_or_default());
            _ = if entry.is_some() { names.insert(name) } else { names.remove(&name) };
        }
        Ok(names.into_iter().collect())
    }

    fn open(&self, path: &Path, mode: Mode, permissions: u32) -> io::Result<Box<dyn Device>> {
        let found = self.status(path);
        let is_special = found.as_ref().is_ok_and(|found| !found.is_file && !found.is_folder);
        if self.resolved(path) == Path::new("/dev/null") || (is_special && mode != Mode::Read) {
            return Ok(Box::new(super::device::Null));
        } else if is_special {
            // What is read from a pipe or a terminal is gone.
            return Err(self.refusal());
        } else if mode == Mode::Read {
            let Some(entry) = self.own(path) else { return self.below()?.open(&self.absolute(path), mode, 0) };
            return self.device(&entry?, mode);
        }
        let entry = match found {
            Ok(found) if found.is_folder => return Err(ErrorKind::IsADirectory.into()),
            Ok(_) if !self.may_access(path, Access::Write) => return Err(ErrorKind::PermissionDenied.into()),
            Ok(found) if mode == Mode::Write => self.new_file(found.permissions),
            Ok(_) => Entry { modified: (self.clock)(), ..self.lifted(path)? },
            Err(_) => self.check_folder(path).map(|()| self.new_file(permissions))?,
        };
        let device = self.device(&entry, mode);
        self.put(path, Some(entry));
        device
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        let found = self.status(path);
        let is_folder = found.as_ref().is_ok_and(|found| found.is_folder);
        match change {
            Change::Enter if is_folder => _ = self.folder.replace(Some(self.resolved(path))),
            Change::Enter => return found.and(Err(ErrorKind::NotADirectory.into())),
            _ if self.link(path).is_some() => return Err(self.refusal()),
            Change::MakeFolder if found.is_ok() => return Err(ErrorKind::AlreadyExists.into()),
            Change::MakeFolder => self.check_folder(path).map(|()| self.add_folder(path))?,
            Change::Remove if is_folder => return Err(ErrorKind::IsADirectory.into()),
            Change::RemoveFolder if !self.names_in(path)?.is_empty() => return Err(ErrorKind::DirectoryNotEmpty.into()),
            Change::Remove | Change::RemoveFolder => {
                found.and(self.check_folder(path)).map(|()| self.put(path, None))?
            }
            Change::RenameTo(new) if !is_folder && !self.is_folder(&new) && self.link(&new).is_none() => {
                let entry = self.lifted(path)?;
                self.check_folder(path).and(self.check_folder(&new))?;
                self.put(path, None);
                self.put(&new, Some(entry));
            }
            Change::Permissions(permissions) => self.put(path, Some(Entry { permissions, ..self.lifted(path)? })),
            Change::Times { modified, .. } => self.put(path, Some(Entry { modified, ..self.lifted(path)? })),
            Change::RenameTo(_) | Change::HardLinkTo(_) | Change::SymbolicLinkTo(_) => return Err(self.refusal()),
        }
        Ok(())
    }

    fn create_temporary(&self, folder: &Path, prefix: &str, suffix: &str) -> io::Result<PathBuf> {
        let names = (self.entries.borrow().len()..).map(|number| folder.join(format!("{prefix}{number}{suffix}")));
        let path = names.into_iter().find(|path| self.own(path).is_none() && self.status(path).is_err());
        let path = path.ok_or(ErrorKind::AlreadyExists)?;
        self.open(&path, Mode::Write, 0o600).map(|_| path)
    }
}

struct OpenFile {
    content: Rc<Content>,
    position: usize,
    appends: bool,
    is_sandboxed: bool,
}

impl Read for OpenFile {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let count = self.content.bytes.borrow().get(self.position..).unwrap_or_default().read(room)?;
        self.position += count;
        Ok(count)
    }
}

impl Device for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let length = self.content.bytes.borrow().len();
        let start = if self.appends { length } else { self.position };
        let end = start.saturating_add(bytes.len());
        self.set_length(end.max(length) as u64)?;
        self.content.bytes.borrow_mut()[start..end].copy_from_slice(bytes);
        self.position = end;
        Ok(())
    }

    fn can_seek(&self) -> bool {
        true
    }

    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let bytes = self.content.bytes.borrow();
        let mut cursor = io::Cursor::new(&bytes[..]);
        cursor.set_position(self.position as u64);
        let offset = cursor.seek(target)?;
        self.position = usize::try_from(offset).unwrap_or(usize::MAX);
        Ok(offset)
    }

    fn set_length(&mut self, length: u64) -> io::Result<()> {
        let (mut bytes, used) = (self.content.bytes.borrow_mut(), &self.content.used);
        let others = used.get() - bytes.len();
        if length > (MOST_BYTES - others) as u64 {
            return Err(if self.is_sandboxed { Obstacle::Sandbox.into() } else { ErrorKind::StorageFull.into() });
        }
        bytes.resize(length as usize, 0);
        used.set(others + bytes.len());
        Ok(())
    }
}

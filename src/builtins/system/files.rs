//! Asking about files and directories, and changing them.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::time::{seconds_of, stamp_of};
use crate::atom::known;
use crate::builtins::io::stream::text_of;
use crate::builtins::io::stream::{on, output_stream};
use crate::builtins::io::write::{append_term, canonical_options};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::host::{self, Access, Change, Files, Obstacle, Status};
use crate::stream::cause;
use crate::term::{Cell, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("exists_file(+File)", "File exists and is a regular file.", |m| {
        let [file] = m.args();
        Ok(m.host.files().is_file(&file_path(m, file)?))
    }),
    Builtin::new("exists_directory(+Directory)", "Directory exists and is a directory.", |m| {
        let [directory] = m.args();
        Ok(m.host.files().is_folder(&file_path(m, directory)?))
    }),
    Builtin::new(
        "access_file(+File, +Mode)",
        "File can be used to `read`, `write`, `append` or `execute`, or does `exist`.",
        |m| {
            let [file, mode] = m.args();
            let name = file_name(m, file)?;
            let path = &host::native(&name);
            Ok(match m.heap.atoms.name(m.heap.atom(mode)?) {
                "none" => true,
                "exist" => m.host.files().status(path).is_ok(),
                "read" => m.host.files().may_access(path, Access::Read),
                "execute" => m.host.files().may_access(path, Access::Execute),
                "search" => m.host.files().is_folder(path) && m.host.files().may_access(path, Access::Execute),
                "write" | "append" | "update" if m.host.files().status(path).is_ok() => {
                    m.host.files().may_access(path, Access::Write)
                }
                "write" | "append" | "update" => {
                    m.host.files().may_access(&host::native(directory_of(&name)), Access::Write)
                }
                _ => return Err(Error::domain("io_mode", mode).at(mode)),
            })
        },
    ),
    Builtin::new("size_file(+File, -Bytes)", "Bytes is the size of File.", |m| {
        let [file, bytes] = m.args();
        let size = inspect(m, file, |files, path| files.status(path))?.size;
        m.unify(bytes, size)
    }),
    Builtin::new(
        "$append_entry(+Stream, +File, ?Start, +Entry)",
        "Writes Entry as a line, at once. Fails if Stream is closed, or File is not Start bytes and what Stream wrote.",
        |m| {
            let [stream, file, start, entry] = m.args();
            let Ok(stream) = output_stream(m, stream) else { return Ok(false) };
            if let Some(start) = start.as_small() {
                let size = m.host.files().status(&file_path(m, file)?).ok().map(|status| status.size);
                if size != m.streams.position(stream).map(|position| start as u64 + position.bytes) {
                    return Ok(false);
                }
            }
            let mut line = String::with_capacity(64);
            append_term(m, entry, canonical_options(&m.heap, entry), &mut line)?;
            line.push_str(".\n");
            let written = m.streams.write(stream, &line).and_then(|()| m.streams.flush(stream));
            written.inspect_err(|_| _ = m.streams.close(stream)).map_err(on(stream)).map(|()| true)
        },
    ),
    Builtin::new("time_file(+File, -Stamp)", "Stamp is when File was last changed.", |m| {
        let [file, stamp] = m.args();
        let time = inspect(m, file, |files, path| files.status(path))?.modified;
        m.unify(stamp, stamp_of(time))
    }),
    Builtin::new("same_file(+File1, +File2)", "The two names lead to one file.", |m| {
        let [first, second] = m.args();
        let (first, second) = (file_path(m, first)?, file_path(m, second)?);
        Ok(first == second || m.host.files().is_same(&first, &second))
    }),
    Builtin::new(
        "read_link(+File, -Link, -Target)",
        "File is a symbolic link that says Link and ends at Target.",
        |m| {
            let [file, link, target] = m.args();
            let Some((text, end)) = m.host.files().link(&file_path(m, file)?) else { return Ok(false) };
            Ok(m.unify(link, &*host::name_text(text))? && m.unify(target, &*host::name_text(end))?)
        },
    ),
    Builtin::new(
        "directory_files(+Directory, -Names)",
        "Names are the entries of Directory, with `.` and `..`.",
        |m| {
            let [directory, names] = m.args();
            let entries = inspect(m, directory, |files, path| files.names_in(path))?;
            let all = [".", ".."].into_iter().chain(entries.iter().map(String::as_str));
            let list = m.heap.map_to_list(all, |heap, name| heap.make(name));
            m.unify(names, list)
        },
    ),
    Builtin::new("working_directory(-Old, +New)", "Old is the working directory, which becomes New.", |m| {
        let [old, new] = m.args();
        let current = working_directory(m)?;
        if !m.unify(old, &*current)? {
            return Ok(false);
        }
        let target = file_name(m, new)?;
        if target.is_empty() || target == current {
            return Ok(true);
        }
        change(m, new, "chdir", "directory", Change::Enter)
    }),
    Builtin::new("delete_file(+File)", "Deletes File.", |m| {
        let [file] = m.args();
        change(m, file, "delete", "file", Change::Remove)
    }),
    Builtin::new("rename_file(+Old, +New)", "Renames a file or a directory.", |m| {
        let [old, new] = m.args();
        let new = file_path(m, new)?;
        change(m, old, "rename", "file", Change::RenameTo(new))
    }),
    Builtin::new("make_directory(+Directory)", "Creates Directory.", |m| {
        let [directory] = m.args();
        change(m, directory, "create", "directory", Change::MakeFolder)
    }),
    Builtin::new("delete_directory(+Directory)", "Deletes Directory, which must be empty.", |m| {
        let [directory] = m.args();
        change(m, directory, "delete", "directory", Change::RemoveFolder)
    }),
    Builtin::new("link_file(+Target, +Link, +Type)", "Makes Link a `hard` or `symbolic` link to Target.", |m| {
        let [target, link, kind] = m.args();
        let target = file_path(m, target)?;
        match m.heap.atoms.name(m.heap.atom(kind)?) {
            "hard" => change(m, link, "create", "file", Change::HardLinkTo(target)),
            "symbolic" => change(m, link, "create", "file", Change::SymbolicLinkTo(target)),
            _ => Err(Error::domain("link_type", kind).at(kind)),
        }
    })
    .in_library("filesex"),
    Builtin::new(
        "$change_mode(+File, +Keep, +Add)",
        "Masks the permission bits with Keep, then sets those in Add.",
        |m| {
            let [file, keep, add] = m.args();
            let (keep, add) = (m.heap.int(keep)? as u32, m.heap.int(add)? as u32);
            let bits = inspect(m, file, |files, path| files.status(path))?.permissions & keep | add;
            change(m, file, "chmod", "file", Change::Permissions(bits & 0o7777))
        },
    ),
    Builtin::new("$copy_permissions(+From, +To)", "Gives To the permissions of From, if that exists.", |m| {
        let [from, to] = m.args();
        let Ok(Status { permissions, .. }) = m.host.files().status(&file_path(m, from)?) else { return Ok(true) };
        change(m, to, "chmod", "file", Change::Permissions(permissions))
    }),
    Builtin::new(
        "$file_times(+File, -Accessed, -Modified, -Changed)",
        "When File was last read, written and changed.",
        |m| {
            let [file, accessed, modified, changed] = m.args();
            let found = inspect(m, file, |files, path| files.status(path))?;
            let times = [found.accessed, found.modified, found.changed].map(stamp_of);
            Ok(m.unify(accessed, times[0])? && m.unify(modified, times[1])? && m.unify(changed, times[2])?)
        },
    ),
    Builtin::new("$set_file_times(+File, +Accessed, +Modified)", "Sets when File was last read and changed.", |m| {
        let [file, accessed, modified] = m.args();
        let time = |stamp| {
            let seconds = seconds_of(m, stamp)?;
            let shift = if seconds < 0.0 { SystemTime::checked_sub } else { SystemTime::checked_add };
            Duration::try_from_secs_f64(seconds.abs())
                .ok()
                .and_then(|since| shift(&SystemTime::UNIX_EPOCH, since))
                .ok_or_else(|| Error::domain("time", stamp))
        };
        let times = Change::Times { accessed: time(accessed)?, modified: time(modified)? };
        change(m, file, "set_time", "file", times)
    }),
];

/// A file name: text, or segments joined by `/`, as in `data/'day1.txt'`.
pub fn file_name(m: &Machine, file: Cell) -> Result<String> {
    const MAX_SEGMENTS: usize = 4096;
    let (mut segments, mut rest) = (Vec::new(), file);
    while let Some([parent, last]) = m.heap.args_of(rest, known::SLASH).filter(|_| segments.len() < MAX_SEGMENTS) {
        segments.push(last);
        rest = parent;
    }
    segments.push(rest);
    let segment = |cell| match m.heap.view(cell) {
        View::Compound(_) if !m.heap.is_list(cell) => Err(Error::wrong_type("text", file).at(file)),
        _ => text_of(m, cell),
    };
    let name = segments.into_iter().rev().map(segment).collect::<Result<Vec<_>>>()?.join("/");
    if name.contains('\0') {
        return Err(Error::domain("file_name", file).with_message("it has a NUL character").at(file));
    }
    Ok(name)
}

/// The path of a file that is about to be used. A sandbox refuses one whose output it has dropped.
pub(super) fn file_path(m: &Machine, file: Cell) -> Result<PathBuf> {
    let path = host::native(&file_name(m, file)?);
    let is_silenced = m.streams.silenced_files().any(|name| m.host.files().is_same(&host::native(name), &path));
    if is_silenced { Err(Error::aborted()) } else { Ok(path) }
}

/// The error for what the system said when asked to do `action` to `file`, which is a `kind` of thing.
pub fn file_error(error: &io::Error, action: &'static str, kind: &'static str, file: Cell) -> Error {
    use io::ErrorKind::*;
    match error.kind() {
        _ if Obstacle::of(error).is_some() => return Error::aborted(),
        _ if host::is_out_of_files(error) => Error::resource("max_files"),
        NotFound | NotADirectory | IsADirectory | AlreadyExists => Error::existence(kind, file),
        InvalidFilename => Error::representation("max_path_length"),
        InvalidInput => Error::domain("file_name", file),
        _ => Error::permission(action, kind, file),
    }
    .with_message(cause(error))
    .at(file)
}

fn inspect<T>(m: &Machine, file: Cell, look: impl FnOnce(&dyn Files, &Path) -> io::Result<T>) -> Result<T> {
    look(m.host.files(), &file_path(m, file)?).map_err(|error| file_error(&error, "access", "file", file))
}

fn change(m: &Machine, file: Cell, action: &'static str, kind: &'static str, change: Change) -> Result<bool> {
    let path = file_path(m, file)?;
    m.host.files().change(&path, change).map_err(|error| file_error(&error, action, kind, file))?;
    Ok(true)
}

/// The working directory, with a `/` at its end.
pub fn working_directory(m: &Machine) -> Result<String> {
    let directory = m
        .host
        .files()
        .working_folder()
        .map_err(|error| Error::existence("directory", ".").with_message(cause(&error)))?;
    Ok(format!("{}/", host::name_text(directory).trim_end_matches('/')))
}

pub fn directory_of(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/').map(|(directory, _)| directory.trim_end_matches('/')) {
        Some(directory) if !directory.is_empty() => directory,
        _ if path.starts_with('/') => "/",
        _ => ".",
    }
}

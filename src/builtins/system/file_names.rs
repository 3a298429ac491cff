//! Taking file names apart, putting them together, and matching them with patterns.

use std::path::PathBuf;
use std::rc::Rc;

use glob::{MatchOptions, Pattern};

use super::files::{directory_of, file_error, file_name, working_directory};
use super::shell::environment_variable;
use crate::atom::known;
use crate::builtins::flags::flag;
use crate::builtins::io::stream::text_of;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};
use crate::host::{self, Change, Files, Host};
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("file_base_name(+Path, -Name)", "Name is the last part of Path.", |m| {
        let [path, name] = m.args();
        let path = file_name(m, path)?;
        let base = path.trim_end_matches('/').rsplit('/').next().filter(|base| !base.is_empty());
        m.unify(name, base.unwrap_or(if path.is_empty() { "" } else { "/" }))
    }),
    Builtin::new("file_directory_name(+Path, -Directory)", "Directory is Path without its last part.", |m| {
        let [path, directory] = m.args();
        let path = file_name(m, path)?;
        m.unify(directory, directory_of(&path))
    }),
    Builtin::new("file_name_extension(?Base, ?Extension, ?Name)", "Name is Base, a dot and Extension.", |m| {
        let [base, extension, name] = m.args();
        if name.is_var() {
            let (base, extension) = (text_of(m, base)?, text_of(m, extension)?);
            let extension = extension.strip_prefix('.').unwrap_or(&extension);
            let is_whole = extension.is_empty() || split_extension(&base).1 == extension;
            return m.unify(name, &*if is_whole { base } else { format!("{base}.{extension}") });
        }
        let name = text_of(m, name)?;
        let (stem, found) = split_extension(&name);
        let fits = if extension.is_var() {
            m.unify(extension, found)?
        } else {
            text_of(m, extension)?.trim_start_matches('.') == found
        };
        Ok(fits && if base.is_var() { m.unify(base, stem)? } else { text_of(m, base)? == stem })
    }),
    Builtin::new("is_absolute_file_name(@Path)", "Path does not depend on the working directory.", |m| {
        let [path] = m.args();
        Ok(!path.is_compound() && text_of(m, path).is_ok_and(|path| path.starts_with('/') || path.contains("://")))
    }),
    Builtin::new("prolog_to_os_filename(?Path, ?Native)", "Native is Path as the operating system writes it.", |m| {
        let [path, native] = m.args();
        let (known, other) = if path.is_var() { (native, path) } else { (path, native) };
        let name = file_name(m, known)?;
        m.unify(other, &*name)
    }),
    Builtin::new("$absolute_path(+Path, +Directory, -Absolute)", "Absolute is Path, seen from Directory.", |m| {
        let [path, directory, absolute] = m.args();
        let mut path = file_name(m, path)?;
        for parent in [file_name(m, directory)?, working_directory(m)?] {
            if !path.starts_with('/') {
                path = if path.is_empty() { parent } else { format!("{parent}/{path}") };
            }
        }
        let clean = host::name_text(m.host.files().normalised(&host::native(&path)));
        m.unify(absolute, &*if path.ends_with('/') && !clean.ends_with('/') { clean + "/" } else { clean })
    }),
    Builtin::new(
        "expand_file_name(+Pattern, -Files)",
        "Files match Pattern, which may use `*`, `?`, `[]`, `{,}`, `~` and `$VAR`.",
        |m| {
            let [pattern, files] = m.args();
            let pattern = file_name(m, pattern)?;
            let pattern = expand_variables(m, &pattern)?;
            let mut names = Vec::new();
            if pattern.contains(['*', '?', '[', '{']) {
                for choice in alternatives(&pattern)? {
                    names.extend(
                        matching_paths(m.host.files(), &choice)
                            .map_err(|_| Error::domain("pattern", pattern.clone()))?,
                    );
                }
                names.sort();
                names.dedup();
            } else {
                names.push(pattern);
            }
            let list = m.heap.map_to_list(&names, |heap, name| heap.make(name.as_str()));
            m.unify(files, list)
        },
    ),
    Builtin::new(
        "wildcard_match(+Pattern, +Text)",
        "Text matches Pattern, which may use `*`, `?`, `[]` and `{,}`.",
        |m| {
            let [pattern, text] = m.args();
            let text = text_of(m, text)?;
            for choice in alternatives(&text_of(m, pattern)?)? {
                if Pattern::new(&choice).map_err(|_| Error::domain("pattern", pattern))?.matches(&text) {
                    return Ok(true);
                }
            }
            Ok(false)
        },
    ),
    Builtin::new("tmp_file(+Base, -File)", "File is a new name for a temporary file, which is deleted at exit.", |m| {
        let [base, file] = m.args();
        let path = temporary_file(m, &format!("hopple_{}_", text_of(m, base)?), "")?;
        // Only the name is wanted, which may become that of a directory.
        let _ = m.host.files().change(&path, Change::Remove);
        m.unify(file, &*host::name_text(path))
    }),
    Builtin::new("$tmp_file(+Extension, -File)", "Creates a private temporary file, which is deleted at exit.", |m| {
        let [extension, file] = m.args();
        let text = text_of(m, extension)?;
        let path = temporary_file(m, "hopple_", &if text.is_empty() { text } else { format!(".{text}") })?;
        m.unify(file, &*host::name_text(path))
    }),
];

/// The temporary files that have been named.
#[derive(Default)]
struct Temporary(Vec<(Rc<dyn Host>, PathBuf)>);

impl Extension for Temporary {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(Self::default()))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // Most names were never used, or their files are gone already.
        self.0.iter().for_each(|(host, path)| drop(host.files().change(path, Change::Remove)));
    }
}

/// Creates a file in the folder that the flag `tmp_dir` names.
fn temporary_file(m: &mut Machine, prefix: &str, suffix: &str) -> Result<PathBuf> {
    let folder = flag(m, "tmp_dir", known::USER).unwrap_or(Cell::NIL);
    let [prefix, suffix] = [prefix, suffix].map(|part| part.replace('/', "_"));
    let path = m
        .host
        .files()
        .create_temporary(&host::native(&file_name(m, folder)?), &prefix, &suffix)
        .map_err(|error| file_error(&error, "create", "directory", folder))?;
    let host = Rc::clone(&m.host);
    m.state::<Temporary>().0.push((host, path.clone()));
    Ok(path)
}

pub fn remove_temporary_files(m: &mut Machine) {
    *m.state() = Temporary::default();
}

fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((name, ""))
}

/// Replaces a leading `~` and each `$NAME`.
fn expand_variables(m: &mut Machine, name: &str) -> Result<String> {
    let home = environment_variable(m, "HOME");
    let value = |variable: &str| environment_variable(m, variable).map(Some).ok_or(());
    let expanded = shellexpand::full_with_context(name, || home, value);
    expanded.map(String::from).map_err(|error| Error::existence("environment_variable", error.var_name))
}

/// The existing paths that match a pattern without braces. Only a dot matches the dot that starts a name.
fn matching_paths(files: &dyn Files, pattern: &str) -> Result<Vec<String>, glob::PatternError> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut paths = vec![String::new()];
    for piece in pattern.split_inclusive('/') {
        let part = piece.trim_end_matches('/');
        if !part.contains(['*', '?', '[']) {
            paths.iter_mut().for_each(|path| *path += piece);
            continue;
        }
        let (matcher, slash) = (Pattern::new(part)?, &piece[part.len()..]);
        for folder in std::mem::take(&mut paths) {
            let names = files.names_in(&host::native(&format!("{folder}."))).unwrap_or_default();
            let matching = names.iter().filter(|name| matcher.matches_with(name, options));
            paths.extend(matching.map(|name| format!("{folder}{name}{slash}")));
        }
    }
    paths.retain(|path| files.status(&host::native(path)).is_ok() || files.link(&host::native(path)).is_some());
    Ok(paths)
}

/// The patterns without braces that a pattern stands for.
fn alternatives(pattern: &str) -> Result<Vec<String>> {
    const MAX_BYTES: usize = 1 << 20;
    let (mut pending, mut done, mut bytes) = (vec![pattern.to_owned()], Vec::new(), 0);
    while let Some(mut pattern) = pending.pop() {
        let innermost = pattern.split_once('}').and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
        if let Some(((before, choices), after)) = innermost {
            for choice in choices.split(',') {
                bytes += pattern.len();
                if bytes > MAX_BYTES {
                    return Err(Error::representation("max_path_length"));
                }
                pending.push(format!("{before}{choice}{after}"));
            }
        } else {
            // To the matcher, two stars would mean any depth of directories.
            while pattern.contains("**") {
                pattern = pattern.replace("**", "*");
            }
            done.push(pattern);
        }
    }
    Ok(done)
}

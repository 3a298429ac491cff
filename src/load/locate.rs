//! Finds what a file specification such as `puzzle`, `'days/one.pl'` or `library(lists)` names.

use std::path::{Path, PathBuf};

use super::path::path_text;
use super::prelude::{self, Library};
use crate::error::{Error, Result};
use crate::host::{self, Host};
use crate::term::{Cell, Heap};

/// Libraries of SWI-Prolog, or their folders, for features that Hopple leaves out.
const OUT_OF_SCOPE: &[(&str, &[&str])] = &[
    ("threads", &["thread_pool", "threadutil"]),
    ("foreign code", &["shlib", "jpl", "janus", "pce", "odbc"]),
    ("HTTP", &["http", "socket", "ssl"]),
    ("CHR", &["chr"]),
    ("well-founded semantics", &["wfs"]),
    ("packs", &["prolog_pack"]),
    ("quasi quotations", &["quasi_quotations"]),
];

pub(super) enum Located {
    Library(&'static Library),
    File(PathBuf),
}

/// A relative name is looked for beside the file that is being loaded, then in the working folder.
pub(super) fn locate(host: &dyn Host, heap: &Heap, spec: Cell, loading: Option<&Path>) -> Result<Located> {
    let missing = || Error::existence("source_sink", spec).at(spec);
    if let Some([name]) = heap.args_named(spec, "library") {
        let name = path_text(heap, name)?;
        let found = prelude::find(&name).or_else(|| prelude::find(name.strip_prefix("clp/")?));
        return found.map(Located::Library).ok_or_else(|| {
            let first = name.split('/').next().unwrap_or(&name);
            match OUT_OF_SCOPE.iter().find(|feature| feature.1.contains(&first)) {
                Some((feature, _)) => {
                    missing().with_help(format!("Hopple leaves out {feature}: that is out of its scope"))
                }
                None => missing(),
            }
        });
    }
    if heap.as_compound(spec).is_some_and(|alias| alias.arity == 1) {
        return Err(missing());
    }
    let name = path_text(heap, spec)?;
    let name = shellexpand::tilde_with_context(&name, || host.variable("HOME"));
    let folders = loading.and_then(Path::parent).into_iter().chain([Path::new("")]);
    let candidates: Vec<PathBuf> = folders
        .flat_map(|folder| [".pl", ".prolog", ""].map(|ending| folder.join(host::native(&format!("{name}{ending}")))))
        .collect();
    match candidates.iter().find(|path| host.files().status(path).is_ok_and(|status| !status.is_folder)) {
        Some(path) => Ok(Located::File(host.files().normalised(path))),
        None if candidates.iter().any(|path| host.files().is_folder(path)) => {
            Err(missing().with_message("it is a folder, not a file"))
        }
        None => Err(missing()),
    }
}

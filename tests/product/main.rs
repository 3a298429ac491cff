//! Tests of the product as a whole: its Rust interface, its manual, its coverage and the shape of its code.

mod api;
mod layout;
mod pausing;
mod reference;
#[cfg(unix)]
mod transcripts;
mod usage;

use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The path from the root, and the text, of each file under `folder` that has this extension.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let pattern = format!("{}/{folder}/**/*.{extension}", glob::Pattern::escape(root().to_str().unwrap()));
    let paths = glob::glob(&pattern).unwrap().map(Result::unwrap);
    let found: Vec<_> = paths.map(|path| (path.strip_prefix(root()).unwrap().to_owned(), read(&path))).collect();
    assert!(!found.is_empty(), "nothing matches {pattern}");
    found
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap().replace("\r\n", "\n")
}

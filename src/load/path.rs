//! The text of a file specification.

use crate::atom::known;
use crate::error::Result;
use crate::term::{Cell, Heap};

/// The text of a path written as text or as `a/b/c`.
pub fn path_text(heap: &Heap, mut path: Cell) -> Result<String> {
    let mut parts = Vec::new();
    while let Some([folder, last]) = heap.args_of(path, known::SLASH).filter(|_| parts.len() < 256) {
        parts.push(heap.atomic_text(last, "file_path")?.to_string());
        path = folder;
    }
    parts.push(heap.atomic_text(path, "file_path")?.to_string());
    parts.reverse();
    Ok(parts.join("/"))
}

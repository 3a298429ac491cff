//! The predicates written in Rust, one file for each topic. To add one, add an entry to its topic's table.

use crate::engine::Builtin;

/// Declares the topics, and gathers their tables.
macro_rules! topics {
    ($($topic:ident,)*) => {
        $(pub mod $topic;)*

        pub fn all() -> impl Iterator<Item = &'static Builtin> {
            const TABLES: &[&[Builtin]] = &[$($topic::BUILTINS),*];
            TABLES.iter().copied().flatten()
        }
    };
}

topics! {
    arithmetic,
    char_io,
    chars,
    file_names,
    files,
    format,
    os,
    random,
    statistics,
    stream,
    stream_open,
    stream_properties,
    stream_text,
    text,
    text_join,
    text_parts,
    time,
}

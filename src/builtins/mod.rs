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
    chars,
    format,
    random,
    stream,
    text,
    text_join,
    text_parts,
}

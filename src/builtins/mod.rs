//! The predicates written in Rust, one file for each topic. To add one, add an entry to its topic's table.

pub mod clpfd;
mod read_layout;
mod variant;

use crate::engine::Builtin;

/// Declares the topics, and gathers their tables.
macro_rules! topics {
    ($($topic:ident,)*) => {
        $(pub mod $topic;)*

        pub fn all() -> impl Iterator<Item = &'static Builtin> {
            const TABLES: &[&[Builtin]] = &[$($topic::BUILTINS),*];
            TABLES.iter().chain(clpfd::TABLES).copied().flatten()
        }
    };
}

topics! {
    arithmetic,
    assoc,
    attributes,
    char_io,
    chars,
    compare,
    control,
    database,
    declarations,
    digest,
    explain,
    explain_sandbox,
    explain_tree,
    file_names,
    files,
    flags,
    format,
    globals,
    grammar,
    lambda,
    lists,
    messages,
    operators,
    os,
    predicates,
    process,
    random,
    read,
    records,
    residue,
    solutions,
    sort,
    statistics,
    stream,
    stream_open,
    stream_properties,
    stream_text,
    tabling,
    terms,
    text,
    text_join,
    text_parts,
    time,
    tries,
    write,
}

//! The predicates written in Rust, a folder for each topic. To add one, add an entry to a table there.

pub mod clpfd;
pub mod control;
pub mod database;
pub mod dicts;
pub mod flags;
mod format;
pub mod io;
mod numbers;
mod regex;
pub mod system;
mod tabling;
mod terms;
mod text;

use crate::engine::Builtin;

const TOPICS: &[&[&[Builtin]]] = &[
    clpfd::TABLES,
    control::TABLES,
    database::TABLES,
    dicts::TABLES,
    &[flags::BUILTINS],
    &[format::BUILTINS],
    io::TABLES,
    numbers::TABLES,
    &[regex::BUILTINS],
    system::TABLES,
    &[tabling::BUILTINS],
    terms::TABLES,
    text::TABLES,
];

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().copied().flatten().copied().flatten()
}

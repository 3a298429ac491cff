//! The world outside: files, processes, the environment and the clock.

pub mod file_names;
pub mod files;
mod open;
pub mod process;
mod shell;
mod statistics;
mod time;
mod waiting;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[
    file_names::BUILTINS,
    files::BUILTINS,
    open::BUILTINS,
    process::BUILTINS,
    shell::BUILTINS,
    statistics::BUILTINS,
    time::BUILTINS,
];

//! Streams, and reading and writing characters, text and terms on them.

mod char_io;
pub mod encoding;
mod lines;
mod messages;
pub mod operators;
pub mod properties;
pub mod read;
mod read_layout;
pub mod stream;
pub mod write;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[
    char_io::BUILTINS,
    lines::BUILTINS,
    messages::BUILTINS,
    operators::BUILTINS,
    properties::BUILTINS,
    read::BUILTINS,
    stream::BUILTINS,
    write::BUILTINS,
];

//! Atoms, strings and characters.

mod chars;
mod convert;
mod digest;
mod join;
mod parts;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] =
    &[chars::BUILTINS, convert::BUILTINS, digest::BUILTINS, join::BUILTINS, parts::BUILTINS];

//! Dicts: their predicates, and the functional notation `Dict.key`. `term::dict` has their layout.

pub mod notation;
mod predicates;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[notation::BUILTINS, predicates::BUILTINS];

//! Inspecting, building, comparing and sorting terms, and their attributes.

mod assoc;
mod attributes;
mod compare;
mod lists;
pub mod sort;
pub mod structure;
pub mod variant;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] =
    &[assoc::BUILTINS, attributes::BUILTINS, compare::BUILTINS, lists::BUILTINS, sort::BUILTINS, structure::BUILTINS];

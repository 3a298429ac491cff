//! What a program stores: clauses and their declarations, records, global variables and tries.

mod chains;
pub mod clauses;
pub mod declarations;
mod globals;
pub mod predicates;
mod records;
mod tries;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[
    clauses::BUILTINS,
    declarations::BUILTINS,
    globals::BUILTINS,
    predicates::BUILTINS,
    records::BUILTINS,
    tries::BUILTINS,
];

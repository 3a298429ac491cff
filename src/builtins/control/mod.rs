//! Calling goals: control, lambdas, grammar bodies and collecting solutions.

mod determinism;
mod goals;
pub mod grammar;
mod lambda;
mod limits;
mod solutions;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[
    determinism::BUILTINS,
    goals::BUILTINS,
    grammar::BUILTINS,
    lambda::BUILTINS,
    limits::BUILTINS,
    solutions::BUILTINS,
];

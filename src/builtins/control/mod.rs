//! Calling goals: control, lambdas, grammar bodies and collecting solutions.

mod goals;
pub mod grammar;
mod lambda;
mod solutions;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[goals::BUILTINS, grammar::BUILTINS, lambda::BUILTINS, solutions::BUILTINS];

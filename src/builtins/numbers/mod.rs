//! Arithmetic and random numbers.

mod arithmetic;
mod random;

use crate::engine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[arithmetic::BUILTINS, random::BUILTINS];

//! What `why`, the tracer and the search tree need from Rust: source places, comments, the sandbox and a picture.
//!
//! The reasoning is in Prolog, in `prelude/explain/`, over the program's own clauses. Nothing here runs unless one of
//! those tools is in use.

mod comments;
mod drawing;
pub mod earlier;
mod fold;
mod places;
mod program;
mod sandbox;
mod show;
mod svg;
mod tree;

pub use places::Queries;

use crate::engine::Builtin;

pub const TABLES: &[&[Builtin]] = &[drawing::BUILTINS, program::BUILTINS, sandbox::BUILTINS];

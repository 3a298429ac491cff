//! What `why`, the tracer and the search tree need from Rust: source places, comments, a sandbox and a picture.
//!
//! The reasoning is in Prolog, in `prelude/system/why*.pl`, over the program's own clauses. Nothing here runs unless
//! one of those tools is in use.

mod comments;
mod places;
mod sandbox;
mod show;
mod svg;
mod tree;

pub use comments::Comment;
pub use places::{Place, Places, Queries, place_clause, place_query};
pub use sandbox::{Budget, Sandbox, Stop};
pub use show::show_term;
pub use tree::{NodeKind, Tree};

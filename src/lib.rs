//! Hopple: a Prolog interpreter with a native constraint solver. Its language is SWI-Prolog's.
//!
//! ```
//! use hopple::{Machine, Term};
//!
//! let mut machine = Machine::new();
//! let diagnostics = machine.consult_text("split.pl", "split(List, Front) :- append(Front, [_|_], List).")?;
//! assert!(diagnostics.is_empty());
//!
//! let mut fronts = Vec::new();
//! for answer in machine.query_with("split(List, Front)", [("List", Term::list([1, 2, 3]))])? {
//!     fronts.push(answer?.get::<Vec<i64>>("Front")?);
//! }
//! assert_eq!(fronts, [vec![], vec![1], vec![1, 2]]);
//! # Ok::<(), hopple::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Limit memory | [`Machine::with_memory_limit`] |
//! | Load a program | [`Machine::consult_text`], [`Machine::consult_file`] |
//! | Run a query, and pass it values | [`Machine::query`], [`Machine::query_with`] |
//! | Read an answer | [`Answer::get`], [`Term`], [`FromTerm`] |
//! | Define a predicate in Rust | [`Machine::define`] |
//! | Run a query a little at a time | [`Machine::start`], [`Machine::resume`] |
//! | Ask why a query holds or fails | [`Machine::explain`], [`Machine::start_tool`] |
//! | Offer help and completion | [`Machine::reference`] |
//! | Keep a program from the outside world | [`Machine::in_memory`] |
//! | Capture output | [`Machine::capture_output`] |
//! | Stop a query | Drop its [`Answers`], or use an [`Interrupter`] from another thread |
//!
//! Every failure is an [`Error`], and so is `halt/0`, which does not end the process. `examples/embed.rs` uses all of this.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Some of the crate is there only for the command, whose build is the one that finds what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod arith;
mod atom;
mod builtins;
#[cfg(feature = "cli")]
mod cli;
mod db;
mod diagnostics;
mod encoding;
mod engine;
mod error;
mod explain;
mod fd;
#[cfg(fuzzing)]
pub mod fuzzing;
mod help;
mod host;
mod load;
mod number;
mod profile;
mod query;
#[cfg(feature = "cli")]
mod repl;
mod source;
mod stream;
mod syntax;
mod term;
mod text;

pub use api::{
    Answer, Answers, Diagnostic, Edit, Error, Explanation, FromTerm, Interrupter, Machine, Result, Step, Term, Tool,
    Topic,
};

/// Runs the `hopple` command with the arguments of this process, and gives its exit status.
#[cfg(feature = "cli")]
pub fn run_command_line() -> i32 {
    cli::run()
}

//! Hopple: a small Prolog interpreter with a native constraint solver.

#![forbid(unsafe_code)]

mod arith;
mod atom;
mod builtins;
mod cli;
mod db;
mod diagnostics;
mod engine;
mod error;
mod explain;
mod fd;
#[cfg(fuzzing)]
pub mod fuzzing;
mod load;
mod number;
mod os;
mod repl;
mod source;
mod stream;
mod syntax;
mod term;
mod text;

/// Runs the `hopple` command with the arguments of this process, and gives its exit status.
pub fn run_command_line() -> i32 {
    cli::run()
}

//! Hopple: a small Prolog interpreter with a native constraint solver.

#![forbid(unsafe_code)]

mod arith;
mod atom;
mod builtins;
mod db;
mod diagnostics;
mod engine;
mod error;
mod fd;
mod number;
mod os;
mod source;
mod stream;
mod syntax;
mod term;
mod text;

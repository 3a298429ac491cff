//! Hopple: a small Prolog interpreter with a native constraint solver.

#![forbid(unsafe_code)]

mod arith;
mod atom;
mod error;
mod number;
mod os;
mod stream;
mod term;

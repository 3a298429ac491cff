//! An owned term as text.

use std::fmt;

use super::Term;
use super::transfer::Import;
use crate::syntax::{Ops, WriteOptions, write_term};
use crate::term::Heap;

/// The most text that displaying a term gives. Shared parts can make the whole of it astronomically long.
const LONGEST_TEXT: usize = 1 << 26;

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut heap, mut text) = (Heap::new(), String::new());
        let (ops, cell) = (Ops::new(&mut heap.atoms), Import::default().cell(&mut heap, self));
        let options = WriteOptions { max_bytes: LONGEST_TEXT, ..WriteOptions::writeq() };
        if write_term(&heap, &ops, cell, &options, &mut text).is_err() {
            text += "...";
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

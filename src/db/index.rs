//! Hash indexes over a predicate's clauses, on any arguments and on parts of them.
//!
//! An index threads the clauses into singly linked chains: one for each key, and an open one for the clauses that have
//! a variable where the index looks. Links are only ever added, so a scan in progress is never disturbed.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::block::Block;
use super::paths::{Head, Path};
use super::source::Source;

/// Ends a chain.
pub(super) const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub first: u32,
    last: u32,
    pub length: u32,
}

impl Chain {
    pub const EMPTY: Self = Self { first: END, last: END, length: 0 };

    /// Drops dead clauses from the front. Scans in progress are already past it, and new ones do not see the dead.
    #[inline]
    pub fn trim(&mut self, next: &[u32], is_dead: impl Fn(u32) -> bool) -> Self {
        while self.first != END && is_dead(self.first) {
            self.first = next[self.first as usize];
            self.length -= 1;
        }
        *self
    }
}

/// An index with no paths has every clause in its open chain.
pub(super) struct Index {
    pub paths: Box<[Path]>,
    /// It goes by the unifications that start a body too, so it serves only calls.
    pub reads_bodies: bool,
    pub keyed: FxHashMap<u32, Chain>,
    pub open: Chain,
    /// For each clause, the one after it in its chain.
    pub next: Vec<u32>,
}

impl Index {
    pub fn new(paths: Box<[Path]>, reads_bodies: bool) -> Self {
        Self { paths, reads_bodies, keyed: FxHashMap::default(), open: Chain::EMPTY, next: Vec::new() }
    }

    #[inline(always)]
    pub fn key(&self, head: Head) -> Option<u32> {
        let mut hasher = FxHasher::default();
        for path in &self.paths {
            path.hash(head, &mut hasher)?;
        }
        let hash = hasher.finish();
        (!self.paths.is_empty()).then_some((hash ^ hash >> 32) as u32)
    }

    /// Links in the newest clause.
    #[inline]
    pub fn add(&mut self, source: &Source, at_front: bool) {
        let position = self.next.len() as u32;
        let block = Block(&source.cells);
        let key = if self.paths.is_empty() {
            None
        } else if self.reads_bodies {
            self.key((block, &source.called_args()))
        } else {
            self.key((block, source.head_args()))
        };
        let chain = match key {
            Some(key) => self.keyed.entry(key).or_insert(Chain::EMPTY),
            None => &mut self.open,
        };
        self.next.push(if at_front { chain.first } else { END });
        if chain.first == END {
            (chain.first, chain.last) = (position, position);
        } else if at_front {
            chain.first = position;
        } else {
            self.next[std::mem::replace(&mut chain.last, position) as usize] = position;
        }
        chain.length += 1;
    }

    pub fn clear(&mut self, clauses: usize) {
        self.keyed.clear();
        self.keyed.shrink_to(clauses * 2 + 256);
        self.next.clear();
        self.next.shrink_to(clauses * 2 + 256);
        self.open = Chain::EMPTY;
    }
}

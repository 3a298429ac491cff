//! Hash indexes over a predicate's clauses, on any arguments and on parts of them.
//!
//! An index threads the clauses into singly linked chains: one for each key, and an open one for the clauses that have
//! a variable where the index looks. Links are only ever added, so a scan in progress is never disturbed.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::block::Block;
use crate::term::Cell;

/// Ends a chain.
pub(super) const END: u32 = u32::MAX;
/// How much of a term goes into its hash.
const HASHED_CELLS: usize = 256;
/// How far into arguments, and how many arguments at each level, an index may look.
const DEPTH: usize = 3;
const WIDTH: usize = 12;

/// A part of a head: argument positions from the outside in.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Path {
    steps: [u8; DEPTH],
    depth: u8,
    /// The key is the whole term there, not just its principal functor.
    whole: bool,
}

impl Path {
    /// Feeds the key at this path to the hasher. `None` if a variable is in the way.
    #[inline(always)]
    fn hash(&self, block: Block, args: &[Cell], hasher: &mut FxHasher) -> Option<()> {
        let cell = args[usize::from(self.steps[0])];
        if cell.is_atomic() {
            hasher.write_u64(cell.0);
            return Some(());
        }
        self.hash_inside(block, block.deref(cell), hasher)
    }

    #[inline(never)]
    fn hash_inside(&self, block: Block, mut cell: Cell, hasher: &mut FxHasher) -> Option<()> {
        for &step in &self.steps[1..usize::from(self.depth)] {
            match block.callable(cell).filter(|compound| usize::from(step) < compound.arity) {
                Some(compound) => cell = block.get(compound.first + usize::from(step)),
                None => break,
            }
        }
        if self.whole && cell.is_compound() {
            return block.hash_ground(cell, HASHED_CELLS, hasher);
        }
        (!cell.is_var()).then(|| hasher.write_u64(block.key(cell).0))
    }
}

/// The parts of a call that are bound and that `is_useful`, taking whole terms where possible.
pub(super) fn bound_paths(heap: Block, args: &[Cell], is_useful: &impl Fn(&Path) -> bool) -> SmallVec<[Path; 4]> {
    fn collect(
        heap: Block,
        args: &[Cell],
        parent: Path,
        is_useful: &impl Fn(&Path) -> bool,
        found: &mut SmallVec<[Path; 4]>,
    ) {
        for (position, &arg) in (0..).zip(args.iter().take(WIDTH)) {
            let arg = heap.deref(arg);
            if arg.is_var() {
                continue;
            }
            let mut path = Path { depth: parent.depth + 1, whole: true, ..parent };
            path.steps[usize::from(parent.depth)] = position;
            if heap.hash_ground(arg, HASHED_CELLS, &mut FxHasher::default()).is_some() && is_useful(&path) {
                found.push(path);
                continue;
            }
            path.whole = false;
            if is_useful(&path) {
                found.push(path);
                if let Some(compound) = heap.callable(arg).filter(|_| usize::from(path.depth) < DEPTH) {
                    collect(heap, &heap.0[compound.first..][..compound.arity], path, is_useful, found);
                }
            }
        }
    }
    let mut found = SmallVec::new();
    collect(heap, args, Path::default(), is_useful, &mut found);
    found
}

pub(super) fn is_bound(path: &Path, block: Block, args: &[Cell]) -> bool {
    path.hash(block, args, &mut FxHasher::default()).is_some()
}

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
    pub keyed: FxHashMap<u32, Chain>,
    pub open: Chain,
    /// For each clause, the one after it in its chain.
    pub next: Vec<u32>,
}

impl Index {
    pub fn new(paths: Box<[Path]>) -> Self {
        Self { paths, keyed: FxHashMap::default(), open: Chain::EMPTY, next: Vec::new() }
    }

    #[inline(always)]
    pub fn key(&self, block: Block, args: &[Cell]) -> Option<u32> {
        let mut hasher = FxHasher::default();
        for path in &self.paths {
            path.hash(block, args, &mut hasher)?;
        }
        let hash = hasher.finish();
        (!self.paths.is_empty()).then_some((hash ^ hash >> 32) as u32)
    }

    /// Links in the newest clause.
    #[inline]
    pub fn add(&mut self, block: Block, args: &[Cell], at_front: bool) {
        let position = self.next.len() as u32;
        let chain = match self.key(block, args) {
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

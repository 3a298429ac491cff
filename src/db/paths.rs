//! The parts of a head that an index looks at, and choosing them by comparing a call with a sample of clauses.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::block::Block;
use crate::term::Cell;

/// How much of a ground term may go into its hash. The least that tells the clauses apart is taken.
const HASHED_CELLS: [usize; 4] = [1 << 8, 1 << 12, 1 << 16, 1 << 20];
/// How many parts of a call are looked at, and how many of them one index takes.
const MOST_VISITED: usize = 2048;
const MOST_PATHS: usize = 24;

/// The arguments of a call or of a clause, and the block that they point into.
pub(super) type Head<'a> = (Block<'a>, &'a [Cell]);

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Path {
    argument: usize,
    /// Argument positions inside it, from the outside in.
    steps: Box<[u32]>,
    /// How many cells of the term there make the key. The first is its principal functor.
    cells: usize,
}

impl Path {
    /// Feeds the key at this path to the hasher. `None` if a variable is in the way.
    #[inline(always)]
    pub fn hash(&self, (block, args): Head, hasher: &mut FxHasher) -> Option<()> {
        let cell = args[self.argument];
        if cell.is_atomic() {
            hasher.write_u64(cell.0);
            return Some(());
        }
        self.hash_inside(block, block.deref(cell), hasher)
    }

    #[inline(never)]
    fn hash_inside(&self, block: Block, cell: Cell, hasher: &mut FxHasher) -> Option<()> {
        block.hash_ground(self.steps.iter().fold(cell, |cell, &step| inside(block, cell, step)), self.cells, hasher)
    }
}

/// An argument of a term, or the term itself if it has no such argument.
fn inside(block: Block, cell: Cell, step: u32) -> Cell {
    let compound = block.callable(cell).filter(|compound| (step as usize) < compound.arity);
    compound.map_or(cell, |compound| block.get(compound.first + step as usize))
}

/// One place in the call, and the same place in each clause of the sample.
struct Place {
    argument: usize,
    steps: Vec<u32>,
    in_call: Cell,
    in_clauses: Vec<Cell>,
}

/// Clauses of a sample, as bits.
type Subset = u64;

/// At most 64 clauses. The first are `candidates`: a scan for the call goes through them today.
pub(super) struct Sample<'a> {
    pub heads: &'a [Head<'a>],
    pub candidates: usize,
}

impl Sample<'_> {
    /// Paths that are bound in the call and that tell it from other clauses, if they rule out enough candidates.
    pub fn selective_paths(&self, (heap, args): Head) -> Option<Box<[Path]>> {
        let argument = |argument: usize| Place {
            argument,
            steps: Vec::new(),
            in_call: heap.deref(args[argument]),
            in_clauses: self.heads.iter().map(|(block, args)| block.deref(args[argument])).collect(),
        };
        let mut pending: std::collections::VecDeque<Place> =
            (0..args.len()).filter(|&position| !heap.deref(args[position]).is_var()).map(argument).collect();
        let (mut paths, mut ruled_out, mut visited) = (Vec::new(), 0, pending.len());
        while let Some(place) = pending.pop_front().filter(|_| paths.len() < MOST_PATHS) {
            let whole = self.judge_whole(heap, &place);
            let Some((cells, rules_out)) = whole.or_else(|| Some((1, self.judge(heap, &place, 1)?))) else { continue };
            if rules_out != 0 {
                ruled_out |= rules_out;
                paths.push(Path { argument: place.argument, steps: place.steps[..].into(), cells });
            }
            let Some(compound) = heap.callable(place.in_call).filter(|_| whole.is_none()) else { continue };
            let bound = (0..compound.arity as u32).filter(|&step| !inside(heap, place.in_call, step).is_var());
            for step in bound.take(MOST_VISITED.saturating_sub(visited)) {
                visited += 1;
                let in_clauses = self.heads.iter().zip(&place.in_clauses);
                pending.push_back(Place {
                    argument: place.argument,
                    steps: [&place.steps[..], &[step]].concat(),
                    in_call: inside(heap, place.in_call, step),
                    in_clauses: in_clauses.map(|(head, &cell)| inside(head.0, cell, step)).collect(),
                });
            }
        }
        (3 * self.count_candidates(ruled_out) > self.candidates).then(|| paths.into())
    }

    fn count_candidates(&self, clauses: Subset) -> usize {
        (clauses & ((1 << self.candidates) - 1)).count_ones() as usize
    }

    /// The number of cells to hash of a compound that is ground in the call and in most candidates.
    fn judge_whole(&self, heap: Block, place: &Place) -> Option<(usize, Subset)> {
        let mut best: Option<(usize, Subset)> = None;
        for cells in HASHED_CELLS.into_iter().filter(|_| place.in_call.is_compound()) {
            let rules_out = self.judge(heap, place, cells)?;
            if best.is_none_or(|best| best.1 != rules_out) {
                best = Some((cells, rules_out));
            }
            let is_all_hashed = || heap.ground_hash(place.in_call, cells) == heap.ground_hash(place.in_call, cells + 1);
            if 2 * self.count_candidates(rules_out) > self.candidates || is_all_hashed() {
                break;
            }
        }
        best
    }

    /// The clauses that a key rules out. `None` unless the call and most candidates have a key of so many cells there.
    fn judge(&self, heap: Block, place: &Place, cells: usize) -> Option<Subset> {
        let wanted = heap.ground_hash(place.in_call, cells)?;
        let (mut bound, mut ruled_out) = (0, 0);
        for (bit, (head, &cell)) in self.heads.iter().zip(&place.in_clauses).enumerate() {
            if let Some(own) = head.0.ground_hash(cell, cells) {
                bound |= 1 << bit;
                ruled_out |= u64::from(own != wanted) << bit;
            }
        }
        (4 * self.count_candidates(bound) >= 3 * self.candidates).then_some(ruled_out)
    }
}

//! The clauses of one predicate, under the logical update view.
//!
//! Clauses are kept in order of birth. Removing one only records its death; a sweep later drops those that no open
//! scan can see.

use smallvec::SmallVec;

use super::block::Block;
use super::code::{NO_RULE, RuleId};
use super::index::{Chain, END, Index};
use super::paths::{Head, Sample};
pub(super) use super::source::{Form, Source};
use crate::source::SourceId;
use crate::term::Cell;

/// A chain of at most this many clauses is not worth another index.
const SHORT_CHAIN: u32 = 8;
const MAX_INDEXES: usize = 48;
/// While a predicate has fewer indexes or clauses than these, a new kind of call gets an index at once.
/// Otherwise scans must first have taken about as many steps as making one does.
const EAGER_INDEXES: usize = 3;
const EAGER_CLAUSES: usize = 512;
const MAX_MODES: usize = 32;
/// How many of a call's candidates, and how many other clauses, decide what an index looks at.
const SAMPLE: usize = 24;
const ALIVE: u64 = u64::MAX;

pub struct Clause {
    pub source: Source,
    /// The generation that added it, which also identifies it.
    pub born: u64,
    died: u64,
    pub(super) rule: RuleId,
    at_front: bool,
}

impl Clause {
    pub fn is_alive(&self) -> bool {
        self.died == ALIVE
    }

    fn is_visible(&self, generation: u64) -> bool {
        self.born <= generation && generation < self.died
    }

    fn order(&self) -> i64 {
        if self.at_front { -(self.born as i64) } else { self.born as i64 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + 48 + size_of_val(&*self.source.cells)
    }
}

/// A scan in progress: it stands on the next candidate, if any, of two chains of one index.
#[derive(Clone, Copy)]
pub struct Cursor {
    generation: u64,
    index: u8,
    /// The clauses will be run, not just looked at.
    is_call: bool,
    positions: [u32; 2],
}

impl Cursor {
    pub fn is_done(&self) -> bool {
        self.positions == [END; 2]
    }
}

#[derive(Default)]
pub struct Clauses {
    list: Vec<Clause>,
    /// The first one has no paths.
    indexes: Vec<Index>,
    /// The modes of call for which an index has been considered, and the number of clauses then.
    modes: Vec<u64>,
    modes_from: usize,
    /// Steps that scans have taken since an index was last considered, and how many more than its cost to wait for.
    steps: usize,
    patience: usize,
    alive: usize,
    rules: usize,
    /// Dead clauses that the last sweep had to keep.
    kept: usize,
    /// Steps that scans have spent on dead clauses since the last sweep.
    wasted: usize,
    /// The generation of the latest birth or death.
    changed: u64,
}

impl Clauses {
    /// The number of clauses alive.
    pub fn count(&self) -> usize {
        self.alive
    }

    /// The number of those that have a body.
    pub fn rule_count(&self) -> usize {
        self.rules
    }

    pub fn get(&self, position: usize) -> &Clause {
        &self.list[position]
    }

    pub(super) fn get_mut(&mut self, position: usize) -> &mut Clause {
        &mut self.list[position]
    }

    /// The position of the clause born in this generation, dead or alive.
    pub fn find(&self, born: u64) -> Option<usize> {
        self.list.binary_search_by_key(&born, |clause| clause.born).ok()
    }

    /// The positions of the clauses alive, in the order in which they are tried.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        let chain = self.indexes.first().into_iter().flat_map(|all| {
            let link = |position: u32| (position != END).then_some(position as usize);
            std::iter::successors(link(all.open.first), move |&position| link(all.next[position]))
        });
        chain.filter(|&position| self.list[position].is_alive())
    }

    /// Every clause still stored, dead or alive.
    pub(super) fn stored(&self) -> &[Clause] {
        &self.list
    }

    pub(super) fn add(&mut self, source: Source, born: u64, at_front: bool) -> &Clause {
        if self.indexes.is_empty() {
            self.indexes.push(Index::new(Box::new([]), false));
        }
        self.indexes.iter_mut().for_each(|index| index.add(&source, at_front));
        self.alive += 1;
        self.changed = born;
        self.rules += usize::from(source.form != Form::Fact);
        self.list.push_mut(Clause { source, born, died: ALIVE, rule: NO_RULE, at_front })
    }

    pub(super) fn kill(&mut self, position: usize, generation: u64) {
        self.list[position].died = generation;
        self.alive -= 1;
        self.changed = generation;
        self.rules -= usize::from(self.list[position].source.form != Form::Fact);
    }

    /// Detaches the analysed forms of the clauses.
    pub(super) fn take_rules(&mut self) -> impl Iterator<Item = RuleId> {
        self.list.iter_mut().map(|clause| std::mem::replace(&mut clause.rule, NO_RULE)).filter(|&rule| rule != NO_RULE)
    }

    pub fn has_changed_since(&self, generation: u64) -> bool {
        self.changed > generation
    }

    /// Revives the clauses of a generation, and kills those added since unless they come from one of the `libraries`.
    /// A sweep must then rebuild the indexes.
    pub(super) fn roll_back(&mut self, generation: u64, now: u64, libraries: &[SourceId]) {
        for clause in &mut self.list {
            if clause.is_visible(generation) {
                clause.died = ALIVE;
            } else if clause.source.origin.is_none_or(|origin| !libraries.contains(&origin.source)) {
                clause.died = clause.died.min(now);
            }
        }
        let alive = || self.list.iter().filter(|clause| clause.is_alive());
        (self.alive, self.rules) = (alive().count(), alive().filter(|clause| clause.source.form != Form::Fact).count());
    }

    /// Starts a scan for the clauses that may match a call, and takes its first step. The arguments are dereferenced.
    #[inline(always)]
    pub fn open(&mut self, heap: Block, args: &[Cell], generation: u64, is_call: bool) -> Option<(usize, Cursor)> {
        let (mut index, mut chains) = self.shortest_chains(heap, args, is_call);
        let length = chains[0].length + chains[1].length;
        if length <= 1 {
            // A chain starts at a clause that is alive, and there is no other to tell it from.
            let only = chains[0].first.min(chains[1].first);
            return (length == 1)
                .then_some((only as usize, Cursor { generation, index, is_call, positions: [END; 2] }));
        } else if length > SHORT_CHAIN && self.is_new_mode(args, is_call) && self.add_index(heap, args, is_call) {
            (index, chains) = self.shortest_chains(heap, args, is_call);
        }
        let mut cursor = Cursor { generation, index, is_call, positions: [chains[0].first, chains[1].first] };
        for chain in 0..2 {
            if cursor.positions[chain] != END {
                cursor.positions[chain] = self.candidate_from(cursor.positions[chain], &cursor, heap, args);
            }
        }
        Some((self.advance(&mut cursor, heap, args)?, cursor))
    }

    /// The position of the next candidate. The cursor moves on to the one after it, so the last leaves no choice.
    #[inline]
    pub fn advance(&mut self, cursor: &mut Cursor, heap: Block, args: &[Cell]) -> Option<usize> {
        let chain = match cursor.positions {
            [END, END] => return None,
            [_, END] => 0,
            [END, _] => 1,
            [keyed, open] => usize::from(self.list[open as usize].order() < self.list[keyed as usize].order()),
        };
        let position = cursor.positions[chain] as usize;
        cursor.positions[chain] =
            self.candidate_from(self.indexes[cursor.index as usize].next[position], cursor, heap, args);
        Some(position)
    }

    #[inline]
    fn candidate_from(&mut self, mut position: u32, cursor: &Cursor, heap: Block, args: &[Cell]) -> u32 {
        while let Some(clause) = self.list.get(position as usize) {
            self.steps += 1;
            if clause.is_visible(cursor.generation) {
                if clause.source.may_match(heap, args) {
                    break;
                }
            } else if clause.born <= cursor.generation {
                self.wasted += 1;
            } else {
                // Whatever follows a clause that was added at the end is newer still.
                position = END;
                break;
            }
            position = self.indexes[cursor.index as usize].next[position as usize];
        }
        if self.steps > self.list.len() / 2 + 256 + self.patience {
            self.reconsider(heap, args, cursor.is_call);
        }
        position
    }

    #[inline]
    fn shortest_chains(&mut self, heap: Block, args: &[Cell], is_call: bool) -> (u8, [Chain; 2]) {
        let is_dead = |position: u32| !self.list[position as usize].is_alive();
        let (mut best, mut shortest) = ((0, [Chain::EMPTY; 2]), u32::MAX);
        // The first index lists every clause, so it is the last resort.
        for (number, index) in self.indexes.iter_mut().enumerate().rev() {
            if index.reads_bodies && !is_call {
                continue;
            }
            let keyed = match index.key((heap, args)) {
                Some(key) => index.keyed.get_mut(&key).map_or(Chain::EMPTY, |chain| chain.trim(&index.next, is_dead)),
                None if number == 0 => Chain::EMPTY,
                None => continue,
            };
            let open = index.open.trim(&index.next, is_dead);
            if keyed.length + open.length < shortest {
                (best, shortest) = ((number as u8, [keyed, open]), keyed.length + open.length);
                if shortest <= 2 {
                    break;
                }
            }
        }
        best
    }

    /// Whether an index may be made at once, and no call with these arguments bound has been considered.
    #[inline(never)]
    fn is_new_mode(&mut self, args: &[Cell], is_call: bool) -> bool {
        if self.alive > 2 * self.modes_from {
            (self.modes, self.modes_from) = (Vec::new(), self.alive);
        }
        let mode = args.iter().fold(u64::from(is_call), |mode, arg| mode.rotate_left(1) ^ u64::from(arg.is_var()));
        let is_eager = self.indexes.len() <= EAGER_INDEXES || self.alive < EAGER_CLAUSES;
        let is_new = is_eager && self.modes.len() < MAX_MODES && !self.modes.contains(&mode);
        self.modes.extend(is_new.then_some(mode));
        is_new
    }

    /// Considers an index for the scan that happens to be running, so the costliest are the likeliest to get one.
    #[cold]
    fn reconsider(&mut self, heap: Block, args: &[Cell], is_call: bool) {
        let cost = self.list.len() / 2 + 256;
        // The wait varies, so that a program's own rhythm cannot keep one kind of scan from being seen.
        let varied = fastrand::Rng::with_seed(self.patience as u64).usize(..cost);
        self.patience =
            if self.add_index(heap, args, is_call) { 0 } else { (2 * self.patience).min(16 * cost) + varied };
        self.steps = 0;
    }

    /// Makes an index on the parts of this call that rule out many of its candidates, if there are such.
    #[inline(never)]
    fn add_index(&mut self, heap: Block, args: &[Cell], is_call: bool) -> bool {
        if self.indexes.len() == MAX_INDEXES || args.iter().all(|arg| arg.is_var()) {
            return false;
        }
        let (number, chains) = self.shortest_chains(heap, args, is_call);
        let (next, length) = (&self.indexes[usize::from(number)].next, chains[0].length + chains[1].length);
        if length <= SHORT_CHAIN {
            return false;
        }
        let link = |position: u32| (position != END).then_some(position as usize);
        let chained = chains.iter().flat_map(|chain| std::iter::successors(link(chain.first), |&at| link(next[at])));
        let mut positions = spread(chained, length as usize);
        let candidates = positions.len();
        positions.extend(spread(0..self.list.len(), self.list.len()));
        let sources = || positions.iter().map(|&position| &self.list[position].source);
        let own: Vec<SmallVec<[Cell; 8]>> =
            sources().map(|source| if is_call { source.called_args() } else { source.head_args().into() }).collect();
        let heads: Vec<Head> = sources().zip(&own).map(|(source, args)| (Block(&source.cells), &args[..])).collect();
        let Some(paths) = (Sample { heads: &heads, candidates }).selective_paths((heap, args)) else { return false };
        let reads_bodies = sources().zip(&own).any(|(source, args)| source.head_args() != &args[..]);
        if self.indexes.iter().any(|index| index.paths == paths && index.reads_bodies == reads_bodies) {
            return false;
        }
        let mut index = Index::new(paths, reads_bodies);
        fill(&mut index, &self.list);
        self.indexes.push(index);
        true
    }

    /// Whether a sweep, which also has to look at `scans` cursors, would pay for itself.
    #[inline]
    pub fn needs_sweep(&self, scans: usize) -> bool {
        let dead = self.list.len() - self.alive;
        dead > 64 + 2 * self.kept + self.alive + scans || self.wasted > 256 + 8 * (self.list.len() + scans)
    }

    /// Drops the dead clauses that neither the cursors nor the `held` generations can see, showing each to `dropped`.
    pub(super) fn sweep(
        &mut self,
        cursors: &mut [&mut Cursor],
        held: impl Iterator<Item = u64>,
        mut dropped: impl FnMut(&Clause),
    ) {
        let mut generations: Vec<u64> = cursors.iter().map(|cursor| cursor.generation).chain(held).collect();
        generations.sort_unstable();
        let (mut moved, mut count) = (Vec::with_capacity(self.list.len()), 0);
        self.list.retain(|clause| {
            let first_to_see = generations.get(generations.partition_point(|&generation| generation < clause.born));
            let keep = clause.is_alive() || first_to_see.is_some_and(|&generation| clause.is_visible(generation));
            moved.push(count);
            if keep {
                count += 1
            } else {
                dropped(clause)
            }
            keep
        });
        for position in cursors.iter_mut().flat_map(|cursor| &mut cursor.positions).filter(|position| **position != END)
        {
            *position = moved[*position as usize];
        }
        self.list.shrink_to(2 * self.list.len() + 256);
        self.indexes.iter_mut().for_each(|index| fill(index, &self.list));
        (self.kept, self.wasted) = (self.list.len() - self.alive, 0);
    }
}

fn fill(index: &mut Index, list: &[Clause]) {
    index.clear(list.len());
    list.iter().for_each(|clause| index.add(&clause.source, clause.at_front));
}

/// A sample of `count` positions, at uneven distances so that it follows no pattern in the clauses.
fn spread(mut positions: impl Iterator<Item = usize>, count: usize) -> Vec<usize> {
    let (mut random, widest_gap) = (fastrand::Rng::with_seed(count as u64), 2 * (count / SAMPLE).saturating_sub(1));
    std::iter::from_fn(|| positions.nth(random.usize(..=widest_gap))).take(SAMPLE).collect()
}

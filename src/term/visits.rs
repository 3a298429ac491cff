//! Noticing that a walk has come to a compound again, as it does in a shared or cyclic term.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// The steps before the first look for a repeat, and then between two looks.
const FREE_STEPS: u32 = 256;
const STRIDE: u32 = 31;

/// Keeps a walk from repeating itself much. It remembers only a sample of its steps until it finds a repeat among
/// them, so a term with no sharing pays almost nothing.
pub struct Visits<Key = usize> {
    unchecked: u32,
    has_repeated: bool,
    seen: Option<FxHashSet<Key>>,
}

impl<Key: Hash + Eq> Visits<Key> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { unchecked: FREE_STEPS, has_repeated: false, seen: None }
    }

    /// False if this place is known to have been entered before.
    #[inline(always)]
    pub fn enter(&mut self, place: Key) -> bool {
        if self.unchecked > 0 {
            self.unchecked -= 1;
            return true;
        }
        self.remember(place)
    }

    pub fn has_repeated(&self) -> bool {
        self.has_repeated
    }

    #[cold]
    fn remember(&mut self, place: Key) -> bool {
        let is_new = self.seen.get_or_insert_default().insert(place);
        self.has_repeated |= !is_new;
        self.unchecked = if self.has_repeated { 0 } else { STRIDE };
        is_new
    }
}

/// An exact set of heap indices that is emptied in one step.
#[derive(Default)]
pub(super) struct Places {
    /// The low half of a word has a bit for each of 32 cells. It counts only if the high half is this round's.
    words: Vec<u64>,
    round: u64,
}

impl Places {
    /// Empties the set, and makes room for the indices below `top`.
    #[inline]
    pub fn clear(&mut self, top: usize) {
        self.round = self.round.wrapping_add(1 << 32);
        if self.words.len() <= top / 32 || self.round == 0 {
            self.words = vec![0; top / 16 + 64];
        }
    }

    /// Adds an index and says whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.words[index / 32], 1 << (index % 32));
        let before = self.round.max(*word);
        *word = before | bit;
        before & bit == 0
    }

    pub fn contains(&self, index: usize) -> bool {
        self.round.max(self.words[index / 32]) >> (index % 32) & 1 == 1
    }
}

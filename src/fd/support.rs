//! Gathers the values of a variable that some alternative supports, and removes the rest.

use super::domain::Words;
use super::int::HUGE;
use super::scalar::Scalar;
use super::store::Store;
use super::{Int, Outcome, Var};

pub struct Support {
    var: Var,
    found: Found,
}

enum Found {
    Bits { base: i64, words: Words },
    Ranges(Vec<(Int, Int)>),
}

impl Support {
    pub fn new(store: &Store, var: Var) -> Self {
        let domain = store.domain(var);
        let found = if domain.is_dense() {
            Found::Bits { base: domain.min, words: domain.word_starts().map(|_| 0).collect() }
        } else {
            Found::Ranges(Vec::new())
        };
        Self { var, found }
    }

    /// Adds a member of the variable's domain.
    #[inline]
    pub fn add_member(&mut self, value: &Int) {
        match &mut self.found {
            Found::Bits { base, words } => {
                let offset = (i64::of(value) - *base) as usize;
                words[offset / 64] |= 1 << (offset % 64);
            }
            Found::Ranges(ranges) => ranges.push((value.clone(), value.clone())),
        }
    }

    /// Adds the values that `other` shares with the variable, and says whether there are any.
    #[inline]
    pub fn add_shared(&mut self, store: &Store, other: Var) -> bool {
        let domain = store.domain(other);
        if domain.min == domain.max && domain.is_within(HUGE) {
            let is_shared = store.holds(self.var, domain.min);
            if is_shared {
                self.add_member(&Int::Small(domain.min));
            }
            return is_shared;
        }
        match &mut self.found {
            Found::Bits { base, words } => {
                let mut any = 0;
                for (word, from) in words.iter_mut().zip((*base..).step_by(64)) {
                    let shared = store.window(other, from) & store.window(self.var, from);
                    *word |= shared;
                    any |= shared;
                }
                any != 0
            }
            Found::Ranges(ranges) => {
                let shared = store.values_among(self.var, &store.values(other));
                ranges.extend_from_slice(shared.ranges());
                !shared.is_empty()
            }
        }
    }

    pub fn enforce(self, store: &mut Store) -> Outcome {
        match self.found {
            Found::Bits { base, words } => {
                let found = super::domain::Holes::Bits { base, words };
                store.retain(self.var, |_, from| found.window(from))
            }
            Found::Ranges(ranges) => store.intersect(self.var, &ranges.into_iter().collect()),
        }
    }
}

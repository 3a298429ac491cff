//! The cases of a switch, in a hash table that is small enough to search inline.

use super::{Dispatch, Other, Slot};
use crate::term::Cell;

pub struct Case {
    /// A constant or a functor.
    pub key: Cell,
    /// The arguments of a compound that the switch puts in slots, for the first clause that it chooses.
    pub split: Box<[(u32, Slot)]>,
    pub target: Dispatch,
}

/// Each case is at the place that its key hashes to, or at the next free one.
pub struct Cases {
    places: Box<[Case]>,
    hash: Hash,
}

/// A variable is never a key.
const FREE: Cell = Cell::reference(0);

#[derive(Clone, Copy)]
struct Hash {
    factor: u64,
    shift: u32,
}

impl Hash {
    /// Of a few that are tried, the first that gives each of the cases a place of its own.
    fn spreading(cases: &[Case]) -> Self {
        let (bits, mut random) = ((2 * cases.len()).next_power_of_two().ilog2(), fastrand::Rng::with_seed(0));
        let mut next = || Self { factor: random.u64(..) | 1, shift: u64::BITS - bits };
        let is_perfect = |hash: &Self| {
            cases.iter().fold(0u64, |taken, case| taken | 1 << hash.of(case.key)).count_ones() as usize == cases.len()
        };
        let tries = if bits <= u64::BITS.ilog2() { 32 } else { 0 };
        (0..tries).map(|_| next()).find(is_perfect).unwrap_or_else(next)
    }

    #[inline(always)]
    fn of(self, key: Cell) -> usize {
        (key.0.wrapping_mul(self.factor) >> self.shift) as usize
    }
}

impl Cases {
    pub fn new(cases: Vec<Case>) -> Self {
        if cases.len() <= 1 {
            // Every key hashes to the first place.
            return Self { places: cases.into(), hash: Hash { factor: 0, shift: 0 } };
        }
        let (hash, mut places) = (Hash::spreading(&cases), Vec::<Case>::new());
        for case in cases {
            let start = hash.of(case.key);
            let at = start + places.iter().skip(start).take_while(|taken| taken.key != FREE).count();
            let free = || Case { key: FREE, split: Box::default(), target: Dispatch::Other(Other::Fail) };
            places.resize_with(places.len().max(at + 1), free);
            places[at] = case;
        }
        Self { places: places.into(), hash }
    }

    #[inline(always)]
    pub fn find(&self, key: Cell) -> Option<&Case> {
        if let [only] = &*self.places {
            return (only.key == key).then_some(only);
        }
        let mut at = self.hash.of(key);
        loop {
            match self.places.get(at)? {
                case if case.key == key => return Some(case),
                case if case.key == FREE => return None,
                _ => at += 1,
            }
        }
    }
}

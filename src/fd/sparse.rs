//! The members of a domain that is too wide for bits.
//!
//! Taking a value out of a long list of ranges would move the rest, so such values are listed apart.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::int::Int;
use super::scalar::Scalar;
use super::set::Set;

/// A list of this many ranges is no longer changed.
const LONG: usize = if cfg!(test) { 3 } else { 64 };

#[derive(Clone, Debug)]
pub struct Sparse {
    pub listed: Rc<Set>,
    /// Members of `listed`, and neither its least nor its greatest.
    removed: BTreeSet<i64>,
    /// An older level accounts for the memory of `listed`.
    is_shared: bool,
}

impl From<Set> for Sparse {
    fn from(set: Set) -> Self {
        Self { listed: Rc::new(set), removed: BTreeSet::new(), is_shared: false }
    }
}

impl Sparse {
    /// A copy for a new level, if that is cheaper than listing the members again.
    pub fn shared(&self) -> Option<Self> {
        (self.listed.ranges().len() >= LONG + self.removed.len()).then(|| Self { is_shared: true, ..self.clone() })
    }

    /// Removes a member that is neither the least nor the greatest.
    pub fn remove(&mut self, value: i64) {
        match Rc::get_mut(&mut self.listed).filter(|set| set.ranges().len() < LONG) {
            Some(set) => set.remove(&value.into()),
            None => drop(self.removed.insert(value)),
        }
    }

    pub fn contains(&self, value: i64) -> bool {
        self.listed.contains(&value.into()) && !self.removed.contains(&value)
    }

    /// Bit `i` says whether `from + i` is a member.
    pub fn window(&self, from: i64) -> u64 {
        self.removed.range(from..from + 64).fold(self.listed.window(from), |bits, value| bits & !(1 << (value - from)))
    }

    /// How many of the listed values from `min` to `max` are not members.
    pub fn count_removed(&self, min: i64, max: i64) -> usize {
        self.removed.range(min..=max).count()
    }

    /// The members that are in `set`. A small set takes little time.
    pub fn among(&self, set: &Set) -> Set {
        let common = set.intersection(&self.listed);
        if self.removed.is_empty() {
            return common;
        }
        let removed = common.ranges().iter().flat_map(|(low, high)| {
            let from = low.inline().unwrap_or(if *low < Int::ZERO { i64::MIN } else { i64::MAX });
            self.removed.range(from..).map(|&value| Int::from(value)).take_while(move |value| value <= high)
        });
        common.intersection(&removed.map(|value| (value.clone(), value)).collect::<Set>().complement())
    }

    /// The least member from `from` on. There is one, and it is inline.
    pub fn first_from(&self, mut from: i64) -> i64 {
        loop {
            let start = Int::Small(from);
            from = i64::of(self.listed.ranges_from(&start).first().map_or(&start, |range| (&range.0).max(&start)));
            if !self.removed.contains(&from) {
                return from;
            }
            from += 1;
        }
    }

    /// The greatest member up to `to`. There is one, and it is inline.
    pub fn last_to(&self, mut to: i64) -> i64 {
        loop {
            let end = Int::Small(to);
            to = i64::of(self.listed.ranges_to(&end).last().map_or(&end, |range| (&range.1).min(&end)));
            if !self.removed.contains(&to) {
                return to;
            }
            to -= 1;
        }
    }

    pub fn bytes(&self) -> usize {
        self.removed.len() * 2 * size_of::<i64>() + if self.is_shared { 0 } else { self.listed.bytes() }
    }
}

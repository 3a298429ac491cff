//! The members of a domain that is too wide for bits.
//!
//! Taking a value out of a long list of ranges would move the rest, so such values are listed apart.

use std::cell::Cell;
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
    /// The last bounds that `count` was given, and its answer.
    counted: Cell<Option<(i64, i64, u64)>>,
}

impl From<Set> for Sparse {
    fn from(set: Set) -> Self {
        Self { listed: Rc::new(set), removed: BTreeSet::new(), is_shared: false, counted: Cell::new(None) }
    }
}

impl Sparse {
    /// A copy for a new level, if that is cheaper than listing the members again.
    pub fn shared(&self) -> Option<Self> {
        (self.listed.ranges().len() >= LONG + self.removed.len()).then(|| Self { is_shared: true, ..self.clone() })
    }

    /// Removes a member that is neither the least nor the greatest.
    pub fn remove(&mut self, value: i64) {
        if let Some((min, max, count)) = self.counted.get_mut() {
            *count -= u64::from((*min..=*max).contains(&value));
        }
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

    /// The number of members from `min` to `max`. It is quick if those are near the bounds that were last given.
    pub fn count(&self, min: i64, max: i64) -> u64 {
        let count = match self.counted.get() {
            Some((low, high, count)) if low.abs_diff(min) + high.abs_diff(max) < min.abs_diff(max) => {
                let gained = self.count_anew(min, low - 1) + self.count_anew(high + 1, max);
                count + gained - self.count_anew(low, min - 1) - self.count_anew(max + 1, high)
            }
            _ => self.count_anew(min, max),
        };
        self.counted.set(Some((min, max, count)));
        count
    }

    fn count_anew(&self, min: i64, max: i64) -> u64 {
        if min > max {
            return 0;
        }
        let (low, high) = (Int::Small(min), Int::Small(max));
        let ranges = self.listed.ranges_from(&low).iter().take_while(|range| range.0 <= high);
        let listed = ranges.map(|(from, to)| i64::of(from.max(&low)).abs_diff(i64::of(to.min(&high))) + 1);
        listed.sum::<u64>() - self.removed.range(min..=max).count() as u64
    }

    /// The members from `min` to `max` make at least this many ranges.
    pub fn fewest_ranges(&self, min: &Int, max: &Int) -> usize {
        self.listed.ranges_from(min).partition_point(|range| range.0 <= *max).saturating_sub(self.removed.len())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_follow_removals_and_moving_bounds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut members: BTreeSet<i64> = (0..40).map(|_| random.i64(1..99)).chain([0, 99]).collect();
            let mut sparse = Sparse::from(members.iter().map(|&value| (value.into(), value.into())).collect::<Set>());
            for _ in 0..50 {
                let (value, min, max) = (random.i64(1..99), random.i64(0..40), random.i64(40..100));
                if members.remove(&value) {
                    sparse.remove(value);
                }
                assert_eq!(sparse.count(min, max), members.range(min..=max).count() as u64);
                assert_eq!(Some(&sparse.first_from(min)), members.range(min..).next());
                assert_eq!(Some(&sparse.last_to(max)), members.range(..=max).next_back());
            }
        }
    }
}

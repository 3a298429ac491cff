//! Sets of integers of any size, as sorted ranges.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::bits::range_window;
use super::int::Int;
use super::scalar::Scalar;

/// Invariant: the ranges are in order, none is empty, and a gap lies between each two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Set(SmallVec<[(Int, Int); 1]>);

fn is_empty((low, high): &(Int, Int)) -> bool {
    low > high || *low == Int::PosInf || *high == Int::NegInf
}

impl FromIterator<(Int, Int)> for Set {
    /// The union of any ranges.
    fn from_iter<I: IntoIterator<Item = (Int, Int)>>(ranges: I) -> Self {
        let mut ranges: SmallVec<[(Int, Int); 1]> = ranges.into_iter().filter(|range| !is_empty(range)).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1.next();
            if touches && later.1 > earlier.1 {
                earlier.1 = later.1.clone();
            }
            touches
        });
        Self(ranges)
    }
}

impl Set {
    pub fn range(low: Int, high: Int) -> Self {
        let range = (low, high);
        if is_empty(&range) { Self::default() } else { Self(smallvec![range]) }
    }

    pub fn single(value: Int) -> Self {
        Self::range(value.clone(), value)
    }

    /// Adds a range that lies above every member.
    #[inline]
    pub(super) fn push(&mut self, low: i64, high: i64) {
        match self.0.last_mut() {
            Some((_, Int::Small(end))) if *end + 1 == low => *end = high,
            _ => self.0.push((low.into(), high.into())),
        }
    }

    pub fn ranges(&self) -> &[(Int, Int)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn min(&self) -> &Int {
        self.0.first().map_or(&Int::PosInf, |range| &range.0)
    }

    pub fn max(&self) -> &Int {
        self.0.last().map_or(&Int::NegInf, |range| &range.1)
    }

    pub fn size(&self) -> Int {
        self.0.iter().fold(Int::ZERO, |size, (low, high)| size.plus(&high.minus(low).next()))
    }

    /// The ranges that hold a value of `from` or more.
    pub fn ranges_from(&self, from: &Int) -> &[(Int, Int)] {
        &self.0[self.0.partition_point(|range| range.1 < *from)..]
    }

    /// The ranges that hold a value of `to` or less.
    pub fn ranges_to(&self, to: &Int) -> &[(Int, Int)] {
        &self.0[..self.0.partition_point(|range| range.0 <= *to)]
    }

    pub fn contains(&self, value: &Int) -> bool {
        self.ranges_from(value).first().is_some_and(|range| range.0 <= *value)
    }

    /// Bit `i` says whether `from + i` is a member.
    pub fn window(&self, from: i64) -> u64 {
        let (first, last) = (Int::Small(from), Int::Small(from + 63));
        let ranges = self.ranges_from(&first).iter().take_while(|range| range.0 <= last);
        ranges
            .fold(0, |bits, (low, high)| bits | range_window(i64::of(low.max(&first)), i64::of(high.min(&last)), from))
    }

    /// The members of a finite set, in order.
    pub fn members(&self) -> impl Iterator<Item = Int> {
        self.0.iter().flat_map(|(low, high)| {
            std::iter::successors(Some(low.clone()), move |value| (value < high).then(|| value.next()))
        })
    }

    pub fn complement(&self) -> Self {
        let lows = std::iter::once(Int::NegInf).chain(self.0.iter().map(|range| range.1.next()));
        let highs = self.0.iter().map(|range| range.0.previous()).chain([Int::PosInf]);
        Self(lows.zip(highs).filter(|range| !is_empty(range)).collect())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut common = SmallVec::new();
        for (low, high) in &self.0 {
            let overlapping = other.ranges_from(low).iter().take_while(|range| range.0 <= *high);
            common.extend(overlapping.map(|(from, to)| (low.max(from).clone(), high.min(to).clone())));
        }
        Self(common)
    }

    pub fn union(self, other: Self) -> Self {
        let (mut large, small) = if self.0.len() < other.0.len() { (other, self) } else { (self, other) };
        if small.0.len() > 4 {
            return large.0.into_iter().chain(small.0).collect();
        }
        for (mut low, mut high) in small.0 {
            let start = large.0.len() - large.ranges_from(&low.previous()).len();
            let end = large.ranges_to(&high.next()).len();
            for (from, to) in large.0.drain(start..end) {
                (low, high) = (low.min(from), high.max(to));
            }
            large.0.insert(start, (low, high));
        }
        large
    }

    /// Removes a member.
    pub fn remove(&mut self, value: &Int) {
        let at = self.0.len() - self.ranges_from(value).len();
        let (low, high) = self.0.remove(at);
        let parts = [(low, value.previous()), (value.next(), high)];
        self.0.insert_many(at, parts.into_iter().filter(|range| !is_empty(range)));
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().rev().map(|(low, high)| (high.negated(), low.negated())).collect())
    }

    pub fn shifted(&self, by: &Int) -> Self {
        Self(self.0.iter().map(|(low, high)| (low.plus(by), high.plus(by))).collect())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.ranges()) + self.min().bytes() + self.max().bytes()
    }
}

/// As a user would write it, with the middle of a long one left out.
impl fmt::Display for Set {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let bound = |bound: &Int| match bound {
            Int::NegInf => "inf".to_owned(),
            Int::PosInf => "sup".to_owned(),
            finite => finite.big().to_string(),
        };
        let range = |(low, high): &(Int, Int)| {
            if low == high { bound(low) } else { format!("{}..{}", bound(low), bound(high)) }
        };
        let parts: Vec<String> = match self.ranges() {
            [first, second, _, _, .., last] => vec![range(first), range(second), "...".to_owned(), range(last)],
            all => all.iter().map(range).collect(),
        };
        out.write_str(&parts.join(" \\/ "))
    }
}

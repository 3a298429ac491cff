//! How a domain is laid out.
//!
//! Invariant: a stored domain is never empty, and its bounds are members unless they are `HUGE`.

use smallvec::SmallVec;

use super::int::HUGE;
use super::sparse::Sparse;

/// Domains that span fewer values than this keep their holes as bits.
pub const DENSE_SPAN: i64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    pub min: i64,
    pub max: i64,
    /// In a narrow domain, bit `i` says whether `min + i` is a member. In any other this is zero if there are no
    /// holes, or else one more than the index of its `Holes`.
    pub data: u64,
}

/// The members of a wide domain. Those outside the inline bounds are stale.
#[derive(Clone, Debug)]
pub enum Holes {
    Bits { base: i64, words: Words },
    Set(Sparse),
}

pub type Words = SmallVec<[u64; 4]>;

impl Domain {
    pub const ALL: Self = Self { min: -HUGE, max: HUGE, data: 0 };

    #[inline]
    pub fn interval(min: i64, max: i64) -> Self {
        Self { min, max, data: if max - min < 64 { u64::MAX >> (63 - (max - min)) } else { 0 } }
    }

    /// The narrow domain with the members that `bits`, which is not zero, lists from `from` on.
    #[inline]
    pub fn word(from: i64, bits: u64) -> Self {
        let skipped = bits.trailing_zeros();
        Self { min: from + i64::from(skipped), max: from + i64::from(bits.ilog2()), data: bits >> skipped }
    }

    /// Whether the members fit in one word. A half-infinite domain next to `HUGE` is kept as a set with both bounds
    /// `HUGE`, so it does not pass for narrow.
    #[inline]
    pub fn is_narrow(&self) -> bool {
        self.max - self.min < 64
    }

    #[inline]
    pub fn is_dense(&self) -> bool {
        self.max - self.min < DENSE_SPAN
    }

    #[inline]
    pub fn is_within(&self, limit: i64) -> bool {
        -limit < self.min && self.max < limit
    }

    /// Whether these bounds are fit to store: an infinite end must lie far from the other end.
    #[inline]
    pub fn is_regular(min: i64, max: i64) -> bool {
        max - min >= DENSE_SPAN || (-HUGE < min && max < HUGE)
    }

    #[inline]
    pub fn may_have_holes(&self) -> bool {
        if self.is_narrow() { self.data & self.data.wrapping_add(1) != 0 } else { self.data != 0 }
    }

    /// The index of its `Holes`.
    #[inline]
    pub fn holes(&self) -> Option<usize> {
        (!self.is_narrow() && self.data != 0).then(|| self.data as usize - 1)
    }

    /// The start of each word of a dense domain.
    #[inline]
    pub fn word_starts(&self) -> impl Iterator<Item = i64> + use<> {
        let min = self.min;
        (0..(self.max - min) / 64 + 1).map(move |word| min + word * 64)
    }
}

impl Holes {
    #[inline]
    pub fn window(&self, from: i64) -> u64 {
        match self {
            Self::Bits { base, words } => {
                let (index, offset) = ((from - base) >> 6, (from - base) & 63);
                let word = |index: i64| words.get(index as usize).copied().unwrap_or(0);
                ((u128::from(word(index + 1)) << 64 | u128::from(word(index))) >> offset) as u64
            }
            Self::Set(set) => set.window(from),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Bits { words, .. } => words.len() * 8,
                Self::Set(set) => set.bytes(),
            }
    }
}

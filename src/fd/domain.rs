//! How a domain is laid out, and the ways to read one.
//!
//! Invariant: a stored domain is never empty, and its bounds are members unless they are `HUGE`.

use smallvec::SmallVec;

use super::Var;
use super::int::Int;
use super::scalar::Scalar;
use super::set::Set;
use super::store::Store;

/// An inline bound of this magnitude stands for an infinite one, or for one that only the `Holes::Set` can hold.
pub const HUGE: i64 = 1 << 60;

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
    Set(Set),
}

pub type Words = SmallVec<[u64; 4]>;

impl Int {
    /// The value, if it can be an inline bound.
    #[inline]
    pub(super) fn inline(&self) -> Option<i64> {
        match self {
            Self::Small(value) if -HUGE < *value && *value < HUGE => Some(*value),
            _ => None,
        }
    }
}

/// Bit `i` says whether `from + i` lies in `low..=high`.
#[inline]
pub fn range_window(low: i64, high: i64, from: i64) -> u64 {
    let (first, last) = ((low - from).max(0), (high - from).min(63));
    if first > last { 0 } else { (u64::MAX >> (63 - last)) & (u64::MAX << first) }
}

/// `bits` as seen from `by` places further on.
#[inline]
fn shift(bits: u64, by: i64) -> u64 {
    match by {
        0..64 => bits >> by,
        -63..0 => bits << -by,
        _ => 0,
    }
}

/// The positions of the ones, lowest first.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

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

impl Store {
    #[inline]
    pub fn domain(&self, var: Var) -> &Domain {
        &self.slots[var.index()].domain
    }

    #[inline]
    fn exact_set(&self, domain: &Domain) -> Option<&Set> {
        match &self.holes[domain.holes()?] {
            Holes::Set(set) => Some(set),
            Holes::Bits { .. } => None,
        }
    }

    #[inline]
    pub fn min(&self, var: Var) -> Int {
        let domain = self.domain(var);
        if domain.min > -HUGE {
            return Int::Small(domain.min);
        }
        self.exact_set(domain).map_or(Int::NegInf, |set| set.min().clone())
    }

    #[inline]
    pub fn max(&self, var: Var) -> Int {
        let domain = self.domain(var);
        if domain.max < HUGE {
            return Int::Small(domain.max);
        }
        self.exact_set(domain).map_or(Int::PosInf, |set| set.max().clone())
    }

    #[inline]
    pub fn is_fixed(&self, var: Var) -> bool {
        let domain = self.domain(var);
        domain.min == domain.max
            || (domain.min == -HUGE
                && domain.max == HUGE
                && self.exact_set(domain).is_some_and(|set| set.min() == set.max()))
    }

    #[inline]
    pub fn value(&self, var: Var) -> Option<Int> {
        self.is_fixed(var).then(|| self.min(var))
    }

    pub fn is_finite(&self, var: Var) -> bool {
        self.domain(var).is_within(HUGE) || !(self.min(var).is_infinite() || self.max(var).is_infinite())
    }

    /// The number of members, or `u64::MAX` if a bound is not inline.
    #[inline]
    pub fn count(&self, var: Var) -> u64 {
        let domain = self.domain(var);
        if domain.is_narrow() { domain.data.count_ones().into() } else { self.count_wide(var) }
    }

    fn count_wide(&self, var: Var) -> u64 {
        let domain = self.domain(var);
        if !domain.is_within(HUGE) {
            u64::MAX
        } else if domain.data == 0 {
            (domain.max - domain.min) as u64 + 1
        } else if domain.is_dense() {
            domain.word_starts().map(|from| u64::from(self.window(var, from).count_ones())).sum()
        } else {
            i64::of(&self.values(var).size()) as u64
        }
    }

    /// Whether an inline value is a member.
    #[inline]
    pub fn holds(&self, var: Var, value: i64) -> bool {
        let domain = self.domain(var);
        if value < domain.min || value > domain.max {
            return false;
        }
        if domain.is_narrow() {
            return domain.data >> (value - domain.min) & 1 != 0;
        }
        domain.data == 0 || self.holes[domain.data as usize - 1].window(value) & 1 != 0
    }

    /// Bit `i` says whether `from + i` is a member, as far as those values are inline.
    #[inline]
    pub fn window(&self, var: Var, from: i64) -> u64 {
        let domain = self.domain(var);
        if domain.is_narrow() {
            return shift(domain.data, from - domain.min);
        }
        let bounds = range_window(domain.min, domain.max, from);
        if domain.data == 0 { bounds } else { bounds & self.holes[domain.data as usize - 1].window(from) }
    }

    pub fn values(&self, var: Var) -> Set {
        let domain = self.domain(var);
        let bounds = Set::range(self.min(var), self.max(var));
        if !domain.may_have_holes() {
            return bounds;
        }
        if let Some(set) = self.exact_set(domain) {
            return bounds.intersection(set);
        }
        let mut set = Set::default();
        for from in domain.word_starts() {
            let bits = self.window(var, from);
            let runs = ones(bits & !(bits << 1)).zip(ones(bits & !(bits >> 1)));
            runs.for_each(|(low, high)| set.push(from + low as i64, from + high as i64));
        }
        set
    }

    /// Calls `visit` with each member of a domain whose bounds are inline.
    #[inline]
    pub fn for_each_member(&self, var: Var, mut visit: impl FnMut(i64)) {
        let domain = self.domain(var);
        if domain.is_dense() {
            for from in domain.word_starts() {
                ones(self.window(var, from)).for_each(|offset| visit(from + offset as i64));
            }
        } else {
            self.values(var).members().for_each(|member| visit(i64::of(&member)));
        }
    }
}

//! The ways to read a variable's domain.

use super::Var;
use super::bits::{ones, range_window, shift};
use super::domain::{Domain, Holes};
use super::int::{HUGE, Int};
use super::scalar::Scalar;
use super::set::Set;
use super::sparse::Sparse;
use super::store::Store;

impl Store {
    #[inline]
    pub fn domain(&self, var: Var) -> &Domain {
        &self.slots[var.index()].domain
    }

    #[inline]
    pub(super) fn sparse(&self, domain: &Domain) -> Option<&Sparse> {
        match &self.holes[domain.holes()?] {
            Holes::Set(set) => Some(set),
            Holes::Bits { .. } => None,
        }
    }

    #[inline]
    fn listed(&self, domain: &Domain) -> Option<&Set> {
        self.sparse(domain).map(|sparse| &*sparse.listed)
    }

    #[inline]
    pub fn min(&self, var: Var) -> Int {
        let domain = self.domain(var);
        if domain.min > -HUGE {
            return Int::Small(domain.min);
        }
        self.listed(domain).map_or(Int::NegInf, |set| set.min().clone())
    }

    #[inline]
    pub fn max(&self, var: Var) -> Int {
        let domain = self.domain(var);
        if domain.max < HUGE {
            return Int::Small(domain.max);
        }
        self.listed(domain).map_or(Int::PosInf, |set| set.max().clone())
    }

    #[inline]
    pub fn is_fixed(&self, var: Var) -> bool {
        let domain = self.domain(var);
        domain.min == domain.max
            || (domain.min == -HUGE
                && domain.max == HUGE
                && self.listed(domain).is_some_and(|set| set.min() == set.max()))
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
            self.sparse(domain).map_or(0, |sparse| sparse.count(domain.min, domain.max))
        }
    }

    /// The domain has at least this many ranges.
    pub(super) fn fewest_ranges(&self, var: Var) -> usize {
        self.sparse(self.domain(var)).map_or(0, |sparse| sparse.fewest_ranges(&self.min(var), &self.max(var)))
    }

    /// The members that are in `set`. A small set takes little time, however many ranges the domain has.
    pub fn values_among(&self, var: Var, set: &Set) -> Set {
        match self.sparse(self.domain(var)) {
            Some(sparse) => sparse.among(&Set::range(self.min(var), self.max(var)).intersection(set)),
            None => self.values(var).intersection(set),
        }
    }

    /// Whether an inline value is a member.
    #[inline(always)]
    pub fn holds(&self, var: Var, value: i64) -> bool {
        let domain = self.domain(var);
        if value < domain.min || value > domain.max {
            return false;
        }
        if domain.is_narrow() {
            return domain.data >> (value - domain.min) & 1 != 0;
        }
        domain.data == 0
            || match &self.holes[domain.data as usize - 1] {
                Holes::Set(set) => set.contains(value),
                bits => bits.window(value) & 1 != 0,
            }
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
        if let Some(sparse) = self.sparse(domain) {
            return sparse.among(&bounds);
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

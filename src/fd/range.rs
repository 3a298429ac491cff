//! Interval arithmetic for the non-linear propagators.

use super::bound::Bound;
use super::store::Store;
use super::{Outcome, Stop, Var};

#[derive(Clone, Debug)]
pub struct Range<N> {
    pub low: N,
    pub high: N,
}

impl<N: Bound> Range<N> {
    #[inline]
    pub fn of(store: &Store, var: Var) -> Self {
        let (low, high) = N::bounds(store, var);
        Self { low, high }
    }

    #[inline]
    pub fn value(&self) -> Option<&N> {
        (self.low == self.high).then_some(&self.low)
    }

    #[inline]
    pub fn negated(&self) -> Self {
        Self { low: self.high.negated(), high: self.low.negated() }
    }

    /// The range, negated if `sign` is negative.
    #[inline]
    pub fn signed(&self, sign: i64) -> Self {
        if sign < 0 { self.negated() } else { self.clone() }
    }

    #[inline]
    pub fn magnitudes(&self) -> Self {
        let high = self.low.magnitude().max(self.high.magnitude());
        Self { low: self.low.clone().max(self.high.negated()).max(N::ZERO), high }
    }

    /// The least of `low` and the greatest of `high` over the four pairs of ends.
    #[inline]
    pub fn corners(&self, other: &Self, low: impl Fn(&N, &N) -> N, high: impl Fn(&N, &N) -> N) -> Self {
        let (Self { low: a, high: b }, Self { low: c, high: d }) = (self, other);
        Self {
            low: low(a, c).min(low(a, d)).min(low(b, c)).min(low(b, d)),
            high: high(a, c).max(high(a, d)).max(high(b, c)).max(high(b, d)),
        }
    }

    /// The hull of what `image` makes of the positive and the negative values. Each part comes as its sign and its
    /// magnitudes. Fails if every image is empty.
    #[inline]
    pub fn by_sign(&self, image: impl Fn(i64, Self) -> Self) -> Outcome<Self> {
        let part = |sign| {
            let Self { low, high } = self.signed(sign);
            let image = (high.sign() > 0).then(|| image(sign, Self { low: low.max(N::ONE), high }));
            image.filter(|image| image.low <= image.high)
        };
        match (part(1), part(-1)) {
            (Some(a), Some(b)) => Ok(Self { low: a.low.min(b.low), high: a.high.max(b.high) }),
            (a, b) => a.or(b).ok_or(Stop::Failed),
        }
    }

    /// Keeps the variable within the range.
    #[inline]
    pub fn confine(&self, store: &mut Store, var: Var) -> Outcome {
        self.low.set_as_min(store, var)?;
        self.high.set_as_max(store, var)
    }

    /// Keeps the variable's magnitude within the range.
    pub fn confine_magnitude(&self, store: &mut Store, var: Var) -> Outcome {
        Self { low: self.high.negated(), high: self.high.clone() }.confine(store, var)?;
        let (min, max) = N::bounds(store, var);
        if self.low.sign() <= 0 {
            Ok(())
        } else if min > self.low.negated() {
            self.low.set_as_min(store, var)
        } else if max < self.low {
            self.low.negated().set_as_max(store, var)
        } else {
            store.remove_range(var, &self.low.negated().next().exact(), &self.low.previous().exact())
        }
    }
}

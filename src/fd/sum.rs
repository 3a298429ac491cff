//! Weighted sums of variables, and their normal form.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::Var;
use super::int::Int;
use super::scalar::Scalar;
use super::store::Store;

#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    pub terms: SmallVec<[(Int, Var); 3]>,
    pub constant: Int,
}

impl From<Int> for Sum {
    fn from(constant: Int) -> Self {
        Self { terms: SmallVec::new(), constant }
    }
}

impl From<Var> for Sum {
    fn from(var: Var) -> Self {
        Self { terms: smallvec![(Int::ONE, var)], constant: Int::ZERO }
    }
}

impl Sum {
    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        match (&self.terms[..], &self.constant) {
            ([(Int::Small(1), var)], Int::Small(0)) => Some(*var),
            _ => None,
        }
    }

    /// The two variables, if this is one minus the other.
    pub fn as_difference(&self) -> Option<(Var, Var)> {
        match (&self.terms[..], &self.constant) {
            ([(Int::Small(a), x), (Int::Small(b), y)], Int::Small(0)) if matches!((a, b), (1, -1) | (-1, 1)) => {
                Some((*x, *y))
            }
            _ => None,
        }
    }

    /// A factor other than ±1, a variable and their product, if that is what this being zero says.
    #[inline]
    pub fn as_multiple(&self) -> Option<(Int, Var, Var)> {
        let ([first, second], Int::Small(0)) = (&self.terms[..], &self.constant) else { return None };
        let is_unit = |term: &(Int, Var)| matches!(term.0, Int::Small(1 | -1));
        let (unit, other) = if is_unit(first) { (first, second) } else { (second, first) };
        (is_unit(unit) && !is_unit(other)).then(|| (other.0.times(&unit.0).negated(), other.1, unit.1))
    }

    #[must_use]
    pub fn plus(mut self, mut other: Self) -> Self {
        // Short sums keep the order in which they were written; long ones must not be copied again and again.
        if other.terms.len() > self.terms.len() + 64 {
            std::mem::swap(&mut self, &mut other);
        }
        if !other.terms.is_empty() {
            self.terms.extend(other.terms);
        }
        self.offset(&other.constant)
    }

    #[must_use]
    pub fn with_last_first(mut self) -> Self {
        let moved = self.terms.len().min(1);
        self.terms.rotate_right(moved);
        self
    }

    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    #[must_use]
    pub fn offset(mut self, by: &Int) -> Self {
        self.constant = self.constant.plus(by);
        self
    }

    #[must_use]
    pub fn negated(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.0 = term.0.negated());
        self.constant = self.constant.negated();
        self
    }

    #[must_use]
    pub fn scaled(mut self, factor: &Int) -> Self {
        for (coefficient, _) in &mut self.terms {
            *coefficient = coefficient.times(factor);
        }
        self.constant = self.constant.times(factor);
        self
    }

    /// Leaves each variable once, in order of first appearance, and none that is fixed or has no weight.
    pub(super) fn simplify(&mut self, store: &Store) {
        if self.terms.len() > 24 {
            let mut merged: IndexMap<Var, Int, FxBuildHasher> = IndexMap::default();
            for (coefficient, var) in self.terms.drain(..) {
                merged.entry(var).and_modify(|total| *total = total.plus(&coefficient)).or_insert(coefficient);
            }
            self.terms.extend(merged.into_iter().map(|(var, coefficient)| (coefficient, var)));
        } else {
            let terms = &mut self.terms[..];
            for later in 1..terms.len() {
                if let Some(first) = terms[..later].iter().position(|term| term.1 == terms[later].1) {
                    let coefficient = std::mem::replace(&mut terms[later].0, Int::ZERO);
                    terms[first].0 = terms[first].0.plus(&coefficient);
                }
            }
        }
        if self.terms.iter().any(|(coefficient, var)| *coefficient == Int::ZERO || store.is_fixed(*var)) {
            self.terms.retain(|(coefficient, var)| {
                let value = store.value(*var);
                if let Some(value) = &value {
                    self.constant = self.constant.plus(&value.times(coefficient));
                }
                value.is_none() && *coefficient != Int::ZERO
            });
        }
    }

    /// Divides by the coefficients' common divisor, rounding the constant up. Says whether that was exact.
    pub(super) fn reduce(&mut self) -> bool {
        let mut divisor = Int::ZERO;
        for (coefficient, _) in &self.terms {
            if matches!(coefficient, Int::Small(1 | -1)) {
                return true;
            }
            divisor = divisor.gcd(coefficient);
        }
        if divisor <= Int::ONE {
            return true;
        }
        for (coefficient, _) in &mut self.terms {
            *coefficient = coefficient.quotient(&divisor);
        }
        let is_exact = self.constant.remainder(&divisor).sign() == 0;
        self.constant = self.constant.div_up(&divisor);
        is_exact
    }
}

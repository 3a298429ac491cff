//! Reads and narrows domains in machine integers or in exact ones, whichever a propagator runs on.

use super::int::Int;
use super::scalar::Scalar;
use super::store::Store;
use super::{Outcome, Var};

/// A scalar in which domains can be read and narrowed.
pub trait Bound: Scalar {
    fn bounds(store: &Store, var: Var) -> (Self, Self);
    fn is_in(&self, store: &Store, var: Var) -> bool;
    fn set_as_min(&self, store: &mut Store, var: Var) -> Outcome;
    fn set_as_max(&self, store: &mut Store, var: Var) -> Outcome;
    fn remove_from(&self, store: &mut Store, var: Var) -> Outcome;
}

impl Bound for i64 {
    #[inline]
    fn bounds(store: &Store, var: Var) -> (Self, Self) {
        let domain = store.domain(var);
        (domain.min, domain.max)
    }

    #[inline]
    fn is_in(&self, store: &Store, var: Var) -> bool {
        store.holds(var, *self)
    }

    #[inline]
    fn set_as_min(&self, store: &mut Store, var: Var) -> Outcome {
        store.remove_below(var, *self)
    }

    #[inline]
    fn set_as_max(&self, store: &mut Store, var: Var) -> Outcome {
        store.remove_above(var, *self)
    }

    #[inline]
    fn remove_from(&self, store: &mut Store, var: Var) -> Outcome {
        store.remove(var, *self)
    }
}

impl Bound for Int {
    #[inline]
    fn bounds(store: &Store, var: Var) -> (Self, Self) {
        (store.min(var), store.max(var))
    }

    fn is_in(&self, store: &Store, var: Var) -> bool {
        match self.inline() {
            Some(value) => store.holds(var, value),
            None => store.values(var).contains(self),
        }
    }

    fn set_as_min(&self, store: &mut Store, var: Var) -> Outcome {
        match self.inline() {
            Some(value) => store.remove_below(var, value),
            None if *self == Self::NegInf => Ok(()),
            None => store.remove_range(var, &Self::NegInf, &self.previous()),
        }
    }

    fn set_as_max(&self, store: &mut Store, var: Var) -> Outcome {
        match self.inline() {
            Some(value) => store.remove_above(var, value),
            None if *self == Self::PosInf => Ok(()),
            None => store.remove_range(var, &self.next(), &Self::PosInf),
        }
    }

    fn remove_from(&self, store: &mut Store, var: Var) -> Outcome {
        match self.inline() {
            Some(value) => store.remove(var, value),
            None => store.remove_range(var, self, self),
        }
    }
}

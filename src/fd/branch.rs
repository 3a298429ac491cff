//! The sides of a choice that a search makes.

use super::bound::Bound;
use super::store::Store;
use super::{Int, Outcome, Scalar, Var};

/// One side of a choice about a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Branch {
    Is(Int),
    IsNot(Int),
    AtMost(Int),
    AtLeast(Int),
}

impl Branch {
    #[inline]
    pub fn other(&self) -> Self {
        match self {
            Self::Is(value) => Self::IsNot(value.clone()),
            Self::IsNot(value) => Self::Is(value.clone()),
            Self::AtMost(value) => Self::AtLeast(value.next()),
            Self::AtLeast(value) => Self::AtMost(value.previous()),
        }
    }

    /// Whether a value is on this side. `PosInf` stands for any.
    pub fn admits(&self, value: &Int) -> bool {
        *value == Int::PosInf
            || match self {
                Self::Is(own) => value == own,
                Self::IsNot(own) => value != own,
                Self::AtMost(max) => value <= max,
                Self::AtLeast(min) => value >= min,
            }
    }

    #[inline]
    pub fn take(&self, store: &mut Store, var: Var) -> Outcome {
        match self {
            Self::Is(value) => store.fix(var, value),
            Self::IsNot(value) => value.remove_from(store, var),
            Self::AtMost(value) => value.set_as_max(store, var),
            Self::AtLeast(value) => value.set_as_min(store, var),
        }
    }
}

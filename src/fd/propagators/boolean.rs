//! Truth values: literals, disjunctions, and membership of a variable as a truth value.

use crate::fd::agenda::{Cost, Events};
use crate::fd::bits::range_window;
use crate::fd::bound::Bound;
use crate::fd::int::HUGE;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Scalar, Set, Stop, Sum, Var};

/// A variable in `0..1`, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    pub var: Var,
    pub is_positive: bool,
}

impl Literal {
    #[must_use]
    pub fn negated(self) -> Self {
        Self { is_positive: !self.is_positive, ..self }
    }

    /// One if it is true, zero if it is false.
    pub fn sum(self) -> Sum {
        if self.is_positive { self.var.into() } else { Sum::from(self.var).negated().offset(&Int::ONE) }
    }

    #[inline]
    pub(in crate::fd) fn value(self, store: &Store) -> Option<bool> {
        let domain = store.domain(self.var);
        (domain.min == domain.max).then_some((domain.min != 0) == self.is_positive)
    }

    #[inline]
    pub(in crate::fd) fn set(self, store: &mut Store, value: bool) -> Outcome {
        store.assign(self.var, i64::from(value == self.is_positive))
    }
}

/// `truth` says whether `var` is the inline `value`.
#[derive(Clone, Debug)]
pub struct Equals {
    pub var: Var,
    pub value: i64,
    pub truth: Literal,
}

impl Propagator for Equals {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        watch(self.var, Events::ANY);
        watch(self.truth.var, Events::FIXED);
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        (self.var, self.truth.var) = (rename(self.var), rename(self.truth.var));
    }

    #[inline]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        match self.truth.value(store) {
            Some(true) => store.assign(self.var, self.value)?,
            Some(false) => store.remove(self.var, self.value)?,
            None if !store.holds(self.var, self.value) => self.truth.set(store, false)?,
            None if store.is_fixed(self.var) => self.truth.set(store, true)?,
            None => return Ok(Status::Stable),
        }
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Constant)
    }

    fn machine_limit(&self) -> i64 {
        HUGE + 1
    }
}

/// `truth` says whether `var` is in `set`.
#[derive(Clone, Debug)]
pub struct Member {
    pub var: Var,
    pub set: Box<Set>,
    pub truth: Literal,
}

impl Member {
    /// Whether the variable has some value inside the set, and whether it has some outside.
    fn sides(&self, store: &Store) -> (bool, bool) {
        let domain = store.domain(self.var);
        if domain.is_narrow() {
            let inside = self.set.window(domain.min) & range_window(domain.min, domain.max, domain.min);
            return (domain.data & inside != 0, domain.data & !inside != 0);
        }
        let values = store.values(self.var);
        let inside = values.intersection(&self.set);
        (!inside.is_empty(), inside != values)
    }
}

impl Propagator for Member {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        watch(self.var, Events::ANY);
        watch(self.truth.var, Events::FIXED);
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        (self.var, self.truth.var) = (rename(self.var), rename(self.truth.var));
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        match self.truth.value(store) {
            Some(true) => store.intersect(self.var, &self.set)?,
            Some(false) => store.intersect(self.var, &self.set.complement())?,
            None => match self.sides(store) {
                (true, true) => return Ok(Status::Stable),
                (inside, _) => self.truth.set(store, inside)?,
            },
        }
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Constant)
    }

    fn size(&self) -> usize {
        2 + self.set.ranges().len()
    }
}

/// `truth` says whether any of the literals is true. With none, one must be.
#[derive(Clone, Debug)]
pub struct Clause {
    pub literals: Vec<Literal>,
    pub truth: Option<Literal>,
}

impl Propagator for Clause {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.literals.iter().chain(&self.truth).for_each(|literal| watch(literal.var, Events::FIXED));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.literals.iter_mut().chain(&mut self.truth).for_each(|literal| literal.var = rename(literal.var));
    }

    #[inline]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let (mut open, mut last_open) = (0, None);
        for &literal in &self.literals {
            match literal.value(store) {
                Some(true) => {
                    self.truth.map_or(Ok(()), |truth| truth.set(store, true))?;
                    return Ok(Status::Entailed);
                }
                Some(false) => {}
                None => (open, last_open) = (open + 1, Some(literal)),
            }
        }
        match (last_open, self.truth.map_or(Some(true), |truth| truth.value(store))) {
            (None, _) => self.truth.ok_or(Stop::Failed)?.set(store, false)?,
            (Some(literal), Some(true)) if open == 1 => literal.set(store, true)?,
            (_, Some(false)) => self.literals.iter().try_for_each(|literal| literal.set(store, false))?,
            _ => return Ok(Status::Stable),
        }
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Option<Cost> {
        Some(if self.literals.len() <= 4 { Cost::Constant } else { Cost::Linear })
    }

    fn size(&self) -> usize {
        self.literals.len()
    }
}

//! A weighted sum compared with zero, outright or as a truth value.
//!
//! Bounds consistent. As in SWI-Prolog, an equation with two variables left also carries holes across when it runs.

use super::boolean::Literal;
use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::domain::Domain;
use crate::fd::int::HUGE;
use crate::fd::narrow::Image;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::scalar::Scalar;
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Stop, Sum, Var, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Zero,
    NotZero,
    AtMostZero,
}

impl Relation {
    pub fn holds(self, sign: i64) -> bool {
        match self {
            Self::Zero => sign == 0,
            Self::NotZero => sign != 0,
            Self::AtMostZero => sign <= 0,
        }
    }

    /// The sum and relation that hold exactly when this one does not hold of `sum`.
    pub fn opposite(self, sum: Sum) -> (Sum, Self) {
        match self {
            Self::Zero => (sum, Self::NotZero),
            Self::NotZero => (sum, Self::Zero),
            Self::AtMostZero => (sum.negated().offset(&Int::ONE), self),
        }
    }
}

/// A coefficient and its variable.
type Term = (Int, Var);

/// Invariant: no variable occurs twice among the terms, and `NotZero` has no truth value.
#[derive(Clone, Debug)]
pub struct Linear {
    pub terms: Box<[Term]>,
    pub constant: Int,
    pub relation: Relation,
    /// True exactly when the relation holds. With none, it must hold.
    pub truth: Option<Literal>,
}

/// The least or the greatest value of a sum: its finite part, and the number of terms that are infinite.
struct Extreme<N> {
    finite: N,
    infinite: usize,
}

impl<N: Scalar> Extreme<N> {
    #[inline]
    fn add(&mut self, term: &N) {
        if term.is_infinite() {
            self.infinite += 1;
        } else {
            self.finite = self.finite.plus(term);
        }
    }

    /// The extreme of the other terms, if it is finite.
    #[inline]
    fn without(&self, term: &N) -> Option<N> {
        match (self.infinite, term.is_infinite()) {
            (0, _) => Some(self.finite.minus(term)),
            (1, true) => Some(self.finite.clone()),
            _ => None,
        }
    }

    /// Its sign, given the sign that it has when infinite.
    #[inline]
    fn sign(&self, if_infinite: i64) -> i64 {
        if self.infinite > 0 { if_infinite } else { self.finite.sign() }
    }
}

/// What the domains allow of a sum.
struct Reach<N> {
    low: Extreme<N>,
    high: Extreme<N>,
    /// The most by which any one term can vary.
    widest: N,
    /// The number of terms that can vary.
    open: usize,
}

#[inline]
fn term_bounds<N: Bound>(store: &Store, coefficient: &N, var: Var) -> (N, N) {
    let (min, max) = N::bounds(store, var);
    let (at_min, at_max) = (min.times(coefficient), max.times(coefficient));
    if coefficient.sign() > 0 { (at_min, at_max) } else { (at_max, at_min) }
}

/// Enforces `coefficient * var =< limit`.
#[inline]
fn cap<N: Bound>(store: &mut Store, coefficient: &N, var: Var, limit: &N) -> Outcome {
    let size = coefficient.magnitude();
    let bound = if size == N::ONE { limit.clone() } else { limit.div_down(&size) };
    if coefficient.sign() > 0 { bound.set_as_max(store, var) } else { bound.negated().set_as_min(store, var) }
}

impl Linear {
    pub(in crate::fd) fn new(sum: Sum, relation: Relation, truth: Option<Literal>) -> Self {
        Self { terms: sum.terms[..].into(), constant: sum.constant, relation, truth }
    }

    pub fn sum(&self) -> Sum {
        Sum { terms: self.terms.iter().cloned().collect(), constant: self.constant.clone() }
    }

    /// Deals with what recursion over `#=` mostly leaves: several terms that can still be anything, or one that an
    /// equation with small values fixes. `None` in any other case.
    #[inline]
    pub(in crate::fd) fn propagate_unbounded(&self, store: &mut Store) -> Option<Outcome<Status>> {
        let mut unbounded = self.terms.iter().filter(|term| *store.domain(term.1) == Domain::ALL);
        let (coefficient, var) = unbounded.next()?;
        if unbounded.next().is_some() {
            return Some(Ok(Status::Stable));
        }
        let mut rest = self.constant.inline().filter(|_| self.relation == Relation::Zero && self.truth.is_none())?;
        for (coefficient, other) in self.terms.iter().filter(|term| term.1 != *var) {
            let value = Some(store.domain(*other)).filter(|domain| domain.min == domain.max)?.min;
            rest = Int::Small(rest.checked_add(coefficient.inline()?.checked_mul(value)?)?).inline()?;
        }
        let root = root(&coefficient.inline()?, &rest).ok_or(Stop::Failed);
        Some(root.and_then(|root| store.assign(*var, root)).map(|()| Status::Entailed))
    }

    #[inline]
    fn reach<N: Bound>(&self, store: &Store) -> Reach<N> {
        let start = || Extreme { finite: N::of(&self.constant), infinite: 0 };
        let mut reach = Reach { low: start(), high: start(), widest: N::ZERO, open: 0 };
        for (coefficient, var) in &self.terms {
            let (low, high) = term_bounds(store, &N::of(coefficient), *var);
            reach.low.add(&low);
            reach.high.add(&high);
            reach.open += usize::from(low != high);
            reach.widest = reach.widest.max(high.minus(&low));
        }
        reach
    }

    /// Enforces `sign * sum + offset =< 0`, where `least` is the least value of the left side.
    #[inline]
    fn cap_terms<N: Bound>(&self, store: &mut Store, sign: i64, least: &Extreme<N>, widest: &N) -> Outcome {
        ensure(least.sign(-1) <= 0)?;
        if least.infinite > 1 || (least.infinite == 0 && least.finite.plus(widest).sign() <= 0) {
            return Ok(());
        }
        for (coefficient, var) in &self.terms {
            let coefficient = N::of(coefficient).times(&sign.into());
            let (low, high) = term_bounds(store, &coefficient, *var);
            if let Some(limit) = least.without(&low).map(|rest| rest.negated())
                && limit < high
            {
                cap(store, &coefficient, *var, &limit)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn enforce_zero<N: Bound>(&self, store: &mut Store) -> Outcome<Status> {
        let Reach { low, high, widest, open } = self.reach::<N>(store);
        ensure(low.sign(-1) <= 0 && high.sign(1) >= 0)?;
        match (open, if open <= 2 { self.open_terms::<N, 2>(store) } else { None }) {
            (0, _) => return Ok(Status::Entailed),
            (_, Some((rest, [Some((coefficient, var)), None]))) => {
                store.fix(*var, &root(&N::of(coefficient), &rest).ok_or(Stop::Failed)?.exact())?;
                return Ok(Status::Entailed);
            }
            (_, Some((rest, [Some(x), Some(y)])))
                if (store.domain(x.1).may_have_holes() || store.domain(y.1).may_have_holes())
                    && let Some(image) = image(x, y, &rest) =>
            {
                store.equate(x.1, image)?;
                return Ok(if store.is_fixed(x.1) { Status::Entailed } else { Status::Stable });
            }
            _ => {}
        }
        let is_finite = low.infinite + high.infinite == 0;
        if is_finite && widest <= high.finite && widest <= low.finite.negated() {
            return Ok(Status::Stable);
        }
        // Over the reals one pass would reach the fixpoint. Only rounding, a hole or a fixed variable can lead further.
        let mut is_stable = is_finite;
        for (coefficient, var) in &self.terms {
            let coefficient = N::of(coefficient);
            let (least, most) = term_bounds(store, &coefficient, *var);
            let ceiling = low.without(&least).map(|rest| rest.negated()).filter(|limit| *limit < most);
            let floor = high.without(&most).map(|rest| rest.negated()).filter(|limit| *limit > least);
            if ceiling.is_none() && floor.is_none() {
                continue;
            }
            ceiling.iter().try_for_each(|limit| cap(store, &coefficient, *var, limit))?;
            floor.iter().try_for_each(|limit| cap(store, &coefficient.negated(), *var, &limit.negated()))?;
            let aim = (floor.unwrap_or(least), ceiling.unwrap_or(most));
            is_stable &= aim.0 != aim.1 && aim == term_bounds(store, &coefficient, *var);
        }
        Ok(if is_stable { Status::Stable } else { Status::Again })
    }

    /// The total of the fixed terms, and the others, unless there are more than `COUNT` of those.
    #[inline]
    pub(in crate::fd) fn open_terms<N: Bound, const COUNT: usize>(
        &self,
        store: &Store,
    ) -> Option<(N, [Option<&Term>; COUNT])> {
        let (mut total, mut open, mut count) = (N::of(&self.constant), [None; COUNT], 0);
        for term in &self.terms {
            let (min, max) = N::bounds(store, term.1);
            if min == max {
                total = total.plus(&min.times(&N::of(&term.0)));
            } else {
                *open.get_mut(count)? = Some(term);
                count += 1;
            }
        }
        Some((total, open))
    }

    fn enforce_not_zero<N: Bound>(&self, store: &mut Store) -> Outcome<Status> {
        match self.open_terms::<N, 1>(store) {
            None => return Ok(Status::Stable),
            Some((total, [None])) => ensure(total.sign() != 0)?,
            Some((total, [Some((coefficient, var))])) => {
                if let Some(root) = root(&N::of(coefficient), &total) {
                    root.remove_from(store, *var)?;
                }
            }
        }
        Ok(Status::Entailed)
    }

    /// Whether the sum is zero, if the domains tell.
    fn is_zero<N: Bound>(&self, store: &Store) -> Option<bool> {
        let reach = self.reach::<N>(store);
        if reach.low.sign(-1) > 0 || reach.high.sign(1) < 0 {
            return Some(false);
        }
        match self.open_terms::<N, 1>(store)? {
            (_, [None]) => Some(true),
            (rest, [Some((coefficient, var))]) => {
                root(&N::of(coefficient), &rest).is_none_or(|root| !root.is_in(store, *var)).then_some(false)
            }
        }
    }

    pub(in crate::fd) fn is_entailed(&self, store: &Store) -> bool {
        match (self.relation, self.truth.map_or(Some(true), |truth| truth.value(store))) {
            (Relation::AtMostZero, Some(true)) => self.reach::<Int>(store).high.sign(1) <= 0,
            (Relation::Zero, Some(true)) => self.reach::<Int>(store).open == 0,
            (Relation::NotZero, _) | (Relation::Zero, Some(false)) => self.is_zero::<Int>(store) == Some(false),
            _ => false,
        }
    }
}

/// The values that the equation `x + y + rest = 0` allows the variable of `x`, if both coefficients are ±1.
#[inline]
fn image<N: Scalar>(x: &Term, y: &Term, rest: &N) -> Option<Image> {
    let (Int::Small(a @ (1 | -1)), Int::Small(b @ (1 | -1))) = (&x.0, &y.0) else { return None };
    Some(Image { var: y.1, mirrored: a == b, offset: rest.times(&N::from(-a)).exact() })
}

/// The integer `x` for which `coefficient * x + rest` is zero.
#[inline]
fn root<N: Scalar>(coefficient: &N, rest: &N) -> Option<N> {
    if coefficient.magnitude() == N::ONE {
        return Some(rest.times(coefficient).negated());
    }
    (rest.remainder(coefficient).sign() == 0).then(|| rest.quotient(coefficient).negated())
}

impl Propagator for Linear {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        for (coefficient, var) in &self.terms {
            let events = match (self.relation, self.truth) {
                (Relation::NotZero, _) => Events::FIXED,
                (Relation::AtMostZero, None) if coefficient.sign() > 0 => Events::MIN,
                (Relation::AtMostZero, None) => Events::MAX,
                (Relation::Zero, Some(_)) if self.terms.len() <= 3 => Events::ANY,
                _ => Events::BOUNDS,
            };
            watch(*var, events);
        }
        self.truth.into_iter().for_each(|truth| watch(truth.var, Events::FIXED));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        let vars =
            self.terms.iter_mut().map(|term| &mut term.1).chain(self.truth.iter_mut().map(|truth| &mut truth.var));
        vars.for_each(|var| *var = rename(*var));
    }

    #[inline]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let holds = self.truth.map_or(Some(true), |truth| truth.value(store));
        let verdict = match (self.relation, holds) {
            (Relation::Zero, Some(true)) => return self.enforce_zero::<N>(store),
            (Relation::Zero, Some(false)) | (Relation::NotZero, _) => return self.enforce_not_zero::<N>(store),
            (Relation::Zero, None) => self.is_zero::<N>(store),
            (Relation::AtMostZero, _) => {
                let Reach { low, high, widest, .. } = self.reach::<N>(store);
                if high.sign(1) <= 0 || low.sign(-1) > 0 {
                    Some(high.sign(1) <= 0)
                } else {
                    match holds {
                        Some(true) => self.cap_terms(store, 1, &low, &widest)?,
                        Some(false) => {
                            let least = Extreme { finite: high.finite.negated().next(), infinite: high.infinite };
                            self.cap_terms(store, -1, &least, &widest)?;
                        }
                        None => {}
                    }
                    None
                }
            }
        };
        let Some(verdict) = verdict else { return Ok(Status::Stable) };
        self.truth.map_or(ensure(verdict), |truth| truth.set(store, verdict))?;
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Option<Cost> {
        Some(if self.terms.len() <= 3 { Cost::Constant } else { Cost::Linear })
    }

    fn machine_limit(&self) -> i64 {
        let weight = self.terms.iter().fold(Int::ZERO, |weight, term| weight.plus(&term.0.magnitude()));
        match (weight.inline(), self.constant.inline()) {
            (Some(weight), Some(_)) => HUGE / weight,
            _ => 0,
        }
    }

    fn size(&self) -> usize {
        self.terms.len()
    }
}

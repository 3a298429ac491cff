//! The propagator of a non-linear operation. This file has the bounds of products and the piecewise linear ones.

use super::operation::{BOUND_BITS, Function, Operation};
use super::{division, power};
use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::int::HUGE;
use crate::fd::narrow::Image;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::range::Range;
use crate::fd::scalar::Scalar;
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Set, Var};

impl Function {
    fn narrow<N: Bound>(&self, store: &mut Store) -> Outcome {
        let Self { operation, x, y, result } = *self;
        match operation {
            Operation::Times => product::<N>(store, x, y, result),
            Operation::Quotient | Operation::Div => division::quotient::<N>(store, self),
            Operation::Rem | Operation::Mod => division::remainder::<N>(store, self),
            Operation::Power => power::power::<N>(store, self),
            Operation::Shift => power::shift(store, self),
            Operation::Min => extreme::<N>(store, self, -1),
            Operation::Max => extreme::<N>(store, self, 1),
            Operation::Abs => magnitude::<N>(store, x, result),
            Operation::And | Operation::Or | Operation::Xor => bitwise(store, self),
            Operation::Msb | Operation::Lsb | Operation::Popcount => {
                store.remove_below(x, i64::from(operation != Operation::Popcount))?;
                let max = store.max(x);
                let high = if max.is_infinite() { max } else { Int::Small(max.bits() as i64) };
                Range { low: Int::ZERO, high }.confine(store, result)
            }
        }
    }

    #[inline]
    fn has_giant_bound<N: Bound>(&self, store: &Store) -> bool {
        [self.x, self.y, self.result].into_iter().any(|var| {
            let (min, max) = N::bounds(store, var);
            min.exact().bytes().max(max.exact().bytes()) > BOUND_BITS / 8
        })
    }
}

fn product<N: Bound>(store: &mut Store, x: Var, y: Var, result: Var) -> Outcome {
    for (factor, other) in [(x, y), (y, x)] {
        if let Some(factor) = Range::<N>::of(store, factor).value().filter(|factor| factor.sign() != 0) {
            return multiple(store, factor, other, result);
        }
    }
    if store.domain(x).min > 0 && store.domain(y).min > 0 {
        return positive_product::<N>(store, x, y, result);
    }
    Range::<N>::of(store, x).corners(&Range::of(store, y), N::times, N::times).confine(store, result)?;
    let may_be_zero = store.holds(result, 0);
    for (factor, other) in [(x, y), (y, x)] {
        if !may_be_zero {
            store.remove(other, 0)?;
        } else if store.holds(other, 0) {
            continue;
        }
        let product = Range::<N>::of(store, result);
        let quotients = |sign, divisors| product.signed(sign).corners(&divisors, N::div_up, N::div_down);
        Range::<N>::of(store, other).by_sign(quotients)?.confine(store, factor)?;
    }
    Ok(())
}

/// Narrows `result = factor * x`. As in SWI-Prolog, holes cross, but the gaps between neighbouring multiples stay.
fn multiple<N: Bound>(store: &mut Store, factor: &N, x: Var, result: Var) -> Outcome {
    if *factor == N::ONE {
        return store.equate(result, Image::of(x));
    }
    let (size, products) = (factor.magnitude(), Range::<N>::of(store, result).signed(factor.sign()));
    Range { low: products.low.div_up(&size), high: products.high.div_down(&size) }.confine(store, x)?;
    let Range { low, high } = Range::<N>::of(store, x);
    Range { low: low.times(&size), high: high.times(&size) }.signed(factor.sign()).confine(store, result)?;
    let (factor, size, sign) = (factor.exact(), size.exact(), Int::Small(factor.sign()));
    store.carry_holes(result, x, |below, above| {
        (below.div_down(&size).times(&sign), above.div_up(&size).times(&sign))
    })?;
    store.carry_holes(x, result, |below, above| (below.times(&factor), above.times(&factor)))
}

/// Divides only when a bound will move.
fn positive_product<N: Bound>(store: &mut Store, x: Var, y: Var, result: Var) -> Outcome {
    let (a, b) = (Range::<N>::of(store, x), Range::<N>::of(store, y));
    Range { low: a.low.times(&b.low), high: a.high.times(&b.high) }.confine(store, result)?;
    let product = Range::<N>::of(store, result);
    for (var, own, other) in [(x, &a, &b), (y, &b, &a)] {
        if own.low.times(&other.high) < product.low {
            product.low.div_up(&other.high).set_as_min(store, var)?;
        }
        if own.high.times(&other.low) > product.high {
            product.high.quotient(&other.low).set_as_max(store, var)?;
        }
    }
    Ok(())
}

/// The maximum if `sign` is positive, or else the minimum.
fn extreme<N: Bound>(store: &mut Store, function: &Function, sign: i64) -> Outcome {
    let range = |store: &Store, var| Range::<N>::of(store, var).signed(sign);
    let (x, y) = (range(store, function.x), range(store, function.y));
    let reach = Range { low: x.low.clone().max(y.low.clone()), high: x.high.clone().max(y.high.clone()) };
    reach.signed(sign).confine(store, function.result)?;
    let result = range(store, function.result);
    for (var, own, other) in [(function.x, &x, &y), (function.y, &y, &x)] {
        if other.high < own.low {
            return store.equate(function.result, Image::of(var));
        }
        // As in SWI-Prolog, an operand is not raised to the result while the other can still change.
        let is_needed = other.value().zip(result.value()).is_some_and(|(other, result)| other < result);
        let low = if is_needed { &result.low } else { &own.low };
        Range { low: low.clone(), high: result.high.clone() }.signed(sign).confine(store, var)?;
    }
    Ok(())
}

/// Domain consistent.
fn magnitude<N: Bound>(store: &mut Store, x: Var, result: Var) -> Outcome {
    Range::<N>::of(store, x).magnitudes().confine(store, result)?;
    Range::<N>::of(store, result).confine_magnitude(store, x)?;
    for (target, source) in [(result, x), (x, result)] {
        if !store.domain(source).may_have_holes() {
            continue;
        }
        if store.domain(target).is_dense() && store.domain(source).is_within(HUGE) {
            store.retain(target, |store, from| {
                store.window(source, from) | store.window(source, -from - 63).reverse_bits()
            })?;
        } else {
            let values = store.values(source);
            store.intersect(target, &values.negated().union(values))?;
        }
    }
    Ok(())
}

fn bitwise(store: &mut Store, function: &Function) -> Outcome {
    let Function { operation, x, y, result } = *function;
    if operation == Operation::Xor
        && let Some(total) = store.value(result)
    {
        for (known, other) in [(x, y), (y, x)] {
            if let Some(value) = store.value(known) {
                store.fix(other, &operation.evaluate(&total, &value)?)?;
            }
        }
    }
    if x == y {
        return if operation == Operation::Xor {
            store.assign(result, 0)
        } else {
            store.keep_within(result, &Image::of(x))
        };
    }
    let naturals = [x, y].map(|var| (store.min(var).sign() >= 0).then(|| store.max(var)));
    let high = match (operation, naturals) {
        (Operation::And, naturals) => naturals.into_iter().flatten().min(),
        (_, [Some(a), Some(b)]) => Some(a.plus(&b)),
        _ => None,
    };
    high.map_or(Ok(()), |high| store.intersect(result, &Set::range(Int::ZERO, high)))
}

impl Propagator for Function {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        use Operation::*;
        let events = if matches!(self.operation, Times | Quotient | Div | Min | Max | Abs) {
            Events::ANY
        } else {
            Events::BOUNDS
        };
        watch(self.x, events);
        if self.y != self.x {
            watch(self.y, events);
        }
        watch(self.result, events);
    }

    fn rename(&mut self, rename: impl FnMut(Var) -> Var) {
        [self.x, self.y, self.result] = [self.x, self.y, self.result].map(rename);
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        // A power or a shift is bounded first, so that one far too large for its result fails without being computed.
        let is_open = !(store.is_fixed(self.x) && store.is_fixed(self.y));
        if (is_open || matches!(self.operation, Operation::Power | Operation::Shift))
            && !self.has_giant_bound::<N>(store)
        {
            self.narrow::<N>(store)?;
        }
        match (store.value(self.x), store.value(self.y)) {
            (Some(x), Some(y)) => store.fix(self.result, &self.operation.evaluate(&x, &y)?)?,
            (Some(Int::Small(0)), _) | (_, Some(Int::Small(0))) if self.operation == Operation::Times => {
                store.assign(self.result, 0)?;
            }
            _ => return Ok(Status::Again),
        }
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Linear)
    }
}

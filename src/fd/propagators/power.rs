//! Bounds of powers and shifts. Only 1 and -1 have negative powers.

use super::operation::{BOUND_BITS, Function, Operation};
use crate::fd::bound::Bound;
use crate::fd::range::Range;
use crate::fd::scalar::Scalar;
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, ensure};

pub fn power<N: Bound>(store: &mut Store, function: &Function) -> Outcome {
    let Function { x, y, result, .. } = *function;
    if !store.holds(x, 1) && !store.holds(x, -1) {
        store.remove_below(y, 0)?;
    }
    let exponents = Range::<N>::of(store, y);
    if exponents.high.sign() < 0 {
        Range { low: N::ONE, high: N::ONE }.confine_magnitude(store, x)?;
    }
    let bases = Range::<N>::of(store, x);
    match exponents.value() {
        Some(exponent) if exponent.sign() == 0 => store.assign(result, 1),
        Some(exponent) if exponent.sign() > 0 && exponent.remainder(&N::from(2)).sign() != 0 => {
            odd_power(store, function, exponent)
        }
        exponent => {
            if bases.low.sign() >= 0 || exponent.is_some_and(|exponent| exponent.remainder(&N::from(2)).sign() == 0) {
                store.remove_below(result, 0)?;
            }
            magnitudes(store, function, &bases.magnitudes(), &exponents)
        }
    }
}

/// Narrows `|result| = |x| ^ y`.
fn magnitudes<N: Bound>(store: &mut Store, function: &Function, bases: &Range<N>, exponents: &Range<N>) -> Outcome {
    let mut sizes = Range::<N>::of(store, function.result).magnitudes();
    let (least, most) = (exponents.low.clone().max(N::ZERO), exponents.high.clone().max(N::ZERO));
    if bases.low.sign() > 0 {
        match bases.low.power(&least, BOUND_BITS) {
            Some(low) => sizes.low = sizes.low.max(low),
            None => ensure(sizes.high.is_infinite())?,
        }
    }
    if let Some(high) = bases.high.clone().max(N::ONE).power(&most, BOUND_BITS) {
        sizes.high = sizes.high.min(high);
    }
    ensure(sizes.low <= sizes.high)?;
    sizes.confine_magnitude(store, function.result)?;

    if least.sign() > 0 {
        let low = if most.is_infinite() { N::ZERO } else { root_up(&sizes.low, &most) };
        Range { low, high: sizes.high.root(&least) }.confine_magnitude(store, function.x)?;
    }
    if bases.low > N::ONE {
        sizes.high.log(&bases.low).set_as_max(store, function.y)?;
    }
    if sizes.low > N::ONE {
        ensure(bases.high > N::ONE)?;
        sizes.low.previous().log(&bases.high).next().set_as_min(store, function.y)?;
    }
    Ok(())
}

/// An odd power rises with its base.
fn odd_power<N: Bound>(store: &mut Store, function: &Function, exponent: &N) -> Outcome {
    let root_down = |n: &N| if n.sign() < 0 { root_up(&n.negated(), exponent).negated() } else { n.root(exponent) };
    let powers = Range::<N>::of(store, function.result);
    Range { low: root_down(&powers.low.negated()).negated(), high: root_down(&powers.high) }
        .confine(store, function.x)?;

    let bases = Range::<N>::of(store, function.x);
    let raised = |n: &N| Some(n.magnitude().power(exponent, BOUND_BITS)?.times(&n.sign().into()));
    Range { low: raised(&bases.low).unwrap_or(powers.low), high: raised(&bases.high).unwrap_or(powers.high) }
        .confine(store, function.result)
}

fn root_up<N: Bound>(n: &N, degree: &N) -> N {
    if n.sign() == 0 { N::ZERO } else { n.previous().root(degree).next() }
}

pub fn shift(store: &mut Store, function: &Function) -> Outcome {
    let Function { x, y, result, .. } = *function;
    let (values, two) = (Range::<Int>::of(store, x), Int::Small(2));
    let (sizes, results) = (values.magnitudes(), Range::<Int>::of(store, result).magnitudes());
    if results.low > sizes.high {
        ensure(sizes.high.sign() > 0)?;
        results.low.div_up(&sizes.high).previous().log(&two).next().set_as_min(store, y)?;
    }
    if results.high < sizes.low {
        store.remove_above(y, -1)?;
    } else if sizes.low.sign() > 0 {
        results.high.quotient(&sizes.low).log(&two).set_as_max(store, y)?;
    }
    // A shift that is too long to compute could go as far as `limit`.
    let shifted = |value: &Int, places: &Int, limit: Int| {
        let is_computable = !value.is_infinite() && (value.sign() == 0 || *places < Int::Small(BOUND_BITS as i64));
        is_computable.then(|| Operation::Shift.evaluate(value, places).ok()).flatten().unwrap_or(limit)
    };
    let (low, high) = (|x: &_, y: &_| shifted(x, y, Int::NegInf), |x: &_, y: &_| shifted(x, y, Int::PosInf));
    values.corners(&Range::of(store, y), low, high).confine(store, result)
}

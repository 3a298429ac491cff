//! Bounds of quotients and remainders.

use super::operation::{Function, Operation};
use crate::fd::bound::Bound;
use crate::fd::range::Range;
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Scalar};

/// Both roundings satisfy `x / y = -x / -y`, so a negative divisor is handled by negating the dividend.
pub fn quotient<N: Bound>(store: &mut Store, function: &Function) -> Outcome {
    let Function { operation, x, y, result } = *function;
    let rounds_down = operation == Operation::Div;
    store.remove(y, 0)?;
    let (dividends, divisors) = (Range::<N>::of(store, x), Range::<N>::of(store, y));
    let divide = |a: &N, b: &N| match rounds_down {
        true if b.is_infinite() => N::from(a.sign().min(0)),
        true => a.div_down(b),
        false => a.quotient(b),
    };
    divisors.by_sign(|sign, sizes| dividends.signed(sign).corners(&sizes, divide, divide))?.confine(store, result)?;

    let quotients = Range::<N>::of(store, result);
    let least =
        |q: &N, size: &N| if rounds_down || q.sign() > 0 { q.times(size) } else { q.previous().times(size).next() };
    let most =
        |q: &N, size: &N| if rounds_down || q.sign() >= 0 { q.next().times(size).previous() } else { q.times(size) };
    divisors.by_sign(|sign, sizes| quotients.corners(&sizes, least, most).signed(sign))?.confine(store, x)?;

    if let Some(divisor) = divisors.value().filter(|divisor| divisor.sign() > 0) {
        let size = divisor.exact();
        let most =
            |q: &Int| if rounds_down || q.sign() >= 0 { q.next().times(&size).previous() } else { q.times(&size) };
        let divide = |a: &Int| if rounds_down { a.div_down(&size) } else { a.quotient(&size) };
        store.carry_holes(x, result, |below, above| (divide(below), divide(above)))?;
        store.carry_holes(result, x, |below, above| (most(below), most(&above.previous()).next()))?;
    }

    let smallest = if rounds_down && quotients.high.sign() < 0 {
        quotients.high.next().negated()
    } else {
        quotients.magnitudes().low
    };
    if smallest.sign() > 0 {
        let (sizes, largest) = (dividends.magnitudes(), quotients.magnitudes().high);
        Range { low: sizes.low.quotient(&largest.next()).next(), high: sizes.high.quotient(&smallest) }
            .confine_magnitude(store, y)?;
        let signs = dividends.signed(quotients.low.sign());
        if signs.low.sign() >= 0 {
            store.remove_below(y, 1)?;
        } else if signs.high.sign() <= 0 {
            store.remove_above(y, -1)?;
        }
    }
    Ok(())
}

pub fn remainder<N: Bound>(store: &mut Store, function: &Function) -> Outcome {
    let Function { operation, x, y, result } = *function;
    store.remove(y, 0)?;
    let (dividends, divisors) = (Range::<N>::of(store, x), Range::<N>::of(store, y));
    // The operand whose sign the remainder takes.
    let (leader, signs) = if operation == Operation::Mod { (y, &divisors) } else { (x, &dividends) };
    let largest = divisors.magnitudes().high.previous();
    let limit = |sign: i64| {
        let (dividends, signs) = (dividends.signed(sign), signs.signed(sign));
        match operation {
            _ if signs.high.sign() <= 0 => N::ZERO,
            Operation::Mod if dividends.low.sign() < 0 => signs.high.previous(),
            Operation::Mod => signs.high.previous().min(dividends.high),
            _ => largest.clone().min(dividends.high),
        }
    };
    Range { low: limit(-1).negated(), high: limit(1) }.confine(store, result)?;

    let remainders = Range::<N>::of(store, result);
    Range { low: remainders.magnitudes().low.next(), high: divisors.magnitudes().high }.confine_magnitude(store, y)?;
    if remainders.low.sign() > 0 {
        remainders.low.set_as_min(store, leader)?;
    } else if remainders.high.sign() < 0 {
        remainders.high.set_as_max(store, leader)?;
    }

    let signs = Range::<N>::of(store, leader);
    match divisors.value() {
        Some(divisor) if signs.low.sign() >= 0 => residues(store, function, &divisor.magnitude(), 1),
        Some(divisor) if signs.high.sign() <= 0 => residues(store, function, &divisor.magnitude(), -1),
        _ => Ok(()),
    }
}

/// Narrows `sign * result = (sign * x) mod period`.
fn residues<N: Bound>(store: &mut Store, function: &Function, period: &N, sign: i64) -> Outcome {
    let allowed = Range::<N>::of(store, function.result).signed(sign);
    let mut dividends = Range::<N>::of(store, function.x).signed(sign);
    if !dividends.low.is_infinite() {
        let residue = dividends.low.modulo(period);
        if residue < allowed.low || residue > allowed.high {
            dividends.low = dividends.low.plus(&allowed.low.minus(&residue).modulo(period));
        }
    }
    if !dividends.high.is_infinite() {
        let residue = dividends.high.modulo(period);
        if residue < allowed.low || residue > allowed.high {
            dividends.high = dividends.high.minus(&residue.minus(&allowed.high).modulo(period));
        }
    }
    dividends.signed(sign).confine(store, function.x)?;
    let Range { low, high } = dividends;
    if low.div_down(period) != high.div_down(period) {
        return Ok(());
    }
    Range { low: low.modulo(period), high: high.modulo(period) }.signed(sign).confine(store, function.result)
}

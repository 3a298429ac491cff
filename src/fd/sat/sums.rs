//! Encodes a sum as a tree of partial sums.
//!
//! A partial sum tells apart only the values that can make a difference: all those that put the total above its
//! target, whatever the other terms are, count as one, and so do all those that put it below.

use batsat::Lit;

use super::formula::{Encoded, Formula};
use super::number::Number;

/// Two numbers of up to this many values are equated value by value, and not only by their bounds.
const FEW_VALUES: u64 = 64;

#[derive(Clone, Copy)]
struct Total {
    /// The sum is compared with this.
    target: i64,
    min: i64,
    max: i64,
    /// Whether it matters only that the sum is not above the target.
    is_capped: bool,
}

fn bounds(terms: &[Number]) -> (i64, i64) {
    terms.iter().fold((0, 0), |(min, max), term| (min + term.min(), max + term.max()))
}

impl Total {
    /// The range of the values that the sum of some of the terms needs.
    fn window(self, terms: &[Number]) -> (i64, i64) {
        let (min, max) = bounds(terms);
        let low = self.target - (self.max - max) - i64::from(!self.is_capped);
        (low.clamp(min, max), (self.target - (self.min - min) + 1).clamp(min, max))
    }

    /// At most how many values the sum of some terms has, and how many clauses.
    fn estimate(self, terms: &[Number]) -> (u64, u64) {
        if let [term] = terms {
            return (term.size(), 0);
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right, (low, high)) = (self.estimate(left), self.estimate(right), self.window(terms));
        let pairs = left.0.saturating_mul(right.0);
        let clauses = pairs.saturating_mul(if self.is_capped { 1 } else { 2 });
        (pairs.min(high.abs_diff(low) + 1), clauses.saturating_add(left.1).saturating_add(right.1))
    }

    fn add_up(self, formula: &mut Formula, terms: &[Number]) -> Number {
        if let [term] = terms {
            return term.clone();
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right, (low, high)) = (self.add_up(formula, left), self.add_up(formula, right), self.window(terms));
        let mut values: Vec<i64> =
            left.values().flat_map(|a| right.values().map(move |b| (a + b).clamp(low, high))).collect();
        values.sort_unstable();
        values.dedup();
        let sum = Number::new(formula, values);
        for sign in [1, -1].into_iter().take(if self.is_capped { 1 } else { 2 }) {
            let (left, right, sum) = (left.times(sign), right.times(sign), sum.times(sign));
            let (least, most) = (sum.min(), sum.max());
            for a in left.values() {
                for b in right.values().filter(|b| a + b > least) {
                    formula.add([!left.at_least(a), !right.at_least(b), sum.at_least(most.min(a + b))]);
                    if a + b >= most {
                        break;
                    }
                }
            }
        }
        sum
    }
}

/// Two numbers whose sum compares with the target as that of the terms does.
fn two_halves(formula: &mut Formula, mut terms: Vec<Number>, target: i64, is_capped: bool) -> Encoded<[Number; 2]> {
    terms.resize(terms.len().max(2), Number::of_literal(formula, !formula.yes));
    terms.sort_by_key(|term| (term.size(), term.max() - term.min()));
    let ((min, max), last) = (bounds(&terms), terms.len() - 1);
    let total = Total { target, min, max, is_capped };
    let is_last_a_total = last == 2 || terms[last].size() >= 2 * terms[last - 1].size();
    let (left, right) = terms.split_at(if is_last_a_total { last } else { terms.len() / 2 });
    let costs = [left, right].map(|half| total.estimate(half));
    formula.afford(costs.iter().fold(0, |sum: u64, cost| sum.saturating_add(cost.1).saturating_add(cost.0)))?;
    Ok([left, right].map(|half| total.add_up(formula, half)))
}

/// If `condition` holds, `left + right` is at most `limit`.
pub fn cap_pair(formula: &mut Formula, condition: Lit, left: &Number, right: &Number, limit: i64) {
    let (left, right) = if left.size() <= right.size() { (left, right) } else { (right, left) };
    let max = right.max();
    for value in left.values().filter(|value| value + max > limit) {
        let allowed = right.at_most(limit - value);
        formula.add([!condition, !left.at_least(value), allowed]);
        if allowed == !formula.yes {
            break;
        }
    }
}

/// If `condition` holds, `left + right` is `target`.
pub fn fix_pair(formula: &mut Formula, condition: Lit, left: &Number, right: &Number, target: i64) {
    let size = left.size().max(right.size());
    if size <= FEW_VALUES {
        for (own, other) in [(left, right), (right, left)] {
            for value in own.values() {
                let clause = [!condition, !own.exactly(formula, value), other.exactly(formula, target - value)];
                formula.add(clause);
            }
        }
    }
    if size > FEW_VALUES || (size > 2 && condition == formula.yes) {
        cap_pair(formula, condition, left, right, target);
        cap_pair(formula, condition, &left.times(-1), &right.times(-1), -target);
    }
}

/// If `condition` holds, `left + right` is not `target`.
pub fn avoid_pair(formula: &mut Formula, condition: Lit, left: &Number, right: &Number, target: i64) {
    for value in left.values() {
        let clause = [!condition, !left.exactly(formula, value), !right.exactly(formula, target - value)];
        formula.add(clause);
    }
}

/// For terms of two values each, of which at most one can take its greater within the target: whether each does.
fn rivals(terms: &[Number], target: i64) -> Option<Vec<Lit>> {
    let room = target - bounds(terms).0;
    let open = terms.iter().filter(|term| term.size() > 1);
    open.map(|term| (term.size() == 2 && term.max() - term.min() == room).then(|| term.at_least(term.max()))).collect()
}

/// Makes `truth` say whether the sum is at most `limit`.
pub fn at_most(formula: &mut Formula, truth: Lit, terms: Vec<Number>, limit: i64) -> Encoded {
    let (is_required, (min, max)) = (truth == formula.yes, bounds(&terms));
    if max <= limit || min > limit {
        formula.add([if max <= limit { truth } else { !truth }]);
    } else if let Some(rivals) = rivals(&terms, limit).filter(|_| is_required) {
        formula.at_most_one(&rivals);
    } else {
        let [left, right] = two_halves(formula, terms, limit, is_required)?;
        cap_pair(formula, truth, &left, &right, limit);
        cap_pair(formula, !truth, &left.times(-1), &right.times(-1), -limit - 1);
    }
    Ok(())
}

/// Makes `truth` say whether the sum is `target`.
pub fn equal(formula: &mut Formula, truth: Lit, terms: Vec<Number>, target: i64) -> Encoded {
    let is_required = truth == formula.yes;
    if let Some(rivals) = rivals(&terms, target).filter(|rivals| is_required && !rivals.is_empty()) {
        formula.at_most_one(&rivals);
        formula.add(rivals);
        return Ok(());
    }
    let is_pair = terms.len() <= 2;
    let [left, right] = two_halves(formula, terms, target, false)?;
    if is_pair {
        fix_pair(formula, truth, &left, &right, target);
    } else {
        cap_pair(formula, truth, &left, &right, target);
        cap_pair(formula, truth, &left.times(-1), &right.times(-1), -target);
    }
    if !is_required {
        avoid_pair(formula, !truth, &left, &right, target);
    }
    Ok(())
}

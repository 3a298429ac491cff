//! Shortens fixpoints in which constraints move each other's bounds a little at a time.
//!
//! `X > Y, Y > X` over a billion values would take a billion steps. Once propagation has run for long, the
//! inequalities that keep running are combined by Fourier-Motzkin elimination, which shows where they lead.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::agenda::flag;
use super::constraint::Constraint;
use super::propagators::{Function, Operation, Relation};
use super::solver::RUNS_BEFORE_ELIMINATION;
use super::{Int, Outcome, Scalar, Solver, Sum, Var};

impl Solver {
    #[inline(never)]
    pub(super) fn watch_for_cycles(&mut self, ran: u32) -> Outcome {
        const LONGEST_SAMPLE: usize = 1 << 20;
        if self.runs == RUNS_BEFORE_ELIMINATION + 1 {
            self.busy.clear();
        }
        if self.busy.len() < LONGEST_SAMPLE {
            self.busy.push(ran);
        }
        if !self.runs.is_power_of_two() {
            return Ok(());
        }
        let mut busy = std::mem::take(&mut self.busy);
        busy.sort_unstable();
        let repeated = busy.chunk_by(|a, b| a == b).filter(|runs| runs.len() >= 8).map(|runs| runs[0]);
        let rows: Vec<Sum> = repeated.flat_map(|id| self.inequalities(id)).collect();
        self.eliminate(rows, busy.len() / 8)
    }

    /// Sums that a constraint keeps at or below zero.
    fn inequalities(&self, id: u32) -> Vec<Sum> {
        match &self.constraints[id as usize] {
            _ if self.store.agenda.has(id, flag::DEAD) => Vec::new(),
            Constraint::Linear(linear) => {
                let (sum, relation) = match linear.truth.map_or(Some(true), |truth| truth.value(&self.store)) {
                    Some(true) => (linear.sum(), linear.relation),
                    Some(false) => linear.relation.opposite(linear.sum()),
                    None => return Vec::new(),
                };
                match relation {
                    Relation::Zero => vec![sum.clone().negated(), sum],
                    Relation::AtMostZero => vec![sum],
                    Relation::NotZero => Vec::new(),
                }
            }
            Constraint::Function(function) => self.envelope(function),
            _ => Vec::new(),
        }
    }

    /// Linear bounds on a non-linear operation over the current domains.
    fn envelope(&self, function: &Function) -> Vec<Sum> {
        let Function { operation, x, y, result } = *function;
        let ((x_min, x_max), (y_min, y_max)) = (self.bounds(x), self.bounds(y));
        let row = |terms: &[(Int, Var)], constant: Int| Sum { terms: terms.into(), constant };
        let below = |low: Var, high: Var| Sum::from(low).minus(high.into());
        let mut rows = match operation {
            Operation::Max => vec![
                below(x, result),
                below(y, result),
                below(result, x).offset(&x_min.minus(&y_max).min(Int::ZERO)),
                below(result, y).offset(&y_min.minus(&x_max).min(Int::ZERO)),
            ],
            Operation::Min => vec![
                below(result, x),
                below(result, y),
                below(x, result).offset(&y_min.minus(&x_max).min(Int::ZERO)),
                below(y, result).offset(&x_min.minus(&y_max).min(Int::ZERO)),
            ],
            Operation::Abs => {
                let (low, high) = (x_min.min(Int::ZERO), x_max.max(Int::ZERO));
                let chord = [(high.minus(&low), result), (high.plus(&low).negated(), x)];
                vec![
                    below(x, result),
                    Sum::from(x).negated().minus(result.into()),
                    row(&chord, low.times(&high).times(&2.into())),
                ]
            }
            // At each corner (a, b), the sign of (x - a) * (y - b) is known.
            Operation::Times => [(&x_min, &y_min, 1), (&x_max, &y_max, 1), (&x_min, &y_max, -1), (&x_max, &y_min, -1)]
                .map(|(a, b, sign)| {
                    row(&[(b.clone(), x), (a.clone(), y), (Int::Small(-1), result)], a.times(b).negated())
                        .scaled(&sign.into())
                })
                .into(),
            Operation::Mod | Operation::Rem => {
                let (divisor, dividend) = (Sum::from(y), Sum::from(x));
                let sign = |min: &Int, max: &Int| if min.sign() >= 0 { 1 } else { -i64::from(max.sign() <= 0) };
                let (x_sign, y_sign) = (Int::Small(sign(&x_min, &x_max)), Int::Small(sign(&y_min, &y_max)));
                let mut rows = Vec::new();
                if y_sign != Int::ZERO {
                    let size = divisor.scaled(&y_sign).offset(&Int::Small(-1));
                    rows.extend([Sum::from(result).minus(size.clone()), Sum::from(result).negated().minus(size)]);
                }
                if operation == Operation::Rem || x_sign == y_sign {
                    rows.push(Sum::from(result).minus(dividend).scaled(&x_sign));
                }
                rows
            }
            Operation::Quotient | Operation::Div if x_min.sign() >= 0 && y_min.sign() > 0 => vec![
                row(&[(y_min, result), (Int::Small(-1), x)], Int::ZERO),
                row(&[(Int::ONE, x), (y_max.negated(), result)], y_max.negated().next()),
            ],
            Operation::Power if x_min.sign() >= 0 && y_min.sign() > 0 => vec![below(x, result)],
            Operation::Shift if x_min.sign() >= 0 && y_min.sign() >= 0 => vec![below(x, result)],
            Operation::Shift if x_min.sign() >= 0 && y_max.sign() <= 0 => vec![below(result, x)],
            Operation::And => {
                [(x, x_min), (y, y_min)].iter().filter(|it| it.1.sign() >= 0).map(|it| below(result, it.0)).collect()
            }
            _ => Vec::new(),
        };
        rows.retain(|row| !row.constant.is_infinite() && row.terms.iter().all(|term| !term.0.is_infinite()));
        rows
    }

    /// Derives up to `budget` rows, and applies those that have at most one variable.
    fn eliminate(&mut self, rows: Vec<Sum>, mut budget: usize) -> Outcome {
        // Each row waits under its last variable, and only the tightest of parallel rows is kept.
        let mut buckets: BTreeMap<Var, FxHashMap<Vec<(Int, Var)>, Int>> = BTreeMap::new();
        let mut fresh = rows;
        loop {
            for mut row in fresh.drain(..) {
                row.simplify(&self.store);
                row.reduce();
                row.terms.sort_unstable_by_key(|term| term.1);
                if let [_, .., (_, last)] = row.terms[..] {
                    let tightest = buckets.entry(last).or_default().entry(row.terms.into_vec()).or_insert(Int::NegInf);
                    *tightest = row.constant.max(tightest.clone());
                } else {
                    self.post_linear(row, Relation::AtMostZero, None)?;
                }
            }
            let Some((var, bucket)) = buckets.pop_last() else { return Ok(()) };
            let weight = |row: &Sum| row.terms.last().map_or(Int::ZERO, |term| term.0.clone());
            let rows = bucket.into_iter().map(|(terms, constant)| Sum { terms: terms.into(), constant });
            let (min, max) = self.bounds(var);
            let bounds = [Sum::from(var).offset(&max.negated()), Sum::from(var).negated().offset(&min)];
            let rows = rows.chain(bounds.into_iter().filter(|row| !row.constant.is_infinite()));
            let (upper, lower): (Vec<Sum>, Vec<Sum>) = rows.partition(|row| weight(row).sign() > 0);
            let pairs = upper.iter().flat_map(|upper| lower.iter().map(move |lower| (upper, lower)));
            for (upper, lower) in pairs.take(budget) {
                fresh.push(upper.clone().scaled(&weight(lower).negated()).plus(lower.clone().scaled(&weight(upper))));
            }
            budget -= fresh.len();
        }
    }
}

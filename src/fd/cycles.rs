//! Shortens fixpoints in which linear constraints move each other's bounds a little at a time.
//!
//! `X > Y, Y > X` over a billion values would take a billion steps. Once propagation has run for long, the
//! inequalities that keep running are combined by Fourier-Motzkin elimination, which shows where they lead.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::agenda::flag;
use super::constraint::Constraint;
use super::propagators::{Function, Operation, Relation};
use super::{Int, Outcome, Scalar, Solver, Sum, Var};

/// The number of propagator runs after which a fixpoint is looked into, and again at each doubling.
pub const PATIENCE: usize = 1 << 11;

impl Solver {
    #[inline(never)]
    pub(super) fn watch_for_cycles(&mut self, ran: u32) -> Outcome {
        const LONGEST_SAMPLE: usize = 1 << 20;
        if self.runs == PATIENCE + 1 {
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
        let below = |low: Var, high: Var| Sum::from(low).minus(high.into());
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
            &Constraint::Function(Function { operation, x, y, result }) => match operation {
                Operation::Max | Operation::Abs => vec![below(x, result), below(y, result)],
                Operation::Min => vec![below(result, x), below(result, y)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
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
            let Some((_, bucket)) = buckets.pop_last() else { return Ok(()) };
            let weight = |row: &Sum| row.terms.last().map_or(Int::ZERO, |term| term.0.clone());
            let rows = bucket.into_iter().map(|(terms, constant)| Sum { terms: terms.into(), constant });
            let (upper, lower): (Vec<Sum>, Vec<Sum>) = rows.partition(|row| weight(row).sign() > 0);
            let pairs = upper.iter().flat_map(|upper| lower.iter().map(move |lower| (upper, lower)));
            for (upper, lower) in pairs.take(budget) {
                fresh.push(upper.clone().scaled(&weight(lower).negated()).plus(lower.clone().scaled(&weight(upper))));
            }
            budget -= fresh.len();
        }
    }
}

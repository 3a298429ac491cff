//! An integer as literals: one for each value that says "at least this", and on demand one that says "exactly this".

use std::cell::OnceCell;
use std::rc::Rc;

use batsat::Lit;

use super::formula::Formula;
use crate::fd::Scalar;

struct Ladder {
    /// In order.
    values: Vec<i64>,
    /// By value, and one more. The first is true and the last is false.
    at_least: Vec<Lit>,
    exactly: OnceCell<Vec<Lit>>,
}

/// A multiple of a ladder, which it shares with its other multiples.
#[derive(Clone)]
pub struct Number {
    ladder: Rc<Ladder>,
    scale: i64,
}

impl Number {
    /// `values` are in order, and there is at least one.
    pub fn new(formula: &mut Formula, values: Vec<i64>) -> Self {
        let steps: Vec<Lit> = values[1..].iter().map(|_| formula.fresh()).collect();
        steps.windows(2).for_each(|pair| formula.add([pair[0], !pair[1]]));
        Self::of_steps(formula, values, &steps)
    }

    /// One if the literal is true, or else zero.
    pub fn of_literal(formula: &Formula, literal: Lit) -> Self {
        if literal.var() == formula.yes.var() {
            return Self::of_steps(formula, vec![i64::from(literal == formula.yes)], &[]);
        }
        Self::of_steps(formula, vec![0, 1], &[literal])
    }

    fn of_steps(formula: &Formula, values: Vec<i64>, steps: &[Lit]) -> Self {
        let at_least = [&[formula.yes], steps, &[!formula.yes]].concat();
        Self { ladder: Rc::new(Ladder { values, at_least, exactly: OnceCell::new() }), scale: 1 }
    }

    /// `factor` is not zero.
    pub fn times(&self, factor: i64) -> Self {
        Self { ladder: Rc::clone(&self.ladder), scale: self.scale * factor }
    }

    pub fn size(&self) -> u64 {
        self.ladder.values.len() as u64
    }

    /// From the least up.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = i64> {
        let values = &self.ladder.values;
        (0..values.len()).map(|at| values[if self.scale > 0 { at } else { values.len() - 1 - at }] * self.scale)
    }

    pub fn min(&self) -> i64 {
        self.values().next().unwrap_or(0)
    }

    pub fn max(&self) -> i64 {
        self.values().next_back().unwrap_or(0)
    }

    pub fn at_least(&self, value: i64) -> Lit {
        let step = |least: i64| self.ladder.at_least[self.ladder.values.partition_point(|&value| value < least)];
        match self.scale {
            1 => step(value),
            2.. => step(value.div_up(&self.scale)),
            _ => !step(value.div_down(&self.scale) + 1),
        }
    }

    pub fn at_most(&self, value: i64) -> Lit {
        !self.at_least(value + 1)
    }

    pub fn exactly(&self, formula: &mut Formula, value: i64) -> Lit {
        let Ladder { values, at_least, exactly } = &*self.ladder;
        match values.binary_search(&(value / self.scale)) {
            Ok(at) if value % self.scale == 0 => exactly.get_or_init(|| {
                let literals: Vec<Lit> = at_least.windows(2).map(|pair| formula.both(pair[0], !pair[1])).collect();
                if literals.len() > 2 {
                    formula.add(literals.iter().copied());
                }
                literals
            })[at],
            _ => !formula.yes,
        }
    }

    pub fn has_exact_literals(&self) -> bool {
        self.ladder.exactly.get().is_some()
    }

    /// Its value in the last solution.
    pub fn value(&self, formula: &Formula) -> i64 {
        self.ladder.values[self.ladder.at_least.partition_point(|&step| formula.holds(step)) - 1] * self.scale
    }
}

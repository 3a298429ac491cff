//! Small random puzzles of the kinds that get implied constraints, cuts or long sums, with and without advice.

use fastrand::Rng;

use super::{ALONE, EAGER, Run, seeds, sorted, strategy};
use crate::fd::bound::Bound;
use crate::fd::*;

fn range(low: i64, high: i64) -> Set {
    Set::range(low.into(), high.into())
}

impl Run {
    fn label_new(&mut self, count: usize, low: i64, high: i64) -> Outcome<Vec<Var>> {
        let vars: Vec<Var> = (0..count).map(|_| self.solver.new_var(None)).collect();
        self.vars.extend(&vars);
        vars.iter().try_for_each(|&var| self.solver.restrict(var, &range(low, high))).map(|()| vars)
    }

    fn total(&mut self, terms: impl IntoIterator<Item = (i64, Var)>) -> Outcome<Var> {
        let terms = terms.into_iter().map(|(weight, var)| (weight.into(), var)).collect();
        self.solver.var_of(Sum { terms, constant: Int::ZERO }.into())
    }

    fn weighted(&mut self, vars: &[Var], random: &mut Rng) -> Outcome<Var> {
        self.total(vars.iter().map(|&var| (random.i64(-4..9), var)))
    }

    fn tour(&mut self, random: &mut Rng) -> Outcome<Var> {
        let count = random.usize(3..7);
        let (successors, mut legs) = (self.label_new(count, 1, count as i64)?, Vec::new());
        self.solver.post_distinct(
            successors.clone(),
            random.choice([Strength::Circuit, Strength::Circuit, Strength::Subcircuit]).unwrap(),
        )?;
        for successor in successors {
            let costs = (0..count).map(|_| self.solver.constant(&random.i64(-3..20).into())).collect::<Outcome<_>>()?;
            let leg = self.solver.new_var(None);
            self.solver.post_element(successor, costs, leg)?;
            legs.push((random.choice([1, 1, 1, 2, -1]).unwrap(), leg));
        }
        self.total(legs)
    }

    fn bins(&mut self, random: &mut Rng) -> Outcome<Var> {
        let (items, weights) = (self.label_new(6, random.i64(0..3).min(1), 3)?, [(); 6].map(|()| random.i64(1..9)));
        for bin in 1..=3 {
            let mut load = Sum::from(Int::Small(-weights.iter().sum::<i64>() / 3 - random.i64(0..3)));
            for (&item, weight) in items.iter().zip(weights) {
                let flag = self.solver.new_var(None);
                let (truth, is_inside) =
                    (self.solver.truth_of(flag)?, Comparison::Equal.of(item.into(), Int::Small(bin).into()));
                self.solver.same(is_inside, truth).and_then(|same| self.solver.require(same))?;
                load.terms.push((weight.into(), flag));
            }
            self.solver.post_linear(load, Relation::AtMostZero, None)?;
        }
        self.weighted(&items, random)
    }

    fn runs(&mut self, random: &mut Rng) -> Outcome<Var> {
        let mut cells = self.label_new(6, 1, 6)?;
        for _ in 0..3 {
            random.shuffle(&mut cells);
            let run = &cells[..random.usize(3..6)];
            self.solver.post_distinct(run.to_vec(), Strength::Values)?;
            let total = self.total(run.iter().map(|&cell| (1, cell)))?;
            self.solver.fix(total, &(run.len() as i64 * 3 + random.i64(0..4)).into())?;
        }
        self.weighted(&cells, random)
    }

    fn region(&mut self, random: &mut Rng) -> Outcome<Var> {
        let cells = self.label_new(8, 0, 1)?;
        self.solver.post_connected(cells.clone(), &[(); 10].map(|()| (random.usize(..8), random.usize(..8))))?;
        self.weighted(&cells, random)
    }

    fn schedule(&mut self, random: &mut Rng) -> Outcome<Var> {
        let (starts, sizes, mut tasks) = (self.label_new(4, 0, 3)?, self.label_new(2, 1, 2)?, Vec::new());
        for &start in &starts {
            let mut size = || {
                if random.u8(..3) == 0 {
                    Ok(sizes[random.usize(..2)])
                } else {
                    self.solver.constant(&random.i64(1..4).into())
                }
            };
            tasks.push(CumulativeTask { start, duration: size()?, demand: size()?, end: self.solver.new_var(None) });
        }
        self.solver.post_cumulative(tasks, &3.into())?;
        self.weighted(&starts, random)
    }
}

#[test]
fn advice_changes_no_answer_of_a_puzzle() {
    let mut solvable = 0;
    for seed in seeds(20) {
        let (mut run, mut random) = (Run::default(), Rng::with_seed(seed));
        let puzzle = [Run::tour, Run::bins, Run::runs, Run::region, Run::schedule][seed as usize % 5];
        let posted = puzzle(&mut run, &mut random).and_then(|cost| {
            super::finish(|| run.solver.propagate())?;
            let (min, max) = i64::bounds(&run.solver.store, cost);
            run.solver.restrict(cost, &range(min, min + random.i64(0..=max - min)))?;
            super::finish(|| run.solver.propagate()).map(|()| cost)
        });
        let Ok(cost) = posted else { continue };
        let (count, ordered) = (run.vars.len(), strategy(&mut random));
        let free = Strategy { is_order_free: true, ..ordered };
        let least = run.least(cost, ordered, EAGER).unwrap();
        // The cost is carried along, for the collections.
        run.vars.push(cost);
        let expected = run.answers(count, ordered, ALONE).unwrap();
        assert_eq!(least.as_ref(), expected.iter().map(|row| row[count].min()).min(), "seed {seed}");
        assert_eq!(run.answers(count, ordered, EAGER).unwrap(), expected, "seed {seed}");
        solvable += u64::from(!expected.is_empty());
        assert_eq!(sorted(run.answers(count, free, EAGER).unwrap()), sorted(expected), "seed {seed}");
    }
    assert!(solvable > seeds(20).end / 3, "only {solvable} puzzles had a solution");
}

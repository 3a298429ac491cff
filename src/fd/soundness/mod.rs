//! Posts random small systems and compares all their solutions with brute force.
//!
//! Domains come before or after the constraints, and detours, collections and every search strategy are mixed in.
//! `HOPPLE_SYSTEMS` sets the number of systems.

mod model;
mod puzzles;

use std::rc::Rc;

use model::{Formula, Generator, Rule, Term, VARS};

use super::search::Patience;
use super::*;
use crate::number::BigInt;

#[derive(Clone, Debug)]
enum Step {
    Domain(usize),
    /// Only the least and the greatest value of the domain.
    Hull(usize),
    Post(Rule),
    /// Posts a rule and takes it back.
    Detour(Rule),
    Level,
    Collect,
}

#[derive(Default)]
struct Run {
    solver: Solver,
    vars: Vec<Var>,
}

fn set_of(values: &[BigInt]) -> Set {
    values.iter().map(|value| (value.clone().into(), value.clone().into())).collect()
}

/// Repeats a piece of work until it is no longer paused, within reason.
fn finish<T>(mut work: impl FnMut() -> Outcome<T>) -> Outcome<T> {
    (0..300).map(|_| work()).find(|outcome| !matches!(outcome, Err(Stop::Paused))).unwrap_or(Err(Stop::Paused))
}

impl Run {
    fn term(&mut self, term: &Term, mut guards: Option<&mut Vec<Condition>>) -> Outcome<Expression> {
        match term {
            Term::Var(var) => Ok(self.vars[*var].into()),
            Term::Int(value) => Ok(Int::from(value.clone()).into()),
            Term::Apply(operator, operands) => {
                let left = self.term(&operands[0], guards.as_deref_mut())?;
                let right = self.term(&operands[1], guards.as_deref_mut())?;
                self.solver.apply(*operator, left, right, guards)
            }
        }
    }

    fn leaf(&mut self, leaf: &Term) -> Outcome<Var> {
        let value = self.term(leaf, None)?;
        self.solver.var_of(value)
    }

    fn leaves(&mut self, leaves: &[Term]) -> Outcome<Vec<Var>> {
        leaves.iter().map(|leaf| self.leaf(leaf)).collect()
    }

    fn condition(&mut self, formula: &Formula) -> Outcome<Condition> {
        let (connect, pair): (fn(&mut Solver, _, _) -> _, _) = match formula {
            Formula::Compare(comparison, left, right) => {
                let mut guards = Vec::new();
                let (left, right) = (self.term(left, Some(&mut guards))?, self.term(right, Some(&mut guards))?);
                return self.solver.compare(*comparison, left, right, guards);
            }
            Formula::In(var, members) => return Ok(Condition::Member(self.vars[*var], set_of(members))),
            Formula::Not(formula) => return self.condition(formula).map(Condition::negated),
            Formula::Or(pair) => (Solver::or, pair),
            Formula::And(pair) => (Solver::and, pair),
            Formula::Same(pair) => (Solver::same, pair),
        };
        let (left, right) = (self.condition(&pair[0])?, self.condition(&pair[1])?);
        connect(&mut self.solver, left, right)
    }

    fn merge(&mut self, equal: Option<(Var, Var)>) -> Outcome {
        let Some((old, kept)) = equal else { return Ok(()) };
        self.vars.iter_mut().filter(|var| **var == old).for_each(|var| *var = kept);
        self.solver.merge(old, kept)
    }

    fn post(&mut self, rule: &Rule) -> Outcome {
        match rule {
            Rule::Holds(Formula::Compare(comparison, left, right)) => {
                let is_short = matches!(left, Term::Var(_));
                let equal = match (self.term(left, None)?, self.term(right, None)?) {
                    (Expression::Sum(left), Expression::Sum(right)) if is_short => {
                        let (sum, relation) = comparison.normalised(left.minus(right));
                        self.solver.require_linear(sum, relation, Form::Short)?
                    }
                    (left, right) => self.solver.enforce(*comparison, left, right)?,
                };
                self.merge(equal)
            }
            Rule::Holds(formula) => {
                let condition = self.condition(formula)?;
                self.solver.require(condition).and_then(|equal| self.merge(equal))
            }
            Rule::Reified(formula, var) => {
                let (condition, truth) = (self.condition(formula)?, self.solver.truth_of(self.vars[*var])?);
                let same = self.solver.same(condition, truth)?;
                self.solver.require(same).and_then(|equal| self.merge(equal))
            }
            Rule::Distinct(items, strength) => {
                self.leaves(items).and_then(|vars| self.solver.post_distinct(vars, *strength))
            }
            Rule::Connected(cells, edges) => {
                self.leaves(cells).and_then(|cells| self.solver.post_connected(cells, edges))
            }
            Rule::Element(index, items, value) => {
                let (index, items, value) = (self.leaf(index)?, self.leaves(items)?, self.leaf(value)?);
                self.solver.post_element(index, items, value)
            }
            Rule::Table(tuple, rows) => {
                let rows = rows.iter().map(|row| row.iter().cloned().map(Int::from).collect()).collect();
                self.leaves(tuple).and_then(|vars| self.solver.post_table(vars, Rc::new(Rows::new(rows))))
            }
            Rule::Cardinality(items, counts, is_thorough) => {
                let counts = counts
                    .iter()
                    .map(|(key, count)| Ok((key.clone().into(), self.leaf(count)?)))
                    .collect::<Outcome<_>>()?;
                self.leaves(items).and_then(|vars| self.solver.post_cardinality(vars, counts, *is_thorough))
            }
            Rule::Cumulative(tasks, limit) => {
                let task = |task: &[Term; 3]| {
                    let vars = self.leaves(task)?;
                    Ok(CumulativeTask {
                        start: vars[0],
                        duration: vars[1],
                        end: self.solver.new_var(None),
                        demand: vars[2],
                    })
                };
                let tasks = tasks.iter().map(task).collect::<Outcome<_>>()?;
                self.solver.post_cumulative(tasks, &limit.clone().into())
            }
        }
    }

    /// Collects, with `others` as more roots, and gives the new number of a level that is kept.
    fn collect(&mut self, level: Option<usize>, others: &mut [Var]) -> Option<usize> {
        self.solver.begin_marking(level, &mut |_| {});
        self.vars.iter().chain(&*others).for_each(|&var| self.solver.mark(var, &mut |_| {}));
        let moves = self.solver.compact(&mut |owner| owner);
        self.vars.iter_mut().chain(others).for_each(|var| var.0 = moves.vars.get(var.0));
        level.map(|level| moves.levels.get(level as u32) as usize)
    }

    fn take(&mut self, step: &Step, generator: &mut Generator) -> Outcome {
        match step {
            Step::Domain(var) => self.solver.restrict(self.vars[*var], &set_of(&generator.domains[*var]))?,
            Step::Hull(var) => {
                let values = set_of(&generator.domains[*var]);
                self.solver.restrict(self.vars[*var], &Set::range(values.min().clone(), values.max().clone()))?;
            }
            Step::Post(rule) => self.post(rule)?,
            Step::Detour(rule) => {
                let (mut level, mut vars) = (self.solver.push_level(), self.vars.clone());
                if self.post(rule).and_then(|()| self.solver.propagate()).is_ok() && generator.random.bool() {
                    level = self.collect(Some(level), &mut vars).unwrap();
                }
                self.solver.undo_to(level);
                self.vars = vars;
            }
            Step::Level => drop(self.solver.push_level()),
            Step::Collect => drop(self.collect(None, &mut [])),
        }
        self.solver.propagate()
    }

    /// `Paused` if non-linear constraints move huge bounds too slowly to wait for.
    fn post_all(&mut self, steps: &[Step], generator: &mut Generator) -> Outcome {
        self.vars = (0..VARS as u32).map(|owner| self.solver.new_var(Some(owner))).collect();
        // A slow fixpoint is left open until more domains arrive. No level can begin meanwhile.
        let mut is_settled = true;
        for step in steps {
            if is_settled || matches!(step, Step::Domain(_) | Step::Hull(_) | Step::Post(_)) {
                match self.take(step, generator) {
                    Err(Stop::Paused) => is_settled = false,
                    outcome => is_settled = outcome.map(|()| true)?,
                }
            }
        }
        finish(|| self.solver.propagate())
    }

    /// A search of the first `count` variables, at a level of its own.
    fn search(&mut self, count: usize, strategy: Strategy, patience: Patience) -> (usize, Search) {
        let level = self.solver.push_level();
        let mut search = Search::new(&mut self.solver, self.vars[..count].to_vec(), strategy);
        search.patience = patience;
        (level, search)
    }

    /// The domains of all the variables after each labeling of the first `count`, with collections in between.
    fn answers(&mut self, count: usize, strategy: Strategy, patience: Patience) -> Outcome<Vec<Vec<Set>>> {
        let ((mut level, mut search), mut answers) = (self.search(count, strategy, patience), Vec::new());
        loop {
            match finish(|| search.resume(&mut self.solver, &|_| false)) {
                Ok(_) => answers.push(self.vars.iter().map(|&var| self.solver.values(var)).collect()),
                Err(Stop::Failed) => break,
                Err(stop) => return Err(stop),
            }
            if answers.len() % 7 == 2 {
                level = self.collect(Some(level), &mut []).unwrap();
            }
        }
        self.solver.undo_to(level);
        Ok(answers)
    }

    /// The least value of `cost` in any solution.
    fn least(&mut self, cost: Var, strategy: Strategy, patience: Patience) -> Outcome<Option<Int>> {
        let ((level, search), mut least) = (self.search(self.vars.len(), strategy, patience), None);
        let mut minimiser = Minimiser::new(&mut self.solver, search, cost);
        loop {
            match finish(|| minimiser.improve(&mut self.solver, &|_| false)) {
                Ok(_) => least = self.solver.value(cost),
                Err(Stop::Failed) => break,
                Err(stop) => return Err(stop),
            }
        }
        self.solver.undo_to(level);
        Ok(least)
    }
}

/// Advice from the first node on, and none.
const EAGER: Patience = Patience { work: 0, failures: 0, turn: 1 };
const ALONE: Patience = Patience::ENDLESS;

fn strategy(random: &mut fastrand::Rng) -> Strategy {
    use Selection::*;
    Strategy {
        selection: random.choice([Leftmost, FewestValues, MostConstrained, LowestMin, HighestMax]).unwrap(),
        order: random.choice([Order::Up, Order::Down]).unwrap(),
        branching: random.choice([Branching::Step, Branching::Enumerate, Branching::Bisect]).unwrap(),
        ..Strategy::default()
    }
}

fn sorted(answers: Vec<Vec<Set>>) -> Vec<Vec<BigInt>> {
    let mut rows: Vec<Vec<BigInt>> =
        answers.iter().map(|row| row.iter().map(|set| set.min().big()).collect()).collect();
    rows.sort();
    rows
}

/// The seeds of the systems to try: `HOPPLE_SYSTEMS` of them, or one in `cost` of that.
fn seeds(cost: u64) -> std::ops::Range<u64> {
    0..std::env::var("HOPPLE_SYSTEMS").map_or(10_000, |count| count.parse().unwrap()) / cost
}

/// Posts each random system and checks it, given its solutions by brute force.
fn check_systems(more_seeds: &[u64], check: impl Fn(&mut Run, &mut fastrand::Rng, &[Vec<BigInt>]) -> Outcome<bool>) {
    let (systems, mut solvable, mut unfinished, mut too_big) = (seeds(1).end, 0, 0, 0);
    for seed in seeds(1).chain(more_seeds.iter().copied()) {
        let mut generator = Generator::new(seed);
        let rules: Vec<Rule> = (0..generator.random.usize(1..=3)).map(|_| generator.rule()).collect();
        let mut steps: Vec<Step> = (0..VARS).map(Step::Domain).chain(rules.iter().cloned().map(Step::Post)).collect();
        steps.extend([Step::Hull(generator.var()), Step::Hull(generator.var()), Step::Detour(generator.rule())]);
        steps.extend([Step::Level, Step::Level, Step::Collect]);
        generator.random.shuffle(&mut steps);
        if generator.random.u8(..3) == 0 {
            steps.sort_by_key(|step| !matches!(step, Step::Hull(_) | Step::Domain(0 | 1)));
        }
        let (expected, mut run) = (brute_force(&generator.domains, &rules), Run::default());
        let is_right = match run.post_all(&steps, &mut generator) {
            Err(Stop::Failed) => Ok(expected.is_empty()),
            posted => posted.and_then(|()| check(&mut run, &mut generator.random, &expected)),
        };
        assert!(is_right != Ok(false), "seed {seed}: {:?} {steps:?}\nexpected {expected:?}", generator.domains);
        unfinished += u64::from(is_right == Err(Stop::Paused));
        // Such as `1 << X` with X near 2^62, which is a resource error.
        too_big += u64::from(is_right == Err(Stop::TooBig));
        solvable += u64::from(!expected.is_empty());
    }
    assert!(solvable > systems / 5, "only {solvable} systems had a solution");
    println!("of {systems} systems, {solvable} had solutions, {unfinished} were not finished and {too_big} too big");
    assert!(unfinished <= systems / 50_000 && too_big <= systems / 20_000);
}

fn brute_force(domains: &[Vec<BigInt>], rules: &[Rule]) -> Vec<Vec<BigInt>> {
    let mut rows = vec![Vec::new()];
    for domain in domains {
        rows = rows
            .iter()
            .flat_map(|row| domain.iter().map(|value| [&row[..], std::slice::from_ref(value)].concat()))
            .collect();
    }
    rows.retain(|row| rules.iter().all(|rule| rule.holds(row)));
    rows
}

#[test]
fn the_solver_finds_exactly_the_solutions_that_brute_force_finds() {
    check_systems(&[], |run, random, expected| {
        let mut strategy = strategy(random);
        match random.u8(..6) {
            0 => strategy.selection = Selection::Random(1),
            1 => strategy.order = Order::Random(1),
            _ => {}
        }
        Ok(sorted(run.answers(VARS, strategy, ALONE)?) == expected)
    });
}

#[test]
fn learning_from_the_first_node_finds_the_solutions_and_the_optimum_that_brute_force_finds() {
    check_systems(&[], |run, random, expected| {
        let (strategy, cost) = (Strategy { is_order_free: random.bool(), ..strategy(random) }, random.usize(..VARS));
        let least = expected.iter().map(|row| Int::from(row[cost].clone())).min();
        Ok(sorted(run.answers(VARS, strategy, EAGER)?) == expected
            && run.least(run.vars[cost], strategy, EAGER)? == least)
    });
}

#[test]
fn learning_keeps_the_order_of_answers_and_what_they_leave_open() {
    // This system multiplies by a variable that a collection has fixed at 1, which `ffc` must count all the same.
    check_systems(&[258_108], |run, random, _| {
        let (strategy, count) = (strategy(random), random.usize(2..=VARS + 1).min(VARS));
        Ok(run.answers(count, strategy, ALONE)? == run.answers(count, strategy, EAGER)?)
    });
}

#[test]
fn distinct_variables_keep_exactly_the_values_that_some_solution_uses() {
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let stride = BigInt::ONE << [0, 0, 5, 20, 70][random.usize(..5)];
        let domain = |_| (0..random.usize(2..5)).map(|_| &stride * random.i32(-3..4)).collect();
        let domains: Vec<Vec<BigInt>> = (0..5).map(domain).collect();
        let solutions = brute_force(&domains, &[Rule::Distinct((0..5).map(Term::Var).collect(), Strength::Domains)]);
        for as_cardinality in [false, true] {
            let mut solver = Solver::default();
            let vars: Vec<Var> = domains.iter().map(|_| solver.new_var(None)).collect();
            vars.iter().zip(&domains).for_each(|(&var, domain)| solver.restrict(var, &set_of(domain)).unwrap());
            let posted = if as_cardinality {
                let counts: Vec<_> = (-3..4_i32).map(|key| ((&stride * key).into(), solver.new_var(None))).collect();
                counts.iter().for_each(|(_, count)| drop(solver.truth_of(*count)));
                solver.post_cardinality(vars.clone(), counts, true)
            } else {
                solver.post_distinct(vars.clone(), Strength::Domains)
            };
            assert_eq!(posted.and_then(|()| solver.propagate()).is_ok(), !solutions.is_empty(), "seed {seed}");
            for (column, &var) in vars.iter().enumerate().filter(|_| !solutions.is_empty()) {
                let used: Vec<BigInt> = solutions.iter().map(|row| row[column].clone()).collect();
                assert_eq!(solver.values(var), set_of(&used), "seed {seed}");
            }
        }
    }
}

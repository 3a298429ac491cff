//! Turns constraints into clauses.
//!
//! Invariant: every solution of the constraints extends to one of the clauses. So a constraint that is too large can
//! be left out, or left half done.

use std::collections::BTreeMap;

use batsat::Lit;
use rustc_hash::FxHashMap;

use super::formula::{Encoded, Formula, TooLarge};
use super::number::Number;
use super::sums::{at_most, avoid_pair, cap_pair, equal, fix_pair};
use crate::fd::propagators::{Cardinality, Cumulative, CumulativeTask, Element};
use crate::fd::store::Store;
use crate::fd::{Constraint, Function, Int, Linear, Literal, Operation, Relation, Scalar, Set, Var};

/// Values and weights below this magnitude leave room for any sum of their products.
const LARGEST: i64 = 1 << 40;

pub struct Encoder {
    pub formula: Formula,
    /// By variable: its values, unless they are too large.
    domains: Vec<Option<Set>>,
    numbers: Vec<Option<Number>>,
    /// Whether a variable lies in a range.
    ranges: FxHashMap<(Var, i64, i64), Lit>,
}

fn small(value: &Int) -> Encoded<i64> {
    value.inline().filter(|value| value.abs() < LARGEST).ok_or(TooLarge)
}

/// A bound of any size, as one that compares with the values in the same way.
pub fn clamped(bound: &Int) -> i64 {
    small(bound).unwrap_or(bound.sign() * LARGEST)
}

impl Encoder {
    pub fn new(store: &Store) -> Self {
        let vars = (0..store.slots.len() as u32).map(Var);
        let domains: Vec<_> = vars.map(|var| store.domain(var).is_within(LARGEST).then(|| store.values(var))).collect();
        Self { formula: Formula::new(), numbers: vec![None; domains.len()], domains, ranges: FxHashMap::default() }
    }

    /// The variable's number, if some constraint has needed it.
    pub fn known(&self, var: Var) -> Option<&Number> {
        self.numbers[var.index()].as_ref()
    }

    fn number(&mut self, var: Var) -> Encoded<Number> {
        if let Some(number) = self.known(var) {
            return Ok(number.clone());
        }
        let domain = self.domains[var.index()].as_ref().ok_or(TooLarge)?;
        self.formula.afford(16 * i64::of(&domain.size()) as u64)?;
        let number = Number::new(&mut self.formula, domain.members().map(|value| i64::of(&value)).collect());
        Ok(self.numbers[var.index()].insert(number).clone())
    }

    fn numbers(&mut self, vars: &[Var]) -> Encoded<Vec<Number>> {
        let size = |var: &Var| self.domains[var.index()].as_ref().map(|domain| i64::of(&domain.size()) as u64);
        let total = vars.iter().try_fold(0, |total: u64, var| total.checked_add(4 * size(var)?));
        self.formula.afford(total.ok_or(TooLarge)?)?;
        vars.iter().map(|&var| self.number(var)).collect()
    }

    fn literal(&mut self, literal: Option<Literal>) -> Encoded<Lit> {
        let Some(Literal { var, is_positive }) = literal else { return Ok(self.formula.yes) };
        Ok(self.number(var)?.at_least(1).apply_sign(is_positive))
    }

    /// Gives a truth variable the value of a literal, which it shares if it has none yet.
    fn tie(&mut self, truth: Literal, lit: Lit) -> Encoded {
        let is_open = self.domains[truth.var.index()].as_ref().is_some_and(|domain| domain.min() < domain.max());
        if is_open && self.known(truth.var).is_none() {
            self.numbers[truth.var.index()] =
                Some(Number::of_literal(&self.formula, lit.apply_sign(truth.is_positive)));
            return Ok(());
        }
        self.literal(Some(truth)).map(|truth| self.formula.equate(truth, lit))
    }

    fn within(&mut self, var: Var, low: i64, high: i64) -> Encoded<Lit> {
        let (number, formula) = (self.number(var)?, &mut self.formula);
        let make = || formula.both(number.at_least(low), number.at_most(high));
        Ok(*self.ranges.entry((var, low, high)).or_insert_with(make))
    }

    pub fn constraint(&mut self, constraint: &Constraint) -> Encoded {
        let yes = self.formula.yes;
        match constraint {
            Constraint::Differs(differs) => {
                let (x, y) = (self.number(differs.x)?, self.number(differs.y)?);
                avoid_pair(&mut self.formula, yes, &x, &y.times(-1), differs.offset.into());
            }
            Constraint::Apart(apart) => {
                let (x, y, gap) = (self.number(apart.x)?, self.number(apart.y)?, small(&apart.gap)?);
                let is_above = self.formula.fresh();
                cap_pair(&mut self.formula, is_above, &x.times(-1), &y, -gap - 1);
                cap_pair(&mut self.formula, !is_above, &x, &y.times(-1), -gap - 1);
            }
            Constraint::Linear(linear) => self.linear(linear)?,
            Constraint::Equals(equals) => {
                let lit = self.number(equals.var)?.exactly(&mut self.formula, equals.value);
                self.tie(equals.truth, lit)?;
            }
            Constraint::Member(member) => {
                let ranges = member.set.ranges().iter();
                let parts = ranges.map(|(low, high)| self.within(member.var, clamped(low), clamped(high)));
                let parts = parts.collect::<Encoded<Vec<Lit>>>()?;
                self.literal(Some(member.truth)).map(|truth| self.formula.define_any(truth, &parts))?;
            }
            Constraint::Clause(clause) => {
                let parts = clause.literals.iter().map(|&it| self.literal(Some(it))).collect::<Encoded<Vec<Lit>>>()?;
                self.literal(clause.truth).map(|truth| self.formula.define_any(truth, &parts))?;
            }
            Constraint::Function(function) => self.function(function)?,
            Constraint::Distinct(distinct) => {
                let takers = self.takers(&distinct.vars)?;
                for literals in takers.values() {
                    self.formula.at_most_one(literals);
                    if takers.len() <= distinct.vars.len() {
                        self.formula.add(literals.iter().copied());
                    }
                }
            }
            Constraint::Element(element) => self.element(element)?,
            Constraint::Table(table) => {
                let columns = self.numbers(&table.vars)?;
                let rows = table.rows().filter_map(|row| row.iter().map(|value| small(value).ok()).collect());
                self.table(&columns, rows.collect())?;
            }
            Constraint::Cardinality(cardinality) => self.cardinality(cardinality)?,
            Constraint::Cumulative(cumulative) => self.cumulative(cumulative)?,
            Constraint::Connected(connected) => drop(self.numbers(&connected.cells)?),
            Constraint::Tripwire(_) | Constraint::Tour(_) => {}
        }
        Ok(())
    }

    fn linear(&mut self, linear: &Linear) -> Encoded {
        let (mut terms, mut reach, target) = (Vec::new(), 0, -small(&linear.constant)?);
        for (weight, var) in &linear.terms {
            let (number, weight) = (self.number(*var)?, small(weight)?);
            reach += i128::from(weight.abs()) * i128::from(number.max().max(-number.min()));
            terms.push(number.times(weight));
        }
        if reach >= 1 << 58 {
            return Err(TooLarge);
        }
        if let ([term], Relation::AtMostZero, Some(truth)) = (&terms[..], linear.relation, linear.truth) {
            return self.tie(truth, term.at_most(target));
        }
        let truth = self.literal(linear.truth)?;
        match linear.relation {
            Relation::AtMostZero => at_most(&mut self.formula, truth, terms, target),
            Relation::Zero => equal(&mut self.formula, truth, terms, target),
            Relation::NotZero => equal(&mut self.formula, !truth, terms, target),
        }
    }

    fn function(&mut self, function: &Function) -> Encoded {
        let operation = function.operation;
        let [x, y, result] = [self.number(function.x)?, self.number(function.y)?, self.number(function.result)?];
        if let Operation::Min | Operation::Max = operation {
            let [x, y, result] = [x, y, result].map(|it| it.times(if operation == Operation::Max { 1 } else { -1 }));
            let (yes, formula) = (self.formula.yes, &mut self.formula);
            [&x, &y].into_iter().for_each(|operand| cap_pair(formula, yes, operand, &result.times(-1), 0));
            result
                .values()
                .for_each(|value| formula.add([!result.at_least(value), x.at_least(value), y.at_least(value)]));
            return Ok(());
        }
        let is_unary = function.x == function.y;
        self.formula.afford(x.size() * if is_unary { 1 } else { y.size() })?;
        let mut rows = Vec::new();
        for a in x.values() {
            for b in if is_unary { vec![a] } else { y.values().collect() } {
                // These give no small value, and a large one is slow to compute.
                let is_huge = b >= 64
                    && match operation {
                        Operation::Power => a.abs() > 1,
                        _ => operation == Operation::Shift && a != 0,
                    };
                let value = (!is_huge).then(|| operation.evaluate(&a.into(), &b.into()).ok()).flatten();
                rows.extend(value.and_then(|value| small(&value).ok()).map(|value| vec![a, b, value]));
            }
        }
        self.table(&[x, y, result], rows)
    }

    /// Each possible row has a literal that implies its values, and each value needs one of its rows.
    fn table(&mut self, columns: &[Number], mut rows: Vec<Vec<i64>>) -> Encoded {
        let (no, formula) = (!self.formula.yes, &mut self.formula);
        rows.retain(|row| row.iter().zip(columns).all(|(&value, column)| column.exactly(formula, value) != no));
        formula.afford(rows.len() as u64 * (columns.len() as u64 + 3))?;
        let mut supports: Vec<BTreeMap<i64, Vec<usize>>> =
            columns.iter().map(|column| column.values().map(|value| (value, Vec::new())).collect()).collect();
        for (number, row) in rows.iter().enumerate() {
            row.iter().zip(&mut supports).for_each(|(&value, rows)| rows.entry(value).or_default().push(number));
        }
        let mut chosen = Vec::with_capacity(rows.len());
        for row in &rows {
            let cells: Vec<Lit> = row.iter().zip(columns).map(|(&value, it)| it.exactly(formula, value)).collect();
            let own = row.iter().zip(&supports).position(|(value, rows)| rows[value].len() == 1);
            let lit = own.map_or_else(|| formula.fresh(), |column| cells[column]);
            cells.into_iter().filter(|&cell| cell != lit).for_each(|cell| formula.add([!lit, cell]));
            chosen.push(lit);
        }
        for (column, supports) in columns.iter().zip(supports) {
            for (value, rows) in supports {
                let cell = column.exactly(formula, value);
                formula.add(rows.into_iter().map(|row| chosen[row]).chain([!cell]));
            }
        }
        Ok(())
    }

    /// By value: for each of the variables that can take it, whether it does.
    fn takers(&mut self, vars: &[Var]) -> Encoded<BTreeMap<i64, Vec<Lit>>> {
        let mut takers: BTreeMap<i64, Vec<Lit>> = BTreeMap::new();
        for number in self.numbers(vars)? {
            number
                .values()
                .for_each(|value| takers.entry(value).or_default().push(number.exactly(&mut self.formula, value)));
        }
        Ok(takers)
    }

    fn element(&mut self, element: &Element) -> Encoded {
        let (index, value) = (self.number(element.index)?, self.number(element.value)?);
        let items: Vec<Var> = index.values().map(|position| element.items[position as usize - 1]).collect();
        let items = self.numbers(&items)?;
        if items.iter().all(|item| item.size() == 1) {
            let rows = index.values().zip(&items).map(|(position, item)| vec![position, item.min()]).collect();
            return self.table(&[index, value], rows);
        }
        self.formula.afford(2 * index.size() * value.size())?;
        for (position, item) in index.values().zip(&items) {
            let is_chosen = index.exactly(&mut self.formula, position);
            fix_pair(&mut self.formula, is_chosen, item, &value.times(-1), 0);
        }
        Ok(())
    }

    fn cardinality(&mut self, cardinality: &Cardinality) -> Encoded {
        let mut takers = self.takers(&cardinality.vars)?;
        for (value, count) in &cardinality.counts {
            let (literals, count) = (takers.remove(&clamped(value)).unwrap_or_default(), self.number(*count)?);
            let (yes, formula) = (self.formula.yes, &mut self.formula);
            if count.max() <= 1 {
                formula.at_most_one(&literals);
                formula.define_any(count.at_least(1), &literals);
            } else {
                let terms = literals.iter().map(|&lit| Number::of_literal(formula, lit)).chain([count.times(-1)]);
                let terms = terms.collect();
                equal(formula, yes, terms, 0)?;
            }
        }
        Ok(())
    }

    /// Limits the load at each moment at which a task can start.
    fn cumulative(&mut self, cumulative: &Cumulative) -> Encoded {
        let (limit, yes) = (self.number(cumulative.limit)?.min(), self.formula.yes);
        let starts = self.numbers(&cumulative.tasks.iter().map(|task| task.start).collect::<Vec<_>>())?;
        let mut moments: Vec<i64> = starts.iter().flat_map(Number::values).collect();
        self.formula.afford(moments.len() as u64 * (8 + limit.clamp(0, 24) as u64))?;
        moments.sort_unstable();
        moments.dedup();
        self.formula.afford(moments.len() as u64 * starts.len() as u64 / 4)?;
        for moment in moments {
            let loads = cumulative.tasks.iter().filter_map(|task| self.load(task, moment).transpose());
            let loads = loads.collect::<Encoded<_>>()?;
            at_most(&mut self.formula, yes, loads, limit)?;
        }
        Ok(())
    }

    /// At least what a task uses at a moment, if it can use anything.
    fn load(&mut self, task: &CumulativeTask, moment: i64) -> Encoded<Option<Number>> {
        let (duration, demand) = (self.number(task.duration)?, self.number(task.demand)?);
        let is_running = if demand.max() == 0 {
            !self.formula.yes
        } else if duration.size() == 1 {
            self.within(task.start, moment - duration.min() + 1, moment)?
        } else {
            let (start, end) = (self.number(task.start)?, self.number(task.end)?);
            self.formula.both(start.at_most(moment), end.at_least(moment + 1))
        };
        if is_running == !self.formula.yes {
            return Ok(None);
        }
        if demand.size() == 1 {
            return Ok(Some(Number::of_literal(&self.formula, is_running).times(demand.min())));
        }
        self.formula.afford(2 * demand.size())?;
        let load =
            Number::new(&mut self.formula, [0].into_iter().chain(demand.values().filter(|&it| it > 0)).collect());
        cap_pair(&mut self.formula, is_running, &demand, &load.times(-1), 0);
        Ok(Some(load))
    }
}

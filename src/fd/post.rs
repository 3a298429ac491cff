//! Posts each kind of constraint: narrows what is plain at once, and picks the propagator.

use std::rc::Rc;

use super::bound::Bound;
use super::constraint::Constraint;
use super::domain::Domain;
use super::graph::Graph;
use super::propagators::{
    Cardinality, Connected, Cumulative, CumulativeTask, Differs, Distinct, Element, Equals, Function, Linear, Literal,
    Operation, Relation, Rows, Strength, Table, Tripwire,
};
use super::solver::Solver;
use super::{Int, Outcome, Scalar, Set, Sum, Var, ensure};

impl Solver {
    pub(super) fn post_linear(&mut self, mut sum: Sum, relation: Relation, truth: Option<Literal>) -> Outcome {
        sum.simplify(&self.store);
        self.post_simplified(sum, relation, truth)
    }

    pub(super) fn post_simplified(
        &mut self,
        mut sum: Sum,
        mut relation: Relation,
        mut truth: Option<Literal>,
    ) -> Outcome {
        if let Some(holds) = truth.and_then(|truth| truth.value(&self.store)) {
            truth = None;
            if !holds {
                (sum, relation) = relation.opposite(sum);
            }
        }
        let has_no_root = !sum.reduce() && relation != Relation::AtMostZero;
        if has_no_root || sum.terms.is_empty() {
            let holds = relation.holds(if has_no_root { 1 } else { sum.constant.sign() });
            return truth.map_or(ensure(holds), |truth| truth.set(&mut self.store, holds));
        }
        if relation == Relation::NotZero && truth.is_some() {
            (relation, truth) = (Relation::Zero, truth.map(Literal::negated));
        }
        let constraint = match (&sum.terms[..], relation, truth) {
            ([(sign, var)], _, None) => {
                let root = sum.constant.times(sign).negated();
                return match relation {
                    Relation::Zero => self.store.fix(*var, &root),
                    Relation::NotZero => root.remove_from(&mut self.store, *var),
                    Relation::AtMostZero if sign.sign() > 0 => root.set_as_max(&mut self.store, *var),
                    Relation::AtMostZero => root.set_as_min(&mut self.store, *var),
                };
            }
            ([(sign, var)], Relation::Zero, Some(truth)) if sum.constant.inline().is_some() => {
                Constraint::Equals(Equals { var: *var, value: -i64::of(&sum.constant) * sign.sign(), truth })
            }
            (_, Relation::NotZero, _) if self.post_differs(&sum, 0) => return Ok(()),
            _ => Constraint::Linear(Linear::new(sum, relation, truth)),
        };
        self.add(constraint);
        Ok(())
    }

    pub(super) fn post_function(&mut self, mut operation: Operation, x: Var, mut y: Var, result: Var) -> Outcome {
        if operation == Operation::Times && x == y {
            (operation, y) = (Operation::Power, self.constant(&Int::Small(2))?);
        }
        self.add(Constraint::Function(Function { operation, x, y, result }));
        Ok(())
    }

    /// Posts that `sum + offset` is not zero, if it is simply a difference of two open variables, and says so.
    #[inline]
    pub(super) fn post_differs(&mut self, sum: &Sum, offset: i32) -> bool {
        let is_open = |differs: &Differs| {
            differs.x != differs.y && !self.store.is_fixed(differs.x) && !self.store.is_fixed(differs.y)
        };
        Differs::of(sum, offset).filter(is_open).map(|differs| self.add(Constraint::Differs(differs))).is_some()
    }

    pub fn post_distinct(&mut self, vars: Vec<Var>, strength: Strength) -> Outcome {
        if strength >= Strength::Subcircuit {
            let nodes = Set::range(Int::Small(1), Int::Small(vars.len() as i64));
            for (node, &var) in (1..).zip(&vars) {
                self.store.intersect(var, &nodes)?;
                if vars.len() > 1 && strength == Strength::Circuit {
                    self.store.remove(var, node)?;
                }
            }
        }
        let distinct = Distinct::new(vars, strength);
        let mut taken: Vec<Int> = distinct.vars.iter().filter_map(|&var| self.store.value(var)).collect();
        if !taken.is_empty() {
            taken.sort_unstable();
            ensure(taken.windows(2).all(|pair| pair[0] != pair[1]))?;
            let free = taken.into_iter().map(|value| (value.clone(), value)).collect::<Set>().complement();
            let open: Vec<Var> = distinct.vars.iter().copied().filter(|&var| !self.store.is_fixed(var)).collect();
            open.into_iter().try_for_each(|var| self.store.intersect(var, &free))?;
        }
        self.add(Constraint::Distinct(distinct));
        Ok(())
    }

    pub fn post_element(&mut self, index: Var, items: Vec<Var>, value: Var) -> Outcome {
        self.store.remove_below(index, 1)?;
        self.store.remove_above(index, items.len() as i64)?;
        let row = |(position, &item): (i64, &Var)| Some(vec![Int::Small(position), self.store.value(item)?]);
        let is_long = items.len() >= Rows::MANY && index != value;
        let rows: Option<Vec<Vec<Int>>> = is_long.then(|| (1..).zip(&items).map(row).collect()).flatten();
        let table = rows.map(|rows| self.table(vec![index, value], Rc::new(Rows::new(rows)))).transpose()?;
        self.add(Constraint::Element(Element { index, items, value, table: table.map(Box::new) }));
        Ok(())
    }

    pub fn post_table(&mut self, vars: Vec<Var>, rows: Rc<Rows>) -> Outcome {
        self.table(vars, rows).map(|table| self.add(Constraint::Table(table)))
    }

    fn table(&mut self, vars: Vec<Var>, rows: Rc<Rows>) -> Outcome<Table> {
        self.check_memory()?;
        Table::new(vars, rows, |max| self.add_var(Domain::interval(0, max), None))
    }

    /// The rows of a table that are still possible.
    pub fn possible_rows<'a>(&self, table: &'a Table) -> Vec<&'a [Int]> {
        table.possible_rows(&self.store)
    }

    /// The cells that are 1 form one piece. Each edge joins two positions, counted from 0.
    pub fn post_connected(&mut self, cells: Vec<Var>, edges: &[(usize, usize)]) -> Outcome {
        cells.iter().try_for_each(|&cell| self.store.intersect(cell, &Set::range(Int::ZERO, Int::ONE)))?;
        let mut neighbours = vec![Vec::new(); cells.len()];
        for &(a, b) in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        let graph = Rc::new(Graph::of(cells.len(), |node| std::mem::take(&mut neighbours[node])));
        self.add(Constraint::Connected(Connected { cells, graph }));
        Ok(())
    }

    /// Makes `signal` 1 as soon as `var` loses a value.
    pub fn post_tripwire(&mut self, var: Var, signal: Var) -> Outcome {
        self.store.intersect(signal, &Set::range(Int::ZERO, Int::ONE))?;
        self.add(Constraint::Tripwire(Tripwire { var, values: Box::new(self.store.values(var)), signal }));
        Ok(())
    }

    pub fn post_cardinality(&mut self, vars: Vec<Var>, mut counts: Vec<(Int, Var)>, is_thorough: bool) -> Outcome {
        counts.sort_unstable();
        let values: Set = counts.iter().map(|(value, _)| (value.clone(), value.clone())).collect();
        vars.iter().try_for_each(|&var| self.store.intersect(var, &values))?;
        let possible = Set::range(Int::Small(0), Int::Small(vars.len() as i64));
        counts.iter().try_for_each(|&(_, count)| self.store.intersect(count, &possible))?;
        self.add(Constraint::Cardinality(Cardinality { vars: vars.into(), counts: counts.into(), is_thorough }));
        Ok(())
    }

    /// Every task lasts a while, and none has a negative demand.
    pub fn post_cumulative(&mut self, tasks: Vec<CumulativeTask>, limit: &Int) -> Outcome {
        for task in &tasks {
            self.store.remove_below(task.duration, 1)?;
            self.store.remove_below(task.demand, 0)?;
            limit.set_as_max(&mut self.store, task.demand)?;
            let slack = Sum::from(task.start).plus(task.duration.into()).minus(task.end.into());
            self.post_linear(slack, Relation::Zero, None)?;
            // SWI-Prolog posts constraints for each moment at which the task may run.
            let [start, duration, end] = [task.start, task.duration, task.end].map(|var| *self.store.domain(var));
            let moments = (end.max.min(start.max + duration.max) - start.min + 1).clamp(0, 1 << 16) as isize;
            for (var, count) in
                [(task.start, moments + 2), (task.duration, 2), (task.end, moments + 2), (task.demand, moments)]
            {
                self.count(var, count);
            }
        }
        let limit = self.constant(limit)?;
        self.add(Constraint::Cumulative(Cumulative { tasks, limit }));
        Ok(())
    }

    /// Posts a constraint whose variables were renamed, so that some may now be the same or fixed.
    pub(super) fn repost(&mut self, constraint: Constraint) -> Outcome {
        match constraint {
            Constraint::Differs(differs) => self.post_linear(differs.sum(), Relation::NotZero, None),
            Constraint::Linear(linear) => self.post_linear(linear.sum(), linear.relation, linear.truth),
            Constraint::Function(Function { operation, x, y, result }) => self.post_function(operation, x, y, result),
            Constraint::Distinct(distinct) => self.post_distinct(distinct.vars, distinct.strength),
            other => {
                self.add(other);
                Ok(())
            }
        }
    }
}

//! A tuple of variables is one of the rows of a table. Domain consistent.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::support::Support;
use crate::fd::agenda::{Cost, Events};
use crate::fd::constraint::{Constraint, Propagator, Status};
use crate::fd::domain::Domain;
use crate::fd::scalar::Bound;
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Solver, Var, ensure};

#[derive(Clone, Debug)]
pub struct Table {
    pub vars: Box<[Var]>,
    twins: Box<[(usize, usize)]>,
    rows: Rc<Vec<Vec<Int>>>,
    /// The numbers of the rows as long as the tuple, those that are still possible first.
    order: Box<[u32]>,
    /// Its maximum is the number of rows that are still possible, so that backtracking restores it.
    possible: Var,
}

impl Solver {
    pub fn post_table(&mut self, vars: Vec<Var>, rows: Rc<Vec<Vec<Int>>>) -> Outcome {
        let order: Box<[u32]> =
            (0..).zip(rows.iter()).filter(|(_, row)| row.len() == vars.len()).map(|(at, _)| at).collect();
        ensure(!order.is_empty())?;
        self.check_memory()?;
        let possible = self.add_var(Domain::interval(0, order.len() as i64), None);
        self.add(Constraint::Table(Table { twins: twins(&vars), vars: vars.into(), rows, order, possible }));
        Ok(())
    }

    /// The rows of a table that are still possible.
    pub fn possible_rows<'a>(&self, table: &'a Table) -> Vec<&'a [Int]> {
        let mut numbers = table.order[..self.store.domain(table.possible).max as usize].to_vec();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &table.rows[number as usize][..]).collect()
    }
}

/// The pairs of columns that have the same variable.
fn twins(vars: &[Var]) -> Box<[(usize, usize)]> {
    let mut latest = FxHashMap::default();
    vars.iter().enumerate().filter_map(|(column, var)| Some((latest.insert(var, column)?, column))).collect()
}

impl Propagator for Table {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.vars.iter().for_each(|&var| watch(var, Events::ANY));
        watch(self.possible, Events::NONE);
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.vars.iter_mut().chain([&mut self.possible]).for_each(|var| *var = rename(*var));
        self.twins = twins(&self.vars);
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let mut supports: SmallVec<[Support; 4]> = self.vars.iter().map(|&var| Support::new(store, var)).collect();
        let mut possible = store.domain(self.possible).max as usize;
        for at in (0..possible).rev() {
            let row = &self.rows[self.order[at] as usize];
            if row.iter().zip(&self.vars).all(|(value, &var)| {
                value.inline().map_or_else(|| value.is_in(store, var), |value| store.holds(var, value))
            }) && self.twins.iter().all(|&(a, b)| row[a] == row[b])
            {
                supports.iter_mut().zip(row).for_each(|(support, value)| support.add_member(value));
            } else {
                possible -= 1;
                self.order.swap(at, possible);
            }
        }
        ensure(possible > 0)?;
        store.lower(self.possible, possible as i64)?;
        supports.into_iter().try_for_each(|support| support.enforce(store))?;
        let open = self.vars.iter().filter(|&&var| !store.is_fixed(var)).count();
        Ok(if open <= 1 { Status::Entailed } else { Status::Stable })
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }

    fn size(&self) -> usize {
        self.vars.len() + self.order.len() / 4
    }
}

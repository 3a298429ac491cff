//! A tuple of variables is one of the rows of a table. Domain consistent.
//!
//! A run looks at each row that is still possible. A long table has an index, with which it looks only at the rows of
//! a fixed variable's value, or at those of the few values that wide domains have lost.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::int::HUGE;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::{MOST_LOSSES, Store};
use crate::fd::support::Support;
use crate::fd::{Int, Outcome, Scalar, Var, ensure};

/// The rows of a table, which many tuples may share.
#[derive(Debug)]
pub struct Rows {
    rows: Vec<Vec<Int>>,
    /// By column: each value with the number of its row, in order. Empty unless there are many rows of one length.
    index: Vec<Vec<(i64, u32)>>,
}

impl Rows {
    /// This many are worth an index.
    pub const MANY: usize = if cfg!(test) { 3 } else { 256 };

    pub fn new(rows: Vec<Vec<Int>>) -> Self {
        let is_indexed = rows.len() >= Self::MANY && rows.iter().all(|row| row.len() == rows[0].len());
        let column = |column: usize| {
            let entries = rows.iter().zip(0..).map(|(row, number)| Some((row[column].inline()?, number)));
            let mut entries: Vec<(i64, u32)> = entries.collect::<Option<_>>()?;
            entries.sort_unstable();
            Some(entries)
        };
        let index = is_indexed.then(|| (0..rows[0].len()).map(column).collect::<Option<_>>());
        Self { index: index.flatten().unwrap_or_default(), rows }
    }

    /// The entries of the index whose value in a column lies in a range.
    fn between(&self, column: usize, (low, high): (i64, i64)) -> &[(i64, u32)] {
        let entries = &self.index[column];
        let entries = &entries[entries.partition_point(|entry| entry.0 < low)..];
        &entries[..entries.partition_point(|entry| entry.0 <= high)]
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub vars: Box<[Var]>,
    twins: Box<[(usize, usize)]>,
    rows: Rc<Rows>,
    /// The numbers of the rows as long as the tuple, those that are still possible first.
    order: Box<[u32]>,
    /// Its maximum is the number of rows that are still possible, so that backtracking restores it.
    possible: Var,
    indexed: Option<Box<Indexed>>,
}

#[derive(Clone, Debug)]
struct Indexed {
    /// By row: where it is in `order`.
    places: Box<[u32]>,
    /// Its maximum is what `narrow_total` was after the last run.
    narrow_total: Var,
    /// The rows that the last run looked at.
    effort: usize,
}

/// What a wide domain counts as in `narrow_total`.
const WIDE: i64 = 65;

/// The pairs of columns that have the same variable.
fn twins(vars: &[Var]) -> Box<[(usize, usize)]> {
    let mut latest = FxHashMap::default();
    vars.iter().enumerate().filter_map(|(column, var)| Some((latest.insert(var, column)?, column))).collect()
}

impl Table {
    /// `counter` makes a variable from zero up to a number.
    pub(in crate::fd) fn new(vars: Vec<Var>, rows: Rc<Rows>, mut counter: impl FnMut(i64) -> Var) -> Outcome<Self> {
        let order: Box<[u32]> =
            (0..).zip(&rows.rows).filter(|(_, row)| row.len() == vars.len()).map(|(at, _)| at).collect();
        ensure(!order.is_empty())?;
        let indexed = (!rows.index.is_empty()).then(|| {
            let narrow_total = counter(WIDE * vars.len() as i64 + 1);
            Box::new(Indexed { places: order.clone(), narrow_total, effort: 0 })
        });
        let possible = counter(order.len() as i64);
        Ok(Self { twins: twins(&vars), vars: vars.into(), rows, order, possible, indexed })
    }

    /// The variables in which it keeps its own state.
    pub(in crate::fd) fn counters(&self) -> impl Iterator<Item = Var> {
        self.indexed.iter().map(|indexed| indexed.narrow_total).chain([self.possible])
    }

    /// The rows as long as the tuple, possible or not, in the order in which they were given.
    pub(in crate::fd) fn rows(&self) -> impl Iterator<Item = &Vec<Int>> {
        self.rows.rows.iter().filter(|row| row.len() == self.vars.len())
    }

    pub(in crate::fd) fn possible_rows(&self, store: &Store) -> Vec<&[Int]> {
        let mut numbers = self.order[..store.domain(self.possible).max as usize].to_vec();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.rows.rows[number as usize][..]).collect()
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.order.swap(a, b);
        if let Some(indexed) = &mut self.indexed {
            (indexed.places[self.order[a] as usize], indexed.places[self.order[b] as usize]) = (a as u32, b as u32);
        }
    }

    /// Where a row is in `order`, if it is among the first `possible`.
    fn place(&self, row: u32, possible: usize) -> Option<usize> {
        Some(self.indexed.as_ref()?.places[row as usize] as usize).filter(|&place| place < possible)
    }

    /// Keeps those of the first `possible` rows that the domains allow, and the values that they have.
    #[inline]
    fn scan(&mut self, store: &mut Store, mut possible: usize) -> Outcome {
        let mut supports: SmallVec<[Support; 4]> = self.vars.iter().map(|&var| Support::new(store, var)).collect();
        for at in (0..possible).rev() {
            let row = &self.rows.rows[self.order[at] as usize];
            if row.iter().zip(&self.vars).all(|(value, &var)| {
                value.inline().map_or_else(|| value.is_in(store, var), |value| store.holds(var, value))
            }) && self.twins.iter().all(|&(a, b)| row[a] == row[b])
            {
                supports.iter_mut().zip(row).for_each(|(support, value)| support.add_member(value));
            } else {
                possible -= 1;
                self.swap(at, possible);
            }
        }
        ensure(possible > 0)?;
        store.remove_above(self.possible, possible as i64)?;
        supports.into_iter().try_for_each(|support| support.enforce(store))
    }

    /// A total that falls whenever a domain that is or becomes narrow changes.
    fn narrow_total(&self, store: &Store) -> i64 {
        self.vars.iter().map(|&var| if store.domain(var).is_narrow() { store.count(var) as i64 } else { WIDE }).sum()
    }

    /// The possible rows that wide domains have ruled out since the last fixpoint, if they are known and few.
    fn lost_rows(&self, store: &Store, possible: usize) -> Option<Vec<u32>> {
        let (mut lost, mut spare) = (Vec::new(), possible / 2);
        let is_known = store.losses.len() <= MOST_LOSSES && self.twins.is_empty();
        for (column, &var) in is_known.then_some(&self.vars)?.iter().enumerate() {
            store.domain(var).is_within(HUGE).then_some(())?;
            for loss in store.losses.iter().filter(|loss| loss.var == var) {
                let entries = self.rows.between(column, loss.range?);
                spare = spare.checked_sub(entries.len())?;
                lost.extend(entries.iter().map(|entry| entry.1).filter(|&row| self.place(row, possible).is_some()));
            }
        }
        Some(lost)
    }

    /// Drops some rows, and the values that only they have.
    fn drop_rows(&mut self, store: &mut Store, lost: &[u32], mut possible: usize) -> Outcome {
        for &row in lost {
            if let Some(place) = self.place(row, possible) {
                possible -= 1;
                self.swap(place, possible);
            }
        }
        store.remove_above(self.possible, possible as i64)?;
        for (column, &var) in self.vars.iter().enumerate() {
            let mut values: Vec<i64> = lost.iter().map(|&row| i64::of(&self.rows.rows[row as usize][column])).collect();
            values.sort_unstable();
            values.dedup();
            for value in values {
                let mut rows = self.rows.between(column, (value, value)).iter();
                if store.holds(var, value) && !rows.any(|entry| self.place(entry.1, possible).is_some()) {
                    store.remove(var, value)?;
                }
            }
        }
        Ok(())
    }

    /// Moves to the front the possible rows that have the rarest value of a fixed variable, and counts them.
    fn gather_candidates(&mut self, store: &Store, possible: usize) -> usize {
        let rows = Rc::clone(&self.rows);
        let domains = self.vars.iter().map(|&var| store.domain(var)).enumerate();
        let fixed = domains.filter(|(_, domain)| domain.min == domain.max);
        let rarest =
            fixed.map(|(column, domain)| rows.between(column, (domain.min, domain.max))).min_by_key(|it| it.len());
        let Some(entries) = rarest.filter(|entries| entries.len() < possible) else { return possible };
        let mut count = 0;
        for entry in entries {
            if let Some(place) = self.place(entry.1, possible) {
                self.swap(place, count);
                count += 1;
            }
        }
        count
    }

    #[inline(never)]
    fn propagate_by_index(&mut self, store: &mut Store, narrow_total: Var, possible: usize) -> Outcome {
        let is_narrow_unchanged = self.narrow_total(store) == store.domain(narrow_total).max;
        let lost = is_narrow_unchanged.then(|| self.lost_rows(store, possible)).flatten();
        let effort = lost.as_ref().map_or_else(|| self.gather_candidates(store, possible), Vec::len);
        self.indexed.iter_mut().for_each(|indexed| indexed.effort = effort);
        match lost {
            Some(lost) => self.drop_rows(store, &lost, possible)?,
            None => self.scan(store, effort)?,
        }
        store.remove_above(narrow_total, self.narrow_total(store))
    }
}

impl Propagator for Table {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.vars.iter().for_each(|&var| watch(var, Events::ANY));
        self.counters().for_each(|var| watch(var, Events::NONE));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        let counters = self.indexed.iter_mut().map(|indexed| &mut indexed.narrow_total).chain([&mut self.possible]);
        self.vars.iter_mut().chain(counters).for_each(|var| *var = rename(*var));
        self.twins = twins(&self.vars);
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let possible = store.domain(self.possible).max as usize;
        match &self.indexed {
            Some(indexed) => self.propagate_by_index(store, indexed.narrow_total, possible)?,
            None => self.scan(store, possible)?,
        }
        let open = self.vars.iter().filter(|&&var| !store.is_fixed(var)).count();
        Ok(if open <= 1 { Status::Entailed } else { Status::Stable })
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }

    fn size(&self) -> usize {
        self.vars.len() + self.order.len() / 4
    }

    fn effort(&self) -> usize {
        self.vars.len() * (2 + self.indexed.as_ref().map_or(self.order.len() / 4, |indexed| indexed.effort))
    }
}

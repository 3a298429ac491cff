//! One variable is the item of a list that another selects. Domain consistent.

use smallvec::SmallVec;

use super::table::Table;
use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::narrow::Image;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::support::Support;
use crate::fd::{Outcome, Var};

/// `value` is the item at `index`, which counts from 1.
#[derive(Clone, Debug)]
pub struct Element {
    pub index: Var,
    pub items: Vec<Var>,
    pub value: Var,
    /// The same constraint, if the items are many integers.
    pub(in crate::fd) table: Option<Box<Table>>,
}

impl Propagator for Element {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.items.iter().chain([&self.index, &self.value]).for_each(|&var| watch(var, Events::ANY));
        self.table.iter().flat_map(|table| table.counters()).for_each(|var| watch(var, Events::NONE));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.items.iter_mut().chain([&mut self.index, &mut self.value]).for_each(|var| *var = rename(*var));
        self.table.iter_mut().for_each(|table| table.rename(&mut rename));
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        if let Some(table) = &mut self.table {
            return table.propagate::<N>(store);
        }
        let (index, value) = (self.index, self.value);
        if !store.is_fixed(index) {
            let (mut support, mut lost) = (Support::new(store, value), SmallVec::<[i64; 16]>::new());
            let (mut is_decided, mut is_tangled) = (store.is_fixed(value), index == value);
            store.for_each_member(index, |position| {
                let item = self.items[position as usize - 1];
                is_tangled |= item == index;
                if support.add_shared(store, item) {
                    is_decided &= store.is_fixed(item);
                } else {
                    lost.push(position);
                }
            });
            support.enforce(store)?;
            lost.into_iter().try_for_each(|position| store.remove(index, position))?;
            if is_tangled {
                return Ok(Status::Again);
            }
            if !store.is_fixed(index) {
                return Ok(if is_decided { Status::Entailed } else { Status::Stable });
            }
        }
        let item = self.items[store.domain(index).min as usize - 1];
        store.keep_within(item, &Image::of(value))?;
        store.keep_within(value, &Image::of(item))?;
        Ok(if store.is_fixed(value) || item == value { Status::Entailed } else { Status::Stable })
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Linear)
    }

    fn size(&self) -> usize {
        self.items.len()
    }

    fn effort(&self) -> usize {
        self.table.as_ref().map_or(self.items.len(), |table| table.effort())
    }
}

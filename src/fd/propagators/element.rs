//! One variable is the item of a list that another selects. Domain consistent.

use smallvec::SmallVec;

use super::support::Support;
use crate::fd::agenda::{Cost, Events};
use crate::fd::constraint::{Constraint, Propagator, Status};
use crate::fd::narrow::Image;
use crate::fd::scalar::Bound;
use crate::fd::store::Store;
use crate::fd::{Outcome, Solver, Var};

/// `value` is the item at `index`, which counts from 1.
#[derive(Clone, Debug)]
pub struct Element {
    pub index: Var,
    pub items: Vec<Var>,
    pub value: Var,
}

impl Solver {
    pub fn post_element(&mut self, index: Var, items: Vec<Var>, value: Var) -> Outcome {
        self.store.raise(index, 1)?;
        self.store.lower(index, items.len() as i64)?;
        self.add(Constraint::Element(Element { index, items, value }));
        Ok(())
    }
}

impl Propagator for Element {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.items.iter().chain([&self.index, &self.value]).for_each(|&var| watch(var, Events::ANY));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.items.iter_mut().chain([&mut self.index, &mut self.value]).for_each(|var| *var = rename(*var));
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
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
            lost.into_iter().try_for_each(|position| store.punch(index, position))?;
            if is_tangled {
                return Ok(Status::Again);
            }
            if !store.is_fixed(index) {
                return Ok(if is_decided { Status::Entailed } else { Status::Stable });
            }
        }
        let item = self.items[store.domain(index).min as usize - 1];
        store.follow(item, &Image::of(value))?;
        store.follow(value, &Image::of(item))?;
        Ok(if store.is_fixed(value) || item == value { Status::Entailed } else { Status::Stable })
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Linear)
    }

    fn size(&self) -> usize {
        self.items.len()
    }
}

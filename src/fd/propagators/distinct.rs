//! Variables that must differ: in pairs, in groups, and as the successors in a circuit.
//!
//! The solver removes a fixed variable's value from the others directly. Only stronger pruning goes through a queue.

use super::circuit;
use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::matching;
use crate::fd::narrow::Image;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Int, Outcome, Sum, Var};

/// `x` is not `y + offset`.
#[derive(Clone, Debug)]
pub struct Differs {
    pub x: Var,
    pub y: Var,
    pub offset: i32,
}

impl Differs {
    /// The constraint that `sum + offset` is not zero, if it has this form.
    #[inline]
    pub(in crate::fd) fn of(sum: &Sum, offset: i32) -> Option<Self> {
        let constant @ -0x7fff_ffff..=0x7fff_ffff = sum.constant.inline()? + i64::from(offset) else { return None };
        match sum.terms[..] {
            [(Int::Small(1), x), (Int::Small(-1), y)] => Some(Self { x, y, offset: -constant as i32 }),
            [(Int::Small(-1), x), (Int::Small(1), y)] => Some(Self { x, y, offset: constant as i32 }),
            _ => None,
        }
    }

    pub fn sum(&self) -> Sum {
        Sum::from(self.x).minus(Sum::from(self.y).offset(&Int::Small(self.offset.into())))
    }

    pub(in crate::fd) fn is_entailed(&self, store: &Store) -> bool {
        !store.overlaps(self.x, &Image { offset: Int::Small(self.offset.into()), ..Image::of(self.y) })
    }
}

impl Propagator for Differs {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        watch(self.x, Events::NONE);
        watch(self.y, Events::NONE);
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        (self.x, self.y) = (rename(self.x), rename(self.y));
    }

    fn propagate<N: Bound>(&mut self, _: &mut Store) -> Outcome<Status> {
        Ok(Status::Stable)
    }

    fn cost(&self) -> Option<Cost> {
        None
    }

    fn size(&self) -> usize {
        1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Removes a value once it is taken.
    Values,
    /// Removes every value that is in no solution.
    Domains,
    /// As `Domains`, and the variables are the successors of the nodes from 1 on. The nodes that are not their own
    /// successors form one cycle, if there are any.
    Subcircuit,
    /// As `Subcircuit`, with every node in the cycle.
    Circuit,
}

#[derive(Clone, Debug)]
pub struct Distinct {
    pub vars: Vec<Var>,
    pub strength: Strength,
    /// The value that each variable was last matched with. Only a hint, so backtracking leaves it alone.
    matched: Box<[i64]>,
}

impl Distinct {
    pub(in crate::fd) fn new(vars: Vec<Var>, strength: Strength) -> Self {
        let matched = vec![0; if strength == Strength::Values { 0 } else { vars.len() }].into();
        Self { vars, strength, matched }
    }

    /// Removes the value of the variable at `position` from the others.
    #[inline]
    pub(in crate::fd) fn exclude<N: Bound>(&self, store: &mut Store, position: usize, value: &N) -> Outcome {
        for others in [&self.vars[..position], &self.vars[position + 1..]] {
            let mut others = others.iter();
            let may_hold =
                |store: &Store, var| matches!(N::bounds(store, var), (min, max) if min <= *value && *value <= max);
            while let Some(&var) = others.find(|&&var| may_hold(store, var)) {
                value.remove_from(store, var)?;
            }
        }
        Ok(())
    }

    pub(in crate::fd) fn is_entailed(&self, store: &Store) -> bool {
        self.strength < Strength::Subcircuit && self.vars.iter().filter(|&&var| !store.is_fixed(var)).nth(1).is_none()
    }
}

impl Propagator for Distinct {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        self.vars.iter().for_each(|&var| watch(var, Events::ANY));
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        self.vars.iter_mut().for_each(|var| *var = rename(*var));
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let status = matching::prune(store, &self.vars, &mut self.matched)?;
        match self.strength {
            Strength::Circuit => circuit::check(store, &self.vars)?,
            Strength::Subcircuit => circuit::confine_loop(store, &self.vars)?,
            _ => return Ok(status),
        }
        // A variable that stands at two positions loses values that the matching gave to one of them.
        Ok(Status::Again)
    }

    fn cost(&self) -> Option<Cost> {
        (self.strength != Strength::Values).then_some(Cost::Global)
    }

    fn size(&self) -> usize {
        self.vars.len()
    }
}

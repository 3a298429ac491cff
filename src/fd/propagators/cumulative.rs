//! Tasks that share a resource. Each is kept away from the times at which the others must already use too much.

use crate::fd::agenda::{Cost, Events};
use crate::fd::bound::Bound;
use crate::fd::propagator::{Propagator, Status};
use crate::fd::store::Store;
use crate::fd::{Outcome, Var, ensure};

#[derive(Clone, Copy, Debug)]
pub struct CumulativeTask {
    pub start: Var,
    pub duration: Var,
    pub end: Var,
    pub demand: Var,
}

#[derive(Clone, Debug)]
pub struct Cumulative {
    pub tasks: Vec<CumulativeTask>,
    pub limit: Var,
}

/// A stretch of time, without its end, and how much of the resource is certainly used throughout.
struct Load<N> {
    from: N,
    to: N,
    height: N,
}

/// The part of a task that it occupies wherever it starts. It may be empty.
fn compulsory_part<N: Bound>(store: &Store, task: &CumulativeTask) -> Load<N> {
    Load {
        from: N::bounds(store, task.start).1,
        to: N::bounds(store, task.end).0,
        height: N::bounds(store, task.demand).0,
    }
}

/// The total of the loads, in order of time, cut wherever one begins or ends.
fn profile<N: Bound>(parts: &[Load<N>]) -> Vec<Load<N>> {
    let mut steps = Vec::with_capacity(2 * parts.len());
    for part in parts.iter().filter(|part| part.from < part.to) {
        steps.extend([(part.from.clone(), part.height.clone()), (part.to.clone(), part.height.negated())]);
    }
    steps.sort_unstable();
    let (mut profile, mut height) = (Vec::with_capacity(steps.len()), N::ZERO);
    for pair in steps.windows(2) {
        height = height.plus(&pair[0].1);
        if pair[0].0 < pair[1].0 && height.sign() > 0 {
            profile.push(Load { from: pair[0].0.clone(), to: pair[1].0.clone(), height: height.clone() });
        }
    }
    profile
}

fn place<N: Bound>(store: &mut Store, task: &CumulativeTask, own: &Load<N>, profile: &[Load<N>], limit: &N) -> Outcome {
    let is_own = |load: &Load<N>| own.from <= load.from && load.to <= own.to;
    let room = limit.minus(&own.height);
    let blocks = |load: &&Load<N>| load.height > room && !is_own(load);
    let duration = N::bounds(store, task.duration).0;
    let (mut start, mut end) = (N::bounds(store, task.start).0, N::bounds(store, task.end).1);
    for load in profile.iter().filter(blocks) {
        if load.to > start && load.from < start.plus(&duration).max(own.to.clone()) {
            start = load.to.clone();
        }
    }
    for load in profile.iter().rev().filter(blocks) {
        if load.from < end && load.to > end.minus(&duration).min(own.from.clone()) {
            end = load.from.clone();
        }
    }
    start.set_as_min(store, task.start)?;
    end.set_as_max(store, task.end)?;
    if !store.is_fixed(task.demand) {
        for load in profile.iter().filter(|load| is_own(load)) {
            limit.minus(&load.height).plus(&own.height).set_as_max(store, task.demand)?;
        }
    }
    Ok(())
}

impl Propagator for Cumulative {
    fn watches(&self, mut watch: impl FnMut(Var, Events)) {
        for task in &self.tasks {
            [task.start, task.duration, task.end, task.demand].into_iter().for_each(|var| watch(var, Events::BOUNDS));
        }
        watch(self.limit, Events::NONE);
    }

    fn rename(&mut self, mut rename: impl FnMut(Var) -> Var) {
        for CumulativeTask { start, duration, end, demand } in &mut self.tasks {
            [start, duration, end, demand].into_iter().for_each(|var| *var = rename(*var));
        }
        self.limit = rename(self.limit);
    }

    #[inline(never)]
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
        let limit = N::bounds(store, self.limit).0;
        let parts: Vec<Load<N>> = self.tasks.iter().map(|task| compulsory_part(store, task)).collect();
        let profile = profile(&parts);
        ensure(profile.iter().all(|load| load.height <= limit))?;
        let is_placed = |store: &Store, task: &CumulativeTask| {
            [task.start, task.end, task.demand].iter().all(|&var| store.is_fixed(var))
        };
        if self.tasks.iter().all(|task| is_placed(store, task)) {
            return Ok(Status::Entailed);
        }
        for (task, own) in self.tasks.iter().zip(&parts) {
            if !is_placed(store, task) {
                place(store, task, own, &profile, &limit)?;
            }
        }
        Ok(Status::Again)
    }

    fn cost(&self) -> Option<Cost> {
        Some(Cost::Global)
    }

    fn size(&self) -> usize {
        4 * self.tasks.len()
    }
}

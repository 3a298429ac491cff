//! The solver itself: its variables and constraints, its levels, and propagation to a fixpoint.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::{Rc, Weak};

use super::agenda::{Events, Exclusion, Watch, flag};
use super::bound::Bound;
use super::constraint::Constraint;
use super::domain::Domain;
use super::int::{HUGE, Int};
use super::marks::{Hold, Marks};
use super::narrow::Image;
use super::propagator::Status;
use super::set::Set;
use super::store::{Level, Store};
use super::tally::Tally;
use super::{Outcome, Stop, Sum, Var};

/// The work, in runs of a cheap propagator, between two pauses.
const WORK_PER_PAUSE: u64 = 30_000;
/// The number of propagator runs after which a fixpoint is looked into, and again at each doubling.
pub const RUNS_BEFORE_ELIMINATION: usize = 1 << 11;

#[derive(Default)]
pub struct Solver {
    pub(super) store: Store,
    pub(super) constraints: Vec<Constraint>,
    /// By variable: the caller's name for it. Auxiliary variables have none.
    pub(super) owners: Vec<Option<u32>>,
    /// By variable. Entries past the last variable are empty, and kept for their allocations.
    pub(super) exclusions: Vec<Vec<Exclusion>>,
    pub(super) levels: Vec<Level>,
    /// How many of the fixed variables have had their exclusions applied.
    pub(super) excluded: usize,
    /// How many of the fixed variables the caller has been told of.
    pub(super) reported: usize,
    /// How many of the fixed variables the degrees take into account.
    pub(super) recounted: usize,
    /// The searches that someone may still resume.
    pub(super) searches: Vec<Weak<RefCell<Hold>>>,
    pub(super) marks: Marks,
    /// Kept only while a profile is being taken.
    pub tally: Option<Box<Tally>>,
    /// The memory that `constraints` holds.
    pub(super) constraint_bytes: usize,
    /// All the work done so far, in runs of a cheap propagator. It is the same on any machine.
    pub(super) work: u64,
    /// The work at which the next pause is due.
    next_pause: u64,
    /// The work that `take_work` has told of.
    told_work: u64,
    /// The propagators run since the last fixpoint.
    pub(super) runs: usize,
    /// The constraints that ran lately in a fixpoint that is taking long.
    pub(super) busy: Vec<u32>,
    /// The constraint that last failed.
    pub(super) culprit: u32,
    /// The memory that the advisers of searches hold.
    pub(super) advisers_bytes: Rc<Cell<usize>>,
    /// Whether the last search that took advice had an order to keep, for progress reports.
    pub is_stuck_in_order: bool,
    /// The decisions that searches have made, for progress reports.
    pub nodes: u64,
    /// The best solution that the running optimisation has found, for progress reports.
    pub best: Option<Best>,
}

#[derive(Clone, Debug)]
pub struct Best {
    pub objective: Int,
    pub values: Vec<Int>,
}

impl fmt::Display for Best {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let values: Vec<String> = self.values.iter().map(|value| value.big().to_string()).collect();
        write!(
            out,
            "the best solution so far, with the objective at {}, is [{}]",
            self.objective.big(),
            values.join(", ")
        )
    }
}

impl Solver {
    /// A variable that may be any integer.
    pub fn new_var(&mut self, owner: Option<u32>) -> Var {
        self.add_var(Domain::ALL, owner)
    }

    pub(super) fn add_var(&mut self, domain: Domain, owner: Option<u32>) -> Var {
        if self.exclusions.len() == self.owners.len() {
            self.exclusions.push(Vec::new());
        }
        self.owners.push(owner);
        self.store.add(domain)
    }

    /// An auxiliary variable with one value.
    pub fn constant(&mut self, value: &Int) -> Outcome<Var> {
        if let Some(value) = value.inline() {
            return Ok(self.add_var(Domain::interval(value, value), None));
        }
        let var = self.new_var(None);
        self.store.fix(var, value).map(|()| var)
    }

    pub fn owner(&self, var: Var) -> Option<u32> {
        self.owners[var.index()]
    }

    pub fn value(&self, var: Var) -> Option<Int> {
        self.store.value(var)
    }

    pub fn bounds(&self, var: Var) -> (Int, Int) {
        Int::bounds(&self.store, var)
    }

    pub fn values(&self, var: Var) -> Set {
        self.store.values(var)
    }

    pub fn size(&self, var: Var) -> Int {
        i64::try_from(self.store.count(var)).map_or_else(|_| self.values(var).size(), Int::Small)
    }

    pub fn is_finite(&self, var: Var) -> bool {
        self.store.is_finite(var)
    }

    pub fn fix(&mut self, var: Var, value: &Int) -> Outcome {
        self.store.fix(var, value)
    }

    pub fn restrict(&mut self, var: Var, set: &Set) -> Outcome {
        self.store.intersect(var, set)
    }

    /// The constraints that wait for a variable, dead or alive, once for each time they do.
    pub(super) fn attached(&self, var: Var) -> impl Iterator<Item = u32> {
        let watches = self.store.agenda.watchers[var.index()].iter().map(|watch| watch.constraint);
        watches.chain(self.exclusions[var.index()].iter().map(Exclusion::constraint))
    }

    fn live_constraints(&self, var: Var) -> Vec<u32> {
        let mut live: Vec<u32> = self.attached(var).filter(|&id| !self.store.agenda.has(id, flag::DEAD)).collect();
        live.sort_unstable();
        live.dedup();
        live
    }

    /// The constraints on a variable that are not known to be entailed, oldest first, each with a number of its own.
    pub fn pending(&self, var: Var) -> impl Iterator<Item = (u32, &Constraint)> {
        self.live_constraints(var).into_iter().map(|id| (id, &self.constraints[id as usize]))
    }

    /// Whether a pending constraint turns out to rule nothing out.
    pub fn is_entailed(&self, constraint: &Constraint) -> bool {
        constraint.is_entailed(&self.store)
    }

    /// Whether every value of a variable does as well as any other, whatever the others take.
    pub fn is_free(&self, var: Var) -> bool {
        self.attached(var).filter(|&id| !self.store.agenda.has(id, flag::DEAD)).all(|id| {
            let constraint = &self.constraints[id as usize];
            // SWI-Prolog labels the last variable of an `all_different/1` too.
            !matches!(constraint, Constraint::Distinct(_)) && self.is_entailed(constraint)
        })
    }

    /// The sum without its fixed variables.
    pub fn simplified(&self, mut sum: Sum) -> Sum {
        sum.simplify(&self.store);
        sum
    }

    /// Adds a constraint as it stands. It first runs at the next `propagate`.
    pub(super) fn add(&mut self, constraint: Constraint) {
        let id = self.constraints.len() as u32;
        self.store.agenda.flags.push(0);
        if let Some(cost) = constraint.cost() {
            self.store.agenda.enqueue(id, cost);
        }
        self.constraint_bytes += constraint.bytes();
        self.constraints.push(constraint);
        if let Some(tally) = &mut self.tally {
            tally.add(id);
        }
        self.subscribe(id, true);
    }

    pub(super) fn subscribe(&mut self, id: u32, is_new: bool) {
        let (constraint, store) = (&self.constraints[id as usize], &mut self.store);
        constraint.exclusions(id, |var, exclusion| self.exclusions[var.index()].push(exclusion));
        let Some(cost) = constraint.cost() else { return };
        let recounted = constraint.recounted_through();
        constraint.watches(|var, events: Events| {
            let slot = &mut store.slots[var.index()];
            // A variable that is fixed and has no earlier domain to go back to can never wake anything.
            let is_idle = is_new && slot.domain.min == slot.domain.max && slot.saved == 0;
            if events != Events::NONE && (!is_idle || recounted.is_some_and(|vars| vars.contains(&var))) {
                (slot.wanted, slot.infinite_moves) = (slot.wanted.with(events), 0);
                store.agenda.watchers[var.index()].push(Watch { constraint: id, events, cost });
            }
        });
    }

    /// Makes two variables one. `old` must not be used again: its constraints are posted anew on `kept`.
    pub fn merge(&mut self, old: Var, kept: Var) -> Outcome {
        if old == kept {
            return Ok(());
        }
        self.store.keep_within(kept, &Image::of(old))?;
        // The constraints that move have not seen what `kept` lacks.
        self.store.note_loss(kept, None);
        self.count(kept, self.degree(old) as isize);
        for id in self.live_constraints(old) {
            self.store.agenda.set(id, flag::DEAD);
            let mut constraint = self.constraints[id as usize].clone();
            constraint.rename(|var| if var == old { kept } else { var });
            let (flags, new_id) = (self.store.agenda.flags[id as usize], self.constraints.len());
            self.repost(constraint)?;
            if flags & (flag::LONG_FORM | flag::REPLACED) == flag::LONG_FORM {
                self.note_long_form(new_id);
            }
        }
        Ok(())
    }

    /// Runs propagators until none can remove a value.
    pub fn propagate(&mut self) -> Outcome {
        self.store.agenda.is_running = true;
        loop {
            while let Some(&var) = self.store.fixed.get(self.excluded) {
                self.pause_if_due()?;
                self.excluded += 1;
                if self.tally.is_some() {
                    self.tally_exclusions(var);
                }
                self.exclude(var).inspect_err(|&stop| self.tally_stop(stop))?;
            }
            self.pause_if_due()?;
            let Some(id) = self.store.agenda.next() else { break };
            self.tally.iter_mut().for_each(|tally| tally.count(id, |share| share.runs += 1));
            self.run(id).inspect_err(|_| self.culprit = id).inspect_err(|&stop| self.tally_stop(stop))?;
            self.runs += 1;
            if self.runs > RUNS_BEFORE_ELIMINATION {
                self.watch_for_cycles(id)?;
            }
        }
        self.runs = 0;
        self.store.agenda.is_running = false;
        self.store.losses.clear();
        Ok(())
    }

    #[inline]
    pub(super) fn pause_if_due(&mut self) -> Outcome {
        if self.work < self.next_pause {
            self.work += 1;
            return Ok(());
        }
        let is_first = self.next_pause == 0;
        self.next_pause = self.work + WORK_PER_PAUSE;
        if is_first { Ok(()) } else { self.check_memory().and(Err(Stop::Paused)) }
    }

    /// Pauses a little early, so that most pauses come at a fixpoint.
    #[inline]
    pub(super) fn pause_if_near(&mut self) -> Outcome {
        if self.work + WORK_PER_PAUSE / 2 < self.next_pause {
            return Ok(());
        }
        self.next_pause = self.work.max(1);
        self.pause_if_due()
    }

    /// Whether there is nothing to propagate and nothing to report.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        let (store, fixed) = (&self.store, self.store.fixed.len());
        self.excluded == fixed && self.reported == fixed && store.agenda.is_idle() && store.losses.is_empty()
    }

    /// Whether a pause has left propagation half done.
    pub fn is_propagating(&self) -> bool {
        self.store.agenda.is_running
    }

    /// The work done since this was last asked.
    #[inline]
    pub fn take_work(&mut self) -> u64 {
        self.work - std::mem::replace(&mut self.told_work, self.work)
    }

    #[inline]
    fn run(&mut self, id: u32) -> Outcome {
        let (constraint, store) = (&mut self.constraints[id as usize], &mut self.store);
        let (flags, changes) = (store.agenda.flags[id as usize], store.changes);
        let status = if flags & (flag::DEAD | flag::SMALL) == flag::SMALL {
            constraint.propagate::<i64>(store)
        } else if flags & flag::DEAD != 0 {
            Ok(Status::Stable)
        } else {
            constraint.propagate_any_size(id, store)
        };
        self.work += constraint.effort() as u64;
        store.agenda.flags[id as usize] &= !flag::QUEUED;
        match status? {
            Status::Entailed => store.agenda.set(id, flag::DEAD),
            Status::Again if store.changes != changes => {
                constraint.cost().into_iter().for_each(|cost| store.agenda.enqueue(id, cost));
            }
            Status::Again | Status::Stable => {}
        }
        Ok(())
    }

    /// Removes the values that a newly fixed variable rules out.
    #[inline]
    fn exclude(&mut self, var: Var) -> Outcome {
        let domain = self.store.domain(var);
        if domain.is_within(HUGE / 2) {
            self.exclude_value(var, &{ domain.min })
        } else {
            self.exclude_value(var, &self.store.min(var))
        }
    }

    #[inline]
    fn exclude_value<N: Bound>(&mut self, var: Var, value: &N) -> Outcome {
        for exclusion in &self.exclusions[var.index()] {
            match *exclusion {
                // Even a dead one still holds, and asking would cost more than it saves.
                Exclusion::Offset { other, offset, .. } => {
                    value
                        .plus(&i64::from(offset).into())
                        .remove_from(&mut self.store, other)
                        .inspect_err(|_| self.culprit = exclusion.constraint())?;
                }
                Exclusion::Group { constraint, position } => {
                    if !self.store.agenda.has(constraint, flag::DEAD)
                        && let Constraint::Distinct(distinct) = &self.constraints[constraint as usize]
                    {
                        self.work += distinct.vars.len() as u64;
                        distinct
                            .exclude(&mut self.store, position as usize, value)
                            .inspect_err(|_| self.culprit = constraint)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The owner and value of the next owned variable that has been fixed and not yet reported.
    #[inline]
    pub fn next_settled(&mut self) -> Option<(u32, Int)> {
        loop {
            let var = *self.store.fixed.get(self.reported)?;
            self.reported += 1;
            if let Some(owner) = self.owner(var) {
                return Some((owner, self.store.min(var)));
            }
        }
    }

    /// Begins a level, at a fixpoint, and gives the number of levels before it.
    #[inline]
    pub fn push_level(&mut self) -> usize {
        let store = &mut self.store;
        store.floor = Level {
            vars: store.slots.len() as u32,
            trail: store.trail.len() as u32,
            holes: store.holes.len() as u32,
            constraints: self.constraints.len() as u32,
            flags: store.agenda.flag_trail.len() as u32,
            fixed: store.fixed.len() as u32,
            reported: self.reported as u32,
            recounted: self.recounted as u32,
        };
        self.levels.push(store.floor);
        self.levels.len() - 1
    }

    /// Undoes levels until only `count` remain.
    pub fn undo_to(&mut self, count: usize) {
        let Some(&level) = self.levels.get(count) else { return };
        self.levels.truncate(count);
        self.store.floor = self.levels.last().copied().unwrap_or_default();
        self.store.agenda.restore(level.flags as usize);
        if self.constraints.len() > level.constraints as usize {
            self.drop_constraints(level.constraints);
        }
        self.store.restore(&level);
        self.owners.truncate(level.vars as usize);
        (self.excluded, self.reported, self.runs) = (level.fixed as usize, level.reported as usize, 0);
        self.recounted = level.recounted as usize;
    }

    fn drop_constraints(&mut self, kept: u32) {
        self.store.agenda.flags.truncate(kept as usize);
        let (dropped, vars) = (&self.constraints[kept as usize..], self.owners.len());
        self.constraint_bytes -= dropped.iter().map(Constraint::bytes).sum::<usize>();
        let mut detach = |var: usize| {
            let (watches, exclusions) = (&mut self.store.agenda.watchers[var], &mut self.exclusions[var]);
            while watches.pop_if(|watch| watch.constraint >= kept).is_some() {}
            while exclusions.pop_if(|exclusion| exclusion.constraint() >= kept).is_some() {}
        };
        if dropped.len() > vars {
            (0..vars).for_each(detach);
        } else {
            dropped.iter().for_each(|constraint| constraint.watches(|var, _| detach(var.index())));
        }
        self.constraints.truncate(kept as usize);
    }

    pub fn limit_memory(&mut self, bytes: usize) {
        self.store.memory_limit = Some(bytes);
    }

    pub(super) fn check_memory(&self) -> Outcome {
        self.store.has_room_for(self.bytes())
    }

    /// About how much memory is in use.
    pub fn bytes(&self) -> usize {
        const PER_VAR: usize = 160;
        let store = &self.store;
        store.slots.len() * PER_VAR
            + size_of_val(store.trail.as_slice())
            + size_of_val(store.agenda.flag_trail.as_slice())
            + size_of_val(self.levels.as_slice())
            + store.hole_bytes
            + self.constraint_bytes
            + self.advisers_bytes.get()
    }
}

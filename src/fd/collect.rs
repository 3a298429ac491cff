//! Garbage collection: `begin_marking`, then `mark` for each variable that the caller holds, then `compact`.
//!
//! Levels that nobody can return to are merged first, which makes many changes permanent. A constraint that is dead
//! for good, or a variable that is fixed for good, then keeps nothing alive. Compaction keeps the order of every stack.

use super::agenda::{Events, flag};
use super::constraint::Constraint;
use super::domain::Domain;
use super::marks::Renumbering;
use super::store::Level;
use super::{Solver, Var};

/// The new numbers after a collection.
pub struct Moves {
    pub vars: Renumbering,
    pub levels: Renumbering,
}

impl Solver {
    /// Starts a collection, at a fixpoint. `kept_levels` are the counts that `undo_to` may still be given.
    /// `reach` is told the owner of each variable that the solver itself needs.
    pub fn begin_marking(&mut self, kept_levels: impl IntoIterator<Item = usize>, reach: &mut dyn FnMut(u32)) {
        self.searches.retain(|search| search.strong_count() > 0);
        let mut kept = vec![false; self.levels.len()];
        let mut keep = |level: usize| kept.get_mut(level).into_iter().for_each(|kept| *kept = true);
        kept_levels.into_iter().for_each(&mut keep);
        let mut roots = Vec::new();
        for search in self.searches.iter().filter_map(std::rc::Weak::upgrade) {
            let search = search.borrow();
            (search.base..search.base + search.levels).for_each(&mut keep);
            // A search that has been cut may outlive its variables.
            roots.extend(search.vars.iter().filter(|var| var.index() < self.store.slots.len()));
        }
        self.marks.levels = Renumbering::apply(&kept, &mut self.levels);
        self.merge_trails();

        self.marks.vars = vec![false; self.store.slots.len()];
        self.marks.constraints = vec![false; self.constraints.len()];
        self.marks.unreported = vec![false; self.store.fixed.len()];
        let spans = self.levels.iter().map(|level| (level.reported as usize, level.fixed as usize));
        let mut done = 0;
        for (from, to) in spans.chain([(self.reported, self.store.fixed.len())]) {
            for at in from.max(done)..to {
                self.marks.unreported[at] = true;
                roots.push(self.store.fixed[at]);
                self.owner(self.store.fixed[at]).into_iter().for_each(&mut *reach);
            }
            done = done.max(to);
        }
        roots.into_iter().for_each(|var| self.mark(var, reach));
    }

    /// Keeps only the entries that some remaining level needs: the first in the level for each thing older than it.
    fn merge_trails(&mut self) {
        let store = &mut self.store;
        let (trail, flag_trail) = (std::mem::take(&mut store.trail), std::mem::take(&mut store.agenda.flag_trail));
        store.slots.iter_mut().for_each(|slot| slot.saved = 0);
        self.marks.revivable = vec![false; self.constraints.len()];
        for at in 0..self.levels.len() {
            let level = self.levels[at];
            let end = self
                .levels
                .get(at + 1)
                .map_or((trail.len(), flag_trail.len()), |next| (next.trail as usize, next.flags as usize));
            let floor = store.trail.len() as u32;
            (self.levels[at].trail, self.levels[at].flags) = (floor, store.agenda.flag_trail.len() as u32);
            for &(var, mut old) in &trail[level.trail as usize..end.0] {
                let slot = &mut store.slots[var.index()];
                if var.0 < level.vars && slot.saved <= floor {
                    old.saved = slot.saved;
                    store.trail.push((var, old));
                    slot.saved = store.trail.len() as u32;
                }
            }
            for &(id, flags) in
                flag_trail[level.flags as usize..end.1].iter().filter(|entry| entry.0 < level.constraints)
            {
                store.agenda.flag_trail.push((id, flags));
                self.marks.revivable[id as usize] |= flags == flag::DEAD;
            }
        }
    }

    fn is_fixed_for_good(&self, var: Var) -> bool {
        self.store.slots[var.index()].saved == 0 && self.store.is_fixed(var)
    }

    fn is_dead_for_good(&self, id: u32) -> bool {
        match &self.constraints[id as usize] {
            Constraint::Differs(differs) if self.is_fixed_for_good(differs.x) || self.is_fixed_for_good(differs.y) => {
                true
            }
            _ => self.store.agenda.has(id, flag::DEAD) && !self.marks.revivable[id as usize],
        }
    }

    /// Keeps a variable and all that it is constrained by. `reach` is told the owners that are needed for that.
    pub fn mark(&mut self, var: Var, reach: &mut dyn FnMut(u32)) {
        if std::mem::replace(&mut self.marks.vars[var.index()], true) {
            return;
        }
        let (mut pending, mut attached) = (vec![var], Vec::new());
        while let Some(var) = pending.pop() {
            if self.is_fixed_for_good(var) {
                continue;
            }
            self.owner(var).into_iter().for_each(&mut *reach);
            attached.extend(self.attached(var).filter(|&id| !self.is_dead_for_good(id)));
            for id in attached.drain(..) {
                if !std::mem::replace(&mut self.marks.constraints[id as usize], true) {
                    self.constraints[id as usize].watches(|other, _| {
                        if !std::mem::replace(&mut self.marks.vars[other.index()], true) {
                            pending.push(other);
                        }
                    });
                }
            }
        }
    }

    /// Drops what is not marked. `moved` gives the new name of an owner that was reached.
    pub fn compact(&mut self, moved: &mut dyn FnMut(u32) -> u32) -> Moves {
        let marks = std::mem::take(&mut self.marks);
        let mut is_owned: Vec<bool> =
            (0..).zip(&marks.vars).map(|(var, &is_kept)| is_kept && !self.is_fixed_for_good(Var(var))).collect();
        let entries = self.store.fixed.iter().zip(&marks.unreported);
        entries.for_each(|(var, is_unreported)| is_owned[var.index()] |= is_unreported);
        // `recount` may not have seen an entry yet, so it stays for as long as its variable does.
        let kept: Vec<bool> = self.store.fixed.iter().map(|var| marks.vars[var.index()]).collect();
        let fixed = Renumbering::apply(&kept, &mut self.store.fixed);
        for (owner, is_owned) in self.owners.iter_mut().zip(is_owned) {
            *owner = owner.filter(|_| is_owned).map(&mut *moved);
        }

        let store = &mut self.store;
        Renumbering::apply(&marks.vars, &mut self.owners);
        let vars = Renumbering::apply(&marks.vars, &mut store.slots);
        let rename = |var: Var| Var(vars.get(var.0));
        let kept: Vec<bool> = store.trail.iter().map(|(var, _)| marks.vars[var.index()]).collect();
        let trail = Renumbering::apply(&kept, &mut store.trail);
        store.trail.iter_mut().map(|entry| &mut entry.0).chain(&mut store.fixed).for_each(|var| *var = rename(*var));

        Renumbering::apply(&marks.constraints, &mut store.agenda.flags);
        if let Some(tally) = &mut self.tally {
            Renumbering::apply(&marks.constraints, &mut tally.origins);
        }
        let constraints = Renumbering::apply(&marks.constraints, &mut self.constraints);
        self.constraints.iter_mut().for_each(|constraint| constraint.rename(rename));
        let kept: Vec<bool> = store.agenda.flag_trail.iter().map(|entry| marks.constraints[entry.0 as usize]).collect();
        let flags = Renumbering::apply(&kept, &mut store.agenda.flag_trail);
        store.agenda.flag_trail.iter_mut().for_each(|entry| entry.0 = constraints.get(entry.0));

        let holes = self.compact_holes();
        for slot in self.store.slots.iter_mut().chain(self.store.trail.iter_mut().map(|entry| &mut entry.1)) {
            (slot.saved, slot.wanted) = (trail.get(slot.saved), Events::ANY);
        }
        for level in &mut self.levels {
            *level = Level {
                vars: vars.get(level.vars),
                trail: trail.get(level.trail),
                holes: holes.get(level.holes),
                constraints: constraints.get(level.constraints),
                flags: flags.get(level.flags),
                fixed: fixed.get(level.fixed),
                reported: fixed.get(level.reported),
                recounted: fixed.get(level.recounted),
            };
        }
        self.store.floor = self.levels.last().copied().unwrap_or_default();
        (self.excluded, self.reported) = (self.store.fixed.len(), fixed.get(self.reported as u32) as usize);
        self.recounted = fixed.get(self.recounted as u32) as usize;
        for search in self.searches.iter().filter_map(std::rc::Weak::upgrade) {
            let search = &mut *search.borrow_mut();
            search.base = marks.levels.get(search.base as u32) as usize;
            search.vars.iter_mut().for_each(|var| *var = rename(*var));
        }
        self.resubscribe();
        Moves { vars, levels: marks.levels }
    }

    fn compact_holes(&mut self) -> Renumbering {
        let store = &mut self.store;
        let slots = store.slots.iter_mut().chain(store.trail.iter_mut().map(|entry| &mut entry.1));
        let domains: Vec<&mut Domain> =
            slots.map(|slot| &mut slot.domain).filter(|domain| domain.holes().is_some()).collect();
        let mut kept = vec![false; store.holes.len()];
        domains.iter().for_each(|domain| kept[domain.data as usize - 1] = true);
        let holes = Renumbering::apply(&kept, &mut store.holes);
        domains.into_iter().for_each(|domain| domain.data = holes.get(domain.data as u32).into());
        store.hole_bytes = store.holes.iter().map(|holes| holes.bytes()).sum();
        holes
    }

    fn resubscribe(&mut self) {
        let count = self.store.slots.len();
        self.exclusions = vec![Vec::new(); count];
        self.store.agenda.watchers = vec![Vec::new(); count];
        (0..self.constraints.len() as u32).for_each(|id| self.subscribe(id, false));
        self.constraint_bytes = self.constraints.iter().map(Constraint::bytes).sum();
    }
}

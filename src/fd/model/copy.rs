//! Copies the constraints that labeling decides.
//!
//! Labeling succeeds even if the constraints that it leaves pending have no solution. So a constraint is copied only
//! if labeling fixes all its variables, directly or by propagation.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fd::agenda::flag;
use crate::fd::bound::Bound;
use crate::fd::marks::Hold;
use crate::fd::store::Store;
use crate::fd::{Constraint, Int, Outcome, Relation, Solver, Stop, Var};

pub struct Model {
    pub solver: Solver,
    /// By position: the copies of the search's variables.
    pub labeled: Vec<Var>,
    /// The copy of the variable that is being minimised.
    pub cost: Option<Var>,
    /// That variable and its greatest value, once it has one.
    pub limit: Option<(Var, Int)>,
    /// The number of values at the root, each domain counted up to a million.
    volume: u64,
}

impl Model {
    /// The model as it was before the search's first open decision, not yet propagated. `None` if the constraints
    /// reach a watched variable, since leaving out a dead branch would then leave out its goals' effects.
    pub fn of(solver: &mut Solver, hold: &Hold, cost: Option<Var>, is_watched: &dyn Fn(u32) -> bool) -> Option<Self> {
        let root = solver.levels.get(hold.base).copied();
        let mut slots = solver.store.slots.clone();
        let changes = root.map_or(&[][..], |root| &solver.store.trail[root.trail as usize..]);
        changes.iter().rev().for_each(|&(var, slot)| slots[var.index()] = slot);
        let mut is_live: Vec<bool> = solver.store.agenda.flags.iter().map(|flags| flags & flag::DEAD == 0).collect();
        let flagged = root.map_or(&[][..], |root| &solver.store.agenda.flag_trail[root.flags as usize..]);
        flagged.iter().for_each(|&(id, flags)| is_live[id as usize] |= flags == flag::DEAD);

        let current = std::mem::replace(&mut solver.store.slots, slots);
        let model = in_reach(solver, &hold.vars, &is_live, is_watched)
            .map(|reached| decided(solver, &hold.vars, reached, &is_live))
            .and_then(|decided| Self::copy(solver, &hold.vars, cost, &decided).ok());
        solver.store.slots = current;
        solver.work += (solver.store.slots.len() + is_live.len()) as u64;
        model
    }

    fn copy(original: &Solver, vars: &[Var], cost: Option<Var>, constraints: &[u32]) -> Outcome<Self> {
        let (mut solver, mut copies) = (Solver::default(), FxHashMap::default());
        solver.store.memory_limit = original.store.memory_limit.map(|limit| limit / 8);
        let mut needed = vars.to_vec();
        constraints.iter().for_each(|&id| original.constraints[id as usize].watches(|var, _| needed.push(var)));
        solver.work += 20 * needed.len() as u64;
        for var in needed {
            if let std::collections::hash_map::Entry::Vacant(entry) = copies.entry(var) {
                let copy = *entry.insert(solver.new_var(None));
                solver.restrict(copy, &original.values(var))?;
            }
        }
        for &id in constraints {
            let mut constraint = original.constraints[id as usize].clone();
            constraint.rename(|var| copies[&var]);
            solver.repost(constraint)?;
            solver.check_memory()?;
        }
        let (labeled, cost) = (vars.iter().map(|var| copies[var]).collect(), cost.and_then(|var| copies.get(&var)));
        Ok(Self { solver, labeled, cost: cost.copied(), limit: None, volume: 0 })
    }

    /// Takes the solver to its root, where the cost is at most `max`. It can be called again after a pause.
    pub fn settle(&mut self, max: Option<&Int>) -> Outcome {
        self.solver.undo_to(0);
        self.limit = self.cost.zip(max.cloned());
        self.limit.iter().try_for_each(|(cost, max)| max.set_as_max(&mut self.solver.store, *cost))?;
        self.solver.propagate()?;
        let store = &self.solver.store;
        self.volume = (0..store.slots.len() as u32).map(|var| store.count(Var(var)).min(1 << 20)).sum();
        self.solver.work += store.slots.len() as u64;
        Ok(())
    }

    /// Whether these values of the labeled variables survive a little propagation. `PosInf` stands for any.
    pub fn admits(&mut self, values: &[Int]) -> bool {
        const MOST_PAUSES: usize = 100;
        self.solver.undo_to(0);
        self.solver.push_level();
        let mut given = self.labeled.iter().zip(values).filter(|(_, value)| **value != Int::PosInf);
        let is_admitted = given.try_for_each(|(&var, value)| self.solver.fix(var, value)).is_ok()
            && (0..MOST_PAUSES).map(|_| self.solver.propagate()).find(|it| *it != Err(Stop::Paused)) == Some(Ok(()));
        self.solver.undo_to(0);
        is_admitted
    }

    pub fn volume(&self) -> u64 {
        self.volume
    }
}

/// The live constraints that some variables are linked to, unless one of those is on a watched variable.
fn in_reach(solver: &Solver, vars: &[Var], is_live: &[bool], is_watched: &dyn Fn(u32) -> bool) -> Option<Vec<u32>> {
    let (mut pending, mut reached, mut is_unseen) = (vars.to_vec(), Vec::new(), is_live.to_vec());
    let mut is_visited = vec![false; solver.store.slots.len()];
    while let Some(var) = pending.pop() {
        if std::mem::replace(&mut is_visited[var.index()], true) || solver.store.is_fixed(var) {
            continue;
        }
        if solver.owner(var).is_some_and(is_watched) {
            return None;
        }
        for id in solver.attached(var).filter(|&id| std::mem::take(&mut is_unseen[id as usize])) {
            reached.push(id);
            solver.constraints[id as usize].watches(|other, _| pending.push(other));
        }
    }
    reached.sort_unstable();
    Some(reached)
}

/// Those of the constraints whose variables are all fixed once `vars` are.
fn decided(solver: &Solver, vars: &[Var], mut constraints: Vec<u32>, is_live: &[bool]) -> Vec<u32> {
    let store = &solver.store;
    let mut is_known: Vec<bool> = (0..store.slots.len() as u32).map(|var| store.is_fixed(Var(var))).collect();
    vars.iter().for_each(|var| is_known[var.index()] = true);
    let (mut queue, mut is_idle) = (VecDeque::from(constraints.clone()), vec![false; is_live.len()]);
    while let Some(id) = queue.pop_front() {
        for var in fixed_by(&solver.constraints[id as usize], store, |var| is_known[var.index()]) {
            if !std::mem::replace(&mut is_known[var.index()], true) {
                queue.extend(solver.attached(var).filter(|&other| std::mem::take(&mut is_idle[other as usize])));
            }
        }
        is_idle[id as usize] = true;
    }
    constraints.retain(|&id| {
        let mut is_decided = true;
        solver.constraints[id as usize].watches(|var, _| is_decided &= is_known[var.index()]);
        is_decided
    });
    constraints
}

/// Variables that a constraint fixes once the known ones are fixed. A table's counters count as such.
fn fixed_by(constraint: &Constraint, store: &Store, is_known: impl Fn(Var) -> bool) -> Vec<Var> {
    let all_known = |vars: &[Var]| vars.iter().all(|&var| is_known(var));
    match constraint {
        Constraint::Linear(linear) => {
            let mut unknown = linear.terms.iter().map(|term| term.1).filter(|&var| !is_known(var));
            let is_equation =
                linear.relation == Relation::Zero && linear.truth.is_none_or(|truth| truth.value(store) == Some(true));
            match (unknown.next(), unknown.next()) {
                (None, _) => linear.truth.iter().map(|truth| truth.var).collect(),
                (Some(var), None) if is_equation => vec![var],
                _ => Vec::new(),
            }
        }
        Constraint::Equals(equals) if is_known(equals.var) => vec![equals.truth.var],
        Constraint::Member(member) if is_known(member.var) => vec![member.truth.var],
        Constraint::Clause(clause) if clause.literals.iter().all(|literal| is_known(literal.var)) => {
            clause.truth.iter().map(|truth| truth.var).collect()
        }
        Constraint::Function(function) if all_known(&[function.x, function.y]) => vec![function.result],
        Constraint::Element(element) => {
            let mut values = FxHashSet::default();
            let is_decided = if is_known(element.index) {
                all_known(&element.items)
            } else {
                let mut items = element.items.iter();
                is_known(element.value) && items.all(|&item| store.value(item).is_some_and(|it| values.insert(it)))
            };
            let counters = element.table.iter().flat_map(|table| table.counters());
            counters.chain([element.index, element.value]).filter(|_| is_decided).collect()
        }
        Constraint::Table(table) => {
            let is_key: Vec<bool> = table.vars.iter().map(|&var| is_known(var)).collect();
            let (mut firsts, mut is_function) = (FxHashMap::default(), vec![true; is_key.len()]);
            for row in if is_key.contains(&false) { table.possible_rows(store) } else { Vec::new() } {
                let key: Vec<&Int> = row.iter().zip(&is_key).filter(|it| *it.1).map(|it| it.0).collect();
                let first = *firsts.entry(key).or_insert(row);
                (0..row.len()).for_each(|column| is_function[column] &= first[column] == row[column]);
            }
            table.vars.iter().zip(is_function).filter(|it| it.1).map(|it| *it.0).chain(table.counters()).collect()
        }
        Constraint::Cardinality(it) if all_known(&it.vars) => it.counts.iter().map(|count| count.1).collect(),
        _ => Vec::new(),
    }
}

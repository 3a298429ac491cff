//! The global constraints that have propagators of their own. The others are in `prelude/clpfd.pl`.

use std::rc::Rc;

use super::bridge::{Bridge, Posted, integer, post};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::fd::{CumulativeTask, Int, Rows, Stop, Strength, Var};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("all_different(+Vars)", "No two of Vars are equal. A value is removed once it is taken.", |m| {
        distinct(m, Strength::Values)
    })
    .in_library("clpfd"),
    Builtin::new("all_distinct(+Vars)", "No two of Vars are equal. Every value that cannot be used is removed.", |m| {
        distinct(m, Strength::Domains)
    })
    .in_library("clpfd"),
    Builtin::new(
        "circuit(+Successors)",
        "Going from each position, counted from 1, to its item visits them all.",
        |m| distinct(m, Strength::Circuit),
    )
    .in_library("clpfd"),
    Builtin::new(
        "subcircuit(+Successors)",
        "As circuit/1, but a position that is its own item is left out of the loop. All may be.",
        |m| distinct(m, Strength::Subcircuit),
    )
    .in_library("clpfd"),
    Builtin::new(
        "connected(+Cells, +Edges)",
        "Each of Cells is 0 or 1, and Edges join those that are 1. An edge I-J has two positions, counted from 1.",
        |m| {
            let [cells, edges] = m.args();
            let count = m.heap.list_length(cells)?;
            let edges =
                m.heap.list(edges)?.into_iter().map(|it| edge(&m.heap, it, count)).collect::<Result<Vec<_>>>()?;
            post(m, |bridge| {
                let cells = bridge.vars(cells)?;
                cells.iter().for_each(|&var| bridge.solver.count(var, 1));
                Ok(bridge.solver.post_connected(cells, &edges)?)
            })
        },
    )
    .in_library("clpfd"),
    Builtin::new("element(?Index, +Items, ?Item)", "Item is the one of Items at Index, counted from 1.", |m| {
        let [index, items, item] = m.args();
        post(m, |bridge| bridge.element(index, items, item))
    })
    .in_library("clpfd"),
    Builtin::new("tuples_in(+Tuples, +Relation)", "Each of Tuples is one of the lists of integers in Relation.", |m| {
        let [tuples, relation] = m.args();
        post(m, |bridge| {
            let (tuples, rows) = (bridge.tuples(tuples)?, Rc::new(Rows::new(relation_rows(bridge.heap, relation)?)));
            tuples.iter().flatten().for_each(|&var| bridge.solver.count(var, 1));
            Ok(tuples.into_iter().try_for_each(|tuple| bridge.solver.post_table(tuple, Rc::clone(&rows)))?)
        })
    })
    .in_library("clpfd"),
    Builtin::new("$fd_cardinality(+Vars, +Pairs, +Thorough)", "Each Key-Count says how many of Vars are Key.", |m| {
        let [vars, pairs, is_thorough] = m.args();
        let is_thorough = m.heap.boolean(is_thorough)?;
        post(m, |bridge| {
            let (vars, counts) = (bridge.vars(vars)?, bridge.counts(pairs)?);
            let counted = vars.iter().chain(counts.iter().map(|(_, count)| count));
            counted.for_each(|&var| bridge.solver.count(var, 1 + isize::from(is_thorough)));
            Ok(bridge.solver.post_cardinality(vars, counts, is_thorough)?)
        })
    }),
    Builtin::new("$fd_tripwire(?Var, ?Signal)", "Signal becomes 1 as soon as Var loses a value.", |m| {
        let [var, signal] = m.args();
        post(m, |bridge| {
            let (var, signal) = (bridge.var(var)?, bridge.var(signal)?);
            Ok(bridge.solver.post_tripwire(var, signal)?)
        })
    }),
    Builtin::new("$fd_cumulative(+Tasks, +Limit)", "The tasks never use more than Limit together.", |m| {
        let [tasks, limit] = m.args();
        let (tasks, limit) = (m.heap.list(tasks)?, integer(&m.heap, limit)?);
        post(m, |bridge| {
            let tasks = tasks.into_iter().map(|task| bridge.task(task)).collect::<Posted<_>>()?;
            Ok(bridge.solver.post_cumulative(tasks, &limit)?)
        })
    }),
];

fn distinct(m: &mut Machine, strength: Strength) -> Result<bool> {
    let [vars] = m.args();
    post(m, |bridge| {
        let vars = bridge.vars(vars)?;
        vars.iter().for_each(|&var| bridge.solver.count(var, if strength == Strength::Values { 1 } else { 2 }));
        Ok(bridge.solver.post_distinct(vars, strength)?)
    })
}

/// The ends of an edge among so many cells, counted from 0.
fn edge(heap: &Heap, edge: Cell, cells: usize) -> Result<(usize, usize)> {
    let [from, to] = heap.args_named(heap.bound(edge)?, "-").ok_or_else(|| heap.expected("pair", edge))?;
    let position = |end: Cell| match heap.clamped_int(end)? {
        position if (1..=cells as i64).contains(&position) => Ok(position as usize - 1),
        _ => Err(Error::domain("cell_position", end).at(edge).with_help(format!("the cells count from 1 to {cells}"))),
    };
    Ok((position(from)?, position(to)?))
}

/// The elements of a list whose type error names `list(Element)`.
fn list_of(heap: &Heap, list: Cell, element: Datum) -> Result<Vec<Cell>> {
    heap.list(list).map_err(|error| match heap.skip_list(list).1.is_var() {
        true => error,
        false => Error::compound("type_error", [Datum::Compound("list", vec![element]), list.into()]).at(list),
    })
}

pub fn relation_rows(heap: &Heap, relation: Cell) -> Result<Vec<Vec<Int>>> {
    let rows = list_of(heap, relation, Datum::Compound("list", vec!["integer".into()]))?;
    let row = |row| list_of(heap, row, "integer".into())?.into_iter().map(|value| integer(heap, value)).collect();
    rows.into_iter().map(row).collect()
}

impl Bridge<'_> {
    pub fn tuples(&mut self, tuples: Cell) -> Posted<Vec<Vec<Var>>> {
        list_of(self.heap, tuples, "list".into())?.into_iter().map(|tuple| self.vars(tuple)).collect()
    }

    fn element(&mut self, index: Cell, items: Cell, item: Cell) -> Posted {
        let Some(position) = self.heap.deref(index).as_small() else {
            let (items, index, item) = (self.vars(items)?, self.var(index)?, self.var(item)?);
            items.iter().for_each(|&var| self.solver.count(var, 2));
            self.solver.count(index, items.len() as isize + 1);
            self.solver.count(item, items.len() as isize);
            return Ok(self.solver.post_element(index, items, item)?);
        };
        let items = self.heap.list(items)?;
        for cell in items.iter().map(|&cell| self.heap.deref(cell)) {
            if !cell.is_var() {
                integer(self.heap, cell)?;
            } else if let Some(var) = self.heap.constraint(cell) {
                self.solver.count(Var(var), 2);
            }
        }
        let chosen = usize::try_from(position - 1).ok().and_then(|position| items.get(position));
        let (chosen, item) = (self.heap.deref(*chosen.ok_or(Stop::Failed)?), self.heap.deref(item));
        if !item.is_var() {
            integer(self.heap, item)?;
        }
        if chosen.is_var() {
            let var = self.constrained(chosen);
            self.solver.count(var, items.len() as isize);
        }
        self.unify_later(item, chosen);
        Ok(())
    }

    fn counts(&mut self, pairs: Cell) -> Posted<Vec<(Int, Var)>> {
        let mut counts = Vec::new();
        for pair in self.heap.list(pairs)? {
            let parts = self.heap.args_named(self.heap.bound(pair)?, "-");
            let [key, count] = parts.ok_or_else(|| Error::domain("gcc_pair", pair).at(pair))?;
            counts.push((integer(self.heap, key)?, self.var(count)?));
        }
        counts.sort_unstable();
        if counts.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::domain("gcc_unique_key_pairs", pairs).at(pairs).into());
        }
        Ok(counts)
    }

    fn task(&mut self, task: Cell) -> Posted<CumulativeTask> {
        let [start, duration, end, demand, _] =
            self.heap.args_named(self.heap.bound(task)?, "task").ok_or(Stop::Failed)?;
        Ok(CumulativeTask {
            start: self.var(start)?,
            duration: self.var(duration)?,
            end: self.var(end)?,
            demand: self.var(demand)?,
        })
    }
}

//! The primitives under findall/3, bagof/3 and setof/3.

use rustc_hash::FxHashSet;

use crate::atom::known;
use crate::builtins::terms::sort::{Keyed, sort};
use crate::engine::{Builtin, Machine};
use crate::error::Result;
use crate::term::{Cell, Visits};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$bag_open", "Starts collecting solutions.", |m| {
        m.open_bag();
        Ok(true)
    }),
    Builtin::new("$bag_add(+Solution)", "Adds a copy of Solution to the innermost bag.", |m| {
        m.add_to_bag(m.arg(0)).map(|()| true)
    }),
    Builtin::new("$bag_close(-List)", "List holds what the innermost bag collected.", |m| {
        let list = m.close_bag(Cell::NIL)?;
        m.unify(m.arg(0), list)
    }),
    Builtin::new("$bag_close(-List, ?Tail)", "Like '$bag_close'/1, with a list that ends in Tail.", |m| {
        let list = m.close_bag(m.arg(1))?;
        m.unify(m.arg(0), list)
    }),
    Builtin::new(
        "$free_variables(+Template, :Goal, -Plain, -Witness)",
        "Witness holds the variables that bagof/3 groups by.",
        free_variables,
    ),
    Builtin::new(
        "$group_solutions(+Pairs, -Groups)",
        "Groups Witness-Solution pairs by witness, in order.",
        group_solutions,
    ),
];

fn free_variables(m: &mut Machine) -> Result<bool> {
    let [template, goal, plain, witness] = m.args();
    let (module, mut goal) = m.heap.strip_module(goal, m.context_module());
    let mut bound: FxHashSet<Cell> = m.heap.variables(template).into_iter().collect();
    let (mut pending, mut visits) = (vec![goal], Visits::new());
    while let Some(part) = pending.pop() {
        let Some(compound) = m.heap.as_compound(part).filter(|_| visits.enter(part.index())) else { continue };
        if compound.functor() == Cell::functor(known::CARET, 2) {
            bound.extend(m.heap.variables(m.heap.arg(compound, 0)));
            pending.push(m.heap.arg(compound, 1));
            goal = if part == goal { m.heap.arg(compound, 1) } else { goal };
        } else if compound.functor() == Cell::functor(known::COLON, 2) {
            pending.push(m.heap.arg(compound, 1));
        }
    }
    let free: Vec<Cell> = m.heap.variables(goal).into_iter().filter(|var| !bound.contains(var)).collect();
    let name = m.heap.atoms.char('v');
    let (goal, free) = (m.heap.qualify(module, goal), m.heap.new_callable(name, &free));
    Ok(m.unify(plain, goal)? && m.unify(witness, free)?)
}

fn group_solutions(m: &mut Machine) -> Result<bool> {
    let mut items = Vec::new();
    // Witnesses that are variants become equal when the Nth variable of each is the same one.
    let mut shared: Vec<Cell> = Vec::new();
    for pair in m.heap.list(m.arg(0))? {
        let [key, element] = m.heap.args_of(pair, known::MINUS).ok_or_else(|| m.heap.expected("pair", pair))?;
        for (position, var) in m.heap.variables(key).into_iter().enumerate() {
            match shared.get(position) {
                Some(&other) => _ = m.heap.unify(var, other),
                None => shared.push(var),
            }
        }
        items.push(Keyed { key, element });
    }
    sort(m, &mut items, false)?;
    let groups: Vec<&[Keyed]> = items.chunk_by(|left, right| m.heap.equal(left.key, right.key)).collect();
    let groups = m.heap.map_to_list(groups, |heap, group| {
        let solutions = heap.new_list(group.iter().map(|item| item.element));
        heap.new_compound(known::MINUS, &[group[0].key, solutions])
    });
    m.unify(m.arg(1), groups)
}

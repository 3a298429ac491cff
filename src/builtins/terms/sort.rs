//! Sorting by the standard order of terms.

use std::cmp::Ordering;

use super::structure::count;
use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap, can_allocate, tag};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("sort(+List, -Sorted)", "Sorted is List in the standard order, without duplicates.", |m| {
        sort_arguments(m, |_, element| Ok(element), false, true)
    }),
    Builtin::new("msort(+List, -Sorted)", "Sorted is List in the standard order, with its duplicates.", |m| {
        sort_arguments(m, |_, element| Ok(element), false, false)
    }),
    Builtin::new(
        "keysort(+Pairs, -Sorted)",
        "Sorts Key-Value pairs by key. Pairs with equal keys stay in order.",
        |m| sort_arguments(m, key_of_pair, false, false),
    ),
    Builtin::new(
        "sort(+Key, +Order, +List, -Sorted)",
        "Sorts on argument or dict key Key (0: all). @< and @> drop duplicates; @=< and @>= do not.",
        |m| {
            let [key, order, ..] = m.args::<4>();
            let steps = if key.is_cons() { m.heap.list(key)? } else { vec![key] };
            let checked = |step: Cell| if step.is_atom() { Ok(step) } else { count(&m.heap, step).map(|_| step) };
            let mut path = steps.into_iter().map(checked).collect::<Result<Vec<_>>>()?;
            path.retain(|&step| step != Cell::small(0));
            let (descending, unique) = match m.heap.atoms.name(m.heap.atom(order)?) {
                "@<" | "<" => (false, true),
                "@=<" | "=<" => (false, false),
                "@>" | ">" => (true, true),
                "@>=" | ">=" => (true, false),
                _ => return Err(Error::domain("order", order)),
            };
            sort_arguments(
                m,
                |heap, element| path.iter().try_fold(element, |term, &next| part(heap, term, next)),
                descending,
                unique,
            )
        },
    ),
];

/// An element and the dereferenced key that it is sorted on.
#[derive(Clone, Copy)]
pub struct Keyed {
    pub key: Cell,
    pub element: Cell,
}

/// The value at a key of a dict, or an argument of another compound.
fn part(heap: &Heap, term: Cell, step: Cell) -> Result<Cell> {
    if step.is_atom() || heap.as_dict(term).is_some() {
        return heap.dict_value(heap.dict(term)?, step).ok_or_else(|| Error::missing_key(step, term));
    }
    match (heap.compound(term)?, heap.natural(step)?) {
        (compound, number) if number <= compound.arity => Ok(heap.arg(compound, number - 1)),
        _ => Err(Error::compound("existence_error", ["argument".into(), step.into(), term.into()])),
    }
}

fn key_of_pair(heap: &Heap, pair: Cell) -> Result<Cell> {
    heap.args_of(pair, known::MINUS).map(|[key, _]| key).ok_or_else(|| heap.expected("pair", pair))
}

/// Sorts the last argument but one, and unifies the last with the result.
fn sort_arguments(
    m: &mut Machine,
    key: impl Fn(&Heap, Cell) -> Result<Cell>,
    descending: bool,
    unique: bool,
) -> Result<bool> {
    let (list, sorted) = (m.arg(m.arity() - 2), m.arg(m.arity() - 1));
    let length = m.heap.list_length(list)?;
    if !can_allocate(length * 4 * size_of::<Keyed>()) || !m.heap.make_room(2 * length) {
        return Err(Error::out_of_memory());
    }
    let mut items = Vec::with_capacity(length);
    for element in m.heap.elements(list) {
        items.push(Keyed { key: key(&m.heap, element)?, element });
    }
    sort(m, &mut items, descending)?;
    if unique {
        items.dedup_by(|later, earlier| m.heap.equal(later.key, earlier.key));
    }
    let list = m.heap.new_list(items.iter().map(|item| item.element));
    m.unify(sorted, list)
}

/// A stable sort.
pub fn sort(m: &mut Machine, items: &mut Vec<Keyed>, descending: bool) -> Result<()> {
    let flip = -i64::from(descending);
    if items.iter().all(|item| item.key.tag() == tag::INT) {
        items.sort_by_key(|item| item.key.0 as i64 ^ flip);
        return Ok(());
    }
    if items.iter().all(|item| item.key.is_var()) {
        items.sort_by_key(|item| item.key.index() as i64 ^ flip);
        return Ok(());
    } else if items.iter().all(|item| item.key.tag() == tag::FLOAT) {
        let value =
            |item: &Keyed| item.key.as_small_float().map_or(0.0, |value| if descending { -value } else { value });
        items.sort_by(|left, right| value(left).total_cmp(&value(right)));
        return Ok(());
    }
    let Some(mut ranked) = by_first_argument(&m.heap, items) else { return merge_sort(m, items, descending) };
    ranked.sort_by_key(|&(rank, _)| rank ^ flip);
    items.clear();
    let mut tied = Vec::new();
    for run in ranked.chunk_by(|left, right| left.0 == right.0) {
        tied.extend(run.iter().map(|&(_, item)| item));
        merge_sort(m, &mut tied, descending)?;
        items.append(&mut tied);
    }
    Ok(())
}

/// If many keys have one functor and an integer as their first argument, as `X-Y` often does: the items with those.
fn by_first_argument(heap: &Heap, items: &[Keyed]) -> Option<Vec<(i64, Keyed)>> {
    let functor = heap.as_compound(items.get(32)?.key).filter(|compound| compound.arity > 0)?.functor();
    let rank = |item: &Keyed| {
        let compound = heap.as_compound(item.key).filter(|compound| compound.functor() == functor)?;
        Some((heap.small_integer(heap.at(compound.first))?, *item))
    };
    items.iter().map(rank).collect()
}

fn merge_sort(m: &mut Machine, items: &mut Vec<Keyed>, descending: bool) -> Result<()> {
    // The library's sort may panic when the order is not total, and on cyclic terms it is not.
    const RUN: usize = 8;
    let out_of_order = if descending { Ordering::Less } else { Ordering::Greater };
    for run in items.chunks_mut(RUN) {
        for mut position in 1..run.len() {
            while position > 0 && m.heap.compare(run[position - 1].key, run[position].key) == out_of_order {
                run.swap(position - 1, position);
                position -= 1;
            }
        }
    }
    let (mut merged, mut width) = (Vec::new(), RUN);
    while width < items.len() {
        merged.clear();
        merged.reserve(items.len());
        for pair in items.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(first), Some(second)) = (left.first(), right.first()) {
                let side = if m.heap.compare(first.key, second.key) == out_of_order { &mut right } else { &mut left };
                merged.extend(side.split_off_first());
            }
            merged.extend_from_slice(left);
            merged.extend_from_slice(right);
        }
        std::mem::swap(items, &mut merged);
        width *= 2;
        if items.len() > 1024 {
            m.poll()?;
        }
    }
    Ok(())
}

//! The list predicates that are primitives, and counting.

use super::structure::count;
use crate::db;
use crate::engine::{Builtin, Machine, Retry};
use crate::error::{Error, Result};
use crate::number::BigInt;
use crate::term::{Cell, Heap, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "length(?List, ?Length)",
        "List has Length elements. Makes longer and longer lists if need be.",
        length,
    ),
    Builtin::new(
        "$skip_list(-Length, +List, -Tail)",
        "Tail follows the Length list cells at the start of List.",
        |m| {
            let (length, tail) = m.heap.skip_list(m.arg(1));
            Ok(m.unify(m.arg(0), length)? && m.unify(m.arg(2), tail)?)
        },
    ),
    Builtin::new("$skip_cells(+Count, +List, -Rest, -Unmet)", "Rest follows Count - Unmet cells of List.", skip_cells),
    Builtin::new(
        "memberchk(?Element, +List)",
        "Unifies Element with the first element of List that it can.",
        memberchk,
    ),
    Builtin::new("between(+Low, +High, ?N)", "N is an integer from Low to High. High may be `inf`.", between),
];

fn length(m: &mut Machine) -> Result<bool> {
    let [list, length] = m.args();
    let wanted = if length.is_var() { None } else { Some(count(&m.heap, length)?) };
    let (known, tail) = m.heap.skip_list(list);
    if tail == Cell::NIL {
        return m.unify(length, known);
    } else if !tail.is_var() {
        return Err(Error::wrong_type("list", list).at(list));
    } else if tail == length {
        return Ok(false);
    }
    let Some(wanted) = wanted else { return m.run_instead("$lengthen", &[tail, Cell::small(known as i64), length]) };
    let Some(extra) = wanted.checked_sub(known) else { return Ok(false) };
    m.reserve_cells(extra.saturating_mul(2))?;
    let start = m.heap.top();
    let more = m.heap.new_list((0..extra).map(|element| Cell::reference(start + 2 * element)));
    m.unify(tail, more)
}

/// Stops early at the end of the known cells, and on a cyclic list, so that the caller's loop can be interrupted.
fn skip_cells(m: &mut Machine) -> Result<bool> {
    let [count, mut list, rest, unmet] = m.args();
    let Some(mut left) = count.as_small() else { return Ok(m.unify(rest, list)? && m.unify(unmet, count)?) };
    let least = (left - m.heap.top() as i64).max(0);
    while left > least && list.is_cons() {
        let (passed, later) = m.heap.skip_run(list, (left - least) as usize);
        (left, list) = (left - passed as i64, later);
    }
    Ok(m.unify(rest, list)? && m.unify(unmet, left)?)
}

fn memberchk(m: &mut Machine) -> Result<bool> {
    let [element, list] = m.args();
    let (key, mut rest) = (m.heap.key(element), list);
    // Most searches are for a pair with a known key, which one look rules out.
    let inner_key = first_constant(&m.heap, element);
    // A list longer than the heap is cyclic.
    for _ in 0..=m.heap.top() {
        let Some((head, tail)) = m.heap.as_cons(rest) else {
            return match rest {
                Cell::NIL => Ok(false),
                _ if rest.is_var() => m.run_instead("$memberchk", &[element, rest]),
                _ => Err(Error::wrong_type("list", rest).at(rest)),
            };
        };
        if head == element {
            return Ok(true);
        }
        let may_match = || inner_key.is_none_or(|wanted| first_constant(&m.heap, head).is_none_or(|own| own == wanted));
        if element.is_var() || head.is_var() || (m.heap.key(head) == key && may_match()) {
            let snapshot = m.heap.snapshot();
            let unified = m.heap.unify(element, head);
            if unified && m.heap.woken.is_empty() {
                m.heap.commit(snapshot);
                return Ok(true);
            }
            m.heap.restore(snapshot);
            // Whether the element is accepted now depends on woken goals.
            if unified {
                return m.run_instead("$memberchk", &[element, rest]);
            }
        }
        rest = tail;
    }
    Err(Error::wrong_type("list", list))
}

/// The first argument of a compound, if that is atomic.
#[inline(always)]
fn first_constant(heap: &Heap, term: Cell) -> Option<Cell> {
    let compound = heap.as_compound(term).filter(|compound| compound.arity > 0)?;
    Some(heap.arg(compound, 0)).filter(|arg| arg.is_atomic())
}

fn between(m: &mut Machine) -> Result<bool> {
    let [low, high, value] = m.args();
    let is_endless = db::is_endless(&m.heap.atoms, high);
    for (cell, is_exempt) in [(low, false), (high, is_endless), (value, value.is_var())] {
        if !is_exempt && !cell.is_integer() {
            return Err(m.heap.expected("integer", cell));
        }
    }
    let is_in_range = move |m: &Machine, value| is_endless || m.heap.compare(value, m.arg(1)).is_le();
    if !value.is_var() {
        return Ok(m.heap.compare(low, value).is_le() && is_in_range(m, value));
    }
    let end = if is_endless { db::unreachable_from(low) } else { high.as_small() };
    if let (Some(mut next), Some(end)) = (low.as_small(), end) {
        if next >= end {
            return Ok(next == end && m.unify(value, low)?);
        }
        return m.retry(move |m| {
            m.heap.bind(m.arg(2), Cell::small(next));
            next += 1;
            Ok(if next > end { Retry::Last(true) } else { Retry::More(true) })
        });
    }
    let big = |cell| match m.heap.view(cell) {
        View::Int(value) => Some(BigInt::from(value)),
        View::Big(value) => Some(value.clone()),
        _ => None,
    };
    let high = big(high);
    let values = std::iter::successors(big(low), |value| Some(value + 1));
    m.each(values.take_while(move |value| high.as_ref().is_none_or(|high| value <= high)), |m, value| {
        m.unify(m.arg(2), value)
    })
}

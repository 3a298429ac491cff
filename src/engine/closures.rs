//! Goals as arguments, in the solve loop: giving them their module, and calling them with `call/N`.

use super::frame::Frame;
use crate::atom::{Atom, known};
use crate::db::code::{Code, Entry, FIRST_ARG, MAX_PREDICATE_ARITY, PredId, Slot};
use crate::term::{Cell, Heap, tag};

#[inline(never)]
pub(super) fn qualify(frame: Frame, heap: &mut Heap, mut mask: u32, module: Atom) {
    while mask != 0 {
        let slot = FIRST_ARG + mask.trailing_zeros() as Slot;
        if heap.key(frame.get(slot)) != Cell::functor(known::COLON, 2) {
            frame.set(slot, heap.qualify(module, frame.get(slot)));
        }
        mask &= mask - 1;
    }
}

/// Turns the frame of a `call/N` into that of the goal that it makes, and returns the goal's entry.
#[inline(never)]
pub(super) fn spread_closure(code: &Code, frame: Frame, heap: &Heap, entry: &Entry) -> Option<PredId> {
    const QUALIFIED: Cell = Cell::functor(known::COLON, 2);
    let extra = entry.functor.arity() - 1;
    let (mut module, mut closure) = (entry.module, heap.deref(frame.get(FIRST_ARG)));
    if closure.tag() == tag::STRUCT && heap.at(closure.index()) == QUALIFIED {
        let [qualifier, inner] = heap.pair(closure.index() + 1);
        (module, closure) = (heap.deref(qualifier).as_atom()?, heap.deref(inner));
    }
    if let Some(name) = closure.as_atom() {
        let target = code.find(Cell::functor(name, extra), module)?;
        // Moving a few slots too many is cheaper than counting them.
        let mut shift = |slot| frame.set(slot, frame.get(slot + 1));
        (FIRST_ARG..FIRST_ARG + 3).for_each(&mut shift);
        if extra > 3 {
            (FIRST_ARG + 3..FIRST_ARG + extra as Slot).for_each(shift);
        }
        return Some(target);
    }
    let closure = heap
        .as_compound(closure)
        .filter(|closure| closure.arity <= MAX_PREDICATE_ARITY && closure.functor() != QUALIFIED)?;
    let target = code.find(Cell::functor(closure.name, closure.arity + extra), module)?;
    let (own, extra) = (closure.arity as Slot, extra as Slot);
    let shift = |offset| frame.set(FIRST_ARG + own + offset, frame.get(FIRST_ARG + 1 + offset));
    match own {
        0 => (0..extra).for_each(shift),
        1 => {}
        _ => (0..extra).rev().for_each(shift),
    }
    (FIRST_ARG..FIRST_ARG + own).zip(closure.first..).for_each(|(slot, index)| frame.set(slot, heap.at(index)));
    Some(target)
}

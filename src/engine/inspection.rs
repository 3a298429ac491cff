//! The usual modes of `functor/3` and `compare/3`, run in the clause's own frame.

use super::frame::Frame;
use crate::db::code::{Inspect, Inspection, Pat};
use crate::term::{Cell, Heap};

/// `None` if the arguments are not of the usual kind.
#[inline(never)]
pub(super) fn run_inspection(frame: Frame, heap: &mut Heap, inspect: &Inspect) -> Option<bool> {
    let (first, second) = (frame.make(heap, &inspect.inputs[0]), frame.make(heap, &inspect.inputs[1]));
    let output = |heap: &mut Heap, index: usize, value| match &inspect.outputs[index] {
        Pat::First(slot) => {
            frame.set(*slot, value);
            true
        }
        pat => frame.unify_rarely(heap, pat, value),
    };
    let result = match inspect.what {
        Inspection::Functor => {
            let (name, arity) = match heap.as_compound(first) {
                Some(compound) if compound.arity > 0 => (Cell::atom(compound.name), compound.arity),
                _ => (Some(heap.deref(first)).filter(|term| term.is_atomic())?, 0),
            };
            return Some(output(heap, 0, name) && output(heap, 1, Cell::small(arity as i64)));
        }
        Inspection::Skeleton => {
            let arity = heap.small_integer(second).filter(|arity| (1..256).contains(arity))?;
            heap.new_skeleton(heap.deref(first).as_atom()?, arity as usize)
        }
        Inspection::Compare => Cell::order(heap.compare(first, second)),
    };
    Some(output(heap, 0, result))
}

//! A frame, seen as a window onto the stack, and the building and matching of terms through its slots.

use crate::db::code::{Arg, CONTINUATION, Moves, NodeId, Pat, Shape, Slot, Template};
use crate::term::{Cell, Heap, tag};

pub(super) type Word = std::cell::Cell<Cell>;

/// Every `Slot` is in bounds, so only moving to another frame needs a check.
pub(super) const WINDOW: usize = Slot::MAX as usize + 1;

#[derive(Clone, Copy)]
pub(super) struct Frame<'a>(&'a [Word; WINDOW]);

#[inline(always)]
pub(super) fn pack_continuation(frame: usize, node: NodeId) -> Cell {
    Cell((frame as u64) << 32 | u64::from(node))
}

#[inline(always)]
pub(super) fn unpack_continuation(Cell(word): Cell) -> (usize, NodeId) {
    ((word >> 32) as usize, word as NodeId)
}

/// It starts as zeros, whose pages the system provides only when they are used.
pub(super) fn new_stack() -> Vec<Cell> {
    vec![0; 2 * WINDOW].into_iter().map(Cell).collect()
}

pub(super) fn as_words(stack: &mut [Cell]) -> &[Word] {
    std::cell::Cell::from_mut(stack).as_slice_of_cells()
}

impl<'a> Frame<'a> {
    /// The frame at an index, if the stack has room for a whole window there.
    #[inline(always)]
    pub fn at(stack: &'a [Word], index: usize) -> Option<Self> {
        // Indices fit in 32 bits. Saying so removes a test for overflow.
        let index = index as u32 as usize;
        stack.get(index..index + WINDOW)?.try_into().ok().map(Self)
    }

    #[inline(always)]
    pub fn get(self, slot: Slot) -> Cell {
        self.0[usize::from(slot)].get()
    }

    #[inline(always)]
    pub fn set(self, slot: Slot, cell: Cell) {
        self.0[usize::from(slot)].set(cell);
    }

    #[inline(always)]
    pub fn continuation(self) -> Cell {
        self.get(CONTINUATION)
    }

    #[inline(always)]
    pub fn make(self, heap: &mut Heap, arg: &Arg) -> Cell {
        match arg {
            Arg::Slot(slot) => self.get(*slot),
            Arg::Const(cell) => *cell,
            Arg::Fresh(slot) => {
                let var = heap.new_var();
                self.set(*slot, var);
                var
            }
            Arg::Void => heap.new_var(),
            Arg::Build(template) => self.build(heap, template),
        }
    }

    /// Writes a call's arguments into the callee's frame, which may be this one.
    #[inline(always)]
    pub fn pass(self, heap: &mut Heap, moves: &Moves, callee: Self) {
        match &*moves.made {
            [] => {}
            [(to, output @ Arg::Fresh(_))] => callee.set(*to, self.make(heap, output)),
            made => made.iter().for_each(|(to, arg)| callee.set(*to, self.make(heap, arg))),
        }
        let copy_pair = |first: usize| {
            for (to, from) in [moves.copies[first], moves.copies[first + 1]] {
                callee.set(to, self.get(from));
            }
        };
        copy_pair(0);
        if moves.count > 2 {
            copy_pair(2);
            if moves.count > 4 {
                copy_pair(4);
            }
        }
    }

    #[inline(never)]
    pub fn build(self, heap: &mut Heap, template: &Template) -> Cell {
        let base = heap.top();
        heap.extend(template.cells.iter().enumerate().map(|(offset, &cell)| match Template::as_hole(cell) {
            Some((slot, false)) => self.get(slot),
            Some((slot, true)) => {
                self.set(slot, Cell::reference(base + offset));
                Cell::reference(base + offset)
            }
            None => cell.shifted(base),
        }));
        Cell::pointer(template.root.tag(), base)
    }

    #[inline(always)]
    pub fn unify_head(self, heap: &mut Heap, head: &[(Slot, Pat)]) -> bool {
        for (slot, pat) in head {
            if !self.unify(heap, pat, self.get(*slot)) {
                return false;
            }
        }
        true
    }

    /// A bound term is taken apart with no allocation. An unbound one is bound to the pattern, built.
    #[inline(always)]
    pub fn unify(self, heap: &mut Heap, pat: &Pat, term: Cell) -> bool {
        match pat {
            Pat::Void => true,
            Pat::First(slot) => {
                self.set(*slot, term);
                true
            }
            Pat::Val(slot) => heap.unify_unchecked(self.get(*slot), term),
            Pat::Const(constant) => heap.unify_atomic(term, *constant),
            Pat::ListNew(head, tail) => {
                let term = heap.deref(term);
                let [first, rest] = if term.is_cons() {
                    heap.pair(term.index())
                } else if term.is_var() {
                    let cells = [Cell::reference(heap.top()), Cell::reference(heap.top() + 1)];
                    heap.bind_to_cons(term, cells);
                    cells
                } else {
                    return false;
                };
                self.set(*head, first);
                self.set(*tail, rest);
                true
            }
            Pat::ListOnto(head, tail) => {
                let term = heap.deref(term);
                if term.is_var() {
                    let rest = Cell::reference(heap.top() + 1);
                    heap.bind_to_cons(term, [self.get(*head), rest]);
                    self.set(*tail, rest);
                    return true;
                }
                term.is_cons() && {
                    let [first, rest] = heap.pair(term.index());
                    self.set(*tail, rest);
                    heap.unify_unchecked(self.get(*head), first)
                }
            }
            Pat::ListOf(head, tail) => {
                let (term, [head, tail]) = (heap.deref(term), [self.get(*head), self.get(*tail)]);
                if term.is_var() {
                    heap.bind_to_cons(term, [head, tail]);
                    return true;
                }
                term.is_cons() && {
                    let [first, rest] = heap.pair(term.index());
                    heap.unify_unchecked(head, first) && heap.unify_unchecked(tail, rest)
                }
            }
            Pat::Compound(shape) => self.unify_shape(heap, shape, term),
            Pat::Build(template) => {
                let built = self.build(heap, template);
                heap.unify_unchecked(built, term)
            }
        }
    }

    #[inline(always)]
    fn unify_shape(self, heap: &mut Heap, shape: &Shape, term: Cell) -> bool {
        let term = heap.deref(term);
        if term.is_var() {
            let built = self.build(heap, &shape.template);
            heap.bind(term, built);
            return true;
        }
        self.take_apart(heap, shape, term)
            .is_some_and(|first| shape.others.is_empty() || self.unify_others(heap, shape, first))
    }

    /// If the term has the shape's functor, fills in the new variables and gives the index of its first argument.
    #[inline(always)]
    fn take_apart(self, heap: &Heap, shape: &Shape, term: Cell) -> Option<usize> {
        let first = if term.tag() == tag::STRUCT {
            (heap.at(term.index()) == shape.functor).then_some(term.index() + 1)?
        } else {
            (term.is_cons() && shape.functor == Cell::CONS).then_some(term.index())?
        };
        for &(position, slot) in &shape.new {
            self.set(slot, heap.at(first + position as usize));
        }
        Some(first)
    }

    #[inline(never)]
    fn unify_others(self, heap: &mut Heap, shape: &Shape, mut first: usize) -> bool {
        let mut others = shape.others.iter();
        while let Some((position, pat)) = others.next() {
            let term = heap.at(first + *position as usize);
            // The last part, such as the rest of a list, is entered with no call.
            if let (Pat::Compound(inner), []) = (pat, others.as_slice())
                && let term = heap.deref(term)
                && !term.is_var()
            {
                let Some(inside) = self.take_apart(heap, inner, term) else { return false };
                (first, others) = (inside, inner.others.iter());
            } else if !self.unify(heap, pat, term) {
                return false;
            }
        }
        true
    }

    /// `unify`, out of line for the nodes that seldom run.
    #[inline(never)]
    pub fn unify_rarely(self, heap: &mut Heap, pat: &Pat, term: Cell) -> bool {
        self.unify(heap, pat, term)
    }

    /// Unification that may only give values to the pattern's new variables.
    #[inline(never)]
    pub fn matches(self, heap: &mut Heap, pat: &Pat, term: Cell) -> bool {
        let term = heap.deref(term);
        match pat {
            Pat::Void | Pat::First(_) => self.unify_rarely(heap, pat, term),
            Pat::Val(slot) => heap.equal(self.get(*slot), term),
            Pat::Const(constant) => term == *constant,
            Pat::ListNew(..) => term.is_cons() && self.unify_rarely(heap, pat, term),
            Pat::ListOnto(head, _) => {
                term.is_cons()
                    && heap.equal(self.get(*head), heap.at(term.index()))
                    && self.unify_rarely(heap, pat, term)
            }
            Pat::ListOf(head, tail) => {
                term.is_cons()
                    && heap.equal(self.get(*head), heap.at(term.index()))
                    && heap.equal(self.get(*tail), heap.at(term.index() + 1))
            }
            Pat::Compound(shape) => self.take_apart(heap, shape, term).is_some_and(|first| {
                shape.others.iter().all(|(position, pat)| self.matches(heap, pat, heap.at(first + *position as usize)))
            }),
            Pat::Build(template) => {
                let built = self.build(heap, template);
                let snapshot = heap.snapshot();
                let matches = heap.unify_unchecked(built, term)
                    && heap.bound_since(&snapshot).all(|var| var.index() >= built.index());
                heap.commit(snapshot);
                matches
            }
        }
    }
}

//! One clause as it was given: a stored term, and its place in a text.

use std::rc::Rc;

use smallvec::SmallVec;

use super::block::Block;
use crate::atom::known;
use crate::source::SourceId;
use crate::term::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Stored as `Head`.
    Fact,
    /// Stored as `Head :- Body`.
    Rule,
    /// Stored as `=>(Head, Guard, Body)`.
    Match,
}

/// Where a clause starts in a source text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    pub source: SourceId,
    pub offset: u32,
}

/// A clause as a stored term.
#[derive(Clone)]
pub struct Source {
    pub cells: Rc<[Cell]>,
    pub form: Form,
    /// Too large or too shared to analyse: it is copied to the heap and interpreted.
    pub oversized: bool,
    pub origin: Option<Origin>,
}

impl Source {
    pub fn head_position(&self) -> usize {
        if self.form == Form::Fact { 0 } else { 2 }
    }

    /// For a clause that is not a fact.
    pub fn body_position(&self) -> usize {
        if self.form == Form::Match { 4 } else { 3 }
    }

    #[inline]
    pub fn head_args(&self) -> &[Cell] {
        Block(&self.cells)
            .callable(self.cells[self.head_position()])
            .map_or(&[], |head| &self.cells[head.first..][..head.arity])
    }

    /// The arguments of the head, with the values that the unifications which start the body give them.
    pub(super) fn called_args(&self) -> SmallVec<[Cell; 8]> {
        let (block, mut args) = (Block(&self.cells), SmallVec::from_slice(self.head_args()));
        let parts = |term, name| {
            let goal = block.callable(term).filter(|goal| goal.name == name && goal.arity == 2)?;
            Some([block.0[goal.first], block.0[goal.first + 1]])
        };
        let mut body = if self.form == Form::Rule { self.cells[self.body_position()] } else { Cell::TRUE };
        while let [first, rest] = parts(body, known::COMMA).unwrap_or([body, Cell::TRUE])
            && let Some([left, right]) = parts(first, known::UNIFY)
        {
            let (var, value) = if left.is_var() { (left, right) } else { (right, left) };
            if var.is_var() && !value.is_var() {
                args.iter_mut().filter(|arg| **arg == var).for_each(|arg| *arg = value);
            }
            body = rest;
        }
        args
    }

    /// Whether the head differs from a call in a functor or a constant that is not far down.
    #[inline(never)]
    pub fn clashes(&self, heap: Block, args: &[Cell]) -> bool {
        const COMPARED: usize = 32;
        let block = Block(&self.cells);
        let mut pairs: SmallVec<[(Cell, Cell); COMPARED]> =
            self.head_args().iter().copied().zip(args.iter().copied()).collect();
        let mut next = 0;
        while let Some((own, arg)) = pairs.get(next).map(|&(own, arg)| (own, heap.deref(arg))) {
            next += 1;
            if own.is_var() || arg.is_var() {
                continue;
            } else if block.key(own) != heap.key(arg) {
                return true;
            } else if let (Some(own), Some(arg)) = (block.callable(own), heap.callable(arg)) {
                let count = own.arity.min(COMPARED.saturating_sub(pairs.len()));
                pairs.extend((0..count).map(|position| (block.0[own.first + position], heap.0[arg.first + position])));
            }
        }
        false
    }

    /// False if the principal functor of some argument rules the clause out.
    #[inline]
    pub(super) fn may_match(&self, heap: Block, args: &[Cell]) -> bool {
        self.head_args().iter().zip(args).all(|(&own, &arg)| {
            own == arg && own.is_atomic()
                || own.is_var()
                || arg.is_var()
                || Block(&self.cells).key(own) == heap.key(arg)
        })
    }
}

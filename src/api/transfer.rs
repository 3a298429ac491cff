//! Copies terms between a heap and their owned form. Shared parts stay shared, and so do variables.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::term::Node;
use super::{Error, Result, Term};
use crate::atom::Constant;
use crate::atom::{Atom, known};
use crate::number::Number;
use crate::term::{Cell, HandleKind, Heap, View};

/// Copies out of a heap, which must not change between its calls.
#[derive(Default)]
pub struct Export {
    /// A compound has no term while its arguments are being copied.
    terms: FxHashMap<Cell, Option<Term>>,
    names: FxHashMap<Atom, Arc<str>>,
}

impl Export {
    pub fn term(&mut self, heap: &Heap, root: Cell) -> Result<Term> {
        let (mut pending, mut made) = (vec![(heap.deref(root), false)], Vec::new());
        while let Some((cell, has_args_made)) = pending.pop() {
            if !has_args_made && let Some(known) = self.terms.get(&cell) {
                made.push(known.clone().ok_or(Error::Cyclic)?);
                continue;
            }
            let term = match heap.view(cell) {
                View::Int(value) => {
                    made.push(Term(Node::Number(Number::Int(value))));
                    continue;
                }
                View::Compound(compound) if !has_args_made => {
                    self.terms.insert(cell, None);
                    pending.push((cell, true));
                    pending.extend((0..compound.arity).rev().map(|position| (heap.arg(compound, position), false)));
                    continue;
                }
                View::Compound(compound) => {
                    let args = made.drain(made.len() - compound.arity..).collect();
                    Term::from_parts(self.name(heap, compound.name), args)
                }
                View::Var => Term::var(),
                View::Atom(known::NIL) => Term(Node::Nil),
                View::Atom(atom) => Term(Node::Atom(self.name(heap, atom))),
                View::Big(value) => Term(Node::Number(value.clone().into())),
                View::Ratio(value) => Term(Node::Number(value.clone().into())),
                View::Float(value) => value.into(),
                View::String(text) => Term::string(text),
                View::Handle(HandleKind::Clause, id) if let Constant::Number(number) = heap.atoms.get(id) => {
                    Term(Node::Clause(number.clone()))
                }
                View::Handle(kind, id) => Term(Node::Handle(kind, id)),
            };
            self.terms.insert(cell, Some(term.clone()));
            made.push(term);
        }
        Ok(made.swap_remove(0))
    }

    fn name(&mut self, heap: &Heap, atom: Atom) -> Arc<str> {
        Arc::clone(self.names.entry(atom).or_insert_with(|| heap.atoms.name(atom).into()))
    }
}

/// Copies into a heap, whose cells must not move between its calls.
#[derive(Default)]
pub struct Import<'t> {
    /// The variables and compounds copied so far, by their addresses.
    cells: FxHashMap<*const (), Cell>,
    /// An address stands for a term only as long as that term lives.
    borrowed: std::marker::PhantomData<&'t Term>,
}

impl<'t> Import<'t> {
    pub fn cell(&mut self, heap: &mut Heap, root: &'t Term) -> Cell {
        let (mut pending, mut made) = (vec![(root, false)], Vec::new());
        while let Some((term, has_args_made)) = pending.pop() {
            let cell = match &term.0 {
                Node::Var(var) => *self.cells.entry(Arc::as_ptr(var)).or_insert_with(|| heap.new_var()),
                Node::Nil => Cell::NIL,
                Node::Atom(name) => heap.make(&**name),
                Node::String(text) => heap.new_string(text),
                Node::Number(number) => heap.make(number.clone()),
                Node::Clause(number) => Cell::handle(HandleKind::Clause, heap.atoms.intern_number(number.clone())),
                Node::Handle(kind, id) => Cell::handle(*kind, *id),
                Node::Compound(compound) if has_args_made => {
                    let first = made.len() - compound.args.len();
                    let cell = heap.new_named(&compound.name, &made[first..]);
                    made.truncate(first);
                    self.cells.insert(Arc::as_ptr(compound).cast(), cell);
                    cell
                }
                Node::Compound(compound) => match self.cells.get(&Arc::as_ptr(compound).cast()) {
                    Some(&cell) => cell,
                    None => {
                        pending.push((term, true));
                        pending.extend(compound.args.iter().rev().map(|arg| (arg, false)));
                        continue;
                    }
                },
            };
            made.push(cell);
        }
        made[0]
    }
}

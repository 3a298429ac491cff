//! Looking at a term: what kind it is and what its parts are.

use super::cell::{Cell, HandleKind, kind, tag};
use super::heap::Heap;
use crate::atom::{Atom, Constant, Text, known};
use crate::number::{BigInt, Number, Ratio};

#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Var,
    Atom(Atom),
    Int(i64),
    /// An integer that does not fit in an `i64`.
    Big(&'a BigInt),
    /// A rational that is not whole.
    Ratio(&'a Ratio),
    Float(f64),
    String(&'a Text),
    Handle(HandleKind, u32),
    /// Any compound, list cells included.
    Compound(Compound),
}

/// The name and the place of the arguments of a callable term.
#[derive(Clone, Copy, Debug)]
pub struct Compound {
    pub name: Atom,
    pub arity: usize,
    /// The heap index of the first argument.
    pub first: usize,
}

impl Compound {
    pub fn functor(self) -> Cell {
        Cell::functor(self.name, self.arity)
    }
}

impl Heap {
    #[inline]
    pub fn view(&self, cell: Cell) -> View<'_> {
        let cell = self.deref(cell);
        if let Some(compound) = self.as_compound(cell) {
            View::Compound(compound)
        } else if cell.is_var() {
            View::Var
        } else if let Some(value) = cell.as_small() {
            View::Int(value)
        } else if let Some(atom) = cell.as_atom() {
            View::Atom(atom)
        } else {
            self.view_rare(cell)
        }
    }

    #[inline(never)]
    fn view_rare(&self, cell: Cell) -> View<'_> {
        if let Some(value) = cell.as_small_float() {
            return View::Float(value);
        }
        if let Some((kind, id)) = cell.as_handle() {
            return View::Handle(kind, id);
        }
        if !matches!(cell.kind(), kind::STRING | kind::BIG_INT | kind::BIG_FLOAT | kind::RATIO) {
            return View::Atom(known::NIL);
        }
        match self.atoms.get(cell.id()) {
            Constant::String(text) => View::String(text),
            Constant::Number(Number::Int(value)) => View::Int(*value),
            Constant::Number(Number::Big(value)) => View::Big(value),
            Constant::Number(Number::Ratio(value)) => View::Ratio(value),
            Constant::Number(Number::Float(value)) => View::Float(*value),
            Constant::Atom(_) | Constant::Free => View::Atom(known::NIL),
        }
    }

    #[inline(always)]
    pub fn as_compound(&self, cell: Cell) -> Option<Compound> {
        let cell = self.deref(cell);
        match cell.tag() {
            tag::LIST => Some(Compound { name: known::CONS, arity: 2, first: cell.index() }),
            tag::STRUCT => {
                let functor = self.at(cell.index());
                Some(Compound { name: functor.name(), arity: functor.arity(), first: cell.index() + 1 })
            }
            _ => None,
        }
    }

    /// Like `as_compound`, with an atom taken as a compound of no arguments.
    #[inline(always)]
    pub fn as_callable(&self, cell: Cell) -> Option<Compound> {
        let cell = self.deref(cell);
        self.as_compound(cell).or_else(|| cell.as_atom().map(|name| Compound { name, arity: 0, first: 0 }))
    }

    /// The value of an integer that fits in a cell.
    #[inline(always)]
    pub fn small_integer(&self, cell: Cell) -> Option<i64> {
        if let Some(value) = cell.as_small() {
            return Some(value);
        }
        // Most references lead straight to their value.
        let next = cell.is_var().then(|| self.cells[cell.index()])?;
        next.as_small().or_else(|| self.deref(next).as_small())
    }

    /// The text of a dereferenced cell that is a string.
    #[inline]
    pub fn string_text(&self, cell: Cell) -> Option<&Text> {
        cell.is_string().then(|| self.atoms.text(Atom(cell.id())))
    }

    pub fn as_number(&self, cell: Cell) -> Option<Number> {
        match self.view(cell) {
            View::Int(value) => Some(Number::Int(value)),
            View::Float(value) => Some(Number::Float(value)),
            View::Big(_) | View::Ratio(_) if let Constant::Number(number) = self.atoms.get(self.deref(cell).id()) => {
                Some(number.clone())
            }
            _ => None,
        }
    }

    /// The dereferenced argument at `position`, counted from 0.
    #[inline(always)]
    pub fn arg(&self, compound: Compound, position: usize) -> Cell {
        self.deref(self.at(compound.first + position))
    }

    /// The arguments, not dereferenced.
    #[inline(always)]
    pub fn args(&self, compound: Compound) -> &[Cell] {
        self.slice(compound.first, compound.arity)
    }

    /// The dereferenced arguments, if the term is `name/N`.
    #[inline]
    pub fn args_of<const N: usize>(&self, cell: Cell, name: Atom) -> Option<[Cell; N]> {
        let compound = self.as_compound(cell).filter(|compound| compound.name == name && compound.arity == N)?;
        Some(std::array::from_fn(|position| self.arg(compound, position)))
    }

    /// Like `args_of`, for a name that is not a known atom.
    pub fn args_named<const N: usize>(&self, cell: Cell, name: &str) -> Option<[Cell; N]> {
        let compound = self.as_compound(cell).filter(|compound| self.atoms.name(compound.name) == name)?;
        self.args_of(cell, compound.name)
    }

    /// The text of the term, if it is an atom.
    pub fn atom_name(&self, cell: Cell) -> Option<&str> {
        self.deref(cell).as_atom().map(|atom| self.atoms.name(atom))
    }

    /// The dereferenced head and tail, if the term is a list cell.
    #[inline(always)]
    pub fn as_cons(&self, cell: Cell) -> Option<(Cell, Cell)> {
        let cell = self.deref(cell);
        cell.is_cons().then(|| (self.deref(self.at(cell.index())), self.deref(self.at(cell.index() + 1))))
    }

    /// What indexes select on: the functor of a compound, or else the dereferenced cell itself.
    #[inline(always)]
    pub fn key(&self, cell: Cell) -> Cell {
        let cell = self.deref(cell);
        match cell.tag() {
            tag::STRUCT => self.at(cell.index()),
            tag::LIST => Cell::CONS,
            _ => cell,
        }
    }

    /// The number of list cells, and the dereferenced term after them, which is a list cell if the list is cyclic.
    pub fn skip_list(&self, list: Cell) -> (usize, Cell) {
        let mut rest = self.deref(list);
        // Most lists are too short to repay a guess at their layout.
        const SHORT: usize = 12;
        for length in 0..SHORT {
            if !rest.is_cons() {
                return (length, rest);
            }
            rest = self.deref(self.at(rest.index() + 1));
        }
        let (mut length, mut landmark, mut lap_end) = (SHORT, rest, 2 * SHORT);
        while rest.is_cons() {
            let (passed, later) = self.skip_run(rest, usize::MAX);
            (length, rest) = (length + passed, later);
            if rest == landmark {
                break;
            } else if length >= lap_end {
                (landmark, lap_end) = (rest, 2 * length);
            }
        }
        (length, rest)
    }

    /// Passes a list cell and those that follow it at even distances, `most` in all. Gives their number and the rest.
    /// Most lists are laid out so, and guessing the next place saves waiting for each load from memory.
    #[inline(always)]
    pub fn skip_run(&self, list: Cell, most: usize) -> (usize, Cell) {
        let mut rest = self.at(list.index() + 1);
        if !rest.is_cons() || rest == list {
            return (1, self.deref(rest));
        }
        let (stride, mut passed) = (rest.0.wrapping_sub(list.0), 1);
        let ahead = |cell: Cell, steps: u64| Cell(cell.0.wrapping_add(stride.wrapping_mul(steps)));
        // Each link gives the bits by which it differs from the guess.
        let miss = |cell: Cell| self.cells.get(cell.index() + 1).map_or(1, |tail| tail.0 ^ ahead(cell, 1).0);
        while most - passed >= 4 && miss(rest) == 0 {
            if miss(ahead(rest, 1)) | miss(ahead(rest, 2)) | miss(ahead(rest, 3)) != 0 {
                return (passed + 1, ahead(rest, 1));
            }
            (passed, rest) = (passed + 4, ahead(rest, 4));
        }
        (passed, rest)
    }

    pub fn is_list(&self, list: Cell) -> bool {
        self.skip_list(list).1 == Cell::NIL
    }

    /// The dereferenced elements. Never ends on a cyclic list: check with `skip_list` first.
    pub fn elements(&self, mut list: Cell) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let (head, tail) = self.as_cons(list)?;
            list = tail;
            Some(head)
        })
    }

    /// Removes `Module:` prefixes, giving the innermost module, or `module` if there is none, and the rest.
    #[inline(always)]
    pub fn strip_module(&self, term: Cell, mut module: Atom) -> (Atom, Cell) {
        let mut term = self.deref(term);
        // A chain longer than the heap is cyclic.
        for _ in 0..self.top() {
            if term.tag() != tag::STRUCT || self.at(term.index()) != Cell::functor(known::COLON, 2) {
                break;
            }
            let Some(name) = self.deref(self.at(term.index() + 1)).as_atom() else { break };
            (module, term) = (name, self.deref(self.at(term.index() + 2)));
        }
        (module, term)
    }
}

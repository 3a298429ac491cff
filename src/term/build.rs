//! Making terms on the heap from Rust values.

use super::cell::{Cell, kind, tag};
use super::heap::Heap;
use crate::atom::{Atom, known};
use crate::number::{BigInt, Number};

/// A Rust value that stands for a term. A `&str` is an atom and a `bool` is `true` or `false`.
pub trait IntoTerm {
    fn into_term(self, heap: &mut Heap) -> Cell;
}

macro_rules! into_term {
    ($($type:ty => |$value:ident, $heap:pat_param| $body:expr,)*) => {$(
        impl IntoTerm for $type {
            #[inline]
            fn into_term(self, $heap: &mut Heap) -> Cell {
                let $value = self;
                $body
            }
        }
    )*};
}

into_term! {
    Cell => |cell, _| cell,
    Atom => |atom, _| Cell::atom(atom),
    &str => |name, heap| Cell::atom(heap.atoms.intern(name)),
    bool => |value, _| Cell::atom(if value { known::TRUE } else { known::FALSE }),
    i32 => |value, _| Cell::small(value.into()),
    u32 => |value, _| Cell::small(value.into()),
    i64 => |value, heap| {
        Cell::try_small(value).unwrap_or_else(|| Cell::constant(kind::BIG_INT, heap.atoms.intern_number(Number::Int(value))))
    },
    u64 => |value, heap| match i64::try_from(value) {
        Ok(value) => heap.make(value),
        Err(_) => heap.make(BigInt::from(value)),
    },
    usize => |value, heap| heap.make(value as u64),
    BigInt => |value, heap| heap.make(Number::from(value)),
    f64 => |value, heap| Cell::try_float(value).unwrap_or_else(|| {
        let value = if value.is_nan() { f64::NAN } else { value };
        Cell::constant(kind::BIG_FLOAT, heap.atoms.intern_number(Number::Float(value)))
    }),
    Number => |number, heap| match number {
        Number::Int(value) => heap.make(value),
        Number::Big(_) => Cell::constant(kind::BIG_INT, heap.atoms.intern_number(number)),
        Number::Ratio(_) => Cell::constant(kind::RATIO, heap.atoms.intern_number(number)),
        Number::Float(value) => heap.make(value),
    },
}

impl Heap {
    #[inline]
    pub fn make(&mut self, value: impl IntoTerm) -> Cell {
        value.into_term(self)
    }

    #[inline(always)]
    pub fn new_var(&mut self) -> Cell {
        let var = Cell::reference(self.top());
        self.push(var);
        var
    }

    pub fn new_string(&mut self, text: &str) -> Cell {
        Cell::constant(kind::STRING, self.atoms.intern_string(text))
    }

    /// Starts a compound. The caller pushes its `arity` arguments next.
    #[inline]
    pub fn begin_compound(&mut self, name: Atom, arity: usize) -> Cell {
        let top = self.top();
        if name == known::CONS && arity == 2 {
            return Cell::pointer(tag::LIST, top);
        }
        self.push(Cell::functor(name, arity));
        Cell::pointer(tag::STRUCT, top)
    }

    #[inline]
    pub fn new_compound(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let compound = self.begin_compound(name, args.len());
        self.cells.extend_from_slice(args);
        compound
    }

    /// Like `new_compound`, for a name that is not a known atom.
    pub fn new_named(&mut self, name: &str, args: &[Cell]) -> Cell {
        let name = self.atoms.intern(name);
        self.new_compound(name, args)
    }

    /// Like `new_compound`, but an atom if there are no arguments.
    pub fn new_callable(&mut self, name: Atom, args: &[Cell]) -> Cell {
        if args.is_empty() { Cell::atom(name) } else { self.new_compound(name, args) }
    }

    /// A compound whose arguments are new variables.
    pub fn new_skeleton(&mut self, name: Atom, arity: usize) -> Cell {
        let compound = self.begin_compound(name, arity);
        let first = self.top();
        self.extend((first..first + arity).map(Cell::reference));
        compound
    }

    #[inline]
    pub fn new_cons(&mut self, head: Cell, tail: Cell) -> Cell {
        self.new_compound(known::CONS, &[head, tail])
    }

    pub fn new_list(&mut self, elements: impl IntoIterator<Item = Cell>) -> Cell {
        self.new_partial_list(elements, Cell::NIL)
    }

    pub fn new_partial_list(&mut self, elements: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let (elements, start) = (elements.into_iter(), self.top());
        self.cells.reserve(elements.size_hint().0 * 2);
        for element in elements {
            let next = Cell::pointer(tag::LIST, self.top() + 2);
            self.cells.extend_from_slice(&[element, next]);
        }
        if self.top() == start {
            return tail;
        }
        self.set(self.top() - 1, tail);
        Cell::pointer(tag::LIST, start)
    }

    /// A list with one element made from each item.
    pub fn map_to_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> Cell,
    ) -> Cell {
        let elements: Vec<Cell> = items.into_iter().map(|item| make(self, item)).collect();
        self.new_list(elements)
    }

    /// The term `Name/Arity`.
    pub fn new_indicator(&mut self, name: Atom, arity: usize) -> Cell {
        self.new_compound(known::SLASH, &[Cell::atom(name), Cell::small(arity as i64)])
    }

    /// The term `Module:Term`.
    #[inline]
    pub fn qualify(&mut self, module: Atom, term: Cell) -> Cell {
        self.new_compound(known::COLON, &[Cell::atom(module), term])
    }
}

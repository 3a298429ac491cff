//! Accessors that give a term as a Rust value, or the ISO error that says why they cannot.

use super::{Error, Result};
use crate::atom::Atom;
use crate::number::Number;
use crate::term::{Cell, Compound, Dict, Heap, View};

impl Heap {
    /// An instantiation error if the term is unbound, and otherwise a type error.
    #[cold]
    pub fn expected(&self, kind: &'static str, cell: Cell) -> Error {
        let cell = self.deref(cell);
        if cell.is_var() { Error::instantiation() } else { Error::wrong_type(kind, cell) }.at(cell)
    }

    /// The dereferenced term, which must be bound.
    pub fn bound(&self, cell: Cell) -> Result<Cell> {
        let cell = self.deref(cell);
        if cell.is_var() { Err(Error::instantiation().at(cell)) } else { Ok(cell) }
    }

    pub fn atom(&self, cell: Cell) -> Result<Atom> {
        self.deref(cell).as_atom().ok_or_else(|| self.expected("atom", cell))
    }

    /// An integer that fits in an `i64`.
    #[inline]
    pub fn int(&self, cell: Cell) -> Result<i64> {
        match self.view(cell) {
            View::Int(value) => Ok(value),
            View::Big(_) => Err(Error::representation("int64_t").at(cell)),
            _ => Err(self.expected("integer", cell)),
        }
    }

    /// An integer of any size, clamped to an `i64`: for counts and positions, where huge values all behave alike.
    #[inline]
    pub fn clamped_int(&self, cell: Cell) -> Result<i64> {
        cell.as_small().map_or_else(|| self.any_clamped_int(cell), Ok)
    }

    #[inline(never)]
    fn any_clamped_int(&self, cell: Cell) -> Result<i64> {
        match self.view(cell) {
            View::Big(value) => Ok(if value.signum().is_one() { i64::MAX } else { i64::MIN }),
            _ => self.int(cell),
        }
    }

    /// Like `clamped_int`, but `None` for an unbound variable.
    #[inline]
    pub fn int_or_var(&self, cell: Cell) -> Result<Option<i64>> {
        if self.deref(cell).is_var() { Ok(None) } else { self.clamped_int(cell).map(Some) }
    }

    /// An integer that is not negative, clamped.
    pub fn natural(&self, cell: Cell) -> Result<usize> {
        as_count(self.clamped_int(cell)?).map_err(|_| Error::wrong_type("not_less_than_zero", cell).at(cell))
    }

    pub fn number(&self, cell: Cell) -> Result<Number> {
        self.as_number(cell).ok_or_else(|| self.expected("number", cell))
    }

    pub fn boolean(&self, cell: Cell) -> Result<bool> {
        match self.atom_name(cell) {
            Some("true" | "on") => Ok(true),
            Some("false" | "off") => Ok(false),
            _ => Err(self.expected("bool", cell)),
        }
    }

    pub fn compound(&self, cell: Cell) -> Result<Compound> {
        self.as_compound(cell).ok_or_else(|| self.expected("compound", cell))
    }

    pub fn callable(&self, cell: Cell) -> Result<Compound> {
        self.as_callable(cell).ok_or_else(|| self.expected("callable", cell))
    }

    pub fn dict(&self, cell: Cell) -> Result<Dict> {
        self.as_dict(cell).ok_or_else(|| self.expected("dict", cell))
    }

    /// The dereferenced term, which must be an atom or a small integer.
    pub fn dict_key(&self, cell: Cell) -> Result<Cell> {
        Some(self.deref(cell)).filter(|key| key.is_key()).ok_or_else(|| self.expected("dict-key", cell))
    }

    /// The length of a proper list.
    pub fn list_length(&self, list: Cell) -> Result<usize> {
        match self.skip_list(list) {
            (length, Cell::NIL) => Ok(length),
            (_, rest) if rest.is_var() => Err(Error::instantiation().at(rest)),
            _ => Err(Error::wrong_type("list", list).at(list)),
        }
    }

    /// The dereferenced elements of a proper list.
    pub fn list(&self, list: Cell) -> Result<Vec<Cell>> {
        let mut elements = Vec::with_capacity(self.list_length(list)?);
        elements.extend(self.elements(list));
        Ok(elements)
    }

    /// The name and value of each `Name(Value)` or `Name = Value` in a list, or those of a dict.
    /// A bare `Name` has the value `true`.
    pub fn options(&self, list: Cell) -> Result<Vec<(String, Cell)>> {
        if let Some(dict) = self.as_dict(list) {
            let named = |(key, value)| Ok((self.atoms.name(self.atom(key)?).to_owned(), value));
            return self.dict_entries(dict).map(named).collect();
        }
        let option = |element: Cell| {
            let option = self.as_callable(self.bound(element)?);
            let (name, value) = match (option, self.args_of(element, crate::atom::known::UNIFY)) {
                (_, Some([name, value])) => (self.atom(name)?, value),
                (Some(option), _) if option.arity == 0 => (option.name, Cell::TRUE),
                (Some(option), _) if option.arity == 1 => (option.name, self.arg(option, 0)),
                _ => return Err(Error::wrong_type("option", element)),
            };
            Ok((self.atoms.name(name).to_owned(), value))
        };
        self.list(list)?.into_iter().map(option).collect()
    }
}

/// Fails for a negative integer. Where words have 32 bits, a larger one is clamped.
pub fn as_count(value: i64) -> std::result::Result<usize, std::num::TryFromIntError> {
    u64::try_from(value).map(|value| usize::try_from(value).unwrap_or(usize::MAX / 2))
}

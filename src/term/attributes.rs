//! Attributed variables: three cells, holding the variable, its `att/3` chain and its solver variable.
//!
//! Every function here takes the variable dereferenced, or as it was before it was bound.

use super::cell::{Cell, kind, tag};
use super::heap::Heap;

impl Heap {
    /// The chain `att(Module, Value, More)`, or `[]`.
    #[inline]
    pub fn attributes(&self, var: Cell) -> Cell {
        if var.is_attributed() { self.deref(self.at(var.index() + 1)) } else { Cell::NIL }
    }

    /// Replaces the chain. A variable left with no attributes and no constraint becomes plain again.
    pub fn set_attributes(&mut self, var: Cell, chain: Cell) {
        if chain != Cell::NIL || self.constraint(var).is_some() {
            let var = self.make_attributed(var);
            self.assign(var.index() + 1, chain);
        } else if var.is_attributed() {
            self.assign(var.index(), Cell::reference(var.index()));
        }
    }

    /// The solver variable that stands for this one.
    #[inline]
    pub fn constraint(&self, var: Cell) -> Option<u32> {
        var.is_attributed()
            .then(|| self.at(var.index() + 2))
            .filter(|slot| slot.kind() == kind::SOLVER_VAR)
            .map(Cell::id)
    }

    /// Ties an unbound variable to a solver variable, and returns it as an attributed variable.
    #[inline]
    pub fn constrain(&mut self, var: Cell, id: u32) -> Cell {
        let var = self.make_attributed(var);
        self.assign(var.index() + 2, Cell::constant(kind::SOLVER_VAR, id));
        var
    }

    /// Binds a constrained variable to the value that the solver gave it. Only its other attributes wake.
    #[inline]
    pub fn bind_settled(&mut self, var: Cell, value: Cell) {
        self.assign(var.index(), value);
        if self.attributes(var) != Cell::NIL {
            self.assign(var.index() + 2, Cell::NIL);
            self.woken.push(var);
        }
    }

    /// The attributed form of an unbound variable.
    #[inline]
    pub fn make_attributed(&mut self, var: Cell) -> Cell {
        if var.is_attributed() {
            return var;
        }
        let attributed = Cell::pointer(tag::ATTRIBUTED, self.top());
        self.cells.extend_from_slice(&[attributed, Cell::NIL, Cell::NIL]);
        self.bind(var, attributed);
        if let Some(slot) = self.new_attributed {
            self.list_attributed(slot, attributed);
        }
        attributed
    }

    #[cold]
    fn list_attributed(&mut self, slot: usize, var: Cell) {
        if let Some(earlier) = self.global(slot).filter(|&list| list == Cell::NIL || list.is_cons()) {
            let list = self.new_cons(var, earlier);
            self.assign_global(slot, list);
        }
    }

    /// Replaces the list that new attributed variables are added to, until backtracking, and returns the one before.
    /// While it is not a list, they are not added.
    pub fn replace_new_attributed(&mut self, list: Cell) -> Cell {
        let slot = self.new_attributed.unwrap_or_else(|| self.new_global());
        let before = self.global(slot).unwrap_or(Cell::TRUE);
        self.new_attributed = Some(slot);
        self.assign_global(slot, list);
        before
    }

    /// Frees a variable from its solver variable. Its constraints go on without it.
    pub fn unconstrain(&mut self, var: Cell) {
        if self.constraint(var).is_some() {
            let chain = self.attributes(var);
            self.assign(var.index(), Cell::reference(var.index()));
            self.set_attributes(Cell::reference(var.index()), chain);
        }
    }
}

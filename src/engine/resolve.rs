//! Ties an entry to its definition at its first call: in its module, in a default module, or in a library.

use super::{Builtin, Machine};
use crate::atom::{Atom, known};
use crate::db::code::{Dispatch, FAIL, FIRST_ARG, MAX_PREDICATE_ARITY, Other, PredId};
use crate::db::{Definition, Unknown, head_of};
use crate::error::{Error, Result};
use crate::term::Cell;

impl Machine {
    /// Adds a builtin. To start sooner, that of a library waits until it is loaded, and an internal one until it is called.
    pub fn define(&mut self, builtin: &'static Builtin) {
        let number = self.builtins.len() as u32;
        self.builtins.push(builtin);
        if builtin.library.is_some() || builtin.name.starts_with('$') {
            self.waiting_builtins.push(number);
        } else {
            self.define_in(known::SYSTEM, number);
        }
    }

    /// Defines the builtins of a library in its module.
    pub fn define_library(&mut self, library: &str, module: Atom) {
        let is_its = |number: &mut u32| self.builtins[*number as usize].library == Some(library);
        let found: Vec<u32> = self.waiting_builtins.extract_if(.., is_its).collect();
        found.into_iter().for_each(|number| self.define_in(module, number));
    }

    /// Defines an internal builtin, if there is one that waits for this functor.
    fn define_internal(&mut self, functor: Cell) {
        let name = self.heap.atoms.name(functor.name());
        let is_it = |&number: &u32| {
            let builtin = self.builtins[number as usize];
            builtin.name == name && builtin.arity == functor.arity() && builtin.library.is_none()
        };
        if name.starts_with('$')
            && let Some(position) = self.waiting_builtins.iter().position(is_it)
        {
            let number = self.waiting_builtins.swap_remove(position);
            self.define_in(known::SYSTEM, number);
        }
    }

    fn define_in(&mut self, module: Atom, number: u32) {
        let (builtin, atoms) = (self.builtins[number as usize], &mut self.heap.atoms);
        let functor = Cell::functor(atoms.intern(builtin.name), builtin.arity);
        let definition = if builtin.name == "call" { Definition::Call } else { Definition::Builtin(number) };
        self.db.define(atoms, module, functor, definition);
    }

    /// The predicate that a call in this module reaches, loading a library for it if need be.
    pub fn lookup(&mut self, module: Atom, functor: Cell) -> Result<Option<PredId>> {
        let home = self.find_home(module, functor)?;
        if let Some(id) = home.filter(|&id| self.db.is_unread(id)) {
            (self.autoloader.by_module)(self, self.db.pred(id).module, self.db.code.entries[id as usize].functor)?;
        }
        Ok(home)
    }

    fn find_home(&mut self, module: Atom, functor: Cell) -> Result<Option<PredId>> {
        if let Some(home) = self.db.find(module, functor).map(|id| self.db.home(id))
            && self.db.pred(home).definition != Definition::None
        {
            return Ok(Some(home));
        }
        self.define_internal(functor);
        if module != known::USER && module != known::SYSTEM {
            (self.autoloader.by_module)(self, module, functor)?;
        }
        match self.db.visible(module, functor) {
            Some(home) => Ok(Some(home)),
            None => (self.autoloader.by_export)(self, functor),
        }
    }

    /// Works out what a call of this entry does.
    pub(super) fn resolve(&mut self, id: PredId) -> Result<()> {
        let (module, functor) = (self.db.pred(id).module, self.db.code.entries[id as usize].functor);
        let Some(home) = self.lookup(module, functor)? else {
            let missing = self.db.missing_indicator(id);
            match self.db.unknown(module) {
                Unknown::Error => return Err(Error::existence("procedure", missing)),
                Unknown::Fail => self.control.node = FAIL,
                Unknown::Warning => {
                    let (warn, missing) = (self.internal("$warn_unknown", 1), self.heap.make(&missing));
                    self.enter(self.control.frame, self.stack[self.control.frame], warn, &[missing]);
                }
            }
            return Ok(());
        };
        if home != id && self.db.pred(id).definition == Definition::None {
            self.db.inherit(id, home);
        }
        let pred = self.db.pred(home);
        let (mut mask, mut is_control) = (pred.meta_mask(), false);
        let enters_library = self.db.is_library(pred.module) && !self.db.is_library(module);
        let dispatch = match (pred.definition, pred.wrapper) {
            (Definition::Builtin(builtin), _) => {
                is_control = self.builtins[builtin as usize].is_control;
                Dispatch::Other(Other::Builtin(builtin))
            }
            (Definition::Call, _) => {
                is_control = true;
                Dispatch::Other(Other::Call)
            }
            // Its clauses need to know which entry was called.
            (Definition::Clauses, None) if pred.transparent => Dispatch::Other(Other::Indexed(home)),
            _ if home != id => Dispatch::Other(Other::Link(home)),
            (_, Some((wrapper, _))) => Dispatch::Other(Other::Link(wrapper)),
            (Definition::ClausesOf(wrapped), _) => {
                mask = 0;
                self.db.clause_dispatch(&mut self.heap, wrapped)
            }
            _ => self.db.clause_dispatch(&mut self.heap, id),
        };
        let entry = &mut self.db.code.entries[id as usize];
        entry.keeps_caller = enters_library && !is_control;
        entry.dispatch = if mask == 0 { dispatch } else { Dispatch::Other(Other::Qualify(mask, Box::new(dispatch))) };
        Ok(())
    }

    /// Makes the entry that the running `call/N` could not find, and leaves its closure with one qualifier.
    pub(super) fn intern_closure(&mut self) -> Result<()> {
        let (module, closure, head) = head_of(&self.heap, self.arg(0), self.context_module())?;
        let arity = head.arity + self.arity() - 1;
        if closure == Cell::NIL {
            return Err(Error::wrong_type("callable", closure));
        } else if arity > MAX_PREDICATE_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        // Even a goal that is undefined takes an entry. A little room is left for the handler's own goals.
        if self.db.bytes() > self.limits.database() + (1 << 20) {
            return Err(Error::resource("database"));
        }
        self.db.intern(&mut self.heap.atoms, module, head.name, arity);
        self.stack[self.control.frame + usize::from(FIRST_ARG)] = self.heap.qualify(module, closure);
        Ok(())
    }
}

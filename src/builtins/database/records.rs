//! Terms kept under a key: the recorded database, and the single values of `flag/3`.
//!
//! A key is an atom, a small integer, or the name and arity of a compound.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::chains::Chains;
use super::clauses::{clause_parts, referenced};
use crate::atom::{Marks, known};
use crate::engine::{Builtin, Extension, Machine, Retry};
use crate::error::{Error, Result};
use crate::term::{Cell, HandleKind, Heap, View, tag};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("recorda(+Key, +Term)", "Records Term first under Key.", |m| record(m, true)),
    Builtin::new("recorda(+Key, +Term, -Reference)", "Records Term first under Key, as Reference.", |m| {
        record(m, true)
    }),
    Builtin::new("recordz(+Key, +Term)", "Records Term last under Key.", |m| record(m, false)),
    Builtin::new("recordz(+Key, +Term, -Reference)", "Records Term last under Key, as Reference.", |m| {
        record(m, false)
    }),
    Builtin::new("recorded(?Key, ?Term)", "Term is recorded under Key.", recorded),
    Builtin::new("recorded(?Key, ?Term, ?Reference)", "Term is recorded under Key, as Reference.", recorded),
    Builtin::new("erase(+Reference)", "Removes a record or a clause.", erase),
    Builtin::new(
        "instance(+Reference, -Term)",
        "Term is a copy of a record, or of a clause as Head :- Body.",
        instance,
    ),
    Builtin::new("current_key(?Key)", "Some term is recorded under Key.", |m| {
        let keys = m.state::<Chains>().keys();
        each_key(m, keys)
    }),
    Builtin::new("get_flag(+Key, -Value)", "Value is that of the flag Key, which starts as 0.", |m| {
        let key = key_of(&m.heap, m.arg(0))?;
        let value = m.state::<Flags>().0.get(&key).copied().unwrap_or(Cell::small(0));
        m.unify(m.arg(1), value)
    }),
    Builtin::new("set_flag(+Key, +Value)", "Sets the flag Key to a number or an atom, for good.", |m| {
        let (key, value) = (key_of(&m.heap, m.arg(0))?, m.arg(1));
        if !(value.is_number() || value.is_atom()) {
            return Err(m.heap.expected("flag_value", value));
        }
        m.state::<Flags>().0.insert(key, value);
        Ok(true)
    }),
    Builtin::new("current_flag(?Key)", "The flag Key has been set.", |m| {
        let keys = m.state::<Flags>().0.keys().copied().collect();
        each_key(m, keys)
    }),
];

/// What a flag costs.
const ENTRY_BYTES: usize = 64;

#[derive(Clone, Default)]
struct Flags(IndexMap<Cell, Cell, FxBuildHasher>);

impl Extension for Flags {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.0.iter().flat_map(|(key, value)| [key, value]).for_each(|cell| cell.mark(marks));
    }

    fn bytes(&self) -> usize {
        self.0.len() * ENTRY_BYTES
    }
}

impl Extension for Chains {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.mark_all_atoms(marks);
    }

    fn bytes(&self) -> usize {
        Self::bytes(self)
    }
}

fn erase(m: &mut Machine) -> Result<bool> {
    let Some((HandleKind::Record, id)) = m.arg(0).as_handle() else {
        return m.run_instead("$erase_clause", &[m.arg(0)]);
    };
    Ok(m.state::<Chains>().erase(id))
}

fn instance(m: &mut Machine) -> Result<bool> {
    let [reference, term] = m.args();
    let Some((HandleKind::Record, id)) = reference.as_handle() else {
        let Some((pred, position)) = referenced(m, reference)? else { return Ok(false) };
        let parts = clause_parts(m, pred, position);
        let clause = m.heap.new_compound(known::NECK, &parts);
        return m.unify(term, clause);
    };
    let Some((_, stored)) = m.state::<Chains>().get(id) else { return Ok(false) };
    let copy = m.load_cells(&stored);
    m.unify(term, copy)
}

fn key_of(heap: &Heap, term: Cell) -> Result<Cell> {
    match heap.view(term) {
        View::Compound(compound) => Ok(compound.functor()),
        View::Atom(_) | View::Int(_) => Ok(term),
        _ => Err(heap.expected("key", term)),
    }
}

/// Unifies the first argument with the most general term that has this key.
fn unify_key(m: &mut Machine, key: Cell) -> Result<bool> {
    let term = if key.tag() == tag::FUNCTOR { m.heap.new_skeleton(key.name(), key.arity()) } else { key };
    m.unify(m.arg(0), term)
}

fn each_key(m: &mut Machine, keys: Vec<Cell>) -> Result<bool> {
    if m.arg(0).is_var() {
        m.each(keys, unify_key)
    } else {
        Ok(key_of(&m.heap, m.arg(0)).is_ok_and(|key| keys.contains(&key)))
    }
}

fn record(m: &mut Machine, at_front: bool) -> Result<bool> {
    let key = key_of(&m.heap, m.arg(0))?;
    if m.arity() == 3 && !m.arg(2).is_var() {
        return Err(Error::uninstantiation(m.arg(2)));
    }
    let term = m.store(m.arg(1));
    m.reserve(term.bytes())?;
    let id = m.state::<Chains>().add(key, &term, at_front).ok_or_else(|| Error::resource("records"))?;
    Ok(m.arity() == 2 || m.unify(m.arg(2), Cell::handle(HandleKind::Record, id))?)
}

/// Records that are added or erased meanwhile are seen, unless the last one has been reached.
fn recorded(m: &mut Machine) -> Result<bool> {
    if m.arity() == 3 && !m.arg(2).is_var() {
        let Some((HandleKind::Record, id)) = m.arg(2).as_handle() else {
            return Err(Error::wrong_type("db_reference", m.arg(2)));
        };
        return unify_record(m, id);
    }
    let key = if m.arg(0).is_var() { None } else { Some(key_of(&m.heap, m.arg(0))?) };
    let records = m.state::<Chains>();
    let chains = match key {
        Some(key) => records.chain_of(key).map_or(0..0, |chain| chain..chain + 1),
        None => 0..records.chain_count(),
    };
    let mut seen = None;
    m.retry(move |m| {
        let records = m.state::<Chains>();
        seen = seen.map_or_else(|| records.first(chains.clone()), |seen| records.after(seen, chains.end));
        let Some(place) = seen else { return Ok(Retry::Last(false)) };
        let outcome = if records.after(place, chains.end).is_some() { Retry::More } else { Retry::Last };
        unify_record(m, place.1.unsigned_abs() as u32).map(outcome)
    })
}

fn unify_record(m: &mut Machine, id: u32) -> Result<bool> {
    let Some((key, term)) = m.state::<Chains>().get(id) else { return Ok(false) };
    let (term, reference) = (m.load_cells(&term), Cell::handle(HandleKind::Record, id));
    Ok(unify_key(m, key)? && m.unify(m.arg(1), term)? && (m.arity() == 2 || m.unify(m.arg(2), reference)?))
}

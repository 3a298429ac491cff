//! Terms kept under a key: the recorded database, and the single values of `flag/3`.
//!
//! A key is an atom, a small integer, or the name and arity of a compound.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::atom::Marks;
use crate::engine::{Builtin, Extension, Machine, Retry};
use crate::error::{Error, Result};
use crate::term::{Cell, HandleKind, Heap, Stored, View, tag};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("recorda(+Key, +Term)", "Records Term first under Key.", |m| record(m, -1)),
    Builtin::new("recorda(+Key, +Term, -Reference)", "Records Term first under Key, as Reference.", |m| record(m, -1)),
    Builtin::new("recordz(+Key, +Term)", "Records Term last under Key.", |m| record(m, 1)),
    Builtin::new("recordz(+Key, +Term, -Reference)", "Records Term last under Key, as Reference.", |m| record(m, 1)),
    Builtin::new("recorded(?Key, ?Term)", "Term is recorded under Key.", recorded),
    Builtin::new("recorded(?Key, ?Term, ?Reference)", "Term is recorded under Key, as Reference.", recorded),
    Builtin::new("erase(+Reference)", "Removes a record or a clause.", erase),
    Builtin::new("instance(+Reference, -Term)", "Term is a copy of a record or a clause.", instance),
    Builtin::new("current_key(?Key)", "Some term is recorded under Key.", |m| {
        let chains = m.state::<Records>().chains.iter();
        let keys = chains.filter(|(_, chain)| !chain.is_empty()).map(|(&key, _)| key).collect();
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

/// What a key or a record costs beyond its term.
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

/// The index of a key's chain, and a record's rank in it. The rank is its id, negated if it was added at the front.
type Place = (usize, i64);

#[derive(Clone, Default)]
struct Records {
    /// Keys are never removed, so their indexes hold.
    chains: IndexMap<Cell, BTreeMap<i64, Rc<Stored>>, FxBuildHasher>,
    places: FxHashMap<u32, Place>,
    last_id: u32,
    bytes: usize,
}

impl Records {
    fn get(&self, (chain, rank): Place) -> Option<(Cell, Rc<Stored>)> {
        let (&key, chain) = self.chains.get_index(chain)?;
        Some((key, chain.get(&rank)?.clone()))
    }

    /// The first record from a place on, in the chains up to `last_chain`.
    fn first_from(&self, (first_chain, rank): Place, last_chain: usize) -> Option<Place> {
        (first_chain..=last_chain).find_map(|chain| {
            let start = if chain == first_chain { Bound::Included(rank) } else { Bound::Unbounded };
            self.chains[chain].range((start, Bound::Unbounded)).next().map(|(&rank, _)| (chain, rank))
        })
    }
}

impl Extension for Records {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        for (key, chain) in &self.chains {
            key.mark(marks);
            chain.values().for_each(|term| term.mark_atoms(marks));
        }
    }

    fn bytes(&self) -> usize {
        self.bytes + self.chains.len() * ENTRY_BYTES
    }
}

fn erase(m: &mut Machine) -> Result<bool> {
    let Some((HandleKind::Record, id)) = m.arg(0).as_handle() else {
        return m.run_instead("$erase_clause", &[m.arg(0)]);
    };
    let records = m.state::<Records>();
    let Some((chain, rank)) = records.places.remove(&id) else { return Ok(false) };
    records.bytes -= records.chains[chain].remove(&rank).map_or(0, |term| term.bytes() + ENTRY_BYTES);
    Ok(true)
}

fn instance(m: &mut Machine) -> Result<bool> {
    let [reference, term] = m.args();
    let Some((HandleKind::Record, id)) = reference.as_handle() else {
        let module = m.heap.new_var();
        return m.run_instead("$stored_clause", &[reference, module, term]);
    };
    let records = m.state::<Records>();
    let Some((_, stored)) = records.places.get(&id).and_then(|&place| records.get(place)) else { return Ok(false) };
    let copy = m.load(&stored);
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

fn record(m: &mut Machine, direction: i64) -> Result<bool> {
    let key = key_of(&m.heap, m.arg(0))?;
    if m.arity() == 3 && !m.arg(2).is_var() {
        return Err(Error::uninstantiation(m.arg(2)));
    }
    let term = m.store(m.arg(1));
    m.reserve(term.bytes() + ENTRY_BYTES)?;
    let records = m.state::<Records>();
    let id = records.last_id.checked_add(1).ok_or_else(|| Error::resource("records"))?;
    let (chain, rank) = (records.chains.entry(key), direction * i64::from(id));
    records.last_id = id;
    records.bytes += term.bytes() + ENTRY_BYTES;
    records.places.insert(id, (chain.index(), rank));
    chain.or_default().insert(rank, Rc::new(term));
    Ok(m.arity() == 2 || m.unify(m.arg(2), Cell::handle(HandleKind::Record, id))?)
}

/// Records that are added or erased meanwhile are seen, unless the last one has been reached.
fn recorded(m: &mut Machine) -> Result<bool> {
    if m.arity() == 3 && !m.arg(2).is_var() {
        let Some((HandleKind::Record, id)) = m.arg(2).as_handle() else {
            return Err(Error::wrong_type("db_reference", m.arg(2)));
        };
        let place = m.state::<Records>().places.get(&id).copied();
        return place.map_or(Ok(false), |place| unify_record(m, place));
    }
    let chains = if m.arg(0).is_var() {
        m.state::<Records>().chains.len().checked_sub(1).map(|last| (0, last))
    } else {
        let key = key_of(&m.heap, m.arg(0))?;
        m.state::<Records>().chains.get_index_of(&key).map(|chain| (chain, chain))
    };
    let Some((first_chain, last_chain)) = chains else { return Ok(false) };
    let mut from = (first_chain, i64::MIN);
    m.retry(move |m| {
        let records = m.state::<Records>();
        let Some(place) = records.first_from(from, last_chain) else { return Ok(Retry::Last(false)) };
        from = (place.0, place.1 + 1);
        let outcome = if records.first_from(from, last_chain).is_some() { Retry::More } else { Retry::Last };
        unify_record(m, place).map(outcome)
    })
}

fn unify_record(m: &mut Machine, place: Place) -> Result<bool> {
    let Some((key, term)) = m.state::<Records>().get(place) else { return Ok(false) };
    let (term, reference) = (m.load(&term), Cell::handle(HandleKind::Record, place.1.unsigned_abs() as u32));
    Ok(unify_key(m, key)? && m.unify(m.arg(1), term)? && (m.arity() == 2 || m.unify(m.arg(2), reference)?))
}

//! Tries: maps from terms, compared as variants, to terms. They are hash tables, which keep insertion order.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::atom::Marks;
use crate::builtins::terms::variant::variant_form;
use crate::db::Block;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, HandleKind, Stored};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("trie_new(-Trie)", "Trie is a new, empty map from terms to values.", |m| {
        m.reserve(size_of::<Trie>())?;
        let tries = m.state::<Tries>();
        tries.last_id = tries.last_id.checked_add(1).ok_or_else(|| Error::resource("tries"))?;
        tries.open.insert(tries.last_id, Trie::default());
        let handle = Cell::handle(HandleKind::Trie, tries.last_id);
        m.unify(m.arg(0), handle)
    }),
    Builtin::new("trie_destroy(+Trie)", "Frees Trie.", |m| {
        let id = trie_id(m)?;
        let tries = m.state::<Tries>();
        tries.bytes -= tries.open.remove(&id).map_or(0, |trie| trie.bytes);
        Ok(true)
    }),
    Builtin::new("is_trie(@Term)", "Term is a trie that has not been destroyed.", |m| Ok(trie_id(m).is_ok())),
    Builtin::new("trie_insert(+Trie, +Key)", "Adds Key, with the value `true`. Fails if it is there.", |m| {
        insert(m, Cell::TRUE)
    }),
    Builtin::new(
        "trie_insert(+Trie, +Key, +Value)",
        "Adds Key with Value. Fails if it is there, and is an error if it has another value.",
        |m| insert(m, m.arg(2)),
    ),
    Builtin::new("trie_update(+Trie, +Key, +Value)", "Gives Key the Value, whether or not it had one.", |m| {
        let (id, key) = trie_and_key(m)?;
        put(m, id, key, m.arg(2))
    }),
    Builtin::new("trie_lookup(+Trie, +Key, -Value)", "Value is that of the variant of Key in Trie.", |m| {
        let (id, key) = trie_and_key(m)?;
        let Some(value) = value_of(m, id, &key) else { return Ok(false) };
        m.unify(m.arg(2), value)
    }),
    Builtin::new("trie_delete(+Trie, +Key, ?Value)", "Removes Key, if its value unifies with Value.", |m| {
        let (id, key) = trie_and_key(m)?;
        let Some(value) = value_of(m, id, &key) else { return Ok(false) };
        let matches = m.unify(m.arg(2), value)?;
        if matches {
            m.state::<Tries>().change(id, |trie| trie.delete(&key));
        }
        Ok(matches)
    }),
    Builtin::new("trie_gen(+Trie, ?Key)", "Key unifies with a key of Trie.", generate),
    Builtin::new("trie_gen(+Trie, ?Key, -Value)", "Key unifies with a key of Trie that has Value.", generate),
    Builtin::new("trie_gen_compiled(+Trie, ?Key)", "The same as trie_gen/2.", generate),
    Builtin::new("trie_gen_compiled(+Trie, ?Key, -Value)", "The same as trie_gen/3.", generate),
    Builtin::new("current_trie(?Trie)", "Trie is a trie that has not been destroyed.", |m| {
        let mut ids: Vec<u32> = m.state::<Tries>().open.keys().copied().collect();
        ids.sort_unstable();
        m.each(ids, |m, id| m.unify(m.arg(0), Cell::handle(HandleKind::Trie, id)))
    }),
    Builtin::new("trie_property(+Trie, ?Property)", "Property is value_count(Count) or size(Bytes).", |m| {
        let id = trie_id(m)?;
        let trie = &m.state::<Tries>().open[&id];
        let properties = [("value_count", trie.entries.len() - trie.deleted), ("size", trie.bytes)];
        m.each(properties, |m, (name, value)| {
            let value = m.heap.make(value);
            let property = m.heap.new_named(name, &[value]);
            m.unify(m.arg(1), property)
        })
    }),
];

/// How many cells of a key with a variable `trie_gen` goes by.
const LONGEST_PREFIX: usize = 16;

#[derive(Clone, Default)]
struct Trie {
    /// A deleted entry stays, without a value, so that the places of the others do not change under `trie_gen`.
    entries: IndexMap<Stored, Option<Stored>, FxBuildHasher>,
    deleted: usize,
    /// Some key has had a variable, so a ground term may unify with more than itself.
    has_open_keys: bool,
    /// For each number of cells that `trie_gen` has been given before the first variable.
    prefixes: FxHashMap<usize, Prefixes>,
    /// Each running `trie_gen` holds a clone.
    readers: Rc<()>,
    bytes: usize,
}

/// The places of the entries, by the hash of the first cells of their keys.
#[derive(Clone, Default)]
struct Prefixes {
    places: FxHashMap<Option<u64>, Vec<usize>>,
    /// Later entries are yet to be added.
    count: usize,
}

impl Trie {
    /// The places of the keys whose first cells have this hash.
    fn starting_with(&mut self, cells: usize, hash: Option<u64>) -> &[usize] {
        let index = self.prefixes.entry(cells).or_default();
        for (place, key) in (index.count..).zip(self.entries[index.count..].keys()) {
            index.places.entry(Block(&key.cells).ground_hash(key.cells[0], cells)).or_default().push(place);
        }
        index.count = self.entries.len();
        index.places.get(&hash).map_or(&[], Vec::as_slice)
    }

    fn put(&mut self, key: Stored, value: Stored) {
        let key_bytes = key.bytes();
        self.bytes += value.bytes();
        self.has_open_keys |= key.cells.iter().any(|cell| cell.is_var());
        match self.entries.insert(key, Some(value)) {
            Some(Some(old)) => self.bytes -= old.bytes(),
            Some(None) => self.deleted -= 1,
            None => self.bytes += key_bytes,
        }
    }

    fn delete(&mut self, key: &Stored) {
        let Some(old) = self.entries.get_mut(key).and_then(Option::take) else { return };
        self.bytes -= old.bytes();
        self.deleted += 1;
        if self.deleted > self.entries.len() / 2 && Rc::strong_count(&self.readers) == 1 {
            self.bytes -=
                self.entries.extract_if(.., |_, value| value.is_none()).map(|(key, _)| key.bytes()).sum::<usize>();
            self.deleted = 0;
            self.prefixes.clear();
        }
    }
}

#[derive(Clone, Default)]
struct Tries {
    open: FxHashMap<u32, Trie>,
    last_id: u32,
    bytes: usize,
}

impl Tries {
    fn change(&mut self, id: u32, change: impl FnOnce(&mut Trie)) {
        if let Some(trie) = self.open.get_mut(&id) {
            self.bytes -= trie.bytes;
            change(trie);
            self.bytes += trie.bytes;
        }
    }
}

impl Extension for Tries {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        for (key, value) in self.open.values().flat_map(|trie| &trie.entries) {
            std::iter::once(key).chain(value).for_each(|term| term.mark_atoms(marks));
        }
    }

    fn bytes(&self) -> usize {
        self.bytes + self.open.len() * size_of::<Trie>()
    }
}

/// The trie in the first argument.
fn trie_id(m: &mut Machine) -> Result<u32> {
    let handle = m.arg(0);
    match handle.as_handle() {
        Some((HandleKind::Trie, id)) if m.state::<Tries>().open.contains_key(&id) => Ok(id),
        Some((HandleKind::Trie, _)) => Err(Error::existence("trie", handle)),
        _ => Err(m.heap.expected("trie", handle)),
    }
}

fn trie_and_key(m: &mut Machine) -> Result<(u32, Stored)> {
    Ok((trie_id(m)?, variant_form(m, m.arg(1))?))
}

fn value_of(m: &mut Machine, id: u32, key: &Stored) -> Option<Cell> {
    let (tries, heap) = m.state_and_heap::<Tries>();
    let copy = heap.load(tries.open.get(&id)?.entries.get(key)?.as_ref()?);
    Some(m.constrain_copy(copy))
}

fn put(m: &mut Machine, id: u32, key: Stored, value: Cell) -> Result<bool> {
    let value = m.store(value);
    m.reserve(key.bytes() + value.bytes())?;
    m.state::<Tries>().change(id, |trie| trie.put(key, value));
    Ok(true)
}

fn insert(m: &mut Machine, value: Cell) -> Result<bool> {
    let (id, key) = trie_and_key(m)?;
    match value_of(m, id, &key) {
        None => put(m, id, key, value),
        Some(old) if m.heap.is_variant(old, value) => Ok(false),
        Some(_) => Err(Error::permission("modify", "trie_key", m.arg(1))),
    }
}

fn generate(m: &mut Machine) -> Result<bool> {
    let id = trie_id(m)?;
    let is_exact = !m.state::<Tries>().open[&id].has_open_keys && m.heap.is_ground(m.arg(1));
    let key = if is_exact { Some(variant_form(m, m.arg(1))?) } else { None };
    let pattern = m.arg(1);
    let (tries, heap) = m.state_and_heap::<Tries>();
    let (Some(trie), heap) = (tries.open.get_mut(&id), Block(heap.slice(0, heap.top()))) else { return Ok(false) };
    let prefix = |cells| Some((cells, Some(heap.ground_hash(pattern, cells)?)));
    let prefix = if is_exact || trie.has_open_keys { None } else { (1..=LONGEST_PREFIX).map_while(prefix).last() };
    let places = match (key, prefix) {
        (Some(key), _) => trie.entries.get_index_of(&key).map_or(0..0, |place| place..place + 1),
        (_, Some((cells, hash))) => 0..trie.starting_with(cells, hash).len(),
        _ => 0..trie.entries.len(),
    };
    let reader = trie.readers.clone();
    m.each(places, move |m, number| {
        let _keeps_places = &reader;
        let (tries, heap) = m.state_and_heap::<Tries>();
        let Some(trie) = tries.open.get_mut(&id) else { return Ok(false) };
        let place = prefix.map_or(Some(number), |(cells, hash)| trie.starting_with(cells, hash).get(number).copied());
        let Some((key, Some(value))) = place.and_then(|place| trie.entries.get_index(place)) else {
            return Ok(false);
        };
        let (key, value) = (heap.load(key), heap.load(value));
        let value = m.constrain_copy(value);
        Ok(m.unify(m.arg(1), key)? && (m.arity() == 2 || m.unify(m.arg(2), value)?))
    })
}

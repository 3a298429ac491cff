//! Dicts, which are compounds with a reserved name: `Tag{k1:V1, k2:V2}` has the arguments `Tag, V1, k1, V2, k2`.
//!
//! Invariant: the keys differ and are in the standard order, so dicts unify and compare as other compounds do.

use super::cell::Cell;
use super::heap::Heap;
use crate::atom::known;

/// Up to this many keys, a scan is faster than a search that compares their texts.
const FEW_KEYS: usize = 16;

/// The place of a dict's parts on the heap.
#[derive(Clone, Copy, Debug)]
pub struct Dict {
    /// The heap index of the tag.
    first: usize,
    pub size: usize,
}

impl Dict {
    /// The number of the argument that holds a value, as arg/3 counts.
    pub fn argument_of(position: usize) -> usize {
        2 * position + 2
    }
}

impl Cell {
    /// Whether a dereferenced cell may be a key of a dict.
    pub const fn is_key(self) -> bool {
        self.is_atom() || self.as_small().is_some()
    }
}

impl Heap {
    #[inline]
    pub fn as_dict(&self, cell: Cell) -> Option<Dict> {
        let parts = self.as_compound(cell).filter(|parts| parts.name == known::DICT && parts.arity % 2 == 1)?;
        Some(Dict { first: parts.first, size: parts.arity / 2 })
    }

    pub fn dict_tag(&self, dict: Dict) -> Cell {
        self.deref(self.at(dict.first))
    }

    /// The dereferenced key and value at a position, counted from 0.
    #[inline]
    pub fn dict_entry(&self, dict: Dict, position: usize) -> (Cell, Cell) {
        let [value, key] = self.pair(dict.first + 1 + 2 * position);
        (self.deref(key), self.deref(value))
    }

    pub fn dict_entries(&self, dict: Dict) -> impl DoubleEndedIterator<Item = (Cell, Cell)> + ExactSizeIterator {
        (0..dict.size).map(move |position| self.dict_entry(dict, position))
    }

    /// The position of a dereferenced key, or else the position that it would have.
    #[inline]
    pub fn dict_search(&self, dict: Dict, key: Cell) -> Result<usize, usize> {
        if dict.size <= FEW_KEYS
            && let Some(position) = self.dict_entries(dict).position(|entry| entry.0 == key)
        {
            return Ok(position);
        }
        let entries = self.slice(dict.first + 1, 2 * dict.size).as_chunks().0;
        entries.binary_search_by(|&[_, known]| self.compare(known, key))
    }

    #[inline]
    pub fn dict_value(&self, dict: Dict, key: Cell) -> Option<Cell> {
        self.dict_search(dict, key).ok().map(|position| self.dict_entry(dict, position).1)
    }

    /// Puts keys and their values in the order that a dict has them. The error is a key that is there twice.
    pub fn sort_entries<T>(&self, entries: &mut [T], key: impl Fn(&T) -> Cell) -> Result<(), Cell> {
        entries.sort_by(|left, right| self.compare(key(left), key(right)));
        entries.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])).map_or(Ok(()), |pair| Err(key(&pair[0])))
    }

    /// A dict of keys and values that are in order already.
    pub fn new_dict(&mut self, tag: Cell, entries: &[(Cell, Cell)]) -> Cell {
        let dict = self.begin_compound(known::DICT, 1 + 2 * entries.len());
        self.push(tag);
        self.extend(entries.iter().flat_map(|&(key, value)| [value, key]));
        dict
    }

    /// A copy of a dict in which a key has this value, or is absent if there is none.
    pub fn dict_with(&mut self, dict: Dict, key: Cell, value: Option<Cell>) -> Cell {
        let (before, after) = self.dict_search(dict, key).map_or_else(|gap| (gap, gap), |found| (found, found + 1));
        let size = dict.size - (after - before) + usize::from(value.is_some());
        let copy = self.begin_compound(known::DICT, 1 + 2 * size);
        self.cells.extend_from_within(dict.first..=dict.first + 2 * before);
        self.extend(value.into_iter().flat_map(|value| [value, key]));
        self.cells.extend_from_within(dict.first + 1 + 2 * after..dict.first + 1 + 2 * dict.size);
        copy
    }
}

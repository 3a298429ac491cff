//! The terms of the recorded database: a doubly linked chain for each key, through one list in order of birth.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::atom::Marks;
use crate::term::{Cell, Stored};

/// Ends a chain.
const END: u32 = u32::MAX;
/// What a key costs.
const KEY_BYTES: usize = 64;

/// The index of a key's chain, and a record's rank in it. The rank is its id, negated if it was added at the front.
pub(super) type Place = (usize, i64);

#[derive(Clone)]
struct Record {
    rank: i64,
    chain: u32,
    /// The positions of the records before and after it. An erased one keeps those that it had.
    links: [u32; 2],
    term: Option<Rc<[Cell]>>,
}

#[derive(Clone, Default)]
pub(super) struct Chains {
    /// The positions of the last and the first record of each key. Keys are never removed, so their indexes hold.
    ends: IndexMap<Cell, [u32; 2], FxBuildHasher>,
    records: Vec<Record>,
    erased: usize,
    last_id: u32,
    bytes: usize,
}

impl Chains {
    pub fn bytes(&self) -> usize {
        self.bytes + size_of_val(&self.records[..]) + self.ends.len() * KEY_BYTES
    }

    pub fn chain_count(&self) -> usize {
        self.ends.len()
    }

    pub fn chain_of(&self, key: Cell) -> Option<usize> {
        self.ends.get_index_of(&key)
    }

    /// The keys that have a record.
    pub fn keys(&self) -> Vec<Cell> {
        self.ends.iter().filter(|(_, ends)| ends[0] != END).map(|(&key, _)| key).collect()
    }

    /// Gives the id of the new record, unless there are no more.
    pub fn add(&mut self, key: Cell, term: &Stored, at_front: bool) -> Option<u32> {
        self.last_id = self.last_id.checked_add(1).filter(|&id| id != END)?;
        let entry = self.ends.entry(key);
        let (chain, rank) = (entry.index() as u32, if at_front { -1 } else { 1 } * i64::from(self.last_id));
        entry.or_insert([END; 2]);
        self.bytes += term_bytes(&term.cells);
        self.records.push(Record { rank, chain, links: [END; 2], term: Some(term.cells[..].into()) });
        self.link(self.records.len() - 1);
        Some(self.last_id)
    }

    /// Joins a record to the chain of those before it in the list.
    fn link(&mut self, position: usize) {
        let Record { rank, chain, .. } = self.records[position];
        let (inward, mut links) = (usize::from(rank < 0), [END; 2]);
        links[inward] = std::mem::replace(&mut self.ends[chain as usize][inward], position as u32);
        self.links_of(chain, links[inward])[1 - inward] = position as u32;
        self.records[position].links = links;
    }

    /// The ends of a chain act as the links of a record that closes it into a ring.
    fn links_of(&mut self, chain: u32, position: u32) -> &mut [u32; 2] {
        if position == END { &mut self.ends[chain as usize] } else { &mut self.records[position as usize].links }
    }

    /// False if it has been erased already.
    pub fn erase(&mut self, id: u32) -> bool {
        let Some(record) = self.position(id).map(|position| &mut self.records[position]) else { return false };
        let (Some(term), chain, [before, after]) = (record.term.take(), record.chain, record.links) else {
            return false;
        };
        self.links_of(chain, before)[1] = after;
        self.links_of(chain, after)[0] = before;
        self.bytes -= term_bytes(&term);
        self.erased += 1;
        if 2 * self.erased > self.records.len() + self.ends.len() + 64 {
            self.erased = 0;
            self.ends.values_mut().for_each(|ends| *ends = [END; 2]);
            self.records.retain(|record| record.term.is_some());
            self.records.shrink_to(2 * self.records.len());
            (0..self.records.len()).for_each(|position| self.link(position));
        }
        true
    }

    fn position(&self, id: u32) -> Option<usize> {
        let id_of = |record: &Record| record.rank.unsigned_abs() as u32;
        // Ids are mostly consecutive.
        let guess = self.records.len().checked_sub(1 + id_of(self.records.last()?).checked_sub(id)? as usize);
        let guess = guess.filter(|&position| id_of(&self.records[position]) == id);
        guess.or_else(|| self.records.binary_search_by_key(&id, id_of).ok())
    }

    /// The key and the stored term of a record that has not been erased.
    pub fn get(&self, id: u32) -> Option<(Cell, Rc<[Cell]>)> {
        let record = &self.records[self.position(id)?];
        Some((*self.ends.get_index(record.chain as usize)?.0, record.term.clone()?))
    }

    /// The first record in a range of chains.
    pub fn first(&self, mut chains: std::ops::Range<usize>) -> Option<Place> {
        chains.find_map(|chain| self.place(self.ends[chain][1]))
    }

    fn place(&self, position: u32) -> Option<Place> {
        self.records.get(position as usize).map(|record| (record.chain as usize, record.rank))
    }

    /// The first record after a place, in the chains below `end`.
    pub fn after(&self, (chain, rank): Place, end: usize) -> Option<Place> {
        let follow = |from: u32, side: usize| {
            let record = |position: u32| Some((position, self.records.get(position as usize)?));
            std::iter::successors(record(from), move |(_, own)| record(own.links[side]))
        };
        let own = self.position(rank.unsigned_abs() as u32).map_or(END, |position| position as u32);
        // The links of erased records may have gone, or have missed what was added since.
        let next = follow(own, 1).skip(1).find(|(_, record)| record.term.is_some());
        let next = next.or_else(|| follow(self.ends[chain][0], 0).take_while(|(_, record)| record.rank > rank).last());
        next.map(|(_, record)| (chain, record.rank)).or_else(|| self.first(chain + 1..end))
    }

    pub fn mark_all_atoms(&self, marks: &mut Marks) {
        let terms = self.records.iter().filter_map(|record| record.term.as_deref());
        self.ends.keys().chain(terms.flatten()).for_each(|cell| cell.mark(marks));
    }
}

fn term_bytes(cells: &[Cell]) -> usize {
    size_of_val(cells) + 32
}

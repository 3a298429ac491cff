//! The tables of a machine: found by call, by pattern, and from the tables that they depend on.
//!
//! A call is `Module:Head` in variant form. Knows nothing of how a table is filled.

use std::hash::{BuildHasher, Hasher};
use std::rc::{Rc, Weak};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::arguments::LargeArguments;
use crate::atom::Marks;
use crate::db::Block;
use crate::term::{Cell, Stored};

/// The place of an incomplete table in the stack.
pub type TableId = usize;

/// Names a table for as long as it exists, and none after: a serial number, then its slot.
pub type Token = u64;

/// How much of an argument a pattern's index looks at.
const HASHED_CELLS: usize = 32;

#[derive(Clone)]
pub enum State {
    Filling(TableId),
    Complete(Rc<[Stored]>),
}

#[derive(Clone)]
struct Table {
    token: Token,
    call: Stored,
    state: State,
}

/// Tables by the hash of their predicate and of some arguments, which `mask` has a bit for.
#[derive(Clone)]
struct PatternIndex {
    mask: u32,
    /// It may still list tables that are gone.
    tokens: FxHashMap<u64, SmallVec<[Token; 2]>>,
}

#[derive(Clone, Default)]
pub struct Calls {
    slots: Vec<Option<Table>>,
    free: Vec<u32>,
    /// Half of each call's hash, and its slot.
    by_call: HashTable<(u32, u32)>,
    serial: u32,
    /// Made when tables are first abolished by a pattern, and dropped once they list too many that are gone.
    patterns: Vec<PatternIndex>,
    removed: usize,
    /// For an incremental table, those that have used it.
    dependents: FxHashMap<Token, FxHashSet<Token>>,
    /// Answers of dropped tables that a choicepoint may still be going through.
    retired: Vec<Weak<[Stored]>>,
    pub large: LargeArguments,
    bytes: usize,
}

impl Calls {
    pub fn bytes(&self) -> usize {
        self.bytes + self.large.bytes + self.dependents.len() * 96
    }

    pub fn find(&self, call: &[Cell]) -> Option<(Token, &State)> {
        let hash = short_hash(call);
        let table = |slot: u32| self.slots[slot as usize].as_ref();
        let is_it = |&(own, slot): &(u32, u32)| own == hash && table(slot).is_some_and(|own| *own.call.cells == *call);
        table(self.by_call.find(widened(hash), is_it)?.1).map(|table| (table.token, &table.state))
    }

    pub fn exists(&self, token: Token) -> bool {
        get(&self.slots, token).is_some()
    }

    /// Adds the table of a call that has none. It takes over one use of each large argument.
    pub fn insert(&mut self, call: &[Cell], id: TableId) -> Token {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.serial = self.serial.wrapping_add(1);
        let (token, hash) = (u64::from(self.serial) << 32 | u64::from(slot), short_hash(call));
        let table = Table { token, call: Stored { cells: call.into() }, state: State::Filling(id) };
        self.by_call.insert_unique(widened(hash), (hash, slot), |entry| widened(entry.0));
        self.patterns.iter_mut().for_each(|index| index.add(&table, &self.large));
        self.bytes += table.call.bytes() + size_of::<Table>();
        self.slots[slot as usize] = Some(table);
        token
    }

    pub fn complete(&mut self, token: Token, answers: Rc<[Stored]>) {
        if let Some(table) = &mut self.slots[slot_of(token)] {
            self.bytes += total_bytes(&answers);
            table.state = State::Complete(answers);
        }
    }

    /// Notes that `dependent` must go when `used` does.
    pub fn depend(&mut self, dependent: Token, used: Token) {
        let dependents = self.dependents.entry(used).or_default();
        if dependents.len() == dependents.capacity() {
            dependents.retain(|&token| get(&self.slots, token).is_some());
            dependents.reserve(dependents.len());
        }
        dependents.insert(dependent);
    }

    /// Drops complete tables and those that depend on them. Incomplete ones are shown to `postponed` instead.
    pub fn remove(&mut self, mut doomed: Vec<Token>, mut postponed: impl FnMut(TableId)) {
        while let Some(token) = doomed.pop() {
            doomed.extend(self.dependents.remove(&token).into_iter().flatten());
            match get(&self.slots, token).map(|table| &table.state) {
                Some(&State::Filling(id)) => postponed(id),
                Some(State::Complete(_)) => self.free_slot(slot_of(token)),
                None => {}
            }
        }
        if self.by_call.is_empty() {
            (self.slots, self.free, self.by_call) = Default::default();
        }
        if self.removed > self.by_call.len() {
            (self.patterns, self.removed) = Default::default();
        }
    }

    fn free_slot(&mut self, slot: usize) {
        let Some(Table { call, state: State::Complete(answers), .. }) = self.slots[slot].take() else { return };
        if let Ok(entry) = self.by_call.find_entry(widened(short_hash(&call.cells)), |own| own.1 as usize == slot) {
            entry.remove();
        }
        self.free.push(slot as u32);
        self.removed += 1;
        self.bytes -= call.bytes() + size_of::<Table>() + total_bytes(&answers);
        self.large.release(call.cells.iter().copied());
        if Rc::strong_count(&answers) > 1 {
            if self.retired.len() == self.retired.capacity() {
                self.retired.retain(|answers| answers.strong_count() > 0);
                self.retired.reserve(self.retired.len());
            }
            self.retired.push(Rc::downgrade(&answers));
        }
    }

    pub fn tokens(&self) -> Vec<Token> {
        self.slots.iter().flatten().map(|table| table.token).collect()
    }

    pub fn call_of(&self, token: Token) -> Option<&Stored> {
        get(&self.slots, token).map(|table| &table.call)
    }

    /// Some tables, among which are all whose calls unify with a pattern.
    pub fn candidates(&mut self, heap: Block, pattern: Cell) -> Vec<Token> {
        let Some((predicate, args)) = split(heap, pattern) else { return self.tokens() };
        let is_known = |arg: Cell| heap.ground_hash(arg, HASHED_CELLS).is_some();
        let mask = (0..u32::BITS).zip(args).filter(|&(_, &arg)| is_known(arg)).map(|(bit, _)| 1 << bit).sum();
        let position = self.patterns.iter().position(|index| index.mask == mask).unwrap_or_else(|| {
            let mut index = PatternIndex { mask, tokens: FxHashMap::default() };
            self.slots.iter().flatten().for_each(|table| index.add(table, &self.large));
            self.patterns.push(index);
            self.patterns.len() - 1
        });
        let (index, mut found) = (&mut self.patterns[position], Vec::new());
        for key in [index.key(predicate, args.iter().map(|&arg| (heap, arg))), Some(predicate)].into_iter().flatten() {
            if let Some(tokens) = index.tokens.get_mut(&key) {
                tokens.retain(|token| get(&self.slots, *token).is_some());
                found.extend_from_slice(tokens);
            }
        }
        found
    }

    pub fn mark_atoms(&self, marks: &mut Marks) {
        self.large.mark_atoms(marks);
        for table in self.slots.iter().flatten() {
            table.call.mark_atoms(marks);
            if let State::Complete(answers) = &table.state {
                answers.iter().for_each(|answer| answer.mark_atoms(marks));
            }
        }
        for answers in self.retired.iter().filter_map(Weak::upgrade) {
            answers.iter().for_each(|answer| answer.mark_atoms(marks));
        }
    }
}

impl PatternIndex {
    /// `None` if there is a variable where the index looks. Such a call is listed under its predicate alone.
    fn key<'a>(&self, predicate: u64, args: impl Iterator<Item = (Block<'a>, Cell)>) -> Option<u64> {
        let mut hasher = FxHasher::default();
        hasher.write_u64(predicate);
        for (_, (block, arg)) in (0..u32::BITS).zip(args).filter(|(bit, _)| self.mask >> bit & 1 == 1) {
            block.hash_ground(arg, HASHED_CELLS, &mut hasher)?;
        }
        Some(hasher.finish())
    }

    fn add(&mut self, table: &Table, large: &LargeArguments) {
        let block = Block(&table.call.cells);
        let Some((predicate, args)) = split(block, block.0[0]) else { return };
        let args = args.iter().map(|&arg| large.get(arg).map_or((block, arg), |cells| (Block(cells), cells[0])));
        let key = self.key(predicate, args).unwrap_or(predicate);
        self.tokens.entry(key).or_default().push(table.token);
    }
}

/// The hash of the module and functor of `Module:Head`, if both are known, and its arguments.
fn split(block: Block<'_>, call: Cell) -> Option<(u64, &[Cell])> {
    let qualified = block.callable(call).filter(|qualified| qualified.arity == 2)?;
    let (module, head) = (block.get(qualified.first).as_atom()?, block.callable(block.get(qualified.first + 1))?);
    Some((FxBuildHasher.hash_one((module, head.functor())), &block.0[head.first..][..head.arity]))
}

fn get(slots: &[Option<Table>], token: Token) -> Option<&Table> {
    slots.get(slot_of(token))?.as_ref().filter(|table| table.token == token)
}

fn slot_of(token: Token) -> usize {
    token as u32 as usize
}

fn short_hash(call: &[Cell]) -> u32 {
    let hash = FxBuildHasher.hash_one(call);
    (hash ^ hash >> 32) as u32
}

/// The hash table goes by the highest bits as well as the lowest.
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn total_bytes(answers: &[Stored]) -> usize {
    answers.iter().map(Stored::bytes).sum()
}

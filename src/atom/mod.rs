//! The table of interned constants: atoms, strings, and numbers too large for a cell.
//!
//! Invariant: equal constants have one id, so atomic terms are compared by their cells alone.
//! An id stays valid until a sweep finds it neither marked nor pinned.

pub mod known;
mod text;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub use text::Text;

use crate::number::Number;

/// An interned name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub u32);

impl Default for Atom {
    /// The default module.
    fn default() -> Self {
        known::USER
    }
}

#[derive(Debug)]
pub enum Constant {
    Free,
    Atom(Text),
    String(Text),
    Number(Number),
}

impl Constant {
    fn prefix(&self) -> u128 {
        let (Self::Atom(text) | Self::String(text)) = self else { return 0 };
        let (mut start, length) = ([0; 16], text.len().min(16));
        start[..length].copy_from_slice(&text.as_bytes()[..length]);
        u128::from_be_bytes(start)
    }

    fn bytes(&self) -> usize {
        const OVERHEAD: usize = size_of::<Entry>() + 32;
        match self {
            Self::Atom(text) | Self::String(text) => OVERHEAD + text.len(),
            Self::Number(number) => OVERHEAD + number.extra_bytes(),
            Self::Free => OVERHEAD,
        }
    }
}

struct Entry {
    constant: Constant,
    hash: u32,
    pinned: bool,
}

pub struct Atoms {
    entries: Vec<Entry>,
    /// The first sixteen bytes of each text, which settle most comparisons without following a pointer.
    prefixes: Vec<u128>,
    lookup: HashTable<u32>,
    free: Vec<u32>,
    /// The one-character ASCII atoms made so far; `NIL` marks those not yet made.
    ascii: [Atom; 128],
    nothing: Text,
    bytes: usize,
}

/// The lookup table reads both ends of a hash, and entries keep only 32 bits.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Atoms {
    pub fn new() -> Self {
        let nil = Entry { constant: Constant::Atom(Text::new(known::TEXTS[0])), hash: 0, pinned: true };
        let mut atoms = Self {
            entries: Vec::with_capacity(2048),
            prefixes: Vec::with_capacity(2048),
            lookup: HashTable::with_capacity(1700),
            free: Vec::new(),
            ascii: [known::NIL; 128],
            nothing: Text::new(""),
            bytes: 0,
        };
        atoms.entries.push(nil);
        atoms.prefixes.push(0);
        for text in &known::TEXTS[1..] {
            atoms.permanent(text);
        }
        assert_eq!(atoms.entries.len(), known::TEXTS.len(), "a known atom is listed twice");
        atoms
    }

    pub fn intern(&mut self, text: &str) -> Atom {
        let same = |constant: &Constant| matches!(constant, Constant::Atom(known) if known.as_str() == text);
        Atom(self.find_or_add(FxBuildHasher.hash_one(text), same, || Constant::Atom(Text::new(text))))
    }

    /// Interns an atom that is never collected.
    pub fn permanent(&mut self, text: &str) -> Atom {
        let atom = self.intern(text);
        self.pin(atom);
        atom
    }

    /// The atom with this text, if it exists.
    pub fn find(&self, text: &str) -> Option<Atom> {
        let same = |&id: &u32| matches!(self.get(id), Constant::Atom(known) if known.as_str() == text);
        self.lookup.find(spread(FxBuildHasher.hash_one(text) as u32), same).map(|&id| Atom(id))
    }

    /// The one-character atom.
    #[inline]
    pub fn char(&mut self, char: char) -> Atom {
        self.ascii.get(char as usize).copied().filter(|&atom| atom != known::NIL).unwrap_or_else(|| self.new_char(char))
    }

    fn new_char(&mut self, char: char) -> Atom {
        match self.ascii.get(char as usize) {
            Some(_) => {
                self.ascii[char as usize] = self.permanent(char.encode_utf8(&mut [0; 4]));
                self.ascii[char as usize]
            }
            None => self.intern(char.encode_utf8(&mut [0; 4])),
        }
    }

    /// The character of a one-character ASCII atom, if `char` has made it. This follows no pointer.
    #[inline(always)]
    pub fn as_made_char(&self, atom: Atom) -> Option<char> {
        let first = (self.prefixes[atom.0 as usize] >> 120) as u8;
        (self.ascii.get(usize::from(first)) == Some(&atom) && atom != known::NIL).then_some(first.into())
    }

    /// Keeps an atom for the life of the machine.
    pub fn pin(&mut self, atom: Atom) {
        self.entries[atom.0 as usize].pinned = true;
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &Text {
        match self.get(atom.0) {
            Constant::Atom(text) | Constant::String(text) => text,
            _ => &self.nothing,
        }
    }

    /// Orders two atoms, or two strings, by their text. The empty list comes before every other atom.
    #[inline]
    pub fn compare(&self, left: Atom, right: Atom) -> std::cmp::Ordering {
        let by_text = || (left != known::NIL, self.name(left)).cmp(&(right != known::NIL, self.name(right)));
        self.prefixes[left.0 as usize].cmp(&self.prefixes[right.0 as usize]).then_with(by_text)
    }

    #[inline]
    pub fn name(&self, atom: Atom) -> &str {
        self.text(atom)
    }

    pub fn has(&self, id: u32) -> bool {
        (id as usize) < self.entries.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &Constant {
        &self.entries[id as usize].constant
    }

    pub fn intern_string(&mut self, text: &str) -> u32 {
        let same = |constant: &Constant| matches!(constant, Constant::String(known) if known.as_str() == text);
        self.find_or_add(!FxBuildHasher.hash_one(text), same, || Constant::String(Text::new(text)))
    }

    pub fn intern_number(&mut self, number: Number) -> u32 {
        let hash = match &number {
            Number::Int(value) => FxBuildHasher.hash_one(value),
            Number::Big(value) => FxBuildHasher.hash_one(value.as_sign_words().1),
            Number::Ratio(value) => FxBuildHasher.hash_one(value),
            Number::Float(value) => FxBuildHasher.hash_one(value.to_bits() ^ value.to_bits() >> 32),
        };
        let same = |constant: &Constant| match (constant, &number) {
            (Constant::Number(Number::Float(known)), Number::Float(value)) => known.to_bits() == value.to_bits(),
            (Constant::Number(known), _) => *known == number,
            _ => false,
        };
        self.find_or_add(hash, same, || Constant::Number(number.clone()))
    }

    fn find_or_add(&mut self, hash: u64, same: impl Fn(&Constant) -> bool, make: impl FnOnce() -> Constant) -> u32 {
        let hash = hash as u32;
        let entries = &mut self.entries;
        if let Some(&id) = self.lookup.find(spread(hash), |&id| same(&entries[id as usize].constant)) {
            return id;
        }
        let entry = Entry { constant: make(), hash, pinned: false };
        self.bytes += entry.constant.bytes();
        let prefix = entry.constant.prefix();
        let id = if let Some(id) = self.free.pop() {
            (entries[id as usize], self.prefixes[id as usize]) = (entry, prefix);
            id
        } else {
            self.prefixes.push(prefix);
            entries.push(entry);
            entries.len() as u32 - 1
        };
        self.lookup.insert_unique(spread(hash), id, |&id| spread(entries[id as usize].hash));
        id
    }

    /// Every atom now in the table.
    pub fn all(&self) -> impl Iterator<Item = Atom> {
        (0..)
            .zip(&self.entries)
            .filter(|(_, entry)| matches!(entry.constant, Constant::Atom(_)))
            .map(|(id, _)| Atom(id))
    }

    /// Memory held by the constants.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn begin_marking(&self) -> Marks {
        Marks(self.entries.iter().map(|entry| entry.pinned).collect())
    }

    /// Frees every constant that was not marked.
    pub fn sweep(&mut self, marks: &Marks) {
        self.lookup.retain(|&mut id| marks.0[id as usize]);
        for (id, entry) in self.entries.iter_mut().enumerate().rev() {
            if !marks.0[id] && !matches!(entry.constant, Constant::Free) {
                self.bytes -= entry.constant.bytes();
                entry.constant = Constant::Free;
                self.free.push(id as u32);
            }
        }
    }
}

/// The constants found in use during one collection.
pub struct Marks(Vec<bool>);

impl Marks {
    pub fn has(&self, id: u32) -> bool {
        self.0.get(id as usize) == Some(&true)
    }

    /// Ids out of range are ignored, because frames are scanned whole and hold stale words.
    pub fn keep(&mut self, id: u32) {
        if let Some(mark) = self.0.get_mut(id as usize) {
            *mark = true;
        }
    }
}

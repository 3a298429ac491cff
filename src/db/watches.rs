//! Who has read which part of an incremental predicate, and which of those readers a change has outdated.
//!
//! A reader is a number that tabling chooses. A part is coarse, so a reader may be outdated for nothing, but never missed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::block::Block;
use super::code::PredId;
use crate::atom::Marks;
use crate::term::Cell;

pub type Reader = u64;

/// The position of the calls that have no argument to go by.
const WHOLE: usize = usize::MAX;

/// The readers whose calls had each key at one argument position.
type Column = FxHashMap<Cell, FxHashSet<Reader>>;

#[derive(Clone, Default)]
pub struct Watches {
    /// Whom the running goal works for.
    pub reader: Option<Reader>,
    /// The readers that changes have outdated, until tabling takes them.
    pub outdated: Vec<Reader>,
    columns: FxHashMap<PredId, Vec<(usize, Column)>>,
    /// Watches added since the last pruning, and those that it kept.
    added: usize,
    kept: usize,
}

impl Watches {
    /// Notes that the reader, if there is one, makes a call.
    #[cold]
    pub fn read(&mut self, pred: PredId, heap: Block, args: &[Cell]) {
        let Some(reader) = self.reader else { return };
        let keyed = args.iter().enumerate().find_map(|(position, &arg)| Some((position, key(heap, arg)?)));
        let (position, key) = keyed.unwrap_or((WHOLE, Cell::NIL));
        let columns = self.columns.entry(pred).or_default();
        let column = columns.iter().position(|column| column.0 == position).unwrap_or_else(|| {
            columns.push((position, Column::default()));
            columns.len() - 1
        });
        self.added += usize::from(columns[column].1.entry(key).or_default().insert(reader));
    }

    /// Outdates those who could have seen a clause with these arguments, which has come or gone.
    #[cold]
    pub(super) fn changed(&mut self, pred: PredId, clause: Block, args: &[Cell]) {
        for (position, column) in self.columns.get_mut(&pred).into_iter().flatten() {
            match args.get(*position).and_then(|&arg| key(clause, arg)) {
                Some(key) => self.outdated.extend(column.remove(&key).into_iter().flatten()),
                None => self.outdated.extend(std::mem::take(column).into_values().flatten()),
            }
        }
    }

    /// Forgets the readers that are gone, when enough may have piled up.
    pub fn prune(&mut self, is_alive: impl Fn(Reader) -> bool) {
        if self.added < self.kept + 1024 {
            return;
        }
        (self.added, self.kept) = (0, 0);
        for (_, column) in self.columns.values_mut().flatten() {
            column.retain(|_, readers| {
                readers.retain(|&reader| is_alive(reader));
                readers.shrink_to_fit();
                self.kept += readers.len();
                !readers.is_empty()
            });
            column.shrink_to_fit();
        }
    }

    pub(super) fn mark_atoms(&self, marks: &mut Marks) {
        self.columns.values().flatten().flat_map(|column| column.1.keys()).for_each(|key| key.mark(marks));
    }
}

/// What is found by going into first arguments. Terms that unify have the same key, if both have one.
fn key(block: Block, term: Cell) -> Option<Cell> {
    const DEPTH: usize = 4;
    let mut cell = block.deref(term);
    for _ in 0..DEPTH {
        let Some(compound) = block.callable(cell).filter(|compound| compound.arity > 0) else { break };
        cell = block.get(compound.first);
    }
    (!cell.is_var()).then(|| block.key(cell))
}

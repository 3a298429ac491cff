//! Large ground arguments of tabled calls, such as a grid that every call passes on.
//!
//! Each is stored once, and a handle stands for it in the calls. The latest ones are also known by their place on the
//! heap, so that they are not walked again.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::atom::{Marks, known};
use crate::builtins::terms::variant::spell_out;
use crate::engine::Machine;
use crate::error::Result;
use crate::term::{Cell, HandleKind, Heap};

/// An argument with more compounds than this is large.
const SMALL_COMPOUNDS: usize = 24;
/// So is one that has a compound with more arguments than this.
const SMALL_ARITY: usize = 48;
const RECENT: usize = 8;

/// Arguments and their handles.
pub type Found = SmallVec<[[Cell; 2]; RECENT]>;

#[derive(Clone, Default)]
pub struct LargeArguments {
    ids: FxHashMap<Rc<[Cell]>, u32>,
    /// Each with its number of uses.
    terms: FxHashMap<u32, (Rc<[Cell]>, usize)>,
    last_id: u32,
    pub bytes: usize,
    /// The global variable that lists the recent ones, as `[Era, Term, Handle, ...]`. Backtracking restores it, so
    /// the terms are still there and still ground.
    recent: Option<usize>,
    /// A list from an earlier era may be wrong.
    era: i64,
    /// The recent terms lie below this heap index.
    recent_top: usize,
}

impl LargeArguments {
    /// The stored form of the argument that a handle stands for.
    pub fn get(&self, handle: Cell) -> Option<&[Cell]> {
        Some(&self.terms.get(&id_of(handle)?)?.0)
    }

    fn intern(&mut self, cells: &[Cell]) -> Cell {
        let id = self.ids.get(cells).copied().unwrap_or_else(|| {
            self.last_id = self.last_id.wrapping_add(1);
            let cells: Rc<[Cell]> = cells.into();
            self.bytes += bytes(&cells);
            self.ids.insert(cells.clone(), self.last_id);
            self.terms.insert(self.last_id, (cells, 0));
            self.last_id
        });
        Cell::handle(HandleKind::Argument, id)
    }

    fn hold(&mut self, handle: Cell) -> bool {
        id_of(handle).and_then(|id| self.terms.get_mut(&id)).map(|(_, uses)| *uses += 1).is_some()
    }

    /// Gives up one use of each handle among the cells.
    pub fn release(&mut self, cells: impl Iterator<Item = Cell>) {
        for id in cells.filter_map(id_of) {
            let Some((cells, uses)) = self.terms.get_mut(&id) else { continue };
            *uses -= 1;
            if *uses == 0 {
                self.bytes -= bytes(cells);
                self.ids.remove(cells);
                self.terms.remove(&id);
            }
        }
    }

    pub fn mark_atoms(&self, marks: &mut Marks) {
        self.ids.keys().flat_map(|cells| cells.iter()).for_each(|cell| cell.mark(marks));
    }

    fn recent(&mut self, heap: &mut Heap) -> Found {
        if std::mem::replace(&mut heap.unchanged_below, usize::MAX) < self.recent_top {
            (self.era, self.recent_top) = (self.era + 1, 0);
        }
        let listed = self.recent.and_then(|slot| heap.as_compound(heap.global(slot)?));
        match listed.map(|listed| heap.args(listed)) {
            Some([era, pairs @ ..]) if *era == Cell::small(self.era) => pairs.as_chunks().0.into(),
            _ => Found::new(),
        }
    }

    /// Puts the arguments of one call first among the recent ones.
    fn remember(&mut self, heap: &mut Heap, found: &Found) {
        let older = self.recent(heap).into_iter().filter(|pair| !found.contains(pair));
        let pairs = found.iter().copied().chain(older).take(RECENT).flatten();
        let cells: SmallVec<[Cell; 1 + 2 * RECENT]> = std::iter::once(Cell::small(self.era)).chain(pairs).collect();
        let (slot, listed) =
            (*self.recent.get_or_insert_with(|| heap.new_global()), heap.new_compound(known::NIL, &cells));
        heap.assign_global(slot, listed);
    }
}

fn bytes(cells: &[Cell]) -> usize {
    size_of_val(cells) + 96
}

fn id_of(handle: Cell) -> Option<u32> {
    handle.as_handle().filter(|handle| handle.0 == HandleKind::Argument).map(|handle| handle.1)
}

/// Whether the term, with shared parts spelled out, has more compounds than `most`, or one wider than `widest`.
pub fn is_larger(heap: &Heap, term: Cell, most: usize, widest: usize) -> bool {
    let (mut pending, mut count): (SmallVec<[Cell; 16]>, _) = (smallvec![term], 0);
    while let Some(cell) = pending.pop() {
        let Some(compound) = heap.as_compound(cell) else { continue };
        count += 1;
        if count > most || compound.arity > widest {
            return true;
        }
        pending.extend(heap.args(compound).iter().copied().filter(|arg| !arg.is_atomic()));
    }
    false
}

/// A head with handles for its large ground arguments. Those are added to `found`, and the caller must release them.
/// `stored` finds the large arguments of a machine.
pub fn with_handles(
    m: &mut Machine,
    head: Cell,
    found: &mut Found,
    stored: impl Fn(&mut Machine) -> (&mut LargeArguments, &mut Heap),
) -> Result<Cell> {
    let Some(parts) = m.heap.as_compound(head) else { return Ok(head) };
    let (mut args, mut has_walked): (SmallVec<[Cell; 8]>, _) = (m.heap.args(parts).into(), false);
    for arg in &mut args {
        let term = m.heap.deref(*arg);
        if !term.is_compound() || !is_larger(&m.heap, term, SMALL_COMPOUNDS, SMALL_ARITY) {
            continue;
        }
        let (large, heap) = stored(m);
        match large.recent(heap).into_iter().find(|pair| pair[0] == term && large.hold(pair[1])) {
            Some([_, handle]) => *arg = handle,
            None if m.heap.args(m.heap.compound(term)?).iter().any(|&part| m.heap.deref(part).is_var()) => continue,
            None => {
                let spelled = spell_out(m, term)?;
                if !spelled.is_ground {
                    continue;
                }
                let large = stored(m).0;
                (*arg, large.recent_top, has_walked) =
                    (large.intern(&spelled.cells), large.recent_top.max(spelled.heap_top), true);
                large.hold(*arg);
            }
        }
        found.push([term, *arg]);
    }
    if has_walked {
        let (large, heap) = stored(m);
        large.remember(heap, found);
    }
    Ok(if found.is_empty() { head } else { m.heap.new_compound(parts.name, &args) })
}

//! Sliding compaction of the heap and trail. The engine supplies the roots.
//!
//! Cells are marked one by one, because a variable may live inside a structure that is otherwise dead.
//! Sliding keeps their order, which trailing and the order of variables rely on.

use rustc_hash::FxHashSet;

use super::cell::{Cell, kind, tag};
use super::heap::{Heap, SOLVER};

/// The cells found reachable so far.
pub struct Marker {
    bits: Vec<u64>,
    pending: Vec<Cell>,
    /// Solver variables reached and not yet taken by the engine.
    pub solver_vars: Vec<u32>,
}

impl Marker {
    pub fn new(heap: &Heap) -> Self {
        Self { bits: vec![0; heap.top() / 64 + 1], pending: Vec::new(), solver_vars: Vec::new() }
    }

    #[inline(always)]
    fn is_marked(&self, index: usize) -> bool {
        self.bits[index / 64] >> (index % 64) & 1 == 1
    }

    /// Marks one cell and says whether that is news.
    #[inline(always)]
    fn set(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.bits[index / 64], 1 << (index % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    #[inline(always)]
    fn reach(&mut self, heap: &Heap, index: usize) {
        if self.set(index) && !heap.at(index).is_atomic() {
            self.pending.push(heap.at(index));
        }
    }

    /// Marks everything that a root leads to.
    #[inline]
    pub fn mark(&mut self, heap: &Heap, root: Cell) {
        if !root.is_atomic() {
            self.pending.push(root);
            self.drain(heap);
        }
    }

    fn drain(&mut self, heap: &Heap) {
        while let Some(cell) = self.pending.pop() {
            let index = cell.index();
            match cell.tag() {
                tag::LIST => self.reach_list(heap, index),
                tag::STRUCT => {
                    if self.set(index) {
                        for argument in (index + 1..=index + heap.at(index).arity()).rev() {
                            self.reach(heap, argument);
                        }
                    }
                }
                tag::ATTRIBUTED if heap.at(index) == cell => self.reach_attributed(heap, cell),
                _ => self.reach(heap, index),
            }
        }
    }

    /// Runs along a list for as long as its elements leave nothing to come back to.
    #[inline(always)]
    fn reach_list(&mut self, heap: &Heap, mut index: usize) {
        while let [head, tail] = heap.pair(index)
            && head.is_atomic()
            && tail.is_cons()
        {
            self.set(index);
            if !self.set(index + 1) {
                return;
            }
            index = tail.index();
        }
        self.reach(heap, index + 1);
        self.reach(heap, index);
    }

    fn reach_attributed(&mut self, heap: &Heap, var: Cell) {
        self.reach(heap, var.index());
        self.reach(heap, var.index() + 1);
        if self.set(var.index() + 2) {
            self.solver_vars.extend(heap.constraint(var));
        }
    }

    /// Marks the roots that the heap itself knows: global variables, and what the trail may restore.
    pub fn mark_own_roots(&mut self, heap: &Heap) {
        heap.lasting_terms().for_each(|&value| self.mark(heap, value));
        for &index in heap.checkpoints.iter().flat_map(|checkpoint| checkpoint.originals.keys()) {
            self.mark(heap, Cell::reference(index));
        }
        for change in &heap.trail {
            if change.old == Cell::pointer(tag::ATTRIBUTED, change.place) {
                self.reach_attributed(heap, change.old);
                self.drain(heap);
            } else if change.old.kind() == kind::SOLVER_VAR {
                self.solver_vars.push(change.old.id());
            } else if change.old != Cell::reference(change.place) {
                self.mark(heap, change.old);
            }
        }
    }

    pub fn finish(self) -> Forwarding {
        let mut total = 0;
        let before = self.bits.iter().map(|word| (total, total += word.count_ones()).0).collect();
        let unmoved = 64 * self.bits.iter().take_while(|&&word| word == u64::MAX).count();
        Forwarding { marks: self, before, unmoved }
    }
}

/// Where each marked cell goes.
pub struct Forwarding {
    marks: Marker,
    /// The number of marked cells before each word of the bitmap.
    before: Vec<u32>,
    /// Every cell below this is marked. Most of a large heap is, once it has been collected.
    unmoved: usize,
}

impl Forwarding {
    /// The new index of a marked cell, or the new value of a heap top.
    #[inline(always)]
    pub fn index(&self, index: usize) -> usize {
        if index < self.unmoved {
            return index;
        }
        let below = self.marks.bits[index / 64] & ((1 << (index % 64)) - 1);
        (self.before[index / 64] + below.count_ones()) as usize
    }

    #[inline(always)]
    pub fn cell(&self, cell: Cell) -> Cell {
        if cell.is_atomic() { cell } else { Cell::pointer(cell.tag(), self.index(cell.index())) }
    }
}

impl Heap {
    /// Keeps the trail entries that pass a test, which is also given the heap top of the entry's choicepoint.
    /// `choices` are the heap and trail tops of the choicepoints, oldest first; the trail tops are updated.
    fn filter_trail(&mut self, choices: &mut [(u32, u32)], mut keep: impl FnMut(usize, usize, Cell) -> bool) {
        let mut kept = 0;
        for segment in 0..choices.len() {
            let end = choices.get(segment + 1).map_or(self.trail.len(), |next| next.1 as usize);
            let start = std::mem::replace(&mut choices[segment].1, kept as u32) as usize;
            for position in start..end {
                let change = self.trail[position];
                if keep(segment, change.place, change.old) {
                    self.trail[kept] = change;
                    kept += 1;
                }
            }
        }
        self.trail.truncate(kept);
        self.outside.solver_entry = 0;
    }

    /// Drops the entries that cuts have made useless: all but the oldest change to a place since each choicepoint,
    /// and changes to cells that backtracking would free anyway.
    pub fn tidy_trail(&mut self, choices: &mut [(u32, u32)]) {
        let tops: Vec<usize> = choices.iter().map(|choice| self.floor.max(choice.0 as usize)).collect();
        let mut assigned = FxHashSet::default();
        self.filter_trail(choices, |segment, place, old| {
            let outlives = place < tops[segment] || place == SOLVER;
            outlives && ((old.is_var() && old.index() == place) || assigned.insert((segment, place)))
        });
    }

    /// The solver levels that the trail can return to, oldest first.
    pub fn solver_levels(&self) -> Vec<usize> {
        self.trail.iter().filter(|change| change.place == SOLVER).map(|change| change.old.index()).collect()
    }

    /// Moves the marked cells down and updates every pointer that the heap holds, and the tops in `choices`.
    /// `levels` replaces what `solver_levels` gave, and `renumber` gives the new id of a solver variable.
    pub fn slide(
        &mut self,
        to: &Forwarding,
        choices: &mut [(u32, u32)],
        levels: &[usize],
        renumber: impl Fn(u32) -> u32,
    ) {
        let moved = |cell: Cell| match cell.kind() {
            kind::SOLVER_VAR => Cell::constant(kind::SOLVER_VAR, renumber(cell.id())),
            _ => to.cell(cell),
        };
        self.filter_trail(choices, |_, place, _| place == SOLVER || to.marks.is_marked(place));
        let mut levels = levels.iter();
        for change in &mut self.trail {
            change.old = match change.place {
                SOLVER => levels.next().map_or(change.old, |&level| Cell::small(level as i64)),
                _ => moved(change.old),
            };
            if change.place != SOLVER {
                change.place = to.index(change.place);
            }
        }
        let mut top = to.unmoved;
        self.cells[..top].iter_mut().for_each(|cell| *cell = moved(*cell));
        for (word, &bits) in to.marks.bits.iter().enumerate().skip(top / 64) {
            let mut bits = bits;
            while bits != 0 {
                self.cells[top] = moved(self.cells[word * 64 + bits.trailing_zeros() as usize]);
                top += 1;
                bits &= bits - 1;
            }
        }
        self.cells.truncate(top);
        self.note_overwrite(to.unmoved);
        self.globals.iter_mut().for_each(|value| *value = to.cell(*value));
        for checkpoint in &mut self.checkpoints {
            checkpoint.globals.iter_mut().for_each(|value| *value = to.cell(*value));
            checkpoint.originals =
                checkpoint.originals.iter().map(|(&index, &original)| (to.index(index), to.cell(original))).collect();
        }
        choices.iter_mut().for_each(|choice| choice.0 = to.index(choice.0 as usize) as u32);
        self.floor = to.index(self.floor);
        self.set_boundary(choices.last().map_or(0, |choice| choice.0 as usize));
    }
}

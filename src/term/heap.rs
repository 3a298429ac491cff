//! The heap and its trail: where cells live, and how changes to them are undone.

use rustc_hash::FxHashMap;

use super::cell::{Cell, HandleKind, tag};
use super::stored::Stored;
use super::visits::Places;
use crate::atom::{Atoms, Marks};

/// A place that was overwritten, and what it held.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub place: usize,
    pub old: Cell,
}

/// The place of an entry that says to which level the solver must be undone.
pub(super) const SOLVER: usize = usize::MAX;

pub struct Heap {
    pub atoms: Atoms,
    pub(super) cells: Vec<Cell>,
    pub(super) trail: Vec<Change>,
    /// Cells below this index outlive the newest choicepoint, so changes to them are trailed.
    pub(super) boundary: usize,
    /// Backtracking never frees cells below this index: they hold non-backtrackable data.
    pub(super) floor: usize,
    /// Attributed variables bound, and goals scheduled, since the engine last looked.
    pub woken: Vec<Cell>,
    pub occurs_check: OccursCheck,
    /// Whether every float comes before every other number, as the flag `iso` asks.
    pub floats_come_first: bool,
    pub(super) refused_cycle: Option<Stored>,
    /// The global variable that lists new attributed variables while it has a value.
    pub(super) new_attributed: Option<usize>,
    /// No cell below this has moved or been overwritten, other than by a binding, since this was last reset.
    pub unchanged_below: usize,
    /// The system had no memory for a copy, which is therefore worthless. The engine raises the error.
    pub is_exhausted: bool,
    pub(super) outside: Outside,
    pub(super) globals: Vec<Cell>,
    pub(super) checkpoints: Vec<Checkpoint>,
    /// Reused by unification: two argument positions and how many arguments are left.
    pub(super) pending: Vec<(usize, usize, usize)>,
    /// Reused by `store_with`, and empty between uses.
    pub(super) scratch: Vec<Cell>,
    /// Reused by copies: the compounds that have been met, and those that have been found ground.
    pub(super) met: Places,
    pub(super) ground: Places,
}

/// The value of the flag `occurs_check`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OccursCheck {
    Off,
    Fail,
    Error,
}

/// What backtracking does not undo, as it was when a sandbox was entered.
pub(super) struct Checkpoint {
    pub globals: Vec<Cell>,
    /// The older cells that have been overwritten since, and what they held.
    pub originals: FxHashMap<usize, Cell>,
    pub occurs_check: OccursCheck,
}

impl Checkpoint {
    pub fn terms(&self) -> impl Iterator<Item = &Cell> {
        self.globals.iter().chain(self.originals.values())
    }
}

/// What the trail restores besides heap cells.
#[derive(Default)]
pub(super) struct Outside {
    /// The solver level that backtracking has returned to, until the solver is told.
    pub solver_undo: Option<usize>,
    /// The length of the trail just after its newest solver entry, or 0 if that is not known.
    pub solver_entry: usize,
}

impl Outside {
    #[cold]
    fn undo(&mut self, change: Change) {
        if change.place == SOLVER {
            self.solver_undo = Some(change.old.index());
            self.solver_entry = 0;
        }
    }
}

/// A state of the heap to return to within one builtin.
#[must_use]
pub struct Snapshot {
    top: usize,
    trail: usize,
    boundary: usize,
    woken: usize,
}

impl Heap {
    pub fn new() -> Self {
        Self {
            atoms: Atoms::new(),
            cells: Vec::with_capacity(1 << 14),
            trail: Vec::new(),
            boundary: 0,
            floor: 0,
            woken: Vec::new(),
            occurs_check: OccursCheck::Off,
            floats_come_first: false,
            refused_cycle: None,
            new_attributed: None,
            unchanged_below: 0,
            is_exhausted: false,
            outside: Outside::default(),
            globals: Vec::new(),
            checkpoints: Vec::new(),
            pending: Vec::new(),
            scratch: Vec::new(),
            met: Places::default(),
            ground: Places::default(),
        }
    }

    /// The number of cells in use, which is the index of the next one.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    pub fn trail_top(&self) -> usize {
        self.trail.len()
    }

    /// Memory in use by cells and trail.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.trail[..])
    }

    /// The cell at `index`, not dereferenced.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Cell {
        self.cells[index]
    }

    /// The head and tail of the list cell at `index`, not dereferenced.
    #[inline(always)]
    pub fn pair(&self, index: usize) -> [Cell; 2] {
        let tail = self.cells[index + 1];
        [self.cells[index], tail]
    }

    /// Whether a word that may be stale can be taken for a term without leaving the heap.
    pub fn is_sound_root(&self, cell: Cell) -> bool {
        let is_functor = |index: usize| self.cells.get(index).map(|cell| cell.tag() == tag::FUNCTOR);
        match cell.tag() {
            tag::STRUCT => is_functor(cell.index()) == Some(true),
            tag::LIST => is_functor(cell.index()) == Some(false) && is_functor(cell.index() + 1) == Some(false),
            tag::REF | tag::ATTRIBUTED => is_functor(cell.index()) == Some(false),
            tag::CONSTANT => {
                cell.as_handle().is_some_and(|(kind, _)| kind != HandleKind::Clause) || self.atoms.has(cell.id())
            }
            tag::FUNCTOR => false,
            _ => true,
        }
    }

    /// The `count` cells from `index`, not dereferenced.
    #[inline(always)]
    pub fn slice(&self, index: usize, count: usize) -> &[Cell] {
        &self.cells[index..index + count]
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell) {
        self.cells.push(cell);
    }

    #[inline(always)]
    pub fn extend(&mut self, cells: impl Iterator<Item = Cell>) {
        self.cells.extend(cells);
    }

    /// Overwrites a cell with no trailing: for filling in a term under construction.
    #[inline(always)]
    pub fn set(&mut self, index: usize, cell: Cell) {
        self.cells[index] = cell;
    }

    /// Frees the cells from `top` up. Nothing may point at them.
    #[inline(always)]
    pub fn truncate(&mut self, top: usize) {
        self.cells.truncate(top.max(self.floor));
    }

    /// Follows bindings to a value or an unbound variable.
    #[inline(always)]
    pub fn deref(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let next = self.cells[cell.index()];
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    /// Overwrites a cell so that backtracking restores it.
    #[inline(always)]
    pub fn assign(&mut self, index: usize, value: Cell) {
        let old = std::mem::replace(&mut self.cells[index], value);
        if index < self.boundary {
            self.trail.push(Change { place: index, old });
        }
    }

    /// Binds a dereferenced unbound variable, waking its attributes if it has any.
    #[inline(always)]
    pub fn bind(&mut self, var: Cell, value: Cell) {
        self.cells[var.index()] = value;
        if var.index() < self.boundary {
            self.trail.push(Change { place: var.index(), old: var });
        }
        // One bit tells the two kinds of variable apart.
        if var.0 & tag::ATTRIBUTED != 0 {
            self.wake(var);
        }
    }

    /// Binds a dereferenced unbound variable to a new list cell.
    #[inline(always)]
    pub fn bind_to_cons(&mut self, var: Cell, cells: [Cell; 2]) {
        let list = Cell::pointer(tag::LIST, self.top());
        self.push_pair(cells);
        self.bind(var, list);
    }

    #[inline(always)]
    pub fn push_pair(&mut self, cells: [Cell; 2]) {
        self.cells.extend_from_slice(&cells);
    }

    #[cold]
    fn wake(&mut self, var: Cell) {
        self.woken.push(var);
    }

    /// Says how large the heap was at the newest choicepoint.
    #[inline(always)]
    pub fn set_boundary(&mut self, top: usize) {
        self.boundary = top.max(self.floor);
    }

    /// Trails every change to a cell that is now on the heap.
    #[inline(always)]
    pub fn protect_all(&mut self) {
        self.boundary = self.top();
    }

    /// The cells below this are trailed when they are bound.
    #[inline(always)]
    pub fn boundary(&self) -> usize {
        self.boundary
    }

    /// Makes every cell now on the heap survive backtracking.
    pub fn freeze(&mut self) {
        self.floor = self.top();
        self.boundary = self.floor;
    }

    /// Returns to an earlier state, given the heap's and the trail's size then.
    #[inline(always)]
    pub fn rewind(&mut self, top: usize, trail_top: usize) {
        if let Some(changes) = self.trail.get(trail_top..) {
            let cells = &mut self.cells[..];
            for change in changes.iter().rev() {
                match cells.get_mut(change.place) {
                    Some(cell) => *cell = change.old,
                    None => self.outside.undo(*change),
                }
            }
            self.trail.truncate(trail_top);
        }
        self.truncate(top);
    }

    /// The solver level that backtracking has returned to since this was last asked, if any.
    #[inline]
    pub fn take_solver_undo(&mut self) -> Option<usize> {
        self.outside.solver_undo.take()
    }

    /// Whether a solver level was trailed since the trail had `trail_top` entries.
    #[inline]
    pub fn has_solver_level_since(&self, trail_top: usize) -> bool {
        self.outside.solver_entry > trail_top
    }

    /// Records that backtracking past this point must undo the solver to `level`.
    pub fn trail_solver_level(&mut self, level: usize) {
        self.trail.push(Change { place: SOLVER, old: Cell::small(level as i64) });
        self.outside.solver_entry = self.trail.len();
    }

    /// Starts a trial: every change from here is trailed, until `restore` or `commit`.
    pub fn snapshot(&mut self) -> Snapshot {
        let top = self.top();
        let boundary = std::mem::replace(&mut self.boundary, top);
        Snapshot { top, trail: self.trail.len(), boundary, woken: self.woken.len() }
    }

    /// Undoes everything since the snapshot.
    pub fn restore(&mut self, snapshot: Snapshot) {
        self.rewind(snapshot.top, snapshot.trail);
        self.woken.truncate(snapshot.woken);
        self.commit(snapshot);
    }

    /// Keeps everything since the snapshot.
    pub fn commit(&mut self, snapshot: Snapshot) {
        self.set_boundary(snapshot.boundary);
    }

    /// Like `commit`, and drops the trail entries that only the trial needed.
    pub(super) fn commit_and_tidy(&mut self, snapshot: Snapshot) {
        self.trail.extract_if(snapshot.trail.., |change| change.place >= snapshot.boundary).for_each(drop);
        self.commit(snapshot);
    }

    /// Notes that a cell of a finished term gets another value.
    #[inline]
    pub fn note_overwrite(&mut self, index: usize) {
        self.unchanged_below = self.unchanged_below.min(index);
    }

    /// The variables bound since the snapshot, as they were before, oldest binding first.
    pub fn bound_since(&self, snapshot: &Snapshot) -> impl Iterator<Item = Cell> {
        self.trail[snapshot.trail..].iter().map(|change| change.old)
    }

    pub fn mark_atoms(&self, marks: &mut Marks) {
        let old_values = self.trail.iter().map(|change| &change.old);
        self.cells
            .iter()
            .chain(old_values)
            .chain(self.lasting_terms())
            .chain(&self.woken)
            .chain(self.refused_cycle.iter().flat_map(|cycle| &cycle.cells))
            .for_each(|cell| cell.mark(marks));
    }

    /// Gives spare capacity back to the system, keeping room for `cells` cells.
    pub fn shrink(&mut self, cells: usize) {
        if self.cells.capacity() / 2 > cells.max(self.top()) {
            self.cells.shrink_to(cells);
        }
        self.trail.shrink_to(self.trail.len().max(cells / 4) * 2);
        self.pending.shrink_to(1024);
        (self.met, self.ground) = Default::default();
    }
}

//! The database: modules, their predicates, and the clauses of each in stored and analysed form.
//!
//! Every module has its own entry for each predicate that it calls. The entry is tied to a definition at its first
//! call, so a program's own `append/3` changes nothing for a library. Clauses too are analysed at their first call.

mod analyse;
mod block;
mod body;
mod checkpoint;
mod clauses;
pub mod code;
mod dispatch;
mod flow;
mod guard;
mod index;
mod lambdas;
mod lift;
mod paths;
mod shapes;
mod source;
mod switch;
mod watches;

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use analyse::{is_endless, unreachable_from};
pub use block::Block;
pub use body::{NewClause, head_of, to_body};
pub use clauses::{Clauses, Cursor};
use code::{Code, Dispatch, Entry, NO_RULE, Other, PredId};
pub use source::{Form, Origin, Source};

use crate::atom::{Atom, Atoms, Marks, known};
use crate::error::{Datum, Error, Result};
use crate::source::SourceId;
use crate::syntax::{Dialect, Quotes};
use crate::term::{Cell, Heap, Stored, can_allocate};

/// A clause with more cells than this, not counting constants, might need more slots than a frame has.
const ANALYSED_CELLS: usize = 60_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    None,
    Clauses,
    Builtin(u32),
    /// `call/N`.
    Call,
    Imported(PredId),
    /// Found in a default module or by autoloading. Any definition in the module itself replaces it.
    Inherited(PredId),
    /// The clauses of a wrapped predicate, called without the wrapper.
    ClausesOf(PredId),
}

pub struct Pred {
    pub module: Atom,
    pub name: Atom,
    pub arity: usize,
    pub definition: Definition,
    pub clauses: Clauses,
    pub dynamic: bool,
    pub discontiguous: bool,
    pub multifile: bool,
    /// Its clauses are `=>` rules.
    pub single_sided: bool,
    /// Its wrapper checks that it has exactly one answer.
    pub det: bool,
    /// Its clauses run in the context of the module that calls it.
    pub transparent: bool,
    /// Incremental tables follow its changes or, if it is tabled, its own tables do.
    pub incremental: bool,
    /// It was declared so in place of `incremental`, and is treated alike.
    pub monotonic: bool,
    /// The argument specifiers of its `meta_predicate` declaration.
    pub meta: Option<Box<[Cell]>>,
    /// The predicate that runs in its place, and the one through which that reaches its clauses.
    pub wrapper: Option<(PredId, PredId)>,
    /// The file whose load defined it.
    pub file: Option<SourceId>,
}

impl Pred {
    pub fn is_tabled(&self) -> bool {
        self.wrapper.is_some() && !self.det
    }

    /// `Name/Arity`, with the module unless that is `user` or `system`.
    pub fn indicator(&self) -> Datum {
        self.indicator_in(self.module)
    }

    fn indicator_in(&self, module: Atom) -> Datum {
        let indicator = Datum::indicator(self.name, self.arity);
        match module {
            known::USER | known::SYSTEM => indicator,
            module => Datum::Compound(":", vec![module.into(), indicator]),
        }
    }

    /// The arguments that are module-sensitive, as bits.
    pub fn meta_mask(&self) -> u32 {
        let sensitive = |spec: &Cell| {
            spec.is_integer()
                || [known::COLON, known::CARET, known::DOUBLE_SLASH].iter().any(|&atom| *spec == Cell::atom(atom))
        };
        self.meta
            .iter()
            .flatten()
            .take(32)
            .enumerate()
            .filter(|(_, spec)| sensitive(spec))
            .map(|(arg, _)| 1 << arg)
            .sum()
    }
}

/// What a call of an undefined predicate does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Error,
    Fail,
    Warning,
}

#[derive(Clone)]
pub struct Module {
    /// Where a predicate that it does not define is looked for, in order.
    pub defaults: Vec<Atom>,
    /// For a module made by `in_context`, the context of its calls.
    context: Option<Atom>,
    /// Functors.
    pub exports: Vec<Cell>,
    /// Its `op/3` exports: priority, type and name.
    pub exported_ops: Vec<[Cell; 3]>,
    /// It is part of Hopple, so messages and the tracer do not look inside.
    pub is_library: bool,
    pub file: Option<SourceId>,
    pub double_quotes: Quotes,
    pub back_quotes: Quotes,
    /// `None` leaves it to the first of its default modules.
    pub unknown: Option<Unknown>,
    pub dialect: Dialect,
}

impl Module {
    fn new() -> Self {
        Self {
            defaults: vec![known::USER],
            context: None,
            exports: Vec::new(),
            exported_ops: Vec::new(),
            is_library: false,
            file: None,
            double_quotes: Quotes::String,
            back_quotes: Quotes::Codes,
            unknown: None,
            dialect: Dialect::default(),
        }
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.exports.iter().chain(self.exported_ops.iter().flatten()).for_each(|cell| cell.mark(marks));
    }
}

pub struct Db {
    pub code: Code,
    preds: Vec<Pred>,
    pub modules: IndexMap<Atom, Module, FxBuildHasher>,
    /// Counts changes to clauses.
    pub generation: u64,
    pub watches: watches::Watches,
    checkpoints: Vec<checkpoint::Checkpoint>,
    bytes: usize,
    /// The functors that the analysis of some of the program's clauses has taken to be the library's.
    taken_as_standard: RefCell<FxHashSet<Cell>>,
    /// The hidden predicates, by their arguments and body.
    lifted: FxHashMap<Stored, PredId>,
    bindings_wake_goals: bool,
    /// Reused when a clause is copied off the heap.
    scratch: Vec<Cell>,
    shapes: shapes::Shapes,
}

impl Db {
    pub fn new(atoms: &mut Atoms) -> Self {
        let (code, preds) = (Code::new(), Vec::with_capacity(1024));
        let mut db = Self {
            code,
            preds,
            modules: IndexMap::default(),
            generation: 0,
            watches: watches::Watches::default(),
            checkpoints: Vec::new(),
            bytes: 0,
            taken_as_standard: RefCell::default(),
            lifted: FxHashMap::default(),
            bindings_wake_goals: false,
            scratch: Vec::new(),
            shapes: shapes::Shapes::default(),
        };
        db.make_library(atoms, known::SYSTEM).defaults.clear();
        db.module(atoms, known::USER).defaults = vec![known::SYSTEM];
        db
    }

    /// The module of this name, made if it is new.
    pub fn module(&mut self, atoms: &mut Atoms, name: Atom) -> &mut Module {
        self.modules.entry(name).or_insert_with(|| {
            atoms.pin(name);
            Module::new()
        })
    }

    /// Marks a module as Hopple's own, which hides the program's predicates from it.
    pub fn make_library(&mut self, atoms: &mut Atoms, name: Atom) -> &mut Module {
        let module = self.module(atoms, name);
        (module.is_library, module.defaults) = (true, vec![known::SYSTEM]);
        module
    }

    /// A module whose calls reach the predicates of `home`, with `context` for their goal arguments.
    pub fn in_context(&mut self, atoms: &mut Atoms, home: Atom, context: Atom) -> Atom {
        if home == context {
            return home;
        }
        let name = atoms.intern(&format!("${}@{}", atoms.name(home), atoms.name(context)));
        atoms.pin(context);
        let module = self.module(atoms, name);
        (module.defaults, module.context) = (vec![home], Some(context));
        name
    }

    /// How an error names a predicate that has no definition. A module made by `in_context` stands for its home.
    pub fn missing_indicator(&self, id: PredId) -> Datum {
        let pred = self.pred(self.home(id));
        let made = self.modules.get(&pred.module).filter(|module| module.context.is_some());
        pred.indicator_in(made.map_or(pred.module, |module| module.defaults[0]))
    }

    pub fn is_library(&self, module: Atom) -> bool {
        self.modules.get(&module).is_some_and(|module| module.is_library)
    }

    pub fn unknown(&self, module: Atom) -> Unknown {
        let line =
            std::iter::successors(self.modules.get(&module), |module| self.modules.get(module.defaults.first()?));
        line.take(self.modules.len()).find_map(|module| module.unknown).unwrap_or(Unknown::Error)
    }

    pub fn pred(&self, id: PredId) -> &Pred {
        &self.preds[id as usize]
    }

    /// The predicate, for changing how it is defined or called.
    pub fn pred_mut(&mut self, id: PredId) -> &mut Pred {
        let functor = self.code.entries[id as usize].functor;
        if self.taken_as_standard.get_mut().contains(&functor) && !self.is_library(self.pred(id).module) {
            self.forget_analysis();
        }
        self.change(id)
    }

    /// Ties an entry with no definition to one that its module can see.
    pub fn inherit(&mut self, id: PredId, home: PredId) {
        self.change(id).definition = Definition::Inherited(home);
    }

    fn change(&mut self, id: PredId) -> &mut Pred {
        if !self.checkpoints.is_empty() {
            self.remember(id);
        }
        self.invalidate(id);
        &mut self.preds[id as usize]
    }

    /// The clauses, for scanning.
    pub fn clauses_mut(&mut self, id: PredId) -> &mut Clauses {
        &mut self.preds[id as usize].clauses
    }

    pub fn preds(&self) -> impl Iterator<Item = (PredId, &Pred)> {
        (0..).zip(&self.preds)
    }

    #[inline]
    pub fn find(&self, module: Atom, functor: Cell) -> Option<PredId> {
        self.code.find(functor, module)
    }

    /// A module's entry for a predicate, made if it is new.
    #[inline]
    pub fn intern(&mut self, atoms: &mut Atoms, module: Atom, name: Atom, arity: usize) -> PredId {
        self.find(module, Cell::functor(name, arity)).unwrap_or_else(|| self.new_pred(atoms, module, name, arity))
    }

    /// Gives one of Hopple's own predicates its definition. No analysed code can depend on it yet.
    pub fn define(&mut self, atoms: &mut Atoms, module: Atom, functor: Cell, definition: Definition) {
        let id = self.intern(atoms, module, functor.name(), functor.arity());
        let pred = &mut self.preds[id as usize];
        debug_assert!(pred.definition == Definition::None, "{} is defined twice", atoms.name(functor.name()));
        pred.definition = definition;
    }

    /// Whether a predicate is defined by clauses, and has some. Those of a library may be still unread.
    pub fn has_clauses(&self, id: PredId) -> bool {
        self.pred(id).clauses.count() > 0 || self.is_unread(id)
    }

    pub fn is_unread(&self, id: PredId) -> bool {
        let pred = self.pred(id);
        pred.clauses.count() == 0
            && pred.definition == Definition::Clauses
            && !(pred.dynamic || pred.multifile)
            && self.is_library(pred.module)
    }

    fn new_pred(&mut self, atoms: &mut Atoms, module: Atom, name: Atom, arity: usize) -> PredId {
        let (id, functor) = (self.preds.len() as PredId, Cell::functor(name, arity));
        atoms.pin(name);
        let context = if module == known::SYSTEM { None } else { self.module(atoms, module).context };
        self.code.table.insert((functor, module), id);
        self.code.entries.push(Entry {
            id,
            dispatch: Dispatch::Other(Other::Unresolved),
            keeps_caller: true,
            is_internal: context.is_none() && (module == known::SYSTEM || atoms.name(module).starts_with('$')),
            functor,
            module: context.unwrap_or(module),
        });
        self.bytes += size_of::<Pred>() + size_of::<Entry>();
        self.preds.push(Pred {
            module,
            name,
            arity,
            definition: Definition::None,
            clauses: Clauses::default(),
            dynamic: false,
            discontiguous: false,
            multifile: false,
            single_sided: false,
            det: false,
            transparent: false,
            incremental: false,
            monotonic: false,
            meta: None,
            wrapper: None,
            file: None,
        });
        id
    }

    /// Follows imports and inheritance to the predicate that has the definition, if any.
    #[inline]
    pub fn home(&self, mut id: PredId) -> PredId {
        while let Definition::Imported(next) | Definition::Inherited(next) = self.pred(id).definition {
            id = next;
        }
        id
    }

    /// The definition that a module sees without autoloading: its own, an import, or that of a default module.
    pub fn visible(&self, module: Atom, functor: Cell) -> Option<PredId> {
        let mut modules: smallvec::SmallVec<[Atom; 8]> = smallvec::smallvec![module];
        let mut next = 0;
        while let Some(&module) = modules.get(next) {
            let own =
                self.find(module, functor).filter(|&id| !matches!(self.pred(id).definition, Definition::Inherited(_)));
            if let Some(id) = own.map(|id| self.home(id)).filter(|&id| self.pred(id).definition != Definition::None) {
                return Some(id);
            }
            for &default in self.modules.get(&module).map_or(&[known::USER][..], |module| &module.defaults) {
                if !modules.contains(&default) {
                    modules.push(default);
                }
            }
            next += 1;
        }
        None
    }

    /// Whether a call in this module reaches the program's own definition.
    fn is_redefined(&self, module: Atom, functor: Cell) -> bool {
        let is_redefined = self.visible(module, functor).is_some_and(|id| !self.is_library(self.pred(id).module));
        if !is_redefined && !self.is_library(module) {
            self.taken_as_standard.borrow_mut().insert(functor);
        }
        is_redefined
    }

    fn invalidate(&mut self, id: PredId) {
        for own in [id].into_iter().chain(self.pred(id).wrapper.map(|(_, inner)| inner)) {
            let entry = &mut self.code.entries[own as usize];
            if !matches!(entry.dispatch, Dispatch::Other(Other::Unresolved)) {
                (entry.dispatch, entry.keeps_caller) = (Dispatch::Other(Other::Unresolved), true);
                self.code.retire_selector(id);
            }
        }
    }

    /// Adds a clause and returns the generation that identifies it.
    #[inline]
    pub fn add_clause(
        &mut self,
        heap: &mut Heap,
        id: PredId,
        clause: &NewClause,
        origin: Option<Origin>,
        at_front: bool,
    ) -> Result<u64> {
        self.scratch.clear();
        self.scratch.push(clause.term);
        let shared = heap.export_as_tree(&mut self.scratch).shared;
        if origin.is_some() && clause.form != Form::Fact && self.scratch.contains(&lambdas::LAMBDA) {
            self.scratch = vec![self.with_own_parameters(heap, clause.module, clause.term)];
            heap.export_as_tree(&mut self.scratch);
        }
        if std::mem::take(&mut heap.is_exhausted) || !can_allocate(size_of_val(&self.scratch[..])) {
            self.scratch = Vec::new();
            return Err(Error::out_of_memory());
        }
        if shared && heap.is_cyclic(clause.term) {
            return Err(Error::representation("cyclic_term"));
        }
        let is_large = self.scratch.len() > ANALYSED_CELLS / 4;
        let oversized =
            shared || (is_large && self.scratch.iter().filter(|cell| !cell.is_atomic()).count() > ANALYSED_CELLS / 4);
        let source = Source { cells: self.scratch[..].into(), form: clause.form, oversized, origin };
        if is_large {
            self.scratch = Vec::new();
        }
        self.generation += 1;
        let pred = &mut self.preds[id as usize];
        if pred.incremental {
            self.watches.changed(id, Block(&source.cells), source.head_args());
        }
        self.bytes += pred.clauses.add(source, self.generation, at_front).bytes();
        let single_sided = clause.form == Form::Match;
        if !pred.dynamic || pred.single_sided != single_sided {
            self.pred_mut(id).single_sided = single_sided;
        }
        Ok(self.generation)
    }

    /// Removes a clause that is alive.
    #[inline]
    pub fn erase(&mut self, id: PredId, position: usize) {
        self.generation += 1;
        let pred = &mut self.preds[id as usize];
        pred.clauses.kill(position, self.generation);
        if pred.incremental {
            let source = &pred.clauses.get(position).source;
            self.watches.changed(id, Block(&source.cells), source.head_args());
        }
        if !self.pred(id).dynamic {
            self.invalidate(id);
        }
    }

    /// Replaces a clause that is alive with a copy that is tried first.
    pub fn move_to_front(&mut self, id: PredId, position: usize) {
        self.erase(id, position);
        let clauses = &mut self.preds[id as usize].clauses;
        self.bytes += clauses.add(clauses.get(position).source.clone(), self.generation, true).bytes();
    }

    /// Frees the dead clauses of a predicate, given every cursor that is open on it.
    pub fn sweep(&mut self, id: PredId, cursors: &mut [&mut Cursor]) {
        let held = self.checkpoints.iter().map(|checkpoint| checkpoint.generation);
        self.preds[id as usize].clauses.sweep(cursors, held, |clause| {
            self.bytes -= clause.bytes();
            self.code.retired.rules.extend((clause.rule != NO_RULE).then_some(clause.rule));
        });
    }

    /// Memory held by predicates and stored clauses.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark_atoms(&self, marks: &mut Marks) {
        for pred in &self.preds {
            let clauses = pred.clauses.stored().iter().flat_map(|clause| clause.source.cells.iter());
            clauses.chain(pred.meta.iter().flatten()).for_each(|cell| cell.mark(marks));
        }
        self.modules.values().for_each(|module| module.mark_atoms(marks));
        self.checkpoints.iter().for_each(|checkpoint| checkpoint.mark_atoms(marks));
        self.lifted.keys().for_each(|clause| clause.mark_atoms(marks));
        self.watches.mark_atoms(marks);
        self.code.mark_atoms(marks);
    }
}

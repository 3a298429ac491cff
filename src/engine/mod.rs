//! The machine: SLD resolution over analysed clauses, with exceptions, coroutines and garbage collection.
//!
//! Invariants: the solve loop is never re-entered, and cells move only on entry to a predicate, so a builtin may hold
//! cells while it runs and never after. Defines what a builtin is, and imports none.

mod arithmetic;
mod backtrace;
mod builtin;
mod checkpoint;
mod choice;
mod closures;
mod collect;
mod continuation;
mod depth;
mod diversion;
mod driver;
mod exceptions;
mod frame;
mod generators;
mod inspection;
mod limits;
mod list_copy;
mod profile;
mod query;
mod resolve;
mod sandbox;
mod scan;
mod scopes;
mod solve;
mod solver_link;
mod storing;

use std::any::{Any, TypeId};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use backtrace::{Backtrace, Step};
pub use builtin::{Builtin, Retry};
use choice::{Control, SideStack};
pub use depth::Gauge;
pub use limits::{DEFAULT_MEMORY_LIMIT, Limits};
pub use profile::{Posting, Profile, Usage};
pub use query::{Outcome, Pause, Query};
pub use sandbox::Stop;
pub use scopes::Scope;
pub use solver_link::SolverHooks;
pub use storing::Bags;

use crate::arith;
use crate::atom::{Atom, Marks, known};
use crate::db::Db;
use crate::db::code::PredId;
use crate::error::Result;
use crate::fd::Solver;
use crate::host::Host;
use crate::source::Sources;
use crate::stream::Streams;
use crate::syntax::{Dialect, Ops, ReadOptions};
use crate::term::{Cell, Heap};

/// State that builtins keep in the machine: one value of each type, made on first use.
pub trait Extension: Any {
    /// Keeps the constants that it holds outside the heap.
    fn mark_atoms(&self, _marks: &mut Marks) {}

    /// The memory that counts towards the limit. It is asked for often, so it must be cheap.
    fn bytes(&self) -> usize {
        0
    }

    /// The copy that a sandbox works on while the original is put aside. `None` only if no program can see a change.
    fn saved(&self) -> Option<Box<dyn Extension>>;
}

type Extensions = IndexMap<TypeId, Box<dyn Extension>, FxBuildHasher>;

/// How the engine reaches the embedded libraries.
#[derive(Clone, Copy)]
pub struct Autoloader {
    /// Loads the library that exports a functor, and gives its predicate.
    pub by_export: fn(&mut Machine, Cell) -> Result<Option<PredId>>,
    /// Loads the library that defines a module, if there is one, and its clauses for a functor.
    pub by_module: fn(&mut Machine, Atom, Cell) -> Result<()>,
    pub exports: fn() -> Box<dyn Iterator<Item = Export>>,
}

/// The name and arity of a predicate, and the library that exports it.
pub type Export = (&'static str, usize, &'static str);

pub struct Machine {
    pub host: Rc<dyn Host>,
    pub heap: Heap,
    pub db: Db,
    pub ops: Ops,
    pub arith: arith::Context,
    pub streams: Streams,
    pub sources: Sources,
    pub limits: Limits,
    pub bags: Bags,
    /// The module that clauses are loaded into and queries are read in.
    pub source_module: Atom,
    /// Where the latest error was raised.
    pub backtrace: Option<Backtrace>,
    pub builtins: Vec<&'static Builtin>,
    /// The numbers of those that no module has yet.
    waiting_builtins: Vec<u32>,
    pub autoloader: Autoloader,
    solver: Solver,
    solver_hooks: SolverHooks,
    stack: Vec<Cell>,
    control: Control,
    diversion: diversion::Diversion,
    scans: SideStack<scan::Scan>,
    retries: SideStack<builtin::Resume>,
    exception: exceptions::Pending,
    /// A builtin has moved the registers itself, so it does not return to its caller.
    transferred: bool,
    /// Internal predicates that the engine calls, by name, once they have been looked up.
    internals: Vec<(&'static str, usize, PredId)>,
    /// Reused by `run_construct`.
    construct_args: Vec<Cell>,
    extensions: Extensions,
    /// The position of the extension that was last asked for.
    last_extension: usize,
    /// Innermost last.
    sandboxes: Vec<sandbox::Sandbox>,
    generators: generators::Generators,
    profile: Option<Box<Profile>>,
}

impl Machine {
    pub fn new(
        host: Rc<dyn Host>,
        builtins: impl Iterator<Item = &'static Builtin>,
        autoloader: Autoloader,
        solver_hooks: SolverHooks,
    ) -> Self {
        let mut heap = Heap::new();
        let mut machine = Self {
            db: Db::new(&mut heap.atoms),
            ops: Ops::new(&mut heap.atoms),
            arith: arith::Context::new(&mut heap.atoms, Rc::clone(&host)),
            heap,
            streams: Streams::new(&*host),
            sources: Sources::default(),
            limits: Limits::new(host.now()),
            bags: Bags::default(),
            source_module: known::USER,
            backtrace: None,
            builtins: Vec::with_capacity(1024),
            waiting_builtins: Vec::new(),
            autoloader,
            solver: Solver::default(),
            solver_hooks,
            stack: frame::new_stack(),
            control: Control::new(),
            diversion: diversion::Diversion::default(),
            scans: SideStack::new(),
            retries: SideStack::new(),
            exception: exceptions::Pending::default(),
            transferred: false,
            internals: Vec::new(),
            construct_args: Vec::new(),
            extensions: Extensions::default(),
            last_extension: 0,
            sandboxes: Vec::new(),
            host,
            generators: generators::Generators::default(),
            profile: None,
        };
        machine.set_memory_limit(DEFAULT_MEMORY_LIMIT);
        builtins.for_each(|builtin| machine.define(builtin));
        machine
    }

    /// This machine's value of an extension type.
    pub fn state<T: Extension + Default>(&mut self) -> &mut T {
        self.state_and_heap().0
    }

    /// Like `state`, with the heap to use beside it.
    #[inline]
    pub fn state_and_heap<T: Extension + Default>(&mut self) -> (&mut T, &mut Heap) {
        if self.extensions.get_index(self.last_extension).is_none_or(|(&kind, _)| kind != TypeId::of::<T>()) {
            self.find_extension(TypeId::of::<T>(), || Box::new(T::default()));
        }
        let state: &mut dyn Any = &mut *self.extensions[self.last_extension];
        (state.downcast_mut().expect("it was found by its type"), &mut self.heap)
    }

    #[inline(never)]
    fn find_extension(&mut self, kind: TypeId, make: fn() -> Box<dyn Extension>) {
        let position = self.extensions.get_index_of(&kind);
        self.last_extension = position.unwrap_or_else(|| self.extensions.insert_full(kind, make()).0);
    }

    /// How text is read in a module.
    pub fn read_options(&self, module: Atom) -> ReadOptions {
        let options = ReadOptions { module, max_bytes: self.limits.memory(), ..ReadOptions::default() };
        match self.db.modules.get(&module) {
            Some(module) => ReadOptions {
                double_quotes: module.double_quotes,
                back_quotes: module.back_quotes,
                dialect: Dialect { iso: self.arith.iso && !module.is_library, ..module.dialect },
                ..options
            },
            None => options,
        }
    }
}

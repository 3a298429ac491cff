//! Operator tables.
//!
//! A module sees its own operators, then its parent's if it has one, then those of `user` unless it is isolated, then those of `system`, which holds the
//! standard ones. A definition with priority 0 hides those further along. The names of operators and of their modules
//! are pinned, so the atom collector need not know of this table.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::atom::{Atom, Atoms, known};

pub const MAX_PRIORITY: u16 = 1200;

/// The highest priority that an argument can have without being written in brackets.
pub const ARGUMENT_PRIORITY: u16 = 999;

const STANDARD: &[(u16, OpKind, &str)] = &[
    (1200, OpKind::Xfx, ":- --> =>"),
    (1200, OpKind::Fx, ":- ?-"),
    (1150, OpKind::Fx, "discontiguous dynamic initialization meta_predicate module_transparent multifile public table"),
    (1150, OpKind::Fx, "thread_initialization thread_local volatile"),
    (1105, OpKind::Xfy, "|"),
    (1100, OpKind::Xfy, ";"),
    (1050, OpKind::Xfy, "-> *->"),
    (1000, OpKind::Xfy, ","),
    (900, OpKind::Fy, "\\+"),
    (800, OpKind::Xfx, ":="),
    (700, OpKind::Xfx, "< = =.. =:= =< == =@= =\\= > >= @< @=< @> @>= \\= \\== \\=@= as is :< >:<"),
    (600, OpKind::Xfy, ":"),
    (500, OpKind::Yfx, "+ - /\\ \\/"),
    (400, OpKind::Yfx, "* / // << >> div mod rdiv rem xor"),
    (200, OpKind::Xfx, "**"),
    (200, OpKind::Xfy, "^"),
    (200, OpKind::Fy, "+ - \\"),
    (100, OpKind::Yfx, "."),
    (1, OpKind::Fx, "$"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpKind {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

impl OpKind {
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Fx, Self::Fy, Self::Xfx, Self::Xfy, Self::Yfx, Self::Xf, Self::Yf].into_iter().find(|k| k.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fx => "fx",
            Self::Fy => "fy",
            Self::Xfx => "xfx",
            Self::Xfy => "xfy",
            Self::Yfx => "yfx",
            Self::Xf => "xf",
            Self::Yf => "yf",
        }
    }

    pub fn is_infix(self) -> bool {
        matches!(self, Self::Xfx | Self::Xfy | Self::Yfx)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op {
    pub priority: u16,
    pub kind: OpKind,
}

impl Op {
    /// The highest priority that its left operand may have.
    pub fn left(self) -> u16 {
        self.priority.saturating_sub(u16::from(!matches!(self.kind, OpKind::Yfx | OpKind::Yf)))
    }

    /// The highest priority that its right operand may have.
    pub fn right(self) -> u16 {
        self.priority.saturating_sub(u16::from(!matches!(self.kind, OpKind::Xfy | OpKind::Fy)))
    }
}

/// The ways in which one name is an operator.
#[derive(Clone, Copy, Debug, Default)]
pub struct Roles {
    pub prefix: Option<Op>,
    pub infix: Option<Op>,
    pub postfix: Option<Op>,
}

impl Roles {
    pub fn iter(self) -> impl Iterator<Item = Op> {
        [self.prefix, self.infix, self.postfix].into_iter().flatten()
    }

    pub fn is_operator(self) -> bool {
        self.prefix.is_some() || self.infix.is_some() || self.postfix.is_some()
    }

    fn set(&mut self, kind: OpKind, op: Option<Op>) {
        match kind {
            OpKind::Fx | OpKind::Fy => self.prefix = op,
            OpKind::Xfx | OpKind::Xfy | OpKind::Yfx => self.infix = op,
            OpKind::Xf | OpKind::Yf => self.postfix = op,
        }
    }
}

/// What each module that has a say defines for one name.
type Definitions = SmallVec<[(Atom, Roles); 1]>;

#[derive(Clone)]
pub struct Ops {
    by_name: IndexMap<Atom, Definitions, FxBuildHasher>,
    isolated: FxHashSet<Atom>,
    parents: FxHashMap<Atom, Atom>,
}

impl Ops {
    pub fn new(atoms: &mut Atoms) -> Self {
        let by_name = IndexMap::with_capacity_and_hasher(112, FxBuildHasher);
        let mut ops = Self { by_name, isolated: FxHashSet::from_iter([known::SYSTEM]), parents: FxHashMap::default() };
        for &(priority, kind, names) in STANDARD {
            for name in names.split(' ') {
                let name = atoms.intern(name);
                ops.define(atoms, known::SYSTEM, priority, kind, name);
            }
        }
        ops
    }

    /// Keeps the operators of `user` from changing how a library is read.
    pub fn isolate(&mut self, module: Atom) {
        self.isolated.insert(module);
    }

    /// Lets a module see the operators of one that it inherits predicates from.
    pub fn inherit(&mut self, module: Atom, parent: Atom) {
        self.parents.insert(module, parent);
    }

    pub fn define(&mut self, atoms: &mut Atoms, module: Atom, priority: u16, kind: OpKind, name: Atom) {
        atoms.pin(module);
        atoms.pin(name);
        let definitions = self.by_name.entry(name).or_default();
        let index = definitions.iter().position(|&(owner, _)| owner == module).unwrap_or_else(|| {
            definitions.push((module, Roles::default()));
            definitions.len() - 1
        });
        definitions[index].1.set(kind, Some(Op { priority, kind }));
    }

    /// Goes back to an earlier table, except in the libraries that have been loaded since.
    pub fn roll_back(&mut self, mut earlier: Self) {
        let is_new_library = |module: &Atom| self.isolated.contains(module) && !earlier.isolated.contains(module);
        for (name, definitions) in &mut self.by_name {
            definitions.retain(|entry| is_new_library(&entry.0));
            definitions.extend(earlier.by_name.swap_remove(name).into_iter().flatten());
        }
        self.parents = earlier.parents;
    }

    /// How `name` is an operator in `module`.
    #[inline]
    pub fn roles(&self, module: Atom, name: Atom) -> Roles {
        self.by_name.get(&name).map_or_else(Roles::default, |definitions| self.resolve(module, definitions))
    }

    fn resolve(&self, module: Atom, definitions: &Definitions) -> Roles {
        if let [(known::SYSTEM, standard)] = definitions[..] {
            return standard;
        }
        let user = if self.isolated.contains(&module) { known::SYSTEM } else { known::USER };
        let mut roles = Roles::default();
        for owner in [known::SYSTEM, user, self.parents.get(&module).copied().unwrap_or(module), module] {
            for op in definitions.iter().filter(|entry| entry.0 == owner).flat_map(|entry| entry.1.iter()) {
                roles.set(op.kind, (op.priority > 0).then_some(op));
            }
        }
        roles
    }

    /// Every operator that `module` sees.
    pub fn visible(&self, module: Atom) -> impl Iterator<Item = (Atom, Op)> {
        let all = self.by_name.iter();
        all.flat_map(move |(&name, definitions)| self.resolve(module, definitions).iter().map(move |op| (name, op)))
    }
}

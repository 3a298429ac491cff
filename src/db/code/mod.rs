//! The analysed form of clauses: head patterns, and a graph with a node for each goal.
//!
//! A clause's variables live in the slots of its frame. On any path through the graph a slot is written once, before
//! it is read. A slot holds a value and is never a variable itself, so nothing points into the frame stack.

mod cases;
mod nodes;
mod operands;
mod upkeep;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use cases::{Case, Cases};
pub use nodes::*;
pub use operands::*;
pub use upkeep::InUse;
use upkeep::Pieces;

use super::clauses::Source;
use crate::atom::{Atom, Marks};
use crate::term::Cell;

pub type Slot = u16;
pub type NodeId = u32;
pub type PredId = u32;
pub type RuleId = u32;
/// A link in a chain of clauses to try. 0 ends the chain.
pub type AltId = u32;

/// Holds the caller's frame and the node to go on with.
pub const CONTINUATION: Slot = 0;
/// Holds the height of the choicepoint stack at the call.
pub const BARRIER: Slot = 1;
pub const FIRST_ARG: Slot = 2;
pub const MAX_PREDICATE_ARITY: usize = 1024;

/// One clause to try, and the rest of its chain.
#[derive(Clone)]
pub struct Alt {
    pub head: Rc<[(Slot, Pat)]>,
    pub body: NodeId,
    pub next: AltId,
    pub rule: RuleId,
    /// The slot after the last argument.
    pub end: Slot,
    /// The body starts with a cut.
    pub commits: bool,
}

/// Chooses among clauses by one argument.
pub struct Switch {
    pub slot: Slot,
    pub unbound: Dispatch,
    pub list: Dispatch,
    /// The slots for the head and tail of a list, if the switch fills them for the first clause that it chooses.
    pub split: Option<[Slot; 2]>,
    /// The slot that the list is copied to, if that clause does no more than copy an element and call itself.
    pub copies_to: Option<Slot>,
    pub cases: Cases,
    /// For a key that has no case.
    pub other: Dispatch,
}

/// What a call does once its arguments are in the frame. Three cases take two tests, where more would take a table.
#[repr(u8)]
pub enum Dispatch {
    Try(Alt),
    Switch(Box<Switch>),
    Other(Other),
}

pub enum Other {
    Fail,
    /// Chooses by the first argument of an argument, such as the next terminal of a grammar.
    SwitchInside(Box<Switch>),
    Builtin(u32),
    Link(PredId),
    /// Qualifies the arguments in the mask with the module of the call.
    Qualify(u32, Box<Dispatch>),
    /// `call/N`.
    Call,
    /// The clauses of this predicate are found through its indexes.
    Indexed(PredId),
    /// Not worked out yet, or out of date.
    Unresolved,
}

pub struct Entry {
    pub id: PredId,
    pub dispatch: Dispatch,
    /// A last call leaves the caller's frame in place, so that an error can be shown at the user's goal.
    pub keeps_caller: bool,
    /// Its callers are the system's own clauses, whose calls add nothing to the depth that a program sees.
    pub is_internal: bool,
    pub functor: Cell,
    /// The context of the call: where its goal arguments are looked for.
    pub module: Atom,
}

/// An analysed clause.
pub struct Rule {
    pub alt: Alt,
    /// The number of slots in its frame.
    pub size: Slot,
    pub pred: PredId,
    pub source: Source,
    pub nodes: Box<[NodeId]>,
    /// A continuation refers to it, so it is never freed.
    pub pinned: bool,
}

/// Which goal a node comes from.
#[derive(Clone, Copy)]
pub struct Place {
    pub rule: RuleId,
    /// The position of the goal's cell in the stored clause.
    pub goal: u32,
    /// How many predicates such as `once/1` it is an argument of. Each is a level of depth.
    pub nesting: u32,
}

/// Everything that the solve loop reads.
pub struct Code {
    pub nodes: Vec<Node>,
    pub entries: Vec<Entry>,
    pub alts: Vec<Alt>,
    /// From the functor and module of a call to its predicate.
    pub(super) table: FxHashMap<(Cell, Atom), PredId>,
    /// Recent lookups. Entries are never removed, so none goes stale.
    recent: Box<[std::cell::Cell<(Cell, Atom, PredId)>; 256]>,
    pub(super) places: Vec<Place>,
    pub(super) rules: Vec<Option<Rule>>,
    pub(super) live_slots: FxHashMap<NodeId, Rc<[Slot]>>,
    selectors: FxHashMap<PredId, Pieces>,
    free: Pieces,
    /// Code that no new call reaches, but which may still be running.
    pub retired: Pieces,
    /// How much of that the last collection had to keep.
    pub retired_in_use: usize,
}

impl Code {
    pub(super) fn new() -> Self {
        let nodes = vec![Node::Fail, Node::Proceed, Node::Stop, Node::Enter, Node::Try];
        Self {
            places: vec![Place::NONE; nodes.len()],
            nodes,
            entries: Vec::with_capacity(1024),
            alts: vec![Alt { head: Rc::new([]), body: FAIL, next: 0, rule: NO_RULE, end: FIRST_ARG, commits: false }],
            table: FxHashMap::with_capacity_and_hasher(1500, Default::default()),
            recent: Box::new([const { std::cell::Cell::new((Cell::NIL, Atom(0), 0)) }; 256]),
            rules: Vec::new(),
            live_slots: FxHashMap::default(),
            selectors: FxHashMap::default(),
            free: Pieces::default(),
            retired: Pieces::default(),
            retired_in_use: 0,
        }
    }

    /// A module's entry for a functor.
    #[inline(always)]
    pub fn find(&self, functor: Cell, module: Atom) -> Option<PredId> {
        let recent = &self.recent[usize::from((functor.name().0 ^ (functor.0 as u32) << 2 ^ module.0) as u8)];
        match recent.get() {
            (known, owner, id) if known == functor && owner == module => Some(id),
            _ => self.table.get(&(functor, module)).copied().inspect(|&id| recent.set((functor, module, id))),
        }
    }

    /// Where a clause goes on if it starts with a cut at this node.
    #[inline(always)]
    pub fn after_cut(&self, node: NodeId) -> Option<NodeId> {
        if let Node::Cut { mark: BARRIER, next } = self.nodes[node as usize] { Some(next) } else { None }
    }

    pub fn place(&self, node: NodeId) -> Place {
        self.places.get(node as usize).copied().unwrap_or(Place::NONE)
    }

    pub fn rule(&self, id: RuleId) -> Option<&Rule> {
        self.rules.get(id as usize)?.as_ref()
    }

    pub fn rule_of(&self, node: NodeId) -> Option<&Rule> {
        self.rule(self.place(node).rule)
    }

    pub fn pin(&mut self, id: RuleId) {
        if let Some(Some(rule)) = self.rules.get_mut(id as usize) {
            rule.pinned = true;
        }
    }

    /// The size of a frame that resumes at this node. A query's own frame holds only its goal.
    pub fn frame_size(&self, node: NodeId) -> usize {
        self.rule_of(node).map_or(FIRST_ARG + 1, |rule| rule.size).into()
    }

    pub(super) fn mark_atoms(&self, marks: &mut Marks) {
        self.rules.iter().flatten().flat_map(|rule| rule.source.cells.iter()).for_each(|cell| cell.mark(marks));
    }
}

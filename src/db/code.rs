//! The analysed form of clauses: head patterns, and a graph with a node for each goal.
//!
//! A clause's variables live in the slots of its frame. On any path through the graph a slot is written once, before
//! it is read. A slot holds a value and is never a variable itself, so nothing points into the frame stack.

use std::rc::Rc;

use rustc_hash::FxHashMap;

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

/// A term to build, as a block of cells. A cell tagged as attributed stands for a slot: see `Template::hole`.
#[derive(Clone)]
pub struct Template {
    pub root: Cell,
    pub cells: Box<[Cell]>,
}

impl Template {
    /// The cell that stands for a slot's value or, if `first`, for a new variable that the slot is to hold.
    pub fn hole(slot: Slot, first: bool) -> Cell {
        Cell::pointer(crate::term::tag::ATTRIBUTED, usize::from(slot) | usize::from(first) << 16)
    }

    #[inline(always)]
    pub fn as_hole(cell: Cell) -> Option<(Slot, bool)> {
        cell.is_attributed().then(|| (cell.index() as Slot, cell.index() >> 16 != 0))
    }
}

/// How to make one argument of a goal.
#[derive(Clone)]
pub enum Arg {
    Slot(Slot),
    Const(Cell),
    /// A variable's first occurrence.
    Fresh(Slot),
    Void,
    Build(Box<Template>),
}

/// What to unify a term with.
#[derive(Clone)]
pub enum Pat {
    Void,
    First(Slot),
    Val(Slot),
    Const(Cell),
    /// `[H|T]` with both new.
    ListNew(Slot, Slot),
    /// `[H|T]` with a known head and a new tail.
    ListOnto(Slot, Slot),
    Compound(Box<Shape>),
    /// Too deep to take apart by recursion: built, then unified.
    Build(Box<Template>),
}

impl Pat {
    /// Whether it is sure to unify with any term that has its principal functor.
    pub fn is_decided_by_key(&self) -> bool {
        match self {
            Self::Const(_) | Self::ListNew(..) => true,
            Self::Compound(shape) => shape.others.is_empty(),
            _ => false,
        }
    }
}

#[derive(Clone)]
pub struct Shape {
    pub functor: Cell,
    /// The arguments that are new variables, each with its position, and then the others that matter.
    pub new: Box<[(u32, Slot)]>,
    pub others: Box<[(u32, Pat)]>,
    /// What an unbound variable is bound to.
    pub template: Template,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    FloorQuotient,
    Modulo,
    Remainder,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Power,
    // These ignore their second operand.
    Negate,
    Abs,
    SquareRoot,
    /// A float constant, whose bits are the offset of the first operand.
    Float,
}

/// Arithmetic that needs no term built. Whatever it cannot do is left to the real predicate.
/// The usual operand, `slot + offset` with either part absent, is told from the rest by one test.
#[derive(Default)]
pub struct Expr {
    /// 0 for none.
    pub slot: Slot,
    pub offset: i64,
    pub operation: Option<Box<Operation>>,
}

pub struct Operation {
    pub operator: Operator,
    pub left: Expr,
    pub right: Expr,
}

#[derive(Clone, Copy)]
pub enum TypeTest {
    Var,
    NonVar,
    Atom,
    Number,
    Integer,
    Float,
    Atomic,
    Compound,
    Callable,
    String,
}

impl TypeTest {
    #[inline(always)]
    pub fn holds(self, cell: Cell) -> bool {
        match self {
            Self::Var => cell.is_var(),
            Self::NonVar => !cell.is_var(),
            Self::Atom => cell.is_atom() && cell != Cell::NIL,
            Self::Number => cell.is_number(),
            Self::Integer => cell.is_integer(),
            Self::Float => cell.is_float(),
            Self::Atomic => cell.is_atomic(),
            Self::Compound => cell.is_compound(),
            Self::Callable => cell.is_callable() && cell != Cell::NIL,
            Self::String => cell.is_string(),
        }
    }
}

/// The outcomes of a comparison that count as success: bit 0 is less, bit 1 equal and bit 2 greater.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Accept(pub u8);

impl Accept {
    pub const EQUAL: Self = Self(0b010);
    pub const DIFFERENT: Self = Self(0b101);

    #[inline(always)]
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 == 1
    }
}

/// The usual modes of the predicates that take terms apart.
#[derive(Clone, Copy)]
pub enum Inspection {
    /// `functor(+, ?, ?)`
    Functor,
    /// `functor(-, +, +)`
    Skeleton,
    /// `compare(?, +, +)`
    Compare,
}

pub struct Inspect {
    pub what: Inspection,
    pub inputs: [Arg; 2],
    pub outputs: [Pat; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    /// Taken on backtracking.
    Plain,
    /// Taken on an exception only.
    Catch,
    /// Taken on backtracking and on an exception. Cutting it runs the handler in the frame's second argument.
    Cleanup,
}

/// Writes the arguments of a call into slots: first those that have to be made, then plain copies.
#[derive(Default)]
pub struct Moves {
    pub made: Box<[(Slot, Arg)]>,
    /// Each is to a slot, from a slot.
    pub copies: Box<[(Slot, Slot)]>,
}

pub struct Call {
    pub pred: PredId,
    pub next: NodeId,
    /// The size of the calling frame.
    pub size: Slot,
    pub args: Moves,
}

/// A node with a `slow` exit handles the common case in place; the exit leads to an ordinary call of the same goal.
#[repr(u8)]
pub enum Node {
    Call(Call),
    /// A call that ends the clause, with the moves that put its arguments into the running frame.
    Last(Call, Moves),
    Proceed,
    Fail,
    Jump(NodeId),
    Let {
        slot: Slot,
        next: NodeId,
        value: Arg,
    },
    Unify {
        slot: Slot,
        next: NodeId,
        pat: Pat,
    },
    /// Like `Unify`, but fails rather than bind a variable of the term in the slot.
    Match {
        slot: Slot,
        next: NodeId,
        pat: Pat,
    },
    /// Stores the value in a slot that is `first` written here, or unifies the two.
    Is {
        slot: Slot,
        first: bool,
        floats: bool,
        next: NodeId,
        slow: NodeId,
        expr: Expr,
    },
    Compare {
        accept: Accept,
        floats: bool,
        yes: NodeId,
        no: NodeId,
        slow: NodeId,
        left: Expr,
        right: Expr,
    },
    Test {
        test: TypeTest,
        slot: Slot,
        yes: NodeId,
        no: NodeId,
    },
    Order {
        accept: Accept,
        yes: NodeId,
        no: NodeId,
        left: Arg,
        right: Arg,
    },
    /// Looks at principal functors to see whether a unification would succeed without binding, or fail.
    Probe {
        slot: Slot,
        same: NodeId,
        differ: NodeId,
        slow: NodeId,
        other: Arg,
    },
    /// `arg/3` whose result is a variable.
    ArgOf {
        term: Slot,
        result: Slot,
        first: bool,
        next: NodeId,
        slow: NodeId,
        position: Expr,
    },
    Inspect {
        next: NodeId,
        slow: NodeId,
        inspect: Box<Inspect>,
    },
    /// Pushes a choicepoint, and stores the height of the stack below it in `mark`.
    Or {
        branch: Branch,
        mark: Slot,
        size: Slot,
        next: NodeId,
        alternative: NodeId,
    },
    Cut {
        mark: Slot,
        next: NodeId,
    },
    /// Disables the choicepoint at the mark and leaves newer ones.
    SoftCut {
        mark: Slot,
        next: NodeId,
    },
    /// Removes the catch or cleanup choicepoint at the mark, if its goal left no other.
    Leave {
        mark: Slot,
        next: NodeId,
    },
    /// A query has an answer.
    Stop,
    /// Enters the predicate that the driver names.
    Enter,
    /// Matches the head of the rule that the driver names.
    Try,
}

pub const FAIL: NodeId = 0;
pub const PROCEED: NodeId = 1;
pub const STOP: NodeId = 2;
pub const ENTER: NodeId = 3;
pub const TRY: NodeId = 4;
/// The owner of the nodes above.
pub const NO_RULE: RuleId = RuleId::MAX;

/// One clause to try, and the rest of its chain.
#[derive(Clone)]
pub struct Alt {
    pub head: Rc<[(Slot, Pat)]>,
    pub body: NodeId,
    pub next: AltId,
    /// The slot after the last argument.
    pub end: Slot,
}

/// Chooses among clauses by one argument.
pub struct Switch {
    pub slot: Slot,
    pub unbound: Dispatch,
    pub list: Dispatch,
    /// Sorted.
    pub keys: Box<[Cell]>,
    /// One for each key, then one for any other key.
    pub targets: Box<[Dispatch]>,
}

/// What a call does once its arguments are in the frame. Three cases take two tests, where more would take a table.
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
    pub functor: Cell,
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
    /// A switch or a continuation refers to it, so it is never freed.
    pub pinned: bool,
}

/// Which goal a node comes from.
#[derive(Clone, Copy)]
pub struct Place {
    pub rule: RuleId,
    /// The position of the goal's cell in the stored clause.
    pub goal: u32,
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
    free_nodes: Vec<NodeId>,
    free_rules: Vec<RuleId>,
    /// Rules whose clauses are gone, but which may still be running.
    pub retired: Vec<RuleId>,
}

impl Code {
    pub(super) fn new() -> Self {
        let nodes = vec![Node::Fail, Node::Proceed, Node::Stop, Node::Enter, Node::Try];
        Self {
            places: vec![Place { rule: NO_RULE, goal: 0 }; nodes.len()],
            nodes,
            entries: Vec::with_capacity(1024),
            alts: vec![Alt { head: Rc::new([]), body: FAIL, next: 0, end: FIRST_ARG }],
            table: FxHashMap::with_capacity_and_hasher(1500, Default::default()),
            recent: Box::new([const { std::cell::Cell::new((Cell::NIL, Atom(0), 0)) }; 256]),
            rules: Vec::new(),
            live_slots: FxHashMap::default(),
            free_nodes: Vec::new(),
            free_rules: Vec::new(),
            retired: Vec::new(),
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

    pub fn place(&self, node: NodeId) -> Place {
        self.places.get(node as usize).copied().unwrap_or(Place { rule: NO_RULE, goal: 0 })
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

    pub(super) fn reserve_rule(&mut self) -> RuleId {
        self.free_rules.pop().unwrap_or_else(|| {
            self.rules.push(None);
            self.rules.len() as RuleId - 1
        })
    }

    pub(super) fn reserve_node(&mut self) -> NodeId {
        self.free_nodes.pop().unwrap_or_else(|| {
            self.nodes.push(Node::Fail);
            self.places.push(Place { rule: NO_RULE, goal: 0 });
            self.nodes.len() as NodeId - 1
        })
    }

    /// Frees the retired rules that are not running.
    pub fn free_retired(&mut self, is_running: impl Fn(RuleId) -> bool) {
        for id in std::mem::take(&mut self.retired) {
            if is_running(id) {
                self.retired.push(id);
            } else if let Some(rule) = self.rules[id as usize].take_if(|rule| !rule.pinned) {
                for node in rule.nodes {
                    self.nodes[node as usize] = Node::Fail;
                    self.places[node as usize].rule = NO_RULE;
                    self.live_slots.remove(&node);
                    self.free_nodes.push(node);
                }
                self.free_rules.push(id);
            }
        }
    }

    pub(super) fn mark_atoms(&self, marks: &mut Marks) {
        self.rules.iter().flatten().flat_map(|rule| rule.source.cells.iter()).for_each(|cell| cell.mark(marks));
    }
}

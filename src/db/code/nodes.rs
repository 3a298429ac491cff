//! The nodes of a clause body: one for each goal, each naming those that can follow it.

use super::{Accept, Alt, Arg, BARRIER, Expr, Inspect, NodeId, Pat, PredId, RuleId, Slot, TypeTest};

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
#[derive(Clone)]
pub struct Moves {
    pub made: Box<[(Slot, Arg)]>,
    /// Each is to a slot, from a slot. They are done in pairs, so those past `count` must do no harm.
    pub copies: [(Slot, Slot); 6],
    pub count: u8,
}

impl Default for Moves {
    fn default() -> Self {
        Self { made: Box::default(), copies: [(BARRIER, BARRIER); 6], count: 0 }
    }
}

#[derive(Clone)]
pub struct Call {
    pub pred: PredId,
    pub next: NodeId,
    /// The size of the calling frame.
    pub size: Slot,
    pub args: Moves,
}

/// A node with a `slow` exit handles the common case in place; the exit leads to an ordinary call of the same goal.
#[derive(Clone)]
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
    /// A step of `between/3`: adds one to the counter and, unless that reaches the limit, pushes a choicepoint for
    /// this node. Both slots hold small integers.
    Count {
        counter: Slot,
        limit: Slot,
        size: Slot,
        next: NodeId,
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
    /// Tries a chain of clauses on the arguments in the frame, once a guard has been tested.
    Clauses(Alt),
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

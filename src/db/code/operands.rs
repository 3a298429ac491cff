//! What nodes work on: terms to build, patterns to match, expressions and tests.

use super::Slot;
use crate::arith::Function;
use crate::term::{Cell, Heap};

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
    /// `[H|T]` with both known.
    ListOf(Slot, Slot),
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
    /// A float constant, whose bits are the integer that it is applied to.
    Float,
    /// Computed by the table of functions alone.
    Other,
}

/// Arithmetic that needs no term built. Whatever it cannot do is left to the real predicate.
/// The usual operand, `slot + offset` with either part absent, is told from the rest by one test.
#[derive(Clone, Default)]
pub struct Expr {
    /// 0 for none.
    pub slot: Slot,
    pub offset: i64,
    pub chain: Option<Box<Chain>>,
}

/// Operations on a running value, as in `(A * B + C) mod D`. One loop does them all.
#[derive(Clone)]
pub struct Chain {
    /// Never a chain.
    pub first: Expr,
    pub operations: Vec<Operation>,
    /// On integers, this gives at once what the first `summed` operations give.
    pub sum: Sum,
    pub summed: usize,
}

/// Two slots, each times a factor, and an offset. The slot 0 is none.
#[derive(Clone, Copy)]
pub struct Sum {
    pub terms: [(Slot, i64); 2],
    pub offset: i64,
}

impl Chain {
    pub fn new(first: Expr) -> Self {
        let sum = Sum { terms: [(first.slot, 1), (0, 0)], offset: first.offset };
        Self { first, operations: Vec::new(), sum, summed: 0 }
    }

    pub fn push(&mut self, operation: Operation) {
        if let Some(sum) = self.sum.then(&operation).filter(|_| self.summed == self.operations.len()) {
            (self.sum, self.summed) = (sum, self.summed + 1);
        }
        self.operations.push(operation);
    }
}

impl Sum {
    fn then(mut self, Operation { operator, right, .. }: &Operation) -> Option<Self> {
        let sign = match operator {
            _ if right.chain.is_some() => return None,
            Operator::Add => 1,
            Operator::Subtract => -1,
            Operator::Multiply if right.slot == 0 => {
                let [first, second] = self.terms.map(|(slot, factor)| Some((slot, factor.checked_mul(right.offset)?)));
                return Some(Self { terms: [first?, second?], offset: self.offset.checked_mul(right.offset)? });
            }
            Operator::Multiply if self.terms[0].0 == 0 && right.offset == 0 => {
                return Some(Self { terms: [(right.slot, self.offset), (0, 0)], offset: 0 });
            }
            _ => return None,
        };
        if right.slot != 0 {
            *self.terms.iter_mut().find(|term| term.0 == 0)? = (right.slot, sign);
        }
        Some(Self { offset: self.offset.checked_add(sign * right.offset)?, ..self })
    }
}

#[derive(Clone)]
pub struct Operation {
    pub operator: Operator,
    /// For the operands that `operator` has no short way for.
    pub function: Option<Function>,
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
    pub fn holds(self, heap: &Heap, cell: Cell) -> bool {
        match self {
            Self::Var => cell.is_var(),
            Self::NonVar => !cell.is_var(),
            Self::Atom => cell.is_atom() && cell != Cell::NIL,
            Self::Number => cell.is_number(),
            Self::Integer => cell.is_integer(),
            Self::Float => cell.is_float(),
            Self::Atomic => cell.is_atomic(),
            Self::Compound => cell.is_compound(),
            Self::Callable => cell.is_callable() && cell != Cell::NIL && heap.as_dict(cell).is_none(),
            Self::String => cell.is_string(),
        }
    }
}

/// The outcomes of a comparison that count as success: bit 0 is less, bit 1 equal and bit 2 greater.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Accept(pub u8);

impl Accept {
    pub const EQUAL: Self = Self(0b010);
    pub const GREATER: Self = Self(0b100);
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

#[derive(Clone)]
pub struct Inspect {
    pub what: Inspection,
    pub inputs: [Arg; 2],
    pub outputs: [Pat; 2],
}

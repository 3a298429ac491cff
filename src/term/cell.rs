//! One word of a term: a three-bit tag and a payload.

use crate::atom::{Atom, Marks, known};

/// Tags are ordered so that the common tests are one mask: variables are `00x`, compounds `01x`, pointers `0xx`.
pub mod tag {
    /// Points at a heap cell. An unbound variable points at itself.
    pub const REF: u64 = 0;
    /// Like `REF`, for a variable whose next two cells hold its attributes and its solver variable.
    pub const ATTRIBUTED: u64 = 1;
    /// Points at a functor, which the arguments follow.
    pub const STRUCT: u64 = 2;
    /// Points at a head, which the tail follows.
    pub const LIST: u64 = 3;
    pub const INT: u64 = 4;
    /// An id in the high half; the low half says of what.
    pub const CONSTANT: u64 = 5;
    /// A float whose exponent fits in eight bits.
    pub const FLOAT: u64 = 6;
    /// A name in the high half and an arity in the low half.
    pub const FUNCTOR: u64 = 7;
}

/// The low half of a `CONSTANT` cell.
pub(super) mod kind {
    pub const ATOM: u32 = 5;
    pub const STRING: u32 = 8 | 5;
    pub const BIG_INT: u32 = 16 | 5;
    pub const BIG_FLOAT: u32 = 24 | 5;
    /// A rational that is not whole. It is the last of the kinds that are interned.
    pub const RATIO: u32 = 32 | 5;
    /// Stands in for a variable during one traversal.
    pub const MARK: u32 = 40 | 5;
    pub const SOLVER_VAR: u32 = 48 | 5;
    /// The bits above the low byte hold a `HandleKind`.
    pub const HANDLE: u32 = 56 | 5;
}

/// What an opaque atomic term refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HandleKind {
    Stream,
    Record,
    Trie,
    Regex,
    /// Its id is that of an interned number, which says which clause it is.
    Clause,
    /// A large argument inside the call of a table. No program sees one.
    Argument,
}

impl HandleKind {
    const ALL: [Self; 6] = [Self::Stream, Self::Record, Self::Trie, Self::Regex, Self::Clause, Self::Argument];

    /// The name that is written for such a handle, as in `<stream>(0x3)`.
    pub fn name(self) -> &'static str {
        ["stream", "record", "trie", "regex", "clause", "argument"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub u64);

/// Moves the exponents around 1.0 into eight bits.
const FLOAT_BIAS: u64 = 896 << 53;

impl Cell {
    pub const NIL: Self = Self::atom(known::NIL);
    pub const TRUE: Self = Self::atom(known::TRUE);
    /// The key that stands for any list cell where a functor is wanted.
    pub const CONS: Self = Self::functor(known::CONS, 2);
    pub const MAX_ARITY: usize = (1 << 29) - 1;

    #[inline(always)]
    pub const fn tag(self) -> u64 {
        self.0 & 7
    }

    /// The heap index that a variable or compound points at.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 >> 3) as usize
    }

    #[inline(always)]
    pub const fn pointer(tag: u64, index: usize) -> Self {
        Self((index as u64) << 3 | tag)
    }

    #[inline(always)]
    pub const fn reference(index: usize) -> Self {
        Self::pointer(tag::REF, index)
    }

    #[inline(always)]
    pub const fn atom(atom: Atom) -> Self {
        Self::constant(kind::ATOM, atom.0)
    }

    #[inline(always)]
    pub const fn functor(name: Atom, arity: usize) -> Self {
        Self((name.0 as u64) << 32 | (arity as u64) << 3 | tag::FUNCTOR)
    }

    /// An integer that is known to fit in 61 bits, such as a length or a character code.
    #[inline(always)]
    pub const fn small(value: i64) -> Self {
        Self((value << 3) as u64 | tag::INT)
    }

    #[inline(always)]
    pub const fn try_small(value: i64) -> Option<Self> {
        if let Some(shifted) = value.checked_mul(1 << 3) { Some(Self(shifted as u64 | tag::INT)) } else { None }
    }

    #[inline]
    pub fn try_float(value: f64) -> Option<Self> {
        let rotated = value.to_bits().rotate_left(1);
        let payload = if rotated <= 1 { rotated } else { rotated.checked_sub(FLOAT_BIAS).filter(|&bits| bits > 1)? };
        (payload >> 61 == 0).then_some(Self(payload << 3 | tag::FLOAT))
    }

    /// The atom `<`, `=` or `>`.
    #[inline]
    pub fn order(order: std::cmp::Ordering) -> Self {
        Self::atom([known::LESS, known::UNIFY, known::GREATER][(order as i8 + 1) as usize])
    }

    pub const fn handle(kind: HandleKind, id: u32) -> Self {
        Self::constant((kind as u32) << 8 | kind::HANDLE, id)
    }

    #[inline(always)]
    pub(super) const fn constant(kind: u32, id: u32) -> Self {
        Self((id as u64) << 32 | kind as u64)
    }

    #[inline(always)]
    pub(super) const fn kind(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub(super) const fn id(self) -> u32 {
        (self.0 >> 32) as u32
    }

    // The tests and projections below expect a dereferenced cell.

    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 6 == 0
    }

    #[inline(always)]
    pub const fn is_attributed(self) -> bool {
        self.tag() == tag::ATTRIBUTED
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.0 & 6 == 2
    }

    #[inline(always)]
    pub const fn is_cons(self) -> bool {
        self.tag() == tag::LIST
    }

    #[inline(always)]
    pub const fn is_atomic(self) -> bool {
        self.0 & 4 != 0
    }

    #[inline(always)]
    pub const fn is_atom(self) -> bool {
        self.kind() == kind::ATOM
    }

    pub const fn is_string(self) -> bool {
        self.kind() == kind::STRING
    }

    #[inline(always)]
    pub const fn is_integer(self) -> bool {
        self.tag() == tag::INT || self.kind() == kind::BIG_INT
    }

    pub const fn is_float(self) -> bool {
        self.tag() == tag::FLOAT || self.kind() == kind::BIG_FLOAT
    }

    pub const fn is_rational(self) -> bool {
        self.is_integer() || self.kind() == kind::RATIO
    }

    pub const fn is_number(self) -> bool {
        self.is_rational() || self.is_float()
    }

    pub const fn is_callable(self) -> bool {
        self.is_atom() || self.is_compound()
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if self.is_atom() { Some(Atom(self.id())) } else { None }
    }

    /// The value of an integer that fits in the cell.
    #[inline(always)]
    pub const fn as_small(self) -> Option<i64> {
        if self.tag() == tag::INT { Some(self.0 as i64 >> 3) } else { None }
    }

    /// The next integer, after one that is known not to be the largest in a cell.
    #[inline(always)]
    pub const fn successor(self) -> Self {
        Self(self.0.wrapping_add(1 << 3))
    }

    /// The value of a float that fits in the cell.
    #[inline]
    pub fn as_small_float(self) -> Option<f64> {
        let payload = self.0 >> 3;
        let rotated = if payload <= 1 { payload } else { payload + FLOAT_BIAS };
        (self.tag() == tag::FLOAT).then(|| f64::from_bits(rotated.rotate_right(1)))
    }

    pub fn as_handle(self) -> Option<(HandleKind, u32)> {
        let kind = HandleKind::ALL.get(self.kind() as usize >> 8).filter(|_| self.kind() & 0xff == kind::HANDLE)?;
        Some((*kind, self.id()))
    }

    /// The name of a functor cell.
    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom(self.id())
    }

    /// The arity of a functor cell.
    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.kind() >> 3) as usize
    }

    /// The same cell in a block of cells that has moved up by `offset`.
    #[inline(always)]
    pub const fn shifted(self, offset: usize) -> Self {
        if self.is_atomic() { self } else { Self(self.0.wrapping_add((offset as u64) << 3)) }
    }

    /// Keeps the interned constant that this cell names, if any.
    #[inline]
    pub fn mark(self, marks: &mut Marks) {
        const CLAUSE: u32 = Cell::handle(HandleKind::Clause, 0).kind();
        if self.tag() == tag::FUNCTOR
            || (self.tag() == tag::CONSTANT && matches!(self.kind(), 0..=kind::RATIO | CLAUSE))
        {
            marks.keep(self.id());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Cell;

    #[test]
    fn floats_that_fit_come_back_bit_for_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [0.0, -0.0, 1.0, -1.5, 1e38, 1e-37, f64::from_bits(896 << 52), f64::MAX, f64::NAN];
        for value in edges.into_iter().chain((0..10_000).map(|_| f64::from_bits(random.u64(..)))) {
            if let Some(cell) = Cell::try_float(value) {
                assert_eq!(cell.as_small_float().map(f64::to_bits), Some(value.to_bits()));
            }
        }
        assert!(Cell::try_float(0.1).is_some() && Cell::try_float(1e300).is_none());
    }
}

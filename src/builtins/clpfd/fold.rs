//! Evaluates a term from its leaves up, however deep it is and however often its parts are shared.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::bridge::Posted;
use crate::error::Error;
use crate::term::{Cell, Heap};

/// The number of steps after which a term is suspected of being cyclic or of sharing its parts.
const PLAIN_STEPS: usize = 20_000;

pub enum Reading<Value, Operator> {
    Leaf(Value),
    /// An operator of one operand takes a constant as its other.
    Branch(Operator, Cell, Cell),
}

/// A language of terms, and what they stand for.
pub trait Grammar {
    type Value: Clone;
    type Operator;
    /// The domain that the error for a term outside the language names.
    const NAME: &'static str;

    fn heap(&self) -> &Heap;
    /// Looks at a dereferenced term.
    fn read(&mut self, term: Cell) -> Posted<Reading<Self::Value, Self::Operator>>;
    fn combine(&mut self, operator: Self::Operator, left: Self::Value, right: Self::Value) -> Posted<Self::Value>;
    /// The value in a form that is cheap to use many times.
    fn share(&mut self, value: Self::Value) -> Posted<Self::Value>;
}

enum Waiting<G: Grammar> {
    ForLeft(G::Operator, Cell),
    ForRight(G::Operator, G::Value),
    ToShare(Cell),
}

#[inline]
pub fn fold<G: Grammar>(grammar: &mut G, root: Cell) -> Posted<G::Value> {
    match grammar.read(grammar.heap().deref(root))? {
        Reading::Leaf(value) => Ok(value),
        Reading::Branch(operator, left, right) => fold_branches(grammar, root, left, Waiting::ForLeft(operator, right)),
    }
}

fn fold_branches<G: Grammar>(grammar: &mut G, root: Cell, mut term: Cell, first: Waiting<G>) -> Posted<G::Value> {
    let mut waiting: SmallVec<[Waiting<G>; 4]> = smallvec![first];
    // A compound is noted when first met, and its value is kept when it is met again.
    let mut met: FxHashMap<Cell, Option<G::Value>> = FxHashMap::default();
    let mut steps = 0;
    loop {
        term = grammar.heap().deref(term);
        steps += 1;
        if steps == PLAIN_STEPS && grammar.heap().is_cyclic(root) {
            return Err(Error::domain(G::NAME, root).into());
        }
        let mut known = None;
        if steps > PLAIN_STEPS && term.is_compound() {
            match met.get(&term) {
                None => drop(met.insert(term, None)),
                Some(None) => waiting.push(Waiting::ToShare(term)),
                Some(value) => known.clone_from(value),
            }
        }
        let mut value = match known.map_or_else(|| grammar.read(term), |value| Ok(Reading::Leaf(value)))? {
            Reading::Leaf(value) => value,
            Reading::Branch(operator, left, right) => {
                waiting.push(Waiting::ForLeft(operator, right));
                term = left;
                continue;
            }
        };
        term = loop {
            match waiting.pop() {
                None => return Ok(value),
                Some(Waiting::ForLeft(operator, right)) => {
                    waiting.push(Waiting::ForRight(operator, value));
                    break right;
                }
                Some(Waiting::ForRight(operator, left)) => value = grammar.combine(operator, left, value)?,
                Some(Waiting::ToShare(shared)) => {
                    value = grammar.share(value)?;
                    met.insert(shared, Some(value.clone()));
                }
            }
        };
    }
}

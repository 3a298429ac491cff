//! The standard order of terms, and equality up to the names of variables.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cell::{Cell, tag};
use super::heap::Heap;
use super::view::View;
use super::visits::Visits;
use crate::atom::Atom;

impl Heap {
    /// Variables come first, by age, then numbers, strings, atoms, and compounds by arity, name and arguments.
    #[inline(always)]
    pub fn compare(&self, left: Cell, right: Cell) -> Ordering {
        let (left, right) = (self.deref(left), self.deref(right));
        if left.tag() == tag::INT && right.tag() == tag::INT {
            return (left.0 as i64).cmp(&(right.0 as i64));
        }
        self.compare_in_full(left, right)
    }

    #[inline(never)]
    fn compare_in_full(&self, left: Cell, right: Cell) -> Ordering {
        let (left, right) = self.skip_equal_start(left, right);
        if left == right {
            Ordering::Equal
        } else if left.is_atomic() || right.is_atomic() {
            self.compare_principals(left, right)
        } else {
            self.compare_deeply(left, right)
        }
    }

    /// Two dereferenced terms that compare as the given ones do. Most keys are flat, such as `X-Y` or a short list, and
    /// a run along them ends at a constant.
    #[inline(always)]
    fn skip_equal_start(&self, mut left: Cell, mut right: Cell) -> (Cell, Cell) {
        if left.tag() == tag::STRUCT && right.tag() == tag::STRUCT && self.at(left.index()) == self.at(right.index()) {
            for position in 1..self.at(left.index()).arity() + 1 {
                let (a, b) = (self.at(left.index() + position), self.at(right.index() + position));
                if a != b
                    && let (a, b) = (self.deref(a), self.deref(b))
                    && a != b
                    && let Some(found) = self.clash_in_argument(a, b)
                {
                    return found.unwrap_or((left, right));
                }
            }
            return (left, left);
        }
        // Lists may be cyclic.
        for _ in 0..1024 {
            if !left.is_cons() || !right.is_cons() || left == right {
                break;
            }
            let ([a, left_tail], [b, right_tail]) = (self.pair(left.index()), self.pair(right.index()));
            if a != b
                && let (a, b) = (self.deref(a), self.deref(b))
                && a != b
                && let Some(found) = self.clash_in_argument(a, b)
            {
                return found.unwrap_or((left, right));
            }
            (left, right) = (self.deref(left_tail), self.deref(right_tail));
        }
        (left, right)
    }

    /// Looks one level into two different cells, for keys such as `X-Y-Z`. `None` if they are equal terms, and
    /// otherwise the first difference, if that is a constant on this level.
    #[inline(always)]
    fn clash_in_argument(&self, left: Cell, right: Cell) -> Option<Option<(Cell, Cell)>> {
        if left.is_atomic() || right.is_atomic() {
            return Some(Some((left, right)));
        }
        let are_alike =
            left.tag() == tag::STRUCT && right.tag() == tag::STRUCT && self.at(left.index()) == self.at(right.index());
        if !are_alike || self.at(left.index()).arity() > 8 {
            return Some(None);
        }
        (1..self.at(left.index()).arity() + 1).find_map(|position| {
            let (a, b) = (self.deref(self.at(left.index() + position)), self.deref(self.at(right.index() + position)));
            (a != b).then(|| (a.is_atomic() || b.is_atomic()).then_some((a, b)))
        })
    }

    #[inline(never)]
    fn compare_deeply(&self, left: Cell, right: Cell) -> Ordering {
        self.first_difference::<true>(left, right, |left, right| self.compare_principals(left, right))
    }

    /// Whether the terms are the same, as by `==/2`.
    #[inline(always)]
    pub fn equal(&self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        left == right || (left.is_compound() && right.is_compound() && self.equal_compounds(left, right))
    }

    #[inline(never)]
    fn equal_compounds(&self, left: Cell, right: Cell) -> bool {
        let (left, right) = self.skip_equal_start(left, right);
        left == right
            || (left.is_compound() && self.first_difference::<true>(left, right, |_, _| Ordering::Less).is_eq())
    }

    /// Whether the terms are the same but for a renaming of variables, as by `=@=/2`.
    pub fn is_variant(&self, left: Cell, right: Cell) -> bool {
        let (mut forward, mut backward) = (FxHashMap::default(), FxHashMap::default());
        let mut attributes = vec![(left, right)];
        while let Some((left, right)) = attributes.pop() {
            let order = self.first_difference::<false>(left, right, |left, right| {
                let alike = left.is_var() && left.tag() == right.tag();
                if alike && left.is_attributed() && !forward.contains_key(&left) {
                    attributes.push((self.attributes(left), self.attributes(right)));
                }
                let renamed = alike
                    && *forward.entry(left).or_insert(right) == right
                    && *backward.entry(right).or_insert(left) == left;
                if renamed { Ordering::Equal } else { Ordering::Less }
            });
            if order.is_ne() {
                return false;
            }
        }
        true
    }

    /// Walks two terms in step. Where their principal functors differ, `order` decides.
    /// Unless `SKIP_SHARED`, it is also asked about a variable that stands in both terms.
    #[inline(always)]
    fn first_difference<const SKIP_SHARED: bool>(
        &self,
        mut left: Cell,
        mut right: Cell,
        mut order: impl FnMut(Cell, Cell) -> Ordering,
    ) -> Ordering {
        let mut visits = Visits::new();
        let mut pending: SmallVec<[(u32, u32, u32); 8]> = SmallVec::new();
        let (mut a, mut b, mut count) = (0, 0, 0);
        loop {
            (left, right) = (self.deref(left), self.deref(right));
            if left != right || !(SKIP_SHARED || left.is_atomic()) {
                let lists = left.tag() == tag::LIST && right.tag() == tag::LIST;
                let structs = left.tag() == tag::STRUCT && right.tag() == tag::STRUCT;
                if lists || (structs && self.at(left.index()) == self.at(right.index())) {
                    if visits.enter((left.index() as u32, right.index() as u32)) {
                        if count > 0 {
                            pending.push((a as u32, b as u32, count as u32));
                        }
                        (a, b) = (left.index() + usize::from(structs), right.index() + usize::from(structs));
                        count = if lists { 2 } else { self.at(left.index()).arity() };
                    }
                } else {
                    let order = order(left, right);
                    if order.is_ne() {
                        return order;
                    }
                }
            }
            if count == 0 {
                let Some(rest) = pending.pop() else { return Ordering::Equal };
                (a, b, count) = (rest.0 as usize, rest.1 as usize, rest.2 as usize);
            }
            (left, right) = (self.at(a), self.at(b));
            (a, b, count) = (a + 1, b + 1, count - 1);
        }
    }

    /// Orders two dereferenced terms whose principal functors differ.
    #[inline(always)]
    fn compare_principals(&self, left: Cell, right: Cell) -> Ordering {
        if left.tag() == tag::INT && right.tag() == tag::INT {
            (left.0 as i64).cmp(&(right.0 as i64))
        } else if left.kind() == right.kind() && (left.is_atom() || left.is_string()) {
            self.atoms.compare(Atom(left.id()), Atom(right.id()))
        } else {
            self.compare_mixed(left, right)
        }
    }

    fn compare_mixed(&self, left: Cell, right: Cell) -> Ordering {
        let rank = |view: View| match view {
            View::Var => 0,
            View::Int(_) | View::Big(_) | View::Ratio(_) | View::Float(_) => 1,
            View::String(_) => 2,
            View::Handle(..) => 3,
            View::Atom(_) => 4,
            View::Compound(_) => 5,
        };
        match (self.view(left), self.view(right)) {
            (View::Var, View::Var) => left.index().cmp(&right.index()),
            (View::Handle(..), View::Handle(..)) => left.as_handle().cmp(&right.as_handle()),
            (View::Compound(a), View::Compound(b)) => {
                a.arity.cmp(&b.arity).then_with(|| self.atoms.compare(a.name, b.name))
            }
            (View::Float(a), View::Float(b)) => b.is_nan().cmp(&a.is_nan()).then(a.total_cmp(&b)),
            (View::Int(a), View::Int(b)) => a.cmp(&b),
            (a, b) if rank(a) != rank(b) => rank(a).cmp(&rank(b)),
            _ => self.compare_numbers(left, right),
        }
    }

    /// A float comes before another number of the same value, and NaN before every number.
    fn compare_numbers(&self, left: Cell, right: Cell) -> Ordering {
        let by_value = self.as_number(left).zip(self.as_number(right)).and_then(|(left, right)| left.compare(&right));
        let (by_value, by_type) = (by_value.unwrap_or(Ordering::Equal), right.is_float().cmp(&left.is_float()));
        if self.floats_come_first { by_type.then(by_value) } else { by_value.then(by_type) }
    }
}

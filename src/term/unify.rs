//! Unification and its one-sided form.

use super::cell::{Cell, tag};
use super::heap::{Heap, OccursCheck};
use super::visits::Visits;

impl Heap {
    /// Unifies two terms as the flag `occurs_check` says. After a failure some bindings may remain, for backtracking
    /// to undo.
    #[inline(always)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        match self.occurs_check {
            OccursCheck::Off => self.unify_unchecked(left, right),
            check => self.unify_checked(left, right, check),
        }
    }

    #[inline(always)]
    pub fn unify_unchecked(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        self.unify_shallow(left, right).unwrap_or_else(|| self.unify_compounds(left, right))
    }

    #[inline(always)]
    pub fn unify_atomic(&mut self, term: Cell, constant: Cell) -> bool {
        let term = self.deref(term);
        term == constant
            || (term.is_var() && {
                self.bind(term, constant);
                true
            })
    }

    /// Settles every case but two distinct compounds of one tag.
    #[inline(always)]
    fn unify_shallow(&mut self, left: Cell, right: Cell) -> Option<bool> {
        if left == right {
            return Some(true);
        }
        let (var, value) = if left.is_var() {
            // The younger variable is bound to the older, and a plain one to an attributed one.
            let swap = right.is_var() && (left.tag(), right.index()) > (right.tag(), left.index());
            if swap { (right, left) } else { (left, right) }
        } else if right.is_var() {
            (right, left)
        } else {
            return (left.is_atomic() || left.tag() != right.tag()).then_some(false);
        };
        self.bind(var, value);
        Some(true)
    }

    /// Runs along the arguments while none needs a descent, which is all that most calls need.
    #[inline(never)]
    fn unify_compounds(&mut self, left: Cell, right: Cell) -> bool {
        let Some((a, b, count)) = self.argument_ranges(left, right) else { return false };
        // A search among records fails on most of them. Finding that first saves binding variables and undoing them.
        let clash = |(left, right): (&Cell, &Cell)| Cell(left.0 & right.0).is_atomic() && left != right;
        if count > 2 && self.slice(a, count).iter().zip(self.slice(b, count)).any(clash) {
            return false;
        }
        for done in 0..count {
            let (left, right) = (self.at(a + done), self.at(b + done));
            match self.unify_shallow(self.deref(left), self.deref(right)) {
                Some(true) => {}
                Some(false) => return false,
                None => return self.unify_ranges(a + done, b + done, count - done),
            }
        }
        true
    }

    /// Where the arguments of two compounds of one tag start, and how many there are, if their functors agree.
    #[inline(always)]
    fn argument_ranges(&self, left: Cell, right: Cell) -> Option<(usize, usize, usize)> {
        let (a, b) = (left.index(), right.index());
        if left.tag() == tag::STRUCT {
            (self.at(a) == self.at(b)).then(|| (a + 1, b + 1, self.at(a).arity()))
        } else {
            Some((a, b, 2))
        }
    }

    #[inline(never)]
    fn unify_ranges(&mut self, mut a: usize, mut b: usize, mut count: usize) -> bool {
        let mut visits = Visits::new();
        self.pending.clear();
        loop {
            while count == 0 {
                let Some(rest) = self.pending.pop() else { return true };
                (a, b, count) = rest;
            }
            let (left, right) = (self.deref(self.at(a)), self.deref(self.at(b)));
            (a, b, count) = (a + 1, b + 1, count - 1);
            match self.unify_shallow(left, right) {
                Some(true) => {}
                Some(false) => return false,
                None if visits.enter((left.index() as u32, right.index() as u32)) => {
                    let Some(inner) = self.argument_ranges(left, right) else { return false };
                    if count > 0 {
                        self.pending.push((a, b, count));
                    }
                    (a, b, count) = inner;
                }
                None => {}
            }
        }
    }

    /// Unifies two terms, or leaves no trace if they do not unify.
    pub fn unify_or_undo(&mut self, left: Cell, right: Cell) -> bool {
        let snapshot = self.snapshot();
        let unified = self.unify(left, right);
        if unified {
            self.commit(snapshot)
        } else {
            self.restore(snapshot)
        }
        unified
    }

    /// Whether two terms unify, leaving both as they are. `None` if that depends on an attributed variable.
    pub fn can_unify(&mut self, left: Cell, right: Cell) -> Option<bool> {
        let (snapshot, woken) = (self.snapshot(), self.woken.len());
        let unified = self.unify(left, right);
        let decided = !unified || self.woken.len() == woken;
        self.restore(snapshot);
        decided.then_some(unified)
    }

    /// Whether `general` can be made equal to `specific` by binding only its own variables. Binds nothing.
    pub fn subsumes(&mut self, general: Cell, specific: Cell) -> bool {
        let variables = self.variables(specific);
        let snapshot = self.snapshot();
        let subsumes = self.unify_unchecked(general, specific) && {
            let after = self.new_list(variables.iter().copied());
            variables.iter().all(|&var| self.deref(var).is_var()) && self.variables(after).len() == variables.len()
        };
        self.restore(snapshot);
        subsumes
    }
}

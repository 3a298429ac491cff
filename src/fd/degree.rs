//! The number of constraints on a variable, as SWI-Prolog counts them. It breaks ties under `ffc`, so it decides the
//! order of solutions; it has no effect on which solutions there are.
//!
//! A constraint is counted by the form in which it was written, and still counts once it is entailed. SWI-Prolog also
//! replaces some constraints as variables are fixed, and unifies variables that turn out equal, which adds up their
//! counts. `recount` catches up with that only when a count is needed, so other searches pay nothing for it.

use smallvec::SmallVec;

use super::agenda::flag;
use super::constraint::Constraint;
use super::propagators::{Function, Linear, Operation, Relation};
use super::{Int, Outcome, Scalar, Solver, Sum, Var};

type Vars = SmallVec<[Var; 4]>;

/// How a linear relation was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Each side is a variable or an integer.
    Bare,
    /// One side is, and the other applies one operator to two of them.
    Short,
    Long,
}

impl Constraint {
    /// The variables through which `recount` has to find it, even if they were fixed before it was posted.
    #[inline]
    pub(super) fn recounted_through(&self) -> Option<[Var; 2]> {
        match self {
            Self::Element(element) => Some([element.index; 2]),
            &Self::Function(Function { operation: Operation::Times, x, y, .. }) => Some([x, y]),
            _ => None,
        }
    }
}

impl Solver {
    /// The count as of the last `recount`.
    #[inline]
    pub fn degree(&self, var: Var) -> usize {
        self.store.slots[var.index()].degree.into()
    }

    /// Counts more constraints on a variable, or fewer if `by` is negative.
    #[inline]
    pub fn count(&mut self, var: Var, by: isize) {
        let domain = *self.store.domain(var);
        if domain.min == domain.max {
            return;
        }
        if var.0 < self.store.floor.vars {
            self.store.write(var, domain);
        }
        let degree = &mut self.store.slots[var.index()].degree;
        *degree = usize::from(*degree).saturating_add_signed(by).min(u16::MAX.into()) as u16;
    }

    #[inline(always)]
    pub fn count_terms(&mut self, sum: &Sum) {
        sum.terms.iter().for_each(|term| self.count(term.1, 1));
    }

    /// Posts and counts a linear relation. If it only says that two variables are equal, gives them instead.
    #[inline]
    pub fn require_linear(&mut self, mut sum: Sum, relation: Relation, form: Form) -> Outcome<Option<(Var, Var)>> {
        if relation == Relation::NotZero && form != Form::Long && self.post_differs(&sum, 0) {
            self.count_terms(&sum);
            return Ok(None);
        }
        sum.simplify(&self.store);
        let pair = if relation == Relation::Zero { sum.as_difference() } else { None };
        if form == Form::Long || (sum.terms.len() > 1 && (form == Form::Short || pair.is_none())) {
            self.count_terms(&sum);
        }
        if let (Form::Short, Relation::Zero, Some((factor, x, product))) = (form, relation, sum.as_multiple()) {
            let factor = self.constant(&factor)?;
            self.post_function(Operation::Times, factor, x, product)?;
        } else if pair.is_none() {
            let id = self.constraints.len();
            self.post_simplified(sum, relation, None)?;
            if form == Form::Long {
                self.note_long_form(id);
            }
        }
        Ok(pair)
    }

    /// Notes that a constraint, if there is one of this number, was written in the long form.
    pub(super) fn note_long_form(&mut self, id: usize) {
        if let Some(flags) = self.store.agenda.flags.get_mut(id) {
            *flags |= flag::LONG_FORM;
            if self.may_be_simpler(id as u32) {
                self.review(id as u32);
            }
        }
    }

    /// The variables of the plain relation that replaces a reified one whose truth is known. A side that is more than
    /// a variable has a variable of its own there.
    pub(super) fn imposed_on(sum: &Sum) -> impl Iterator<Item = Var> {
        let is_pair = matches!(sum.terms[..], [(Int::Small(a @ (1 | -1)), _), (Int::Small(b), _)] if b == -a);
        let terms = if is_pair { &sum.terms[..] } else { &[] };
        terms.iter().filter(|term| term.0.sign() != sum.constant.sign()).map(|term| term.1)
    }

    /// Brings the counts up to date, at a fixpoint.
    pub fn recount(&mut self) {
        while let Some(&var) = self.store.fixed.get(self.recounted) {
            self.recounted += 1;
            for at in 0..self.store.agenda.watchers[var.index()].len() {
                let id = self.store.agenda.watchers[var.index()][at].constraint;
                if !self.store.agenda.has(id, flag::DEAD | flag::UNIFIES) && self.may_be_simpler(id) {
                    self.review(id);
                }
            }
        }
    }

    /// A quick test that spares most constraints a review.
    #[inline]
    fn may_be_simpler(&self, id: u32) -> bool {
        let is_open = |var| self.store.domain(var).min != self.store.domain(var).max;
        match &self.constraints[id as usize] {
            Constraint::Linear(Linear { truth: Some(truth), .. }) if is_open(truth.var) => false,
            Constraint::Linear(Linear { truth: None, relation: Relation::AtMostZero, .. }) => false,
            Constraint::Linear(linear) => {
                // Search mostly fixes variables from the left, so the open ones are found sooner from the right.
                let mut open = linear.terms.iter().rev().filter(|term| is_open(term.1));
                let flags = self.store.agenda.flags[id as usize] & (flag::LONG_FORM | flag::REPLACED);
                open.nth(if flags == flag::LONG_FORM { 3 } else { 2 }).is_none()
            }
            Constraint::Differs(_) => true,
            Constraint::Element(element) => !is_open(element.index),
            Constraint::Function(function) => function.operation == Operation::Times,
            _ => false,
        }
    }

    fn review(&mut self, id: u32) {
        let replaced = if self.store.agenda.has(id, flag::REPLACED) { Vars::new() } else { self.replaced_on(id) };
        if !replaced.is_empty() {
            self.store.agenda.set(id, flag::REPLACED);
            for var in replaced {
                self.equals(var).into_iter().for_each(|var| self.count(var, 1));
            }
        }
        if let Some((x, y)) = self.unified_by(id) {
            let (with_x, with_y, degrees) = (self.equals(x), self.equals(y), [self.degree(x), self.degree(y)]);
            self.store.agenda.set(id, flag::UNIFIES);
            if !with_x.contains(&y) {
                with_x.into_iter().for_each(|var| self.count(var, degrees[1] as isize));
                with_y.into_iter().for_each(|var| self.count(var, degrees[0] as isize));
            }
        }
    }

    /// The variables of the simpler constraint, if any, that SWI-Prolog would now post in place of this one.
    fn replaced_on(&self, id: u32) -> Vars {
        let is_long = self.store.agenda.has(id, flag::LONG_FORM);
        match &self.constraints[id as usize] {
            Constraint::Differs(differs) if is_long => Vars::from_slice(&[differs.x, differs.y]),
            Constraint::Linear(linear @ Linear { truth: Some(truth), .. }) => match truth.value(&self.store) {
                Some(true) if linear.relation == Relation::Zero => Vars::new(),
                Some(_) => Self::imposed_on(&self.simplified(linear.sum())).collect(),
                None => Vars::new(),
            },
            Constraint::Linear(linear) if is_long && linear.relation != Relation::AtMostZero => {
                let Some((rest, open)) = linear.open_terms::<Int, 3>(&self.store) else { return Vars::new() };
                let open = open.into_iter().flatten();
                let is_simple = open.clone().all(|term| term.0.magnitude() == Int::ONE)
                    && (open.clone().count() == 2
                        || (rest.sign() == 0 && open.clone().map(|term| term.0.sign()).sum::<i64>().abs() == 1));
                open.filter(|_| is_simple).map(|term| term.1).collect()
            }
            _ => Vars::new(),
        }
    }

    /// The two variables, if all that is left of a constraint is that they are equal.
    fn unified_by(&self, id: u32) -> Option<(Var, Var)> {
        let store = &self.store;
        match &self.constraints[id as usize] {
            Constraint::Linear(linear @ Linear { relation: Relation::Zero, truth, .. })
                if truth.is_none_or(|truth| truth.value(store) == Some(true)) =>
            {
                let (rest, [Some(x), Some(y)]) = linear.open_terms::<Int, 2>(store)? else { return None };
                (rest.sign() == 0 && x.0 == y.0.negated()).then_some((x.1, y.1))
            }
            Constraint::Element(element) if store.is_fixed(element.index) => {
                Some((element.value, element.items[store.domain(element.index).min as usize - 1]))
            }
            &Constraint::Function(Function { operation: Operation::Times, x, y, result }) => {
                let is_one = |var| store.value(var) == Some(Int::ONE);
                if is_one(x) { Some((y, result)) } else { is_one(y).then_some((x, result)) }
            }
            _ => None,
        }
    }

    /// The variable and those that SWI-Prolog would have unified with it, up to a number that keeps this cheap.
    fn equals(&self, var: Var) -> Vars {
        const MOST: usize = 32;
        let (mut found, mut next) = (Vars::from_slice(&[var]), 0);
        while let Some(&var) = found.get(next).filter(|_| found.len() < MOST) {
            next += 1;
            let watches = self.store.agenda.watchers[var.index()].iter();
            let links = watches.map(|watch| watch.constraint).filter(|&id| self.store.agenda.has(id, flag::UNIFIES));
            for (x, y) in links.filter_map(|id| self.unified_by(id)).filter(|&(x, y)| x == var || y == var) {
                let other = if x == var { y } else { x };
                if !found.contains(&other) {
                    found.push(other);
                }
            }
        }
        found
    }
}

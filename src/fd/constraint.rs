//! The kinds of constraint, and what the solver asks of each.

use super::agenda::{Cost, Events, Exclusion, flag};
use super::bound::Bound;
use super::int::Int;
use super::propagator::{Propagator, Status};
use super::propagators::{
    Apart, Cardinality, Clause, Connected, Cumulative, Differs, Distinct, Element, Equals, Function, Linear, Member,
    Table, Tour, Tripwire,
};
use super::store::Store;
use super::{Outcome, Var};

macro_rules! constraints {
    ($($kind:ident($propagator:ty),)*) => {
        #[derive(Clone, Debug)]
        pub enum Constraint {
            $($kind($propagator),)*
        }

        impl Constraint {
            #[inline]
            pub(super) fn watches(&self, watch: impl FnMut(Var, Events)) {
                match self { $(Self::$kind(it) => it.watches(watch),)* }
            }

            pub(super) fn rename(&mut self, rename: impl FnMut(Var) -> Var) {
                match self { $(Self::$kind(it) => it.rename(rename),)* }
            }

            #[inline]
            pub(super) fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status> {
                match self { $(Self::$kind(it) => it.propagate::<N>(store),)* }
            }

            #[inline]
            pub(super) fn cost(&self) -> Option<Cost> {
                match self { $(Self::$kind(it) => it.cost(),)* }
            }

            fn machine_limit(&self) -> i64 {
                match self { $(Self::$kind(it) => it.machine_limit(),)* }
            }

            #[inline]
            pub(super) fn size(&self) -> usize {
                match self { $(Self::$kind(it) => it.size(),)* }
            }

            #[inline]
            pub(super) fn effort(&self) -> usize {
                match self { $(Self::$kind(it) => it.effort(),)* }
            }
        }
    };
}

constraints! {
    Differs(Differs),
    Apart(Apart),
    Linear(Linear),
    Equals(Equals),
    Member(Member),
    Clause(Clause),
    Function(Function),
    Distinct(Distinct),
    Element(Element),
    Table(Table),
    Cardinality(Cardinality),
    Cumulative(Cumulative),
    Connected(Connected),
    Tour(Tour),
    Tripwire(Tripwire),
}

impl Constraint {
    /// Runs a propagator that is not yet known to fit machine integers.
    #[inline(never)]
    pub(super) fn propagate_any_size(&mut self, id: u32, store: &mut Store) -> Outcome<Status> {
        if let Self::Linear(linear) = self
            && let Some(outcome) = linear.propagate_unbounded(store)
        {
            return outcome;
        }
        if matches!(self, Self::Element(_) | Self::Table(_)) {
            // These do no arithmetic, and so work on integers of any size as they are.
            store.agenda.set(id, flag::SMALL);
            return self.propagate::<i64>(store);
        }
        let (limit, mut fits) = (self.machine_limit(), true);
        self.watches(|var, _| fits &= store.domain(var).is_within(limit));
        if !fits {
            return self.propagate::<Int>(store);
        }
        store.agenda.set(id, flag::SMALL);
        self.propagate::<i64>(store)
    }

    /// Names what fixing each variable rules out.
    pub(super) fn exclusions(&self, constraint: u32, mut add: impl FnMut(Var, Exclusion)) {
        match self {
            &Self::Differs(Differs { x, y, offset }) => {
                add(y, Exclusion::Offset { constraint, other: x, offset });
                add(x, Exclusion::Offset { constraint, other: y, offset: -offset });
            }
            Self::Distinct(distinct) => {
                (0..)
                    .zip(&distinct.vars)
                    .for_each(|(position, &var)| add(var, Exclusion::Group { constraint, position }));
            }
            _ => {}
        }
    }

    /// Finds the entailments that propagation does not stop to notice.
    pub(super) fn is_entailed(&self, store: &Store) -> bool {
        match self {
            Self::Differs(differs) => differs.is_entailed(store),
            Self::Linear(linear) => linear.is_entailed(store),
            Self::Distinct(distinct) => distinct.is_entailed(store),
            _ => false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + 32 * self.size()
    }
}

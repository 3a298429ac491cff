//! What a propagator must provide.

use super::agenda::{Cost, Events};
use super::bound::Bound;
use super::store::Store;
use super::{Outcome, Var};

/// What a propagator says of itself after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It holds for all the values that are left.
    Entailed,
    /// Running it again would remove nothing.
    Stable,
    /// It must run again if it changed a domain.
    Again,
}

pub trait Propagator {
    /// Names each variable, with the changes that should wake the propagator.
    fn watches(&self, watch: impl FnMut(Var, Events));

    /// Replaces each variable.
    fn rename(&mut self, rename: impl FnMut(Var) -> Var);

    /// Removes values that are in no solution.
    fn propagate<N: Bound>(&mut self, store: &mut Store) -> Outcome<Status>;

    /// Its queue, or none if it works by exclusions alone.
    fn cost(&self) -> Option<Cost>;

    /// It may run on machine integers once every value has a magnitude below this.
    fn machine_limit(&self) -> i64 {
        1 << 30
    }

    /// The number of variables and values that it holds.
    fn size(&self) -> usize {
        3
    }

    /// The work that its last run took.
    fn effort(&self) -> usize {
        self.size()
    }
}

//! The state of the random number generator. The numbers come from is/2 and library(random).

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::arith::Random;
use crate::engine::Builtin;
use crate::error::Error;
use crate::term::{Cell, Heap, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "set_random(+Option)",
        "Restarts the random numbers from seed(Integer), seed(random) or a saved state(State).",
        |m| {
            let [option] = m.args();
            let compound = m.heap.as_compound(option).filter(|compound| compound.arity == 1);
            let compound = compound.ok_or_else(|| m.heap.expected("random_option", option))?;
            let value = m.heap.arg(compound, 0);
            let restart = |kind| as_state(&m.heap, value).ok_or_else(|| m.heap.expected(kind, value));
            m.arith.random = match m.heap.atoms.name(compound.name) {
                "seed" if m.heap.atom_name(value) == Some("random") => Random::unpredictable(&*m.host),
                "seed" => Random::from_state(restart("seed")?),
                "state" => Random::from_state(restart("state")?),
                _ => return Err(Error::domain("random_option", option)),
            };
            Ok(true)
        },
    ),
    Builtin::new("random_property(?Property)", "Property is state(State), which set_random/1 can return to.", |m| {
        let [property] = m.args();
        let state = m.heap.make(m.arith.random.state());
        let state = m.heap.new_named("state", &[state]);
        m.unify(property, state)
    }),
];

/// An integer as 64 bits. A larger one is folded, so that all its bits count.
fn as_state(heap: &Heap, cell: Cell) -> Option<u64> {
    match heap.view(cell) {
        View::Int(value) => Some(value as u64),
        View::Big(value) => Some(u64::try_from(value).unwrap_or_else(|_| FxBuildHasher.hash_one(value))),
        _ => None,
    }
}

//! The flags of library(clpfd).

use rustc_hash::FxHashSet;

use crate::engine::{Extension, Machine};
use crate::error::{Error, Result};
use crate::term::Cell;

#[derive(Clone, Default)]
pub struct Settings {
    /// The flag `clpfd_any_order`.
    pub is_order_free: bool,
    /// The flag `clpfd_monotonic`.
    pub is_monotonic: bool,
}

impl Extension for Settings {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// Under the flag `clpfd_monotonic`, refuses a program's expressions if a variable in them could still become a term.
#[inline]
pub(super) fn check_monotonic(m: &mut Machine, expressions: &[Cell]) -> Result<()> {
    if m.state::<Settings>().is_monotonic { refuse_bare_vars(m, expressions) } else { Ok(()) }
}

#[cold]
fn refuse_bare_vars(m: &Machine, expressions: &[Cell]) -> Result<()> {
    if m.heap.atoms.name(m.context_module()) == "clpfd" {
        return Ok(());
    }
    let (heap, mut pending, mut seen) = (&m.heap, expressions.to_vec(), FxHashSet::default());
    while let Some(term) = pending.pop().map(|term| heap.deref(term)) {
        if term.is_var() && heap.constraint(term).is_none() {
            let help = "the flag clpfd_monotonic is set: write a variable that has no domain as #(X)";
            return Err(Error::instantiation().at(term).with_help(help));
        }
        if let Some(compound) = heap.as_compound(term).filter(|_| seen.insert(term))
            && !matches!(heap.atoms.name(compound.name), "#" | "?" | "in" | "in_set" | "tuples_in")
        {
            pending.extend(heap.args(compound));
        }
    }
    Ok(())
}

//! Global variables. Their values live on the heap, so reading one copies nothing.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::atom::Atom;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Error, Result};

/// The heap's slot for each name.
#[derive(Default)]
struct Globals(IndexMap<Atom, usize, FxBuildHasher>);

impl Extension for Globals {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn bytes(&self) -> usize {
        self.0.len() * 48
    }
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "nb_setval(+Name, +Value)",
        "Sets a global variable to a copy of Value. Backtracking does not undo it.",
        |m| set_for_good(m, true),
    ),
    Builtin::new("nb_linkval(+Name, +Value)", "Like nb_setval/2, without copying Value.", |m| set_for_good(m, false)),
    Builtin::new("b_setval(+Name, +Value)", "Sets a global variable until backtracking.", |m| {
        let slot = slot(m)?;
        m.heap.assign_global(slot, m.arg(1));
        Ok(true)
    }),
    Builtin::new("nb_getval(+Name, -Value)", "Value is that of a global variable.", get),
    Builtin::new("b_getval(+Name, -Value)", "The same as nb_getval/2.", get),
    Builtin::new("nb_current(?Name, ?Value)", "Name is a global variable that has this Value.", |m| {
        let name = m.arg(0);
        let globals = &m.state::<Globals>().0;
        let found: Vec<(Atom, usize)> = match name.as_atom() {
            Some(name) => globals.get(&name).map(|&slot| (name, slot)).into_iter().collect(),
            None => globals.iter().map(|(&name, &slot)| (name, slot)).collect(),
        };
        m.each(found, |m, (name, slot)| {
            let Some(value) = m.heap.global(slot) else { return Ok(false) };
            Ok(m.unify(m.arg(0), name)? && m.unify(m.arg(1), value)?)
        })
    }),
    Builtin::new("nb_delete(+Name)", "Removes a global variable.", |m| {
        let slot = slot(m)?;
        m.heap.set_global(slot, None);
        Ok(true)
    }),
];

fn slot(m: &mut Machine) -> Result<usize> {
    let name = m.heap.atom(m.arg(0))?;
    let (globals, heap) = m.state_and_heap::<Globals>();
    Ok(globals.0.get(&name).copied().unwrap_or_else(|| {
        heap.atoms.pin(name);
        *globals.0.entry(name).or_insert(heap.new_global())
    }))
}

fn set_for_good(m: &mut Machine, copy: bool) -> Result<bool> {
    let (slot, value) = (slot(m)?, m.keep(m.arg(1), copy)?);
    m.heap.set_global(slot, Some(value));
    Ok(true)
}

fn get(m: &mut Machine) -> Result<bool> {
    let slot = slot(m)?;
    match m.heap.global(slot) {
        None => Err(Error::existence("variable", m.arg(0))),
        Some(value) => m.unify(m.arg(1), value),
    }
}

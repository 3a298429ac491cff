//! The values that variables had in earlier answers, which a query reaches by writing `$Name`.

use indexmap::IndexMap;

use crate::atom::Marks;
use crate::engine::{Extension, Machine};
use crate::source::Span;
use crate::syntax::Read;
use crate::term::{Cell, Stored};

/// A value of more cells than this is not kept.
const LARGEST: usize = 100_000;

#[derive(Clone, Default)]
struct Earlier(IndexMap<String, Stored>);

impl Extension for Earlier {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.0.values().for_each(|value| value.mark_atoms(marks));
    }
}

pub fn remember(m: &mut Machine, name: &str, value: Cell) {
    let value = m.heap.store(value);
    let earlier = &mut m.state::<Earlier>().0;
    if value.cells.len() <= LARGEST {
        earlier.insert(name.to_owned(), value);
    } else {
        earlier.swap_remove(name);
    }
}

/// Puts the earlier value in place of each `$Name` of a query that has just been read, and binds Name to it.
/// The error is where a name that has no such value is written.
pub fn recall(m: &mut Machine, read: &Read, text: &str) -> Result<(), Span> {
    let (mut pending, mut uses) = (vec![read.term], Vec::new());
    while let Some(term) = pending.pop() {
        let Some(parts) = m.heap.as_compound(term) else { continue };
        for position in 0..parts.arity {
            let argument = m.heap.arg(parts, position);
            let named = m.heap.args_named(argument, "$");
            match named.and_then(|[cell]| read.variables.iter().find(|variable| variable.cell == cell)) {
                Some(variable) => uses.push((parts.first + position, variable)),
                None => pending.push(argument),
            }
        }
    }
    for (address, variable) in uses {
        let (earlier, heap) = m.state_and_heap::<Earlier>();
        let value = heap.load(earlier.0.get(variable.name.of(text)).ok_or(variable.name)?);
        heap.unify(variable.cell, value);
        heap.set(address, variable.cell);
    }
    Ok(())
}

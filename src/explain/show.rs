//! A goal or a value as one short line, with the author's names for its variables.

use indexmap::IndexMap;

use super::places::shorten;
use crate::atom::{Atom, known};
use crate::engine::Machine;
use crate::syntax::{MAX_PRIORITY, WriteOptions, write_term};
use crate::term::{Cell, Heap};

/// The depths that are tried in turn, until the text fits.
const DEPTHS: [usize; 7] = [40, 16, 11, 8, 6, 4, 3];
/// More than can be seen in one line.
const CELLS_SEARCHED: usize = 2000;
/// Operators of this priority and above, such as `=` and `;`, have spaces around them.
const SPACED_PRIORITY: u16 = 700;
const SPACED_DEPTH: usize = 8;

/// `names` is a list of `Name = Variable`, of which the first to name a variable wins.
pub fn show_term(m: &Machine, term: Cell, module: Atom, names: Cell, width: usize) -> String {
    let variable_names = name_variables(&m.heap, term, names).into_iter().collect();
    let mut options =
        WriteOptions { module, spacing: true, variable_names, max_bytes: 8 * width, ..WriteOptions::writeq() };
    let mut text = String::new();
    for depth in DEPTHS {
        text.clear();
        options.max_depth = depth;
        if spaced(m, term, MAX_PRIORITY, SPACED_DEPTH, &mut options, &mut text).is_some()
            && text.chars().count() <= width
        {
            break;
        }
    }
    if text.is_empty() { "...".to_owned() } else { shorten(&text, width) }
}

/// A variable with no name is `_`, or `_A` and so on if it is there twice.
fn name_variables(heap: &Heap, term: Cell, names: Cell) -> IndexMap<Cell, String> {
    let (mut counts, mut cells, mut next) = (IndexMap::<Cell, usize>::new(), vec![term], 0);
    while let Some(cell) = cells.get(next).map(|&cell| heap.deref(cell)) {
        next += 1;
        match heap.as_compound(cell) {
            Some(compound) => cells.extend(heap.args(compound).iter().take(CELLS_SEARCHED - cells.len())),
            None if cell.is_var() => *counts.entry(cell).or_default() += 1,
            None => {}
        }
    }
    let mut named = IndexMap::new();
    for [name, variable] in heap.elements(names).filter_map(|pair| heap.args_of(pair, known::UNIFY)) {
        if let Some(name) = heap.atom_name(name).filter(|_| counts.shift_remove(&variable).is_some()) {
            named.insert(variable, name.to_owned());
        }
    }
    let mut letters = ('A'..='Z').map(|letter| format!("_{letter}")).chain((1..).map(|number| format!("_{number}")));
    for (variable, count) in counts {
        let name = if count == 1 { None } else { letters.find(|name| !named.values().any(|taken| taken == name)) };
        named.insert(variable, name.unwrap_or_else(|| "_".to_owned()));
    }
    named
}

/// Recurses at most `depth` deep. `None` if the text is too long.
fn spaced(
    m: &Machine,
    term: Cell,
    priority: u16,
    depth: usize,
    options: &mut WriteOptions,
    out: &mut String,
) -> Option<()> {
    let compound = m.heap.as_compound(term).filter(|_| depth > 0);
    let operator = compound.and_then(|compound| {
        let roles = m.ops.roles(options.module, compound.name);
        let role = [None, roles.prefix, roles.infix].get(compound.arity).copied().flatten();
        role.filter(|op| op.priority >= SPACED_PRIORITY).map(|op| (compound, op))
    });
    let Some((compound, op)) = operator else {
        let mut text = String::new();
        (options.priority, options.operand) = (priority, priority < MAX_PRIORITY);
        let outcome = write_term(&m.heap, &m.ops, term, options, &mut text);
        *out += &text;
        return outcome.ok();
    };
    let brackets = if op.priority > priority { ["(", ")"] } else { ["", ""] };
    *out += brackets[0];
    if compound.arity == 2 {
        spaced(m, m.heap.arg(compound, 0), op.left(), depth - 1, options, out)?;
        *out += if compound.name == known::COMMA { "" } else { " " };
    }
    *out += m.heap.atoms.name(compound.name);
    *out += " ";
    spaced(m, m.heap.arg(compound, compound.arity - 1), op.right(), depth - 1, options, out)?;
    *out += brackets[1];
    Some(())
}

//! Declaring operators and asking about them.

use crate::atom::{Atom, known};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::syntax::{MAX_PRIORITY, Op, OpKind};
use crate::term::{Cell, Heap};

/// A `|` that bound tighter than this could not be told from the one in a list.
const LOWEST_BAR_PRIORITY: u16 = 1001;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "op(+Priority, +Type, +Names)",
        "Makes a name, or each in a list, an operator of a Type such as xfx or fy. Priority 0 removes it.",
        |m| {
            let [priority, kind, names] = m.args();
            declare_operators(m, m.source_module, [priority, kind, names]).map(|()| true)
        },
    ),
    Builtin::new("current_op(?Priority, ?Type, ?Name)", "Name is an operator with this Priority and Type.", current_op),
];

pub fn priority(heap: &Heap, cell: Cell) -> Result<u16> {
    let priority = u16::try_from(heap.clamped_int(cell)?).ok().filter(|&priority| priority <= MAX_PRIORITY);
    priority.ok_or_else(|| Error::domain("operator_priority", cell).at(cell))
}

fn kind(heap: &Heap, cell: Cell) -> Result<OpKind> {
    OpKind::from_name(heap.atoms.name(heap.atom(cell)?)).ok_or_else(|| {
        Error::domain("operator_specifier", cell).at(cell).with_help("the types are xfx, xfy, yfx, fy, fx, xf and yf")
    })
}

/// Carries out `op/3` with these arguments, for `module` unless the names say otherwise.
pub(crate) fn declare_operators(m: &mut Machine, module: Atom, [level, specifier, written]: [Cell; 3]) -> Result<()> {
    let (kind, priority) = (kind(&m.heap, specifier)?, priority(&m.heap, level)?);
    let (owner, names) = m.heap.strip_module(written, module);
    if owner == known::SYSTEM && module != known::SYSTEM {
        return Err(Error::permission("redefine", "operator", written).with_message("system operators are protected"));
    }
    let names = if names.is_atom() && names != Cell::NIL { vec![names] } else { m.heap.list(names)? };
    for name in names {
        let (owner, name) = m.heap.strip_module(name, owner);
        match m.heap.atom(name)? {
            known::COMMA => return Err(Error::permission("modify", "operator", name)),
            known::BAR if !kind.is_infix() || (1..LOWEST_BAR_PRIORITY).contains(&priority) => {
                return Err(Error::permission("create", "operator", name));
            }
            name => m.ops.define(&mut m.heap.atoms, owner, priority, kind, name),
        }
    }
    Ok(())
}

fn current_op(m: &mut Machine) -> Result<bool> {
    let [level, specifier, name] = m.args();
    let (module, name) = m.heap.strip_module(name, m.source_module);
    let priority = (!level.is_var()).then(|| priority(&m.heap, level)).transpose()?;
    let kind = (!specifier.is_var()).then(|| kind(&m.heap, specifier)).transpose()?;
    let mut found: Vec<(Atom, Op)> = if name.is_var() {
        m.ops.visible(module).collect()
    } else {
        let name = m.heap.atom(name)?;
        m.ops.roles(module, name).iter().map(|op| (name, op)).collect()
    };
    found.retain(|(_, op)| priority.is_none_or(|wanted| wanted == op.priority) && kind.is_none_or(|k| k == op.kind));
    m.each(found, |m, (found, op)| {
        let [level, specifier, name] = m.args();
        let (_, name) = m.heap.strip_module(name, known::USER);
        Ok(m.unify(level, u32::from(op.priority))? && m.unify(specifier, op.kind.name())? && m.unify(name, found)?)
    })
}

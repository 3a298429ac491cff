//! Reading and changing the attributes of variables.

use smallvec::SmallVec;

use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("attvar(@Term)", "Term is a variable with attributes or constraints.", |m| {
        Ok(m.arg(0).is_attributed())
    }),
    Builtin::new("put_attr(+Var, +Module, +Value)", "Sets the attribute of Var for Module, until backtracking.", |m| {
        let [var, module, value] = m.args();
        m.heap.atom(module)?;
        m.db.expect_woken_goals();
        replace_attribute(m, unbound(var)?, module, Some(value))
    }),
    Builtin::new("get_attr(+Var, +Module, -Value)", "Value is the attribute of Var for Module.", |m| {
        let [var, module, value] = m.args();
        let found = attributes(&m.heap, var).find(|&[owner, _]| owner == module);
        found.map_or(Ok(false), |[_, found]| m.unify(value, found))
    }),
    Builtin::new("del_attr(+Var, +Module)", "Removes the attribute of Var for Module, if it has one.", |m| {
        let [var, module] = m.args();
        let name = m.heap.atom(module)?;
        if m.heap.atoms.name(name) == "clpfd" {
            m.heap.unconstrain(var);
        }
        Ok(!m.arg(0).is_attributed() || replace_attribute(m, m.arg(0), module, None)?)
    }),
    Builtin::new("get_attrs(+Var, -Attributes)", "Attributes is the chain att(Module, Value, More) of Var.", |m| {
        Ok(m.arg(0).is_attributed() && m.unify(m.arg(1), m.heap.attributes(m.arg(0)))?)
    }),
    Builtin::new("put_attrs(+Var, +Attributes)", "Replaces all the attributes of Var.", |m| {
        m.db.expect_woken_goals();
        m.heap.set_attributes(unbound(m.arg(0))?, m.heap.bound(m.arg(1))?);
        Ok(true)
    }),
    Builtin::new("del_attrs(+Var)", "Removes all the attributes of Var.", |m| {
        m.heap.unconstrain(m.arg(0));
        if m.arg(0).is_attributed() {
            m.heap.set_attributes(m.arg(0), Cell::NIL);
        }
        Ok(true)
    }),
    Builtin::new(
        "$new_attributed(-Before, +After)",
        "Before lists the variables that got attributes, newest first. More are added to After, if it is a list.",
        |m| {
            let before = m.heap.replace_new_attributed(m.arg(1));
            m.unify(m.arg(0), before)
        },
    ),
    Builtin::new(
        "term_attvars(+Term, -Variables)",
        "Variables are the attributed ones in Term and in their attributes.",
        |m| {
            let list = m.heap.new_list(m.heap.attributed_variables(m.arg(0)));
            m.unify(m.arg(1), list)
        },
    ),
];

fn unbound(var: Cell) -> Result<Cell> {
    if var.is_var() { Ok(var) } else { Err(Error::uninstantiation(var)) }
}

/// The module and value of each attribute.
fn attributes(heap: &Heap, var: Cell) -> impl Iterator<Item = [Cell; 2]> {
    let link = |chain| heap.args_of::<3>(chain, known::ATT);
    // put_attrs/2 can make a cyclic chain.
    std::iter::successors(link(heap.attributes(var)), move |&[.., more]| link(more))
        .take(4096)
        .map(|[module, value, _]| [module, value])
}

fn replace_attribute(m: &mut Machine, var: Cell, module: Cell, value: Option<Cell>) -> Result<bool> {
    let mut all: SmallVec<[[Cell; 2]; 4]> = attributes(&m.heap, var).collect();
    match (all.iter().position(|&[owner, _]| owner == module), value) {
        (Some(position), Some(value)) => all[position][1] = value,
        (Some(position), None) => _ = all.remove(position),
        (None, value) => all.extend(value.map(|value| [module, value])),
    }
    let chain = all
        .iter()
        .rev()
        .fold(Cell::NIL, |more, &[module, value]| m.heap.new_compound(known::ATT, &[module, value, more]));
    m.heap.set_attributes(var, chain);
    Ok(true)
}

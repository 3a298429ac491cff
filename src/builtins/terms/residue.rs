//! What is left of a computation on its variables, for `call_residue_vars/2` and `copy_term/3`.

use crate::engine::Builtin;
use crate::term::{Cell, tag};

pub(super) const BUILTINS: &[Builtin] = &[Builtin::new(
    "$attributed_since(+Mark, -Vars)",
    "Vars are the unbound attributed variables that are younger than the compound Mark.",
    |m| {
        let [mark, vars] = m.args();
        let younger = m.heap.compound(mark)?.first..m.heap.top();
        let found: Vec<Cell> = younger
            .map(|index| Cell::pointer(tag::ATTRIBUTED, index))
            .filter(|&var| m.heap.at(var.index()) == var)
            .collect();
        let found = m.heap.new_list(found);
        m.unify(vars, found)
    },
)];

//! What the checks of determinism in `prelude/system/control/determinism.pl` need to know.

use crate::builtins::database::declarations::indicator;
use crate::engine::Builtin;
use crate::error::Error;
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("deterministic(-Boolean)", "Boolean says whether the running clause has made no choicepoint.", |m| {
        m.unify(m.arg(0), m.is_caller_deterministic())
    }),
    Builtin::new("$calling_predicate(-Indicator)", "Indicator is that of the program's running predicate.", |m| {
        let Some((pred, _)) = m.calling_clause() else { return Ok(false) };
        m.unify(m.arg(0), &m.db.pred(pred).indicator())
    }),
    Builtin::new("$declare_det(:Predicate, -Head, -Indicator)", "Marks a predicate, which is to be wrapped.", |m| {
        let (module, name, arity) = indicator(&m.heap, m.arg(0), m.context_module())?;
        let id = m.db.intern(&mut m.heap.atoms, module, name, arity);
        if m.db.pred(id).is_tabled() {
            return Err(Error::permission("check_determinism_of", "tabled_procedure", m.db.pred(id).indicator()));
        }
        m.db.pred_mut(id).det = true;
        let head = if arity == 0 { Cell::atom(name) } else { m.heap.new_skeleton(name, arity) };
        let head = m.heap.qualify(module, head);
        Ok(m.unify(m.arg(1), head)? && m.unify(m.arg(2), &m.db.pred(id).indicator())?)
    }),
];

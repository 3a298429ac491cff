//! The builtins with which `prelude/explain/sandbox.pl` enters and leaves the engine's sandboxes.

use crate::engine::{Builtin, Stop};
use crate::error::Datum;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$sandbox_depth(-Depth)", "Depth is the number of sandboxes that are open.", |m| {
        m.unify(m.arg(0), m.sandbox_depth())
    }),
    Builtin::new("$enter_sandbox(+Budget)", "Budget is a number of inferences, or `unlimited`.", |m| {
        m.enter_sandbox(if m.arg(0).is_atom() { u64::MAX } else { m.heap.natural(m.arg(0))? as u64 });
        Ok(true)
    }),
    Builtin::new("$end_trial(-Stop)", "Stop is spent, interrupted, halted(Status), refused(Effect) or none.", |m| {
        let stop = match m.end_trial() {
            Some(Stop::Spent) => "spent".into(),
            Some(Stop::Interrupted) => "interrupted".into(),
            Some(Stop::Halted(status)) => Datum::Compound("halted", vec![i64::from(status).into()]),
            Some(Stop::Refused(id)) => {
                Datum::Compound("refused", vec![Datum::indicator(m.db.pred(id).name, m.db.pred(id).arity)])
            }
            None => "none".into(),
        };
        m.unify(m.arg(0), &stop)
    }),
    Builtin::new("$leave_sandboxes(+Depth)", "Undoes all changes made in the sandboxes beyond Depth.", |m| {
        m.leave_sandboxes(m.heap.natural(m.arg(0))?);
        Ok(true)
    }),
];

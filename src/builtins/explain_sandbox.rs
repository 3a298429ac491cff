//! Entering and leaving the sandbox in which goals are tried for an explanation.

use std::time::Duration;

use crate::engine::Builtin;
use crate::error::{Datum, Error};
use crate::explain::{Budget, Sandbox, Stop};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$enter_sandbox(+Budget)", "Budget is budget(Inferences, Milliseconds) or `unlimited`.", |m| {
        let budget = match m.heap.args_named(m.arg(0), "budget") {
            Some([inferences, time]) => Some(Budget {
                inferences: m.heap.natural(inferences)? as u64,
                time: Duration::from_millis(m.heap.natural(time)? as u64),
            }),
            None => None,
        };
        if Sandbox::enter(m, budget) { Ok(true) } else { Err(Error::ball("$aborted")) }
    }),
    Builtin::new("$leave_sandbox(-Stop)", "Undoes all changes. Stop is spent, interrupted, halted(N) or none.", |m| {
        let stop = match Sandbox::leave(m) {
            Some(Stop::Spent) => "spent".into(),
            Some(Stop::Interrupted) => "interrupted".into(),
            Some(Stop::Halted(status)) => Datum::Compound("halted", vec![i64::from(status).into()]),
            None => "none".into(),
        };
        m.unify(m.arg(0), &stop)
    }),
];

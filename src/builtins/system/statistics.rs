//! What the program has used so far: time, inferences and memory.

use std::time::Duration;

use super::time::stamp_of;
use crate::engine::{Builtin, Extension, Machine};
use crate::error::Error;
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[Builtin::new(
    "statistics(+Key, -Value)",
    "Value is a measure such as `cputime` (seconds), `runtime` or `walltime` ([Total, SinceLast] in ms) or `inferences`.",
    |m| {
        let [key, value] = m.args();
        let name = m.heap.atoms.name(m.heap.atom(key)?).to_owned();
        let measured = measure(m, &name).ok_or_else(|| Error::domain("statistics_key", key).at(key))?;
        m.unify(value, measured)
    },
)];

/// The last reading of each clock that reports the time since.
#[derive(Clone, Default)]
struct Readings {
    runtime: u64,
    system_time: u64,
    real_time: u64,
    walltime: u64,
}

impl Extension for Readings {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

fn measure(m: &mut Machine, key: &str) -> Option<Cell> {
    let millis = |time: Duration| u64::try_from(time.as_millis()).unwrap_or(u64::MAX);
    let (limit, used) = (m.limits.memory() as u64, m.memory_used() as u64);
    let (heap, trail) = (
        (m.heap.top() * size_of::<Cell>()) as u64,
        m.heap.bytes().saturating_sub(m.heap.top() * size_of::<Cell>()) as u64,
    );
    let frames = used.saturating_sub(heap + trail);
    let count = match key {
        "cputime" | "process_cputime" | "thread_cputime" => return Some(m.heap.make(m.host.cpu_time().as_secs_f64())),
        "epoch" | "process_epoch" => return Some(m.heap.make(stamp_of(m.limits.started))),
        "runtime" => return lap(m, millis(m.host.cpu_time()), |last| &mut last.runtime),
        "system_time" => return lap(m, millis(m.host.usage().system_time), |last| &mut last.system_time),
        "real_time" => return lap(m, stamp_of(m.host.now()) as u64, |last| &mut last.real_time),
        "walltime" => {
            return lap(m, millis(m.host.now().duration_since(m.limits.started).unwrap_or_default()), |last| {
                &mut last.walltime
            });
        }
        "memory" | "core" => return list(m, &[m.host.usage().peak_bytes, 0]),
        "program" | "program_space" => return list(m, &[m.db.bytes() as u64, 0]),
        "global_stack" => return list(m, &[heap, limit.saturating_sub(used)]),
        "local_stack" => return list(m, &[frames, limit.saturating_sub(used)]),
        "stacks" => return list(m, &[heap, frames]),
        "garbage_collection" => {
            return list(
                m,
                &[
                    m.limits.collections,
                    m.limits.collected,
                    millis(m.limits.collection_time),
                    limit.saturating_sub(used),
                ],
            );
        }
        "inferences" => m.inferences(),
        "stack" => used,
        "table_space_used" => crate::builtins::tabling::space_used(m) as u64,
        "stack_limit" | "globallimit" | "locallimit" | "traillimit" => limit,
        "global" | "globalused" => heap,
        "local" | "localused" => frames,
        "trail" | "trailused" => trail,
        "heapused" => m.db.bytes() as u64,
        "atoms" => m.heap.atoms.all().count() as u64,
        "atom_space" => m.heap.atoms.bytes() as u64,
        "predicates" => m.db.preds().count() as u64,
        "modules" => m.db.modules.len() as u64,
        "collections" => m.limits.collections,
        "collected" => m.limits.collected,
        "threads" => 1,
        _ => return None,
    };
    Some(m.heap.make(count))
}

/// `[Now, SinceLast]`.
fn lap(m: &mut Machine, now: u64, last: fn(&mut Readings) -> &mut u64) -> Option<Cell> {
    let before = std::mem::replace(last(m.state()), now);
    list(m, &[now, now.saturating_sub(before)])
}

fn list(m: &mut Machine, counts: &[u64]) -> Option<Cell> {
    Some(m.heap.map_to_list(counts, |heap, &count| heap.make(count)))
}

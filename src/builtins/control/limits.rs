//! What the limits on a goal's time, inferences and depth need from the engine.
//!
//! A limit on inferences or depth holds while its goal runs. It is lifted at each answer and set again on backtracking.

use std::time::Duration;

use crate::atom::known;
use crate::engine::{Builtin, Gauge, Machine, Scope};
use crate::error::{Error, Result};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$set_alarm(+Seconds, -Id)",
        "Throws time_limit_exceeded after Seconds, or at once if that is not above 0.",
        |m| {
            let seconds = m.heap.number(m.arg(0))?.to_f64();
            if seconds.is_nan() || seconds <= 0.0 {
                return Err(Error::ball("time_limit_exceeded"));
            }
            let id = m.inferences();
            m.limits.alarms.push((id, m.host.uptime() + Duration::from_secs_f64(seconds.min(1e9))));
            m.unify(m.arg(1), id)
        },
    ),
    Builtin::new("$remove_alarm(+Id)", "Cancels an alarm.", |m| {
        let id = m.heap.int(m.arg(0))? as u64;
        m.limits.alarms.retain(|alarm| alarm.0 != id);
        Ok(true)
    }),
    Builtin::new("$limit_inferences(+Limit, -Height)", "Stops what follows after Limit more inferences.", |m| {
        let (limit, height) = (m.heap.natural(m.arg(0))?, m.choice_height());
        m.on_backtrack(move |m| {
            lift(m, height);
            Ok(false)
        });
        limit_inferences(m, limit, height);
        m.unify(m.arg(1), height)
    }),
    Builtin::new(
        "$lift_inference_limit(+Limit, +Height, -Result)",
        "Result is ! if no choice is left, or true.",
        |m| {
            let (limit, height) = (m.heap.natural(m.arg(0))?, m.heap.natural(m.arg(1))?);
            let is_last = lift(m, height) && leave(m, height, move |m| limit_inferences(m, limit, height));
            m.unify(m.arg(2), if is_last { known::CUT } else { known::TRUE })
        },
    ),
    Builtin::new(
        "$limit_depth(+Limit, -Height)",
        "Fails calls below Limit. If that makes the goal fail, succeeds again with the Height `exceeded`.",
        |m| {
            let (limit, height) = (depth_limit(m)?, m.choice_height());
            m.on_backtrack(move |m| {
                let is_exceeded = lift_depth(m, height).is_some_and(|gauge| gauge.deepest > gauge.limit);
                Ok(is_exceeded && m.unify(m.arg(1), "exceeded")?)
            });
            limit_depth(m, limit, height);
            m.unify(m.arg(1), height)
        },
    ),
    Builtin::new("$lift_depth_limit(+Limit, +Height, -Depth)", "Depth is the greatest since the last answer.", |m| {
        let (limit, height) = (depth_limit(m)?, m.heap.natural(m.arg(1))?);
        let gauge = lift_depth(m, height);
        if gauge.is_some() {
            leave(m, height, move |m| limit_depth(m, limit, height));
        }
        m.unify(m.arg(2), gauge.map_or(1, |gauge| gauge.deepest.max(1)))
    }),
    Builtin::new(
        "$begin_shield(+Part)",
        "Starts a `setup` or a `cleanup`, which interrupts and limits wait for.",
        |m| {
            m.begin_shield(m.heap.atom_name(m.arg(0)) == Some("cleanup"));
            Ok(true)
        },
    ),
    Builtin::new("$end_scope", "Ends what '$begin_shield'/1 or '$begin_capture'/2 began.", |m| {
        m.end_scope();
        Ok(true)
    }),
];

/// Lifts the limit that was set at this height. False if a `shift/1` has done so already.
fn lift(m: &mut Machine, height: usize) -> bool {
    let scope = m.take_scope(|scope| scope.height == height && !scope.is_opaque);
    scope.map(|scope| (scope.undo)(m, scope.value)).is_some()
}

/// Says whether the goal has left no choicepoint. If it has one, backtracking runs `limit_again` first.
fn leave(m: &mut Machine, height: usize, limit_again: impl FnOnce(&mut Machine) + 'static) -> bool {
    let is_last = m.choice_height() == height + 1;
    if is_last {
        m.cut_to(height);
    } else {
        m.on_backtrack(|m| {
            limit_again(m);
            Ok(false)
        });
    }
    is_last
}

fn limit_inferences(m: &mut Machine, limit: usize, height: usize) {
    /// Calling the goal and lifting the limit take inferences too.
    const OVERHEAD: u64 = 3;
    let outer = m.limits.inference_limit();
    m.set_inference_limit(m.inferences().saturating_add(limit as u64 + OVERHEAD).min(outer));
    m.begin_scope(Scope { height, is_opaque: false, undo: |m, outer| _ = m.set_inference_limit(outer), value: outer });
}

fn depth_limit(m: &Machine) -> Result<u32> {
    Ok(m.heap.clamped_int(m.arg(0))?.clamp(0, i32::MAX.into()) as u32)
}

fn limit_depth(m: &mut Machine, limit: u32, height: usize) {
    /// No gauge has this limit.
    const NONE: u64 = u64::MAX;
    let value = m.count_depth(limit).map_or(NONE, |outer| u64::from(outer.limit) << 32 | u64::from(outer.deepest));
    let undo = |m: &mut Machine, outer: u64| {
        m.replace_gauge((outer != NONE).then_some(Gauge { limit: (outer >> 32) as u32, deepest: outer as u32 }));
    };
    m.begin_scope(Scope { height, is_opaque: false, undo, value });
}

/// Like `lift`, and gives the gauge.
fn lift_depth(m: &mut Machine, height: usize) -> Option<Gauge> {
    let gauge = m.replace_gauge(None);
    m.replace_gauge(gauge);
    gauge.filter(|_| lift(m, height))
}

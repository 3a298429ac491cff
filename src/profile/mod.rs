//! The profiler's builtins. The engine counts and samples; `report` turns that into tables and advice.

mod report;

use crate::engine::{Builtin, Machine};
use crate::error::Result;
use crate::stream::Streams;

/// How many predicates a report lists, unless it is asked for another number.
pub const USUAL_ROWS: usize = 20;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("$start_profile", "Starts a profile. Fails if one is being taken.", |m| Ok(m.start_profile())),
    Builtin::new("$finish_profile(?Rows)", "Ends the profile and reports on standard error.", |m| {
        let rows = if m.arg(0).is_var() { USUAL_ROWS } else { m.heap.natural(m.arg(0))? };
        finish(m, rows).map(|()| true)
    }),
];

/// Ends the profile, if there is one, and reports on standard error.
pub fn finish(m: &mut Machine, rows: usize) -> Result<()> {
    let Some(profile) = m.finish_profile() else { return Ok(()) };
    let text = report::render(m, &profile, rows);
    let is_mid_line = m.streams.settings_mut(Streams::ERROR)?.1.column > 0;
    Ok(m.streams.write(Streams::ERROR, &format!("{}{text}", if is_mid_line { "\n" } else { "" }))?)
}

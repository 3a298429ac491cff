//! `--check`: loads the files without running them, and reports their mistakes as text or as JSON.

use super::options::Options;
use super::{FAILED, run_goal};
use crate::diagnostics::Reports;
use crate::engine::Machine;
use crate::error::{Datum, Result};
use crate::load::check::{Checking, finish_check};
use crate::stream::Streams;

/// Says whether nothing was found.
pub fn run(m: &mut Machine, options: &Options) -> Result<bool> {
    m.state::<Checking>().is_on = true;
    m.state::<Reports>().gathered = options.style.is_json.then(Vec::new);
    let loaded = options.files.iter().try_for_each(|file| {
        let goal = m.heap.make(&Datum::Compound("$load_as_tested", vec![file.clone().into()]));
        run_goal(m, goal, None, FAILED)
    });
    let checked = loaded.and_then(|()| finish_check(m).into_iter().try_for_each(|mistake| m.report(mistake)));
    for finding in m.state::<Reports>().gathered.take().unwrap_or_default() {
        m.streams.write(Streams::OUTPUT, &format!("{}\n", finding.summary(&m.sources).to_json()))?;
    }
    let reports = m.state::<Reports>();
    checked.map(|()| reports.errors + reports.warnings == 0)
}

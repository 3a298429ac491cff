//! What happens now and then while a goal runs: signals are obeyed, buffered output is written,
//! and a slow query gets a status line.

use std::time::Duration;

use super::colour;
use crate::builtins::system::file_names::remove_temporary_files;
use crate::builtins::system::process::HaltsOnInterrupt;
use crate::engine::{Extension, Machine};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::host::real::{self, System};
use crate::query::Effort;
use crate::stream::{Streams, WhenFull};

const INTERVAL: Duration = Duration::from_millis(100);

/// A query has no status line until it has run this long.
const QUIET_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Progress {
    last_report: Option<Duration>,
    watch: Option<Watch>,
}

/// The search for one answer.
#[derive(Clone, Copy)]
struct Watch {
    start: Duration,
    effort: Effort,
    columns: usize,
}

impl Extension for Progress {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

pub fn install(m: &mut Machine) {
    m.limits.on_poll = Some(|m| {
        report(m);
        obey_signal(m)
    });
}

/// Ends the program, with its output written, if a signal has asked for that.
pub fn obey_signal(m: &mut Machine) -> Result<()> {
    let Some(signal) = real::pending_ending() else { return Ok(()) };
    m.streams.secure_output();
    if m.state::<HaltsOnInterrupt>().0 && real::take_interrupt() {
        return Err(Error::halt(1));
    }
    remove_temporary_files(m);
    real::end_by(signal);
    Ok(())
}

/// Runs `search` with a status line of at most `columns`.
pub fn watching<T>(m: &mut Machine, columns: usize, search: impl FnOnce(&mut Machine) -> T) -> T {
    let watch = Watch { start: System.uptime(), effort: Effort::begin(m), columns };
    m.state::<Progress>().watch = Some(watch).filter(|_| m.host.terminal_takes_escapes());
    let outcome = search(m);
    m.state::<Progress>().watch = None;
    m.streams.console.erase_status();
    outcome
}

fn report(m: &mut Machine) {
    let (now, progress) = (System.uptime(), m.state::<Progress>());
    if now - *progress.last_report.get_or_insert(now) < INTERVAL {
        return;
    }
    progress.last_report = Some(now);
    let watch = progress.watch.filter(|watch| now - watch.start >= QUIET_TIME);
    // A failure is remembered by the stream, and the program meets it at its next write or at exit.
    let _ = m.streams.flush_or(Streams::OUTPUT, WhenFull::Pause);
    if let Some(watch) = watch {
        let seconds = (now - watch.start).as_secs_f64();
        let mut status = format!("% {seconds:.1} s, {}; Ctrl-C stops", watch.effort.text(m));
        if m.solver_as_is().is_stuck_in_order {
            // In front, where a narrow terminal does not cut it off.
            status.insert_str(2, "any_order may be faster: ");
        }
        status.truncate(watch.columns.saturating_sub(1));
        let status = colour::paint(m.streams.shows_colour(Streams::ERROR), colour::DIM, &status);
        m.streams.console.show_status(&status);
    }
}

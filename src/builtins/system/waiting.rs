//! Waiting for something outside, such as a process, a lock or the clock.

use std::time::Duration;

use crate::engine::Machine;
use crate::error::Result;

/// Tries `attempt` until it gives something or `seconds` have passed. Interrupts and limits end the wait too.
pub fn wait_until<T>(
    m: &mut Machine,
    seconds: f64,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (start, mut nap) = (m.host.uptime(), 0.0002_f64);
    loop {
        let (found, left) = (attempt()?, seconds - m.host.uptime().saturating_sub(start).as_secs_f64());
        m.poll()?;
        if found.is_some() || left <= 0.0 || left.is_nan() {
            return Ok(found);
        }
        m.host.sleep(Duration::from_secs_f64(left.min(nap)), Duration::from_secs_f64(left.clamp(1e-6, 1e9)));
        nap = (nap * 2.0).min(0.01);
    }
}

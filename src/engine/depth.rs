//! Counts how deep calls go, while `call_with_depth_limit/3` asks for that.

use super::Machine;
use super::frame::unpack_continuation;

/// The limit on depth, and the greatest depth that a call has had or was refused at.
#[derive(Clone, Copy)]
pub struct Gauge {
    pub limit: u32,
    pub deepest: u32,
}

#[derive(Default)]
pub(super) struct Depth {
    pub gauge: Option<Gauge>,
    /// The level of each frame, by its index.
    levels: Vec<u32>,
    /// The `call/N` that is being entered is written in a clause, so its goal takes its place on the same level.
    pub is_call_written: bool,
}

impl Depth {
    /// Puts the frame `callee` some levels below `caller`. False if that is past the limit.
    pub fn descend(&mut self, caller: usize, callee: usize, levels: u32) -> bool {
        let Some(gauge) = &mut self.gauge else { return true };
        let level = self.levels.get(caller).map_or(levels, |level| level.saturating_add(levels));
        gauge.deepest = gauge.deepest.max(level);
        let is_allowed = level <= gauge.limit;
        self.set_level(callee, level);
        is_allowed
    }

    fn set_level(&mut self, frame: usize, level: u32) {
        if self.levels.len() <= frame {
            self.levels.resize(frame + 64, 0);
        }
        self.levels[frame] = level;
    }
}

impl Machine {
    /// Counts depth from the clause that called the running builtin, and returns the gauge that was in use.
    pub fn count_depth(&mut self, limit: u32) -> Option<Gauge> {
        self.control.depth.set_level(unpack_continuation(self.stack[self.control.frame]).0, 0);
        self.replace_gauge(Some(Gauge { limit, deepest: 0 }))
    }

    pub fn replace_gauge(&mut self, gauge: Option<Gauge>) -> Option<Gauge> {
        std::mem::replace(&mut self.control.depth.gauge, gauge)
    }
}

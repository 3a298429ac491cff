//! Limits on memory, time and inferences, and interrupts. The solve loop stops for them every so many calls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use super::choice::Choice;
use super::{Machine, Pause, Scope, Stop};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap, LARGE_BYTES, can_allocate};

/// With 32 bits, as in a browser, everything must fit in 4 GiB, and vectors that grow leave gaps behind.
const IS_NARROW: bool = usize::BITS == 32;
pub const DEFAULT_MEMORY_LIMIT: usize = if IS_NARROW { 256 << 20 } else { 1 << 30 };
/// Heap indices are kept in 32 bits, and the heap may reach twice the limit before it is collected.
const GREATEST_MEMORY_LIMIT: usize = if IS_NARROW { DEFAULT_MEMORY_LIMIT } else { 14 << 30 };
const LEAST_MEMORY_LIMIT: usize = 1 << 18;
const CALLS_PER_POLL: u64 = 1024;
/// How much garbage is made before collecting it is worth a start.
const LEAST_GROWTH: usize = 2 << 20;
/// A setup or a cleanup may keep an interrupt or a limit waiting until both this time and these polls have passed.
const LONGEST_SHIELD: (Duration, u32) = (Duration::from_millis(50), 64);

pub struct Limits {
    memory: usize,
    /// Setting it makes the running query throw `'$aborted'`.
    pub interrupt: Arc<AtomicBool>,
    /// The deadlines of `call_with_time_limit/2`, by id, in the host's uptime.
    pub alarms: Vec<(u64, Duration)>,
    /// The inference count at which the query pauses.
    pub(super) pause_at: u64,
    /// Why it is about to.
    pub(super) pause: Option<Pause>,
    /// The inference count at which `inference_limit_exceeded` is thrown.
    inference_limit: u64,
    /// The setups and cleanups that are running, and the cleanups about to. Interrupts and limits wait for them.
    shields: u32,
    pub(super) cleanups_due: u64,
    /// Since when one has waited, and for how many polls.
    waiting: Option<(Duration, u32)>,
    /// Called at each poll, for progress reports and signals.
    pub on_poll: Option<fn(&mut Machine) -> Result<()>>,
    /// Collect after every so many calls, to test the collector.
    pub forced_collection: Option<u64>,
    /// The inference count at which the next of those is due.
    next_forced: u64,
    pub collections: u64,
    /// The bytes that collections have freed, and the time they took.
    pub collected: u64,
    pub collection_time: Duration,
    pub started: SystemTime,
    /// What the inference count will be when the fuel runs out.
    fuel_end: u64,
    /// Sizes, in bytes, of the stacks and of the constant table at which they are next collected.
    next_collection: usize,
    next_atom_sweep: usize,
    /// The size of the extensions at the last collection.
    extensions_then: usize,
    /// The size up to which the database is known to have room.
    database_granted: usize,
    /// The limit was passed: once the stacks have unwound to this size, they are collected to give memory back.
    give_back_below: usize,
    /// The memory limit was hit, and what was used has not been given back yet.
    pub(super) is_recovering: bool,
}

impl Limits {
    pub(super) fn new(started: SystemTime) -> Self {
        Self {
            memory: DEFAULT_MEMORY_LIMIT,
            interrupt: Arc::default(),
            alarms: Vec::new(),
            pause_at: u64::MAX,
            pause: None,
            inference_limit: u64::MAX,
            shields: 0,
            cleanups_due: 0,
            waiting: None,
            on_poll: None,
            forced_collection: None,
            next_forced: 0,
            collections: 0,
            collected: 0,
            collection_time: Duration::ZERO,
            started,
            fuel_end: 1,
            next_collection: LEAST_GROWTH,
            next_atom_sweep: LEAST_GROWTH,
            extensions_then: 0,
            database_granted: LARGE_BYTES,
            give_back_below: 0,
            is_recovering: false,
        }
    }

    pub fn memory(&self) -> usize {
        self.memory
    }

    pub fn inference_limit(&self) -> u64 {
        self.inference_limit
    }

    /// The limit for clauses, which a small memory limit does not lower.
    pub fn database(&self) -> usize {
        self.memory.max(DEFAULT_MEMORY_LIMIT)
    }

    #[inline(always)]
    pub(super) fn is_collection_due(&self, heap: &Heap) -> bool {
        heap.top() * size_of::<Cell>() > self.next_collection
            || heap.atoms.bytes() > self.next_atom_sweep
            || heap.is_exhausted
    }
}

impl Machine {
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.limits.memory = bytes.clamp(LEAST_MEMORY_LIMIT, GREATEST_MEMORY_LIMIT);
        self.arith.max_bytes = self.limits.memory;
    }

    /// The number of calls and retries so far.
    pub fn inferences(&self) -> u64 {
        self.limits.fuel_end - u64::from(self.control.fuel)
    }

    /// Sets the inference count at which the running goal is stopped, and returns the one before.
    pub fn set_inference_limit(&mut self, limit: u64) -> u64 {
        if limit < self.limits.fuel_end {
            self.set_fuel(limit.saturating_sub(self.inferences()).max(1));
        }
        std::mem::replace(&mut self.limits.inference_limit, limit)
    }

    /// Collects the heap at the next call.
    pub fn request_collection(&mut self) {
        self.limits.next_collection = 0;
        self.poll_soon();
    }

    /// Collects the constants too, which takes a look at every clause.
    pub fn request_atom_collection(&mut self) {
        self.limits.next_atom_sweep = 0;
        self.request_collection();
    }

    #[inline]
    pub(super) fn poll_soon(&mut self) {
        self.set_fuel(1);
    }

    fn set_fuel(&mut self, calls: u64) {
        self.limits.fuel_end = self.inferences() + calls;
        self.control.fuel = calls as u32;
    }

    /// Counts work that a builtin has done as so many inferences.
    #[inline]
    pub(super) fn add_inferences(&mut self, count: u64) {
        let spent = count.min(u64::from(self.control.fuel.saturating_sub(1)));
        self.control.fuel -= spent as u32;
        self.limits.fuel_end += count - spent;
    }

    /// Counts a retry as an inference. Nothing can be collected here, so that is left to the next call.
    #[inline(always)]
    pub(super) fn tick(&mut self) -> Result<()> {
        if self.control.fuel > 1 {
            self.control.fuel -= 1;
            return Ok(());
        }
        self.tick_without_fuel()
    }

    #[inline(never)]
    fn tick_without_fuel(&mut self) -> Result<()> {
        self.limits.fuel_end += 1;
        if self.limits.forced_collection.is_none() && !self.is_diverting() && !self.is_upkeep_due() {
            self.fill_up();
        } else if !self.limits.fuel_end.is_multiple_of(64) {
            return Ok(());
        }
        self.poll()
    }

    /// Raises an interrupt, or a time or inference limit, that is due. Long builtins call it now and then.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(report) = self.limits.on_poll {
            report(self)?;
        }
        let (inferences, limits) = (self.inferences(), &mut self.limits);
        let is_interrupted = limits.interrupt.load(Ordering::Relaxed);
        let now = (!limits.alarms.is_empty()).then(|| self.host.uptime());
        if inferences >= limits.pause_at {
            limits.pause = Some(Pause::Fuel);
        }
        let alarm = limits.alarms.iter().position(|&(_, deadline)| Some(deadline) <= now);
        let spent = self.sandboxes.last_mut().filter(|sandbox| sandbox.is_spent(inferences));
        let is_due = is_interrupted || spent.is_some() || alarm.is_some() || inferences >= limits.inference_limit;
        if is_due && (limits.shields > 0 || limits.cleanups_due > 0) {
            let (since, polls) = limits.waiting.get_or_insert_with(|| (self.host.uptime(), 0));
            *polls += 1;
            if self.host.uptime().saturating_sub(*since) < LONGEST_SHIELD.0 || *polls < LONGEST_SHIELD.1 {
                self.poll_soon();
                return Ok(());
            }
        }
        limits.waiting = None;
        if is_interrupted {
            limits.interrupt.store(false, Ordering::Relaxed);
            self.note_stop(Stop::Interrupted);
            Err(Error::aborted())
        } else if let Some(sandbox) = spent {
            sandbox.begin_grace(inferences);
            self.note_stop(Stop::Spent);
            Err(Error::aborted())
        } else if let Some(alarm) = alarm {
            limits.alarms.remove(alarm);
            Err(Error::ball("time_limit_exceeded"))
        } else if is_due {
            limits.inference_limit = u64::MAX;
            Err(Error::ball("inference_limit_exceeded"))
        } else {
            Ok(())
        }
    }

    /// Starts a setup or a cleanup, which interrupts and limits wait for.
    pub fn begin_shield(&mut self, is_cleanup: bool) {
        let later_cleanups = std::mem::take(&mut self.limits.cleanups_due).saturating_sub(is_cleanup.into());
        self.limits.shields += 1;
        let undo = |m: &mut Self, later_cleanups| {
            (m.limits.shields, m.limits.cleanups_due) = (m.limits.shields - 1, later_cleanups);
            if m.limits.waiting.is_some() {
                m.poll_soon();
            }
        };
        self.begin_scope(Scope { height: self.choice_height(), is_opaque: true, undo, value: later_cleanups });
    }

    /// The check on entry to a predicate, when the fuel has run out.
    pub(super) fn refuel(&mut self) -> Result<()> {
        self.fill_up();
        self.sample_at_poll();
        self.poll()?;
        if let Some(calls) = self.limits.forced_collection.filter(|_| self.inferences() >= self.limits.next_forced) {
            return self.force_collection(calls);
        }
        if self.is_upkeep_due() {
            self.collect_and_check(self.heap.atoms.bytes() > self.limits.next_atom_sweep || self.limits.is_recovering)?;
        }
        if self.is_diverting() {
            self.divert();
        }
        Ok(())
    }

    fn fill_up(&mut self) {
        let budget_end = self.sandboxes.last().map_or(u64::MAX, |sandbox| sandbox.last_inference);
        let to_limit = self
            .limits
            .inference_limit
            .min(budget_end)
            .min(self.limits.pause_at)
            .saturating_sub(self.inferences())
            .max(1);
        self.set_fuel(self.limits.forced_collection.unwrap_or(CALLS_PER_POLL).min(to_limit));
    }

    /// Whether the heap, the constants or the code are due to be collected.
    fn is_upkeep_due(&self) -> bool {
        let (limits, stacks) = (&self.limits, self.stack_bytes());
        // What records and tables have given back since is no room for garbage.
        let most = limits.next_collection.saturating_sub(limits.extensions_then.saturating_sub(self.extension_bytes()));
        limits.is_recovering
            || self.db.code.retired.count() > 4096 + 2 * self.db.code.retired_in_use + stacks / 256
            || self.heap.atoms.bytes() > limits.next_atom_sweep
            || !(limits.give_back_below..=most).contains(&stacks)
    }

    /// Collections come less often as they cost more, so that large and long programs can be tested too.
    #[cold]
    fn force_collection(&mut self, calls: u64) -> Result<()> {
        let count = self.limits.collections;
        let result = self.collect_and_check(count.is_multiple_of(16) || self.limits.is_recovering);
        let size = (self.stack_bytes() + (self.db.bytes() + self.heap.atoms.bytes()) / 64).saturating_sub(1 << 16);
        self.limits.next_forced = self.inferences() + calls - 1 + size as u64 / 16 + (count >> 13).pow(2);
        result
    }

    fn collect_and_check(&mut self, mut sweep_atoms: bool) -> Result<()> {
        let (start, before) = (self.host.uptime(), self.heap.bytes());
        self.collect();
        self.limits.collections += 1;
        self.limits.collected += before.saturating_sub(self.heap.bytes()) as u64;
        self.limits.collection_time += self.host.uptime().saturating_sub(start);
        sweep_atoms |= self.memory_used() > self.limits.memory;
        if sweep_atoms {
            self.sweep_atoms();
        }
        // Room to grow is in proportion to the cost of a collection, and shrinks near the limit.
        let (stacks, atoms, used) = (self.stack_bytes(), self.heap.atoms.bytes(), self.memory_used());
        // Past the limit there is a little more, so that handlers can run as the stacks unwind.
        let limit = self.limits.memory.min(self.affordable(stacks + atoms, used));
        let is_over = used > limit;
        let room = if is_over { (2 * limit).saturating_sub(used) / 8 } else { (limit - used).max(limit / 4) };
        self.limits.give_back_below = if is_over { stacks / 2 } else { 0 };
        self.limits.extensions_then = self.extension_bytes();
        let walked = stacks - self.limits.extensions_then;
        self.limits.next_collection = stacks + (walked + walked / 2).max(LEAST_GROWTH).min(room);
        if sweep_atoms {
            self.limits.next_atom_sweep = atoms + (atoms + (stacks + self.db.bytes()) / 2).max(LEAST_GROWTH).min(room);
        }
        self.release_spare_memory(self.limits.next_collection);
        self.limits.is_recovering = is_over && !self.limits.is_recovering;
        if self.limits.is_recovering { Err(Error::out_of_memory()) } else { Ok(()) }
    }

    /// The memory limit that the system can honour for now. Each of the `held` bytes may be in a vector that doubles.
    fn affordable(&mut self, held: usize, used: usize) -> usize {
        if can_allocate(4 * held) {
            return usize::MAX;
        }
        self.release_spare_memory(0);
        if can_allocate(held + held / 2) { used } else { used - used / 8 }
    }

    /// Memory in use by everything but clauses and constants.
    fn stack_bytes(&self) -> usize {
        let frames = self.control.frame.max(self.control.stack_top) * size_of::<Cell>();
        let choices = self.control.choices.len() * size_of::<Choice>()
            + (self.retries.entries.len() + self.scans.entries.len()) * 64;
        self.heap.bytes()
            + frames
            + choices
            + self.bags.bytes()
            + self.generators.bytes
            + self.solver_bytes()
            + self.streams.bytes()
            + self.extension_bytes()
    }

    /// Memory in tables, records and the like, which a collection of the heap does not look at.
    fn extension_bytes(&self) -> usize {
        self.extensions.values().map(|state| state.bytes()).sum()
    }

    /// What counts towards the memory limit. Constants count as part of the database up to its own size.
    pub fn memory_used(&self) -> usize {
        self.stack_bytes() + self.heap.atoms.bytes().saturating_sub(self.db.bytes())
    }

    /// Refuses an allocation that could not fit even after a collection.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes < 1 << 14 && !self.heap.is_exhausted { Ok(()) } else { self.reserve_much(bytes) }
    }

    #[cold]
    fn reserve_much(&mut self, bytes: usize) -> Result<()> {
        self.poll_soon();
        let is_refused = std::mem::take(&mut self.heap.is_exhausted)
            || bytes > self.limits.memory
            || self.memory_used() + bytes > 2 * self.limits.memory
            || (bytes >= LARGE_BYTES && !(self.heap.make_room(bytes / size_of::<Cell>()) && can_allocate(bytes)));
        if is_refused {
            self.limits.is_recovering = true;
            return Err(Error::out_of_memory());
        }
        Ok(())
    }

    /// Refuses a new clause if the database is full.
    #[inline]
    pub fn check_database_limit(&mut self) -> Result<()> {
        let bytes = self.db.bytes();
        if bytes > self.limits.database_granted {
            if bytes > self.limits.database() || !can_allocate(bytes) {
                return Err(Error::resource("database"));
            }
            self.limits.database_granted = (bytes + bytes / 16).min(self.limits.database());
        }
        Ok(())
    }

    /// Like `reserve`, for a number of heap cells.
    #[inline]
    pub fn reserve_cells(&mut self, cells: usize) -> Result<()> {
        self.reserve(cells.saturating_mul(size_of::<Cell>()))
    }
}

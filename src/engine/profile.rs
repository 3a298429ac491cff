//! Counts calls and samples time by predicate, while a profile is being taken.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Machine;
use super::choice::Kind;
use crate::db::Source;
use crate::db::code::{NodeId, PredId};
use crate::fd::Share;

const SAMPLE_PERIOD: Duration = Duration::from_millis(1);
/// Choicepoints are first counted when there are this many, and again whenever there are a quarter more.
const FIRST_CENSUS: usize = 1000;

/// What one predicate has done.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub calls: u64,
    /// How often backtracking has come back to it for another clause or answer.
    pub redos: u64,
    /// Clauses that were tried and whose heads did not match.
    pub misses: u64,
    /// Without the time of what it calls.
    pub time: Duration,
    /// Its choicepoints when there were most in all.
    pub choicepoints: usize,
}

/// A goal of the program that has posted constraints.
pub struct Posting {
    pub pred: PredId,
    pub source: Source,
    /// The position of the goal in the stored clause.
    pub goal: usize,
    pub share: Share,
}

#[derive(Default)]
pub struct Profile {
    /// By predicate.
    pub usage: Vec<Usage>,
    pub postings: Vec<Posting>,
    /// The index in `postings` of a node.
    posting_at: FxHashMap<NodeId, u32>,
    /// The predicate that was last entered or retried.
    current: PredId,
    is_due: Arc<AtomicBool>,
    /// Whether the host sets `is_due`. If not, a sample is taken whenever the limits are checked.
    has_ticker: bool,
    last_sample: Duration,
    next_census: usize,
}

impl Profile {
    #[inline(always)]
    fn of(&mut self, pred: PredId) -> &mut Usage {
        if self.usage.len() <= pred as usize {
            self.grow(pred);
        }
        &mut self.usage[pred as usize]
    }

    #[cold]
    fn grow(&mut self, pred: PredId) {
        self.usage.resize(pred as usize + 1, Usage::default());
    }

    #[inline(always)]
    pub(super) fn call(&mut self, pred: PredId, choicepoints: usize) {
        self.of(pred).calls += 1;
        self.current = pred;
        if choicepoints >= self.next_census {
            self.is_due.store(true, Ordering::Relaxed);
        }
    }

    #[inline(always)]
    pub(super) fn redo(&mut self, pred: PredId) {
        self.of(pred).redos += 1;
        self.current = pred;
    }

    #[inline(always)]
    pub(super) fn miss(&mut self) {
        self.of(self.current).misses += 1;
    }

    /// A head has not matched, and the next clause is tried at once.
    #[inline(always)]
    pub(super) fn miss_and_redo(&mut self) {
        let usage = self.of(self.current);
        (usage.misses, usage.redos) = (usage.misses + 1, usage.redos + 1);
    }

    pub(super) fn add_calls(&mut self, pred: PredId, calls: u32) {
        self.of(pred).calls += u64::from(calls);
    }

    #[inline(always)]
    pub(super) fn is_due(&self) -> bool {
        self.is_due.load(Ordering::Relaxed)
    }
}

impl Machine {
    /// False if a profile is being taken already.
    pub fn start_profile(&mut self) -> bool {
        if self.profile.is_some() {
            return false;
        }
        let is_due = Arc::new(AtomicBool::new(false));
        self.profile = Some(Box::new(Profile {
            has_ticker: self.host.start_ticker(SAMPLE_PERIOD, Arc::downgrade(&is_due)),
            is_due,
            current: self.control.pred,
            last_sample: self.host.cpu_time(),
            next_census: self.control.choices.len() + FIRST_CENSUS,
            ..Profile::default()
        }));
        self.solver.tally = Some(Box::default());
        true
    }

    pub fn finish_profile(&mut self) -> Option<Profile> {
        self.sample(None);
        let mut profile = *self.profile.take()?;
        let shares = self.solver.tally.take().into_iter().flat_map(|tally| tally.shares);
        profile.postings.iter_mut().zip(shares).for_each(|(posting, share)| posting.share = share);
        Some(profile)
    }

    /// Counts the redo of the newest choicepoint, which is one that the driver resumes.
    #[cold]
    pub(super) fn count_redo(&mut self) {
        if let (Some(pred), Some(profile)) = (self.owner_of_choice(self.control.choices.len() - 1), &mut self.profile) {
            profile.redo(pred);
        }
    }

    pub(super) fn sample_at_poll(&mut self) {
        if self.profile.as_ref().is_some_and(|profile| !profile.has_ticker) {
            self.sample(None);
        }
    }

    /// Gives the time since the last sample to the clause of a node, or else to what was last entered or retried.
    pub(super) fn sample(&mut self, node: Option<NodeId>) {
        let Some(mut profile) = self.profile.take() else { return };
        profile.is_due.store(false, Ordering::Relaxed);
        let pred = node.and_then(|node| self.db.code.rule_of(node)).map_or(profile.current, |rule| rule.pred);
        let now = self.host.cpu_time();
        let elapsed = now.saturating_sub(std::mem::replace(&mut profile.last_sample, now));
        profile.of(pred).time += elapsed;
        if self.control.choices.len() >= profile.next_census {
            profile.next_census = self.control.choices.len() / 4 * 5;
            profile.usage.iter_mut().for_each(|usage| usage.choicepoints = 0);
            let owners = (0..self.control.choices.len()).filter_map(|index| self.owner_of_choice(index));
            owners.for_each(|pred| profile.of(pred).choicepoints += 1);
        }
        self.profile = Some(profile);
    }

    /// The predicate that a choicepoint would go on with.
    fn owner_of_choice(&self, index: usize) -> Option<PredId> {
        let (choice, code) = (self.control.choices[index], &self.db.code);
        let target = choice.target as usize;
        match choice.kind {
            Kind::Clause => code.rule(code.alts[target].rule).map(|rule| rule.pred),
            Kind::Or => code.rule_of(choice.target).map(|rule| rule.pred),
            Kind::Scan => Some(self.scans.entries[target].1.pred),
            Kind::Retry => Some(self.db.home(self.retries.entries[target].1.pred)),
            Kind::Catch | Kind::Cleanup | Kind::Dead | Kind::Barrier => None,
        }
    }

    /// Tells the solver which of the program's goals is posting constraints.
    #[cold]
    pub(super) fn note_posting(&mut self) {
        let Some(mut profile) = self.profile.take() else { return };
        let found = self.programs_caller((self.control.frame, self.control.node));
        let origin = found.map(|(rule, next)| {
            *profile.posting_at.entry(next).or_insert_with(|| {
                let goal =
                    self.db.code.place(self.goals_before(rule, next).first().copied().unwrap_or(next)).goal as usize;
                let (pred, source) = (rule.pred, rule.source.clone());
                profile.postings.push(Posting { pred, source, goal, share: Share::default() });
                profile.postings.len() as u32 - 1
            })
        });
        self.profile = Some(profile);
        self.solver.tally.iter_mut().for_each(|tally| tally.origin = origin);
    }
}

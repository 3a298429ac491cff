//! How much work an adviser gets. It is much while the search is far from settling the adviser's question by itself,
//! and little when the search is getting there, or keeps getting there first.

use super::tree::Tree;
use crate::fd::Int;
use crate::fd::model::Assumption;

/// The least part of its share that an adviser gets.
const LEAST_PART: f64 = 1.0 / 64.0;
/// It gets all of it if the search seems to need this many times the work that has gone into the question.
const HOPELESS: f64 = 16_000.0;

pub struct Account {
    /// The most work that the adviser gets for each unit that the search does.
    share: f64,
    /// The work that it may do before the search goes on.
    credit: f64,
    /// The part of its share that its record earns it.
    trust: f64,
    /// The values that it last found.
    pub witness: Option<Vec<Int>>,
    question: Option<Vec<Assumption>>,
    race: Race,
}

/// How the search and the adviser are doing on one question.
#[derive(Default)]
struct Race {
    searched: u64,
    advised: u64,
    /// The search's work and how much it had done, at two moments. The work doubles from one to the next.
    marks: [(u64, f64); 2],
    /// Up to 1, where the search is hopeless.
    need: f64,
}

pub fn depth_of(assumptions: &[Assumption]) -> usize {
    assumptions.last().map_or(0, |last| last.depth)
}

impl Account {
    pub fn new(share: f64) -> Self {
        Self {
            share,
            credit: 0.0,
            trust: 1.0,
            witness: None,
            question: None,
            race: Race { need: 1.0, ..Race::default() },
        }
    }

    pub fn has_credit(&self) -> bool {
        self.credit > 0.0
    }

    pub fn question(&self) -> Option<&Vec<Assumption>> {
        self.question.as_ref()
    }

    /// Pays the adviser for work that the search has done. What it has not used is not saved up.
    pub fn pay(&mut self, work: u64, tree: &Tree) {
        let race = &mut self.race;
        if let Some(question) = &self.question {
            let done = tree.done_under(depth_of(question));
            race.searched += work;
            if race.searched >= 2 * race.marks[1].0 {
                race.marks = [race.marks[1], (race.searched, done)];
            }
            let (recent_work, recently_done) = (race.searched - race.marks[0].0, done - race.marks[0].1);
            let ahead = recent_work as f64 * (1.0 - done) / recently_done.max(f64::MIN_POSITIVE);
            race.need = (ahead / (race.searched + race.advised + 1) as f64 / HOPELESS).clamp(0.0, 1.0).sqrt();
        }
        self.credit = self.credit.min(0.0) + 1.0 + work as f64 * self.share * (self.trust * race.need).max(LEAST_PART);
    }

    pub fn charge(&mut self, work: u64) {
        self.credit -= work as f64;
        self.race.advised += work;
    }

    /// Sets the question. If another was still open, the adviser has lost that race.
    pub fn pose(&mut self, question: Option<Vec<Assumption>>, tree: &Tree) {
        if self.question != question {
            if self.question.is_some() {
                self.close(false);
            }
            let mark = (0, question.as_ref().map_or(0.0, |question| tree.done_under(depth_of(question))));
            (self.question, self.race) = (question, Race { marks: [mark; 2], need: self.race.need, ..Race::default() });
        }
    }

    /// Ends the question, with an answer that was of use or not.
    pub fn close(&mut self, was_useful: bool) {
        self.question = None;
        self.trust = (if was_useful { 2.0 } else { 0.5 } * self.trust).clamp(LEAST_PART, 1.0);
    }
}

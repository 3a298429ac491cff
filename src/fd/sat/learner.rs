//! Answers questions about a model with a SAT solver, which learns from each conflict.

use batsat::{Lit, SolverInterface, lbool};

use super::encode::{Encoder, clamped};
use crate::fd::Int;
use crate::fd::branch::Branch;
use crate::fd::model::{Answer, Assumption, Model};

/// The clauses that one constraint may take at first. It is more each time the encoding is made again.
const FIRST_ROOM: u64 = 200_000;
/// About what a clause costs, with its share of the variables.
const CLAUSE_BYTES: u64 = 100;
/// About the work of a turn, once the solver has had a few.
const TURN_WORK: u64 = 4_000_000;

pub struct Learner {
    encoder: Encoder,
    /// How many of the model's constraints have been encoded or left out.
    encoded: usize,
    /// The clauses that one constraint may take.
    room: u64,
    is_partial: bool,
    /// The number of values in all the domains that were encoded.
    volume: u64,
    /// The conflicts in a turn.
    turn_length: u64,
    /// The work that went into encodings that have been dropped, or into no clause.
    other_work: u64,
}

impl Learner {
    /// The model is at its root.
    pub fn new(model: &Model) -> Self {
        let (encoder, volume) = (Encoder::new(&model.solver.store), model.volume());
        Self { encoder, encoded: 0, room: FIRST_ROOM, is_partial: false, volume, turn_length: 50, other_work: 0 }
    }

    pub fn work(&self) -> u64 {
        self.other_work + self.encoder.formula.work()
    }

    pub fn bytes(&self) -> u64 {
        self.encoder.formula.bytes()
    }

    /// Whether some constraints were left out, so that what it finds is only a guess.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether it is time to encode the model again: its domains have shrunk a lot, or constraints were left out and
    /// the search has by now done the work that they would take.
    pub fn is_stale(&self, model: &Model, search_work: u64, memory: u64) -> bool {
        let is_small = self.encoder.formula.clauses < FIRST_ROOM && self.encoded == model.solver.constraints.len();
        let has_shrunk = model.volume() < self.volume / 2 && (self.is_partial || !is_small);
        has_shrunk || (self.is_partial && search_work > 400 * self.room && self.room < memory / CLAUSE_BYTES)
    }

    /// The model is at its root.
    pub fn start_again(&mut self, model: &Model) {
        let room = if model.volume() < self.volume / 2 { self.room } else { 4 * self.room };
        *self = Self { room, other_work: self.work() + 30 * model.solver.store.slots.len() as u64, ..Self::new(model) };
    }

    /// Works on a question for a while, in at most `memory` bytes.
    pub fn ask(&mut self, model: &Model, question: &[Assumption], memory: u64) -> Answer {
        if self.encoded < model.solver.constraints.len() {
            self.encode_more(model, memory);
            return Answer::Unknown;
        }
        if let Some((cost, max)) = &model.limit
            && let Some(cost) = self.encoder.known(*cost)
        {
            let bound = cost.at_most(clamped(max));
            if self.encoder.formula.sat.value_lvl_0(bound) != lbool::TRUE {
                self.encoder.formula.add([bound]);
            }
        }
        let assumed: Vec<[Lit; 2]> = question.iter().map(|assumption| self.literals(assumption)).collect();
        let (formula, yes) = (&self.encoder.formula, self.encoder.formula.yes);
        let literals: Vec<Lit> = assumed.iter().flatten().copied().filter(|&lit| lit != yes).collect();
        let (before, meter) = (formula.work(), self.encoder.formula.sat.cb_mut());
        meter.last_conflict = meter.conflicts + self.turn_length;
        let verdict = self.encoder.formula.sat.solve_limited(&literals);
        let formula = &self.encoder.formula;
        if verdict == lbool::FALSE {
            let is_needed = |&lit: &Lit| lit != yes && formula.sat.unsat_core_contains_var(lit.var());
            return Answer::Dead(assumed.iter().rposition(|it| it.iter().any(is_needed)).map_or(0, |last| last + 1));
        }
        if verdict != lbool::TRUE {
            let fitting = self.turn_length * TURN_WORK / (formula.work() - before).max(1);
            self.turn_length = fitting.clamp(20, 2 * self.turn_length).min(4000);
            return Answer::Unknown;
        }
        self.other_work += u64::from(formula.sat.num_vars());
        let value = |&var| self.encoder.known(var).map_or(Int::PosInf, |number| number.value(formula).into());
        let values = model.labeled.iter().map(value).collect();
        let cuts = model.solver.constraints.iter().filter(|constraint| self.encoder.cut(constraint)).count();
        if cuts > 0 { Answer::Unknown } else { Answer::Found(values) }
    }

    fn encode_more(&mut self, model: &Model, memory: u64) {
        let until = self.work() + TURN_WORK / 4;
        while let Some(constraint) = model.solver.constraints.get(self.encoded).filter(|_| self.work() < until) {
            // A quarter of the memory is left for what will be learnt.
            let spare = (memory - memory / 4).saturating_sub(self.bytes()) / CLAUSE_BYTES;
            self.encoder.formula.room = self.encoder.formula.clauses + self.room.min(spare);
            self.is_partial |= spare == 0 || self.encoder.constraint(constraint).is_err();
            self.encoded += 1;
            self.other_work += 4 * constraint.size() as u64;
        }
    }

    /// Two literals that together say what an assumption does, or less.
    fn literals(&mut self, assumption: &Assumption) -> [Lit; 2] {
        let yes = self.encoder.formula.yes;
        let Some(number) = self.encoder.known(assumption.var).cloned() else { return [yes; 2] };
        match &assumption.branch {
            Branch::Is(value) if !number.has_exact_literals() => {
                [number.at_least(clamped(value)), number.at_most(clamped(value))]
            }
            Branch::Is(value) => [number.exactly(&mut self.encoder.formula, clamped(value)), yes],
            Branch::IsNot(value) => [!number.exactly(&mut self.encoder.formula, clamped(value)), yes],
            Branch::AtMost(value) => [number.at_most(clamped(value)), yes],
            Branch::AtLeast(value) => [number.at_least(clamped(value)), yes],
        }
    }
}

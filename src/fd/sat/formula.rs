//! The clauses that have been given to the SAT solver, and what they cost.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};

/// The solver forgets half of the clauses that it has learnt whenever it has this many.
const MOST_LEARNT: usize = 8000;

/// What was asked for would take more clauses than there is room for.
pub struct TooLarge;

pub type Encoded<T = ()> = Result<T, TooLarge>;

/// Counts what is learnt, and stops the solver after so many conflicts.
#[derive(Default)]
pub struct Meter {
    pub conflicts: u64,
    pub last_conflict: u64,
    pub literals: u64,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts += 1;
        self.literals += clause.len() as u64;
    }

    fn stop(&self) -> bool {
        self.conflicts >= self.last_conflict
    }
}

pub struct Formula {
    pub sat: batsat::Solver<Meter>,
    /// A literal that is true.
    pub yes: Lit,
    /// The clauses, and the literals in them.
    pub clauses: u64,
    literals: u64,
    /// The count of clauses that the constraint being encoded may reach.
    pub room: u64,
    scratch: Vec<Lit>,
}

impl Formula {
    pub fn new() -> Self {
        let options =
            SolverOpts { min_learnts_lim: MOST_LEARNT as i32, learntsize_factor: 0.0, ..SolverOpts::default() };
        let mut sat = batsat::Solver::new(options, Meter::default());
        let yes = Lit::new(sat.new_var_default(), true);
        sat.add_clause_reuse(&mut vec![yes]);
        Self { sat, yes, clauses: 0, literals: 0, room: 0, scratch: Vec::new() }
    }

    /// About how much memory the solver holds. The figure is the same on any machine.
    pub fn bytes(&self) -> u64 {
        let (meter, vars) = (self.sat.cb(), u64::from(self.sat.num_vars()));
        let learnt =
            meter.conflicts.min(MOST_LEARNT as u64 + vars) * (48 + 8 * meter.literals / meter.conflicts.max(1));
        160 * vars + 40 * self.clauses + 6 * self.literals + learnt
    }

    /// All the work so far, in the units of the constraint solver.
    pub fn work(&self) -> u64 {
        let encoding = 6 * self.literals + 30 * u64::from(self.sat.num_vars());
        encoding + 10 * self.sat.num_propagations() + 10 * self.sat.num_decisions() + 20 * self.sat.cb().literals
    }

    pub fn afford(&self, clauses: u64) -> Encoded {
        if clauses <= self.room.saturating_sub(self.clauses) { Ok(()) } else { Err(TooLarge) }
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.scratch.clear();
        self.scratch.extend(clause.into_iter().filter(|&lit| lit != !self.yes));
        if !self.scratch.contains(&self.yes) {
            self.clauses += 1;
            self.literals += self.scratch.len() as u64;
            self.sat.add_clause_reuse(&mut self.scratch);
        }
    }

    pub fn equate(&mut self, a: Lit, b: Lit) {
        self.add([!a, b]);
        self.add([a, !b]);
    }

    /// Makes `truth` say whether any of the literals is true.
    pub fn define_any(&mut self, truth: Lit, literals: &[Lit]) {
        literals.iter().for_each(|&lit| self.add([!lit, truth]));
        self.add(literals.iter().copied().chain([!truth]));
    }

    /// A literal that is true exactly when both are.
    pub fn both(&mut self, a: Lit, b: Lit) -> Lit {
        if a == self.yes || b == !self.yes {
            b
        } else if b == self.yes || a == !self.yes {
            a
        } else {
            let both = self.fresh();
            self.define_any(!both, &[!a, !b]);
            both
        }
    }

    /// Keeps the literals of small groups apart in pairs, and the groups apart in turn.
    pub fn at_most_one(&mut self, literals: &[Lit]) {
        const GROUP: usize = 6;
        if literals.len() > 2 * GROUP {
            let leader = |group: &[Lit]| {
                let leader = self.fresh();
                self.at_most_one(group);
                self.define_any(leader, group);
                leader
            };
            let leaders: Vec<Lit> = literals.chunks(GROUP).map(leader).collect();
            return self.at_most_one(&leaders);
        }
        for (at, &first) in literals.iter().enumerate() {
            literals[at + 1..].iter().for_each(|&second| self.add([!first, !second]));
        }
    }

    /// Whether a literal is true in the last solution.
    pub fn holds(&self, lit: Lit) -> bool {
        self.sat.value_lit(lit) == lbool::TRUE
    }
}

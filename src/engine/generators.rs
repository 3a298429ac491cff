//! Generators: goals that run on stacks of their own, one answer at a time, for `lazy_findall/3`.
//!
//! The machine runs one set of stacks, and swaps it for another. All of them share the database and the constants.

use rustc_hash::FxHashMap;

use super::builtin::Resume;
use super::choice::{Control, SideStack};
use super::scan::Scan;
use super::{Bags, Machine, Outcome, Query, frame};
use crate::atom::{Atom, Marks, known};
use crate::error::{Error, Result};
use crate::fd::Solver;
use crate::term::{Cell, ParkedHeap};

/// Stacks that are not running.
pub(super) struct Stacks {
    heap: ParkedHeap,
    solver: Solver,
    pub stack: Vec<Cell>,
    pub control: Control,
    pub scans: SideStack<Scan>,
    retries: SideStack<Resume>,
    bags: Bags,
}

impl Stacks {
    fn bytes(&self) -> usize {
        self.heap.bytes() + self.solver.bytes() + size_of_val(&self.stack[..]) + self.bags.bytes()
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.heap.mark_atoms(marks);
        self.bags.mark_atoms(marks);
        self.stack.iter().for_each(|word| word.mark(marks));
    }
}

struct Generator {
    /// Its own while it waits, and its caller's while it runs.
    stacks: Stacks,
    query: Query,
    /// A sandbox cannot undo a step of a generator that is older than it.
    sandbox_depth: usize,
}

#[derive(Default)]
pub(super) struct Generators {
    /// By a name of their own. One whose name nothing refers to is dropped.
    waiting: FxHashMap<Atom, Generator>,
    /// Innermost last.
    running: Vec<(Atom, Generator)>,
    made: u64,
    /// How many were waiting after the last look for those that can be dropped.
    kept: usize,
    pub bytes: usize,
}

impl Generators {
    pub fn is_any_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn parked(&mut self) -> impl Iterator<Item = &mut Stacks> {
        let running = self.running.iter_mut().map(|(_, generator)| generator);
        self.waiting.values_mut().chain(running).map(|generator| &mut generator.stacks)
    }

    /// Keeps the constants of the generators that can be reached, and drops the others. Everything else is marked.
    pub fn mark_atoms(&mut self, marks: &mut Marks) {
        for (name, generator) in &self.running {
            marks.keep(name.0);
            generator.stacks.mark_atoms(marks);
        }
        let mut unreached = std::mem::take(&mut self.waiting);
        while let reached @ [_, ..] =
            &unreached.keys().copied().filter(|name| marks.has(name.0)).collect::<Vec<_>>()[..]
        {
            for (name, generator) in reached.iter().filter_map(|name| unreached.remove_entry(name)) {
                generator.stacks.mark_atoms(marks);
                self.waiting.insert(name, generator);
            }
        }
        self.recount();
    }

    pub fn leave_sandboxes(&mut self, depth: usize) {
        self.waiting.retain(|_, generator| generator.sandbox_depth <= depth);
        self.recount();
    }

    fn recount(&mut self) {
        (self.kept, self.bytes) = (self.waiting.len(), self.parked().map(|stacks| stacks.bytes()).sum());
    }
}

impl Machine {
    /// Makes a generator of the answers for `template` of a copy of `goal`, and returns its name.
    pub fn new_generator(&mut self, template: Cell, goal: Cell) -> Atom {
        let both = self.heap.new_cons(template, goal);
        let stored = self.store(both);
        let mut stacks = Stacks {
            heap: ParkedHeap::default(),
            solver: Solver::default(),
            stack: frame::new_stack(),
            control: Control::new(),
            scans: SideStack::new(),
            retries: SideStack::new(),
            bags: Bags::default(),
        };
        self.generators.bytes += stacks.bytes();
        self.swap_stacks(&mut stacks);
        let both = self.load(&stored);
        let [template, goal] = self.heap.pair(both.index());
        let constraints = std::mem::take(&mut self.heap.woken);
        let goals = self.heap.new_list(constraints.into_iter().chain([goal]));
        let goal = self.heap.new_named("$call_each", &[goals]);
        let goal = self.heap.new_compound(known::CARET, &[template, goal]);
        let query = self.start(goal);
        self.swap_stacks(&mut stacks);
        self.generators.made += 1;
        let name = self.heap.atoms.intern(&format!("$generator{}", self.generators.made));
        self.generators.waiting.insert(name, Generator { stacks, query, sandbox_depth: self.sandbox_depth() });
        if self.generators.waiting.len() > 2 * self.generators.kept + 32 {
            self.request_atom_collection();
        }
        name
    }

    /// Ends the running builtin by unifying its last argument with a generator's next answer, if it has one.
    pub fn next_of_generator(&mut self, name: Atom) -> Result<bool> {
        if self.generators.waiting.get(&name).is_some_and(|waiting| waiting.sandbox_depth < self.sandbox_depth()) {
            return Err(Error::aborted());
        }
        let Some(mut generator) = self.generators.waiting.remove(&name) else { return Ok(false) };
        self.swap_stacks(&mut generator.stacks);
        self.prepare_next(&generator.query);
        self.generators.running.push((name, generator));
        self.transferred = true;
        Ok(true)
    }

    /// Goes back to the builtin that asked the innermost generator for an answer, and gives its result.
    pub(super) fn return_from_generator(&mut self, outcome: Outcome) -> Result<bool> {
        let Some((name, mut generator)) = self.generators.running.pop() else { return Ok(false) };
        let answer = matches!(outcome, Outcome::Answer { .. })
            .then(|| self.store(self.heap.at(self.goal_of(&generator.query).index() + 1)));
        self.unwind_scopes(0);
        self.swap_stacks(&mut generator.stacks);
        if matches!(outcome, Outcome::Answer { more: true }) {
            self.generators.waiting.insert(name, generator);
        } else {
            self.generators.bytes -= generator.stacks.bytes();
        }
        match outcome {
            Outcome::Exception(ball) => Err(Error::ball(self.load(&ball))),
            Outcome::Halt(status) => Err(Error::halt(status)),
            _ => answer.map_or(Ok(false), |answer| {
                let answer = self.load(&answer);
                self.unify(self.arg(self.arity() - 1), answer)
            }),
        }
    }

    fn swap_stacks(&mut self, other: &mut Stacks) {
        self.generators.bytes -= other.bytes();
        other.control.fuel = self.control.fuel;
        self.heap.swap(&mut other.heap);
        std::mem::swap(&mut self.solver, &mut other.solver);
        std::mem::swap(&mut self.stack, &mut other.stack);
        std::mem::swap(&mut self.control, &mut other.control);
        std::mem::swap(&mut self.scans, &mut other.scans);
        std::mem::swap(&mut self.retries, &mut other.retries);
        std::mem::swap(&mut self.bags, &mut other.bags);
        self.generators.bytes += other.bytes();
    }
}

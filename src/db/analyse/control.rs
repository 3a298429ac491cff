//! Analyses control constructs: conjunction, disjunction, conditions, negation, and the loops built from them.

use rustc_hash::FxHashSet;

use super::{Analyser, Goal};
use crate::atom::known;
use crate::db::block::Block;
use crate::db::clauses::{Form, Source};
use crate::db::code::{Arg, Branch, FAIL, MAX_PREDICATE_ARITY, Node, NodeId};
use crate::term::{Cell, Compound};

pub(super) enum Task {
    Goal(Goal),
    /// The first branch of a construct is done.
    Otherwise {
        checkpoint: usize,
        otherwise: Option<Goal>,
        ends: [NodeId; 2],
        whole: Goal,
    },
    /// Both branches are done. `first` are the variables that the first one met.
    Join {
        checkpoint: usize,
        first: Vec<Cell>,
        ends: [NodeId; 2],
        whole: Goal,
    },
    /// A goal whose bindings are undone is done.
    Forget(usize),
    /// A call of an internal predicate on some of the clause's terms.
    Internal {
        name: &'static str,
        args: std::ops::Range<usize>,
        goal: Goal,
    },
}

/// The greatest arity of a goal that may end the clause.
pub(super) fn widest_last_call(block: Block, source: &Source) -> usize {
    let mut pending = if source.form == Form::Fact { vec![] } else { vec![source.body_position()] };
    let mut widest = 0;
    while let Some(position) = pending.pop() {
        let Some(goal) = block.callable(block.0[position]) else {
            widest = widest.max(1);
            continue;
        };
        match (goal.name, goal.arity) {
            (known::SEMICOLON | known::BAR, 2) => pending.extend([goal.first, goal.first + 1]),
            (known::COMMA | known::ARROW | known::SOFT_ARROW, 2) => pending.push(goal.first + 1),
            (known::COLON, 2) if block.0[goal.first].is_atom() => pending.push(goal.first + 1),
            (_, arity) => widest = widest.max(arity.min(MAX_PREDICATE_ARITY)),
        }
    }
    widest
}

impl Analyser<'_> {
    pub(super) fn run(&mut self, goal: Goal) {
        self.tasks.push(Task::Goal(goal));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Goal(goal) => self.goal(goal),
                Task::Otherwise { checkpoint, otherwise, ends, whole } => {
                    let first = self.terms.undo(checkpoint);
                    self.tasks.push(Task::Join { checkpoint, first, ends, whole });
                    self.tasks.extend(otherwise.map(Task::Goal));
                }
                Task::Join { checkpoint, first, ends, whole } => {
                    let second = self.terms.undo(checkpoint);
                    self.join([first, second], ends, whole);
                }
                Task::Forget(checkpoint) => drop(self.terms.undo(checkpoint)),
                Task::Internal { name, args, goal } => {
                    self.current = goal.position;
                    let (name, args) = (self.atoms.permanent(name), &self.terms.block.0[args]);
                    self.call(Goal { module: known::SYSTEM, last: false, ..goal }, name, args);
                    args.iter().for_each(|&arg| self.terms.pass(arg));
                }
            }
        }
    }

    /// Ends both branches. A variable that one met and that occurs later is made by the other too.
    fn join(&mut self, met: [Vec<Cell>; 2], ends: [NodeId; 2], whole: Goal) {
        self.current = whole.position;
        for (branch, mut at) in ends.into_iter().enumerate() {
            let own: FxHashSet<Cell> = met[branch].iter().copied().collect();
            for &var in met[1 - branch].iter().filter(|_| !whole.last) {
                if self.terms.occurs_later(var) {
                    let (slot, _) = self.terms.meet(var);
                    if !own.contains(&var) {
                        let next = self.reserve();
                        self.put(std::mem::replace(&mut at, next), Node::Let { slot, value: Arg::Void, next });
                    }
                }
            }
            self.put(at, Node::Jump(whole.next));
        }
    }

    fn goal(&mut self, goal: Goal) {
        (self.current, self.nesting) = (goal.position, goal.nesting);
        let term = self.cell(goal.position);
        let Some(compound) = self.terms.block.callable(term) else { return self.simple_goal(goal) };
        let [first, second] = [compound.first, compound.first + 1];
        let name = self.atoms.text(compound.name).clone();
        // A predicate such as once/1 is analysed in place if that cannot change what it does.
        let nested = Goal { nesting: goal.nesting + u32::from(!self.db.is_library(goal.module)), ..goal };
        let is_fixed = |position| self.terms.block.is_fixed_goal(self.cell(position));
        let is_standard = || self.is_standard(goal, compound);
        match (name.as_str(), compound.arity) {
            (",", 2) if self.cell(first).as_atom().is_some_and(|first| self.atoms.name(first) == "$") => {
                let (rest, check) = (self.reserve(), self.atoms.permanent("$checked_rest"));
                self.put(goal.at, Node::Cut { mark: goal.cut, next: rest });
                self.call(Goal { at: rest, last: false, ..goal }, check, &[self.cell(second)]);
                self.terms.pass(term);
            }
            (",", 2) => {
                let middle = self.reserve();
                self.tasks.push(Task::Goal(Goal { position: second, at: middle, ..goal }));
                self.tasks.push(Task::Goal(Goal { position: first, next: middle, last: false, ..goal }));
            }
            (";" | "|", 2) => match self.terms.block.callable(self.cell(first)) {
                Some(Compound { name: name @ (known::ARROW | known::SOFT_ARROW), arity: 2, first }) => {
                    self.condition(goal, first, name == known::SOFT_ARROW, Ok(first + 1), Ok(second));
                }
                _ => self.disjunction(goal, Branch::Plain, first),
            },
            ("->" | "*->", 2) => {
                self.condition(goal, first, compound.name == known::SOFT_ARROW, Ok(second), Err(false))
            }
            ("\\+", 1) => self.condition(goal, first, false, Err(false), Err(true)),
            ("once", 1) if is_fixed(first) => self.condition(nested, first, false, Err(true), Err(false)),
            ("not", 1) if is_fixed(first) && is_standard() => {
                self.condition(nested, first, false, Err(false), Err(true))
            }
            ("ignore", 1) if is_fixed(first) && is_standard() => {
                self.condition(nested, first, false, Err(true), Err(true))
            }
            ("forall", 2) if is_fixed(first) && is_fixed(second) && is_standard() => self.forall(nested, first),
            ("findall", 3 | 4) if is_fixed(second) && is_standard() => self.findall(nested, compound),
            ("$catch", 2) => self.disjunction(goal, Branch::Catch, first),
            ("$cleanup", 2) => self.disjunction(goal, Branch::Cleanup, first),
            (":", 2) if self.cell(first).is_atom() => {
                let module = self.cell(first).as_atom().unwrap_or(goal.module);
                self.tasks.push(Task::Goal(Goal { position: second, module, ..goal }));
            }
            _ => self.simple_goal(goal),
        }
    }

    fn disjunction(&mut self, goal: Goal, branch: Branch, first: usize) {
        let [left, right, left_end, right_end] = [(); 4].map(|()| self.reserve());
        let plain = branch == Branch::Plain;
        let mark = if plain { self.terms.ignored_slot() } else { self.terms.new_slot() };
        self.put(goal.at, Node::Or { branch, mark, size: 0, next: left, alternative: right });
        let next = if plain { left_end } else { self.add(Node::Leave { mark, next: left_end }) };
        let otherwise =
            Some(Goal { position: first + 1, at: right, next: right_end, last: goal.last && plain, ..goal });
        let checkpoint = self.terms.checkpoint();
        self.tasks.push(Task::Otherwise { checkpoint, otherwise, ends: [left_end, right_end], whole: goal });
        self.tasks.push(Task::Goal(Goal { position: first, at: left, next, last: goal.last && plain, ..goal }));
    }

    /// If-then-else. Each branch is the position of a goal, or else just succeeds or fails.
    fn condition(
        &mut self,
        goal: Goal,
        test: usize,
        soft: bool,
        then: Result<usize, bool>,
        otherwise: Result<usize, bool>,
    ) {
        let ends = [self.reserve(), self.reserve()];
        let [(yes, then), (no, otherwise)] =
            [(then, ends[0]), (otherwise, ends[1])].map(|(branch, end)| match branch {
                Ok(position) => {
                    let at = self.reserve();
                    (at, Some(Goal { position, at, next: end, ..goal }))
                }
                Err(succeeds) => (if succeeds { end } else { FAIL }, None),
            });
        let checkpoint = self.terms.checkpoint();
        self.tasks.push(Task::Otherwise { checkpoint, otherwise, ends, whole: goal });
        self.tasks.extend(then.map(Task::Goal));
        let test = Goal { position: test, next: yes, last: false, ..goal };
        self.nesting = goal.nesting;
        if self.is_test(test) {
            self.test(test, no);
            return self.terms.pass(self.cell(test.position));
        }
        let at = self.probe_condition(test, no);
        let (mark, start) = (self.terms.new_slot(), self.reserve());
        self.put(at, Node::Or { branch: Branch::Plain, mark, size: 0, next: start, alternative: no });
        let commit = self.add(if soft { Node::SoftCut { mark, next: yes } } else { Node::Cut { mark, next: yes } });
        self.opaque(Goal { at: start, next: commit, ..test });
    }

    /// Schedules a goal whose cuts are local to it.
    fn opaque(&mut self, mut goal: Goal) {
        if self.has_cut(goal.position) {
            let (mark, start) = (self.terms.new_slot(), self.reserve());
            self.put(goal.at, Node::Or { branch: Branch::Plain, mark, size: 0, next: start, alternative: FAIL });
            (goal.at, goal.cut) = (start, mark);
        }
        self.tasks.push(Task::Goal(Goal { last: false, ..goal }));
    }

    fn has_cut(&self, position: usize) -> bool {
        let mut pending = vec![position];
        while let Some(position) = pending.pop() {
            let Some(goal) = self.terms.block.callable(self.cell(position)) else { continue };
            match (goal.name, goal.arity) {
                (name, 0) if matches!(self.atoms.name(name), "!" | "$") => return true,
                (known::COMMA | known::SEMICOLON | known::BAR, 2) => pending.extend([goal.first, goal.first + 1]),
                (known::ARROW | known::SOFT_ARROW | known::COLON, 2) => pending.push(goal.first + 1),
                _ => {}
            }
        }
        false
    }

    /// `\+ (Generate, \+ Test)`.
    fn forall(&mut self, goal: Goal, first: usize) {
        let (outer, inner) = (self.terms.new_slot(), self.terms.new_slot());
        let (generate, test) = (self.reserve(), self.reserve());
        self.put(
            goal.at,
            Node::Or { branch: Branch::Plain, mark: outer, size: 0, next: generate, alternative: goal.next },
        );
        let refuted = self.add(Node::Cut { mark: outer, next: FAIL });
        let passed = self.add(Node::Cut { mark: inner, next: FAIL });
        let each = self.add(Node::Or { branch: Branch::Plain, mark: inner, size: 0, next: test, alternative: refuted });
        self.tasks.push(Task::Forget(self.terms.checkpoint()));
        self.opaque(Goal { position: first + 1, at: test, next: passed, ..goal });
        self.opaque(Goal { position: first, at: generate, next: each, ..goal });
    }

    /// `open, ( Goal, add(Template), fail ; close(List) )`.
    fn findall(&mut self, goal: Goal, Compound { first, arity, .. }: Compound) {
        let [generate, add, close] = [(); 3].map(|()| self.reserve());
        let mark = self.terms.ignored_slot();
        let opened = self.add(Node::Or { branch: Branch::Plain, mark, size: 0, next: generate, alternative: close });
        self.tasks.push(Task::Internal {
            name: "$bag_close",
            args: first + 2..first + arity,
            goal: Goal { at: close, ..goal },
        });
        self.tasks.push(Task::Forget(self.terms.checkpoint()));
        self.tasks.push(Task::Internal {
            name: "$bag_add",
            args: first..first + 1,
            goal: Goal { at: add, next: FAIL, ..goal },
        });
        self.opaque(Goal { position: first + 1, at: generate, next: add, ..goal });
        self.tasks.push(Task::Internal { name: "$bag_open", args: 0..0, goal: Goal { next: opened, ..goal } });
    }
}

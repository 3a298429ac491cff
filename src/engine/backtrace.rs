//! Records where an error arose: the user's goals that were running, with their values cut down to a bounded size.
//!
//! Nothing is recorded while a program runs correctly. The frames and a side table of nodes hold all that is needed.
//! A program that throws and catches all the time pays for one step, and in the end for none.

use smallvec::SmallVec;

use super::Machine;
use super::choice::{Choice, Kind};
use super::frame::unpack_continuation;
use crate::atom::known;
use crate::db::code::{Arg, ENTER, FIRST_ARG, Node, NodeId, PredId, Rule, STOP, Slot, Template};
use crate::db::{Definition, Source};
use crate::error::Details;
use crate::fd::{Set, Var};
use crate::term::{Cell, Heap, Stored};

const STEPS: usize = 8;
const NODES_SEARCHED: usize = 4000;
/// Balls are routine when this many have each come within `ROUTINE_GAP` inferences of the one before.
const ROUTINE_RUN: u32 = 64;
const ROUTINE_GAP: u64 = 20_000;
/// Once one goal has been the first handler of this many routine balls, nothing is recorded of those that it catches.
const HABITUAL_RUN: u32 = 1024;

/// How much is recorded.
#[derive(Clone, Copy)]
struct Effort {
    steps: usize,
    frames: usize,
    /// Cells kept of the goal that raised the error, and of each head.
    goal_cells: usize,
    head_cells: usize,
}

const FULL: Effort = Effort { steps: STEPS, frames: 2000, goal_cells: 400, head_cells: 40 };
/// For balls that are routine, where the cost would show. It is enough to mark the goal.
const LIGHT: Effort = Effort { steps: 1, frames: 32, goal_cells: 10, head_cells: 0 };

/// How quickly the latest balls have followed each other.
#[derive(Default)]
pub(super) struct Pace {
    last_thrown_at: u64,
    run: u32,
    /// Where the latest handler returns to, and how many balls in a row have gone there.
    catch_site: NodeId,
    habit: u32,
}

/// One of the user's clauses that was running.
pub struct Step {
    pub pred: PredId,
    pub source: Source,
    /// The position in the stored clause of the goal that it was at.
    pub goal: usize,
}

pub struct Backtrace {
    pub ball: Stored,
    /// Innermost first. Clauses that had made their last call are missing.
    pub steps: Vec<Step>,
    /// The predicate that was being entered, or the builtin that was running.
    pub callee: Option<PredId>,
    /// `call(Culprits, Call, [Head-Goal, ...])`, with a pair for each step and their variables shared.
    /// `Culprits` lists the term at fault, if it is known. `Call` is the call of `callee`. Only the first
    /// step has its `Goal`. What was cut off or already collected is the atom `...`.
    pub values: Stored,
    pub help: Option<String>,
    /// The values left to the culprit, if it is a constrained variable.
    pub domain: Option<Set>,
    /// How many calls were waiting, estimated if the memory limit or an interrupt stopped a deep recursion.
    pub depth: usize,
    pub choicepoints: usize,
    /// After the memory limit: a goal with answers left, which had most of the heap in use when it gave its last.
    pub generator: Option<Step>,
}

/// A call whose frame is still there.
#[derive(Clone, Copy)]
struct Callee {
    pred: PredId,
    frame: usize,
}

impl Machine {
    pub(super) fn capture_backtrace(
        &mut self,
        ball: Cell,
        stored: &Stored,
        details: &Details,
        handler: Choice,
    ) -> Option<Backtrace> {
        let effort = self.effort_for(ball, handler)?;
        let (mut frame, mut node) = (self.control.frame, self.control.node);
        let (mut steps, mut pairs) = (Vec::new(), SmallVec::<[Cell; STEPS]>::new());
        let entered = (node == ENTER).then(|| Callee { pred: self.db.home(self.control.pred), frame });
        let call = match entered {
            Some(callee) => self.frame_as_goal(callee, effort.goal_cells),
            None => self.heap.new_var(),
        };
        let (mut callee, mut walked) = (entered, 0);
        while node != STOP && steps.len() < effort.steps && walked < effort.frames {
            if let Some(rule) = self.db.code.rule_of(node) {
                let running = Callee { pred: rule.pred, frame };
                if !self.db.is_library(self.db.pred(rule.pred).module) {
                    let (source, goals) = (rule.source.clone(), self.goals_before(rule, node));
                    let at = self.likeliest_goal(&goals, frame, callee).unwrap_or(node);
                    steps.push(Step { pred: running.pred, source, goal: self.db.code.place(at).goal as usize });
                    let head = self.frame_as_goal(running, effort.head_cells);
                    let goal = match steps.len() == 1 && effort.steps > 1 && at != node {
                        true => self.replay_call(frame, at, effort.goal_cells),
                        false => self.heap.new_var(),
                    };
                    pairs.push(self.heap.new_compound(known::MINUS, &[head, goal]));
                }
                callee = Some(running);
            }
            (frame, node) = unpack_continuation(self.stack[frame]);
            walked += 1;
        }
        let culprit = details.culprit.map(|culprit| abbreviate(&mut self.heap, culprit, &mut { effort.goal_cells }));
        let constrained = culprit.filter(|culprit| culprit.is_attributed()).and_then(|var| self.heap.constraint(var));
        let parts = [self.heap.new_list(culprit), call, self.heap.new_list(pairs)];
        let values = self.heap.new_compound(known::CALL, &parts);
        let below = if node == STOP { 0 } else { frame * walked / self.control.frame.saturating_sub(frame).max(1) };
        Some(Backtrace {
            ball: stored.clone(),
            steps,
            callee: entered.map(|callee| callee.pred),
            values: self.heap.store(values),
            help: details.help.clone(),
            domain: constrained.map(|var| self.solver().1.values(Var(var))),
            depth: walked + below,
            choicepoints: self.control.choices.len(),
            generator: if self.limits.is_recovering { self.growing_generator() } else { None },
        })
    }

    fn growing_generator(&self) -> Option<Step> {
        let has_grown =
            |pair: &&[Choice]| pair[1].heap_top.saturating_sub(pair[0].heap_top) as usize > self.heap.top() / 2;
        let choice = self.control.choices.windows(2).find(has_grown)?[1];
        matches!(choice.kind, Kind::Clause | Kind::Retry | Kind::Scan).then_some(())?;
        let (rule, next) = self.programs_caller(unpack_continuation(self.stack[choice.frame as usize]))?;
        let goal = self.db.code.place(*self.goals_before(rule, next).first()?).goal as usize;
        Some(Step { pred: rule.pred, source: rule.source.clone(), goal })
    }

    /// The nearest clause of the program's text from a frame and its node up, and the node that it will go on with.
    pub(super) fn programs_caller(&self, start: (usize, NodeId)) -> Option<(&Rule, NodeId)> {
        let frames = std::iter::successors(Some(start), |&(frame, node)| {
            (node != STOP).then(|| unpack_continuation(self.stack[frame]))
        });
        frames.take(FULL.frames).find_map(|(_, node)| {
            let rule = self.db.code.rule_of(node)?;
            (!self.db.is_library(self.db.pred(rule.pred).module) && rule.source.origin.is_some())
                .then_some((rule, node))
        })
    }

    fn effort_for(&mut self, ball: Cell, handler: Choice) -> Option<Effort> {
        let now = self.inferences();
        let pace = &mut self.exception.pace;
        let is_soon = now - std::mem::replace(&mut pace.last_thrown_at, now) < ROUTINE_GAP;
        pace.run = if is_soon { pace.run.saturating_add(1) } else { 0 };
        let site = unpack_continuation(self.stack[handler.frame as usize]).1;
        pace.habit =
            if std::mem::replace(&mut pace.catch_site, site) == site { pace.habit.saturating_add(1) } else { 0 };
        let (is_routine, is_habit) = (pace.run > ROUTINE_RUN, pace.habit > HABITUAL_RUN);
        if self.limits.is_recovering || self.heap.atom_name(ball) == Some("$aborted") {
            Some(Effort { frames: usize::MAX, ..FULL })
        } else if is_routine && self.is_in_programs_catch() {
            (!(is_habit && self.will_catch(handler, ball))).then_some(LIGHT)
        } else {
            Some(FULL)
        }
    }

    /// In the frame of `catch/3`, the second argument is the catcher.
    fn will_catch(&mut self, handler: Choice, ball: Cell) -> bool {
        let catcher = self.slot_value(handler.frame as usize, FIRST_ARG + 1);
        handler.kind == Kind::Catch && self.heap.can_unify(catcher, ball) == Some(true)
    }

    /// Whether the newest `catch/3` was called by the program, and not by the loader or the top level.
    fn is_in_programs_catch(&self) -> bool {
        let mut choices = self.control.choices.iter().rev().take(FULL.frames);
        choices.find(|choice| matches!(choice.kind, Kind::Catch | Kind::Barrier)).is_none_or(|choice| {
            choice.kind == Kind::Catch && {
                let caller = self.db.code.rule_of(unpack_continuation(self.stack[choice.frame as usize]).1);
                caller.is_none_or(|rule| self.heap.atoms.name(self.db.pred(rule.pred).module) != "$consult")
            }
        })
    }

    /// The goals that go on to `resume`. Where branches join there are several.
    pub(super) fn goals_before(&self, rule: &Rule, resume: NodeId) -> SmallVec<[NodeId; 4]> {
        let leads_there = |&id: &NodeId| match &self.db.code.nodes[id as usize] {
            Node::Call(call) | Node::Last(call, _) => call.next == resume,
            // A unification may wake a goal or a constraint.
            Node::Unify { next, .. } => *next == resume,
            _ => false,
        };
        rule.nodes.iter().take(NODES_SEARCHED).copied().filter(leads_there).collect()
    }

    /// Of goals in different branches, the one that is most like the call that the clause is waiting for.
    fn likeliest_goal(&mut self, goals: &[NodeId], frame: usize, callee: Option<Callee>) -> Option<NodeId> {
        if let [only] = goals {
            return Some(*only);
        }
        goals.iter().rev().copied().max_by_key(|&at| {
            let node = &self.db.code.nodes[at as usize];
            let (Node::Call(call) | Node::Last(call, _)) = node else { return (usize::from(callee.is_none()), 2) };
            let (Some(callee), pred) = (callee, self.db.home(call.pred)) else { return (0, 0) };
            if pred == callee.pred {
                return (1, self.arguments_in_common(frame, at, callee));
            }
            // The call was replaced by a last call of its own, which only a predicate with clauses can make.
            let (called, running) = (self.db.pred(pred), self.db.pred(callee.pred));
            let keeps_frame = matches!(node, Node::Call(_)) || self.db.code.entries[call.pred as usize].keeps_caller;
            let could_be = keeps_frame && !matches!(called.definition, Definition::Builtin(_) | Definition::None);
            let is_helper = self.heap.atoms.name(running.name).starts_with(self.heap.atoms.name(called.name));
            (0, if could_be { 3 + usize::from(called.module == running.module) + usize::from(is_helper) } else { 1 })
        })
    }

    fn arguments_in_common(&mut self, frame: usize, at: NodeId, callee: Callee) -> usize {
        let goals = [self.replay_call(frame, at, LIGHT.goal_cells), self.frame_as_goal(callee, LIGHT.goal_cells)];
        let [Some(left), Some(right)] = goals.map(|goal| self.heap.as_compound(goal)) else { return 0 };
        let plain = |&arg: &Cell| self.heap.strip_module(arg, known::USER).1;
        let pairs = self.heap.args(left).iter().map(plain).zip(self.heap.args(right).iter().map(plain));
        pairs.filter(|&(left, right)| self.heap.equal(left, right)).count()
    }

    fn frame_as_goal(&mut self, Callee { pred, frame }: Callee, budget: usize) -> Cell {
        let slots = FIRST_ARG..FIRST_ARG + self.db.pred(pred).arity as Slot;
        let args: SmallVec<[Cell; 8]> = slots.map(|slot| self.slot_value(frame, slot)).collect();
        let goal = self.heap.new_callable(self.db.pred(pred).name, &args);
        abbreviate(&mut self.heap, goal, &mut { budget })
    }

    /// A slot of a branch that was not taken holds a stale word. It is never followed out of the heap.
    fn slot_value(&self, frame: usize, slot: Slot) -> Cell {
        let cell = self.stack[frame + usize::from(slot)];
        if self.heap.is_sound_root(cell) { cell } else { Cell::atom(known::ELLIPSIS) }
    }

    /// The goal of a call that has been made, from the slots of its caller.
    fn replay_call(&mut self, frame: usize, at: NodeId, budget: usize) -> Cell {
        let (Node::Call(call) | Node::Last(call, _)) = &self.db.code.nodes[at as usize] else {
            return self.heap.new_var();
        };
        let mut args = SmallVec::<[Cell; 8]>::new();
        for arg in &call.args.in_order() {
            args.push(match arg {
                Arg::Slot(slot) | Arg::Fresh(slot) => self.slot_value(frame, *slot),
                Arg::Const(cell) => *cell,
                Arg::Build(template) if template.cells.len() <= 4 * budget => {
                    let base = self.heap.top();
                    let fill = |&cell: &Cell| {
                        Template::as_hole(cell).map_or(cell.shifted(base), |(slot, _)| self.slot_value(frame, slot))
                    };
                    let cells: Vec<Cell> = template.cells.iter().map(fill).collect();
                    self.heap.extend(cells.into_iter());
                    template.root.shifted(base)
                }
                Arg::Build(_) => Cell::atom(known::ELLIPSIS),
                Arg::Void => self.heap.new_var(),
            });
        }
        let goal = self.heap.new_callable(self.db.pred(call.pred).name, &args);
        abbreviate(&mut self.heap, goal, &mut { budget })
    }
}

/// A copy of the top of a term, breadth first, that shares its variables.
fn abbreviate(heap: &mut Heap, term: Cell, budget: &mut usize) -> Cell {
    let root = heap.top();
    heap.push(term);
    let mut position = root;
    while position < heap.top() {
        let cell = heap.deref(heap.at(position));
        if let Some(compound) = heap.as_compound(cell) {
            let fits = compound.arity < *budget || position == root && compound.arity < 2048;
            let copy = if fits {
                *budget = budget.saturating_sub(compound.arity);
                let args: SmallVec<[Cell; 8]> = heap.args(compound).into();
                heap.new_compound(compound.name, &args)
            } else {
                Cell::atom(known::ELLIPSIS)
            };
            heap.set(position, copy);
        }
        position += 1;
    }
    heap.at(root)
}

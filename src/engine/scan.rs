//! Scans over indexed clauses, on behalf of calls and of builtins such as `clause/2`.

use std::ops::Range;

use smallvec::SmallVec;

use super::Machine;
use super::choice::{Control, Kind, SideStack};
use crate::db::code::{BARRIER, ENTER, FIRST_ARG, PredId, TRY};
use crate::db::{Block, Cursor, Form, Source};
use crate::error::{Error, Result};
use crate::term::Cell;

/// Tries one clause, given its predicate and position.
pub type Attempt = fn(&mut Machine, PredId, usize) -> Result<bool>;

pub(super) struct Scan {
    pub pred: PredId,
    /// The entry that was called.
    caller: PredId,
    cursor: Cursor,
    attempt: Attempt,
}

impl Machine {
    pub(super) fn call_indexed(&mut self, pred: PredId) -> Result<bool> {
        if self.db.pred(pred).single_sided {
            self.on_backtrack(move |m| {
                let args: Vec<Cell> = (0..m.arity()).map(|position| m.arg(position)).collect();
                let goal = m.heap.new_callable(m.db.pred(pred).name, &args);
                Err(Error::existence("matching_rule", goal))
            });
        }
        self.begin_scan(pred, 0, Self::try_clause, true)
    }

    /// Gives an answer for each clause that may match `head` and that `attempt` accepts.
    /// For `attempt`, the builtin's arguments are replaced by those of the head, followed by `extra`.
    pub fn scan_clauses(&mut self, pred: PredId, head: Cell, extra: &[Cell], attempt: Attempt) -> Result<bool> {
        let own = self.heap.as_compound(head).map_or(&[][..], |head| self.heap.args(head));
        let slots = &mut self.stack[self.control.frame + usize::from(FIRST_ARG)..];
        slots.iter_mut().zip(own.iter().chain(extra)).for_each(|(slot, arg)| *slot = *arg);
        self.begin_scan(pred, extra.len(), attempt, false)
    }

    /// Where the arguments of a scan are in the stack. They are dereferenced when it begins.
    #[inline(always)]
    fn scanned_args(&self, pred: PredId) -> Range<usize> {
        let first = self.control.frame + usize::from(FIRST_ARG);
        first..first + self.db.pred(pred).arity
    }

    #[inline(always)]
    fn begin_scan(&mut self, pred: PredId, extra: usize, attempt: Attempt, is_call: bool) -> Result<bool> {
        self.sweep_if_due(pred);
        let (slots, generation) = (self.scanned_args(pred), self.db.generation);
        let (end, args) = (slots.end + extra, &mut self.stack[slots]);
        args.iter_mut().for_each(|arg| *arg = self.heap.deref(*arg));
        let heap = Block(self.heap.slice(0, self.heap.top()));
        if self.db.pred(pred).incremental {
            self.db.watches.read(pred, heap, args);
        }
        let Some((position, cursor)) = self.db.clauses_mut(pred).open(heap, args, generation, is_call) else {
            return Ok(false);
        };
        if !cursor.is_done() {
            let target =
                self.scans.push(self.control.choices.len(), Scan { pred, caller: self.control.pred, cursor, attempt });
            self.control.push(&mut self.heap, Kind::Scan, target, self.control.frame, end);
        }
        self.attempt_clause(attempt, pred, position)
    }

    #[inline(always)]
    fn attempt_clause(&mut self, attempt: Attempt, pred: PredId, position: usize) -> Result<bool> {
        /// A clause with more cells than this is not copied before a look at whether it can match.
        const LARGE: usize = 64;
        let source = &self.db.pred(pred).clauses.get(position).source;
        if source.cells.len() > LARGE
            && source.clashes(Block(self.heap.slice(0, self.heap.top())), &self.stack[self.scanned_args(pred)])
        {
            return Ok(false);
        } else if !self.heap.make_room(source.cells.len()) {
            return Err(Error::out_of_memory());
        }
        attempt(self, pred, position)
    }

    pub(super) fn resume_scan(&mut self, target: u32) -> Result<bool> {
        let Scan { pred, caller, attempt, .. } = self.scans.entries[target as usize].1;
        (self.control.pred, self.control.node) = (caller, ENTER);
        self.tick()?;
        let args = &self.stack[self.scanned_args(pred)];
        let cursor = &mut self.scans.entries[target as usize].1.cursor;
        let position = self.db.clauses_mut(pred).advance(cursor, Block(self.heap.slice(0, self.heap.top())), args);
        if cursor.is_done() {
            self.control.pop(&mut self.heap);
        }
        position.map_or(Ok(false), |position| self.attempt_clause(attempt, pred, position))
    }

    fn try_clause(&mut self, pred: PredId, position: usize) -> Result<bool> {
        let source = &self.db.pred(pred).clauses.get(position).source;
        if source.form == Form::Fact {
            let matches = self.unify_head(pred, position).is_some();
            if !matches && let Some(profile) = &mut self.profile {
                profile.miss();
            }
            return Ok(matches);
        } else if source.oversized || self.db.pred(pred).transparent {
            let source = source.clone();
            return self.interpret(pred, &source);
        }
        self.control.rule = self.db.rule(&mut self.heap, pred, position);
        (self.control.node, self.transferred) = (TRY, true);
        Ok(true)
    }

    /// Runs a clause from its stored form.
    fn interpret(&mut self, pred: PredId, source: &Source) -> Result<bool> {
        let (name, mut module, context) = (self.db.pred(pred).name, self.db.pred(pred).module, self.context_module());
        if self.db.pred(pred).transparent {
            module = self.db.in_context(&mut self.heap.atoms, module, context);
        }
        let args = &self.stack[self.scanned_args(pred)];
        let goal = self.heap.new_callable(name, args);
        let barrier = self.stack[self.control.frame + usize::from(BARRIER)];
        let clause = self.heap.import(&source.cells);
        self.run_instead("$interpret", &[clause, goal, Cell::atom(module), barrier])
    }

    /// Unifies the first arguments of the frame with a stored clause's head. On success, gives the heap index of the
    /// clause's copy, which is made unless the clause is a fact of constants.
    #[inline(always)]
    pub fn unify_head(&mut self, pred: PredId, position: usize) -> Option<usize> {
        let source = &self.db.pred(pred).clauses.get(position).source;
        let (own, base) = (source.head_args(), self.heap.top());
        if source.form != Form::Fact || !own.iter().all(|arg| arg.is_atomic()) {
            self.heap.import(&source.cells);
        }
        let slots = &self.stack[self.control.frame + usize::from(FIRST_ARG)..];
        for (own, &arg) in own.iter().zip(slots) {
            let unifies = match own.is_atomic() {
                true => self.heap.unify_atomic(arg, *own),
                false => self.heap.unify(own.shifted(base), arg),
            };
            if !unifies {
                return None;
            }
        }
        Some(base)
    }

    /// Removes the clauses whose heads unify with `head`.
    pub fn erase_matching(&mut self, pred: PredId, head: Cell) {
        let head = self.heap.as_callable(head).map_or(&[][..], |head| self.heap.args(head));
        let args: SmallVec<[Cell; 8]> = head.iter().map(|&arg| self.heap.deref(arg)).collect();
        let generation = self.db.generation;
        let mut next =
            self.db.clauses_mut(pred).open(Block(self.heap.slice(0, self.heap.top())), &args, generation, false);
        while let Some((position, mut cursor)) = next {
            let (snapshot, base) = (self.heap.snapshot(), self.heap.top());
            let source = &self.db.pred(pred).clauses.get(position).source;
            self.heap.import(&source.cells);
            let unifies =
                source.head_args().iter().zip(&args).all(|(own, &arg)| self.heap.unify(own.shifted(base), arg));
            self.heap.restore(snapshot);
            if unifies {
                self.db.erase(pred, position);
            }
            let heap = Block(self.heap.slice(0, self.heap.top()));
            next = self.db.clauses_mut(pred).advance(&mut cursor, heap, &args).map(|position| (position, cursor));
        }
        self.sweep_if_due(pred);
    }

    /// Removes the clauses that pass a test.
    pub fn erase_clauses(&mut self, pred: PredId, test: impl Fn(&Source) -> bool) {
        let clauses = &self.db.pred(pred).clauses;
        let doomed: Vec<usize> = clauses.positions().filter(|&position| test(&clauses.get(position).source)).collect();
        doomed.into_iter().for_each(|position| self.db.erase(pred, position));
        self.sweep_if_due(pred);
    }

    /// Frees a predicate's dead clauses if there are enough of them. Positions of its clauses change.
    #[inline]
    pub fn sweep_if_due(&mut self, pred: PredId) {
        if self.db.pred(pred).clauses.needs_sweep(self.scans.entries.len()) {
            self.sweep(pred);
        }
    }

    #[inline(never)]
    pub(super) fn sweep(&mut self, pred: PredId) {
        let parked = self.generators.parked().flat_map(|stacks| open_cursors(&mut stacks.scans, &stacks.control, pred));
        let mut cursors: Vec<_> = open_cursors(&mut self.scans, &self.control, pred).chain(parked).collect();
        self.db.sweep(pred, &mut cursors);
    }
}

fn open_cursors<'a>(
    scans: &'a mut SideStack<Scan>,
    control: &'a Control,
    pred: PredId,
) -> impl Iterator<Item = &'a mut Cursor> {
    (0..).zip(&mut scans.entries).filter_map(move |(target, (height, scan))| {
        let is_open = control.choices.get(*height).is_some_and(|c| c.kind == Kind::Scan && c.target == target);
        (is_open && scan.pred == pred).then_some(&mut scan.cursor)
    })
}

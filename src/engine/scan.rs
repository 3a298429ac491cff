//! Scans over indexed clauses, on behalf of calls and of builtins such as `clause/2`.

use smallvec::SmallVec;

use super::Machine;
use super::choice::Kind;
use crate::atom::known;
use crate::db::code::{BARRIER, ENTER, FIRST_ARG, PredId, TRY};
use crate::db::{Block, Cursor, Form, Source};
use crate::error::{Error, Result};
use crate::term::Cell;

/// Tries one clause, given its predicate and position.
pub type Attempt = fn(&mut Machine, PredId, usize) -> Result<bool>;

pub(super) struct Scan {
    pred: PredId,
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
        self.begin_scan(pred, 0, Self::try_clause)
    }

    /// Gives an answer for each clause that may match `head` and that `attempt` accepts.
    /// For `attempt`, the builtin's arguments are replaced by those of the head, followed by `extra`.
    pub fn scan_clauses(&mut self, pred: PredId, head: Cell, extra: &[Cell], attempt: Attempt) -> Result<bool> {
        let own = self.heap.as_compound(head).map_or(&[][..], |head| self.heap.args(head));
        let slots = &mut self.stack[self.control.frame + usize::from(FIRST_ARG)..];
        slots.iter_mut().zip(own.iter().chain(extra)).for_each(|(slot, arg)| *slot = arg.0);
        self.begin_scan(pred, extra.len(), attempt)
    }

    #[inline(always)]
    fn scanned_args(&self, pred: PredId) -> SmallVec<[Cell; 8]> {
        let slots = &self.stack[self.control.frame + usize::from(FIRST_ARG)..][..self.db.pred(pred).arity];
        let deref = |&word: &u64| self.heap.deref(Cell(word));
        if slots.len() > 8 {
            return slots.iter().map(deref).collect();
        }
        // Filling an array is much cheaper than pushing.
        let mut args = [Cell::NIL; 8];
        args.iter_mut().zip(slots).for_each(|(arg, word)| *arg = deref(word));
        SmallVec::from_buf_and_len(args, slots.len())
    }

    #[inline(always)]
    fn begin_scan(&mut self, pred: PredId, extra: usize, attempt: Attempt) -> Result<bool> {
        self.sweep_if_due(pred);
        let (args, generation) = (self.scanned_args(pred), self.db.generation);
        let (heap, clauses) = (Block(self.heap.slice(0, self.heap.top())), self.db.clauses_mut(pred));
        let Some((position, cursor)) = clauses.open(heap, &args, generation) else { return Ok(false) };
        if !cursor.is_done() {
            let target =
                self.scans.push(self.control.choices.len(), Scan { pred, caller: self.control.pred, cursor, attempt });
            let frame = self.control.frame;
            self.control.push(
                &mut self.heap,
                Kind::Scan,
                target,
                frame,
                frame + usize::from(FIRST_ARG) + args.len() + extra,
            );
        }
        attempt(self, pred, position)
    }

    pub(super) fn resume_scan(&mut self, target: u32) -> Result<bool> {
        let Scan { pred, caller, attempt, .. } = self.scans.entries[target as usize].1;
        (self.control.pred, self.control.node) = (caller, ENTER);
        self.tick()?;
        let args = self.scanned_args(pred);
        let cursor = &mut self.scans.entries[target as usize].1.cursor;
        let position = self.db.clauses_mut(pred).advance(cursor, Block(self.heap.slice(0, self.heap.top())), &args);
        if cursor.is_done() {
            self.control.pop(&mut self.heap);
        }
        position.map_or(Ok(false), |position| attempt(self, pred, position))
    }

    fn try_clause(&mut self, pred: PredId, position: usize) -> Result<bool> {
        let source = &self.db.pred(pred).clauses.get(position).source;
        let checks_occurs = self.db.checks_occurs(&self.heap.atoms, pred);
        if source.form == Form::Fact && !checks_occurs {
            return Ok(self.unify_head(pred, position).is_some());
        } else if source.oversized || checks_occurs {
            let source = source.clone();
            return self.interpret(pred, &source);
        }
        self.control.rule = self.db.rule(&mut self.heap, pred, position);
        (self.control.node, self.transferred) = (TRY, true);
        Ok(true)
    }

    /// Runs a clause from its stored form.
    fn interpret(&mut self, pred: PredId, source: &Source) -> Result<bool> {
        let (name, module) = (self.db.pred(pred).name, self.db.pred(pred).module);
        let goal = self.heap.new_callable(name, &self.scanned_args(pred));
        let barrier = Cell(self.stack[self.control.frame + usize::from(BARRIER)]);
        let mut clause = self.heap.import(&source.cells);
        if source.form == Form::Fact {
            clause = self.heap.new_compound(known::NECK, &[clause, Cell::TRUE]);
        }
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
        for (own, &word) in own.iter().zip(slots) {
            let unifies = match own.is_atomic() {
                true => self.heap.unify_atomic(Cell(word), *own),
                false => self.heap.unify(own.shifted(base), Cell(word)),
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
        let mut next = self.db.clauses_mut(pred).open(Block(self.heap.slice(0, self.heap.top())), &args, generation);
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
        let choices = &self.control.choices;
        let is_open = |target: u32, height: usize| {
            choices.get(height).is_some_and(|c| c.kind == Kind::Scan && c.target == target)
        };
        let open = (0..)
            .zip(&mut self.scans.entries)
            .filter(|(target, (height, scan))| scan.pred == pred && is_open(*target, *height));
        self.db.sweep(pred, &mut open.map(|(_, (_, scan))| &mut scan.cursor).collect::<Vec<_>>());
    }
}

//! What a builtin is, and what it may ask of the engine: its arguments, more answers, and goals to run next.

use super::Machine;
use super::choice::{Choice, Kind};
use super::frame::{WINDOW, unpack_continuation};
use crate::atom::{Atom, known};
use crate::db::code::{BARRIER, ENTER, FIRST_ARG, PredId};
use crate::db::to_body;
use crate::error::Result;
use crate::term::{Cell, IntoTerm};

/// A predicate written in Rust. Dispatch, help and the reference all read this one entry.
pub struct Builtin {
    /// Such as `atom_length(+Text, ?Length)`. An operator is written as a name too: `=(?Left, ?Right)`.
    pub signature: &'static str,
    pub description: &'static str,
    pub name: &'static str,
    pub arity: usize,
    /// The library module that it is in, if it is not in `system`.
    pub library: Option<&'static str>,
    /// It only hands over to another goal, so a call of it may be a last call.
    pub(super) is_control: bool,
    pub(super) body: fn(&mut Machine) -> Result<bool>,
}

impl Builtin {
    pub const fn new(
        signature: &'static str,
        description: &'static str,
        body: fn(&mut Machine) -> Result<bool>,
    ) -> Self {
        let bytes = signature.as_bytes();
        let (mut name_end, mut arity, mut depth, mut position) = (bytes.len(), 0, 0, 0);
        while position < bytes.len() {
            match bytes[position] {
                b'(' if arity == 0 => (name_end, arity, depth) = (position, 1, 1),
                b'(' | b'[' if arity > 0 => depth += 1,
                b')' | b']' if arity > 0 => depth -= 1,
                b',' if depth == 1 => arity += 1,
                _ => {}
            }
            position += 1;
        }
        let mut name = signature.split_at(name_end).0;
        if bytes[0] == b'\'' {
            name = name.split_at(name_end - 1).0.split_at(1).1;
        }
        Self { signature, description, name, arity, library: None, is_control: false, body }
    }

    pub const fn in_library(mut self, library: &'static str) -> Self {
        self.library = Some(library);
        self
    }

    /// Lets recursion through this predicate run in constant space.
    pub const fn control(mut self) -> Self {
        self.is_control = true;
        self
    }
}

/// The result of one attempt by a builtin that has several: whether it succeeded, and whether to try again later.
#[derive(Clone, Copy)]
pub enum Retry {
    More(bool),
    Last(bool),
}

type Attempt = Box<dyn FnMut(&mut Machine) -> Result<Retry>>;
type Alternative = Box<dyn FnOnce(&mut Machine) -> Result<bool>>;

enum Work {
    Again(Attempt),
    Once(Alternative),
}

/// What to do when backtracking returns to a builtin.
pub(super) struct Resume {
    pub pred: PredId,
    /// Absent while it runs.
    work: Option<Work>,
}

impl Machine {
    /// The running builtin's arguments, dereferenced.
    #[inline]
    pub fn args<const N: usize>(&self) -> [Cell; N] {
        let slots = &self.stack[self.control.frame + usize::from(FIRST_ARG)..][..N];
        std::array::from_fn(|position| self.heap.deref(slots[position]))
    }

    /// One argument, counted from 0, for a builtin that serves several arities.
    #[inline]
    pub fn arg(&self, position: usize) -> Cell {
        self.heap.deref(self.stack[self.control.frame + usize::from(FIRST_ARG) + position])
    }

    pub fn name(&self) -> Atom {
        self.db.pred(self.db.home(self.control.pred)).name
    }

    /// The running builtin's arity.
    #[inline]
    pub fn arity(&self) -> usize {
        self.db.code.entries[self.control.pred as usize].functor.arity()
    }

    /// The module that the running builtin was called from.
    #[inline]
    pub fn context_module(&self) -> Atom {
        self.db.code.entries[self.control.pred as usize].module
    }

    #[inline]
    pub fn unify(&mut self, term: Cell, value: impl IntoTerm) -> Result<bool> {
        let value = self.heap.make(value);
        Ok(self.heap.unify(term, value))
    }

    /// Runs a goal, in `system` unless it is qualified, when the builtin has succeeded.
    pub fn schedule(&mut self, goal: Cell) {
        // A variable in the queue would be taken for one that has just been bound.
        let goal = if goal.is_var() { self.heap.new_compound(known::CALL, &[goal]) } else { goal };
        self.heap.woken.push(goal);
    }

    /// Ends the builtin by calling `goal` in `module` in its place.
    pub fn call_instead(&mut self, module: Atom, goal: Cell) -> Result<bool> {
        let call = self.db.intern(&mut self.heap.atoms, module, known::CALL, 1);
        self.enter_instead(call, &[goal])
    }

    /// Ends the builtin by calling an internal predicate in its place.
    pub fn run_instead(&mut self, name: &'static str, args: &[Cell]) -> Result<bool> {
        let pred = self.internal(name, args.len());
        self.enter_instead(pred, args)
    }

    /// Ends the builtin by running a control construct in its place. A cut in it is local.
    pub fn run_construct(&mut self, goal: Cell) -> Result<bool> {
        let (module, mut args) = (self.context_module(), std::mem::take(&mut self.construct_args));
        args.clear();
        // The tracer sees every goal only if it is interpreted.
        let shaped =
            if self.is_diverting() { None } else { self.db.shaped_call(&mut self.heap, module, goal, &mut args) };
        let entered = shaped.map(|pred| self.enter_instead(pred, &args));
        self.construct_args = args;
        entered.unwrap_or_else(|| {
            let body = to_body(&mut self.heap, goal)?;
            self.run_instead("$call", &[body, Cell::atom(module), Cell::small(self.choice_height() as i64)])
        })
    }

    fn enter_instead(&mut self, pred: PredId, args: &[Cell]) -> Result<bool> {
        if !self.heap.woken.is_empty() {
            let goal = self.heap.new_callable(self.db.pred(pred).name, args);
            let goal = self.heap.qualify(self.db.pred(pred).module, goal);
            self.schedule(goal);
            return Ok(true);
        }
        let frame = self.control.frame.max(self.control.stack_top);
        self.enter(frame, self.stack[self.control.frame], pred, args);
        self.transferred = true;
        Ok(true)
    }

    pub(super) fn internal(&mut self, name: &'static str, arity: usize) -> PredId {
        if let Some(known) = self.internals.iter().find(|known| known.1 == arity && known.0 == name) {
            return known.2;
        }
        let atom = self.heap.atoms.intern(name);
        let pred = self.db.intern(&mut self.heap.atoms, known::SYSTEM, atom, arity);
        self.internals.push((name, arity, pred));
        pred
    }

    /// Makes a frame for a call, and sets the registers to enter it.
    pub(super) fn enter(&mut self, frame: usize, continuation: Cell, pred: PredId, args: &[Cell]) {
        self.make_room(frame);
        self.stack[frame] = continuation;
        if self.control.depth.gauge.is_some() {
            self.control.depth.descend(self.control.frame, frame, 0);
            self.control.depth.is_call_written = false;
        }
        self.stack[frame + usize::from(FIRST_ARG)..].iter_mut().zip(args).for_each(|(slot, arg)| *slot = *arg);
        (self.control.frame, self.control.pred, self.control.node) = (frame, pred, ENTER);
    }

    /// Grows the stack so that a frame at this index has its window.
    pub(super) fn make_room(&mut self, frame: usize) {
        if frame + WINDOW > self.stack.len() {
            self.stack.resize(frame + WINDOW + (frame / 8).max(WINDOW / 2), Cell(0));
            self.poll_soon();
        }
    }

    /// Gives an answer for each item that `attempt` accepts. The last item leaves no choicepoint.
    pub fn each<T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: 'static>,
        mut attempt: impl FnMut(&mut Self, T) -> Result<bool> + 'static,
    ) -> Result<bool> {
        let mut items = items.into_iter().peekable();
        let Some(first) = items.next() else { return Ok(false) };
        if items.peek().is_none() {
            return attempt(self, first);
        }
        let mut first = Some(first);
        self.retry(move |m| {
            let Some(item) = first.take().or_else(|| items.next()) else { return Ok(Retry::Last(false)) };
            let succeeded = attempt(m, item)?;
            Ok(if items.peek().is_some() { Retry::More(succeeded) } else { Retry::Last(succeeded) })
        })
    }

    /// Runs `attempt` now, and again on backtracking for as long as it says `More`. It must not hold cells.
    pub fn retry(&mut self, attempt: impl FnMut(&mut Self) -> Result<Retry> + 'static) -> Result<bool> {
        let target = self.push_retry(Work::Again(Box::new(attempt)));
        self.resume(target)
    }

    /// Pushes a choicepoint. Backtracking to it removes it and runs `alternative` as the rest of this builtin.
    pub fn on_backtrack(&mut self, alternative: impl FnOnce(&mut Self) -> Result<bool> + 'static) {
        self.push_retry(Work::Once(Box::new(alternative)));
    }

    fn push_retry(&mut self, work: Work) -> u32 {
        let target =
            self.retries.push(self.control.choices.len(), Resume { pred: self.control.pred, work: Some(work) });
        let (frame, end) = (self.control.frame, usize::from(FIRST_ARG) + self.arity());
        self.control.push(&mut self.heap, Kind::Retry, target, frame, frame + end);
        target
    }

    /// Makes the next attempt for the newest choicepoint.
    #[inline]
    pub(super) fn resume(&mut self, target: u32) -> Result<bool> {
        let (height, resume) = &mut self.retries.entries[target as usize];
        let height = *height;
        match resume.work.take() {
            Some(Work::Again(mut attempt)) => match attempt(self)? {
                Retry::More(succeeded) => {
                    self.retries.entries[target as usize].1.work = Some(Work::Again(attempt));
                    Ok(succeeded)
                }
                Retry::Last(succeeded) => {
                    if self.control.choices.len() == height + 1 {
                        self.control.pop(&mut self.heap);
                    }
                    Ok(succeeded)
                }
            },
            work => {
                self.control.pop(&mut self.heap);
                if let Some(Work::Once(alternative)) = work { alternative(self) } else { Ok(false) }
            }
        }
    }

    /// Whether the clause that called the running builtin has made no choicepoint, but for its own alternatives.
    pub fn is_caller_deterministic(&self) -> bool {
        let (frame, _) = unpack_continuation(self.stack[self.control.frame]);
        let older = self.stack[frame + usize::from(BARRIER)].index();
        let is_own =
            |choice: &Choice| choice.frame as usize == frame && matches!(choice.kind, Kind::Clause | Kind::Scan);
        self.control.choices.iter().skip(older).all(is_own)
    }

    /// The number of choicepoints, which `cut_to` can return to.
    pub fn choice_height(&self) -> usize {
        self.control.choices.len()
    }
}

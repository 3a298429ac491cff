//! Choicepoints, and the registers that the solve loop shares with its driver.

use super::depth::Depth;
use super::scopes::Scope;
use crate::db::code::{NodeId, PredId, RuleId};
use crate::term::Heap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// More clauses: `target` is a link of their chain.
    Clause,
    /// The other branch of a construct: `target` is its node. So too for the next two.
    Or,
    Catch,
    Cleanup,
    /// Backtracking passes straight through.
    Dead,
    /// A scan over indexed clauses: `target` is its place in the machine's scans.
    Scan,
    /// A builtin with more answers: `target` is its place in the machine's retries.
    Retry,
    /// The bottom of a query.
    Barrier,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub kind: Kind,
    /// For a cleanup that an exception is on its way to: its goal had exited before.
    pub has_exited: bool,
    pub target: u32,
    pub frame: u32,
    /// Frames below this are kept for it. For the kinds without a node, the frame's arguments end here.
    pub stack_top: u32,
    pub heap_top: u32,
    pub trail_top: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tops {
    pub heap_top: u32,
    pub trail_top: u32,
}

impl Tops {
    #[inline(always)]
    pub fn of(heap: &Heap) -> Self {
        Self { heap_top: heap.top() as u32, trail_top: heap.trail_top() as u32 }
    }
}

pub(super) struct Control {
    /// Never empty.
    pub choices: Vec<Choice>,
    /// That of the newest choicepoint.
    pub stack_top: usize,
    /// One more than the index of the newest cleanup choicepoint, or 0.
    pub cleanup_height: usize,
    /// What `cleanup_height` was before each cleanup choicepoint.
    pub outer_cleanups: Vec<usize>,
    /// Calls left until the driver next checks limits and interrupts.
    pub fuel: u32,
    pub frame: usize,
    pub node: NodeId,
    /// The entry being called. Its module is the context of a builtin.
    pub pred: PredId,
    pub rule: RuleId,
    /// Innermost last.
    pub scopes: Vec<Scope>,
    pub depth: Depth,
}

impl Control {
    pub fn new() -> Self {
        let bottom = Choice {
            kind: Kind::Barrier,
            has_exited: false,
            target: 0,
            frame: 0,
            stack_top: 0,
            heap_top: 0,
            trail_top: 0,
        };
        Self {
            choices: vec![bottom],
            stack_top: 0,
            cleanup_height: 0,
            outer_cleanups: Vec::new(),
            fuel: 1,
            frame: 0,
            node: 0,
            pred: 0,
            rule: 0,
            scopes: Vec::new(),
            depth: Depth::default(),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, heap: &mut Heap, kind: Kind, target: u32, frame: usize, stack_top: usize) {
        heap.protect_all();
        self.push_at(Tops::of(heap), kind, target, frame, stack_top);
    }

    /// Pushes a choicepoint for an earlier state of the heap, which has been protected since then.
    #[inline(always)]
    pub fn push_at(
        &mut self,
        Tops { heap_top, trail_top }: Tops,
        kind: Kind,
        target: u32,
        frame: usize,
        stack_top: usize,
    ) {
        self.choices.push(Choice {
            kind,
            has_exited: false,
            target,
            frame: frame as u32,
            stack_top: stack_top as u32,
            heap_top,
            trail_top,
        });
        self.stack_top = stack_top;
    }

    /// Notes that the choicepoint about to be pushed has a cleanup handler.
    #[cold]
    pub fn begin_cleanup(&mut self) {
        self.outer_cleanups.push(std::mem::replace(&mut self.cleanup_height, self.choices.len() + 1));
    }

    /// Keeps the oldest `height` choicepoints, with no regard for cleanup handlers.
    #[inline(always)]
    pub fn truncate(&mut self, heap: &mut Heap, height: usize) {
        if height < self.choices.len()
            && let Some(newest) = self.choices.get(height.wrapping_sub(1))
        {
            self.stack_top = newest.stack_top as usize;
            heap.set_boundary(newest.heap_top as usize);
            self.choices.truncate(height);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, heap: &mut Heap) {
        self.truncate(heap, self.choices.len().wrapping_sub(1));
    }

    pub fn newest(&self) -> Choice {
        self.choices[self.choices.len() - 1]
    }
}

/// State that belongs to choicepoints of one kind. A cut leaves its entries behind; they go at the next push.
pub(super) struct SideStack<T> {
    /// Each with the index of its choicepoint.
    pub entries: Vec<(usize, T)>,
}

impl<T> SideStack<T> {
    pub fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// Drops what belongs to choicepoints from this index up.
    #[inline]
    pub fn trim(&mut self, height: usize) {
        while self.entries.pop_if(|entry| entry.0 >= height).is_some() {}
    }

    /// Adds the state for the choicepoint about to be pushed at `height`, and returns its target.
    #[inline]
    pub fn push(&mut self, height: usize, state: T) -> u32 {
        self.trim(height);
        self.entries.push((height, state));
        self.entries.len() as u32 - 1
    }
}

//! Garbage collection: finds the roots in frames and choicepoints, and has the heap, code and constants reclaimed.
//!
//! It runs only on entry to a predicate. A frame is never scanned whole: its resume node says which slots are live.

use super::Machine;
use super::choice::{Control, Kind};
use super::frame::{WINDOW, unpack_continuation};
use crate::atom::known;
use crate::db::code::{Code, FAIL, FIRST_ARG, InUse, NodeId, STOP};
use crate::term::{Cell, Marker};

/// A set of positions in the frame stack.
struct Positions(Vec<u64>);

impl Positions {
    fn below(end: usize) -> Self {
        Self(vec![0; end / 64 + 1])
    }

    /// Adds a position and says whether it is new.
    #[inline]
    fn insert(&mut self, position: usize) -> bool {
        let new = !self.contains(position);
        self.0[position / 64] |= 1 << (position % 64);
        new
    }

    #[inline]
    fn contains(&self, position: usize) -> bool {
        self.0[position / 64] >> (position % 64) & 1 == 1
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(word, &bits)| {
            std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0)
                .map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }
}

struct Roots {
    /// Slots that hold live terms.
    slots: Positions,
    /// The first words of the frames reached.
    frames: Positions,
}

impl Machine {
    pub(super) fn collect(&mut self) {
        let height = self.control.choices.len();
        self.retries.trim(height);
        self.scans.trim(height);
        let mut tops: Vec<(u32, u32)> =
            self.control.choices.iter().map(|choice| (choice.heap_top, choice.trail_top)).collect();
        self.heap.tidy_trail(&mut tops);

        let end = self.control.frame + usize::from(FIRST_ARG) + self.arity();
        let roots = self.find_roots(end);
        let mut marker = Marker::new(&self.heap);
        roots.slots.iter().for_each(|slot| marker.mark(&self.heap, self.stack[slot]));
        marker.mark_own_roots(&self.heap);
        let forwarding = self.slide_with_solver(marker, &mut tops);

        for (choice, tops) in self.control.choices.iter_mut().zip(tops) {
            (choice.heap_top, choice.trail_top) = tops;
        }
        // A dead slot is overwritten, so that a backtrace finds no stale pointer in it. Cut marks are integers.
        let mut header_end = 0;
        for (position, word) in self.stack[..end].iter_mut().enumerate() {
            if roots.slots.contains(position) {
                *word = forwarding.cell(*word);
            } else if roots.frames.contains(position) {
                header_end = position + usize::from(FIRST_ARG);
            } else if position >= header_end && !word.is_atomic() {
                *word = Cell::atom(known::ELLIPSIS);
            }
        }
        if self.db.code.retired.count() > 0 {
            let (code, mut in_use) = (&mut self.db.code, InUse::default());
            find_code(code, &self.stack, &self.control, &mut in_use);
            self.generators.parked().for_each(|stacks| find_code(code, &stacks.stack, &stacks.control, &mut in_use));
            code.free_retired(&in_use);
        }
    }

    fn find_roots(&mut self, end: usize) -> Roots {
        let mut roots = Roots { slots: Positions::below(end + WINDOW), frames: Positions::below(end + WINDOW) };
        self.reach_call(&mut roots, self.control.frame, end);
        for index in 1..self.control.choices.len() {
            let choice = self.control.choices[index];
            let frame = choice.frame as usize;
            match choice.kind {
                Kind::Or | Kind::Catch | Kind::Cleanup | Kind::Barrier => self.reach(&mut roots, frame, choice.target),
                Kind::Clause | Kind::Scan | Kind::Retry => {
                    self.reach_call(&mut roots, frame, choice.stack_top as usize)
                }
                Kind::Dead => {}
            }
        }
        roots
    }

    /// Reaches a frame that is at its head, whose arguments stop at `end`, and its callers.
    fn reach_call(&mut self, roots: &mut Roots, frame: usize, end: usize) {
        for slot in frame + usize::from(FIRST_ARG)..end {
            roots.slots.insert(slot);
        }
        if roots.frames.insert(frame) {
            let (caller, node) = unpack_continuation(self.stack[frame]);
            self.reach(roots, caller, node);
        }
    }

    /// Reaches a frame and its callers. One frame may resume at several nodes, but it has only one chain of callers.
    fn reach(&mut self, roots: &mut Roots, mut frame: usize, mut node: NodeId) {
        loop {
            let (at, live) = (node, self.db.code.live_slots(node));
            // Deep recursion stays at one node.
            while node == at {
                live.iter().for_each(|&slot| _ = roots.slots.insert(frame + usize::from(slot)));
                if !roots.frames.insert(frame) || node == STOP {
                    return;
                }
                (frame, node) = unpack_continuation(self.stack[frame]);
            }
        }
    }

    /// Frees the constants that nothing refers to. Follows `collect`.
    pub(super) fn sweep_atoms(&mut self) {
        let mut marks = self.heap.atoms.begin_marking();
        let end = self.control.frame + usize::from(FIRST_ARG) + self.arity();
        self.stack[..end].iter().for_each(|word| word.mark(&mut marks));
        self.heap.mark_atoms(&mut marks);
        self.db.mark_atoms(&mut marks);
        self.bags.mark_atoms(&mut marks);
        self.extensions.values().for_each(|state| state.mark_atoms(&mut marks));
        self.sandboxes.iter().for_each(|sandbox| sandbox.checkpoint.mark_atoms(&mut marks));
        self.exception.ball.iter().for_each(|ball| ball.mark_atoms(&mut marks));
        if let Some(trace) = &self.backtrace {
            [&trace.ball, &trace.values].iter().for_each(|stored| stored.mark_atoms(&mut marks));
            trace.steps.iter().flat_map(|step| step.source.cells.iter()).for_each(|cell| cell.mark(&mut marks));
        }
        self.generators.mark_atoms(&mut marks);
        self.heap.atoms.sweep(&marks);
    }

    /// Gives back memory beyond what the stacks may grow to before the next collection.
    pub(super) fn release_spare_memory(&mut self, bytes: usize) {
        let cells = bytes / size_of::<Cell>();
        self.heap.shrink(cells);
        let needed = (self.control.frame + 2 * WINDOW).max(cells);
        if self.stack.len() > 2 * needed {
            self.stack.truncate(needed);
            self.stack.shrink_to_fit();
        }
        let height = self.control.choices.len();
        self.control.choices.shrink_to(2 * height + cells / 3);
        self.retries.entries.shrink_to(2 * height + 1024);
        self.scans.entries.shrink_to(2 * height + 1024);
    }
}

/// Adds the code that the frames and choicepoints of some stacks may go on with. Their registers are at a call.
fn find_code(code: &Code, stack: &[Cell], control: &Control, in_use: &mut InUse) {
    let mut frames = Positions::below(stack.len());
    let mut add_callers = |in_use: &mut InUse, mut frame: usize| {
        let mut node = FAIL;
        while node != STOP && frames.insert(frame) {
            let callee_node = node;
            (frame, node) = unpack_continuation(stack[frame]);
            if node != callee_node {
                in_use.rules.insert(code.place(node).rule);
            }
        }
    };
    add_callers(in_use, control.frame);
    for choice in &control.choices {
        match choice.kind {
            Kind::Dead | Kind::Barrier => continue,
            Kind::Clause => in_use.add_chain(code, choice.target),
            Kind::Or | Kind::Catch | Kind::Cleanup => _ = in_use.rules.insert(code.place(choice.target).rule),
            Kind::Scan | Kind::Retry => {}
        }
        add_callers(in_use, choice.frame as usize);
    }
}

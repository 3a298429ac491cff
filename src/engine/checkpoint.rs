//! Checkpoints: undoing what backtracking does not, so that a goal can be tried and leave no trace.

use std::rc::Rc;

use super::{Extensions, Machine};
use crate::arith;
use crate::atom::{Atom, Marks};
use crate::host::{Host, Sandbox};
use crate::syntax::Ops;

pub(super) struct Checkpoint {
    pub host: Rc<dyn Host>,
    /// The originals. The machine goes on with copies.
    extensions: Extensions,
    extension_count: usize,
    ops: Ops,
    arith: arith::Context,
    source_module: Atom,
    memory_limit: usize,
    was_diverting: bool,
}

impl Checkpoint {
    pub fn mark_atoms(&self, marks: &mut Marks) {
        self.extensions.values().for_each(|state| state.mark_atoms(marks));
    }
}

impl Machine {
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
        let was_diverting = self.is_diverting();
        self.divert_calls(false);
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            host,
            heap,
            db,
            ops,
            arith,
            streams,
            limits,
            source_module,
            extensions,
            // Backtracking restores these.
            bags: _,
            solver: _,
            stack: _,
            control: _,
            scans: _,
            retries: _,
            exception: _,
            transferred: _,
            // A sandbox may use only those that it has made.
            generators: _,
            // No program can see a change to these.
            sources: _,
            backtrace: _,
            builtins: _,
            waiting_builtins: _,
            autoloader: _,
            solver_hooks: _,
            diversion: _,
            internals: _,
            construct_args: _,
            sandboxes: _,
            profile: _,
            last_extension: _,
        } = self;
        heap.checkpoint();
        db.checkpoint();
        streams.enter_sandbox();
        let originals = extensions.iter_mut().filter_map(|(&kind, state)| {
            let copy = state.saved()?;
            Some((kind, std::mem::replace(state, copy)))
        });
        Checkpoint {
            host: std::mem::replace(host, Rc::new(Sandbox::over(Rc::clone(host)))),
            extensions: originals.collect(),
            extension_count: extensions.len(),
            ops: ops.clone(),
            arith: arith.clone(),
            source_module: *source_module,
            memory_limit: limits.memory(),
            was_diverting,
        }
    }

    /// Goes back to the newest checkpoint. Libraries that were loaded since stay loaded.
    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.heap.roll_back();
        self.db.roll_back().into_iter().for_each(|changed| self.sweep(changed));
        self.streams.leave_sandbox();
        self.host = checkpoint.host;
        let newer = self.extensions.split_off(checkpoint.extension_count);
        self.extensions.extend(newer.into_iter().filter(|(_, state)| state.saved().is_none()));
        self.extensions.extend(checkpoint.extensions);
        self.ops.roll_back(checkpoint.ops);
        self.arith = checkpoint.arith;
        self.source_module = checkpoint.source_module;
        self.set_memory_limit(checkpoint.memory_limit);
        self.divert_calls(checkpoint.was_diverting);
    }
}

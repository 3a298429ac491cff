//! The streams that were open before a sandbox was entered. Inside it, output to them is dropped, what is read from
//! them is put back, and they cannot be closed.

use indexmap::IndexMap;

use super::input::Mark;
use super::{Fault, Roles, Stream, StreamId, Streams};

/// What to go back to on leaving a sandbox.
pub(super) struct Sandbox {
    /// Streams from this one on were opened inside, and may be used freely.
    first_own: StreamId,
    roles: Roles,
    aliases: IndexMap<String, StreamId>,
    column: u64,
    borrowed: Vec<(StreamId, Mark)>,
    silenced: Vec<StreamId>,
}

impl Streams {
    pub fn enter_sandbox(&mut self) {
        self.sandboxes.push(Sandbox {
            first_own: StreamId(self.last_id.0.saturating_add(1)),
            roles: self.roles,
            aliases: self.aliases.clone(),
            column: self.console.out.position.column,
            borrowed: Vec::new(),
            silenced: Vec::new(),
        });
    }

    /// Closes the streams that were opened inside.
    pub fn leave_sandbox(&mut self) {
        let Some(sandbox) = self.sandboxes.pop() else { return };
        self.held -= self.opened.split_off(&sandbox.first_own).values().map(Stream::bytes).sum::<usize>();
        (self.roles, self.aliases, self.console.out.position.column) = (sandbox.roles, sandbox.aliases, sandbox.column);
        for (id, mark) in sandbox.borrowed {
            match (id, self.opened.get_mut(&id)) {
                (Self::INPUT, _) => self.stdin.rewind(mark),
                (_, Some(Stream::Input(input))) => input.rewind(mark),
                _ => {}
            }
        }
    }

    /// The files that lack output which a sandbox has dropped.
    pub fn silenced_files(&self) -> impl Iterator<Item = &str> {
        let silenced = self.sandboxes.iter().flat_map(|sandbox| &sandbox.silenced);
        silenced.filter_map(|&id| self.settings(id)?.file_name.as_deref())
    }

    #[inline]
    pub(super) fn is_outside_sandbox(&self, id: StreamId) -> bool {
        self.sandboxes.last().is_some_and(|sandbox| id < sandbox.first_own)
    }

    #[inline]
    pub(super) fn check_ownership(&self, id: StreamId) -> Result<(), Fault> {
        if self.is_outside_sandbox(id) { Err(Fault::Sandboxed) } else { Ok(()) }
    }

    pub(super) fn drop_output(&mut self, id: StreamId) -> Result<(), Fault> {
        if let Some(sandbox) = self.sandboxes.last_mut().filter(|sandbox| !sandbox.silenced.contains(&id)) {
            sandbox.silenced.push(id);
        }
        Ok(())
    }

    /// Notes where an input stream is, before it is first read. A person at a terminal would not see the question.
    #[cold]
    pub(super) fn borrow_input(&mut self, id: StreamId) -> Result<(), Fault> {
        let is_borrowed = |sandbox: &Sandbox| sandbox.borrowed.iter().any(|borrowed| borrowed.0 == id);
        if self.sandboxes.last().is_some_and(is_borrowed) {
            return Ok(());
        } else if self.is_terminal(id) {
            return Err(Fault::Sandboxed);
        }
        let mark = match (id, self.opened.get_mut(&id)) {
            (Self::INPUT, _) => self.stdin.mark(),
            (_, Some(Stream::Input(input))) => input.mark(),
            _ => return Ok(()),
        };
        self.sandboxes.last_mut().into_iter().for_each(|sandbox| sandbox.borrowed.push((id, mark.clone())));
        Ok(())
    }
}

//! Scopes: state that a builtin sets up for the length of one goal, and that an exception or a `shift/1` takes down.

use super::Machine;

pub struct Scope {
    /// The number of choicepoints when it began.
    pub height: usize,
    /// Whether `shift/1` may not leave it.
    pub is_opaque: bool,
    /// Takes it down, given `value`.
    pub undo: fn(&mut Machine, u64),
    pub value: u64,
}

impl Machine {
    pub fn begin_scope(&mut self, scope: Scope) {
        self.control.scopes.push(scope);
    }

    /// Removes the innermost scope, without taking it down, if it passes the test.
    pub fn take_scope(&mut self, test: impl FnOnce(&Scope) -> bool) -> Option<Scope> {
        self.control.scopes.pop_if(|scope| test(scope))
    }

    /// Takes down the innermost scope, if it is opaque.
    pub fn end_scope(&mut self) {
        if let Some(scope) = self.take_scope(|scope| scope.is_opaque) {
            (scope.undo)(self, scope.value);
        }
    }

    /// Takes down the scopes that began with at least `height` choicepoints.
    pub(super) fn unwind_scopes(&mut self, height: usize) {
        while let Some(scope) = self.take_scope(|scope| scope.height >= height) {
            (scope.undo)(self, scope.value);
        }
    }
}

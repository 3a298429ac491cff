//! The owned term: an immutable tree whose parts may be shared.
//!
//! Invariant: nothing recurses over it, not even dropping it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{FromTerm, Result};
use crate::number::Number;
use crate::term::HandleKind;

pub(super) const CONS: &str = "[|]";

/// A Prolog term that belongs to no machine. It is cheap to clone, and may be sent to another thread.
///
/// Make one with the functions here, or with `into()` from an integer, an `f64`, a `bool`, a `&str` (an atom) or a
/// `Vec` of these. Read one with [`to`](Self::to), [`name`](Self::name) and [`args`](Self::args). It displays as
/// `writeq/1` does with the standard operators, and compares as `==/2` does.
#[derive(Clone)]
pub struct Term(pub(super) Node);

#[derive(Clone)]
pub(super) enum Node {
    /// A variable is known by its address.
    Var(Arc<()>),
    Nil,
    Atom(Arc<str>),
    String(Arc<str>),
    Number(Number),
    Handle(HandleKind, u32),
    /// A clause reference, as the number that it interns: the machine may reuse its id meanwhile.
    Clause(Number),
    Compound(Arc<Compound>),
}

pub(super) struct Compound {
    pub name: Arc<str>,
    pub args: Vec<Term>,
}

impl Term {
    /// A new variable. Its clones are the same variable.
    pub fn var() -> Self {
        Self(Node::Var(Arc::new(())))
    }

    /// An atom.
    pub fn atom(name: &str) -> Self {
        Self(Node::Atom(name.into()))
    }

    /// A string, as `"text"` is read.
    pub fn string(text: &str) -> Self {
        Self(Node::String(text.into()))
    }

    /// `name(args...)`, or an atom if there are no arguments.
    pub fn compound(name: &str, args: impl IntoIterator<Item: Into<Self>>) -> Self {
        let args: Vec<Self> = args.into_iter().map(Into::into).collect();
        if args.is_empty() { Self::atom(name) } else { Self::from_parts(name.into(), args) }
    }

    /// A list.
    pub fn list(elements: impl IntoIterator<Item: Into<Self>>) -> Self {
        let (elements, cons): (Vec<Self>, Arc<str>) = (elements.into_iter().map(Into::into).collect(), CONS.into());
        elements.into_iter().rfold(Self(Node::Nil), |tail, head| Self::from_parts(Arc::clone(&cons), vec![head, tail]))
    }

    pub(super) fn from_parts(name: Arc<str>, args: Vec<Self>) -> Self {
        Self(Node::Compound(Arc::new(Compound { name, args })))
    }

    /// Converts it to a Rust value, or gives [`Error::WrongType`](super::Error::WrongType).
    pub fn to<T: FromTerm>(&self) -> Result<T> {
        T::from_term(self)
    }

    /// Whether it is an unbound variable.
    pub fn is_var(&self) -> bool {
        matches!(self.0, Node::Var(_))
    }

    /// The name of an atom or a compound. A list is `[]`, or a compound `'[|]'(Head, Tail)`.
    pub fn name(&self) -> Option<&str> {
        match &self.0 {
            Node::Nil => Some("[]"),
            Node::Atom(name) => Some(name),
            Node::Compound(compound) => Some(&compound.name),
            _ => None,
        }
    }

    /// The arguments of a compound. Other terms have none.
    pub fn args(&self) -> &[Self] {
        if let Node::Compound(compound) = &self.0 { &compound.args } else { &[] }
    }
}

impl Drop for Compound {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.args);
        while let Some(term) = pending.pop() {
            if let Node::Compound(part) = term.0
                && let Some(mut part) = Arc::into_inner(part)
            {
                pending.append(&mut part.args);
            }
        }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        let (mut pending, mut seen) = (vec![(self, other)], FxHashSet::default());
        while let Some((left, right)) = pending.pop() {
            let is_same = match (&left.0, &right.0) {
                (Node::Var(a), Node::Var(b)) => Arc::ptr_eq(a, b),
                (Node::Nil, Node::Nil) => true,
                (Node::Atom(a), Node::Atom(b)) | (Node::String(a), Node::String(b)) => a == b,
                (Node::Number(Number::Float(a)), Node::Number(Number::Float(b))) => {
                    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
                }
                (Node::Number(a), Node::Number(b)) | (Node::Clause(a), Node::Clause(b)) => a == b,
                (Node::Handle(kind, id), Node::Handle(other_kind, other_id)) => (kind, id) == (other_kind, other_id),
                (Node::Compound(a), Node::Compound(b)) => {
                    if seen.insert((Arc::as_ptr(a), Arc::as_ptr(b))) {
                        pending.extend(a.args.iter().zip(&b.args));
                    }
                    a.name == b.name && a.args.len() == b.args.len()
                }
                _ => false,
            };
            if !is_same {
                return false;
            }
        }
        true
    }
}

impl Eq for Term {}

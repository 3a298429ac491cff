//! The reference, for an editor's help and completion.

use super::Machine;
use crate::help::reference::{self, Home};

/// What `help/1` says of a predicate or an arithmetic function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Topic {
    /// Such as `append`.
    pub name: String,
    /// Such as `append(?Front, ?Back, ?List) is nondet.`
    pub signature: &'static str,
    /// A paragraph of plain text.
    pub description: String,
    /// The library that it comes from, unless it is built in.
    pub library: Option<&'static str>,
    /// Whether it is an arithmetic function, and not a predicate.
    pub is_function: bool,
}

impl Machine {
    /// Every built-in or library predicate and every function, sorted by name and arity.
    pub fn reference(&self) -> Vec<Topic> {
        let topic = |entry: reference::Entry| Topic {
            name: entry.name,
            signature: entry.signature,
            description: entry.description,
            library: if let Home::Library(name) = entry.home { Some(name) } else { None },
            is_function: entry.home == Home::Function,
        };
        reference::entries(&self.engine).into_iter().map(topic).collect()
    }
}

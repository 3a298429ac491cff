//! A private copy of what a search is about, of which questions can be asked.
//!
//! Nothing done to the copy shows in the search's own domains, so it may have stronger constraints without changing
//! the order of solutions. Invariant: it has every solution that the search has yet to find.

mod copy;
mod implied;
mod question;

pub use copy::Model;
pub use question::{Answer, Assumption};

//! Search: labeling in a given order or in any, and minimisation.

mod account;
mod advisers;
mod labeling;
mod minimise;
mod scout;
mod strategy;
mod tree;

#[cfg(test)]
pub use labeling::Patience;
pub use labeling::Search;
pub use minimise::Minimiser;
pub use strategy::{Branching, Order, Selection, Strategy};
pub use tree::Progress;

//! Search: labeling in a given order or in any, and minimisation.

mod labeling;
mod minimise;
mod strategy;
mod tree;

pub use labeling::Search;
pub use minimise::Minimiser;
pub use strategy::{Branching, Order, Selection, Strategy};
pub use tree::Progress;

//! The propagators, and the ways to post them.

mod apart;
mod boolean;
mod cardinality;
mod circuit;
mod cumulative;
mod distinct;
mod division;
mod element;
mod function;
mod graph;
mod linear;
mod matching;
mod power;
mod range;
mod support;
mod table;

pub use apart::Apart;
pub use boolean::{Clause, Equals, Literal, Member};
pub use cardinality::Cardinality;
pub use cumulative::{Cumulative, Task};
pub use distinct::{Differs, Distinct, Strength};
pub use element::Element;
pub use function::{Function, Operation};
pub use linear::{Linear, Relation};
pub use table::Table;

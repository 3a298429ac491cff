//! The propagators.

mod apart;
mod boolean;
mod cardinality;
mod circuit;
mod connected;
mod cumulative;
mod distinct;
mod division;
mod element;
mod function;
mod linear;
mod operation;
mod power;
mod table;
mod tour;
mod tripwire;

pub use apart::Apart;
pub use boolean::{Clause, Equals, Literal, Member};
pub use cardinality::Cardinality;
pub use connected::Connected;
pub use cumulative::{Cumulative, CumulativeTask};
pub use distinct::{Differs, Distinct, Strength};
pub use element::Element;
pub use linear::{Linear, Relation};
pub use operation::{Function, Operation};
pub use table::{Rows, Table};
pub use tour::Tour;
pub use tripwire::Tripwire;

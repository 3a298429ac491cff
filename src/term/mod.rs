//! Terms: cells, the heap that holds them, the trail that undoes changes, and the walks over them.
//!
//! Invariant: nothing here recurses over a term, and every walk ends on cyclic and heavily shared terms.
//! Knows nothing of clauses or control.

mod attributes;
mod build;
mod cell;
mod compare;
mod copy;
mod dict;
mod globals;
mod heap;
mod occurs;
mod parked;
mod room;
mod slide;
mod stored;
mod unify;
mod view;
mod visits;
mod walk;

pub use build::IntoTerm;
pub use cell::{Cell, HandleKind, tag};
pub use copy::Attributes;
pub use dict::Dict;
pub use heap::{Heap, OccursCheck};
pub use parked::ParkedHeap;
pub use room::{LARGE_BYTES, can_allocate, make_room};
pub use slide::{Forwarding, Marker};
pub use stored::Stored;
pub use view::{Compound, View};
pub use visits::Visits;

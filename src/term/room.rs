//! Asking the system for large amounts of memory first, since Rust aborts when it is refused, as under `ulimit -v`.

use super::cell::Cell;
use super::heap::Heap;

/// Requests below this are not asked about. The engine keeps room for them.
pub const LARGE_BYTES: usize = 1 << 20;
/// What must be left beyond a large request. A test of this size is address space that is never touched.
const MARGIN: usize = 40 << 20;

/// Whether so many more bytes can be had. WebAssembly never gives memory back, so there it is not tried.
pub fn can_allocate(bytes: usize) -> bool {
    bytes < LARGE_BYTES || cfg!(target_family = "wasm") || {
        let mut trial: Vec<u8> = Vec::new();
        let is_granted = trial.try_reserve_exact(bytes.saturating_add(MARGIN)).is_ok();
        std::hint::black_box(&trial);
        is_granted
    }
}

/// Makes room for more cells, unless the system refuses.
#[inline(always)]
pub fn make_room(cells: &mut Vec<Cell>, more: usize) -> bool {
    more <= cells.capacity() - cells.len() || grow(cells, more)
}

#[cold]
fn grow(cells: &mut Vec<Cell>, more: usize) -> bool {
    [cells.len().max(8), cells.len() / 8].into_iter().any(|spare| {
        let wanted = more.saturating_add(spare);
        can_allocate(wanted.saturating_mul(size_of::<Cell>())) && cells.try_reserve_exact(wanted).is_ok()
    })
}

impl Heap {
    /// Makes room for more cells, unless the system refuses.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize) -> bool {
        make_room(&mut self.cells, more)
    }
}

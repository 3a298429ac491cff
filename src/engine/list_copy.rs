//! Runs a clause that copies a list, as the second clause of `append/3` does, as a loop.

use super::frame::Frame;
use crate::db::code::Slot;
use crate::term::{Cell, Heap, tag};

impl Frame<'_> {
    /// Does at most `most` calls' worth of copying from the list in `from` to the variable in `to`, and leaves both
    /// slots as the last of those calls would. Returns how many that was.
    #[inline(never)]
    pub fn copy_list(self, heap: &mut Heap, from: Slot, to: Slot, most: u32) -> u32 {
        let (mut list, output) = (heap.deref(self.get(from)), heap.deref(self.get(to)));
        if output.tag() != tag::REF {
            return 0;
        }
        let (start, mut count) = (heap.top(), 0);
        while list.is_cons() && count < most {
            let [head, tail] = heap.pair(list.index());
            heap.push_pair([head, Cell::pointer(tag::LIST, heap.top() + 2)]);
            (list, count) = (heap.deref(tail), count + 1);
        }
        if count > 0 {
            let end = Cell::reference(heap.top() - 1);
            heap.set(end.index(), end);
            heap.bind(output, Cell::pointer(tag::LIST, start));
            self.set(from, list);
            self.set(to, end);
        }
        count
    }
}

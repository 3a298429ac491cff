//! What a collection keeps, and where it goes.

use super::Var;

/// What a search that can be resumed needs kept. A collection renumbers it.
pub struct Hold {
    pub vars: Vec<Var>,
    /// The number of levels below the search's own.
    pub base: usize,
    /// The number of its own levels, which lie next to each other.
    pub levels: usize,
}

#[derive(Default)]
pub struct Marks {
    pub vars: Vec<bool>,
    pub constraints: Vec<bool>,
    /// By constraint: whether backtracking can bring it back to life.
    pub revivable: Vec<bool>,
    /// By entry of the stack of fixed variables: whether the caller may yet be told of it.
    pub unreported: Vec<bool>,
    pub levels: Renumbering,
}

/// Where the kept items of a stack go.
#[derive(Default)]
pub struct Renumbering(Vec<u32>);

impl Renumbering {
    fn of(kept: &[bool]) -> Self {
        let counts = kept.iter().scan(0, |count, &is_kept| {
            *count += u32::from(is_kept);
            Some(*count)
        });
        Self(std::iter::once(0).chain(counts).collect())
    }

    /// Drops the items that are not kept.
    pub(super) fn apply<T>(kept: &[bool], items: &mut Vec<T>) -> Self {
        let mut flags = kept.iter();
        items.retain(|_| flags.next() == Some(&true));
        if items.capacity() > 4 * items.len() + 4096 {
            items.shrink_to(2 * items.len());
        }
        Self::of(kept)
    }

    /// The new position of a kept item, or the new height for an old one.
    pub fn get(&self, old: u32) -> u32 {
        self.0[(old as usize).min(self.0.len() - 1)]
    }
}

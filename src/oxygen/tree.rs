//! Both answers for a maze that has been found to have no loop, with no search.
//!
//! Between two cells of such a maze there is one way: up to the last cell that their ways from
//! the start share, and down again. In depth-first order, the cells after the earlier of the two,
//! up to the later, include a child of that shared cell and nothing shallower. So a running
//! minimum gives its depth.

/// A maze with no loop.
pub(super) struct Tree {
    /// Each cell's distance from the start, in the order that a depth-first search found them.
    pub(super) depths: Vec<u32>,
}

impl Tree {
    /// The distances from the cell at this index to the start, and to the farthest cell.
    pub(super) fn distances_from(&self, index: usize) -> (u64, u64) {
        let own = i64::from(self.depths[index]);
        let (mut farthest, mut shared) = (0, own);
        for depth in self.depths[index + 1..].iter().copied().map(i64::from) {
            shared = shared.min(depth - 1);
            farthest = farthest.max(own + depth - 2 * shared);
        }
        shared = own;
        for depth in self.depths[..=index].iter().rev().copied().map(i64::from) {
            farthest = farthest.max(own + depth - 2 * shared);
            shared = shared.min(depth - 1);
        }
        (own as u64, farthest as u64)
    }
}

//! Both answers for a maze that has been found to have no loop, with no search.
//!
//! Between two cells of such a maze there is one way: up to the last cell that their ways from
//! the start share, and down again. In depth-first order, the cells after the earlier of the two,
//! up to the later, include a child of that shared cell and nothing shallower. So a running
//! minimum gives its depth. Depth only rises within a run, so only the ends of runs matter.

/// The cells that the droid found one after another, from a fork to a dead end. There may be none.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The index of its first cell, in the order that cells were found.
    pub(super) first: u32,
    /// That cell's distance from the start.
    pub(super) depth: u32,
}

impl Run {
    pub(super) fn depth_of(self, index: u32) -> u32 {
        self.depth + (index - self.first)
    }
}

/// The distances from the cell at this index to the start, and to the farthest of so many cells.
pub(super) fn distances_from(index: u32, runs: &[Run], cells: u32) -> (u64, u64) {
    let home = runs.partition_point(|run| run.first <= index) - 1;
    let own = i64::from(runs[home].depth_of(index));
    // The depths of the fork that a run leaves from, and of its last cell. The farthest cell is
    // one of those last cells, or the start.
    let ends = |at: usize| {
        let end = runs.get(at + 1).map_or(cells, |next| next.first);
        [runs[at].depth, runs[at].depth_of(end)].map(|depth| i64::from(depth) - 1)
    };
    let (mut farthest, mut shared) = (own.max(ends(home)[1] - own), own);
    for [fork, last] in (home + 1..runs.len()).map(ends) {
        shared = shared.min(fork);
        farthest = farthest.max(own + last - 2 * shared);
    }
    shared = ends(home)[0];
    for [fork, last] in (0..home).rev().map(ends) {
        farthest = farthest.max(own + last - 2 * shared);
        shared = shared.min(fork);
    }
    (own as u64, farthest as u64)
}

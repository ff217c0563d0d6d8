//! A* on one thread.

use super::batch::Batch;
use super::bound::Bound;
use super::frontier::Frontier;
use super::lanes::MAX_LANES;
use super::shard::{Node, Shard, Task};
use super::state::Layout;
use crate::Stopped;

/// Progress is reported once in so many expansions.
const REPORT_EVERY: u64 = 1024;

/// A batch expands one position, and one more for every so many before. That fills the vectors in
/// a long search, and wastes little in a short one.
const GROWTH: u64 = 3;

/// The nodes and the positions seen to make room for at first: enough for most starts of part 1, and of part 2.
const SMALL_SEARCH: (usize, usize) = (256, 128);
const USUAL_SEARCH: (usize, usize) = (2048, 2048);

/// A search that can pause.
pub(super) struct Serial<'a, L: Layout, B, F> {
    task: &'a Task<'a, L, B>,
    shard: Shard<L, F>,
    batch: Batch<L>,
    expanded: u64,
}

impl<'a, L: Layout, B: Bound<L>, F: Frontier> Serial<'a, L, B, F> {
    #[inline(always)]
    pub(super) fn new(task: &'a Task<'a, L, B>) -> Result<Self, Stopped> {
        let mut shard = Shard::new(0, 1);
        let is_small = (0..task.game.layout.rooms()).all(|room| task.game.start.leaving(room) <= 2);
        let (nodes, seen) = if is_small { SMALL_SEARCH } else { USUAL_SEARCH };
        shard.make_room(nodes, seen, task)?;
        shard.absorb(&[Node::start(task.game)], task)?;
        Ok(Self { task, shard, batch: Batch::new(), expanded: 0 })
    }

    /// Searches until `limit` positions have been expanded in all, and says whether it finished.
    #[inline(always)]
    pub(super) fn run(&mut self, limit: u64) -> Result<bool, Stopped> {
        let Self { task, shard, batch, expanded } = self;
        let mut nodes = Vec::with_capacity(MAX_LANES);
        while *expanded < limit {
            let more = batch.fill(task, shard, 1 + *expanded / GROWTH)?;
            if more == 0 && batch.is_empty() {
                return Ok(true);
            }
            *expanded += more;
            if *expanded % REPORT_EVERY < more {
                task.control.report(*expanded, None)?;
            }
            nodes.clear();
            batch.drain(task, |node| nodes.push(node));
            shard.absorb(&nodes, task)?;
        }
        Ok(false)
    }

    pub(super) fn into_shard(self) -> Shard<L, F> {
        self.shard
    }
}

//! A* on one thread.

use super::batch::Batch;
use super::bound::Bound;
use super::frontier::Frontier;
use super::lanes::MAX_LANES;
use super::shard::{Offer, Shard, Task};
use super::state::Layout;
use crate::Stopped;

/// Progress is reported once in so many expansions.
const REPORT_EVERY: u64 = 1024;

/// A batch expands one position, and one more for every so many before. That fills the vectors in
/// a long search, and wastes little in a short one.
const GROWTH: u64 = 3;

/// A search that can pause.
pub(super) struct Serial<'a, L: Layout, B, F> {
    task: Task<'a, L, B>,
    shard: Shard<L, F>,
    batch: Batch<L>,
    expanded: u64,
}

impl<'a, L: Layout, B: Bound<L>, F: Frontier> Serial<'a, L, B, F> {
    #[inline(always)]
    pub(super) fn new(task: Task<'a, L, B>) -> Result<Self, Stopped> {
        let mut shard = Shard::new(0, 1);
        let leaving: usize =
            (0..task.game.layout.rooms()).map(|room| task.game.start.leaving(room)).sum();
        shard.make_room(if leaving > 8 { 1024 } else { 128 }, &task)?;
        shard.absorb(&[Offer::start(task.game)], task.bound);
        Ok(Self { task, shard, batch: Batch::new(), expanded: 0 })
    }

    /// Searches until `limit` positions have been expanded in all, and says whether it finished.
    #[inline(always)]
    pub(super) fn run(&mut self, limit: u64) -> Result<bool, Stopped> {
        let Self { task, shard, batch, expanded } = self;
        let mut offers = Vec::with_capacity(MAX_LANES);
        while *expanded < limit {
            let more = batch.fill(task, shard, 1 + *expanded / GROWTH);
            if more == 0 && batch.is_empty() {
                return Ok(true);
            }
            *expanded += more;
            if *expanded % REPORT_EVERY < more {
                task.control.report(*expanded, None)?;
            }
            offers.clear();
            batch.drain(task, shard.best, |offer| offers.push(offer));
            shard.make_room(offers.len(), task)?;
            shard.absorb(&offers, task.bound);
        }
        Ok(false)
    }

    pub(super) fn into_shard(self) -> Shard<L, F> {
        self.shard
    }
}

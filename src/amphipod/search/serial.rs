//! A* on one thread.

use super::bound::{Bound, DEAD};
use super::frontier::Frontier;
use super::game::{Child, Cost};
use super::shard::{NO_PARENT, Shard, Task};
use super::state::Layout;
use crate::Stopped;

/// Progress is reported once in so many expansions.
const REPORT_EVERY: u64 = 1024;

/// A search that can pause.
pub(super) struct Serial<'a, L: Layout, B, F> {
    task: Task<'a, L, B>,
    shard: Shard<L, F>,
    expanded: u64,
}

impl<'a, L: Layout, B: Bound<L>, F: Frontier> Serial<'a, L, B, F> {
    #[inline(always)]
    pub(super) fn new(task: Task<'a, L, B>) -> Result<Self, Stopped> {
        let mut shard = Shard::new(0, 1);
        let leaving: usize =
            (0..task.game.layout.rooms()).map(|room| task.game.start.leaving(room)).sum();
        shard.make_room(if leaving > 8 { 1024 } else { 128 }, &task)?;
        let state = task.game.settle(task.game.start, |_| ());
        shard.offer(Child { state, spent: 0 }, NO_PARENT, || task.bound.least(state));
        Ok(Self { task, shard, expanded: 0 })
    }

    /// Searches until `limit` positions have been expanded in all, and says whether it finished.
    #[inline(always)]
    pub(super) fn run(&mut self, limit: u64) -> Result<bool, Stopped> {
        let Task { game, bound, control } = self.task;
        let mut children =
            vec![(Child { state: game.start, spent: 0 }, 0); game.most_children() + 1];
        while self.expanded < limit {
            let Some((parent, id)) = self.shard.next() else { return Ok(true) };
            self.expanded += 1;
            if self.expanded.is_multiple_of(REPORT_EVERY) {
                control.report(self.expanded, None)?;
            }
            let mut count = 0;
            game.children(
                parent,
                #[inline(always)]
                |child| {
                    children[count].0 = child;
                    count += usize::from(bound.may_live(child.state));
                },
            );
            self.shard.make_room(count, &self.task)?;
            if B::CHEAP {
                let mut live = 0;
                for index in 0..count {
                    let child = children[index].0;
                    let least = bound.least(child.state);
                    children[live] = (child, least);
                    live += usize::from(
                        (least != DEAD) & (child.spent + Cost::from(least) < self.shard.best),
                    );
                }
                for &(child, least) in &children[..live] {
                    let state = game.settle(child.state, |_| ());
                    self.shard.offer(Child { state, ..child }, id, || least);
                }
            } else {
                for &(child, _) in &children[..count] {
                    let state = game.settle(child.state, |_| ());
                    self.shard.offer(
                        Child { state, ..child },
                        id,
                        #[inline(always)]
                        || bound.least(state),
                    );
                }
            }
        }
        Ok(false)
    }

    pub(super) fn into_shard(self) -> Shard<L, F> {
        self.shard
    }
}

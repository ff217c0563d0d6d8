//! A* on many threads, in rounds.
//!
//! Positions are dealt among shards by hash, one shard to a thread, so no lock is needed. In each
//! round a shard takes in the children that were sent to it, expands a batch of its best positions,
//! and sorts their children by shard for the next round. The hash spreads good positions evenly,
//! so the batches together are close to the best of all, and little is expanded that the serial
//! search would have spared. The search ends when a round expands nothing.

use rayon::ThreadPool;
use rayon::prelude::*;

use super::batch::Batch;
use super::bound::Bound;
use super::frontier::Frontier;
use super::game::Cost;
use super::lanes::{Lanes, MAX_LANES};
use super::shard::{Node, Shard, Task};
use super::state::{Layout, State};
use crate::Stopped;
use crate::memory::reserve;

/// A round expands about one position for every so many expanded before. The last dive to the
/// goal takes a round for each move, and so this keeps what it wastes to a small share.
const GROWTH: u64 = 96;
/// The fewest and the most positions in one shard's batch.
const BATCH: (u64, u64) = (64, 2048);

/// Children on their way from one shard, by the shard that they go to.
type Outbox<L> = Vec<Mail<L>>;

/// Aligned, so that no two threads write to one cache line.
#[derive(Clone)]
#[repr(align(128))]
struct Mail<L: Layout>(Vec<Node<L>>);

pub(super) fn search<L: Layout, B: Bound<L>, F: Frontier>(
    task: &Task<'_, L, B>,
    pool: &ThreadPool,
) -> Result<Vec<Shard<L, F>>, Stopped> {
    let count = pool.current_num_threads();
    let mut shards: Vec<_> = (0..count).map(|index| Shard::new(index, count)).collect();
    let mut sent: Vec<Outbox<L>> = vec![vec![Mail(Vec::new()); count]; count];
    let mut sending = sent.clone();
    let start = Node::start(task.game);
    sent[0][owner(start.state, count)].0.push(start);

    pool.install(|| {
        let mut expanded = 0;
        loop {
            let best = shards.iter().map(|shard| shard.best).min().unwrap_or(Cost::MAX);
            let quota = (expanded / GROWTH / count as u64).clamp(BATCH.0, BATCH.1);
            // All grow in the same round, or each would wait for the others in turn.
            let incoming =
                |index: usize| sent.iter().map(|from| from[index].0.len()).sum::<usize>();
            let largest =
                (0..count).map(|index| shards[index].len() + incoming(index)).max().unwrap_or(0);
            let work = shards.par_iter_mut().zip(&mut sending).enumerate();
            let round = work.map(|(index, (shard, outbox))| {
                shard.best = best;
                shard.expect(largest - shard.len(), task)?;
                task.bound.lanes().run(
                    #[inline(always)]
                    || {
                        for from in &sent {
                            shard.absorb(&from[index].0, task)?;
                        }
                        expand(task, shard, quota, outbox)
                    },
                )
            });
            match round.try_reduce(|| 0, |a, b| Ok(a + b))? {
                0 => return Ok(()),
                more => expanded += more,
            }
            task.control.report(expanded, None)?;
            std::mem::swap(&mut sent, &mut sending);
        }
    })?;
    Ok(shards)
}

/// The shard of a position. The hash is mixed again, since its high bits place it within the shard.
#[inline(always)]
fn owner<L: Layout>(state: State<L>, shards: usize) -> usize {
    let mixed = state.hash().rotate_left(32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (((mixed >> 32) * shards as u64) >> 32) as usize
}

/// Expands up to `quota` positions, and says how many.
#[inline(always)]
fn expand<L: Layout, B: Bound<L>, F: Frontier>(
    task: &Task<'_, L, B>,
    shard: &mut Shard<L, F>,
    quota: u64,
    outbox: &mut Outbox<L>,
) -> Result<u64, Stopped> {
    outbox.iter_mut().for_each(|mail| mail.0.clear());
    let shards = outbox.len();
    let (mut batch, mut expanded) = (Batch::new(), 0);
    loop {
        let more = batch.fill(task, shard, quota - expanded)?;
        if more == 0 && batch.is_empty() {
            return Ok(expanded);
        }
        expanded += more;
        outbox.iter_mut().try_for_each(|mail| reserve(&mut mail.0, MAX_LANES))?;
        batch.drain(task, |node| outbox[owner(node.state, shards)].0.push(node));
    }
}

//! The positions that wait to be expanded, by the least that a game through them can cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::game::Cost;
use crate::Stopped;

/// A queue of nodes. Its order need only be roughly right: the search goes on until nothing is
/// left that could beat the best game, and expands a node again if it finds a cheaper way there.
pub(super) trait Frontier: Default + Send + Sync {
    const BYTES_PER_NODE: usize;

    /// Makes room for `more` nodes.
    fn reserve(&mut self, more: usize) -> Result<(), Stopped>;

    fn push(&mut self, estimate: Cost, node: u32);

    /// Takes one of the most promising nodes, and among equals the latest, which is nearest the
    /// goal. `None` only if no estimate is below `limit`.
    fn pop(&mut self, limit: Cost) -> Option<(Cost, u32)>;
}

/// Exact order, for costs of any size.
#[derive(Default)]
pub(super) struct Heap(BinaryHeap<(Reverse<Cost>, u32)>);

impl Frontier for Heap {
    const BYTES_PER_NODE: usize = size_of::<(Cost, u32)>();

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> Result<(), Stopped> {
        let needed = ((self.0.len() + more) * Self::BYTES_PER_NODE) as u64;
        self.0.try_reserve(more).map_err(|_| Stopped::OutOfMemory { needed })
    }

    #[inline(always)]
    fn push(&mut self, estimate: Cost, node: u32) {
        self.0.push((Reverse(estimate), node));
    }

    #[inline(always)]
    fn pop(&mut self, limit: Cost) -> Option<(Cost, u32)> {
        let (Reverse(estimate), node) = self.0.pop()?;
        (estimate < limit).then_some((estimate, node))
    }
}

const BUCKETS: usize = 1024;
/// The range of estimates in one bucket. The last takes all the rest.
const BUCKET_WIDTH: Cost = 16;

/// A linked list for each range of estimates, for the small costs of four kinds.
pub(super) struct Buckets {
    links: Vec<Link>,
    /// The latest link of each bucket, counted from 1.
    heads: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that is not empty, and a bit for each such word that is not 0.
    filled: [u64; BUCKETS / 64],
    summary: u64,
}

#[derive(Clone, Copy)]
struct Link {
    /// Sixty amphipods that detour nine steps at 1,000 stay far below 2^32.
    estimate: u32,
    node: u32,
    next: u32,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { links: Vec::new(), heads: bytemuck::zeroed_box(), filled: [0; _], summary: 0 }
    }
}

impl Frontier for Buckets {
    const BYTES_PER_NODE: usize = size_of::<Link>();

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> Result<(), Stopped> {
        crate::memory::reserve(&mut self.links, more)
    }

    #[inline(always)]
    fn push(&mut self, estimate: Cost, node: u32) {
        let bucket = ((estimate / BUCKET_WIDTH) as usize).min(BUCKETS - 1);
        self.links.push(Link { estimate: estimate as u32, node, next: self.heads[bucket] });
        self.heads[bucket] = self.links.len() as u32;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        self.summary |= 1 << (bucket / 64);
    }

    #[inline(always)]
    fn pop(&mut self, limit: Cost) -> Option<(Cost, u32)> {
        let word = self.summary.trailing_zeros() as usize;
        let bucket = 64 * word + self.filled.get(word)?.trailing_zeros() as usize;
        if bucket as Cost * BUCKET_WIDTH >= limit {
            return None;
        }
        let link = self.links[self.heads[bucket] as usize - 1];
        self.heads[bucket] = link.next;
        self.filled[word] ^= u64::from(link.next == 0) << (bucket % 64);
        self.summary ^= u64::from(self.filled[word] == 0) << word;
        Some((link.estimate.into(), link.node))
    }
}

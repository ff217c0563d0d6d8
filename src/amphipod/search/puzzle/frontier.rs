//! The nodes of a search, with those that wait to be expanded in buckets by their estimates.

use super::position::Position;
use crate::Stopped;
use crate::limits::memory::{Account, Claim, reserve};

const BUCKETS: usize = 1024;
/// The range of estimates in one bucket. The last takes all the rest.
const BUCKET_WIDTH: u16 = 16;

/// A node's index.
pub(super) type NodeId = u16;
pub(super) const NO_NODE: NodeId = NodeId::MAX;

/// A way to a position.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) position: Position,
    pub(super) spent: u16,
    pub(super) parent: NodeId,
    pub(super) estimate: u16,
    /// The node below this one in its bucket.
    next: NodeId,
}

/// Each bucket is a stack, so the order is only roughly right. That is enough: the search goes on
/// until nothing left could beat the best game, and expands a position again if it finds a cheaper
/// way there.
pub(super) struct Frontier<'a> {
    pub(super) nodes: Vec<Node>,
    /// The top of each bucket.
    heads: &'a mut [NodeId; BUCKETS],
    /// A bit for each bucket that is not empty, and a bit for each such word that is not 0.
    filled: [u64; BUCKETS / 64],
    summary: u64,
    memory: Claim<'a>,
}

impl<'a> Frontier<'a> {
    /// An empty frontier, given heads that are all [`NO_NODE`].
    #[inline(always)]
    pub(super) fn new(
        heads: &'a mut [NodeId; BUCKETS],
        account: &'a Account,
    ) -> Result<Self, Stopped> {
        let memory = account.claim(0)?;
        Ok(Self { nodes: Vec::new(), heads, filled: [0; _], summary: 0, memory })
    }

    /// Makes room for so many more nodes, and says whether [`NodeId`] can number them.
    #[inline(always)]
    pub(super) fn make_room(&mut self, more: usize) -> Result<bool, Stopped> {
        if self.nodes.capacity() - self.nodes.len() < more {
            reserve(&mut self.nodes, more)?;
            self.memory.resize((self.nodes.capacity() * size_of::<Node>()) as u64)?;
        }
        Ok(self.nodes.len() + more <= NO_NODE.into())
    }

    /// Adds a node, given what it has spent, its parent, and its bound.
    #[inline(always)]
    pub(super) fn push(&mut self, position: Position, (spent, parent): (u16, NodeId), least: u16) {
        let estimate = spent + least;
        let bucket = usize::from(estimate / BUCKET_WIDTH).min(BUCKETS - 1);
        let next = std::mem::replace(&mut self.heads[bucket], self.nodes.len() as NodeId);
        self.nodes.push(Node { position, spent, parent, estimate, next });
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        self.summary |= 1 << (bucket / 64);
    }

    /// Takes the latest node of the lowest bucket, which is the one nearest the goal. `None` only
    /// if no estimate is below `limit`.
    #[inline(always)]
    pub(super) fn pop(&mut self, limit: u16) -> Option<NodeId> {
        let word = self.summary.trailing_zeros() as usize;
        let bucket = 64 * word + self.filled.get(word)?.trailing_zeros() as usize;
        if bucket as u16 * BUCKET_WIDTH >= limit {
            return None;
        }
        let id = self.heads[bucket];
        self.heads[bucket] = self.nodes[id as usize].next;
        self.filled[word] ^= u64::from(self.heads[bucket] == NO_NODE) << (bucket % 64);
        self.summary ^= u64::from(self.filled[word] == 0) << word;
        Some(id)
    }
}

//! The cells that the droid may have to come back to, each with a snapshot of the droid there.

use std::collections::VecDeque;

use super::map::Cell;
use crate::Stopped;
use crate::intcode::{Block, Snapshot};
use crate::memory::{Claim, reserve};

/// The blocks that there is room for at first.
const FIRST_BLOCKS: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub(super) cell: Cell,
    /// The moves that led there from the start.
    pub(super) depth: u32,
    /// The length of its snapshot.
    blocks: u32,
}

pub(super) struct Forks<'a> {
    /// The oldest first.
    forks: VecDeque<Fork>,
    /// Their snapshots in the same order, from `start` to `end`.
    snapshots: Vec<Block>,
    start: usize,
    end: usize,
    claim: Claim<'a>,
}

impl<'a> Forks<'a> {
    pub(super) fn new(claim: Claim<'a>) -> Self {
        Self { forks: VecDeque::new(), snapshots: Vec::new(), start: 0, end: 0, claim }
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        cell: Cell,
        depth: u32,
        snapshot: &Snapshot,
    ) -> Result<(), Stopped> {
        let blocks = snapshot.blocks();
        self.snapshots.truncate(self.end);
        if self.snapshots.capacity() - self.end < blocks.len() {
            self.make_room()?;
        }
        self.snapshots.extend_from_slice(blocks);
        self.end = self.snapshots.len();
        self.forks.push_back(Fork { cell, depth, blocks: blocks.len() as u32 });
        Ok(())
    }

    /// Drops the blocks before `start`, and makes room for as many more as are left.
    #[cold]
    fn make_room(&mut self) -> Result<(), Stopped> {
        self.snapshots.drain(..std::mem::take(&mut self.start));
        let more = self.snapshots.len().max(FIRST_BLOCKS);
        // A droid has variables, so a snapshot has two blocks or more, and its fork is under one.
        self.claim.resize(((self.snapshots.len() + more) * size_of::<Block>()) as u64 * 5 / 4)?;
        self.forks.reserve(FIRST_BLOCKS / 8);
        reserve(&mut self.snapshots, more)
    }

    /// Removes the newest fork, and gives it with the blocks of its snapshot.
    #[inline(always)]
    pub(super) fn pop_newest(&mut self) -> Option<(Fork, &[Block])> {
        let fork = self.forks.pop_back()?;
        self.end -= fork.blocks as usize;
        Some((fork, &self.snapshots[self.end..][..fork.blocks as usize]))
    }

    #[inline(always)]
    pub(super) fn pop_oldest(&mut self) -> Option<(Fork, &[Block])> {
        let fork = self.forks.pop_front()?;
        self.start += fork.blocks as usize;
        Some((fork, &self.snapshots[self.start - fork.blocks as usize..self.start]))
    }
}

//! A hash table from positions to the nodes that hold them.

use crate::Stopped;
use crate::limits::memory::zeroed;

/// Open addressing, at most half full. A slot holds the high half of a hash, which also places it,
/// above its node's index plus one. An empty slot is 0.
#[derive(Default)]
pub(super) struct Seen {
    slots: Vec<u64>,
}

impl Seen {
    /// Two slots serve each node, and one more while the table grows.
    pub(super) const BYTES_PER_NODE: usize = 3 * size_of::<u64>();

    /// The most nodes that it can hold.
    pub(super) fn capacity(&self) -> usize {
        self.slots.len() / 2
    }

    /// Grows to a capacity that is a power of two, and at most 2^31.
    pub(super) fn grow(&mut self, capacity: usize) -> Result<(), Stopped> {
        let old = std::mem::replace(&mut self.slots, zeroed(2 * capacity)?);
        for slot in old.into_iter().filter(|&slot| slot != 0) {
            let (at, _) = self.find(slot, |_| false);
            self.slots[at] = slot;
        }
        Ok(())
    }

    /// The slot for a hash, and the node there that `matches`, if there is one.
    #[inline(always)]
    pub(super) fn find(
        &self,
        hash: u64,
        matches: impl Fn(usize) -> bool,
    ) -> (usize, Option<usize>) {
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            if let Some(node) = self.candidate(at, hash).filter(|&node| matches(node)) {
                return (at, Some(node));
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        (at, None)
    }

    /// The node that [`find`](Self::find) would try first.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u64) -> Option<usize> {
        self.candidate(self.home(hash), hash)
    }

    /// Fills or replaces the slot that [`find`](Self::find) gave.
    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, hash: u64, node: usize) {
        self.slots[at] = hash >> 32 << 32 | (node as u64 + 1);
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn candidate(&self, at: usize, hash: u64) -> Option<usize> {
        let slot = self.slots[at];
        ((slot ^ hash) >> 32 == 0).then_some((slot as u32).wrapping_sub(1) as usize)
    }
}

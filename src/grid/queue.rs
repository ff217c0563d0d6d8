//! The two priority queues behind Dijkstra's search: a ring of buckets and a radix heap.

use std::cmp::Reverse;

use radix_heap::RadixHeapMap;

/// The most cells that a queue hands out at once.
pub(crate) const BATCH: usize = 64;

/// Cells waiting to be settled, least key first.
pub(crate) trait Queue {
    /// Moves some cells with the least key into `batch`. Returns that key and their number.
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Option<(u64, usize)>;

    /// Queues `cell` with a `key` no less than the last one popped.
    fn push(&mut self, key: u64, cell: usize);

    /// Empties it for another search, and keeps its memory.
    fn clear(&mut self);
}

/// One bucket for each pending key (Dial's algorithm). No key may be `RING` or more beyond the
/// last one popped, so that no two pending keys share a bucket.
pub(crate) struct Buckets<const RING: usize> {
    key: u64,
    ring: [Vec<usize>; RING],
}

impl<const RING: usize> Default for Buckets<RING> {
    fn default() -> Self {
        Self { key: 0, ring: [const { Vec::new() }; RING] }
    }
}

impl<const RING: usize> Queue for Buckets<RING> {
    #[inline]
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Option<(u64, usize)> {
        let is_pending = |&key: &u64| !self.ring[key as usize % RING].is_empty();
        self.key = (self.key..self.key + RING as u64).find(is_pending)?;
        let bucket = &mut self.ring[self.key as usize % RING];
        let count = bucket.len().min(BATCH);
        batch[..count].copy_from_slice(&bucket[bucket.len() - count..]);
        bucket.truncate(bucket.len() - count);
        Some((self.key, count))
    }

    #[inline]
    fn push(&mut self, key: u64, cell: usize) {
        self.ring[key as usize % RING].push(cell);
    }

    fn clear(&mut self) {
        self.key = 0;
        self.ring.iter_mut().for_each(Vec::clear);
    }
}

/// A monotone radix heap, for keys any distance apart.
#[derive(Default)]
pub(crate) struct Radix(RadixHeapMap<Reverse<u64>, usize>);

impl Queue for Radix {
    #[inline]
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Option<(u64, usize)> {
        let (Reverse(key), cell) = self.0.pop()?;
        batch[0] = cell;
        // The heap lists the entries that equal the last one popped before any others.
        let equal = self.0.keys().take(BATCH - 1).take_while(|other| other.0 == key).count();
        for cell in &mut batch[1..=equal] {
            *cell = self.0.pop()?.1;
        }
        Some((key, equal + 1))
    }

    #[inline]
    fn push(&mut self, key: u64, cell: usize) {
        self.0.push(Reverse(key), cell);
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

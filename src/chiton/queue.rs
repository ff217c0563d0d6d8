//! The two priority queues behind Dijkstra's search: a ring of buckets and a radix heap.

use std::cmp::Reverse;

use radix_heap::RadixHeapMap;

/// The most cells that a queue hands out at once.
pub(super) const BATCH: usize = 64;

/// Cells waiting to be settled, nearest first.
pub(super) trait Queue {
    /// A queue that holds only `start`, at distance 0.
    fn new(start: usize) -> Self;

    /// Moves some of the nearest cells into `batch`. Returns their distance and their number.
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Option<(u64, usize)>;

    /// Queues `cell` at a `distance` 1 to 9 beyond the last one popped.
    fn push(&mut self, distance: u64, cell: usize);
}

/// A step costs at most 9, so a ring of 16 buckets holds every pending distance.
const BUCKETS: usize = 16;

/// One bucket for each pending distance (Dial's algorithm).
pub(super) struct Buckets {
    distance: u64,
    ring: [Vec<usize>; BUCKETS],
}

impl Queue for Buckets {
    fn new(start: usize) -> Self {
        let mut buckets = Self { distance: 0, ring: Default::default() };
        buckets.push(0, start);
        buckets
    }

    #[inline]
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Option<(u64, usize)> {
        let is_pending = |&distance: &u64| !self.ring[distance as usize % BUCKETS].is_empty();
        let distance = (self.distance..self.distance + 10).find(is_pending)?;
        let bucket = &mut self.ring[distance as usize % BUCKETS];
        let count = bucket.len().min(BATCH);
        batch[..count].copy_from_slice(&bucket[bucket.len() - count..]);
        bucket.truncate(bucket.len() - count);
        self.distance = distance;
        Some((distance, count))
    }

    #[inline]
    fn push(&mut self, distance: u64, cell: usize) {
        self.ring[distance as usize % BUCKETS].push(cell);
    }
}

/// A monotone radix heap, which would also serve for risks of any size.
pub(super) struct Radix(RadixHeapMap<Reverse<u64>, usize>);

impl Queue for Radix {
    fn new(start: usize) -> Self {
        let mut heap = RadixHeapMap::new();
        heap.push(Reverse(0), start);
        Self(heap)
    }

    #[inline]
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Option<(u64, usize)> {
        self.0.pop().map(|(Reverse(distance), cell)| {
            batch[0] = cell;
            (distance, 1)
        })
    }

    #[inline]
    fn push(&mut self, distance: u64, cell: usize) {
        self.0.push(Reverse(distance), cell);
    }
}

//! The two priority queues behind Dijkstra's search: a ring of buckets and a radix heap.

use std::cmp::Reverse;

use radix_heap::RadixHeapMap;

use crate::{Stopped, memory};

/// The most cells that a queue hands out at once.
pub(super) const BATCH: usize = 64;

/// Cells waiting to be settled, nearest first.
pub(super) trait Queue {
    /// A queue that holds only `start`, at distance 0.
    fn new(start: usize) -> Self;

    /// Moves some of the nearest cells into `batch`. Returns their distance and their number.
    /// Four pushes may follow for each of them.
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Result<Option<(u64, usize)>, Stopped>;

    /// Queues `cell` at `risk` beyond `distance`, the last one popped. A risk of 0 queues nothing.
    fn push(&mut self, distance: u64, risk: u8, cell: usize);
}

/// A step costs at most 9, so a ring of 16 buckets holds every pending distance.
const BUCKETS: usize = 16;

/// One bucket for each pending distance (Dial's algorithm).
pub(super) struct Buckets {
    distance: u64,
    /// Each bucket's storage is kept longer than its content, so that a push needs no branch.
    slots: [Vec<usize>; BUCKETS],
    lens: [usize; BUCKETS],
}

impl Queue for Buckets {
    fn new(start: usize) -> Self {
        let slots = std::array::from_fn(|_| vec![start; 8 * BATCH]);
        Self { distance: 0, slots, lens: std::array::from_fn(|bucket| usize::from(bucket == 0)) }
    }

    #[inline]
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Result<Option<(u64, usize)>, Stopped> {
        let bucket = |distance: u64| distance as usize % BUCKETS;
        let Some(distance) =
            (self.distance..self.distance + 10).find(|&d| self.lens[bucket(d)] > 0)
        else {
            return Ok(None);
        };
        let (end, count) = (self.lens[bucket(distance)], self.lens[bucket(distance)].min(BATCH));
        batch[..count].copy_from_slice(&self.slots[bucket(distance)][end - count..end]);
        (self.distance, self.lens[bucket(distance)]) = (distance, end - count);

        for (slots, &len) in self.slots.iter_mut().zip(&self.lens) {
            if slots.len() <= len + 4 * BATCH {
                memory::reserve(slots, slots.len())?;
                slots.resize(2 * slots.len(), 0);
            }
        }
        Ok(Some((distance, count)))
    }

    /// Whether a neighbour is new cannot be predicted, so it is always written, and counted only
    /// if it is new.
    #[inline]
    fn push(&mut self, distance: u64, risk: u8, cell: usize) {
        let bucket = (distance as usize + usize::from(risk)) % BUCKETS;
        self.slots[bucket][self.lens[bucket]] = cell;
        self.lens[bucket] += usize::from(risk != 0);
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
    fn pop(&mut self, batch: &mut [usize; BATCH]) -> Result<Option<(u64, usize)>, Stopped> {
        Ok(self.0.pop().map(|(Reverse(distance), cell)| {
            batch[0] = cell;
            (distance, 1)
        }))
    }

    #[inline]
    fn push(&mut self, distance: u64, risk: u8, cell: usize) {
        if risk != 0 {
            self.0.push(Reverse(distance + u64::from(risk)), cell);
        }
    }
}

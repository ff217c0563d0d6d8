//! The order in which strips are relaxed during one step of the front, on one thread or many.

use fearless_simd::prelude::*;

use super::kernel::{Overrun, vectors};
use super::region::Region;
use super::risks::BATCH;
use super::strip::Strip;
use crate::limits::pool;
use crate::simd::{Cpu, with_vectors};

/// The fewest strips that are worth a thread: each cut costs most of a strip's work to mend.
pub(super) const STRIPS_PER_THREAD: usize = 2;

/// One step of the front.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) region: Region<'a>,
    pub(super) cpu: Cpu,
    /// Where the front is going.
    pub(super) to: usize,
    /// The oldest diagonal that the rings will still hold.
    pub(super) tail: usize,
    /// The most work that any run of strips may do.
    pub(super) allowance: u64,
}

impl Step<'_> {
    /// Extends consecutive `strips` to the front, and relaxes them until no move among them helps.
    ///
    /// Threads take a part each and ignore the moves across the cut. That can only overstate
    /// distances, and the pass over the whole mends them, skipping the strips that are clean.
    pub(super) fn relax(&self, strips: &mut [Strip<'_>], threads: usize) -> Result<(), Overrun> {
        let threads = threads.min(strips.len() / STRIPS_PER_THREAD);
        if threads > 1 {
            let (upper, lower) = strips.split_at_mut(cut(strips, threads / 2, threads));
            let (upper, lower) = pool::join(
                || self.relax(upper, threads / 2),
                || self.relax(lower, threads - threads / 2),
            );
            upper.and(lower)?;
        }
        with_vectors!(self.cpu, simd => self.run(simd, strips))
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, strips: &mut [Strip<'_>]) -> Result<(), Overrun> {
        // Stable Rust cannot work out an array's length from `S`, so each length is named.
        if const { vectors(S::u8s::LEN) == 4 } {
            self.top_down::<S, 4>(simd, strips)
        } else if const { vectors(S::u8s::LEN) == 8 } {
            self.top_down::<S, 8>(simd, strips)
        } else {
            self.top_down::<S, 16>(simd, strips)
        }
    }

    /// Works from the top down, and goes back up whenever a strip improves the one above it,
    /// while that one is still in the cache.
    #[inline(always)]
    fn top_down<S: Simd, const K: usize>(
        &self,
        simd: S,
        strips: &mut [Strip<'_>],
    ) -> Result<(), Overrun> {
        let Step { region, to, tail, mut allowance, .. } = *self;
        let mut index = 0;
        while index < strips.len() {
            let (before, rest) = strips.split_at_mut(index);
            let (strip, mut above) = (&mut rest[0], before.last_mut());
            if let Some(above) = &mut above {
                above.offer_down(strip)?;
            }

            // A batch at a time: an improvement is cheapest to spread before the front moves on.
            let (end, work_before) = (to.min(strip.diagonals.end), strip.work);
            loop {
                strip.relax::<S, K>(simd, tail, work_before + allowance)?;
                if strip.front >= end {
                    break;
                }
                let next = end.min((strip.front + 1).next_multiple_of(BATCH));
                strip.extend::<S, K>(simd, &region, next, above.as_deref())?;
            }
            allowance = allowance.saturating_sub(strip.work - work_before);

            index += 1;
            if let Some(above) = above {
                strip.offer_up(above)?;
                if above.is_dirty() {
                    index -= 2;
                }
            }
        }
        Ok(())
    }
}

/// How many of the strips did `share` out of `whole` of their recent work.
fn cut(strips: &[Strip<'_>], share: usize, whole: usize) -> usize {
    let total: u64 = strips.iter().map(|strip| strip.load).sum();
    let mut done = 0;
    let within = strips.iter().take_while(|strip| {
        done += strip.load;
        (done - strip.load / 2) * whole as u64 <= total * share as u64
    });
    within.count().clamp(1, strips.len() - 1)
}

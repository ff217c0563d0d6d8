//! The order in which strips are relaxed during one step of the front, on one thread or many.

use super::kernel::{Overrun, vectors};
use super::region::Region;
use super::risks::BATCH;
use super::strip::Strip;
use super::workers;
use crate::simd::{Kernel, Lanes, Simd};

/// The fewest strips that are worth a thread: each cut costs most of a strip's work to mend.
pub(super) const STRIPS_PER_THREAD: usize = 2;

/// One step of the front.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) region: Region<'a>,
    pub(super) simd: Simd,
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
            let (upper, lower) = workers::join(
                || self.relax(upper, threads / 2),
                || self.relax(lower, threads - threads / 2),
            );
            upper.and(lower)?;
        }
        self.simd.run(Relax { step: self, strips })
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

struct Relax<'r, 's> {
    step: &'r Step<'r>,
    strips: &'r mut [Strip<'s>],
}

impl Kernel for Relax<'_, '_> {
    type Output = Result<(), Overrun>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        // Stable Rust cannot work out an array's length from `L`, so each length is named.
        if const { vectors(L::BYTES) == 4 } {
            self.top_down::<L, 4>(lanes)
        } else if const { vectors(L::BYTES) == 8 } {
            self.top_down::<L, 8>(lanes)
        } else {
            self.top_down::<L, 16>(lanes)
        }
    }
}

impl Relax<'_, '_> {
    /// Works from the top down, and goes back up whenever a strip improves the one above it,
    /// while that one is still in the cache.
    #[inline(always)]
    fn top_down<L: Lanes, const K: usize>(self, lanes: L) -> Result<(), Overrun> {
        let Step { region, to, tail, mut allowance, .. } = *self.step;
        let mut index = 0;
        while index < self.strips.len() {
            let (before, rest) = self.strips.split_at_mut(index);
            let (strip, mut above) = (&mut rest[0], before.last_mut());
            if let Some(above) = &mut above {
                above.offer_down(strip)?;
            }

            // A batch at a time: an improvement is cheapest to spread before the front moves on.
            let (end, work_before) = (to.min(strip.diagonals.end), strip.work);
            loop {
                strip.relax::<L, K>(lanes, tail, work_before + allowance)?;
                if strip.front >= end {
                    break;
                }
                let next = end.min((strip.front + 1).next_multiple_of(BATCH));
                strip.extend::<L, K>(lanes, &region, next, above.as_deref())?;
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

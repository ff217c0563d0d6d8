//! A strip of rows: its ring of recent diagonals, and what is left to relax in it.
//!
//! # Why 16 bits are enough
//!
//! A lane holds its distance less the strip's 64-bit `base`. Sums saturate at [`FAR`], which only
//! ever overstates a distance, so every other value is the cost of a real route. No true distance
//! saturates: neighbours differ by at most 9, so a ring of [`MAX_DEPTH`] diagonals spans under
//! 21,000, and [`Strip::rebase`] keeps the nearest cell of the front below 42,000. A value offered
//! from below `base` ends the sweep with [`Overrun`].

use std::ops::Range;

use fearless_simd::prelude::*;

use super::kernel::{self, FAR, Overrun, ROWS, Ring, slot};
use super::region::Region;
use super::risks::{BATCH, RiskReader};
use super::span::Span;
use crate::chiton::grid::MAX_RISK;

/// The most diagonals in a ring.
pub(super) const MAX_DEPTH: usize = 2048;
/// The room that a base leaves under the values, for later improvements.
pub(super) const HEADROOM: u16 = 8192;
/// The diagonals between calls of [`Strip::rebase`].
pub(super) const REBASE_EVERY: usize = 512;
const REBASE_ABOVE: u16 = 32768;
/// Starting and ending a pass takes about as long as relaxing this many diagonals.
const COST_OF_A_PASS: u64 = 6;

const _: () = {
    let step = MAX_RISK as usize;
    let (span, growth) = (step * (MAX_DEPTH + 2 * ROWS), step * (REBASE_EVERY + 2 * ROWS));
    assert!(HEADROOM as usize + span <= REBASE_ABOVE as usize);
    assert!(REBASE_ABOVE as usize + growth + span < FAR as usize);
};

/// Up to [`ROWS`] rows of a region.
pub(super) struct Strip<'a> {
    pub(super) ring: Ring<'a>,
    reader: RiskReader,
    /// The region's row that is this strip's first.
    pub(super) top: usize,
    /// The slot of this strip's last row.
    bottom: usize,
    /// The diagonals on which it has cells.
    pub(super) diagonals: Range<usize>,
    /// The first diagonal without distances.
    pub(super) front: usize,
    pub(super) base: i64,
    /// Diagonals that changed since moves out of them were last tried: right and down, left and
    /// up, into the strip above, and into the strip below.
    ahead: Span,
    behind: Span,
    unsent_up: Span,
    unsent_down: Span,
    /// Diagonals relaxed in this step, repeats included.
    pub(super) work: u64,
    /// A running average of the work in a step, for sharing strips among threads.
    pub(super) load: u64,
}

/// A copy of the values that changed in a strip's first or last row.
pub(super) struct Edge {
    first: usize,
    base: i64,
    values: Vec<u16>,
}

impl<'a> Strip<'a> {
    pub(super) fn new(
        region: &Region<'_>,
        top: usize,
        mut ring: Ring<'a>,
        base: i64,
        vectors: usize,
    ) -> Self {
        let diagonals = region.diagonals(top);
        ring.at_mut(diagonals.start.wrapping_sub(1)).distance.0.fill(FAR);
        Self {
            ring,
            reader: RiskReader::new(region.risks, top, diagonals.start, vectors),
            top,
            bottom: slot((region.rows - top).min(ROWS) - 1, vectors),
            front: diagonals.start,
            diagonals,
            base,
            ahead: Span::EMPTY,
            behind: Span::EMPTY,
            unsent_up: Span::EMPTY,
            unsent_down: Span::EMPTY,
            work: 0,
            load: 0,
        }
    }

    /// The best known distance of a cell that is in the ring.
    pub(super) fn distance(&self, k: usize, slot: usize) -> Option<i64> {
        let value = self.ring.at(k).distance.0[slot];
        (value != FAR).then(|| self.base + i64::from(value))
    }

    /// Ends a step, and returns its work.
    pub(super) fn take_work(&mut self) -> u64 {
        self.load = (self.load + self.work) / 2;
        std::mem::take(&mut self.work)
    }

    /// Lowers a cell that is in the ring to `distance`.
    pub(super) fn seed(&mut self, k: usize, slot: usize, distance: i64) -> Result<(), Overrun> {
        let value = narrow(distance - self.base)?;
        let cell = &mut self.ring.at_mut(k).distance.0[slot];
        *cell = value.min(*cell);
        self.touch(Span { first: k, last: k });
        Ok(())
    }

    /// Whether there are moves inside the strip still to try.
    #[inline(always)]
    pub(super) fn is_dirty(&self) -> bool {
        !(self.ahead.is_empty() && self.behind.is_empty())
    }

    #[inline(always)]
    fn touch(&mut self, changed: Span) {
        self.ahead.join(changed);
        self.behind.join(changed);
        self.publish(changed);
    }

    #[inline(always)]
    fn publish(&mut self, changed: Span) {
        self.unsent_up.join(changed);
        self.unsent_down.join(changed);
    }

    /// Moves the front on to `end`, within one batch. The strip `above`, if given, is there already.
    #[inline(always)]
    pub(super) fn extend<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        region: &Region<'_>,
        end: usize,
        above: Option<&Self>,
    ) -> Result<(), Overrun> {
        let first = self.front;
        if self.reader.next < end {
            let next = self.reader.next;
            let start = next & (self.ring.0.len() - 1);
            let batch = self.ring.0[start..].first_chunk_mut().expect("a ring is whole batches");
            self.reader.read::<S, K>(simd, region.risks, batch);
            region.cut::<K>(self.top, next, batch);
        }

        let mut over_top = [FAR; BATCH];
        if let Some(above) = above {
            let shift = above.base - self.base;
            for k in first.max(above.diagonals.start + 1)..end.min(above.front + 1) {
                over_top[k - first] = carry(above.ring.at(k - 1).distance.0[above.bottom], shift)?;
            }
        }
        kernel::extend::<S, K>(simd, &mut self.ring, first, &over_top[..end - first]);
        self.front = end;

        // Most improvements from new diagonals reach no further back than this.
        let span = Span { first: first.saturating_sub(2).max(self.diagonals.start), last: end - 1 };
        kernel::there_and_back::<S, K>(simd, &mut self.ring, span);
        self.work += (end - first + 2 * (span.last - span.first)) as u64;
        self.behind.join(span);
        // This takes in the old front, whose moves into the strip below had nowhere to go until now.
        self.publish(span);
        Ok(())
    }

    /// Alternates passes until no move inside the strip helps. Diagonals before `tail` are gone.
    #[inline(always)]
    pub(super) fn relax<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        tail: usize,
        most_work: u64,
    ) -> Result<(), Overrun> {
        let start = tail.max(self.diagonals.start);
        // A change to the tail itself would have to be offered to the diagonal before it.
        let floor = if tail == 0 { 0 } else { tail + 1 };
        while self.is_dirty() {
            if self.behind.first < floor || self.work > most_work {
                return Err(Overrun);
            }
            if let Some(dirty) = self.behind.take() {
                let (changed, work) = kernel::backward::<S, K>(simd, &mut self.ring, dirty, start);
                if changed.first < floor {
                    return Err(Overrun);
                }
                self.ahead.join(changed);
                self.publish(changed);
                self.work += work as u64 + COST_OF_A_PASS;
            }
            if let Some(dirty) = self.ahead.take() {
                let (changed, work) =
                    kernel::forward::<S, K>(simd, &mut self.ring, dirty, self.front);
                self.behind.join(changed);
                self.publish(changed);
                self.work += work as u64 + COST_OF_A_PASS;
            }
        }
        Ok(())
    }

    /// Tries the moves from this strip's last row into the first row of `below`.
    #[inline(always)]
    pub(super) fn offer_down(&mut self, below: &mut Self) -> Result<(), Overrun> {
        let Some(changed) = self.unsent_down.take() else { return Ok(()) };
        let (ring, bottom) = (&self.ring, self.bottom);
        below.accept(changed.first + 1..changed.last + 2, 0, self.base, |k| {
            ring.at(k - 1).distance.0[bottom]
        })
    }

    /// Tries the moves from this strip's first row into the last row of `above`.
    #[inline(always)]
    pub(super) fn offer_up(&mut self, above: &mut Self) -> Result<(), Overrun> {
        let Some(changed) = self.unsent_up.take() else { return Ok(()) };
        let (ring, slot) = (&self.ring, above.bottom);
        above.accept(changed.first.saturating_sub(1)..changed.last, slot, self.base, |k| {
            ring.at(k + 1).distance.0[0]
        })
    }

    /// What [`offer_down`](Self::offer_down) would offer, for a tube's seam, where a strip may
    /// be its own neighbour.
    pub(super) fn take_bottom_edge(&mut self) -> Edge {
        let changed = self.unsent_down.take();
        self.edge(changed, self.bottom)
    }

    /// What [`offer_up`](Self::offer_up) would offer.
    pub(super) fn take_top_edge(&mut self) -> Edge {
        let changed = self.unsent_up.take();
        self.edge(changed, 0)
    }

    fn edge(&self, changed: Option<Span>, slot: usize) -> Edge {
        let diagonals = changed.map_or(1..1, |span| span.first..span.last + 1);
        let values = diagonals.clone().map(|k| self.ring.at(k).distance.0[slot]).collect();
        Edge { first: diagonals.start, base: self.base, values }
    }

    /// Tries the moves from `edge` into the first row, at `toll` more than their risk.
    pub(super) fn accept_from_above(&mut self, edge: &Edge, toll: i64) -> Result<(), Overrun> {
        let first = edge.first + 1;
        self.accept(first..first + edge.values.len(), 0, edge.base + toll, |k| {
            edge.values[k - first]
        })
    }

    /// Tries the moves from `edge` into the last row. A tube never has a diagonal 0.
    pub(super) fn accept_from_below(&mut self, edge: &Edge, toll: i64) -> Result<(), Overrun> {
        let first = edge.first - 1;
        self.accept(first..first + edge.values.len(), self.bottom, edge.base + toll, |k| {
            edge.values[k - first]
        })
    }

    /// Tries moving into the cell at `slot` of each diagonal `k` in `range`, from a neighbour whose
    /// distance is `base + neighbour(k)`.
    #[inline(always)]
    fn accept(
        &mut self,
        range: Range<usize>,
        slot: usize,
        base: i64,
        neighbour: impl Fn(usize) -> u16,
    ) -> Result<(), Overrun> {
        let (shift, mut changed) = (base - self.base, Span::EMPTY);
        for k in range.start.max(self.diagonals.start)..range.end.min(self.front) {
            let diagonal = self.ring.at_mut(k);
            let offer = carry(neighbour(k), shift)?.saturating_add(diagonal.risk.0[slot]);
            if offer < diagonal.distance.0[slot] {
                diagonal.distance.0[slot] = offer;
                changed.join(Span { first: k, last: k });
            }
        }
        self.touch(changed);
        Ok(())
    }

    /// Raises the base once the values have grown large.
    pub(super) fn rebase(&mut self, tail: usize) {
        let live = tail.max(self.diagonals.start)..self.front;
        let nearest = |k: usize| self.ring.at(k).distance.0.into_iter().fold(FAR, u16::min);
        if live.is_empty() || !(REBASE_ABOVE..FAR).contains(&nearest(self.front - 1)) {
            return;
        }
        let shift = live.clone().map(nearest).fold(FAR, u16::min).saturating_sub(HEADROOM);
        for k in live {
            for value in &mut self.ring.at_mut(k).distance.0 {
                *value -= if *value == FAR { 0 } else { shift };
            }
        }
        self.base += i64::from(shift);
    }
}

/// A lane's value as seen from a strip whose base is `shift` lower.
#[inline(always)]
fn carry(value: u16, shift: i64) -> Result<u16, Overrun> {
    if value == FAR { Ok(FAR) } else { narrow(i64::from(value) + shift) }
}

#[inline(always)]
fn narrow(value: i64) -> Result<u16, Overrun> {
    if value < 0 { Err(Overrun) } else { Ok(value.min(i64::from(FAR)) as u16) }
}

//! The vector passes over one strip's ring of diagonals.
//!
//! Diagonal `k` holds the cells whose row and column add up to `k`. The cell in row `r` touches rows
//! `r` and `r - 1` of the diagonal before, and rows `r` and `r + 1` of the one after.
//!
//! Rows are striped over the `K` vectors of a diagonal, here with 2 vectors of 4 lanes:
//!
//! ```text
//! vector 0:  row 0  2  4  6
//! vector 1:  row 1  3  5  7
//! ```
//!
//! The row above is then the same lane of the vector before, so a whole diagonal needs only one
//! shift of lanes, and the diagonal just relaxed stays in registers for the next.

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};

use super::span::Span;
use crate::simd::Lanes;

/// The rows of a strip, whose cells on one diagonal are relaxed together.
pub(in crate::chiton) const ROWS: usize = 128;
/// As a distance, no route is known. As a risk, the cell is off the grid. Sums saturate to it.
pub(super) const FAR: u16 = u16::MAX;

/// The sweep cannot vouch for its distances: an improvement went beyond what the rings hold, or
/// the budget of work ran out.
#[derive(Clone, Copy, Debug)]
pub(in crate::chiton) struct Overrun;

/// A value for each row of a strip, in striped order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Striped(pub(super) [u16; ROWS]);

/// The vectors of `bytes` bytes that hold a [`Striped`].
pub(super) const fn vectors(bytes: usize) -> usize {
    size_of::<Striped>() / bytes
}

/// Where `row` lies in a [`Striped`] of `vectors` vectors. The first and last rows never move.
#[inline(always)]
pub(super) const fn slot(row: usize, vectors: usize) -> usize {
    row % vectors * (ROWS / vectors) + row / vectors
}

/// The cells of one strip on one diagonal.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Diagonal {
    pub(super) distance: Striped,
    pub(super) risk: Striped,
}

/// The most recent diagonals of a strip. Its length is a power of two.
pub(super) struct Ring<'a>(pub(super) &'a mut [Diagonal]);

impl Ring<'_> {
    #[inline(always)]
    pub(super) fn at(&self, k: usize) -> &Diagonal {
        &self.0[k & (self.0.len() - 1)]
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, k: usize) -> &mut Diagonal {
        &mut self.0[k & (self.0.len() - 1)]
    }
}

/// Gives new diagonals from `first` on their first distances, by moves right and down.
/// `above` holds, for each, the distance of the cell over its top row.
#[inline(always)]
pub(super) fn extend<L: Lanes, const K: usize>(
    lanes: L,
    ring: &mut Ring<'_>,
    first: usize,
    above: &[u16],
) {
    let mut before: [L::Vector; K] = *cast_ref(&ring.at(first.wrapping_sub(1)).distance);
    for (k, &over_top) in (first..).zip(above) {
        let diagonal = ring.at_mut(k);
        let risk: &[L::Vector; K] = cast_ref(&diagonal.risk);
        let mut up = lanes.to_next_lane_u16(lanes.splat_u16(over_top), before[K - 1]);
        for i in 0..K {
            let left = before[i];
            before[i] = lanes.saturating_add_u16(lanes.min_u16(left, up), risk[i]);
            up = left;
        }
        *cast_mut(&mut diagonal.distance) = before;
    }
}

/// One backward and one forward pass over `span`, without looking for changes. New diagonals nearly
/// all change, and passes of a known length are cheaper: no test, and no mispredicted end.
///
/// Meanwhile the next diagonals of the ring are fetched, since a large grid's rings outgrow the cache.
#[inline(always)]
pub(super) fn there_and_back<L: Lanes, const K: usize>(lanes: L, ring: &mut Ring<'_>, span: Span) {
    let mut carried: [L::Vector; K] = *cast_ref(&ring.at(span.last).distance);
    for k in (span.first..span.last).rev() {
        relax_backward(lanes, ring.at_mut(k), &mut carried);
        prefetch(lanes, &ring.at(span.last + span.last - k).risk);
    }
    for k in span.first + 1..span.last + 1 {
        relax_forward(lanes, ring.at_mut(k), &mut carried);
        prefetch(lanes, &ring.at(span.last + k - span.first).distance);
    }
}

#[inline(always)]
fn prefetch<L: Lanes>(lanes: L, values: &Striped) {
    for line in values.0.as_chunks::<32>().0 {
        lanes.prefetch(&line[0]);
    }
}

/// Tries moves right and down out of the `dirty` diagonals, and on for as long as they help, up to
/// but not including `end`. Returns the diagonals that changed, and how many were relaxed.
#[inline(always)]
pub(super) fn forward<L: Lanes, const K: usize>(
    lanes: L,
    ring: &mut Ring<'_>,
    dirty: Span,
    end: usize,
) -> (Span, usize) {
    let mut before: [L::Vector; K] = *cast_ref(&ring.at(dirty.first).distance);
    let (mut k, mut changed) = (dirty.first, Span::EMPTY);
    while k + 1 < end {
        k += 1;
        let improved = relax_forward(lanes, ring.at_mut(k), &mut before);
        changed.include_if(improved, k);
        if k > dirty.last && !improved {
            break;
        }
    }
    (changed, k - dirty.first)
}

/// The mirror image of [`forward`]: moves left and up, down to and including diagonal `start`.
#[inline(always)]
pub(super) fn backward<L: Lanes, const K: usize>(
    lanes: L,
    ring: &mut Ring<'_>,
    dirty: Span,
    start: usize,
) -> (Span, usize) {
    let mut after: [L::Vector; K] = *cast_ref(&ring.at(dirty.last).distance);
    let (mut k, mut changed) = (dirty.last, Span::EMPTY);
    while k > start {
        k -= 1;
        let improved = relax_backward(lanes, ring.at_mut(k), &mut after);
        changed.include_if(improved, k);
        if k < dirty.first && !improved {
            break;
        }
    }
    (changed, dirty.last - k)
}

#[inline(always)]
fn relax_forward<L: Lanes, const K: usize>(
    lanes: L,
    diagonal: &mut Diagonal,
    before: &mut [L::Vector; K],
) -> bool {
    let shifted = lanes.to_next_lane_u16(lanes.splat_u16(FAR), before[K - 1]);
    relax(lanes, diagonal, shifted, before, |turn| K - 1 - turn)
}

#[inline(always)]
fn relax_backward<L: Lanes, const K: usize>(
    lanes: L,
    diagonal: &mut Diagonal,
    after: &mut [L::Vector; K],
) -> bool {
    let shifted = lanes.to_previous_lane_u16(after[0], lanes.splat_u16(FAR));
    relax(lanes, diagonal, shifted, after, |turn| turn)
}

/// Lowers each cell to its risk plus the nearer of two neighbours, and says whether any changed.
///
/// One neighbour is in the same vector of `carried`. The other is in the next vector in `order`,
/// or in `shifted` for the last, which gives the slow shift time to finish. `carried` ends up
/// holding this diagonal.
#[inline(always)]
fn relax<L: Lanes, const K: usize>(
    lanes: L,
    diagonal: &mut Diagonal,
    shifted: L::Vector,
    carried: &mut [L::Vector; K],
    order: impl Fn(usize) -> usize,
) -> bool {
    let risk: &[L::Vector; K] = cast_ref(&diagonal.risk);
    let distance: &mut [L::Vector; K] = cast_mut(&mut diagonal.distance);
    let mut marks = lanes.splat_u16(0);
    for turn in 0..K {
        let i = order(turn);
        let other_row = if turn + 1 < K { carried[order(turn + 1)] } else { shifted };
        let offer = lanes.saturating_add_u16(lanes.min_u16(carried[i], other_row), risk[i]);
        carried[i] = lanes.min_u16(distance[i], offer);
        marks = lanes.or(marks, lanes.xor(distance[i], carried[i]));
        distance[i] = carried[i];
    }
    lanes.any(marks)
}

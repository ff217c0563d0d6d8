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

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::span::Span;
use crate::simd::{self, to_next_lane, to_previous_lane};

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

impl Striped {
    #[inline(always)]
    pub(super) fn get<S: Simd>(&self, simd: S, vector: usize) -> S::u16s {
        S::u16s::from_slice(simd, &self.0[vector * S::u16s::LEN..][..S::u16s::LEN])
    }

    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, vector: usize, values: S::u16s) {
        values.store_slice(&mut self.0[vector * S::u16s::LEN..][..S::u16s::LEN]);
    }

    #[inline(always)]
    fn load<S: Simd, const K: usize>(&self, simd: S) -> [S::u16s; K] {
        let mut vectors = [self.get(simd, 0); K];
        for (i, vector) in vectors.iter_mut().enumerate() {
            *vector = self.get(simd, i);
        }
        vectors
    }
}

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
pub(super) fn extend<S: Simd, const K: usize>(
    simd: S,
    ring: &mut Ring<'_>,
    first: usize,
    above: &[u16],
) {
    let mut before: [S::u16s; K] = ring.at(first.wrapping_sub(1)).distance.load(simd);
    for (k, &over_top) in (first..).zip(above) {
        let diagonal = ring.at_mut(k);
        let mut up = to_next_lane(S::u16s::splat(simd, over_top), before[K - 1]);
        for (i, vector) in before.iter_mut().enumerate() {
            let left = *vector;
            *vector = left.min(up).saturating_add(diagonal.risk.get(simd, i));
            diagonal.distance.set::<S>(i, *vector);
            up = left;
        }
    }
}

/// One backward and one forward pass over `span`, without looking for changes. New diagonals nearly
/// all change, and passes of a known length are cheaper: no test, and no mispredicted end.
///
/// Meanwhile the next diagonals of the ring are fetched, since a large grid's rings outgrow the cache.
#[inline(always)]
pub(super) fn there_and_back<S: Simd, const K: usize>(simd: S, ring: &mut Ring<'_>, span: Span) {
    let mut carried: [S::u16s; K] = ring.at(span.last).distance.load(simd);
    for k in (span.first..span.last).rev() {
        relax_backward(simd, ring.at_mut(k), &mut carried);
        prefetch(&ring.at(span.last + span.last - k).risk);
    }
    for k in span.first + 1..span.last + 1 {
        relax_forward(simd, ring.at_mut(k), &mut carried);
        prefetch(&ring.at(span.last + k - span.first).distance);
    }
}

#[inline(always)]
fn prefetch(values: &Striped) {
    for line in values.0.as_chunks::<32>().0 {
        simd::prefetch(&line[0]);
    }
}

/// Tries moves right and down out of the `dirty` diagonals, and on for as long as they help, up to
/// but not including `end`. Returns the diagonals that may have changed, and how many were relaxed.
#[inline(always)]
pub(super) fn forward<S: Simd, const K: usize>(
    simd: S,
    ring: &mut Ring<'_>,
    dirty: Span,
    end: usize,
) -> (Span, usize) {
    let mut before: [S::u16s; K] = ring.at(dirty.first).distance.load(simd);
    // Changes this near the end nearly always reach it, so every diagonal is taken to have changed.
    if end - dirty.last <= 4 {
        for k in dirty.first + 1..end {
            relax_forward(simd, ring.at_mut(k), &mut before);
        }
        let all = Span { first: dirty.first + 1, last: end - 1 };
        return (if all.is_empty() { Span::EMPTY } else { all }, end - 1 - dirty.first);
    }
    let (mut k, mut changed) = (dirty.first, Span::EMPTY);
    while k + 1 < end {
        k += 1;
        let improved = relax_forward(simd, ring.at_mut(k), &mut before);
        changed.include_if(improved, k);
        if k > dirty.last && !improved {
            break;
        }
    }
    (changed, k - dirty.first)
}

/// The mirror image of [`forward`]: moves left and up, down to and including diagonal `start`.
#[inline(always)]
pub(super) fn backward<S: Simd, const K: usize>(
    simd: S,
    ring: &mut Ring<'_>,
    dirty: Span,
    start: usize,
) -> (Span, usize) {
    let mut after: [S::u16s; K] = ring.at(dirty.last).distance.load(simd);
    let (mut k, mut changed) = (dirty.last, Span::EMPTY);
    while k > start {
        k -= 1;
        let improved = relax_backward(simd, ring.at_mut(k), &mut after);
        changed.include_if(improved, k);
        if k < dirty.first && !improved {
            break;
        }
    }
    (changed, dirty.last - k)
}

#[inline(always)]
fn relax_forward<S: Simd, const K: usize>(
    simd: S,
    diagonal: &mut Diagonal,
    before: &mut [S::u16s; K],
) -> bool {
    let shifted = to_next_lane(S::u16s::splat(simd, FAR), before[K - 1]);
    relax(simd, diagonal, shifted, before, |turn| K - 1 - turn)
}

#[inline(always)]
fn relax_backward<S: Simd, const K: usize>(
    simd: S,
    diagonal: &mut Diagonal,
    after: &mut [S::u16s; K],
) -> bool {
    let shifted = to_previous_lane(after[0], S::u16s::splat(simd, FAR));
    relax(simd, diagonal, shifted, after, |turn| turn)
}

/// Lowers each cell to its risk plus the nearer of two neighbours, and says whether any changed.
///
/// One neighbour is in the same vector of `carried`. The other is in the next vector in `order`,
/// or in `shifted` for the last, which gives the slow shift time to finish. `carried` ends up
/// holding this diagonal.
#[inline(always)]
fn relax<S: Simd, const K: usize>(
    simd: S,
    diagonal: &mut Diagonal,
    shifted: S::u16s,
    carried: &mut [S::u16s; K],
    order: impl Fn(usize) -> usize,
) -> bool {
    let mut changes = S::u16s::splat(simd, 0);
    for turn in 0..K {
        let i = order(turn);
        let other_row = if turn + 1 < K { carried[order(turn + 1)] } else { shifted };
        let offer = carried[i].min(other_row).saturating_add(diagonal.risk.get(simd, i));
        let old = diagonal.distance.get(simd, i);
        carried[i] = old.min(offer);
        changes |= old ^ carried[i];
        diagonal.distance.set::<S>(i, carried[i]);
    }
    changes.to_bytes().simd_eq(0).any_false()
}

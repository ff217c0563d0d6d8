//! Copies finished distances from a strip's diagonals into the rows of a field.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::kernel::{ROWS, vectors};
use super::risks::BATCH;
use super::strip::Strip;
use crate::chiton::field::ByteField;
use crate::simd::{prefetch, transpose_groups};

/// Copies the low byte of each of the strip's cells on these diagonals. Cell by cell, that would
/// take twice as long as the sweep.
#[inline(always)]
pub(super) fn low_bytes<S: Simd>(
    simd: S,
    strip: &Strip<'_>,
    diagonals: &Range<usize>,
    field: &mut ByteField,
) {
    let (rows, columns, cells) = (field.rows, field.columns, &mut *field.low_bytes);
    let vectors = vectors(S::u8s::LEN);
    for vector in 0..vectors {
        for first in diagonals.clone().step_by(BATCH) {
            let square = batches(simd, strip, vector, first);
            let last = diagonals.end.min(first + BATCH);
            for lane in 0..S::u16s::LEN {
                let row = strip.top + lane * vectors + vector;
                let batch = &square[lane % 8].as_slice()[lane / 8 * BATCH..][..BATCH];
                let (from, to) = (first.max(row), last.min(row + columns));
                if row >= rows || from >= to {
                    continue;
                }
                let cells = &mut cells[row * columns + from - row..];
                // The next strip writes this far on, and each of its rows would wait for memory.
                prefetch(cells.as_ptr().wrapping_add(ROWS * (columns - 1) + BATCH));
                // A copy of a constant length is one instruction.
                if to - from == BATCH {
                    cells[..BATCH].copy_from_slice(batch);
                } else {
                    cells[..to - from].copy_from_slice(&batch[from - first..to - first]);
                }
            }
        }
    }
}

/// The low bytes of one vector on a batch of diagonals from `first`. Those of lane `l` are in group
/// `l / 8` of result `l % 8`.
#[inline(always)]
fn batches<S: Simd>(simd: S, strip: &Strip<'_>, vector: usize, first: usize) -> [S::u8s; 8] {
    // Bytes are transposed in pairs, so each lane holds one row's bytes on two diagonals.
    let mut pairs = [S::u16s::splat(simd, 0); 8];
    for (pair, k) in pairs.iter_mut().zip((first..).step_by(2)) {
        let even = strip.ring.at(k).distance.get(simd, vector);
        let odd = strip.ring.at(k + 1).distance.get(simd, vector);
        let both = even & 0xff | odd << 8;
        *pair = if cfg!(target_endian = "little") { both } else { both.swap_bytes() };
    }
    let mut square = [S::u8s::splat(simd, strip.base as u8); 8];
    for (bytes, pair) in square.iter_mut().zip(transpose_groups(pairs)) {
        *bytes += pair.to_bytes();
    }
    square
}

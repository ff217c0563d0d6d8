//! Writes the interiors of blocks into a flat field, from any thread.

use std::sync::Mutex;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lane::Lane;
use super::lock::lock;
use super::place::{Place, STEP};
use super::visit::Interior;
use crate::grid::prefetch_block;
use crate::simd::{Cpu, with_vectors};

/// Where a search puts an interior that it no longer keeps. A block that is visited again is
/// written again.
pub(super) trait Output: Sync {
    /// Writes the cells whose home is `place`. Without an interior, none is reached.
    fn write(&self, place: Place, interior: Option<&Interior>);

    /// Hints that `place` will be written soon.
    fn prefetch(&self, place: Place);
}

/// A field, cut into one band for each row of blocks.
pub(super) struct Bands<'a, T, F> {
    bands: Vec<Mutex<&'a mut [T]>>,
    /// The address of the field, for hints alone.
    address: usize,
    columns: usize,
    cpu: Cpu,
    max_cost: f64,
    convert: F,
}

impl<'a, T, F: Fn(f64) -> T> Bands<'a, T, F> {
    pub(super) fn new(
        field: &'a mut [T],
        columns: usize,
        cpu: Cpu,
        max_cost: f64,
        convert: F,
    ) -> Self {
        let address = field.as_ptr().addr();
        let bands = field.chunks_mut(columns.saturating_mul(STEP)).map(Mutex::new).collect();
        Self { bands, address, columns, cpu, max_cost, convert }
    }

    #[inline(always)]
    fn write_on<S: Simd>(&self, simd: S, (row, column): Place, interior: Option<&Interior>) {
        let Some(mut band) = lock(&self.bands[row]) else { return };
        let unreached = f64x8::splat(simd, f64::INFINITY);
        for (row, cells) in band.chunks_exact_mut(self.columns).enumerate() {
            let mut vectors = match interior {
                Some(Interior::Narrow(lanes, base)) => {
                    u16::to_distances(simd, &lanes.0[row], *base)
                }
                Some(Interior::Wide(lanes)) => f64::to_distances(simd, &lanes.0[row], 0.0),
                None => [unreached; 4],
            };
            for vector in &mut vectors {
                *vector = vector.simd_le(self.max_cost).select(*vector, unreached);
            }
            let cells = &mut cells[column * STEP..];
            if let Some(cells) = cells.first_chunk_mut::<STEP>() {
                // The last column belongs to the next block, so the last vector starts one earlier.
                vectors[3] = vectors[2].slide::<7>(vectors[3]);
                for (first, vector) in [0, 8, 16, STEP - 8].into_iter().zip(vectors) {
                    self.store(&vector, &mut cells[first..first + 8]);
                }
            } else {
                for (cells, vector) in cells.chunks_mut(8).zip(vectors) {
                    self.store(&vector, cells);
                }
            }
        }
    }

    #[inline(always)]
    fn store(&self, distances: &[f64; 8], cells: &mut [T]) {
        for (cell, &distance) in cells.iter_mut().zip(distances) {
            *cell = (self.convert)(distance);
        }
    }
}

impl<T: Send, F: Fn(f64) -> T + Sync> Output for Bands<'_, T, F> {
    fn write(&self, place: Place, interior: Option<&Interior>) {
        with_vectors!(self.cpu, simd => self.write_on(simd, place, interior));
    }

    fn prefetch(&self, (row, column): Place) {
        let field = std::ptr::without_provenance::<T>(self.address);
        prefetch_block(field.wrapping_add((row * self.columns + column) * STEP), self.columns);
    }
}

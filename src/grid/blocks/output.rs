//! Writes the interiors of blocks into a flat field, from any thread.

use std::sync::Mutex;

use super::lane::Lane;
use super::visit::Interior;
use super::{Place, SIDE, STEP};
use crate::simd::{Cpu, with_vectors};

/// Where a search puts an interior that it no longer keeps. A block that is visited again is
/// written again.
pub(super) trait Output: Sync {
    /// Writes the cells whose home is `place`. Without an interior, none is reached.
    fn write(&self, place: Place, interior: Option<&Interior>);
}

/// A field, cut into one band for each row of blocks.
pub(super) struct Bands<'a, T, F> {
    bands: Vec<Mutex<&'a mut [T]>>,
    columns: usize,
    cpu: Cpu,
    convert: F,
}

impl<'a, T, F: Fn(f64) -> T> Bands<'a, T, F> {
    pub(super) fn new(field: &'a mut [T], columns: usize, cpu: Cpu, convert: F) -> Self {
        let bands = field.chunks_mut(columns.saturating_mul(STEP)).map(Mutex::new).collect();
        Self { bands, columns, cpu, convert }
    }

    #[inline(always)]
    fn write_rows<'l, L: Lane>(
        &self,
        (row, column): Place,
        lanes: impl Fn(usize) -> &'l [L; SIDE],
        scale: super::lane::Scale,
    ) {
        let Some(mut band) = super::lock(&self.bands[row]) else { return };
        for (row, cells) in band.chunks_exact_mut(self.columns).enumerate() {
            let (cells, lanes) = (&mut cells[column * STEP..], *lanes(row));
            // Two runs that overlap by a cell have lengths that suit vectors.
            if let Some(cells) = cells.first_chunk_mut::<STEP>() {
                for first in [0, STEP - SIDE / 2] {
                    for column in first..first + SIDE / 2 {
                        cells[column] = (self.convert)(lanes[column].to_distance(scale));
                    }
                }
            } else {
                for (cell, lane) in cells.iter_mut().zip(lanes) {
                    *cell = (self.convert)(lane.to_distance(scale));
                }
            }
        }
    }
}

impl<T: Send, F: Fn(f64) -> T + Sync> Output for Bands<'_, T, F> {
    fn write(&self, place: Place, interior: Option<&Interior>) {
        with_vectors!(self.cpu, _simd => match interior {
            Some(Interior::Narrow(lanes, scale)) => self.write_rows(place, |row| &lanes.0[row], *scale),
            Some(Interior::Wide(lanes)) => self.write_rows(place, |row| &lanes.0[row], Default::default()),
            None => self.write_rows(place, |_| &[f64::INFINITY; SIDE], Default::default()),
        });
    }
}

//! The distance to every cell in one byte each.

use crate::Stopped;
use crate::grid::Spot;
use crate::limits::pages::Pages;

/// The low byte of the distance from one start to each cell of a grid with no walls.
///
/// Neighbours' distances differ by at most the greatest cost. Where that is under 128, their low
/// bytes give the exact difference.
pub(crate) struct ByteField {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) low_bytes: Pages<u8>,
}

impl ByteField {
    pub(crate) fn new(rows: usize, columns: usize) -> Result<Self, Stopped> {
        Ok(Self { rows, columns, low_bytes: Pages::zeroed(rows.saturating_mul(columns))? })
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.low_bytes[row * self.columns..][..self.columns]
    }

    pub(crate) fn get(&self, (row, column): Spot) -> u8 {
        self.low_bytes[row * self.columns + column]
    }

    /// The whole distance of `spot`, from one that is `near` it: less than 128 more or less.
    pub(crate) fn distance(&self, spot: Spot, near: u64) -> u64 {
        near.wrapping_add_signed((self.get(spot).wrapping_sub(near as u8) as i8).into())
    }
}

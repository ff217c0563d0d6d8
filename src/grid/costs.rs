//! Where a search gets its costs: from a slice, or from whatever makes them on demand.

use super::Spot;
use crate::simd;

/// The cells along the side of a block, which is what the block search reads at a time.
pub(crate) const SIDE: usize = 32;

/// Room for the costs of a block, row after row, and for a row's worth written past the end.
pub(crate) type ByteBlock = [u8; SIDE * SIDE + SIDE];

/// A rectangle of costs.
pub(crate) trait Costs: Sync {
    /// The numbers of rows and of columns.
    fn size(&self) -> (usize, usize);

    /// A cost that no open cell is below.
    fn least(&self) -> f64;

    /// The cost of a cell, which is infinite for a wall.
    fn cost(&self, spot: Spot) -> f64;

    /// The cells of the block that starts at `origin`, and the stride from each row to the next.
    /// They may be written to `spare` first.
    fn block<'a>(&'a self, origin: Spot, spare: &'a mut ByteBlock) -> (Cells<'a>, usize);

    /// Hints that the block at `origin` will be read soon.
    fn prefetch(&self, origin: Spot);
}

/// Stored costs, row after row.
#[derive(Clone, Copy)]
pub(crate) enum Cells<'a> {
    Bytes(&'a [u8]),
    Singles(&'a [f32]),
    Doubles(&'a [f64]),
}

/// Evaluates `$work` with `$slice` as the slice of some [`Cells`], whatever its type.
macro_rules! with_slice {
    ($cells:expr, $slice:ident => $work:expr) => {
        match $cells {
            $crate::grid::Cells::Bytes($slice) => $work,
            $crate::grid::Cells::Singles($slice) => $work,
            $crate::grid::Cells::Doubles($slice) => $work,
        }
    };
}
pub(crate) use with_slice;

/// What a stored number costs: itself if it is positive, and otherwise infinity, as a wall.
#[inline(always)]
pub(crate) fn cost_of(stored: impl Into<f64>) -> f64 {
    let value = stored.into();
    if value > 0.0 { value } else { f64::INFINITY }
}

/// Hints that a block will be used soon, given its first cell and the stride between its rows.
#[inline(always)]
pub(crate) fn prefetch_block<T>(first: *const T, stride: usize) {
    for row in (0..SIDE).map(|row| first.wrapping_add(row * stride)) {
        for column in (0..SIDE).step_by(64 / size_of::<T>()).chain([SIDE - 1]) {
            simd::prefetch(row.wrapping_add(column));
        }
    }
}

/// Costs that are all in memory.
#[derive(Clone, Copy)]
pub(crate) struct Flat<'a> {
    pub(crate) cells: Cells<'a>,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) least: f64,
}

impl Costs for Flat<'_> {
    fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    fn least(&self) -> f64 {
        self.least
    }

    #[inline]
    fn cost(&self, (row, column): Spot) -> f64 {
        with_slice!(self.cells, cells => cost_of(cells[row * self.columns + column]))
    }

    fn block<'a>(&'a self, (row, column): Spot, _: &'a mut ByteBlock) -> (Cells<'a>, usize) {
        let start = row * self.columns + column;
        let cells = match self.cells {
            Cells::Bytes(cells) => Cells::Bytes(&cells[start..]),
            Cells::Singles(cells) => Cells::Singles(&cells[start..]),
            Cells::Doubles(cells) => Cells::Doubles(&cells[start..]),
        };
        (cells, self.columns)
    }

    fn prefetch(&self, (row, column): Spot) {
        with_slice!(self.cells, cells => prefetch_block(cells[row * self.columns + column..].as_ptr(), self.columns));
    }
}

//! Where a search gets its costs: from a slice, or from whatever makes them on demand.

use super::Spot;
use crate::simd;

/// The cells along the side of a block, which is what the block search reads at a time.
pub(crate) const SIDE: usize = 32;

/// Stands for the walls among bytes that have none.
pub(crate) const NO_BYTE: u16 = 256;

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
    fn block<'a>(&'a self, origin: Spot, spare: &'a mut Vec<f64>) -> (Cells<'a>, usize);

    /// Hints that the block at `origin` will be read soon.
    fn prefetch(&self, origin: Spot);
}

/// Stored costs, row after row. Bytes come with the value that stands for a wall, and floats with
/// the least that does not.
#[derive(Clone, Copy)]
pub(crate) enum Cells<'a> {
    Bytes(&'a [u8], u16),
    Singles(&'a [f32], f64),
    Doubles(&'a [f64], f64),
}

/// Evaluates `$work` with `$slice` as the slice of some [`Cells`], whatever its type, and `$cost`
/// as the function that gives a stored number's cost, or infinity for a wall.
macro_rules! with_slice {
    ($cells:expr, ($slice:ident, $cost:ident) => $work:expr) => {
        match $cells {
            $crate::grid::Cells::Bytes($slice, wall) => {
                let $cost = $crate::grid::byte_cost(wall);
                $work
            }
            $crate::grid::Cells::Singles($slice, floor) => {
                let $cost = $crate::grid::float_cost::<f32>(floor);
                $work
            }
            $crate::grid::Cells::Doubles($slice, floor) => {
                let $cost = $crate::grid::float_cost::<f64>(floor);
                $work
            }
        }
    };
}
pub(crate) use with_slice;

#[inline(always)]
pub(crate) fn byte_cost(wall: u16) -> impl Fn(u8) -> f64 + Copy {
    let wall = f64::from(wall);
    #[inline(always)]
    move |byte| if f64::from(byte) == wall { f64::INFINITY } else { byte.into() }
}

#[inline(always)]
pub(crate) fn float_cost<T: Copy + Into<f64>>(floor: f64) -> impl Fn(T) -> f64 + Copy {
    #[inline(always)]
    move |number| if number.into() >= floor { number.into() } else { f64::INFINITY }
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
        with_slice!(self.cells, (cells, cost) => cost(cells[row * self.columns + column]))
    }

    fn block<'a>(&'a self, (row, column): Spot, _: &'a mut Vec<f64>) -> (Cells<'a>, usize) {
        let start = row * self.columns + column;
        let cells = match self.cells {
            Cells::Bytes(cells, wall) => Cells::Bytes(&cells[start..], wall),
            Cells::Singles(cells, floor) => Cells::Singles(&cells[start..], floor),
            Cells::Doubles(cells, floor) => Cells::Doubles(&cells[start..], floor),
        };
        (cells, self.columns)
    }

    fn prefetch(&self, (row, column): Spot) {
        with_slice!(self.cells, (cells, _cost) => {
            prefetch_block(cells[row * self.columns + column..].as_ptr(), self.columns);
        });
    }
}

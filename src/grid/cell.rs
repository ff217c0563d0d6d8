//! A cell of a grid that may be far larger than memory.

use std::fmt;

/// A place in a grid, counted from 0 at the top left. It displays as `row,column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Rows from the top.
    pub row: u64,
    /// Columns from the left.
    pub column: u64,
}

impl Cell {
    /// The cell at this row and column.
    pub const fn new(row: u64, column: u64) -> Self {
        Self { row, column }
    }

    #[inline]
    pub(crate) fn at((row, column): super::Spot) -> Self {
        Self::new(row as u64, column as u64)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

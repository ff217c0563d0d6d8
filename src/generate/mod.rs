//! Seeded inputs of any size. The same arguments always give the same input.

mod burrow;
mod droid;
mod grid;
mod raster;
mod rng;

pub use burrow::burrow;
pub use droid::{MazeKind, droid};
pub use grid::{GridKind, grid};
pub use raster::raster;

/// The most cells in a generated grid or raster.
const MAX_CELLS: usize = 1_000_000_000;

/// A size that a generator cannot make.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SizeError {
    message: String,
}

impl SizeError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }
}

/// Room for `rows` of `columns` cells, with `extra` bytes after each row.
fn room_for(rows: usize, columns: usize, extra: usize) -> Result<Vec<u8>, SizeError> {
    if !(1..=MAX_CELLS).contains(&rows.saturating_mul(columns)) {
        return Err(SizeError::new(format!(
            "a grid has 1 to {MAX_CELLS} cells, not {rows} by {columns}"
        )));
    }
    crate::limits::memory::with_capacity(rows * (columns + extra))
        .map_err(|error| SizeError::new(error.to_string()))
}

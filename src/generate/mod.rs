//! Seeded puzzle inputs of any size, as text. The same arguments always give the same text.

mod burrow;
mod droid;
mod grid;
mod rng;

pub use burrow::burrow;
pub use droid::{MazeKind, droid};
pub use grid::{GridKind, grid};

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

//! Seeded puzzle inputs of any size, as text. The same arguments always give the same text.

mod burrow;
mod droid;
mod grid;
mod rng;

pub use burrow::*;
pub use droid::*;
pub use grid::*;

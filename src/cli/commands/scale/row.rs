//! What a scaling run measures.

use std::num::NonZero;

use leastway::chiton::{Engine, Error};

use crate::cli::values::Tiles;

/// One engine with one thread count, which is one line of the plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contender {
    pub engine: Engine,
    pub threads: NonZero<usize>,
}

/// One contender on one tiling.
#[derive(Debug)]
pub struct Row {
    pub contender: Contender,
    pub tiles: Tiles,
    pub cells: u128,
    pub outcome: Result<Measurement, Skip>,
}

#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub answer: u64,
    /// The engine that gave the answer, after any fallback.
    pub used: Engine,
    pub nanoseconds: u64,
    pub peak_bytes: u64,
}

/// Why a row has no measurement.
#[derive(Debug, thiserror::Error)]
pub enum Skip {
    #[error("this takes longer than --max-seconds")]
    TooSlow,
    #[error(transparent)]
    Refused(Error),
}

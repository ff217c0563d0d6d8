//! What a scaling run measures.

use std::num::NonZero;

use leastway::chiton::{Backend, Engine, Error};

use crate::cli::timing::Timing;
use crate::cli::values::Tiles;

/// Memory is shown in mebibytes throughout.
pub const MEBIBYTE: f64 = (1 << 20) as f64;

/// What all the rows of a run share.
#[derive(Debug)]
pub struct Setting {
    /// The input's path as given, and its name as it is safe to show.
    pub file: String,
    pub name: String,
    pub cpu: String,
}

/// One engine with one backend and one thread count, which is one line of the plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contender {
    pub engine: Engine,
    pub backend: Backend,
    pub threads: NonZero<usize>,
}

impl Contender {
    pub fn threads_in_words(&self) -> String {
        format!("{} thread{}", self.threads, if self.threads.get() == 1 { "" } else { "s" })
    }
}

/// One contender on one tiling.
#[derive(Debug)]
pub struct Row {
    pub contender: Contender,
    pub tiles: Tiles,
    pub cells: u128,
    pub outcome: Result<Measurement, Skip>,
}

impl Row {
    pub fn is_busy(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|measured| measured.is_busy)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub answer: u64,
    /// The engine that gave the answer, after any fallback.
    pub used: Engine,
    pub timing: Timing,
    /// The CPU time of an average run, on all its threads.
    pub cpu_ns: u64,
    /// Whether other programs had the cores for part of the time.
    pub is_busy: bool,
    pub peak_bytes: u64,
}

impl Measurement {
    /// How much longer the median run took than the best, as a share of the best.
    pub fn spread(&self) -> f64 {
        (self.timing.median_ns - self.timing.min_ns) as f64 / self.timing.min_ns.max(1) as f64
    }
}

/// Why a row has no measurement.
#[derive(Debug, thiserror::Error)]
pub enum Skip {
    #[error("this takes longer than --max-seconds")]
    TooSlow,
    #[error(transparent)]
    Refused(Error),
}

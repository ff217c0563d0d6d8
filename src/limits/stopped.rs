//! The error of a search that its limits or its observer ended.

use std::fmt;

/// Why a [`Control`](crate::Control) ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stopped {
    /// The observer asked to stop.
    #[error("the search was cancelled")]
    Cancelled,
    /// The search would pass the memory limit.
    #[error("this needs at least {} of memory, and the limit is {}", Bytes(*needed), Bytes(*limit))]
    #[non_exhaustive]
    MemoryLimit {
        /// Bytes needed.
        needed: u64,
        /// Bytes allowed.
        limit: u64,
    },
    /// The system refused memory that was within the limit.
    #[error("this needs at least {} of memory, which the system refused", Bytes(*needed))]
    #[non_exhaustive]
    OutOfMemory {
        /// Bytes asked for.
        needed: u64,
    },
    /// The search has more things than its indices can number. More memory would not help.
    #[error("this needs more than {most} {what}, which is the most that a search can number")]
    #[non_exhaustive]
    IndexFull {
        /// What is numbered, in the plural, such as `positions`.
        what: &'static str,
        /// How many of them there can be.
        most: u64,
    },
}

/// Displays a byte count in binary units.
struct Bytes(u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.max(1).ilog2() as usize / 10 {
            0 => write!(f, "{} bytes", self.0),
            power => {
                let unit = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power - 1];
                write!(f, "{:.1} {unit}", self.0 as f64 / (1u64 << (10 * power)) as f64)
            }
        }
    }
}

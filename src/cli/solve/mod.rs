//! What the solving commands share.
//!
//! Each puzzle is a [`Solver`]. `job` takes one input through it, `batch` does that for each of the
//! files, and `report` prints the results.

mod batch;
mod job;
mod options;
mod report;

pub use batch::{run, run_as, show};
pub use job::{Job, Solver, stopped};
pub use options::{Options, Part};
pub use report::{Answer, Bounds, Facts, Move, Number, Report};

//! `leastway FILE...`: solves each file as the puzzle that it looks like.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use leastway::Puzzle;

use super::amphipod::Amphipod;
use super::chiton::Chiton;
use super::oxygen::Oxygen;
use crate::cli::solve::{self, Job, Options, Report};

pub fn run(options: &Options) -> Result<ExitCode> {
    solve::run(options, &recognise)
}

pub(super) fn recognise(job: Job<'_>) -> Result<Report> {
    match Puzzle::recognise(&job.input.bytes).map_err(|error| job.input.explain(&error))? {
        Puzzle::Chiton => job.run(&Chiton::default()),
        Puzzle::Amphipod => job.run(&Amphipod::default()),
        Puzzle::Oxygen => job.run(&Oxygen::default()),
        other => Err(anyhow!(
            "{}: this is {}, and none of the three puzzles\n  = help: try `leastway {other}`",
            job.input.name,
            other.description(),
        )),
    }
}

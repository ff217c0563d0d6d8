//! `leastway FILE...`: solves each file as the puzzle that it looks like.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use leastway::Puzzle;

use super::amphipod::Amphipod;
use super::chiton::Chiton;
use super::oxygen::Oxygen;
use crate::cli::input::Input;
use crate::cli::solve::{self, Job, Options, Report};

pub fn run(options: &Options) -> Result<ExitCode> {
    solve::run(options, &recognise)
}

/// Solves an input that is already in memory, and prints its report.
pub fn show(input: &Input, options: &Options) -> Result<()> {
    let job = Job { input, options, picture: None, control: options.resources.control() };
    recognise(job)?.print(options)
}

fn recognise(job: Job<'_>) -> Result<Report> {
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

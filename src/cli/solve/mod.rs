//! The solving commands: `chiton`, `amphipod`, `oxygen`, and plain `FILE...`.
//!
//! Each puzzle is a [`Solver`]. This module does what they share: parse, solve, time, draw and
//! gather a [`Report`]. `batch` runs that over the files, and `report` prints it.

pub mod amphipod;
mod batch;
pub mod chiton;
pub mod oxygen;
mod report;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{ValueEnum, ValueHint};
use leastway::{Control, ParseError, Puzzle, Stopped, Warning};

use super::input::Input;
use super::picture::{Picture, Scene};
use super::resources::Resources;
use super::timing;
use report::{Answer, Report};

/// The files and options of every solver.
#[derive(Debug, Default, clap::Args)]
pub struct Options {
    /// Puzzle inputs; with none, or with -, standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,

    /// Solve one part, and print the bare number
    #[arg(long, value_name = "1|2", hide_possible_values = true, display_order = 20)]
    pub part: Option<Part>,

    /// Also give the route or the move list
    #[arg(long, display_order = 20)]
    pub path: bool,

    /// Draw the solution as a .png, or animate it as a .gif
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, display_order = 20)]
    pub picture: Option<PathBuf>,

    /// Print one JSON object for each input, on one line
    #[arg(long, display_order = 20)]
    pub json: bool,

    /// Parse and solve N times from memory, and report the timing
    #[arg(long, value_name = "N", display_order = 20)]
    pub repeat: Option<NonZero<u64>>,

    #[command(flatten)]
    pub resources: Resources,
}

/// A part of a puzzle as published.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Part {
    #[value(name = "1")]
    One = 1,
    #[value(name = "2")]
    Two = 2,
}

impl Options {
    /// Answers each part that is wanted.
    fn each_part<T>(&self, mut solve: impl FnMut(Part) -> Result<T>) -> Result<[Option<T>; 2]> {
        let mut answer =
            |part| self.part.is_none_or(|only| only == part).then(|| solve(part)).transpose();
        Ok([answer(Part::One)?, answer(Part::Two)?])
    }

    /// Whether the way to this part's answer is wanted too. A picture shows the first part solved.
    fn wants_way(&self, part: Option<Part>) -> bool {
        let is_first = part != Some(Part::Two) || self.part == part;
        self.path || (self.picture.is_some() && is_first)
    }
}

/// One puzzle, with its own options.
trait Solver {
    const PUZZLE: Puzzle;
    type Parsed;
    type Solved;

    fn parse(bytes: &[u8]) -> Result<(Self::Parsed, Vec<Warning>), ParseError>;

    /// Gives one result or two. This is on the clock, so it formats nothing.
    fn solve(
        &self,
        parsed: &Self::Parsed,
        options: &Options,
        control: Control<'_>,
    ) -> Result<[Option<Self::Solved>; 2]>;

    /// A result as it is printed.
    fn answer(&self, parsed: &Self::Parsed, solved: &Self::Solved, options: &Options) -> Answer;

    /// A result as it is drawn.
    fn scene(
        &self,
        parsed: &Self::Parsed,
        solved: &Self::Solved,
        animated: bool,
        control: Control<'_>,
    ) -> Box<dyn Scene>;
}

/// One input, and what is wanted of it.
#[derive(Clone, Copy)]
struct Job<'a> {
    input: &'a Input,
    options: &'a Options,
    picture: Option<&'a Picture>,
    control: Control<'a>,
}

impl Job<'_> {
    /// Solves whichever puzzle the input is for.
    fn recognise(self) -> Result<Report> {
        match Puzzle::recognise(&self.input.bytes).map_err(|error| self.input.explain(&error))? {
            Puzzle::Chiton => self.run(&chiton::Chiton::default()),
            Puzzle::Amphipod => self.run(&amphipod::Amphipod::default()),
            Puzzle::Oxygen => self.run(&oxygen::Oxygen::default()),
            other => Err(anyhow!("{}: no command solves {other}", self.input.name)),
        }
    }

    fn run<S: Solver>(self, solver: &S) -> Result<Report> {
        let Self { input, options, control, .. } = self;
        let work = || {
            let (parsed, warnings) = S::parse(&input.bytes).map_err(|e| input.explain(&e))?;
            let solved = solver.solve(&parsed, options, control);
            anyhow::Ok((solved.map_err(|e| e.context(input.name.clone()))?, parsed, warnings))
        };
        let outcome = match options.repeat {
            Some(runs) => timing::repeat(runs, work).map(|(done, timing)| (done, Some(timing))),
            None => work().map(|done| (done, None)),
        };
        let ((solved, parsed, warnings), timing) =
            outcome.map_err(|error| self.advise(error, S::PUZZLE))?;

        let solved = solved.iter().flatten();
        let picture = self.picture.zip(solved.clone().next()).map(|(picture, first)| {
            picture.save(&*solver.scene(&parsed, first, picture.is_animated(), control))
        });
        Ok(Report {
            file: input.name.clone(),
            puzzle: S::PUZZLE.name(),
            results: solved.map(|solved| solver.answer(&parsed, solved, options)).collect(),
            timing,
            warnings,
            picture_failure: picture.and_then(Result::err),
        })
    }

    /// Adds the right command to the error if the input is for another puzzle.
    fn advise(self, error: anyhow::Error, wanted: Puzzle) -> anyhow::Error {
        match Puzzle::recognise(&self.input.bytes) {
            Ok(found) if found != wanted && parses_as(found, &self.input.bytes) => anyhow!(
                "{error:#}\nnote: this is more like {}; try `leastway {found}`",
                found.description(),
            ),
            _ => error,
        }
    }
}

fn parses_as(puzzle: Puzzle, bytes: &[u8]) -> bool {
    match puzzle {
        Puzzle::Chiton => chiton::Chiton::parse(bytes).is_ok(),
        Puzzle::Amphipod => amphipod::Amphipod::parse(bytes).is_ok(),
        _ => oxygen::Oxygen::parse(bytes).is_ok(),
    }
}

/// A search that reached the memory limit, with the option that raises it.
#[derive(Debug, thiserror::Error)]
#[error("{0}\n  = help: --max-memory raises the limit")]
struct OverLimit(Stopped);

/// The error for a search that its control ended.
fn stopped(cause: Stopped) -> anyhow::Error {
    match cause {
        Stopped::MemoryLimit { .. } => OverLimit(cause).into(),
        _ => cause.into(),
    }
}

/// Solves each file as the puzzle that it looks like.
pub fn run(options: &Options) -> Result<ExitCode> {
    batch::run(None, options, &|job| job.recognise())
}

/// Solves each file as the one puzzle.
fn run_as<S: Solver + Sync>(solver: &S, options: &Options) -> Result<ExitCode> {
    batch::run(Some(S::PUZZLE), options, &|job| job.run(solver))
}

/// Solves an input that is already in memory, and prints its report.
pub fn show(input: &Input, options: &Options) -> Result<()> {
    let job = Job { input, options, picture: None, control: options.resources.control() };
    job.recognise()?.print(options)
}

//! Takes one input through a [`Solver`]: parse, solve, time, draw, and gather a [`Report`].

use anyhow::{Result, anyhow};
use leastway::amphipod::Burrow;
use leastway::chiton::Grid;
use leastway::intcode::Program;
use leastway::{Control, ParseError, Puzzle, Stopped, Warning, oxygen};

use super::options::Options;
use super::report::{Answer, Report};
use crate::cli::input::Input;
use crate::cli::picture::{Picture, Scene};
use crate::cli::timing;

/// One puzzle, with its own options.
pub trait Solver {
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
pub struct Job<'a> {
    pub input: &'a Input,
    pub options: &'a Options,
    pub picture: Option<&'a Picture>,
    pub control: Control<'a>,
}

impl Job<'_> {
    pub fn run<S: Solver>(self, solver: &S) -> Result<Report> {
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
            file: input.path.clone(),
            puzzle: S::PUZZLE.name(),
            results: solved.map(|solved| solver.answer(&parsed, solved, options)).collect(),
            matched: None,
            timing,
            warnings,
            write_failure: picture.and_then(Result::err),
        })
    }

    /// Adds the right command to the error if the input is of another kind.
    fn advise(self, error: anyhow::Error, wanted: Puzzle) -> anyhow::Error {
        let bytes = &self.input.bytes;
        let advice = match Puzzle::recognise(bytes) {
            _ if error.is::<OverLimit>() || error.is::<Stopped>() => return error,
            Ok(found) if found != wanted && parses_as(found, bytes) => {
                let or_run =
                    if found == Puzzle::Oxygen { " or `leastway intcode run`" } else { "" };
                format!("this is more like {}; try `leastway {found}`{or_run}", found.description())
            }
            _ if wanted == Puzzle::Oxygen && error.is::<oxygen::Error>() => {
                "if this is another day's program, try `leastway intcode run`".to_owned()
            }
            _ => return error,
        };
        let message = format!("{error:#}");
        match advice.split('`').nth(1).is_some_and(|command| message.contains(command)) {
            true => error,
            false => anyhow!("{message}\nnote: {advice}"),
        }
    }
}

fn parses_as(puzzle: Puzzle, bytes: &[u8]) -> bool {
    match puzzle {
        Puzzle::Chiton => Grid::parse(bytes).is_ok(),
        Puzzle::Amphipod => Burrow::parse(bytes).is_ok(),
        Puzzle::Oxygen => Program::parse(bytes).is_ok(),
        _ => true,
    }
}

/// A search that reached the memory limit, with the option that raises it.
#[derive(Debug, thiserror::Error)]
#[error("{0}\n  = help: --max-memory raises the limit")]
pub struct OverLimit(Stopped);

/// The error for a search that its control ended.
pub fn stopped(cause: Stopped) -> anyhow::Error {
    match cause {
        Stopped::MemoryLimit { .. } => OverLimit(cause).into(),
        _ => cause.into(),
    }
}

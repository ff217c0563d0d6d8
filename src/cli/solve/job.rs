//! Takes one input through a [`Solver`]: parse, solve, time, draw, and gather a [`Report`].

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use leastway::amphipod::Burrow;
use leastway::{Control, ParseError, Progress, Puzzle, Stopped, Warning, oxygen};

use super::options::Options;
use super::report::{Answer, Facts, Report};
use crate::cli::input::{self, Input};
use crate::cli::picture::{Picture, Scene};
use crate::cli::timing;

/// One puzzle, with its own options.
pub trait Solver {
    const PUZZLE: Puzzle;
    type Parsed;
    type Solved;

    /// Refuses an input that parsing alone would take past the memory limit.
    fn admit(_: &[u8], _: &Options) -> Result<()> {
        Ok(())
    }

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

/// Hears the name of a job's stage, if that is not its search, and the work done and in all.
pub(super) type Watch<'a> = &'a (dyn Fn(Option<&str>, u64, Option<u64>) + Sync);

/// One input, and what is wanted of it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a Input,
    pub options: &'a Options,
    pub picture: Option<&'a Picture>,
    pub control: Control<'a>,
    pub(super) warnings: &'a Mutex<Vec<String>>,
    pub(super) watch: Watch<'a>,
}

impl<'a> Job<'a> {
    /// Shows how far a `stage` before or after the search has come.
    pub fn report(&self, stage: &str, done: u64, total: Option<u64>) {
        (self.watch)(Some(stage), done, total);
    }

    /// The same as an observer for the library.
    pub fn observer(self, stage: &'a str) -> impl Fn(Progress) -> ControlFlow<()> + Sync + 'a {
        move |progress| {
            self.report(stage, progress.done, progress.total);
            ControlFlow::Continue(())
        }
    }

    /// Warns about this input, on standard error and in its JSON, even if the job then fails. A
    /// warning that is repeated, as by timed runs, is given once.
    pub fn warn(&self, message: impl Display) {
        let message = format!("{}: {message}", self.input.name);
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if !warnings.contains(&message) {
            warnings.push(message);
        }
    }

    pub fn run<S: Solver>(self, solver: &S) -> Result<Report> {
        let Self { input, options, control, .. } = self;
        S::admit(&input.bytes, options).map_err(|error| error.context(input.name.clone()))?;
        let work = || {
            let (parsed, warnings) = S::parse(&input.bytes).map_err(|e| input.explain(&e))?;
            let solved = solver.solve(&parsed, options, control);
            // A skipped line may be why the search failed.
            let solved = solved.inspect_err(|_| warnings.iter().for_each(|line| self.warn(line)));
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
            facts: Facts::new(),
            timing,
            warnings,
            failure: picture.and_then(Result::err),
        })
    }

    /// Adds the right command to the error if the input may be of another kind.
    fn advise(self, error: anyhow::Error, wanted: Puzzle) -> anyhow::Error {
        let is_series = || matches!(Burrow::parse_series(&self.input.bytes), Ok(Some(_)));
        let advice = match self.input.other_command(wanted) {
            _ if error.is::<OverLimit>() || error.is::<Stopped>() => None,
            None if error.is::<oxygen::Error>() => {
                Some("if this is another day's program, try `leastway intcode run`".to_owned())
            }
            _ if wanted == Puzzle::Amphipod && is_series() => Some(
                "`leastway check PUZZLE GAME` judges a game that is drawn as diagrams".to_owned(),
            ),
            advice => advice,
        };
        input::with_advice(error, advice)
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

//! The options that every solving command takes.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use clap::{ValueEnum, ValueHint};

use crate::cli::array::ArrayFile;
use crate::cli::console;
use crate::cli::destination::Destination;
use crate::cli::input::STDIN;
use crate::cli::resources::Resources;

// A doc comment here would replace the summary in a command's help.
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

    #[arg(skip)]
    pub declared: Mutex<Declared>,
}

/// The outputs and further inputs that have been declared so far, each with its option.
#[derive(Debug, Default)]
pub struct Declared {
    inputs: Vec<(String, PathBuf)>,
    outputs: Vec<(String, Destination)>,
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
    /// The inputs to solve.
    pub fn inputs(&self) -> Vec<&Path> {
        let stdin = self.files.is_empty().then_some(Path::new(STDIN));
        self.files.iter().map(PathBuf::as_path).chain(stdin).collect()
    }

    /// Declares a further file that `option` reads, so that no output replaces it. This may come
    /// before or after the outputs, and during a job for a file that an input names.
    pub fn input(&self, option: &str, path: &Path) -> Result<()> {
        let mut declared = self.declared();
        if path == STDIN {
            let other = declared.inputs.iter().find(|(_, other)| other == STDIN);
            let main = self.inputs().contains(&path).then_some("the input");
            if let Some(other) = main.or(other.map(|(option, _)| &option[..])) {
                let message = format!("only one of {other} and {option} can be standard input");
                return Err(console::usage(message));
            }
        }
        declared.outputs.iter().try_for_each(|(_, output)| output.spare(path))?;
        // Timed runs declare the same file each time.
        if path == STDIN || declared.inputs.iter().all(|(_, other)| other != path) {
            declared.inputs.push((option.to_owned(), path.to_owned()));
        }
        Ok(())
    }

    /// Checks a file that `option` writes about the one input, against every input and output.
    pub fn destination(&mut self, option: &str, path: &Path) -> Result<Destination> {
        self.output(option, path)
    }

    /// The same during a job, for a file that the input calls for.
    pub fn output(&self, option: &str, path: &Path) -> Result<Destination> {
        if self.files.len() > 1 {
            return Err(console::usage(format!("{option} is for one input, not several")));
        }
        let destination = Destination::new(path, &self.inputs())?;
        if destination.is_stdout() && (self.json || self.stdout_is_taken()) {
            return Err(console::usage(format!("{option} cannot share standard output")));
        }
        let mut declared = self.declared();
        declared.inputs.iter().try_for_each(|(_, input)| destination.spare(input))?;
        if let Some((other, _)) = declared.outputs.iter().find(|it| it.1.is_same_as(&destination)) {
            let message = format!("{option} needs a file of its own, and {other} writes this one");
            return Err(console::usage(message));
        }
        declared.outputs.push((option.to_owned(), destination.clone()));
        Ok(destination)
    }

    /// Whether another output goes to standard output, in place of the report.
    pub fn stdout_is_taken(&self) -> bool {
        self.declared().outputs.iter().any(|(_, output)| output.is_stdout())
    }

    fn declared(&self) -> MutexGuard<'_, Declared> {
        self.declared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same for an array, if `option` was given.
    pub fn array(&mut self, option: &str, path: Option<&Path>) -> Result<Option<ArrayFile>> {
        path.map(|path| ArrayFile::new(path, self.destination(option, path)?)).transpose()
    }

    /// Answers each part that is wanted.
    pub fn each_part<T>(&self, mut solve: impl FnMut(Part) -> Result<T>) -> Result<[Option<T>; 2]> {
        let mut answer =
            |part| self.part.is_none_or(|only| only == part).then(|| solve(part)).transpose();
        Ok([answer(Part::One)?, answer(Part::Two)?])
    }

    /// Whether the way to this part's answer is wanted too. A picture shows the first part solved.
    pub fn wants_way(&self, part: Option<Part>) -> bool {
        let is_first = part != Some(Part::Two) || self.part == part;
        self.path || (self.picture.is_some() && is_first)
    }
}

//! The options that every solving command takes.

use std::num::NonZero;
use std::path::{Path, PathBuf};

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

    /// Whether another output goes to standard output, in place of the report.
    #[arg(skip)]
    pub stdout_is_taken: bool,

    /// The outputs that have been checked so far.
    #[arg(skip)]
    pub outputs: Vec<PathBuf>,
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
    /// Checks a file that `option` writes about the one input.
    pub fn destination(&mut self, option: &str, path: &Path) -> Result<Destination> {
        let input = match &self.files[..] {
            [] => Path::new(STDIN),
            [file] => file,
            _ => return Err(console::usage(format!("{option} is for one input, not several"))),
        };
        if self.outputs.iter().chain(&self.picture).any(|other| other == path) {
            return Err(console::usage(format!("{option} needs a file of its own")));
        }
        let destination = Destination::new(path, &[input])?;
        self.outputs.push(path.to_owned());
        if destination.is_stdout() {
            if self.stdout_is_taken || self.json {
                return Err(console::usage(format!("{option} cannot share standard output")));
            }
            self.stdout_is_taken = true;
        }
        Ok(destination)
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

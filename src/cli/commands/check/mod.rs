//! `leastway check`: judges an attempt at a puzzle, and says where it went wrong.

mod args;
mod burrow;
mod report;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

pub use self::args::Args;
use crate::cli::console;
use crate::cli::input::{Input, STDIN};

pub fn run(args: Args) -> Result<ExitCode> {
    if args.puzzle == Path::new(STDIN) && args.attempt == Path::new(STDIN) {
        return Err(console::usage("only one of the puzzle and the attempt can be standard input"));
    }
    let (puzzle, attempt) = (Input::read(&args.puzzle)?, Input::read(&args.attempt)?);
    burrow::run(&puzzle, &attempt, &args)
}

//! `leastway check`: judges an attempt at a puzzle, and says where it went wrong.

mod args;
mod burrow;
mod grid;
mod report;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use leastway::Puzzle;

pub use self::args::Args;
use crate::cli::console;
use crate::cli::input::{Input, STDIN};

pub fn run(args: Args) -> Result<ExitCode> {
    if args.puzzle == Path::new(STDIN) && args.attempt == Path::new(STDIN) {
        return Err(console::usage("only one of the puzzle and the attempt can be standard input"));
    }
    let (puzzle, attempt) = (Input::read(&args.puzzle)?, Input::read(&args.attempt)?);
    match Puzzle::recognise(&puzzle.bytes) {
        Ok(Puzzle::Chiton) => grid::run(&puzzle, &attempt, &args),
        Ok(Puzzle::Amphipod) if args.grid.is_used() => {
            Err(console::usage("--tiles, --from, --to, --xy and --picture are for a grid"))
        }
        _ if args.grid.is_used() => grid::run(&puzzle, &attempt, &args),
        _ => burrow::run(&puzzle, &attempt, &args),
    }
}

//! The command line: `commands/` has the commands, and the other modules are what they share.

mod array;
mod commands;
mod console;
mod control_groups;
mod destination;
mod game;
mod identity;
mod input;
mod output;
mod picture;
mod progress;
mod question;
mod resources;
mod solve;
mod timing;
mod usage;
mod values;
mod walk;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use commands::{
    amphipod, any, check, chiton, demo, generate, intcode, oxygen, play, raster, scale,
};
use input::NoInput;

const ABOUT: &str = "\
Exact, very fast answers to three Advent of Code puzzles: Chiton (2021 day 15), Amphipod (2021 day \
23) and Oxygen System (2019 day 15). Least-cost routes on any raster, too.

With no command, it recognises each file's puzzle from its content and solves it.";

const EXAMPLES: &str = "\
Examples:
  leastway demo                                see it work, with no input of your own
  leastway input.txt                           both parts of any of the three puzzles
  leastway input.txt --part 2                  one bare number
  leastway input.txt --path                    the route or the moves
  leastway input.txt --picture how.gif         the same, animated
  leastway *.txt --json --repeat 100           timings for a script
  leastway chiton input.txt --tiles 1000000    a million tiles each way
  leastway check input.txt attempt.txt         where your attempt lost
  leastway raster map.png --to 40,300 --path   a route on a map of your own

Exit status:
  0 for a result; 1 for bad input, a fault, a limit or an illegal move; 2 for wrong usage";

#[derive(Debug, Parser)]
#[command(version, about = ABOUT, after_help = EXAMPLES, max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: solve::Options,
}

// Only the command that is named builds its options.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Solve three built-in samples, with timings
    Demo(demo::Args),
    /// Find the route of least risk across a grid
    Chiton(chiton::Args),
    /// Find the least energy that sorts a burrow
    Amphipod(amphipod::Args),
    /// Explore a droid's maze, and fill it with oxygen
    Oxygen(oxygen::Args),
    /// Find least-cost routes on any array, picture, table or map
    Raster(Box<raster::Args>),
    /// Run or disassemble any Intcode program
    Intcode(intcode::Args),
    /// Play a burrow in the terminal
    Play(play::Args),
    /// Show where your own route or game went wrong
    Check(check::Args),
    /// Make a seeded input of any size
    Generate(generate::Args),
    /// Measure time and memory as a grid is tiled ever larger
    Scale(scale::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(leastway completions bash)\n  leastway completions fish > ~/.config/fish/completions/leastway.fish"
    )]
    Completions {
        /// The shell that will load it
        shell: Shell,
    },
}

/// Runs the command that the arguments name, and reports its failure.
pub fn main() -> ExitCode {
    // Freeing the parser would only delay the exit.
    let mut parser = ManuallyDrop::new(Cli::command());
    let matches = match parser.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => return console::fail(&usage::explain(error, Cli::command())),
    };
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        None => usage::check_files(&cli.options.files, Cli::command)
            .and_then(|()| any::run(&cli.options)),
        Some(Command::Demo(args)) => demo::run(args),
        Some(Command::Chiton(args)) => chiton::run(args),
        Some(Command::Amphipod(args)) => amphipod::run(args),
        Some(Command::Oxygen(args)) => oxygen::run(args),
        Some(Command::Raster(args)) => raster::run(*args),
        Some(Command::Intcode(args)) => intcode::run(args),
        Some(Command::Play(args)) => play::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Generate(args)) => generate::run(args),
        Some(Command::Scale(args)) => scale::run(args),
        Some(Command::Completions { shell }) => completions(shell),
    };
    match outcome {
        Ok(status) => status,
        Err(error) if error.is::<NoInput>() => {
            usage::print_help(Cli::command(), matches.subcommand_name())
        }
        Err(error) => console::fail(&error),
    }
}

fn completions(shell: Shell) -> Result<ExitCode> {
    // Into memory first, because the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "leastway", &mut script);
    output::print(&script)?;
    Ok(ExitCode::SUCCESS)
}

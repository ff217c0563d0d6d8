//! The command line: one module for each command, and the helpers that they share.

mod check;
mod console;
mod input;
mod intcode;
mod output;
mod play;
mod progress;
mod resources;
mod timing;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Debug, Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Run or disassemble any Intcode program
    Intcode(intcode::Args),
    /// Play a burrow in the terminal
    Play(play::Args),
    /// Judge a list of amphipod moves
    Check(check::Args),
}

/// Runs the command that the arguments name, and reports its failure.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Intcode(args) => intcode::run(args),
        Command::Play(args) => play::run(args),
        Command::Check(args) => check::run(args),
    };
    outcome.unwrap_or_else(|error| console::fail(&error))
}

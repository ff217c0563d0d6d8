//! `leastway intcode`: runs or lists any Intcode program.

mod args;
mod feed;
mod run;
mod trace;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use leastway::Puzzle;
use leastway::intcode::Program;

use crate::cli::input::Input;
use crate::cli::output;

const EXAMPLES: &str = "\
Examples:
  leastway intcode run day09.txt --input 1
  leastway intcode disassemble day09.txt";

const DISASSEMBLE_EXAMPLES: &str = "\
Examples:
  leastway intcode disassemble day09.txt
  leastway intcode disassemble day05.txt --raw   with the numbers of each instruction";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Run a program, and print its outputs as they come
    Run(args::Args),
    /// List a program as instructions and data
    #[command(after_help = DISASSEMBLE_EXAMPLES)]
    Disassemble {
        /// The program, or - for standard input
        file: PathBuf,
        /// Also show the raw words of each instruction
        #[arg(long)]
        raw: bool,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Run(args) => run::run(&args)?,
        Command::Disassemble { file, raw } => {
            let program =
                Input::read(&file)?.parse_as(Puzzle::Oxygen, Program::parse_with_warnings)?;
            let mut out = output::stdout();
            let listing = program.disassemble();
            if raw { write!(out, "{listing:#}") } else { write!(out, "{listing}") }?;
            out.flush()?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

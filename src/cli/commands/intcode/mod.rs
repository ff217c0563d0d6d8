//! `leastway intcode`: runs or lists any Intcode program.

mod feed;
mod run;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use leastway::intcode::Program;

use crate::cli::input::Input;
use crate::cli::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Run a program, and print its outputs as they come
    Run(run::Args),
    /// List a program as instructions and data
    Disassemble {
        /// The program, or - for standard input
        file: PathBuf,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Run(args) => run::run(&args)?,
        Command::Disassemble { file } => {
            let program = Input::read(&file)?.parse(Program::parse_with_warnings)?;
            let mut out = output::stdout();
            write!(out, "{}", program.disassemble())?;
            out.flush()?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

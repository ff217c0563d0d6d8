//! `leastway demo`: solves the three samples that are built into the binary, with timings.

use std::num::NonZero;
use std::process::ExitCode;

use anyhow::Result;

use super::any;
use crate::cli::input::Input;
use crate::cli::solve::{self, Options};
use crate::cli::{console, output};

const SAMPLES: [(&str, &[u8]); 3] = [
    ("inputs/chiton.txt", include_bytes!("../../../inputs/chiton.txt")),
    ("inputs/amphipod.txt", include_bytes!("../../../inputs/amphipod.txt")),
    ("inputs/oxygen.txt", include_bytes!("../../../inputs/oxygen.txt")),
];

const NEXT: &str = "
Each time covers parsing and both parts. Now try an input of your own:
  leastway FILE                    solve it
  leastway FILE --path             see how
  leastway FILE --picture how.gif  watch it
";

const EXAMPLES: &str = "\
Examples:
  leastway demo
  leastway demo --repeat 1000 --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Parse and solve each sample N times
    #[arg(long, value_name = "N", default_value = "100")]
    repeat: NonZero<u64>,

    /// Print one JSON object for each sample, on one line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if cfg!(debug_assertions) {
        console::note("this is a debug build; one made with --release is many times faster");
    }
    let options = Options { repeat: Some(args.repeat), json: args.json, ..Options::default() };
    for (name, bytes) in SAMPLES {
        solve::show(&Input::new(name, bytes), &options, &any::recognise)?;
    }
    if !args.json {
        output::print(NEXT.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

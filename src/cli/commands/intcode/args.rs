//! The options of `leastway intcode run`, and the machine that they describe.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use leastway::intcode::{Engine, Machine, Overflow, Program};

use crate::cli::values;

/// The most cells in one range of `--peek`.
const MAX_PEEK_CELLS: u64 = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  leastway intcode run day09.txt --input 1
  leastway intcode run day02.txt --set 1=12 --set 2=2 --peek 0
  leastway intcode run day25.txt --ascii
  leastway intcode run day05.txt --input 5 --trace steps.tsv --peek 220-230";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The program, or - for standard input
    pub file: PathBuf,

    /// The program's inputs, such as 1,2 [default: read standard input as the program asks]
    #[arg(long, value_name = "NUMBERS", allow_hyphen_values = true, value_parser = numbers)]
    pub input: Vec<Numbers>,

    /// Change a cell before the run; may be repeated
    #[arg(long, value_name = "ADDRESS=VALUE", value_parser = assignment)]
    set: Vec<(u64, i64)>,

    /// Show cells after the run, such as 0 or 10-19; may be repeated
    #[arg(long, value_name = "ADDRESSES", value_delimiter = ',', value_parser = cells)]
    pub peek: Vec<RangeInclusive<u64>>,

    /// Write a line for each instruction to this file, or - for standard output
    ///
    /// The columns, between tabs, are the step, the address, the base, the raw words, their
    /// reading, the values read, and the effect.
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,

    /// Read standard input as bytes, and write outputs from 0 to 255 as bytes
    #[arg(long)]
    pub ascii: bool,

    /// Fail if the program needs more than N instructions
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,

    /// Fail if the program needs more memory than this
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Machine::DEFAULT_MEMORY_LIMIT))]
    pub max_memory: ByteSize,

    /// What to do when a result does not fit 64 bits
    #[arg(long, value_name = "MODE", value_enum, default_value_t)]
    pub overflow: OnOverflow,

    /// How to run the program; the results are the same
    #[arg(long, default_value = "traces", value_parser = values::one_of(Engine::ALL, Engine::name))]
    engine: Engine,

    /// Print one JSON object at the end
    #[arg(long)]
    pub json: bool,

    /// Then parse and run N more times from memory, on the same inputs, and report the timing
    #[arg(long, value_name = "N")]
    pub repeat: Option<NonZero<u64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OnOverflow {
    /// Stop with an error
    #[default]
    Error,
    /// Wrap in silence
    Wrap,
    /// Wrap, and warn the first time
    Warn,
}

#[derive(Clone, Debug)]
pub struct Numbers(Vec<i64>);

fn numbers(text: &str) -> Result<Numbers, &'static str> {
    let tokens = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|t| !t.is_empty());
    let numbers = tokens.map(str::parse).collect::<Result<_, _>>();
    numbers.map(Numbers).or(Err("expected numbers that fit 64 bits between commas, such as 1,-2"))
}

fn assignment(text: &str) -> Result<(u64, i64), &'static str> {
    let parts = text.split_once('=');
    parts
        .and_then(|(address, value)| address.trim().parse().ok().zip(value.trim().parse().ok()))
        .ok_or("expected ADDRESS=VALUE with an address from 0, such as 1=12")
}

fn cells(text: &str) -> Result<RangeInclusive<u64>, String> {
    let split = |mark| text.split_once(mark).map(|ends| (ends, u64::from(mark == "..")));
    let ((first, end), past) =
        ["..=", "..", "-"].into_iter().find_map(split).unwrap_or(((text, text), 0));
    let number = |text: &str| text.trim().parse::<u64>().ok();
    match (number(first), number(end).and_then(|end| end.checked_sub(past))) {
        (Some(first), Some(last)) if first <= last && last - first < MAX_PEEK_CELLS => {
            Ok(first..=last)
        }
        (Some(first), Some(last)) if first <= last => {
            Err(format!("a range has at most {MAX_PEEK_CELLS} cells"))
        }
        _ => Err("expected an address from 0, or a rising range such as 10-19".to_owned()),
    }
}

impl Args {
    /// A machine with the inputs of `--input` queued, and then `more`.
    pub fn machine(&self, program: &Program, more: &[i64]) -> Result<Machine> {
        let overflow = match self.overflow {
            OnOverflow::Warn | OnOverflow::Wrap => Overflow::Wrap,
            OnOverflow::Error => Overflow::Error,
        };
        let limit = self.max_memory.as_u64();
        let mut machine =
            Machine::try_new(program)?.overflow(overflow).memory_limit(limit).engine(self.engine);
        for &(address, value) in &self.set {
            machine.write(address, value).with_context(|| format!("cannot set cell {address}"))?;
        }
        machine.extend(self.input.iter().flat_map(|numbers| &numbers.0).chain(more).copied());
        Ok(machine)
    }
}

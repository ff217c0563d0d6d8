//! `leastway intcode run`: connects a machine to standard input and output.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;
use leastway::Stopped;
use leastway::intcode::{Engine, Event, Fault, FaultKind, Machine, Overflow, Program};

use super::feed::Feed;
use crate::cli::input::Input;
use crate::cli::output::{self, Stdout};
use crate::cli::timing::{self, MAX_REPEAT, Timing};
use crate::cli::{console, values};

/// Outputs are flushed after this many steps, which is a few milliseconds.
const STEPS_PER_FLUSH: u64 = 1 << 22;
/// The most outputs that `--json` keeps, and the most inputs that `--repeat` keeps.
const MAX_KEPT_VALUES: usize = 1 << 26;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The program, or - for standard input
    file: PathBuf,

    /// The program's inputs, such as 1,2 [default: read standard input as the program asks]
    #[arg(long, value_name = "NUMBERS", allow_hyphen_values = true, value_parser = numbers)]
    input: Vec<Numbers>,

    /// Change a cell before the run; may be repeated
    #[arg(long, value_name = "ADDRESS=VALUE", value_parser = assignment)]
    set: Vec<(u64, i64)>,

    /// Show a cell after the run; may be repeated
    #[arg(long, value_name = "ADDRESS", value_delimiter = ',')]
    peek: Vec<u64>,

    /// Read standard input as bytes, and write outputs from 0 to 255 as bytes
    #[arg(long)]
    ascii: bool,

    /// Fail if the program needs more than N instructions
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,

    /// Fail if the program needs more memory than this
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Machine::DEFAULT_MEMORY_LIMIT))]
    max_memory: ByteSize,

    /// What to do when a result does not fit 64 bits
    #[arg(long, value_name = "MODE", value_enum, default_value_t)]
    overflow: OnOverflow,

    /// How to run the program; the results are the same
    #[arg(long, default_value = "traces", value_parser = values::one_of(Engine::ALL, Engine::name))]
    engine: Engine,

    /// Print one JSON object at the end
    #[arg(long)]
    json: bool,

    /// Then parse and run N more times from memory, on the same inputs, and report the timing
    #[arg(long, value_name = "N")]
    repeat: Option<NonZero<u64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum OnOverflow {
    /// Wrap, and warn the first time
    #[default]
    Warn,
    /// Wrap in silence
    Wrap,
    /// Stop with an error
    Error,
}

#[derive(Clone, Debug)]
struct Numbers(Vec<i64>);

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

#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
enum End {
    Halted,
    NeedsInput,
}

#[derive(Debug, serde::Serialize)]
struct Report {
    outputs: Vec<i64>,
    end: End,
    peek: Vec<i64>,
    steps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<Timing>,
}

pub fn run(args: &Args) -> Result<()> {
    // Found now, and not after a run that may be long.
    if let Some(runs) = args.repeat {
        ensure!(runs.get() <= MAX_REPEAT, "--repeat {runs} is past the limit of {MAX_REPEAT} runs");
    }
    let file = Input::read(&args.file)?;
    let machine = args.machine(&file.parse(Program::parse_with_warnings)?, &[]);
    let mut session = Session::new(args, &file.name, machine.with_context(|| file.name.clone())?);
    let end = session.converse();
    // What the program wrote before a fault is still its output.
    session.flush()?;
    let end = end?;
    if let End::NeedsInput = end {
        let address = session.machine.address();
        console::note(format_args!("no more inputs: the program is waiting at address {address}"));
    }
    let timing = args.repeat.map(|runs| timing::repeat(runs, || args.replay(&file, &session.read)));
    session.finish(end, timing.transpose()?.map(|(_, timing)| timing))
}

impl Args {
    /// A machine with the inputs of `--input` queued, and then `more`.
    fn machine(&self, program: &Program, more: &[i64]) -> Result<Machine> {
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

    /// Parses and runs again, up to the end that the first run came to, and gives the last output.
    fn replay(&self, file: &Input, inputs: &[i64]) -> Result<Option<i64>> {
        let mut machine = self.machine(&Program::parse(&file.bytes)?, inputs)?;
        let mut last = None;
        while let Event::Output(value) = machine.run()? {
            last = Some(value);
        }
        Ok(last)
    }
}

/// The one run that reads and prints.
struct Session<'a> {
    args: &'a Args,
    name: &'a str,
    machine: Machine,
    out: Stdout,
    /// The outputs, for `--json`.
    written: Vec<i64>,
    /// What came from standard input, for `--repeat`.
    read: Vec<i64>,
    is_mid_line: bool,
    owes_warning: bool,
}

impl<'a> Session<'a> {
    fn new(args: &'a Args, name: &'a str, machine: Machine) -> Self {
        let (out, written, read) = (output::stdout(), Vec::new(), Vec::new());
        let owes_warning = args.overflow == OnOverflow::Warn;
        Self { args, name, machine, out, written, read, is_mid_line: false, owes_warning }
    }

    fn converse(&mut self) -> Result<End> {
        let mut feed = self.args.input.is_empty().then(Feed::new);
        let limit = self.args.max_steps.unwrap_or(u64::MAX);
        self.machine.set_budget(limit.min(STEPS_PER_FLUSH));
        loop {
            match self.machine.run().map_err(|fault| self.explain(fault))? {
                Event::Output(value) => self.put(value)?,
                Event::Halted => return Ok(End::Halted),
                Event::NeedsInput => {
                    let Some(value) = feed.as_mut().map_or(Ok(None), |feed| self.get(feed))? else {
                        return Ok(End::NeedsInput);
                    };
                    self.machine.input(value);
                }
                Event::OutOfSteps if self.machine.steps() == limit => bail!(
                    "{}: at address {}: the program has used its {limit} steps\n \
                     = help: --max-steps raises the limit",
                    self.name,
                    self.machine.address()
                ),
                Event::OutOfSteps => {
                    self.flush()?;
                    self.machine.set_budget((limit - self.machine.steps()).min(STEPS_PER_FLUSH));
                }
            }
        }
    }

    fn get(&mut self, feed: &mut Feed) -> Result<Option<i64>> {
        let value = match self.args.ascii {
            true => feed.byte(|| self.flush())?,
            false => feed.number(|| self.flush())?,
        };
        if let Some(value) = value.filter(|_| self.args.repeat.is_some()) {
            keep(&mut self.read, value, "inputs", "--repeat")?;
        }
        Ok(value)
    }

    fn put(&mut self, value: i64) -> Result<()> {
        match u8::try_from(value) {
            _ if self.args.json => keep(&mut self.written, value, "outputs", "--json"),
            Ok(byte) if self.args.ascii => {
                self.is_mid_line = byte != b'\n';
                Ok(self.out.write_all(&[byte])?)
            }
            _ => self.put_line(format_args!("{value}")),
        }
    }

    fn put_line(&mut self, text: std::fmt::Arguments<'_>) -> Result<()> {
        let break_first = if std::mem::take(&mut self.is_mid_line) { "\n" } else { "" };
        Ok(writeln!(self.out, "{break_first}{text}")?)
    }

    /// Shows all that has happened so far.
    fn flush(&mut self) -> Result<()> {
        self.out.flush()?;
        if let Some(address) = self.machine.first_overflow().filter(|_| self.owes_warning) {
            self.owes_warning = false;
            console::warn(format_args!(
                "{}: at address {address}: a result does not fit 64 bits, and was wrapped \
                 (--overflow error stops instead, and --overflow wrap is silent)",
                self.name
            ));
        }
        Ok(())
    }

    fn explain(&self, fault: Fault) -> anyhow::Error {
        let help = match fault.kind {
            FaultKind::Overflow => "--overflow wrap lets it wrap",
            FaultKind::Memory(Stopped::MemoryLimit { .. }) => "--max-memory raises the limit",
            FaultKind::Memory(_) => "free some memory, or check the program's inputs",
            _ => {
                "check that the program is whole and has the inputs that it expects; \
                  `leastway intcode disassemble` lists it"
            }
        };
        anyhow!("{}: {fault}\n = help: {help}", self.name)
    }

    fn finish(mut self, end: End, timing: Option<Timing>) -> Result<()> {
        let peek: Vec<_> = self.args.peek.iter().map(|&cell| self.machine.read(cell)).collect();
        let steps = self.machine.steps();
        if self.args.json {
            let report = Report { outputs: self.written, end, peek, steps, timing };
            output::json_line(&mut self.out, &report)?;
            return Ok(self.out.flush()?);
        }
        for (address, value) in self.args.peek.iter().zip(peek) {
            self.put_line(format_args!("[{address}] = {value}"))?;
        }
        self.out.flush()?;
        if let Some(timing) = timing {
            console::note(format_args!("{steps} steps, {timing}"));
        }
        Ok(())
    }
}

fn keep(values: &mut Vec<i64>, value: i64, what: &str, option: &str) -> Result<()> {
    ensure!(
        values.len() < MAX_KEPT_VALUES && values.try_reserve(1).is_ok(),
        "{option} can keep no more than {} {what}; without it there is no limit",
        values.len()
    );
    values.push(value);
    Ok(())
}

//! `leastway intcode run`: connects a machine to standard input and output.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use leastway::intcode::{Event, Fault, FaultKind, Machine, Program};
use leastway::{Puzzle, Stopped};

use super::args::{Args, OnOverflow};
use super::feed::Feed;
use super::trace::{self, Trace};
use crate::cli::console;
use crate::cli::destination::Destination;
use crate::cli::input::Input;
use crate::cli::output::{self, Stdout};
use crate::cli::resources::admit_program;
use crate::cli::timing::{self, Timing};

/// Outputs are flushed after this many steps, which is too short a time to notice.
const STEPS_PER_FLUSH: u64 = 1 << 22;
/// The same while each step writes a line.
const TRACED_STEPS_PER_FLUSH: u64 = 1 << 14;
/// The most outputs that `--json` keeps, and the most inputs that `--repeat` keeps.
const MAX_KEPT_VALUES: usize = 1 << 26;

#[derive(Clone, Copy, Debug)]
enum End {
    Halted,
    NeedsInput,
    MaxSteps,
    Fault(Fault),
}

#[derive(Debug, serde::Serialize)]
struct Report {
    outputs: Vec<i64>,
    end: &'static str,
    peek: Vec<i64>,
    steps: u64,
    address: u64,
    base: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<Timing>,
}

pub fn run(args: &Args) -> Result<()> {
    // Found now, and not after a run that may be long.
    args.repeat.map(timing::check_runs).transpose()?;
    let trace =
        args.trace.as_ref().map(|path| Destination::new(path, &[&args.file])).transpose()?;
    let shows_outputs = !trace.as_ref().is_some_and(Destination::is_stdout);
    if args.json && !shows_outputs {
        return Err(console::usage("--json and --trace cannot both have standard output"));
    }
    let file = Input::read(&args.file)?;
    admit_program(&file.bytes, args.max_memory).with_context(|| file.name.clone())?;
    let machine = args.machine(&file.parse_as(Puzzle::Oxygen, Program::parse_with_warnings)?, &[]);
    let mut session = Session {
        args,
        file: &file,
        machine: machine.with_context(|| file.name.clone())?,
        out: output::stdout(),
        trace: trace.as_ref().map(Trace::open).transpose()?,
        written: Vec::new(),
        read: Vec::new(),
        shows_outputs,
        has_output: false,
        is_mid_line: false,
        owes_warning: args.overflow == OnOverflow::Warn,
    };
    let end = session.converse();
    // What the program did before an error is still its output and its trace.
    let flushed = session.flush();
    session.trace.as_deref().map(Trace::finish).transpose()?;
    let end = end?;
    let failure = session.explain(end);
    match flushed.and_then(|()| session.finish(end)) {
        Err(error) if !console::is_closed_pipe(&error) => Err(error),
        // A closed pipe must not hide a fault.
        _ => failure.map_or(Ok(()), Err),
    }
}

/// Parses and runs again, up to the end that the first run came to, and gives the last output.
fn replay(args: &Args, file: &Input, inputs: &[i64]) -> Result<Option<i64>> {
    let mut machine = args.machine(&Program::parse(&file.bytes)?, inputs)?;
    let mut last = None;
    while let Event::Output(value) = machine.run()? {
        last = Some(value);
    }
    Ok(last)
}

/// The one run that reads and prints.
struct Session<'a> {
    args: &'a Args,
    file: &'a Input,
    machine: Machine,
    out: Stdout,
    trace: Option<Arc<Trace>>,
    /// The outputs, for `--json`.
    written: Vec<i64>,
    /// What came from standard input, for `--repeat`.
    read: Vec<i64>,
    /// A trace on standard output has it to itself.
    shows_outputs: bool,
    has_output: bool,
    is_mid_line: bool,
    owes_warning: bool,
}

impl Session<'_> {
    fn converse(&mut self) -> Result<End> {
        let mut feed = self.args.input.is_empty().then(Feed::new);
        let limit = self.args.max_steps.unwrap_or(u64::MAX);
        let stretch = if self.trace.is_some() { TRACED_STEPS_PER_FLUSH } else { STEPS_PER_FLUSH };
        self.machine.set_budget(limit.min(stretch));
        loop {
            let outcome = match &self.trace {
                None => self.machine.run(),
                Some(trace) => trace.run(&mut self.machine)?,
            };
            match outcome {
                Err(fault) => return Ok(End::Fault(fault)),
                Ok(Event::Output(value)) => self.put(value)?,
                Ok(Event::Halted) => return Ok(End::Halted),
                Ok(Event::NeedsInput) => {
                    let Some(value) = feed.as_mut().map_or(Ok(None), |feed| self.get(feed))? else {
                        return Ok(End::NeedsInput);
                    };
                    self.machine.input(value);
                }
                Ok(Event::OutOfSteps) if self.machine.steps() == limit => return Ok(End::MaxSteps),
                Ok(Event::OutOfSteps) => {
                    self.flush()?;
                    self.machine.set_budget((limit - self.machine.steps()).min(stretch));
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
        self.has_output = true;
        match u8::try_from(value) {
            _ if !self.shows_outputs => Ok(()),
            _ if self.args.json => keep(&mut self.written, value, "outputs", "--json"),
            Ok(byte) if self.args.ascii => {
                self.is_mid_line = byte != b'\n';
                self.print(|out| out.write_all(&[byte]))
            }
            _ => self.put_line(format_args!("{value}")),
        }
    }

    fn put_line(&mut self, text: std::fmt::Arguments<'_>) -> Result<()> {
        let break_first = if std::mem::take(&mut self.is_mid_line) { "\n" } else { "" };
        self.print(|out| writeln!(out, "{break_first}{text}"))
    }

    /// A closed pipe ends the run, unless its trace is still wanted.
    fn print(&mut self, write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(anyhow::Error::from).or_else(|error| {
            let is_wanted = self.trace.as_deref().is_some_and(Trace::is_wanted);
            if is_wanted && console::is_closed_pipe(&error) { Ok(()) } else { Err(error) }
        })
    }

    /// Shows all that has happened so far.
    fn flush(&mut self) -> Result<()> {
        self.print(Stdout::flush)?;
        self.trace.as_deref().map(Trace::flush).transpose()?;
        if let Some(address) = self.machine.first_overflow().filter(|_| self.owes_warning) {
            self.owes_warning = false;
            console::warn(format_args!(
                "{}: at address {address}: a result does not fit 64 bits, and was wrapped \
                 (--overflow error stops instead, and --overflow wrap is silent)",
                self.file.name
            ));
        }
        Ok(())
    }

    /// The error for an end that is a failure, with where the machine stands.
    fn explain(&self, end: End) -> Option<anyhow::Error> {
        let (address, steps) = (self.machine.address(), self.machine.steps());
        let (cause, help) = match end {
            End::Halted | End::NeedsInput => return None,
            End::MaxSteps => {
                (format!("the program has used its {steps} steps"), "--max-steps raises the limit")
            }
            End::Fault(Fault { kind, .. }) => (kind.to_string(), advice(kind)),
        };
        let (name, base, next) = (&self.file.name, self.machine.base(), self.machine.instruction());
        let words = trace::commas(next.words());
        Some(anyhow!(
            "{name}: at address {address}: {cause}\n \
             = instruction: {words} ({next})\n \
             = base: {base}\n \
             = steps so far: {steps}\n \
             = help: {help}"
        ))
    }

    fn finish(mut self, end: End) -> Result<()> {
        let args = self.args;
        let cells = args.peek.iter().cloned().flatten();
        let mut report = Report {
            outputs: std::mem::take(&mut self.written),
            end: match end {
                End::Halted => "halted",
                End::NeedsInput => "needs-input",
                End::MaxSteps => "max-steps",
                End::Fault(_) => "fault",
            },
            peek: cells.clone().map(|cell| self.machine.read(cell)).collect(),
            steps: self.machine.steps(),
            address: self.machine.address(),
            base: self.machine.base(),
            timing: None,
        };
        for (address, value) in cells.zip(&report.peek).filter(|_| !args.json) {
            match format_args!("[{address}] = {value}") {
                line if self.shows_outputs => self.put_line(line)?,
                line => console::note(line),
            }
        }
        self.out.flush()?;
        match end {
            End::NeedsInput => console::note(format_args!(
                "no more inputs: the program is waiting at address {}",
                report.address
            )),
            End::Halted if !self.has_output && args.peek.is_empty() && !args.json => console::note(
                "the program halted with no output; --peek 0 shows cell 0, where day 2 leaves its answer",
            ),
            _ => {}
        }
        // Each timed run has a machine of its own, and the limit is for one.
        drop(self.machine);
        if let Some(runs) = args.repeat.filter(|_| matches!(end, End::Halted | End::NeedsInput)) {
            report.timing = Some(timing::repeat(runs, || replay(args, self.file, &self.read))?.1);
        }
        if args.json {
            output::json_line(&mut self.out, &report)?;
        } else if let Some(timing) = report.timing {
            console::note(format_args!("{} steps, {timing}", report.steps));
        }
        Ok(self.out.flush()?)
    }
}

fn advice(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Overflow => "if the program wraps on purpose, add --overflow wrap",
        FaultKind::Memory(Stopped::MemoryLimit { .. }) => "--max-memory raises the limit",
        FaultKind::Memory(_) => "free some memory, or check the program's inputs",
        _ => {
            "check that the program is whole and has the inputs that it expects; --trace shows how \
             it came here"
        }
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

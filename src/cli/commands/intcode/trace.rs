//! `--trace`: runs one instruction at a time, and writes a line for each.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use leastway::intcode::{Event, Fault, Machine};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::console;
use crate::cli::destination::{Destination, Draft};

/// How long a signal may go unnoticed while the program waits for input.
const SIGNAL_DELAY: Duration = Duration::from_millis(20);

/// A trace that is being written. Ctrl-C puts its file in place, and then ends the process.
#[derive(Debug)]
pub struct Trace {
    /// `None` once it is finished, or its reader has gone. It is locked for whole lines.
    draft: Mutex<Option<Draft>>,
    is_stdout: bool,
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

impl Trace {
    pub fn open(destination: &Destination) -> Result<Arc<Self>> {
        let (draft, is_stdout) = (Some(destination.open()?).into(), destination.is_stdout());
        let trace = Arc::new(Self { draft, is_stdout, signal: Arc::default() });
        // A stream already has what was written, and saving it might wait on its reader for ever.
        if destination.is_file() {
            for signal in [SIGINT, SIGTERM] {
                signal_hook::flag::register_usize(signal, trace.signal.clone(), signal as usize)?;
            }
            // The main thread cannot look while it waits on standard input or output.
            let watched = Arc::clone(&trace);
            thread::Builder::new().spawn(move || {
                while watched.signal.load(Relaxed) == 0 {
                    thread::sleep(SIGNAL_DELAY);
                }
                drop(watched.lock());
            })?;
        }
        Ok(trace)
    }

    /// Like [`Machine::run`].
    pub fn run(&self, machine: &mut Machine) -> io::Result<Result<Event, Fault>> {
        let mut draft = self.lock();
        while let Some(out) = &mut *draft {
            let (outcome, written) = step(machine, out);
            self.check(written, &mut draft)?;
            if let Some(outcome) = outcome.transpose() {
                return Ok(outcome);
            }
        }
        drop(draft);
        Ok(machine.run())
    }

    pub fn flush(&self) -> io::Result<()> {
        let mut draft = self.lock();
        let flushed = draft.as_mut().map_or(Ok(()), Draft::flush);
        self.check(flushed, &mut draft)
    }

    pub fn finish(&self) -> Result<()> {
        self.lock().take().map_or(Ok(()), Draft::finish)
    }

    /// Whether the run is still wanted for this, when nobody reads standard output.
    pub fn is_wanted(&self) -> bool {
        !self.is_stdout && self.lock().is_some()
    }

    /// A pipe of its own that closes ends the trace, and leaves the run to its other reader.
    fn check(&self, written: io::Result<()>, draft: &mut Option<Draft>) -> io::Result<()> {
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !self.is_stdout => {
                *draft = None;
                Ok(())
            }
            written => written,
        }
    }

    /// After a signal, the first thread to come here saves the file and ends the process.
    fn lock(&self) -> MutexGuard<'_, Option<Draft>> {
        let mut draft = self.draft.lock().unwrap_or_else(PoisonError::into_inner);
        if let signal @ 1.. = self.signal.load(Relaxed) {
            if let Some(Err(error)) = draft.take().map(Draft::finish) {
                console::fail(&error);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        draft
    }
}

/// Like [`Machine::step`]. The columns are the step, the address, the base, the words, their
/// reading, the values read, and the effect.
fn step(
    machine: &mut Machine,
    out: &mut impl Write,
) -> (Result<Option<Event>, Fault>, io::Result<()>) {
    let (step, address, base) = (machine.steps() + 1, machine.address(), machine.base());
    let instruction = machine.instruction();
    let outcome = machine.step();
    if let Ok(Some(Event::NeedsInput | Event::OutOfSteps)) = outcome {
        return (outcome, Ok(()));
    }
    let (words, reads) = (commas(instruction.words()), commas(instruction.reads()));
    let has_jumped = machine.address() != address + instruction.words().len() as u64;
    let effect = fmt::from_fn(|f| match (outcome, instruction.destination()) {
        (Err(fault), _) => write!(f, "fault: {}", fault.kind),
        (Ok(Some(Event::Output(value))), _) => write!(f, "output {value}"),
        (Ok(None), Some(cell)) => write!(f, "[{cell}] = {}", machine.read(cell)),
        (Ok(None), _) if machine.base() != base => write!(f, "base = {}", machine.base()),
        (Ok(None), _) if has_jumped => write!(f, "jump to {}", machine.address()),
        _ => Ok(()),
    });
    (outcome, writeln!(out, "{step}\t{address}\t{base}\t{words}\t{instruction}\t{reads}\t{effect}"))
}

/// Numbers with commas between them.
pub fn commas(numbers: &[i64]) -> impl Display {
    fmt::from_fn(move |f| {
        let mut numbers = numbers.iter().enumerate();
        numbers.try_for_each(|(at, number)| write!(f, "{}{number}", if at == 0 { "" } else { "," }))
    })
}

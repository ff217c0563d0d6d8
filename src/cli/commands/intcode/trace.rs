//! `--trace`: runs one instruction at a time, and writes a line for each.

use std::fmt::{self, Display};
use std::io::{self, Write};

use leastway::intcode::{Event, Fault, Machine};

/// Like [`Machine::run`]. The columns are the step, the address, the base, the words, their
/// reading, the values read, and the effect.
pub fn run(machine: &mut Machine, out: &mut impl Write) -> io::Result<Result<Event, Fault>> {
    loop {
        let (step, address, base) = (machine.steps() + 1, machine.address(), machine.base());
        let instruction = machine.instruction();
        let outcome = machine.step();
        if let Ok(Some(pause @ (Event::NeedsInput | Event::OutOfSteps))) = outcome {
            return Ok(Ok(pause));
        }
        let (words, reads) = (commas(instruction.words()), commas(instruction.reads()));
        write!(out, "{step}\t{address}\t{base}\t{words}\t{instruction}\t{reads}\t")?;
        let has_jumped = machine.address() != address + instruction.words().len() as u64;
        match (outcome, instruction.destination()) {
            (Err(fault), _) => writeln!(out, "fault: {}", fault.kind),
            (Ok(Some(Event::Output(value))), _) => writeln!(out, "output {value}"),
            (Ok(None), Some(cell)) => writeln!(out, "[{cell}] = {}", machine.read(cell)),
            (Ok(None), _) if machine.base() != base => writeln!(out, "base = {}", machine.base()),
            (Ok(None), _) if has_jumped => writeln!(out, "jump to {}", machine.address()),
            _ => writeln!(out),
        }?;
        if let Some(outcome) = outcome.transpose() {
            return Ok(outcome);
        }
    }
}

/// Numbers with commas between them.
pub fn commas(numbers: &[i64]) -> impl Display {
    fmt::from_fn(move |f| {
        let mut numbers = numbers.iter().enumerate();
        numbers.try_for_each(|(at, number)| write!(f, "{}{number}", if at == 0 { "" } else { "," }))
    })
}

//! The plain tier: decodes and runs one instruction at a time.
//!
//! This is the definition of Intcode here, and the only place that raises a fault. An instruction
//! that faults has no effect.

use std::collections::VecDeque;

use super::decode::{Decoded, Mode, Opcode};
use super::memory::Memory;
use super::{Fault, FaultKind};

/// Why [`Machine::run`](super::Machine::run) returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// The program wrote this value.
    Output(i64),
    /// The program wants a value, and none is queued. Give it one with [`Machine::input`](super::Machine::input).
    NeedsInput,
    /// The program has ended. Running it again changes nothing.
    Halted,
    /// The program has used the steps that [`Machine::set_budget`](super::Machine::set_budget) gave it.
    OutOfSteps,
}

/// What becomes of a sum or a product that does not fit 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overflow {
    /// It is a fault.
    #[default]
    Error,
    /// It wraps, and [`Machine::first_overflow`](super::Machine::first_overflow) tells where that first happened.
    Wrap,
}

/// Everything that a program can observe, and the limits that it runs under.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) memory: Memory,
    /// The address of the next instruction. It is at most a few past `i64::MAX`.
    pub(super) address: u64,
    pub(super) base: i64,
    pub(super) steps: u64,
    pub(super) step_limit: u64,
    pub(super) inputs: Inputs,
    pub(super) overflow: Overflow,
    pub(super) first_overflow: Option<u64>,
    /// The [`wrap_bit`] of each instruction that has wrapped. Traces do not check those.
    pub(super) wrap_bits: u128,
}

/// Sums and products are four cells long, so few of them share a bit.
pub(super) fn wrap_bit(address: u64) -> u128 {
    1 << (address / 4 % 128)
}

/// A queue with a short way through for one value at a time, as dialogues have.
#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    first: Option<i64>,
    rest: VecDeque<i64>,
}

impl Inputs {
    #[inline(always)]
    pub(super) fn push(&mut self, value: i64) {
        match self.first {
            None => self.first = Some(value),
            Some(_) => self.rest.push_back(value),
        }
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<i64> {
        self.first
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.first = self.rest.pop_front();
    }
}

/// A parameter's mode, and its word.
type Parameter = (Mode, i64);

/// How a step ended.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stepped {
    /// On to the instruction that follows.
    Onward,
    Jumped,
    Paused(Event),
}

impl Stepped {
    pub(super) fn event(self) -> Option<Event> {
        match self {
            Self::Onward | Self::Jumped => None,
            Self::Paused(event) => Some(event),
        }
    }
}

impl State {
    pub(super) fn new(memory: Memory) -> Self {
        Self {
            memory,
            address: 0,
            base: 0,
            steps: 0,
            step_limit: u64::MAX,
            inputs: Inputs::default(),
            overflow: Overflow::Error,
            first_overflow: None,
            wrap_bits: 0,
        }
    }

    /// Steps up to and including the next jump that is taken, or to a pause.
    pub(super) fn step_to_jump(&mut self) -> Result<Option<Event>, Fault> {
        self.step_until(false)
    }

    /// Steps up to and including the next jump backwards, which every loop has, or to a pause.
    pub(super) fn step_to_loop(&mut self) -> Result<Option<Event>, Fault> {
        self.step_until(true)
    }

    #[inline(never)]
    fn step_until(&mut self, only_backwards: bool) -> Result<Option<Event>, Fault> {
        loop {
            let from = self.address;
            match self.step()? {
                Stepped::Onward => {}
                Stepped::Jumped if only_backwards && self.address > from => {}
                stepped => return Ok(stepped.event()),
            }
        }
    }

    /// Steps once, for a caller that has more to do than to step.
    #[inline(never)]
    pub(super) fn step_once(&mut self) -> Result<Stepped, Fault> {
        self.step()
    }

    #[inline(always)]
    fn step(&mut self) -> Result<Stepped, Fault> {
        let address = self.address;
        self.execute().map_err(|kind| Fault { address, kind })
    }

    #[inline(always)]
    fn execute(&mut self) -> Result<Stepped, FaultKind> {
        let words = self.memory.read_four(self.address);
        let instruction = Decoded::new(words[0])?;
        let opcode = instruction.opcode;
        if self.steps >= self.step_limit && !self.would_pause(opcode) {
            return Ok(Stepped::Paused(Event::OutOfSteps));
        }
        let parameter = |index: usize| (instruction.modes[index], words[1 + index]);
        // Tests in turn are predicted far better than one jump through a table.
        let stepped = if opcode.parameters() == 3 {
            self.compute(opcode, [0, 1, 2].map(parameter))?;
            self.address += 4;
            Stepped::Onward
        } else if opcode.parameters() == 2 {
            let jumps = (self.fetch(parameter(0))? != 0) == (opcode == Opcode::JumpIfTrue);
            if jumps {
                self.address = as_address(self.fetch(parameter(1))?)?;
                Stepped::Jumped
            } else {
                self.address += 3;
                Stepped::Onward
            }
        } else if self.would_pause(opcode) {
            let event = if opcode == Opcode::Halt { Event::Halted } else { Event::NeedsInput };
            return Ok(Stepped::Paused(event));
        } else {
            let stepped = self.transfer(opcode, parameter(0))?;
            self.address += 2;
            stepped
        };
        self.steps += 1;
        Ok(stepped)
    }

    /// Halting and waiting are no steps, so the step limit does not stop them.
    fn would_pause(&self, opcode: Opcode) -> bool {
        opcode == Opcode::Halt || opcode == Opcode::Input && self.inputs.peek().is_none()
    }

    /// Runs an instruction of three parameters.
    #[inline(always)]
    fn compute(&mut self, opcode: Opcode, [a, b, d]: [Parameter; 3]) -> Result<(), FaultKind> {
        let (a, b, destination) = (self.fetch(a)?, self.fetch(b)?, self.locate(d)?);
        let (value, wrapped) = match opcode {
            Opcode::Add => a.overflowing_add(b),
            Opcode::Multiply => a.overflowing_mul(b),
            _ => (if opcode == Opcode::LessThan { a < b } else { a == b }.into(), false),
        };
        if wrapped && self.overflow == Overflow::Error {
            return Err(FaultKind::Overflow);
        }
        self.memory.write(destination, value)?;
        if wrapped {
            self.note_wrap();
        }
        Ok(())
    }

    #[cold]
    fn note_wrap(&mut self) {
        self.first_overflow.get_or_insert(self.address);
        self.memory.is_stale |= self.wrap_bits & wrap_bit(self.address) == 0;
        self.wrap_bits |= wrap_bit(self.address);
    }

    /// Runs an instruction of one parameter.
    #[inline(always)]
    fn transfer(&mut self, opcode: Opcode, parameter: Parameter) -> Result<Stepped, FaultKind> {
        match (opcode, self.inputs.peek()) {
            (Opcode::Input, Some(value)) => {
                self.memory.write(self.locate(parameter)?, value)?;
                self.inputs.pop();
            }
            (Opcode::AdjustBase, _) => self.base = self.relative(self.fetch(parameter)?)?,
            _ => return Ok(Stepped::Paused(Event::Output(self.fetch(parameter)?))),
        }
        Ok(Stepped::Onward)
    }

    /// The addresses that the next instruction counts from the base.
    pub(super) fn relative_addresses(&self) -> impl Iterator<Item = u64> {
        let [word, parameters @ ..] = self.memory.read_four(self.address);
        let modes = Decoded::new(word).map_or([Mode::Position; 3], |decoded| decoded.modes);
        let relative =
            modes.into_iter().zip(parameters).filter(|&(mode, _)| mode == Mode::Relative);
        relative.filter_map(|parameter| self.locate(parameter).ok())
    }

    /// The value that a parameter of the next instruction stands for.
    #[inline(always)]
    pub(super) fn operand(&self, modes: [Mode; 3], index: usize) -> Result<i64, FaultKind> {
        self.fetch((modes[index], self.memory.read(self.address + 1 + index as u64)))
    }

    #[inline(always)]
    fn fetch(&self, parameter: Parameter) -> Result<i64, FaultKind> {
        match parameter {
            (Mode::Immediate, value) => Ok(value),
            _ => Ok(self.memory.read(self.locate(parameter)?)),
        }
    }

    /// The address in a parameter that is not immediate.
    #[inline(always)]
    pub(super) fn locate(&self, (mode, word): Parameter) -> Result<u64, FaultKind> {
        as_address(if mode == Mode::Relative { self.relative(word)? } else { word })
    }

    #[inline(always)]
    fn relative(&self, offset: i64) -> Result<i64, FaultKind> {
        self.base.checked_add(offset).ok_or(FaultKind::AddressOverflow)
    }
}

#[inline(always)]
fn as_address(value: i64) -> Result<u64, FaultKind> {
    u64::try_from(value).map_err(|_| FaultKind::NegativeAddress(value))
}

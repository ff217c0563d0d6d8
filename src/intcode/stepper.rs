//! The plain tier: decodes and runs one instruction at a time.
//!
//! This is the definition of Intcode here, and the only place that raises a fault. An instruction
//! that faults has no effect.

use std::collections::VecDeque;

use super::instruction::{Instruction, Mode, Opcode};
use super::memory::Memory;
use super::{Event, Fault, FaultKind, Overflow};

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
        }
    }

    /// Steps up to and including the next jump that is taken, or to a pause.
    #[inline(never)]
    pub(super) fn step_to_jump(&mut self) -> Result<Option<Event>, Fault> {
        loop {
            match self.step()? {
                Stepped::Onward => {}
                Stepped::Jumped => return Ok(None),
                Stepped::Paused(event) => return Ok(Some(event)),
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
        let instruction = Instruction::decode(self.memory.read(self.address))?;
        let Instruction { opcode, modes } = instruction;
        if self.steps >= self.step_limit && !self.would_pause(opcode) {
            return Ok(Stepped::Paused(Event::OutOfSteps));
        }
        let onward = (Stepped::Onward, self.address + instruction.size() as u64);
        let (stepped, next) = match opcode {
            Opcode::Add => self.compute(modes, i64::overflowing_add).and(Ok(onward))?,
            Opcode::Multiply => self.compute(modes, i64::overflowing_mul).and(Ok(onward))?,
            Opcode::LessThan => {
                self.compute(modes, |a, b| ((a < b).into(), false)).and(Ok(onward))?
            }
            Opcode::Equals => {
                self.compute(modes, |a, b| ((a == b).into(), false)).and(Ok(onward))?
            }
            Opcode::Input => {
                let Some(value) = self.inputs.peek() else {
                    return Ok(Stepped::Paused(Event::NeedsInput));
                };
                self.memory.write(self.locate(modes, 0)?, value)?;
                self.inputs.pop();
                onward
            }
            Opcode::Output => (Stepped::Paused(Event::Output(self.fetch(modes, 0)?)), onward.1),
            Opcode::JumpIfTrue | Opcode::JumpIfFalse => {
                if (self.fetch(modes, 0)? != 0) == (opcode == Opcode::JumpIfTrue) {
                    (Stepped::Jumped, as_address(self.fetch(modes, 1)?)?)
                } else {
                    onward
                }
            }
            Opcode::AdjustBase => {
                self.base = self.relative(self.fetch(modes, 0)?)?;
                onward
            }
            Opcode::Halt => return Ok(Stepped::Paused(Event::Halted)),
        };
        self.address = next;
        self.steps += 1;
        Ok(stepped)
    }

    /// Halting and waiting are no steps, so the step limit does not stop them.
    fn would_pause(&self, opcode: Opcode) -> bool {
        opcode == Opcode::Halt || opcode == Opcode::Input && self.inputs.peek().is_none()
    }

    /// Runs an instruction of three parameters. `operation` also says whether it wrapped.
    #[inline(always)]
    fn compute(
        &mut self,
        modes: [Mode; 3],
        operation: impl Fn(i64, i64) -> (i64, bool),
    ) -> Result<(), FaultKind> {
        let (value, wrapped) = operation(self.fetch(modes, 0)?, self.fetch(modes, 1)?);
        let destination = self.locate(modes, 2)?;
        if wrapped && self.overflow == Overflow::Error {
            return Err(FaultKind::Overflow);
        }
        self.memory.write(destination, value)?;
        if wrapped {
            self.first_overflow.get_or_insert(self.address);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn fetch(&self, modes: [Mode; 3], index: usize) -> Result<i64, FaultKind> {
        Ok(self.memory.read(self.locate(modes, index)?))
    }

    /// The address of the cell that a parameter of the next instruction stands for.
    #[inline(always)]
    fn locate(&self, modes: [Mode; 3], index: usize) -> Result<u64, FaultKind> {
        let cell = self.address + 1 + index as u64;
        match modes[index] {
            Mode::Immediate => Ok(cell),
            Mode::Position => as_address(self.memory.read(cell)),
            Mode::Relative => as_address(self.relative(self.memory.read(cell))?),
        }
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

//! Intcode as the puzzles state it, written with no thought for speed and sharing no code with
//! the library.

use std::collections::{BTreeMap, VecDeque};

use leastway::intcode::{Event, FaultKind};

#[derive(Clone, Debug, Default)]
pub struct Reference {
    pub memory: BTreeMap<u64, i64>,
    pub inputs: VecDeque<i64>,
    pub address: u64,
    pub base: i64,
    pub steps: u64,
    pub wraps: bool,
    pub first_overflow: Option<u64>,
}

impl Reference {
    pub fn new(words: &[i64]) -> Self {
        Self { memory: (0..).zip(words.iter().copied()).collect(), ..Self::default() }
    }

    pub fn read(&self, address: u64) -> i64 {
        self.memory.get(&address).copied().unwrap_or(0)
    }

    /// Runs to the next event, or until the step count is `limit`.
    pub fn run(&mut self, limit: u64) -> Result<Event, FaultKind> {
        loop {
            let (opcode, parameters) = self.decode()?;
            match opcode {
                99 => return Ok(Event::Halted),
                3 if self.inputs.is_empty() => return Ok(Event::NeedsInput),
                _ if self.steps == limit => return Ok(Event::OutOfSteps),
                _ => {}
            }
            let mut next = self.address + 1 + parameters;
            let mut output = None;
            match opcode {
                3 => {
                    let cell = self.cell(0)?;
                    self.memory.insert(cell, self.inputs.pop_front().unwrap());
                }
                4 => output = Some(self.value(0)?),
                5 if self.value(0)? != 0 => next = address(self.value(1)?)?,
                6 if self.value(0)? == 0 => next = address(self.value(1)?)?,
                5 | 6 => {}
                9 => self.base = self.plus_base(self.value(0)?)?,
                _ => self.compute(opcode)?,
            }
            (self.address, self.steps) = (next, self.steps + 1);
            if let Some(value) = output {
                return Ok(Event::Output(value));
            }
        }
    }

    fn compute(&mut self, opcode: i64) -> Result<(), FaultKind> {
        let (a, b, cell) = (i128::from(self.value(0)?), i128::from(self.value(1)?), self.cell(2)?);
        let result = match opcode {
            1 => a + b,
            2 => a * b,
            7 => (a < b).into(),
            _ => (a == b).into(),
        };
        if i64::try_from(result).is_err() {
            self.wraps.then_some(()).ok_or(FaultKind::Overflow)?;
            self.first_overflow.get_or_insert(self.address);
        }
        self.memory.insert(cell, result as i64);
        Ok(())
    }

    fn decode(&self) -> Result<(i64, u64), FaultKind> {
        let word = self.read(self.address);
        let (parameters, writes) = match word % 100 {
            1 | 2 | 7 | 8 => (3, true),
            3 => (1, true),
            4 | 9 => (1, false),
            5 | 6 => (2, false),
            99 => (0, false),
            _ => return Err(FaultKind::BadOpcode(word)),
        };
        let is_bad = word >= 100 * 10i64.pow(parameters as u32)
            || (0..parameters).any(|index| self.mode(index) > 2)
            || writes && self.mode(parameters - 1) == 1;
        if is_bad { Err(FaultKind::BadMode(word)) } else { Ok((word % 100, parameters)) }
    }

    fn mode(&self, index: u64) -> i64 {
        self.read(self.address) / [100, 1000, 10_000][index as usize] % 10
    }

    fn cell(&self, index: u64) -> Result<u64, FaultKind> {
        let own = self.address + 1 + index;
        match self.mode(index) {
            0 => address(self.read(own)),
            1 => Ok(own),
            _ => address(self.plus_base(self.read(own))?),
        }
    }

    fn value(&self, index: u64) -> Result<i64, FaultKind> {
        self.cell(index).map(|cell| self.read(cell))
    }

    fn plus_base(&self, value: i64) -> Result<i64, FaultKind> {
        self.base.checked_add(value).ok_or(FaultKind::AddressOverflow)
    }
}

fn address(value: i64) -> Result<u64, FaultKind> {
    value.try_into().map_err(|_| FaultKind::NegativeAddress(value))
}

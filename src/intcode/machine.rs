//! The machine that callers hold: a program's state, and the traces decoded from it so far.

use std::fmt;

use super::memory::Memory;
use super::stepper::{Event, Overflow, State, Stepped};
use super::trace::Tiers;
use super::{Fault, Instruction, Program};
use crate::Stopped;
use crate::limits::memory::Limit;

/// How a machine runs its program. Results, faults and step counts are the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Decodes code that runs often only once, and steps through the rest.
    #[default]
    Traces,
    /// Decodes every instruction each time that it runs.
    Stepper,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Traces, Self::Stepper];

    /// `traces` or `stepper`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Traces => "traces",
            Self::Stepper => "stepper",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A running Intcode program. A clone is an independent copy, which keeps the decoded code.
///
/// ```
/// use leastway::intcode::{Event, FaultKind, Machine, Program};
///
/// // Doubles cell 7 for ever.
/// let mut machine = Machine::new(&Program::parse("1002,7,2,7,1105,1,0,0")?);
/// machine.write(7, 3)?;
/// machine.set_budget(20);
/// assert_eq!(machine.run()?, Event::OutOfSteps);
/// assert_eq!(machine.read(7), 3 << 10);
///
/// machine.set_budget(u64::MAX);
/// let fault = machine.run().unwrap_err();
/// assert_eq!((fault.address, fault.kind), (0, FaultKind::Overflow));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Machine {
    pub(crate) tiers: Tiers,
}

impl Machine {
    /// The memory limit unless another is set: 1 GiB.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 1 << 30;

    /// A machine at address 0, with no step budget, the default memory limit, and overflow as a
    /// fault.
    ///
    /// # Panics
    ///
    /// If the system has no memory for a copy of the program. [`try_new`](Self::try_new) gives
    /// an error instead.
    pub fn new(program: &Program) -> Self {
        Self::try_new(program).expect("there is memory for a copy of the program")
    }

    /// Like [`new`](Self::new), for programs that may be huge.
    ///
    /// # Errors
    ///
    /// If the system has no memory for a copy of the program.
    pub fn try_new(program: &Program) -> Result<Self, Stopped> {
        let machine = Self::with(Memory::new(program.words(), u64::MAX.into(), false)?);
        Ok(machine.memory_limit(Self::DEFAULT_MEMORY_LIMIT))
    }

    fn with(memory: Memory) -> Self {
        Self { tiers: Tiers::new(State::new(memory)) }
    }

    /// Makes it a fault for memory to grow past this many bytes, the program's own cells included.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.tiers.state_mut().memory.limit = bytes.into();
        self
    }

    /// Chooses what becomes of a result that does not fit 64 bits.
    pub fn overflow(mut self, overflow: Overflow) -> Self {
        let state = self.tiers.state_mut();
        state.memory.is_stale |= state.wrap_bits != 0;
        (state.overflow, state.wrap_bits) = (overflow, 0);
        self.tiers.drop_stale_traces();
        self
    }

    /// Chooses how the program is run.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.tiers.set_tracing(engine == Engine::Traces);
        self
    }

    /// Allows this many more instructions, after which [`run`](Self::run) returns
    /// [`Event::OutOfSteps`] until it is given more. `u64::MAX` is no limit.
    #[inline]
    pub fn set_budget(&mut self, steps: u64) {
        let state = self.tiers.state_mut();
        state.step_limit = state.steps.saturating_add(steps);
    }

    /// Queues a value for the program to read.
    #[inline]
    pub fn input(&mut self, value: i64) {
        self.tiers.input(value);
    }

    /// Runs to the next output, or until the program cannot go on.
    ///
    /// # Errors
    ///
    /// If an instruction is invalid, uses a negative address, overflows, or passes the memory
    /// limit. The machine stays before that instruction, so it can be patched and run again.
    #[inline(always)]
    pub fn run(&mut self) -> Result<Event, Fault> {
        self.tiers.run()
    }

    /// Runs one instruction, and gives the event that [`run`](Self::run) would return for it, if
    /// any. The two may be mixed.
    ///
    /// ```
    /// use leastway::intcode::{Event, Machine};
    ///
    /// let mut machine = Machine::new(&"109,7,204,-7,99".parse()?);
    /// assert_eq!((machine.step()?, machine.base()), (None, 7));
    /// assert_eq!(machine.step()?, Some(Event::Output(109)));
    /// assert_eq!(machine.step()?, Some(Event::Halted));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn step(&mut self) -> Result<Option<Event>, Fault> {
        let stepped = self.tiers.state_mut().step_once();
        self.tiers.drop_stale_traces();
        stepped.map(Stepped::event)
    }

    /// The instruction that runs next, or that faulted.
    pub fn instruction(&self) -> Instruction {
        Instruction::next_in(self.tiers.state())
    }

    /// The value at an address. Cells that were never written are 0.
    pub fn read(&self, address: u64) -> i64 {
        self.tiers.state().memory.read(address)
    }

    /// Sets the value at an address, be it code or data.
    ///
    /// # Errors
    ///
    /// If memory would pass its limit.
    pub fn write(&mut self, address: u64, value: i64) -> Result<(), Stopped> {
        let written = self.tiers.state_mut().memory.write(address, value);
        self.tiers.drop_stale_traces();
        written
    }

    /// The address of the next instruction.
    pub fn address(&self) -> u64 {
        self.tiers.state().address
    }

    /// The relative base.
    pub fn base(&self) -> i64 {
        self.tiers.state().base
    }

    /// The number of instructions run so far. Halting is not counted.
    pub fn steps(&self) -> u64 {
        self.tiers.state().steps
    }

    /// The address of the first instruction whose result wrapped, under [`Overflow::Wrap`].
    pub fn first_overflow(&self) -> Option<u64> {
        self.tiers.state().first_overflow
    }
}

/// For the explorers.
impl Machine {
    /// A machine that [`Snapshots`](super::Snapshots) can save and restore.
    pub(crate) fn with_history(program: &Program, memory_limit: Limit) -> Result<Self, Stopped> {
        Memory::new(program.words(), memory_limit, true).map(Self::with)
    }

    #[inline(always)]
    pub(crate) fn has_input(&self) -> bool {
        self.tiers.state().inputs.peek().is_some()
    }

    /// The bytes of memory that count against its limit.
    pub(crate) fn bytes(&self) -> u64 {
        self.tiers.state().memory.bytes()
    }
}

/// Queues values for the program to read.
impl Extend<i64> for Machine {
    fn extend<I: IntoIterator<Item = i64>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.input(value));
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine")
            .field("address", &self.address())
            .field("base", &self.base())
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}

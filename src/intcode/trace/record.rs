//! Turns the instructions that the stepper runs into a trace, as it runs them.
//!
//! A trace follows the path that the program took this time, through jumps, calls and returns.
//! Wherever it could go another way, the trace gets an exit. Cells that have never been written
//! are assumed to be constants. For the others:
//!
//! | Patched cell | Becomes |
//! | --- | --- |
//! | an immediate parameter | a read of that cell |
//! | an address | a load or a store through that cell |
//! | an instruction word or a jump's target | a guess, with an exit for when it is wrong |

use super::op::{Action, Kind, Leave, Location, MAX_STEPS, Op, Pair, Site, Sites, UNLINKED, kind};
use super::threaded::Threaded;
use crate::intcode::Fault;
use crate::intcode::decode::{Decoded, Mode, Opcode};
use crate::intcode::stepper::{Event, State, Stepped, wrap_bit};

/// A trace ends before an instruction that might take it past this many operations.
pub(super) const MAX_OPS_PER_TRACE: usize = 96;
/// A guess, two loads, an action, a store, and the exit that ends the trace.
const MAX_OPS_PER_STEP: usize = 6;
/// An instruction that has proved this many guesses wrong gets no more.
const MAX_GUESSES: u8 = 4;
/// Until there are this many operations, a trace runs on through code that has a trace already,
/// which saves exits. Later it stops there, which saves recording and copies of handlers.
const OPS_TO_SPARE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Operand {
    location: Location,
    /// The constant, or else a slot or an offset that fits 32 bits.
    value: i64,
}

const UNUSED: Operand = Operand { location: Location::Unused, value: 0 };

const fn constant(value: i64) -> Operand {
    Operand { location: Location::Constant, value }
}

fn cell(location: Location, number: impl TryInto<i32>) -> Option<Operand> {
    number.try_into().ok().map(|number| Operand { location, value: number.into() })
}

/// The slot where the first or the second source is fetched ahead.
const fn scratch(index: usize) -> Operand {
    Operand { location: Location::Absolute, value: index as i64 }
}

/// What a parameter stands for.
#[derive(Clone, Copy)]
enum Parameter {
    Direct(Operand),
    /// The cell at this address.
    Indirect(Operand),
    /// The cell at the base plus these two.
    IndirectRelative(Operand, i64),
}

/// Whether the trace goes on after an instruction.
enum Sequel {
    At(u32),
    Ended,
}

/// The address, if an instruction there may be traced. Its cells are then in the low region.
#[inline(always)]
pub(super) fn code_address(state: &State, address: impl TryInto<u32>) -> Option<u32> {
    let end = state.memory.layout.low().len.min(i32::MAX as usize) - 4;
    address.try_into().ok().filter(|&address| (address as usize) < end)
}

/// The trace that was recorded last. Its vectors serve again for the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub(super) kinds: Vec<Kind>,
    pub(super) ops: Vec<Op>,
}

impl Draft {
    /// Runs and records until the trace ends, and appends its sites. The trace is whole whatever
    /// the outcome, though it is of no use if memory has gone stale.
    #[inline(never)]
    pub(super) fn record(
        &mut self,
        threaded: &mut Threaded,
        sites: &mut Vec<Sites>,
        site: Site,
        command: Option<i64>,
    ) -> Result<Option<Event>, Fault> {
        self.kinds.clear();
        self.ops.clear();
        self.kinds.reserve(MAX_OPS_PER_TRACE);
        self.ops.reserve(MAX_OPS_PER_TRACE);
        let (last, is_last_constant) = (UNUSED, false);
        Recorder {
            threaded,
            draft: self,
            sites,
            site,
            shift: 0,
            last,
            is_last_constant,
            command,
            known: None,
        }
        .record()
    }
}

struct Recorder<'a> {
    threaded: &'a mut Threaded,
    draft: &'a mut Draft,
    sites: &'a mut Vec<Sites>,
    /// Where the program is before the current instruction.
    site: Site,
    /// As for [`Leave::shift`].
    shift: i16,
    /// The cell that was written last, whose value is still in a register.
    last: Operand,
    is_last_constant: bool,
    /// The next input, if the trace may take it for a constant.
    command: Option<i64>,
    /// The cell that holds the command, and its value, until anything may have overwritten it.
    known: Option<(Operand, i64)>,
}

impl Recorder<'_> {
    fn record(mut self) -> Result<Option<Event>, Fault> {
        // The address that each instruction so far was at.
        let mut path = [0; MAX_STEPS as usize];
        loop {
            let Some(sequel) = self.translate() else {
                self.emit(Action::Yield, UNUSED, UNUSED, UNUSED);
                return self.threaded.state_mut().step_to_jump();
            };
            path[usize::from(self.site.steps)] = self.site.address;
            let was_guessed_wrong = self.site.guesses > 0;
            let stepped = self.threaded.state_mut().step_once();
            let Sequel::At(address) = sequel else { return stepped.map(Stepped::event) };
            self.site = self.onward(address);
            let is_shared = || was_guessed_wrong || self.threaded.entry(address.into()).is_some();
            let is_over = match stepped {
                Ok(Stepped::Onward) => self.threaded.state().memory.is_stale,
                Ok(Stepped::Jumped) => {
                    path[..self.site.steps.into()].contains(&address)
                        || self.sites.len() > OPS_TO_SPARE && is_shared()
                }
                _ => true,
            };
            let is_full = self.draft.ops.len() + MAX_OPS_PER_STEP > MAX_OPS_PER_TRACE;
            if is_over || is_full || self.site.steps == MAX_STEPS {
                self.exit(Action::Exit, UNUSED, UNUSED, self.site);
                return stepped.map(Stepped::event);
            }
        }
    }

    /// Where the program is if the current instruction leads to `address`.
    fn onward(&self, address: u32) -> Site {
        Site { address, steps: self.site.steps + 1, guesses: 0 }
    }

    /// Where the program is if a guess about the current instruction is wrong.
    fn again(&self) -> Site {
        Site { guesses: self.site.guesses + 1, ..self.site }
    }

    /// Emits the operations of the current instruction, or gives `None` if it needs the stepper.
    /// Those emitted by then have no effect that the program can see.
    fn translate(&mut self) -> Option<Sequel> {
        let instruction = self.instruction()?;
        let Decoded { opcode, modes } = instruction;
        let next = self.site.address + instruction.size() as u32;
        match opcode {
            Opcode::Add => self.compute(Action::Add, modes)?,
            Opcode::Multiply => self.compute(Action::Multiply, modes)?,
            Opcode::LessThan => self.compute(Action::Less, modes)?,
            Opcode::Equals => self.compute(Action::Equal, modes)?,
            Opcode::Input => {
                // A store that yielded after the input was taken would lose it.
                let Parameter::Direct(d) = self.destination(modes, 0)? else { return None };
                self.assign(Action::Input, UNUSED, UNUSED, d);
                let command = self.command.take().filter(|_| d.location == Location::Absolute);
                self.known = command.map(|command| (d, command)).or(self.known);
            }
            Opcode::Output => {
                let mut a = self.source(modes, 0)?;
                if a.location == Location::Constant {
                    self.assign(Action::Move, a, UNUSED, scratch(0));
                    a = scratch(0);
                }
                return Some(self.end(Action::Output, a, constant(next.into())));
            }
            Opcode::JumpIfTrue | Opcode::JumpIfFalse => {
                return self.branch(opcode == Opcode::JumpIfTrue, modes, next);
            }
            Opcode::AdjustBase => self.adjust_base(modes)?,
            Opcode::Halt => return None,
        }
        Some(Sequel::At(next))
    }

    fn instruction(&mut self) -> Option<Decoded> {
        let state = self.threaded.state();
        let word = state.memory.read(code_address(state, self.site.address)?.into());
        let instruction = Decoded::new(word).ok()?;
        let source = self.word(0);
        if source.location != Location::Constant {
            (self.site.guesses < MAX_GUESSES).then_some(())?;
            self.exit(Action::ExitIfChanged, source, constant(word), self.again());
        }
        Some(instruction)
    }

    /// A word of the current instruction: a constant if it may be assumed, and otherwise a read.
    #[inline(always)]
    fn word(&mut self, index: usize) -> Operand {
        let memory = &mut self.threaded.state_mut().memory;
        let read = |slot| Operand { location: Location::Absolute, value: slot as i64 };
        memory.assume(self.site.address as usize + index).map_or_else(read, constant)
    }

    #[inline(always)]
    fn parameter(&mut self, modes: [Mode; 3], index: usize) -> Option<Parameter> {
        let (word, shift) = (self.word(1 + index), self.shift.into());
        let is_constant = word.location == Location::Constant;
        Some(match modes[index] {
            Mode::Immediate => Parameter::Direct(word),
            Mode::Position if is_constant => {
                let slot = self.threaded.state().memory.layout.slot(word.value.try_into().ok()?);
                let direct = slot.and_then(|slot| cell(Location::Absolute, slot));
                direct.map_or(Parameter::Indirect(word), Parameter::Direct)
            }
            Mode::Position => Parameter::Indirect(word),
            Mode::Relative if is_constant => {
                Parameter::Direct(cell(Location::Relative, word.value.checked_add(shift)?)?)
            }
            Mode::Relative => Parameter::IndirectRelative(word, shift),
        })
    }

    #[inline(always)]
    fn source(&mut self, modes: [Mode; 3], index: usize) -> Option<Operand> {
        let (action, a, b) = match self.parameter(modes, index)? {
            Parameter::Direct(operand) => {
                let known = self.known.filter(|&(cell, _)| cell == operand);
                return Some(known.map_or(operand, |(_, value)| constant(value)));
            }
            Parameter::Indirect(a) if a.location == Location::Constant => (Action::Load, a, UNUSED),
            Parameter::Indirect(a) => (Action::Load, a, self.far_or_not()),
            Parameter::IndirectRelative(a, b) => (Action::LoadRelative, a, constant(b)),
        };
        self.assign(action, self.forward(a), b, scratch(index));
        Some(scratch(index))
    }

    /// An absolute destination is made writable now, so that writing it needs no check.
    #[inline(always)]
    fn destination(&mut self, modes: [Mode; 3], index: usize) -> Option<Parameter> {
        let parameter = self.parameter(modes, index)?;
        if let Parameter::Direct(Operand { location: Location::Absolute, value }) = parameter {
            let memory = &mut self.threaded.state_mut().memory;
            let address = memory.read(u64::from(self.site.address) + 1 + index as u64);
            if !memory.try_keep_writable(address as u64, value as usize) {
                return Some(Parameter::Indirect(constant(address)));
            }
        }
        Some(parameter)
    }

    /// The `b` of a load or a store, which says whether to look in far regions.
    fn far_or_not(&self) -> Operand {
        if self.threaded.state().memory.layout.far().is_empty() { UNUSED } else { constant(0) }
    }

    /// The operand, or the register if that holds it.
    #[inline(always)]
    fn forward(&self, operand: Operand) -> Operand {
        let is_last = operand == self.last && operand != UNUSED;
        if is_last { Operand { location: Location::Last, value: 0 } } else { operand }
    }

    fn compute(&mut self, action: Action, modes: [Mode; 3]) -> Option<()> {
        let destination = self.destination(modes, 2)?;
        let (a, b) = (self.source(modes, 0)?, self.source(modes, 1)?);
        // The register stands for one source at most.
        let (a, b) = (self.forward(a), if a == b { b } else { self.forward(b) });
        let wraps = self.threaded.state().wrap_bits & wrap_bit(self.site.address.into()) != 0;
        let action = match action {
            Action::Add if wraps => Action::WrappingAdd,
            Action::Multiply if wraps => Action::WrappingMultiply,
            _ => action,
        };
        let (action, a, b) = simplify(action, a, b)?;
        let d = if let Parameter::Direct(d) = destination { d } else { scratch(0) };
        let is_move = (action, b) == (Action::Add, constant(0))
            && [a.location, d.location] == [Location::Absolute; 2];
        let (action, b) = if is_move { (Action::Move, UNUSED) } else { (action, b) };
        self.assign(action, a, b, d);
        let (action, a, b) = match destination {
            Parameter::Direct(_) => return Some(()),
            Parameter::Indirect(a) if a.location == Location::Constant => {
                (Action::Store, a, UNUSED)
            }
            Parameter::Indirect(a) => (Action::Store, a, self.far_or_not()),
            Parameter::IndirectRelative(a, b) => (Action::StoreRelative, a, constant(b)),
        };
        self.emit(action, a, b, UNUSED);
        self.known = None;
        Some(())
    }

    fn adjust_base(&mut self, modes: [Mode; 3]) -> Option<()> {
        let change = self.source(modes, 0)?;
        let shift = change.value.try_into().ok().and_then(|more| self.shift.checked_add(more));
        if let Some(shift) = shift.filter(|_| change.location == Location::Constant) {
            self.shift = shift;
        } else {
            self.emit(Action::Rebase, self.forward(change), UNUSED, UNUSED);
            self.last = UNUSED;
        }
        Some(())
    }

    fn branch(&mut self, jumps_if: bool, modes: [Mode; 3], next: u32) -> Option<Sequel> {
        let is_set = self.threaded.state().operand(modes, 0).ok()? != 0;
        let condition = self.source(modes, 0)?;
        let is_known = self.is_last_constant && self.last == condition;
        if condition.location != Location::Constant && !is_known {
            let action = if is_set { Action::ExitIfZero } else { Action::ExitIfSet };
            let other_way =
                if is_set == jumps_if { self.onward(next) } else { self.jump_site(modes) };
            self.exit(action, condition, UNUSED, other_way);
        }
        if is_set != jumps_if {
            return Some(Sequel::At(next));
        }
        let address = u32::try_from(self.threaded.state().operand(modes, 1).ok()?).ok()?;
        let target = self.source(modes, 1)?;
        if target.location != Location::Constant {
            if self.site.guesses >= MAX_GUESSES {
                return Some(self.end(Action::Jump, target, UNUSED));
            }
            self.exit(Action::ExitIfChanged, target, constant(address.into()), self.again());
        }
        Some(Sequel::At(address))
    }

    /// Where to go for a jump that is not taken this time. Its target is read only when it is
    /// taken, so any but a constant one is left to a trace that starts with this jump.
    fn jump_site(&mut self, modes: [Mode; 3]) -> Site {
        let target = self.word(2);
        match (modes[1], target.location, target.value.try_into()) {
            (Mode::Immediate, Location::Constant, Ok(address)) => self.onward(address),
            _ => self.again(),
        }
    }

    #[inline(always)]
    fn assign(&mut self, action: Action, a: Operand, b: Operand, d: Operand) {
        const SET: Kind =
            kind(Action::Move, Location::Constant, Location::Unused, Location::Absolute);
        let is_constant = (action, a.location) == (Action::Move, Location::Constant);
        // Nothing can see a constant that the very next operation overwrites.
        if is_constant && d == self.last && self.draft.kinds.pop_if(|kind| *kind == SET).is_some() {
            self.draft.ops.pop();
            self.sites.pop();
        }
        self.emit(action, a, b, d);
        self.known.take_if(|&mut (cell, _)| d == cell || d.location == Location::Relative);
        (self.last, self.is_last_constant) = (d, is_constant);
    }

    /// Emits an exit to `target`, which is taken depending on `a`.
    fn exit(&mut self, action: Action, a: Operand, b: Operand, target: Site) {
        self.emit(action, self.forward(a), b, UNUSED).1.on_exit = target;
    }

    /// Emits an operation that completes the current instruction and the trace.
    fn end(&mut self, action: Action, a: Operand, b: Operand) -> Sequel {
        let leave = Leave::new(0, self.shift, u16::from(self.site.steps) + 1);
        self.emit(action, self.forward(a), b, UNUSED).0.leave = leave;
        Sequel::Ended
    }

    #[inline(always)]
    fn emit(
        &mut self,
        action: Action,
        a: Operand,
        b: Operand,
        d: Operand,
    ) -> (&mut Op, &mut Sites) {
        self.draft.kinds.push(kind(action, a.location, b.location, d.location));
        let b = if a.location == Location::Constant { a.value } else { b.value };
        let a_and_d = Pair::new(a.value as i32, d.value as i32);
        let op = Op { a_and_d, b, leave: Leave::new(0, self.shift, UNLINKED) };
        let sites = Sites { on_yield: self.site, on_exit: self.site };
        (self.draft.ops.push_mut(op), self.sites.push_mut(sites))
    }
}

/// Puts two sources in the order of their locations, and folds constants. Gives `None` if that
/// overflows.
#[inline(always)]
fn simplify(action: Action, a: Operand, b: Operand) -> Option<(Action, Operand, Operand)> {
    if a.location == Location::Constant && b.location == Location::Constant {
        let value = match action {
            Action::Add => a.value.checked_add(b.value)?,
            Action::Multiply => a.value.checked_mul(b.value)?,
            Action::WrappingAdd => a.value.wrapping_add(b.value),
            Action::WrappingMultiply => a.value.wrapping_mul(b.value),
            Action::Less => (a.value < b.value).into(),
            _ => (a.value == b.value).into(),
        };
        return Some((Action::Move, constant(value), UNUSED));
    }
    let (action, a, b) = match action {
        _ if a.location <= b.location => (action, a, b),
        Action::Less => (Action::Greater, b, a),
        _ => (action, b, a),
    };
    let is_move = action == Action::Multiply && b == constant(1);
    Some(if is_move { (Action::Add, a, constant(0)) } else { (action, a, b) })
}

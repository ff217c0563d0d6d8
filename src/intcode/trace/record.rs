//! Turns the instructions that the stepper runs into a trace, as it runs them.
//!
//! A trace follows the path that the program took this time, through jumps, calls and returns.
//! Wherever it could go another way, the trace gets an exit. Cells that have never been written
//! are baked in as constants. For the others:
//!
//! | Patched cell | Becomes |
//! | --- | --- |
//! | an immediate parameter | a read of that cell |
//! | an address | a load or a store through that cell |
//! | an instruction word or a jump's target | a guess, with an exit for when it is wrong |

use super::Core;
use super::handler::give_way;
use super::op::{Action, Op, Pair, Place, Site, UNLINKED, kind};
use crate::intcode::instruction::{Instruction, Mode, Opcode};
use crate::intcode::memory::Mark;
use crate::intcode::stepper::Stepped;
use crate::intcode::{Event, Fault};

/// The most instructions in a trace.
pub(super) const MAX_STEPS: u8 = 64;
/// An instruction that has proved this many guesses wrong gets no more.
const MAX_GUESSES: u8 = 4;
/// Until there are this many operations, a trace runs on through code that has a trace already,
/// which saves exits. Later it stops there, which saves recording and copies of handlers.
const OPS_TO_SPARE: usize = 256;
/// Constant changes of base up to this size are put off. A trace's sum of them fits 32 bits.
const MAX_SHIFT: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Operand {
    place: Place,
    /// The constant, or else an address or an offset that fits 32 bits.
    value: i64,
}

const fn constant(value: i64) -> Operand {
    Operand { place: Place::Constant, value }
}

fn cell(place: Place, offset: i64) -> Option<Operand> {
    i32::try_from(offset).ok().map(|_| Operand { place, value: offset })
}

/// The scratch cell for the first or the second source.
const fn scratch(index: usize) -> Operand {
    Operand { place: Place::Absolute, value: -1 - index as i64 }
}

const UNUSED: Operand = constant(0);

/// What a parameter stands for.
#[derive(Clone, Copy)]
enum Parameter {
    Direct(Operand),
    /// The cell whose address is `address`, counted from the base if `from` is relative.
    Indirect {
        address: Operand,
        from: Operand,
    },
}

/// Whether the trace goes on after an instruction.
enum Sequel {
    /// At this address.
    At(u64),
    Ended,
}

pub(super) struct Recorder<'a> {
    core: &'a mut Core,
    /// Where the program is before the current instruction.
    site: Site,
    /// The cell that was written last, whose value is still in a register.
    last: Option<Operand>,
    /// Whether that value is a constant.
    is_last_constant: bool,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(core: &'a mut Core, guesses: u8) -> Self {
        let site = Site { address: core.state.address, shift: 0, steps: 0, guesses };
        Self { core, site, last: None, is_last_constant: false }
    }

    /// Runs and records until the trace ends. The trace is whole whatever the outcome, though it
    /// is of no use if memory has gone stale.
    pub(super) fn record(mut self) -> Result<Option<Event>, Fault> {
        // The address that each instruction so far was at.
        let mut path = [0; MAX_STEPS as usize];
        loop {
            let Some(sequel) = self.translate() else {
                self.emit(Action::Yield, UNUSED, UNUSED, UNUSED);
                return self.core.state.step_to_jump();
            };
            path[usize::from(self.site.steps)] = self.site.address;
            let was_guessed_wrong = self.site.guesses > 0;
            let stepped = self.core.state.step_once();
            let outcome = stepped.map(Stepped::event);
            let Sequel::At(address) = sequel else { return outcome };
            self.site = self.onward(address);
            let is_shared = || was_guessed_wrong || self.core.traces.entry(address).is_some();
            let has_trace = matches!(stepped, Ok(Stepped::Jumped))
                && (path[..self.site.steps.into()].contains(&address)
                    || self.core.traces.ops.len() > OPS_TO_SPARE && is_shared());
            let is_over = outcome != Ok(None) || self.core.state.memory.is_stale();
            if is_over || has_trace || self.site.steps == MAX_STEPS {
                self.exit(Action::Exit, UNUSED, 0, self.site);
                return outcome;
            }
        }
    }

    /// Where the program is if the current instruction leads to `address`.
    fn onward(&self, address: u64) -> Site {
        Site { address, steps: self.site.steps + 1, guesses: 0, ..self.site }
    }

    /// Where the program is if a guess about the current instruction is wrong.
    fn again(&self) -> Site {
        Site { guesses: self.site.guesses + 1, ..self.site }
    }

    /// Emits the operations of the current instruction, or gives `None` if it needs the stepper.
    /// Those emitted by then have no effect that the program can see.
    fn translate(&mut self) -> Option<Sequel> {
        let instruction = self.instruction()?;
        let Instruction { opcode, modes } = instruction;
        let next = self.site.address + instruction.size() as u64;
        match opcode {
            Opcode::Add => self.compute(Action::Add, modes)?,
            Opcode::Multiply => self.compute(Action::Multiply, modes)?,
            Opcode::LessThan => self.compute(Action::Less, modes)?,
            Opcode::Equals => self.compute(Action::Equal, modes)?,
            Opcode::Input => {
                // A store that yielded after the input was taken would lose it.
                let Parameter::Direct(d) = self.destination(modes, 0)? else { return None };
                self.assign(Action::Input, UNUSED, UNUSED, d);
            }
            Opcode::Output => {
                let (a, d) = (self.source(modes, 0)?, cell(Place::Absolute, next as i64)?);
                self.end(Action::Output, a).a_d.set_second(d.value);
                return Some(Sequel::Ended);
            }
            Opcode::JumpIfTrue => return self.branch(true, modes, next),
            Opcode::JumpIfFalse => return self.branch(false, modes, next),
            Opcode::AdjustBase => self.adjust_base(modes)?,
            Opcode::Halt => return None,
        }
        Some(Sequel::At(next))
    }

    fn instruction(&mut self) -> Option<Instruction> {
        let address = self.site.address;
        let word = self.core.state.memory.read(address);
        let instruction = Instruction::decode(word).ok()?;
        let source = self.word(address)?;
        if source.place != Place::Constant {
            (self.site.guesses < MAX_GUESSES).then_some(())?;
            self.exit(Action::ExitIfChanged, source, word, self.again());
        }
        Some(instruction)
    }

    /// A cell of code: a constant if it can be baked, and otherwise a read.
    #[inline(always)]
    fn word(&mut self, address: u64) -> Option<Operand> {
        let memory = &mut self.core.state.memory;
        memory.mark(address)?;
        memory.bake(address as usize).map(constant).or(cell(Place::Absolute, address as i64))
    }

    #[inline(always)]
    fn parameter(&mut self, modes: [Mode; 3], index: usize) -> Option<Parameter> {
        let word = self.word(self.site.address + 1 + index as u64)?;
        let shift = i64::from(self.site.shift);
        let is_baked = word.place == Place::Constant;
        let is_dense = self.core.state.memory.mark(word.value as u64).is_some();
        Some(match modes[index] {
            Mode::Immediate => Parameter::Direct(word),
            Mode::Position if is_baked && is_dense => {
                Parameter::Direct(cell(Place::Absolute, word.value)?)
            }
            Mode::Position => Parameter::Indirect { address: word, from: UNUSED },
            Mode::Relative if is_baked => {
                Parameter::Direct(cell(Place::Relative, word.value.checked_add(shift)?)?)
            }
            Mode::Relative => {
                Parameter::Indirect { address: word, from: cell(Place::Relative, shift)? }
            }
        })
    }

    #[inline(always)]
    fn source(&mut self, modes: [Mode; 3], index: usize) -> Option<Operand> {
        Some(match self.parameter(modes, index)? {
            Parameter::Direct(operand) => operand,
            Parameter::Indirect { address, from } => {
                self.assign(Action::Load, self.forward(address), from, scratch(index));
                scratch(index)
            }
        })
    }

    /// An absolute destination is opened now, so that writing it needs no check.
    #[inline(always)]
    fn destination(&mut self, modes: [Mode; 3], index: usize) -> Option<Parameter> {
        let parameter = self.parameter(modes, index)?;
        if let Parameter::Direct(Operand { place: Place::Absolute, value }) = parameter {
            let memory = &mut self.core.state.memory;
            memory.open(value as usize).ok()?;
            if memory.mark(value as u64) != Some(Mark::Open) {
                return Some(Parameter::Indirect { address: constant(value), from: UNUSED });
            }
        }
        Some(parameter)
    }

    /// The operand, or the register if that holds it.
    #[inline(always)]
    fn forward(&self, operand: Operand) -> Operand {
        if self.last == Some(operand) { Operand { place: Place::Last, value: 0 } } else { operand }
    }

    fn compute(&mut self, action: Action, modes: [Mode; 3]) -> Option<()> {
        let destination = self.destination(modes, 2)?;
        let (a, b) = (self.source(modes, 0)?, self.source(modes, 1)?);
        // The register stands for one source at most.
        let (a, b) = (self.forward(a), if a == b { b } else { self.forward(b) });
        let (action, a, b) = simplify(action, a, b)?;
        match destination {
            Parameter::Direct(d) => self.assign(action, a, b, d),
            Parameter::Indirect { address, from } => {
                self.assign(action, a, b, scratch(0));
                self.emit(Action::Store, address, from, UNUSED);
            }
        }
        Some(())
    }

    fn adjust_base(&mut self, modes: [Mode; 3]) -> Option<()> {
        let change = self.source(modes, 0)?;
        if change.place == Place::Constant && change.value.unsigned_abs() <= MAX_SHIFT {
            self.site.shift += change.value as i32;
        } else {
            self.emit(Action::Rebase, self.forward(change), UNUSED, UNUSED);
            self.last = None;
        }
        Some(())
    }

    /// The value that a parameter has now.
    #[inline(always)]
    fn peek(&self, modes: [Mode; 3], index: usize) -> Option<i64> {
        let state = &self.core.state;
        state.fetch((modes[index], state.memory.read(state.address + 1 + index as u64))).ok()
    }

    fn branch(&mut self, jumps_if: bool, modes: [Mode; 3], next: u64) -> Option<Sequel> {
        let is_set = self.peek(modes, 0)? != 0;
        let condition = self.source(modes, 0)?;
        let is_known = self.is_last_constant && self.last == Some(condition);
        if condition.place != Place::Constant && !is_known {
            let action = if is_set { Action::ExitIfZero } else { Action::ExitIfSet };
            let other_way =
                if is_set == jumps_if { self.onward(next) } else { self.jump_site(modes)? };
            self.exit(action, condition, 0, other_way);
        }
        if is_set != jumps_if {
            return Some(Sequel::At(next));
        }
        let address = u64::try_from(self.peek(modes, 1)?).ok()?;
        let target = self.source(modes, 1)?;
        if target.place != Place::Constant {
            if self.site.guesses >= MAX_GUESSES {
                self.end(Action::Jump, target);
                return Some(Sequel::Ended);
            }
            self.exit(Action::ExitIfChanged, target, address as i64, self.again());
        }
        Some(Sequel::At(address))
    }

    /// Where to go for a jump that is not taken this time. Its target is read only when it is
    /// taken, so any but a constant one is left to a trace that starts with this jump.
    fn jump_site(&mut self, modes: [Mode; 3]) -> Option<Site> {
        Some(match self.parameter(modes, 1)? {
            Parameter::Direct(Operand { place: Place::Constant, value }) if value >= 0 => {
                self.onward(value as u64)
            }
            _ => self.again(),
        })
    }

    #[inline(always)]
    fn assign(&mut self, action: Action, a: Operand, b: Operand, d: Operand) {
        let is_move =
            action == Action::Add && b == constant(0) && [a.place, d.place] == [Place::Absolute; 2];
        self.emit(if is_move { Action::Move } else { action }, a, b, d);
        (self.last, self.is_last_constant) = (Some(d), action == Action::Set);
    }

    /// Emits an exit to `target`, which is taken depending on `a`.
    fn exit(&mut self, action: Action, a: Operand, expected: i64, target: Site) {
        let op = self.emit(action, self.forward(a), UNUSED, UNUSED);
        (op.constant, op.b_cost) = (expected, Pair::new(target.shift.into(), UNLINKED));
        self.core.traces.set_target(target);
    }

    /// Emits an operation that completes the current instruction and the trace.
    fn end(&mut self, action: Action, a: Operand) -> &mut Op {
        let site = self.site;
        let op = self.emit(action, self.forward(a), UNUSED, UNUSED);
        op.b_cost = Pair::new(site.shift.into(), i64::from(site.steps) + 1);
        op
    }

    #[inline(always)]
    fn emit(&mut self, action: Action, a: Operand, b: Operand, d: Operand) -> &mut Op {
        let constant = if a.place == Place::Constant { a.value } else { b.value };
        let (a_d, b_cost) = (Pair::new(a.value, d.value), Pair::new(b.value, 0));
        let op = Op { handler: give_way, constant, a_d, b_cost };
        self.core.traces.push(kind(action, a.place, b.place, d.place), op, self.site)
    }
}

/// Puts two sources in the order of their places, and folds constants. Gives `None` if that
/// overflows.
fn simplify(action: Action, a: Operand, b: Operand) -> Option<(Action, Operand, Operand)> {
    if a.place == Place::Constant && b.place == Place::Constant {
        let value = match action {
            Action::Add => a.value.checked_add(b.value)?,
            Action::Multiply => a.value.checked_mul(b.value)?,
            Action::Less => (a.value < b.value).into(),
            _ => (a.value == b.value).into(),
        };
        return Some((Action::Set, constant(value), UNUSED));
    }
    let (action, a, b) = match action {
        _ if a.place <= b.place => (action, a, b),
        Action::Less => (Action::Greater, b, a),
        _ => (action, b, a),
    };
    let is_move = action == Action::Multiply && b == constant(1);
    Some(if is_move { (Action::Add, a, constant(0)) } else { (action, a, b) })
}

//! Splits an instruction word into its opcode and modes, for both tiers and the disassembler.

use std::fmt;

use super::FaultKind;

/// In order of the number of parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opcode {
    Add,
    Multiply,
    LessThan,
    Equals,
    JumpIfTrue,
    JumpIfFalse,
    Input,
    Output,
    AdjustBase,
    Halt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Position,
    Immediate,
    Relative,
}

/// A valid instruction word. Modes past the last parameter are [`Mode::Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Decoded {
    pub(super) opcode: Opcode,
    pub(super) modes: [Mode; 3],
}

impl Mode {
    /// A parameter in this mode, as a listing shows it.
    pub(super) fn show(self, word: i64) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Immediate => write!(f, "{word}"),
            Self::Position => write!(f, "[{word}]"),
            Self::Relative => write!(f, "[base{word:+}]"),
        })
    }
}

impl Opcode {
    const fn of(number: usize) -> Option<Self> {
        use Opcode::*;
        const BY_NUMBER: [Opcode; 9] =
            [Add, Multiply, Input, Output, JumpIfTrue, JumpIfFalse, LessThan, Equals, AdjustBase];
        match number {
            1..=9 => Some(BY_NUMBER[number - 1]),
            99 => Some(Halt),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) const fn parameters(self) -> usize {
        match self {
            Self::Add | Self::Multiply | Self::LessThan | Self::Equals => 3,
            Self::JumpIfTrue | Self::JumpIfFalse => 2,
            Self::Input | Self::Output | Self::AdjustBase => 1,
            Self::Halt => 0,
        }
    }

    pub(super) const fn mnemonic(self) -> &'static str {
        ["add", "mul", "lt", "eq", "jnz", "jz", "in", "out", "base", "halt"][self as usize]
    }

    /// Whether the last parameter is written.
    pub(super) const fn writes(self) -> bool {
        self.parameters() == 3 || matches!(self, Self::Input)
    }
}

/// The slots of a hash table of the 99 valid words. No two have the same remainder.
const SLOTS: usize = 1024;

/// Each valid word, in the slot of its remainder. Other slots hold 99, whose slot is another.
static VALID: [(u16, Decoded); SLOTS] = {
    const MODES: [Mode; 3] = [Mode::Position, Mode::Immediate, Mode::Relative];
    let mut table = [(99, Decoded { opcode: Opcode::Halt, modes: [Mode::Position; 3] }); SLOTS];
    let mut index = 0;
    while index < 27 * 9 {
        let (number, digits) = (index % 9 + 1, [index / 9 % 3, index / 27 % 3, index / 81]);
        let opcode = Opcode::of(number).unwrap();
        let word = number + 100 * digits[0] + 1000 * digits[1] + 10_000 * digits[2];
        let fits = word < 100 * 10usize.pow(opcode.parameters() as u32);
        if fits && !(opcode.writes() && digits[opcode.parameters() - 1] == 1) {
            assert!(table[word % SLOTS].0 == 99 && word % SLOTS != 99 % SLOTS);
            let modes = [MODES[digits[0]], MODES[digits[1]], MODES[digits[2]]];
            table[word % SLOTS] = (word as u16, Decoded { opcode, modes });
        }
        index += 1;
    }
    table
};

impl Decoded {
    #[inline(always)]
    pub(super) fn new(word: i64) -> Result<Self, FaultKind> {
        match VALID[word as usize % SLOTS] {
            (valid, instruction) if i64::from(valid) == word => Ok(instruction),
            _ => Err(Self::fault(word)),
        }
    }

    #[cold]
    fn fault(word: i64) -> FaultKind {
        match usize::try_from(word % 100).ok().and_then(Opcode::of) {
            Some(_) => FaultKind::BadMode(word),
            None => FaultKind::BadOpcode(word),
        }
    }

    /// The number of cells that it takes, its own word included.
    pub(super) const fn size(self) -> usize {
        1 + self.opcode.parameters()
    }
}

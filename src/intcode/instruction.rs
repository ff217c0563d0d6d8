//! Splits an instruction word into its opcode and modes, for both tiers and the disassembler.

use super::FaultKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opcode {
    Add,
    Multiply,
    Input,
    Output,
    JumpIfTrue,
    JumpIfFalse,
    LessThan,
    Equals,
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
pub(super) struct Instruction {
    pub(super) opcode: Opcode,
    pub(super) modes: [Mode; 3],
}

impl Opcode {
    #[inline(always)]
    fn of(word: i64) -> Option<Self> {
        use Opcode::*;
        const BY_NUMBER: [Opcode; 9] =
            [Add, Multiply, Input, Output, JumpIfTrue, JumpIfFalse, LessThan, Equals, AdjustBase];
        match u64::try_from(word).ok()? % 100 {
            number @ 1..=9 => Some(BY_NUMBER[number as usize - 1]),
            99 => Some(Halt),
            _ => None,
        }
    }

    pub(super) const fn parameters(self) -> usize {
        match self {
            Self::Add | Self::Multiply | Self::LessThan | Self::Equals => 3,
            Self::JumpIfTrue | Self::JumpIfFalse => 2,
            Self::Input | Self::Output | Self::AdjustBase => 1,
            Self::Halt => 0,
        }
    }

    /// Whether the last parameter is written.
    pub(super) const fn writes(self) -> bool {
        self.parameters() == 3 || matches!(self, Self::Input)
    }

    /// The valid values of `word / 100`, as a set of bits indexed like [`MODES`].
    const fn valid_modes(self) -> u32 {
        match (self.parameters(), self.writes()) {
            (0, _) => 0b1,
            (1, true) => 0b101,
            (1, false) => 0b111,
            (2, _) => 0o777,
            _ => 0o777_000_777,
        }
    }
}

/// For each value of `word / 100`, its digits read in base 3 and the modes that they name.
/// A value with a digit above 2 has the number 31, which is valid for no opcode.
static MODES: [(u8, [Mode; 3]); 223] = {
    const BY_DIGIT: [Mode; 3] = [Mode::Position, Mode::Immediate, Mode::Relative];
    let mut table = [(31, [Mode::Position; 3]); 223];
    let mut number = 0;
    while number < 27 {
        let (first, second, third) = (number % 3, number / 3 % 3, number / 9);
        table[first + 10 * second + 100 * third] =
            (number as u8, [BY_DIGIT[first], BY_DIGIT[second], BY_DIGIT[third]]);
        number += 1;
    }
    table
};

impl Instruction {
    #[inline(always)]
    pub(super) fn decode(word: i64) -> Result<Self, FaultKind> {
        let opcode = Opcode::of(word).ok_or(FaultKind::BadOpcode(word))?;
        match usize::try_from(word as u64 / 100).ok().and_then(|digits| MODES.get(digits)) {
            Some(&(number, modes)) if opcode.valid_modes() >> number & 1 == 1 => {
                Ok(Self { opcode, modes })
            }
            _ => Err(FaultKind::BadMode(word)),
        }
    }

    /// The number of cells that it takes, its own word included.
    pub(super) const fn size(self) -> usize {
        1 + self.opcode.parameters()
    }
}

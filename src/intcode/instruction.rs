//! The instruction that a machine stands before, for people and programs that watch it.

use std::fmt;

use super::decode::{Decoded, Opcode};
use super::stepper::State;

/// One instruction, with the values that it is about to use. It displays as in a listing.
///
/// ```
/// use leastway::intcode::{Machine, Program};
///
/// let mut machine = Machine::new(&Program::parse("109,5,21202,2,3,9,99,14")?);
/// machine.step()?;
/// let next = machine.instruction();
/// assert_eq!(next.to_string(), "mul [base+2], 3, [base+9]");
/// assert_eq!(next.words(), [21202, 2, 3, 9]);
/// assert_eq!((next.reads(), next.destination()), (&[14, 3][..], Some(14)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    words: [i64; 4],
    decoded: Option<Decoded>,
    values: [i64; 2],
    /// How many of the values it reads.
    reads: usize,
    destination: Option<u64>,
}

impl Instruction {
    pub(super) fn next_in(state: &State) -> Self {
        let words = state.memory.read_four(state.address);
        let decoded = Decoded::new(words[0]).ok();
        let mut next = Self { words, decoded, values: [0; 2], reads: 0, destination: None };
        let Some(Decoded { opcode, modes }) = decoded else { return next };
        let sources = opcode.parameters() - usize::from(opcode.writes());
        for value in (0..sources).map_while(|index| state.operand(modes, index).ok()) {
            (next.values[next.reads], next.reads) = (value, next.reads + 1);
            if matches!(
                (opcode, value != 0),
                (Opcode::JumpIfTrue, false) | (Opcode::JumpIfFalse, true)
            ) {
                break;
            }
        }
        if opcode.writes() {
            next.destination = state.locate((modes[sources], words[1 + sources])).ok();
        }
        next
    }

    /// Its own word, and then its parameters. A word that is no instruction has none.
    pub fn words(&self) -> &[i64] {
        &self.words[..self.decoded.map_or(1, Decoded::size)]
    }

    /// The values that it reads, up to the first whose address is a fault. A jump reads its target
    /// only if it is taken.
    pub fn reads(&self) -> &[i64] {
        &self.values[..self.reads]
    }

    /// The address that it writes, if it writes one and that is no fault.
    pub fn destination(&self) -> Option<u64> {
        self.destination
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Decoded { opcode, modes }) = self.decoded else { return f.write_str("invalid") };
        f.write_str(opcode.mnemonic())?;
        for (index, (&word, mode)) in self.words()[1..].iter().zip(modes).enumerate() {
            write!(f, "{} {}", if index == 0 { "" } else { "," }, mode.show(word))?;
        }
        Ok(())
    }
}

//! The ways in which an instruction can fail.

use crate::Stopped;

/// An instruction that could not run. It had no effect, and the machine still stands before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at address {address}: {kind}")]
#[non_exhaustive]
pub struct Fault {
    /// The address of the instruction.
    pub address: u64,
    /// What is wrong with it.
    pub kind: FaultKind,
}

/// What is wrong with an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultKind {
    /// This word is negative, or its last two digits are no opcode.
    #[error("{0} is not an instruction: the opcodes are 1 to 9 and 99")]
    BadOpcode(i64),
    /// This word has a mode digit above 2, a mode digit with no parameter, or a write in
    /// immediate mode.
    #[error("{0} has a bad mode: each parameter takes 0, 1 or 2, and one that is written 0 or 2")]
    BadMode(i64),
    /// It reads, writes or jumps to this address.
    #[error("the address {0} is negative")]
    NegativeAddress(i64),
    /// A sum or a product does not fit 64 bits, under [`Overflow::Error`](super::Overflow::Error).
    #[error("the result does not fit 64 bits")]
    Overflow,
    /// The relative base, or an address counted from it, does not fit 64 bits.
    #[error("the relative address does not fit 64 bits")]
    AddressOverflow,
    /// It writes a new cell, and memory may grow no further.
    #[error(transparent)]
    Memory(#[from] Stopped),
}

//! The ways in which a droid or its maze can fail.

use crate::Stopped;
use crate::intcode::{Fault, FaultKind};

/// Why a maze has no answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program ran into an instruction that cannot run.
    #[error("the droid's program fails {0}; check that it was copied whole and unchanged")]
    Fault(Fault),
    /// The program halted.
    #[error("the droid halted at address {address} before the maze was mapped; {NO_DROID}")]
    #[non_exhaustive]
    Halted {
        /// The address of the halt.
        address: u64,
    },
    /// The program ran to the limit of steps for one move, with no answer.
    #[error("the droid gave no answer within the limit of {steps} steps a move; {NO_DROID}")]
    #[non_exhaustive]
    NoAnswer {
        /// The limit.
        steps: u64,
    },
    /// The program asked for a second command before it had answered the first.
    #[error(
        "at address {address} the droid wants a new command, but never answered the last; {NO_DROID}"
    )]
    #[non_exhaustive]
    Unanswered {
        /// The address of the input instruction.
        address: u64,
    },
    /// The program answered before it had read its command.
    #[error("the droid answered without reading its command; {NO_DROID}")]
    Unasked,
    /// The program answered with this status.
    #[error("the droid answered {0}, and a status is 0, 1 or 2; {NO_DROID}")]
    BadStatus(i64),
    /// No cell in reach is the oxygen system.
    #[error(
        "there is no oxygen system in reach (floor cells found: {cells}); check that the program \
         was not cut short"
    )]
    #[non_exhaustive]
    NoOxygen {
        /// The floor cells in reach.
        cells: u64,
    },
    /// More than one cell in reach is an oxygen system.
    #[error("there is more than one oxygen system in reach; {NO_DROID}")]
    SeveralOxygenSystems,
    /// The maze passed the limit on floor cells, which grows with the size of the program.
    #[error("the floor may have no end: it passed the limit of {cells} cells")]
    #[non_exhaustive]
    TooLarge {
        /// The limit for this program.
        cells: u64,
    },
    /// The droid passed the limit on steps in all, which grows with the size of the program.
    #[error("the floor may have no end: the droid passed the limit of {steps} steps in all")]
    #[non_exhaustive]
    TooSlow {
        /// The limit for this program.
        steps: u64,
    },
    /// The search was cancelled or ran out of memory.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

const NO_DROID: &str = "check that this is the whole input of 2019 day 15";

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.kind {
            FaultKind::Memory(stopped) => Self::Stopped(stopped),
            _ => Self::Fault(fault),
        }
    }
}

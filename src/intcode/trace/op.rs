//! The operations that traces are made of.
//!
//! An instruction becomes one operation, or a few if it has been patched. Each has a [`Kind`],
//! which picks the code that runs it, and an [`Op`], which holds its numbers.

use super::handler::Handler;

/// What an operation does. `a`, `b` and `d` are its operands, each at some [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Fills the end of a short pattern.
    Nothing,
    /// `d = a`, where `a` is a constant.
    Set,
    /// `d = a`, where both are absolute.
    Move,
    /// `d = a + b`. With a constant 0, this stands for the other moves.
    Add,
    /// `d = a * b`
    Multiply,
    /// `d = a < b`
    Less,
    /// `d = a > b`
    Greater,
    /// `d = a == b`
    Equal,
    /// `d = memory[a]`. If `b` is relative, the base and `b`'s offset are added to the address.
    Load,
    /// `memory[a] = last result`, with the address as for [`Self::Load`].
    Store,
    /// `base += a`
    Rebase,
    /// `d = next input`
    Input,
    /// Leaves with `a` as the output. The program goes on at the address in `d`.
    Output,
    /// Takes its exit if `a` is 0.
    ExitIfZero,
    /// Takes its exit if `a` is not 0.
    ExitIfSet,
    /// Takes its exit if `a` is not the constant that it was during recording.
    ExitIfChanged,
    /// Takes its exit.
    Exit,
    /// Goes to the trace for address `a`.
    Jump,
    /// Leaves the instruction to the stepper.
    Yield,
}

/// Where an operand is. Two sources are put in this order, which halves the number of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// In the register that keeps the last result, which saves waiting for memory.
    Last,
    /// At a fixed address, which is dense. A destination is also open.
    Absolute,
    /// At a fixed offset from the base.
    Relative,
    /// In the operation itself. Unused operands count as this too.
    Constant,
}

/// An action and the places of its operands, as a number that can be a const generic.
///
/// ```text
/// bit   10 ... 6   5 4   3 2   1 0
///        action     a     b     d
/// ```
pub(super) type Kind = u16;

/// Up to [`LONGEST`] kinds in a row, the first in the lowest bits.
pub(super) type Pattern = u128;

pub(super) const LONGEST: usize = 8;

/// A pattern with one more kind, at this index.
pub(super) const fn extended(pattern: Pattern, index: usize, kind: Kind) -> Pattern {
    pattern | (kind as Pattern) << (Kind::BITS as usize * index)
}

/// The kind at an index of a pattern, or 0 past its end.
pub(super) const fn kind_in(pattern: Pattern, index: usize) -> Kind {
    (pattern >> (Kind::BITS as usize * index)) as Kind
}

pub(super) const fn kind(action: Action, a: Place, b: Place, d: Place) -> Kind {
    (action as Kind) << 6 | (a as Kind) << 4 | (b as Kind) << 2 | d as Kind
}

pub(super) const fn action_of(kind: Kind) -> Action {
    use Action::*;
    #[rustfmt::skip]
    const ALL: [Action; 19] = [
        Nothing, Set, Move, Add, Multiply, Less, Greater, Equal, Load, Store, Rebase, Input, Output,
        ExitIfZero, ExitIfSet, ExitIfChanged, Exit, Jump, Yield,
    ];
    ALL[kind as usize >> 6]
}

/// The places of `a`, `b` and `d`.
pub(super) const fn places_of(kind: Kind) -> [Place; 3] {
    const ALL: [Place; 4] = [Place::Last, Place::Absolute, Place::Relative, Place::Constant];
    let kind = kind as usize;
    [ALL[kind >> 4 & 3], ALL[kind >> 2 & 3], ALL[kind & 3]]
}

/// The numbers of one operation. Handlers are bound by loads, so the small numbers go in pairs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    /// Runs this operation, and perhaps the next few with it.
    pub(super) handler: Handler,
    /// The value of the one operand that is constant.
    pub(super) constant: i64,
    /// The addresses or offsets of `a` and `d`. For an exit, `d` is the distance in bytes to the
    /// trace that it is linked to.
    pub(super) a_d: Pair,
    /// That of `b`, and 0. For an operation that may end a trace, these are the change of base
    /// that was put off, and the cost in fuel: the trace's instructions up to this point. An exit
    /// with no link costs [`UNLINKED`], so one test finds both reasons to stop.
    pub(super) b_cost: Pair,
}

/// Two numbers of 32 bits that are loaded as one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair(i64);

impl Pair {
    /// Keeps the low 32 bits of each.
    pub(super) const fn new(first: i64, second: i64) -> Self {
        Self(second << 32 | first as u32 as i64)
    }

    #[inline(always)]
    pub(super) const fn get(self) -> (i64, i64) {
        (self.0 as i32 as i64, self.0 >> 32)
    }

    pub(super) fn set_second(&mut self, second: i64) {
        *self = Self::new(self.get().0, second);
    }
}

/// More fuel than a run ever has.
pub(super) const UNLINKED: i64 = i32::MAX as i64;

/// Where the program is when a trace stops at some operation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    /// The address of the instruction that runs next.
    pub(super) address: u64,
    /// The change of base that has been put off.
    pub(super) shift: i32,
    /// The instructions that the trace has run.
    pub(super) steps: u8,
    /// For an exit, the guesses about that next instruction that have failed on the way here.
    pub(super) guesses: u8,
}

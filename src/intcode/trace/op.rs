//! The operations that traces are made of.
//!
//! An instruction becomes one operation, or a few if it has been patched. Each has a [`Kind`],
//! which picks the code that runs it, and an [`Op`], which holds its numbers.

/// What an operation does with its sources `a` and `b` and its destination `d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Leaves the instruction to the stepper.
    Yield = 1,
    /// Takes its exit.
    Exit,
    /// Goes to the trace for address `a`.
    Jump,
    /// Stops with `a` as the output. The program goes on at address `b`.
    Output,
    /// Takes its exit if `a` is 0.
    ExitIfZero,
    /// Takes its exit if `a` is not 0.
    ExitIfSet,
    /// Takes its exit if `a` is not `b`.
    ExitIfChanged,
    /// `d = a`. Most moves are a sum with 0 instead, which halves the number of patterns.
    Move,
    /// `d = a + b`
    Add,
    /// `d = a * b`
    Multiply,
    /// `d = a + b`, for an instruction that has been seen to wrap.
    WrappingAdd,
    /// `d = a * b`, likewise.
    WrappingMultiply,
    /// `d = a < b`
    Less,
    /// `d = a > b`
    Greater,
    /// `d = a == b`
    Equal,
    /// `d = memory[a]`. It looks in far regions too if `b` is a constant, and not if it is unused.
    Load,
    /// `d = memory[base + a + b]`
    LoadRelative,
    /// `memory[a] = last result`, likewise.
    Store,
    /// `memory[base + a + b] = last result`
    StoreRelative,
    /// `base += a`
    Rebase,
    /// `d = next input`
    Input,
}

/// Where an operand is. Two sources are put in this order, which halves the number of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Location {
    /// In the register that keeps the last result, which saves waiting for memory.
    Last,
    /// In a fixed slot of memory. As a destination, that cell is always writable.
    Absolute,
    /// At a fixed offset from the base.
    Relative,
    /// In [`Op::b`], so an operation has at most one constant.
    Constant,
    /// Nowhere. It reads as 0.
    Unused,
}

/// An action and the locations of its operands, as a number that can be a const generic. No kind
/// is 0.
///
/// ```text
/// bit   13 ... 9   8 7 6   5 4 3   2 1 0
///        action      a       b       d
/// ```
pub(super) type Kind = u16;

pub(super) const fn kind(action: Action, a: Location, b: Location, d: Location) -> Kind {
    (action as Kind) << 9 | (a as Kind) << 6 | (b as Kind) << 3 | d as Kind
}

pub(super) const fn action_of(kind: Kind) -> Action {
    use Action::*;
    #[rustfmt::skip]
    const BY_NUMBER: [Action; 22] = [
        Yield, Yield, Exit, Jump, Output, ExitIfZero, ExitIfSet, ExitIfChanged, Move, Add, Multiply,
        WrappingAdd, WrappingMultiply, Less, Greater, Equal, Load, LoadRelative, Store,
        StoreRelative, Rebase, Input,
    ];
    BY_NUMBER[kind as usize >> 9]
}

/// The locations of `a`, `b` and `d`.
pub(super) const fn locations_of(kind: Kind) -> [Location; 3] {
    use Location::*;
    const BY_NUMBER: [Location; 8] =
        [Last, Absolute, Relative, Constant, Unused, Unused, Unused, Unused];
    let kind = kind as usize;
    [BY_NUMBER[kind >> 6 & 7], BY_NUMBER[kind >> 3 & 7], BY_NUMBER[kind & 7]]
}

/// The numbers of one operation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    /// The slots or the offsets of `a` and `d`.
    pub(super) a_and_d: Pair,
    /// That of `b`, or else the operation's constant.
    pub(super) b: i64,
    pub(super) leave: Leave,
}

/// Two numbers that are loaded as one, since handlers are bound by loads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair(i64);

impl Pair {
    pub(super) const fn new(first: i32, second: i32) -> Self {
        Self((second as i64) << 32 | first as u32 as i64)
    }

    #[inline(always)]
    pub(super) const fn get(self) -> (i64, i64) {
        (self.0 as i32 as i64, self.0 >> 32)
    }
}

/// What it takes to leave a trace at an operation, likewise in one load.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leave(i64);

impl Leave {
    pub(super) const fn new(link: i32, shift: i16, cost: u16) -> Self {
        Self(Pair::new((cost as i32) << 16 | shift as u16 as i32, link).0)
    }

    /// The distance in bytes from an exit to the trace that it is linked to.
    #[inline(always)]
    pub(super) const fn link(self) -> isize {
        (self.0 >> 32) as isize
    }

    /// The sum of the trace's constant changes of base so far. They are added to the offsets when
    /// it is recorded, and to the base only when it is left.
    #[inline(always)]
    pub(super) const fn shift(self) -> i16 {
        self.0 as i16
    }

    /// The instructions that the trace has run if it ends here, or [`UNLINKED`].
    #[inline(always)]
    pub(super) const fn cost(self) -> u16 {
        (self.0 as u32 >> 16) as u16
    }
}

/// The cost of an exit with no link. It is more fuel than there ever is, so one test finds both
/// reasons to stop.
pub(super) const UNLINKED: u16 = u16::MAX;

/// Where the program is when it leaves a trace.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    /// The address of the instruction that runs next.
    pub(super) address: u32,
    /// The instructions that the trace has run.
    pub(super) steps: u8,
    /// The guesses about that next instruction that have failed on the way here.
    pub(super) guesses: u8,
}

/// The two ways to leave a trace at one operation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sites {
    pub(super) on_yield: Site,
    pub(super) on_exit: Site,
}

/// The most instructions in a trace.
pub(super) const MAX_STEPS: u8 = 64;

//! The table of handlers, and the choice of one for each operation.
//!
//! Going from one handler to the next is an indirect jump. A processor takes about two cycles for
//! one that always goes to the same place, and up to twelve for one that does not. So the table
//! does two things to make those jumps few and constant:
//!
//! - Common sequences, such as a comparison and its branch, have one handler for the whole.
//! - Common handlers exist in several copies, and operations take the copies in turn.

use super::handler::{Handler, handler};
use super::op::Action::*;
use super::op::Place::{Absolute, Constant, Last, Relative};
use super::op::{Action, KIND_BITS, Kind, Op, Place, kind};

/// The size of the hash table of patterns.
const SLOTS: usize = 1024;
const MAX_HANDLERS: usize = 2048;
/// The most operations in a pattern. Their kinds fill one 64-bit key.
const LONGEST: usize = 5;

/// Repeats a statement for each value of a constant.
macro_rules! each {
    ($name:ident: $type:ty = [$($value:expr),*] => $body:expr) => {
        { $({ const $name: $type = $value; $body; })* }
    };
}

/// Adds 1, 2, 4, 8 or 16 copies of the handler for a pattern.
macro_rules! add {
    ($table:ident, $copies:tt, $($kind:expr),+) => {{
        const KINDS: [Kind; LONGEST] = padded(&[$($kind),+]);
        $table.insert(KINDS, &copies!($copies))
    }};
}

macro_rules! copies {
    (1) => { copies!([0]) };
    (2) => { copies!([0 1]) };
    (4) => { copies!([0 1 2 3]) };
    (8) => { copies!([0 1 2 3 4 5 6 7]) };
    (16) => { copies!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]) };
    ([$($copy:literal)*]) => {
        [$(handler::<{ KINDS[0] }, { KINDS[1] }, { KINDS[2] }, { KINDS[3] }, { KINDS[4] }, $copy>),*]
    };
}

const fn padded(kinds: &[Kind]) -> [Kind; LONGEST] {
    let mut all = [0; LONGEST];
    all.split_at_mut(kinds.len()).0.copy_from_slice(kinds);
    all
}

/// The kind of an action with at most one operand.
const fn unary(action: Action, a: Place) -> Kind {
    kind(action, a, Constant, Constant)
}

/// The kind of a move, or of adding a constant.
const fn offset(from: Place, to: Place) -> Kind {
    kind(Add, from, Constant, to)
}

const fn set(to: Place) -> Kind {
    kind(Set, Constant, Constant, to)
}

const EXIT: Kind = unary(Exit, Constant);

static TABLE: Table = {
    let mut table = Table::new();
    add_arithmetic(&mut table);
    add_memory_and_control(&mut table);
    add_branches(&mut table);
    add_moves(&mut table);
    table
};

const fn add_arithmetic(table: &mut Table) {
    each!(D: Place = [Absolute, Relative] => {
        add!(table, 8, set(D));
        each!(A: Place = [Last, Absolute, Relative] => {
            add!(table, 8, offset(A, D));
            each!(ACTION: Action = [Multiply, Equal] => add!(table, 4, kind(ACTION, A, Constant, D)));
            each!(ACTION: Action = [Less, Greater] => add!(table, 2, kind(ACTION, A, Constant, D)));
        });
        each!(AB: (Place, Place) = [
            (Last, Absolute), (Last, Relative), (Absolute, Absolute), (Absolute, Relative),
            (Relative, Relative)
        ] => {
            add!(table, 4, kind(Add, AB.0, AB.1, D));
            add!(table, 2, kind(Multiply, AB.0, AB.1, D));
            each!(ACTION: Action = [Less, Greater, Equal] => add!(table, 1, kind(ACTION, AB.0, AB.1, D)));
        });
    });
}

const fn add_memory_and_control(table: &mut Table) {
    each!(A: Place = [Last, Absolute] => {
        add!(table, 4, kind(Load, A, Constant, Absolute));
        add!(table, 1, kind(Load, A, Relative, Absolute));
    });
    add!(table, 1, kind(Load, Constant, Constant, Absolute));
    add!(table, 4, unary(Store, Absolute));
    add!(table, 1, unary(Store, Constant));
    add!(table, 1, kind(Store, Absolute, Relative, Constant));
    each!(D: Place = [Absolute, Relative] => add!(table, 2, kind(Input, Constant, Constant, D)));
    each!(A: Place = [Last, Absolute, Relative] => {
        each!(ACTION: Action = [ExitIfZero, ExitIfSet, ExitIfChanged] => add!(table, 8, unary(ACTION, A)));
        each!(ACTION: Action = [Jump, Rebase] => add!(table, 2, unary(ACTION, A)));
    });
    each!(A: Place = [Last, Absolute, Relative, Constant] => add!(table, 1, unary(Output, A)));
    add!(table, 1, unary(Rebase, Constant));
    add!(table, 16, EXIT);
    add!(table, 1, unary(Yield, Constant));
}

/// A result that only decides a branch.
const fn add_branches(table: &mut Table) {
    each!(BRANCH: Kind = [unary(ExitIfZero, Last), unary(ExitIfSet, Last)] => {
        add!(table, 16, kind(Equal, Absolute, Constant, Absolute), BRANCH);
        each!(ACTION: Action = [Less, Greater, Equal] => {
            add!(table, 2, kind(ACTION, Last, Constant, Absolute), BRANCH);
            add!(table, 4, kind(ACTION, Relative, Constant, Absolute), BRANCH);
            add!(table, 2, kind(ACTION, Last, Absolute, Absolute), BRANCH);
            add!(table, 2, kind(ACTION, Relative, Relative, Absolute), BRANCH);
        });
        each!(ACTION: Action = [Less, Greater] => add!(table, 2, kind(ACTION, Absolute, Constant, Absolute), BRANCH));
        each!(ACTION: Action = [Add, Multiply, Less, Equal] => {
            add!(table, 4, kind(ACTION, Absolute, Absolute, Absolute), BRANCH)
        });
    });
}

/// Runs of moves between variables, and the arguments and return address of a call.
const fn add_moves(table: &mut Table) {
    const MOVE: Kind = offset(Absolute, Absolute);
    add!(table, 8, MOVE, MOVE);
    add!(table, 4, MOVE, MOVE, MOVE);
    add!(table, 2, MOVE, MOVE, MOVE, MOVE);
    add!(table, 4, MOVE, MOVE, MOVE, MOVE, MOVE);
    each!(FIRST: Kind = [offset(Relative, Relative), set(Relative)] => {
        add!(table, 4, FIRST, EXIT);
        each!(SECOND: Kind = [offset(Relative, Relative), set(Relative)] => {
            add!(table, 4, FIRST, SECOND);
            add!(table, 4, FIRST, SECOND, EXIT);
        });
    });
}

/// A hash table from patterns to handlers. It also holds each prefix of a pattern, perhaps with
/// no handler, so a search can stop at the first sequence that is missing.
struct Table {
    /// The kinds of each pattern, first in the high bits. 0 is an empty slot.
    keys: [u64; SLOTS],
    /// The index of the first copy, and the number of copies, which is a power of two.
    copies: [(u16, u8); SLOTS],
    handlers: [Handler; MAX_HANDLERS],
    len: usize,
}

impl Table {
    const fn new() -> Self {
        let handlers = [super::handler::give_way as Handler; MAX_HANDLERS];
        Self { keys: [0; SLOTS], copies: [(0, 0); SLOTS], handlers, len: 0 }
    }

    /// The slot that has this key, or else the empty one where it belongs.
    #[inline]
    const fn slot(&self, key: u64) -> usize {
        let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        while self.keys[slot] != key && self.keys[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    const fn insert(&mut self, kinds: [Kind; LONGEST], copies: &[Handler]) {
        let (mut key, mut slot, mut index) = (0, 0, 0);
        while index < LONGEST && kinds[index] != 0 {
            key = key << KIND_BITS | kinds[index] as u64;
            slot = self.slot(key);
            self.keys[slot] = key;
            index += 1;
        }
        assert!(self.copies[slot].1 == 0, "a pattern is listed twice");
        self.copies[slot] = (self.len as u16, copies.len() as u8);
        let free = self.handlers.split_at_mut(self.len).1;
        free.split_at_mut(copies.len()).0.copy_from_slice(copies);
        self.len += copies.len();
    }

    /// The slot and the length of the longest pattern that `kinds` starts with.
    fn longest(&self, kinds: &[Kind]) -> (usize, usize) {
        let (mut key, mut found) = (0, None);
        for (&kind, len) in kinds.iter().zip(1..=LONGEST) {
            key = key << KIND_BITS | u64::from(kind);
            let slot = self.slot(key);
            if self.keys[slot] == 0 {
                break;
            }
            if self.copies[slot].1 > 0 {
                found = Some((slot, len));
            }
        }
        found.expect("every kind that is recorded has a handler")
    }
}

/// Deals out the copies of each handler in turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Dealer {
    /// How often each slot's pattern has been dealt, modulo 256. It is empty until the first.
    dealt: Vec<u8>,
}

impl Dealer {
    /// Covers a trace with patterns, and gives the first operation of each its handler.
    pub(super) fn deal(&mut self, kinds: &[Kind], ops: &mut [Op]) {
        self.dealt.resize(SLOTS, 0);
        let mut index = 0;
        while index < kinds.len() {
            let (slot, len) = TABLE.longest(&kinds[index..]);
            let (first, count) = TABLE.copies[slot];
            let copy = self.dealt[slot] & (count - 1);
            self.dealt[slot] = self.dealt[slot].wrapping_add(1);
            ops[index].handler = TABLE.handlers[usize::from(first) + usize::from(copy)];
            index += len;
        }
    }
}

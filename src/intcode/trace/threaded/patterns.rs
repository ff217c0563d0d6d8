//! The patterns that have a handler. Every single kind has one, and so do common sequences.
//!
//! Going from one handler to the next is an indirect jump. A processor takes about two cycles for
//! one that always goes to the same place, and up to twelve for one that does not. So the table
//! does two things to make those jumps few and constant:
//!
//! - Common sequences, such as a comparison and its branch, have one handler for the whole.
//! - Common handlers exist in several copies, and operations take the copies in turn.

use super::handler::{Handler, handler, stop};
use crate::intcode::trace::op::Action::{self, *};
use crate::intcode::trace::op::Location::{self, Absolute, Constant, Last, Relative, Unused};
use crate::intcode::trace::op::{Kind, kind};

type Table = super::table::Table<Handler, 1200>;

/// Repeats a statement for each value of a constant.
macro_rules! each {
    ($name:ident: $type:ty = [$($value:expr),*] => $body:expr) => {
        { $({ const $name: $type = $value; $body; })* }
    };
}

/// Adds 1, 2, 4, 8 or 16 copies of the handler for a pattern of up to six kinds.
macro_rules! add {
    ($table:ident, $copies:tt, $($kind:expr),+) => {{
        const K: &[Kind] = &[$($kind),+, 0, 0, 0, 0, 0];
        $table.insert(K.split_at(K.len() - 5).0, &copies!($copies))
    }};
}

macro_rules! copies {
    (1) => { copies!([0]) };
    (2) => { copies!([0 1]) };
    (4) => { copies!([0 1 2 3]) };
    (8) => { copies!([0 1 2 3 4 5 6 7]) };
    (16) => { copies!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]) };
    ([$($copy:literal)*]) => {
        [$(handler::<{ K[0] }, { K[1] }, { K[2] }, { K[3] }, { K[4] }, { K[5] }, $copy>),*]
    };
}

/// The kind of an action with one source and no destination.
const fn unary(action: Action, a: Location) -> Kind {
    kind(action, a, Unused, Unused)
}

/// The kind of a move, or of adding a constant.
const fn offset(from: Location, to: Location) -> Kind {
    kind(Add, from, Constant, to)
}

const fn set(to: Location) -> Kind {
    kind(Move, Constant, Unused, to)
}

const fn guess(a: Location) -> Kind {
    kind(ExitIfChanged, a, Constant, Unused)
}

const fn output(a: Location) -> Kind {
    kind(Output, a, Constant, Unused)
}

const EXIT: Kind = unary(Exit, Unused);
const IF_SET: Kind = unary(ExitIfSet, Last);
const IF_ZERO: Kind = unary(ExitIfZero, Last);
const MOVE: Kind = kind(Move, Absolute, Unused, Absolute);
const STEP: Kind = offset(Absolute, Absolute);
const TEST: Kind = kind(Equal, Absolute, Constant, Absolute);
const SCALE: Kind = kind(Multiply, Last, Constant, Absolute);
const INPUT: Kind = kind(Input, Unused, Unused, Absolute);
const FETCH: Kind = kind(Load, Last, Unused, Absolute);

pub(super) static TABLE: Table = {
    let mut table = Table::new(stop::<false>);
    add_arithmetic(&mut table);
    add_memory_and_control(&mut table);
    add_branches(&mut table);
    add_variables(&mut table);
    add_tables(&mut table);
    add_frames(&mut table);
    table
};

const fn add_arithmetic(table: &mut Table) {
    each!(D: Location = [Absolute, Relative] => {
        add!(table, 8, set(D));
        each!(A: Location = [Last, Absolute, Relative] => {
            add!(table, 8, offset(A, D));
            each!(ACTION: Action = [Multiply, Equal] => add!(table, 4, kind(ACTION, A, Constant, D)));
            each!(ACTION: Action = [Less, Greater, WrappingAdd, WrappingMultiply] => add!(table, 2, kind(ACTION, A, Constant, D)));
        });
        each!(AB: (Location, Location) = [
            (Last, Absolute), (Last, Relative), (Absolute, Absolute), (Absolute, Relative),
            (Relative, Relative)
        ] => {
            add!(table, 4, kind(Add, AB.0, AB.1, D));
            add!(table, 2, kind(Multiply, AB.0, AB.1, D));
            each!(ACTION: Action = [Less, Greater, Equal, WrappingAdd, WrappingMultiply] => add!(table, 1, kind(ACTION, AB.0, AB.1, D)));
        });
    });
}

const fn add_memory_and_control(table: &mut Table) {
    each!(A: Location = [Last, Absolute] => {
        add!(table, 4, kind(Load, A, Unused, Absolute));
        add!(table, 2, kind(Load, A, Constant, Absolute));
        add!(table, 1, kind(LoadRelative, A, Constant, Absolute));
    });
    add!(table, 1, kind(Load, Constant, Unused, Absolute));
    add!(table, 4, unary(Store, Absolute));
    add!(table, 2, kind(Store, Absolute, Constant, Unused));
    add!(table, 1, unary(Store, Constant));
    add!(table, 1, kind(StoreRelative, Absolute, Constant, Unused));
    each!(D: Location = [Absolute, Relative] => add!(table, 2, kind(Input, Unused, Unused, D)));
    each!(A: Location = [Last, Absolute, Relative] => {
        each!(ACTION: Action = [ExitIfZero, ExitIfSet] => add!(table, 8, unary(ACTION, A)));
        add!(table, 8, guess(A));
        add!(table, 1, output(A));
        each!(ACTION: Action = [Jump, Rebase] => add!(table, 2, unary(ACTION, A)));
    });
    add!(table, 1, unary(Rebase, Constant));
    add!(table, 16, EXIT);
    add!(table, 1, unary(Yield, Unused));
}

/// A result that only decides a branch.
const fn add_branches(table: &mut Table) {
    each!(BRANCH: Kind = [IF_ZERO, IF_SET] => {
        add!(table, 16, TEST, BRANCH);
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

/// Code that works on variables at fixed addresses.
const fn add_variables(table: &mut Table) {
    macro_rules! each_common {
        ($name:ident => $body:expr) => {
            each!($name: Kind = [
                MOVE, STEP, TEST, offset(Last, Absolute), set(Absolute),
                kind(Add, Absolute, Absolute, Absolute), kind(Add, Last, Absolute, Absolute),
                kind(Multiply, Last, Constant, Absolute), FETCH
            ] => $body)
        };
    }
    add!(table, 8, MOVE);
    each_common!(FIRST => {
        add!(table, 2, FIRST, EXIT);
        each_common!(SECOND => add!(table, 1, FIRST, SECOND));
    });
    each!(FIRST: Kind = [MOVE, STEP] => each!(SECOND: Kind = [MOVE, STEP, TEST] => {
        each!(THIRD: Kind = [MOVE, STEP, TEST] => add!(table, 1, FIRST, SECOND, THIRD))
    }));
    add!(table, 1, MOVE, MOVE, MOVE, MOVE);
    add!(table, 1, MOVE, MOVE, MOVE, MOVE, MOVE);
    // A command, the last result of telling it apart, and a step in one coordinate.
    const SET: Kind = set(Absolute);
    add!(table, 4, INPUT, SET);
    add!(table, 2, INPUT, SET, STEP, TEST, MOVE, MOVE);
    add!(table, 2, INPUT, SET, MOVE, MOVE, STEP, TEST);
    add!(table, 1, MOVE, MOVE, MOVE, MOVE, MOVE, output(Absolute));
    add!(table, 1, MOVE, MOVE, output(Absolute));
    add!(table, 1, set(Absolute), output(Last));
    // A switch, or a row of range checks.
    each!(BRANCH: Kind = [IF_SET, IF_ZERO] => {
        add!(table, 4, TEST, IF_SET, TEST, BRANCH);
        add!(table, 4, TEST, IF_SET, TEST, IF_SET, TEST, BRANCH);
        add!(table, 4, TEST, IF_SET, kind(Multiply, Absolute, Absolute, Absolute), BRANCH);
        add!(table, 2, INPUT, kind(Equal, Last, Constant, Absolute), BRANCH);
    });
    const IF_NONE: Kind = unary(ExitIfZero, Absolute);
    add!(table, 4, IF_NONE, IF_NONE, TEST, IF_SET, TEST, IF_SET);
}

/// Code that works out the address of an element, and tests it or writes it.
const fn add_tables(table: &mut Table) {
    const SHIFT: Kind = offset(Last, Absolute);
    const BELOW: Kind = kind(Less, Last, Constant, Absolute);
    each!(SUM: Kind = [SHIFT, kind(Add, Last, Absolute, Absolute)] => {
        add!(table, 4, kind(Add, Absolute, Absolute, Absolute), SHIFT, SCALE, SUM);
        each!(BRANCH: Kind = [IF_SET, IF_ZERO] => add!(table, 4, SUM, SHIFT, FETCH, BELOW, BRANCH));
    });
    each!(BRANCH: Kind = [IF_SET, IF_ZERO] => {
        add!(table, 4, FETCH, BRANCH);
        add!(table, 4, FETCH, BELOW, BRANCH);
    });
    each!(VALUE: Kind = [set(Absolute), MOVE, STEP] => {
        add!(table, 2, VALUE, unary(Store, Absolute));
        add!(table, 2, VALUE, unary(Store, Absolute), EXIT);
    });
}

/// Code that works on a stack frame: arguments, return addresses, calls and returns.
const fn add_frames(table: &mut Table) {
    const COPY: Kind = offset(Relative, Relative);
    const SET: Kind = set(Relative);
    const RETURN: Kind = guess(Relative);
    each!(FIRST: Kind = [COPY, SET, offset(Last, Relative), kind(Add, Relative, Relative, Relative)] => {
        add!(table, 8, FIRST, RETURN);
        add!(table, 8, RETURN, FIRST);
        add!(table, 8, RETURN, FIRST, RETURN);
        add!(table, 4, FIRST, EXIT);
        each!(SECOND: Kind = [COPY, SET] => {
            add!(table, 4, FIRST, SECOND);
            add!(table, 4, FIRST, SECOND, EXIT);
            each!(THIRD: Kind = [COPY, SET] => {
                add!(table, 2, FIRST, SECOND, THIRD);
                add!(table, 4, FIRST, SECOND, THIRD, EXIT);
            });
        });
    });
    each!(FIRST: Action = [ExitIfZero, ExitIfSet] => each!(SECOND: Action = [ExitIfZero, ExitIfSet] => {
        add!(table, 2, unary(FIRST, Relative), unary(SECOND, Relative))
    }));
}

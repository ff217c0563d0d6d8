//! The ways in which a search of a cave can fail.

use crate::grid::Cell;
use crate::route::MAX_STEPS;
use crate::simd::Backend;
use crate::{Direction, Stopped};

/// The most cells that a search will visit: a million by a million. On a 32-bit target it is a
/// quarter of the address space, which leaves room for the sums of rows and columns.
pub(super) const MAX_CELLS: u64 =
    if usize::BITS < 64 { usize::MAX as u64 / 4 } else { 1_000_000_000_000 };

/// Proved limits on the least risk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// No route costs less.
    pub lower: u64,
    /// Some route costs no more.
    pub upper: u64,
}

/// Why a grid could not be made, a cave laid out or searched, or a route judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A tile count was 0.
    #[error("a cave needs at least one tile each way")]
    NoTiles,
    /// The cave's side, its answer or a route's total does not fit 64 bits.
    #[error("the cave or the route is so large that its total risk does not fit 64 bits")]
    Overflow,
    /// The start or the goal is not in the cave.
    #[error("cell {cell} is outside the cave, which runs from 0,0 to {last}")]
    #[non_exhaustive]
    Outside {
        /// The cell asked for.
        cell: Cell,
        /// The cave's bottom right cell.
        last: Cell,
    },
    /// There are more than [`Search::MAX_CELLS`](super::Search::MAX_CELLS) cells to visit.
    #[error(
        "visiting {cells} cells would take far too long, and the limit is {}; the periodic \
         engine gives the least risk and a route across a larger cave",
        MAX_CELLS
    )]
    #[non_exhaustive]
    TooManyCells {
        /// The cells that the search would visit.
        cells: u128,
    },
    /// The periodic engine was asked for the distance to every cell.
    #[error("the periodic engine does not give the distance to every cell; the other engines do")]
    NotPeriodic,
    /// The ends are further apart than the periodic engine can count.
    #[error("the start and the goal are more than 2^62 rows or columns apart")]
    TooFarApart,
    /// The periodic engine's bounds had not met when its memory ran out. The answer lies between them.
    #[error(
        "no proof was found within the memory limit: the least risk is at least {} and at most {}",
        .0.lower,
        .0.upper
    )]
    Unproved(Bounds),
    /// The CPU lacks the instructions of the chosen backend.
    #[error("this CPU cannot run the {} backend", .0)]
    Unavailable(Backend),
    /// The [`Control`](crate::Control) ended the search.
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// The numbers for a grid are not one or more whole rows.
    #[error("{risks} risks do not make one or more whole rows of {columns}")]
    #[non_exhaustive]
    NotRectangle {
        /// How many numbers there were.
        risks: usize,
        /// The length asked of a row.
        columns: usize,
    },
    /// A number for a grid is not from 1 to 9.
    #[error("cell {cell} is {value}, and a risk is from 1 to 9; `raster` takes any costs")]
    #[non_exhaustive]
    NotRisk {
        /// Where the number is.
        cell: Cell,
        /// The number.
        value: u8,
    },
    /// A route that was to be judged leaves the cave.
    #[error("step {step}, {direction} from {from}, leaves the grid, which runs from 0,0 to {last}")]
    #[non_exhaustive]
    Leaves {
        /// The step, counted from 1.
        step: usize,
        /// The cell that it leaves.
        from: Cell,
        /// The way that it goes.
        direction: Direction,
        /// The cave's bottom right cell.
        last: Cell,
    },
    /// A route's legs take too many steps to come back to the same ground, so it cannot be priced.
    #[error(
        "leg {leg} is not back on the same cell of the tile, raised by the same amount, within the \
         limit of {MAX_STEPS} steps"
    )]
    #[non_exhaustive]
    NoRepeat {
        /// The leg at which the limit was passed, counted from 1.
        leg: usize,
    },
}

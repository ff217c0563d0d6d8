//! The ways in which a search of a cave can fail.

use crate::grid::Cell;
use crate::simd::Backend;
use crate::{Direction, Stopped};

/// The most cells that a search will visit: a million by a million.
pub(super) const MAX_CELLS: u64 = 1_000_000_000_000;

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
    /// The cave's side or its answer does not fit 64 bits.
    #[error("the cave is so large that its least risk does not fit 64 bits")]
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
        "visiting {cells} cells would take far too long, and the limit is {}; larger caves need \
         the periodic engine: a square tile, N by N times, from corner to corner, with no route",
        MAX_CELLS
    )]
    #[non_exhaustive]
    TooManyCells {
        /// The cells that the search would visit.
        cells: u128,
    },
    /// The periodic engine was asked a question that it does not cover.
    #[error(
        "the periodic engine needs a square tile repeated N by N times, and gives only the least \
         risk between the top left and the bottom right; the sweep covers other shapes, cells and routes"
    )]
    NotPeriodic,
    /// The periodic engine's bounds did not meet. The answer lies between them.
    #[error(
        "no proof was found: the least risk is at least {} and at most {}; for the exact figure, \
         use the sweep engine, with few enough tiles that the cave has at most {MAX_CELLS} cells",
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
}

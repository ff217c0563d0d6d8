//! The ways in which making or searching a raster can fail.

use crate::Stopped;
use crate::grid::Cell;
use crate::simd::Backend;

/// Why a raster could not be made or searched.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The costs are not one or more whole rows.
    #[error("{cells} costs do not make whole rows of {columns}")]
    #[non_exhaustive]
    Shape {
        /// The number of costs.
        cells: usize,
        /// The number of columns asked for.
        columns: usize,
    },
    /// The list of starts is empty.
    #[error("a search needs at least one start")]
    NoStart,
    /// A start or a goal is not in the raster.
    #[error("cell {cell} is outside the raster, which runs from 0,0 to {last}")]
    #[non_exhaustive]
    Outside {
        /// The cell asked for.
        cell: Cell,
        /// The raster's bottom right cell.
        last: Cell,
    },
    /// A start or a goal is a wall.
    #[error("cell {cell} is a wall, so no route can start or end there")]
    #[non_exhaustive]
    InWall {
        /// The cell asked for.
        cell: Cell,
    },
    /// The length of a diagonal step is not positive and finite.
    #[error("the length of a diagonal step must be positive and finite, and not {0}")]
    Diagonal(f64),
    /// The limit on cost is negative or NaN.
    #[error("the limit on cost must be 0 or more, and not {0}")]
    MaxCost(f64),
    /// A total could pass the greatest `f64`, and would then look like no route at all.
    #[error(
        "with a cost of {greatest:e}, a total could overflow; if that value marks cells that \
         cannot be crossed, make it a wall"
    )]
    #[non_exhaustive]
    Overflow {
        /// The greatest cost in the raster.
        greatest: f64,
    },
    /// The CPU lacks the instructions of the chosen backend.
    #[error("this CPU cannot run the {} backend", .0.name())]
    Unavailable(Backend),
    /// The [`Control`](crate::Control) ended the search, or the system refused memory.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

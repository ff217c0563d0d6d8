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
    /// A [`Layout`](super::Layout) has no cells, or does not fit its bytes.
    #[error("an array of {rows} x {columns} must have cells, all within its {bytes} bytes")]
    #[non_exhaustive]
    Layout {
        /// The layout's rows.
        rows: usize,
        /// The layout's columns.
        columns: usize,
        /// The bytes that were given.
        bytes: usize,
    },
    /// An array that goes with a raster has another size.
    #[error("the {what} is {} x {}, and the raster is {} x {}", size.0, size.1, wanted.0, wanted.1)]
    #[non_exhaustive]
    Mismatch {
        /// What the array is for, such as `mask`.
        what: &'static str,
        /// Its rows and columns.
        size: (usize, usize),
        /// The raster's rows and columns.
        wanted: (usize, usize),
    },
    /// A mask has cells of more than one byte.
    #[error("a mask must be of booleans or of bytes")]
    Mask,
    /// Too many values were made walls.
    #[error("at most 256 values can be walls; give a mask in their place")]
    WallValues,
    /// Cells hold 0, and nothing has said whether that is a wall or free ground.
    #[error(
        "{count} {} 0, which may mean a wall or ground that costs nothing",
        if *count == 1 { "cell is" } else { "cells are" }
    )]
    #[non_exhaustive]
    Zeros {
        /// The number of such cells.
        count: usize,
    },
    /// An array of starts holds a number that cannot name one.
    #[error("cell {cell} of the starts is {number}, and not a whole number up to {}", i32::MAX)]
    #[non_exhaustive]
    Source {
        /// The cell that holds it.
        cell: Cell,
        /// The number.
        number: f64,
    },
    /// There is no start, or none outside the walls.
    #[error("a search needs at least one start that is not a wall")]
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
    /// A start is a wall, or the only goal is.
    #[error("cell {cell} is a wall, so no route can start or end there")]
    #[non_exhaustive]
    InWall {
        /// The cell asked for.
        cell: Cell,
    },
    /// The length of a diagonal step is not positive and finite.
    #[error("the length of a diagonal step must be positive and finite, and not {0}")]
    Diagonal(f64),
    /// A length was set for the diagonal of cells that are not square.
    #[error(
        "a diagonal step across oblong cells is their hypotenuse, and can have no other length"
    )]
    OblongDiagonal,
    /// A cell's height or width is not a usable length.
    #[error("a cell's height and width must be from 1e-50 to 1e50, and not {0} and {1}")]
    CellSize(f64, f64),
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
    /// Something changed the cells that a search was reading, as another thread of Python can.
    #[error("the costs changed during the search")]
    Changed,
    /// [`Engine::Jumps`](super::Engine::Jumps) does not serve this question, for the reason given.
    #[error("jump point search cannot answer this: {0}")]
    Unserved(&'static str),
    /// The CPU lacks the instructions of the chosen backend.
    #[error("this CPU cannot run the {} backend", .0.name())]
    Unavailable(Backend),
    /// The [`Control`](crate::Control) ended the search, or the system refused memory.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

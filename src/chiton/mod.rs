//! Chiton (2021 day 15): the least-risk route across a grid of digits, tiled any number of times.
//!
//! Moving into a cell costs its risk, 1 to 9, in any of the four directions. Parse a [`Grid`],
//! lay it out as a [`Cave`], and give that to a [`Search`].
//!
//! ```
//! use leastway::chiton::{Grid, Search};
//!
//! let grid = Grid::parse("19999\n19111\n19191\n19191\n11191\n")?;
//! assert_eq!(Search::new(grid.cave()).solve()?.risk, 14);
//! assert_eq!(Search::new(grid.tiled(5, 5)?).solve()?.risk, 212);
//!
//! let (_, route) = Search::new(grid.cave()).route()?;
//! assert_eq!(route.to_string(), "DDDDRRUUURRDDD");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dijkstra;
mod error;
mod field;
mod grid;
mod lanes;
mod parse;
mod periodic;
mod queue;
mod search;
mod sweep;
mod view;

pub use error::Error;
pub use field::Distances;
pub use grid::{Cave, Cell, Grid};
pub use lanes::Backend;
pub use search::{Bounds, Engine, Search, Solution};

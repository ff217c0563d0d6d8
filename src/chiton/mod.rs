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

// | File | Job |
// | --- | --- |
// | `grid.rs`, `parse.rs` | A tile of risks, and the cave made of it. A tile's *lift* is what it adds to risks. |
// | `view.rs` | A *view*: the rectangle of a cave that a search needs, mirrored to start in a corner. |
// | `search.rs` | Checks a query, and chooses between the proof in `periodic/` and visiting cells. |
// | `engines.rs` | Picks an engine that visits cells: `sweep/`, `flood.rs` or the block search of `crate::grid`. |
// | `costs.rs` | Makes a view's risks for the block search, a block at a time. |
// | `flood.rs` | Dijkstra's search in one byte a cell. |
// | `field.rs`, `distances.rs` | The distance to every cell, as its low byte and in full. |
// | `follow.rs` | Prices a route whose legs repeat. |
// | `verdict.rs` | Judges someone's route against the best. |

mod costs;
mod distances;
mod engines;
mod error;
mod field;
mod flood;
mod follow;
mod grid;
mod parse;
mod periodic;
mod search;
mod sweep;
mod verdict;
mod view;

pub use distances::Distances;
pub use engines::Engine;
pub use error::{Bounds, Error};
pub use grid::{Cave, Grid};
pub use search::{Search, Solution};
pub use verdict::{Judge, Loss, Verdict};

pub use crate::grid::Cell;
pub use crate::route::{Leg, Legs};
pub use crate::simd::Backend;

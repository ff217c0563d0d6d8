//! Least-cost routes on any raster of costs: terrain, game maps, robot maps and images.
//!
//! An [`Array`] is the caller's numbers, of any type and wherever they lie. A [`Raster`] says what
//! they mean, and which are walls. A [`Search`] of it gives routes, or a [`Field`] of every cell's
//! least cost, under [`Rules`] that say which steps are allowed and what they cost.
//!
//! ```
//! use leastway::raster::{Cell, Raster, Rules, Search};
//!
//! let costs: [u8; 12] = [
//!     1, 1, 9, 1,
//!     0, 2, 0, 1,
//!     1, 1, 1, 1,
//! ];
//! let raster = Raster::new(4, &costs)?;
//! assert_eq!(Search::new(&raster).solve()?.totals, [Some(6.0)]);
//!
//! let search = Search::new(&raster).rules(Rules::eight().diagonal(1.5)).from([Cell::new(0, 3)]);
//! let field = search.field()?;
//! assert_eq!(field.get(Cell::new(2, 0)), Some(4.5));
//! let route = field.route(Cell::new(2, 2))?.expect("the cell is reached");
//! assert_eq!(route, [Cell::new(0, 3), Cell::new(1, 3), Cell::new(2, 2)]);
//! # Ok::<(), leastway::raster::Error>(())
//! ```

// | File | Job |
// | --- | --- |
// | `array.rs` | Numbers of any type and strides. |
// | `model.rs` | A raster: what those numbers mean, and its defaults. |
// | `summary.rs` | Limits on its costs, from one pass over them. |
// | `packed.rs` | Its costs as the engines read them. |
// | `search.rs` | A question, and the checks on it. |
// | `answer.rs` | Picks an engine from `crate::grid`, and gathers what it found. |
// | `jumping.rs` | The same for jump point search, which gives routes and no distances. |
// | `field.rs` | The distance to every cell, and the routes and nearest starts that follow from it. |
// | `matrix.rs` | The costs between many cells. |
// | `read/` | Reads a raster from the bytes of a file. Only `map/` knows of it. |
// | `map/` | A raster's place on the ground, and the map files that are written over it. |

mod answer;
mod array;
mod engine;
mod error;
mod field;
mod jumping;
#[cfg(feature = "maps")]
mod map;
mod matrix;
mod model;
mod packed;
mod read;
mod search;
mod summary;

pub use answer::{Solution, Workspace};
pub use array::{Array, Cost, Layout, Number};
pub use engine::Engine;
pub use error::Error;
pub use field::Field;
#[cfg(feature = "maps")]
pub use map::{Layer, Place, Unit, Writer};
pub use model::Raster;
#[cfg(feature = "maps")]
pub use read::Beside;
pub use read::{Names, Pixels, Reader, Reading, Remedy, Scenario};
pub use search::Search;

pub use crate::grid::{Cell, Rules};
pub use crate::simd::Backend;

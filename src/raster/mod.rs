//! Least-cost routes on any raster of costs: terrain, game maps, robot maps and images.
//!
//! Wrap the costs in a [`Raster`], and give that to a [`Search`]. [`Rules`] say which steps are
//! allowed and what they cost. A cost of 0, a negative one, an infinity and a NaN are all walls.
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
// | `costs.rs` | A raster: its costs in the narrowest type that holds them, and its defaults. |
// | `read/` | Reads a raster from the bytes of a file. |
// | `search.rs` | Checks a query, and picks an engine from `crate::grid`. |
// | `field.rs` | The distance to every cell, and the routes and nearest starts that follow from it. |

mod costs;
mod engine;
mod error;
mod field;
mod read;
mod search;

pub use costs::{Cost, Raster};
pub use engine::Engine;
pub use error::Error;
pub use field::Field;
pub use read::Scenario;
pub use search::{Search, Solution};

pub use crate::grid::{Cell, Rules};
pub use crate::simd::Backend;

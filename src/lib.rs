//! Exact least-cost answers to three Advent of Code puzzles, at puzzle size and far beyond it.
//!
//! | Module | Puzzle | Answer |
//! | --- | --- | --- |
//! | [`chiton`] | 2021 day 15 | The least-risk route across a grid, tiled any number of times. |
//! | [`amphipod`] | 2021 day 23 | The least energy that sorts a burrow, and the moves. |
//! | [`oxygen`] | 2019 day 15 | The maze that a droid's program holds, and the distances in it. |
//!
//! [`raster`] finds routes across any map of costs, [`intcode`] runs any Intcode program, and
//! [`generate`] makes seeded inputs of any size.
//!
//! Each puzzle has the same shape: parse the input, build a `Search`, and solve it. A [`Control`]
//! sets a search's threads and memory, and can watch or cancel it. The library never prints and
//! opens no input or output files.
//!
//! ```
//! use leastway::{amphipod, chiton, generate, intcode, oxygen};
//!
//! let grid = chiton::Grid::parse("182\n731\n564\n")?;
//! assert_eq!(chiton::Search::new(grid.tiled(5, 5)?).solve()?.risk, 100);
//!
//! let burrow = amphipod::Burrow::parse(
//!     "#############
//!      ##...........#
//!      ####B#C#B#D###
//!        ##A#D#C#A#
//!        ##########",
//! )?;
//! assert_eq!(amphipod::Search::new(&burrow).solve()?.energy, Some(12521));
//!
//! let droid = intcode::Program::parse(generate::droid(generate::MazeKind::Loops, 21, 21, 1)?)?;
//! let explored = oxygen::Search::new(&droid).solve()?;
//! assert_eq!(explored.maze.route().steps().len() as u64, explored.moves);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `cli` builds the `leastway` command. Depend on the crate with
//! `default-features = false` to leave out its dependencies.
//!
//! Without optimisation the searches are about 200 times slower. To keep them fast in your debug
//! builds and tests, add this to your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.leastway]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```

pub mod amphipod;
pub mod chiton;
pub mod generate;
pub mod intcode;
pub mod oxygen;
pub mod raster;

mod grid;
mod limits;
mod recognise;
mod route;
mod simd;
mod text;

pub use limits::control::{Control, Progress};
pub use limits::stopped::Stopped;
pub use recognise::Puzzle;
pub use route::{Direction, Route};
pub use text::{ParseError, Warning};

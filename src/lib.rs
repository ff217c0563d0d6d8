//! Exact least-cost answers to three Advent of Code puzzles, at puzzle size and far beyond it.

pub mod amphipod;
pub mod chiton;
pub mod generate;
pub mod intcode;
pub mod oxygen;

mod control;
mod memory;
mod route;
mod text;

pub use control::{Control, Progress, Stopped};
pub use route::{Direction, Route};
pub use text::{ParseError, Puzzle, Warning};

//! Amphipod (Advent of Code 2021, day 23): sort amphipods into their rooms with the least energy.
//!
//! A [`Burrow`] is any legal position of any shape. It knows the rules, and so can be played.
//! A [`Search`] finds the least energy that sorts it, and the moves that do. An [`Attempt`]
//! is a game's history, and its [`Verdict`] names the moves that lost energy. A [`MoveList`] is a
//! game as text.
//!
//! ```
//! use leastway::amphipod::{Burrow, Search};
//!
//! let rows = ["#############", "#...........#", "###B#C#B#D###", "  #A#D#C#A#", "  #########"];
//! let burrow = Burrow::parse(rows.join("\n"))?;
//! assert_eq!(Search::new(&burrow).solve()?.energy, Some(12521));
//!
//! let mut unfolded = burrow.unfolded().expect("this is a puzzle start");
//! let (solution, moves) = Search::new(&unfolded).moves()?;
//! assert_eq!(solution.energy, Some(44169));
//! for step in moves {
//!     unfolded.apply(step.from, step.to)?;
//! }
//! assert!(unfolded.is_sorted());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// burrow     the walls, and who stands where
// drawings   finds the diagrams in a text
// diagram    reads a burrow
// series     reads a game that is drawn as diagrams
// rules      the legal moves
// move_list  reads and writes moves
// comments   where the comments of a move list stand
// attempt    a game's history
// between    the cheapest moves from one diagram to the next
// verdict    the moves of an attempt that lost energy
// search     the least energy, with its own list of files and terms
mod attempt;
mod between;
mod burrow;
mod comments;
mod diagram;
mod drawings;
mod move_list;
mod rules;
mod search;
mod series;
mod verdict;

use std::str::FromStr;

use crate::ParseError;
pub use crate::simd::Backend;
pub use attempt::{Attempt, Stage};
pub use burrow::{Burrow, Place, Pod};
pub use move_list::MoveList;
pub use rules::{Illegal, Move, Spot};
pub use search::{Engine, Error, Search, Solution};
pub use verdict::{Loss, Verdict};

impl FromStr for Burrow {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

impl FromStr for MoveList {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

//! Oxygen System (2019, day 15): map a maze through a droid that is an Intcode program.
//!
//! The droid reads a direction, and answers that it hit a wall, moved, or moved onto the oxygen
//! system. An explorer runs it until every cell in reach is known. One breadth-first flood from
//! the oxygen system then gives both answers: the moves from the start, and the minutes to fill
//! the maze. Nothing is assumed about the maze's size or shape, though one that proves to have no
//! loop needs no flood.
//!
//! ```
//! use leastway::generate::{self, MazeKind};
//! use leastway::intcode::Program;
//! use leastway::oxygen::Search;
//!
//! let program = Program::parse(generate::droid(MazeKind::Loops, 21, 31, 7)?)?;
//! let solution = Search::new(&program).solve()?;
//! assert!(solution.moves <= solution.minutes);
//! assert_eq!(solution.maze.route().steps().len() as u64, solution.moves);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// | File | Job |
// | --- | --- |
// | `explorer` | Moves the droid, maps its answers, and keeps to the limits. |
// | `backtrack`, `frontier` | The two orders. A *fork* is a cell to come back to, with a snapshot. |
// | `map` | What is known of each cell, in square *tiles*. |
// | `tree`, `maze` | Both answers: from the *runs* of a maze with no loop, or by a *flood*. |

mod backtrack;
mod error;
mod explorer;
mod frontier;
mod map;
mod maze;
mod tree;

pub use error::Error;
pub use maze::Maze;

use std::fmt;

use crate::Control;
use crate::intcode::Program;
use backtrack::End;
use explorer::Explorer;
use map::START;

/// On an open floor, backtracking keeps a fork for nearly every cell. So past this many forks,
/// which take about 1 MiB, [`Strategy::Auto`] goes on breadth first if it has seen a loop.
const MAX_AUTO_FORKS: usize = 1 << 12;

/// The order in which the maze is explored. The answers are the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// [`Backtrack`](Self::Backtrack), which is the fastest. In a large maze with loops it changes
    /// to [`Frontier`](Self::Frontier), which needs less memory.
    #[default]
    Auto,
    /// Depth first. At a dead end the droid is restored to a snapshot, and need not walk back.
    Backtrack,
    /// Breadth first, with a fork of the droid for each cell of the frontier.
    Frontier,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: &[Self] = &[Self::Auto, Self::Backtrack, Self::Frontier];

    /// `auto`, `backtrack` or `frontier`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Frontier => "frontier",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Both answers, and the maze that they come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Part 1: the fewest moves from the start to the oxygen system.
    pub moves: u64,
    /// Part 2: the minutes until oxygen fills the maze.
    pub minutes: u64,
    /// The strategy that finished the maze. It is never [`Strategy::Auto`].
    pub strategy: Strategy,
    /// Every cell in reach.
    pub maze: Maze,
}

/// An exploration that is ready to run.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search<'a> {
    program: &'a Program,
    strategy: Strategy,
    control: Control<'a>,
}

impl<'a> Search<'a> {
    /// Explores with the droid that `program` drives.
    pub const fn new(program: &'a Program) -> Self {
        Self { program, strategy: Strategy::Auto, control: Control::new() }
    }

    /// Chooses the order of exploration.
    pub const fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    /// Sets the memory limit and the observer, which hears of the floor cells found so far.
    /// Exploring takes one thread.
    pub const fn control(mut self, control: Control<'a>) -> Self {
        self.control = control;
        self
    }

    /// Maps the maze, and gives both answers.
    ///
    /// # Errors
    ///
    /// If the program faults or does not behave as a droid, if there is not exactly one oxygen
    /// system in reach, or if a limit is passed.
    pub fn solve(&self) -> Result<Solution, Error> {
        let account = self.control.account();
        let mut explorer = Explorer::new(self.program, self.control, &account)?;
        let end = match self.strategy {
            Strategy::Auto => backtrack::explore(&mut explorer, MAX_AUTO_FORKS)?,
            Strategy::Backtrack => backtrack::explore(&mut explorer, usize::MAX)?,
            Strategy::Frontier => explorer.save(0).map(|()| End::Forks(vec![START]))?,
        };
        let strategy = match &end {
            End::Forks(forks) => {
                frontier::explore(&mut explorer, forks).and(Ok(Strategy::Frontier))?
            }
            End::Tree(_) | End::Loops => Strategy::Backtrack,
        };
        let cells = explorer.floor_cells();
        let (mut maze, found_before_oxygen) = explorer.finish()?;
        let (moves, minutes) = match end {
            End::Tree(runs) => tree::distances_from(found_before_oxygen, &runs, cells),
            End::Loops | End::Forks(_) => maze.flood()?,
        };
        Ok(Solution { moves, minutes, strategy, maze })
    }
}

//! `--tiles`, `--from` and `--to`: which cave a Chiton grid stands for, and which way across it.

use anyhow::{Result, anyhow};
use leastway::Route;
use leastway::chiton::{Cave, Cell, Error, Grid};

use super::console;
use super::solve::{self, Part};
use super::values::Tiles;
use super::walk::Walk;

/// How often part 2 repeats the grid each way.
const PART_TWO: u64 = 5;

#[derive(Debug, Default, clap::Args)]
pub struct Question {
    /// Repeat the grid N times each way, or ROWSxCOLS times, as part 2 does five times
    #[arg(long, value_name = "N|ROWSxCOLS")]
    pub tiles: Option<Tiles>,

    /// Start at this cell of the tiled grid, counted from 0 [default: the top left]
    #[arg(long, value_name = "ROW,COLUMN")]
    from: Option<Cell>,

    /// End at this cell [default: the bottom right]
    #[arg(long, value_name = "ROW,COLUMN")]
    to: Option<Cell>,
}

impl Question {
    /// Refuses two tilings at once.
    pub fn check(&self, part: Option<Part>) -> Result<()> {
        if self.tiles.is_some() && part == Some(Part::Two) {
            let message = "--tiles asks one question, which has no part 2; \
                           --part 1 prints its bare answer";
            return Err(console::usage(message));
        }
        Ok(())
    }

    /// Whether this is another question than the puzzle's.
    pub fn is_asked(&self) -> bool {
        self.tiles.is_some() || self.from.is_some() || self.to.is_some()
    }

    /// The tiling that `--tiles` names, or else `part`.
    pub fn tiles(&self, part: Option<Part>) -> Tiles {
        self.tiles.unwrap_or(Tiles::square(if part == Some(Part::Two) { PART_TWO } else { 1 }))
    }

    pub fn start(&self) -> Cell {
        self.from.unwrap_or_default()
    }

    pub fn goal(&self, cave: Cave<'_>) -> Cell {
        self.to.unwrap_or(cave.last())
    }

    /// The start and the goal, if either was chosen.
    pub fn ends(&self, cave: Cave<'_>) -> Option<(Cell, Cell)> {
        self.from.or(self.to).map(|_| (self.start(), self.goal(cave)))
    }

    pub fn walk<'a>(&self, cave: Cave<'_>, route: &'a Route) -> Walk<'a> {
        let start = (self.start().row, self.start().column);
        Walk { rows: cave.rows(), columns: cave.columns(), start, route }
    }
}

/// An error from a search of `grid`, with the option that would help.
pub fn explain(error: Error, grid: &Grid) -> anyhow::Error {
    match error {
        Error::Stopped(cause) => solve::stopped(cause),
        Error::Unproved(_) => anyhow!("{error}\n  = help: --max-memory raises the limit"),
        Error::Outside { cell, last, .. } => {
            let tiles = (cell.row / grid.rows() as u64).max(cell.column / grid.columns() as u64);
            let help = match tiles.saturating_add(1) {
                _ if cell.row <= last.row + 1 && cell.column <= last.column + 1 => {
                    "rows and columns count from 0, and --tiles makes a larger cave".into()
                }
                ..=PART_TWO if last == grid.cave().last() => {
                    format!("add --part 2 or --tiles {PART_TWO} for the cave of part 2")
                }
                tiles => format!("--tiles {tiles} makes a cave that holds it"),
            };
            anyhow!("{error}\n  = help: {help}")
        }
        other => other.into(),
    }
}

//! The arguments of `leastway check`.

use std::path::PathBuf;

use clap::ValueHint;

use crate::cli::question::Question;
use crate::cli::resources::Resources;
use crate::cli::solve::Part;

const NOTATION: &str = "\
A route across a grid is steps, such as DDRU or D2 R1, or cells as row and column from 0, such as
0,0 1,0 1,1 or [(0, 0), (1, 0), (1, 1)]. Steps may repeat, as in D2 (D1 R3)x500 R1.

A move in a burrow names where it starts and stops. Rooms are A, B, C, D from the left, and the
hallway's cells count from 0 at its left end:
  C-3    the top amphipod of room C goes to hallway cell 3
  3-B    the amphipod at 3 goes into room B
  B-C    the top amphipod of room B goes straight into room C
Put spaces, commas or line breaks between moves. # starts a comment. A game may also be a series of
diagrams, any number of moves apart, with remarks between them.

Examples:
  leastway check day15.txt route.txt --picture a.png your route beside the best one
  leastway check day23.txt day23.moves               a game that `play` saved
  leastway check day23.txt notes.txt                 a game drawn as diagrams
  echo C3 BC B5 | leastway check day23.txt - --json  the start of a game, for a script";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTATION)]
pub struct Args {
    /// The puzzle's input
    pub(super) puzzle: PathBuf,

    /// Your attempt: typed, saved by `play` or printed by `--path`; - for standard input
    pub(super) attempt: PathBuf,

    /// The part that the attempt is for, where it does not say [default: the puzzle as drawn]
    #[arg(long)]
    pub(super) part: Option<Part>,

    /// Print one line of JSON for each attempt
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    pub(super) resources: Resources,

    #[command(flatten)]
    pub(super) grid: ForGrid,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For a grid")]
pub(super) struct ForGrid {
    #[command(flatten)]
    pub(super) question: Question,

    /// Read the route's cells as x,y: the column, and then the row
    #[arg(long)]
    pub(super) xy: bool,

    /// Draw the route beside the best one, as .png or .gif
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) picture: Option<PathBuf>,
}

impl ForGrid {
    pub(super) fn is_used(&self) -> bool {
        self.question.is_asked() || self.xy || self.picture.is_some()
    }
}

//! The arguments of `leastway check`.

use std::path::PathBuf;

use crate::cli::resources::Resources;
use crate::cli::solve::Part;

const NOTATION: &str = "\
A move in a burrow names where it starts and stops. Rooms are A, B, C, D from the left, and the
hallway's cells count from 0 at its left end:
  C-3    the top amphipod of room C goes to hallway cell 3
  3-B    the amphipod at 3 goes into room B
  B-C    the top amphipod of room B goes straight into room C
Put spaces, commas or line breaks between moves. # starts a comment. A game may also be a series of
diagrams, any number of moves apart, with remarks between them.

Examples:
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
}

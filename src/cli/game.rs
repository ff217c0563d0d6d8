//! What `play` and `check` both say about a game.

use anyhow::{Context, Result, anyhow};
use leastway::amphipod::{Attempt, Burrow, MoveList};

use super::solve::Part;

/// The depth of the puzzle's burrow in part 2.
const UNFOLDED_DEPTH: usize = 4;

/// The burrow to play for a part. One that is drawn unfolded is part 2 as it stands.
pub fn part_of(burrow: &Burrow, part: Option<Part>) -> Result<Burrow> {
    if part != Some(Part::Two) || burrow.depth() == UNFOLDED_DEPTH {
        return Ok(burrow.clone());
    }
    burrow.unfolded().context("only a start with four rooms two deep has a part 2")
}

/// `1 move` or `2 moves`.
pub fn count_moves(count: usize) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

/// Plays a list from `file`. The error names the first illegal move and its rule, and draws the
/// burrow that it was tried in.
pub fn replay(start: &Burrow, list: &MoveList, file: &str) -> Result<Attempt> {
    let mut attempt = Attempt::new(start);
    let Err(rule) = attempt.play_all(list.moves()) else { return Ok(attempt) };
    let (index, burrow) = (attempt.moves().len(), attempt.burrow());
    let (from, to) = list.moves()[index];
    let line = list.line(index).map_or_else(String::new, |line| format!(":{line}"));
    Err(anyhow!("{file}{line}: move {}, {from}-{to}, is illegal: {rule}\n{burrow}", index + 1))
}

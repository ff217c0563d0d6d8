//! Amphipod through the public API.

mod known;
mod limits;
pub mod reference;
mod rules;
mod search;

use leastway::amphipod::Burrow;

/// The puzzle's example.
pub const EXAMPLE: &str = "#############\n#...........#\n###B#C#B#D###\n  #A#D#C#A#\n  #########\n";

/// A burrow with the puzzle's hallway, from rows such as `BCBD/ADCA`.
fn puzzle_burrow(hallway: &str, rows: &str) -> Burrow {
    let mut text = format!("#############\n#{hallway}#\n");
    for row in rows.split('/') {
        let cells: Vec<_> = row.chars().map(String::from).collect();
        text += &format!("###{}###\n", cells.join("#"));
    }
    Burrow::parse(text + "#############").unwrap()
}

fn start(rows: &str) -> Burrow {
    puzzle_burrow("...........", rows)
}

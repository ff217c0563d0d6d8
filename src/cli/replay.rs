//! The burrow after each move of a solution, for text and for pictures.

use leastway::amphipod::{Burrow, Move};

/// A burrow on the way to being sorted.
#[derive(Debug)]
pub struct Stage {
    pub burrow: Burrow,
    /// The move that led here, unless this is the start.
    pub last: Option<Move>,
    /// The energy of all the moves so far.
    pub spent: u64,
}

/// The start, and then a stage for each of a solver's moves.
pub fn replay(start: &Burrow, moves: &[Move]) -> Vec<Stage> {
    let (mut burrow, mut spent) = (start.clone(), 0);
    let mut stages = vec![Stage { burrow: burrow.clone(), last: None, spent }];
    for &step in moves {
        burrow.apply(step.from, step.to).expect("the solver's moves are legal");
        spent += step.energy;
        stages.push(Stage { burrow: burrow.clone(), last: Some(step), spent });
    }
    stages
}

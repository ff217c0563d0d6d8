//! Explores breadth first, with a fork of the droid for each cell of the frontier.
//!
//! A fork is a snapshot, and one machine takes on each in turn. For a droid that writes a trail,
//! that means replaying the way from one fork to the other, which grows with the maze. So after a
//! long replay the search stays with the newest forks for about as long again. The order of
//! exploration does not change the map.

use std::collections::VecDeque;

use super::Error;
use super::map::{Cell, START};
use super::survey::Survey;
use crate::Stopped;
use crate::intcode::Block;

/// Exploring one cell takes about as long as replaying this many writes.
const REPLAYS_PER_CELL: usize = 8;

pub(super) fn explore(survey: &mut Survey<'_>) -> Result<(), Error> {
    let mut frontier: VecDeque<(Cell, Vec<Block>)> = VecDeque::from([(START, Vec::new())]);
    survey.droid.save(&mut frontier[0].1)?;
    let mut spare = Vec::new();
    // Writes replayed, and not yet paid for by cells explored.
    let mut debt: usize = 0;
    loop {
        debt = debt.saturating_sub(REPLAYS_PER_CELL);
        let next = if debt == 0 { frontier.pop_front() } else { frontier.pop_back() };
        let Some((here, snapshot)) = next else { return Ok(()) };
        let unseen = survey.map.look_round(here)?.unseen;
        let mut is_elsewhere = true;
        for direction in (0..4).filter(|direction| unseen >> direction & 1 == 1) {
            if is_elsewhere {
                debt += survey.droid.restore(&snapshot)?;
            }
            let there = survey.map.neighbour(here, direction);
            is_elsewhere = survey.probe(direction, there)?;
            if is_elsewhere {
                let mut fork = std::mem::take(&mut spare);
                fork.clear();
                survey.droid.save(&mut fork)?;
                survey.held = frontier.capacity() * size_of::<Block>() * (fork.capacity() + 1);
                let needed = survey.held as u64;
                frontier.try_reserve(1).map_err(|_| Stopped::OutOfMemory { needed })?;
                frontier.push_back((there, fork));
            }
        }
        spare = snapshot;
    }
}

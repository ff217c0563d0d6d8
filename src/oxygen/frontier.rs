//! Explores breadth first, with a fork of the droid for each cell of the frontier.
//!
//! A fork is a snapshot, and one machine takes on each in turn. For a droid that writes a trail,
//! that means replaying the way from one fork to the other, which grows with the maze. So after a
//! long replay the search stays with the newest forks for about as long again. The order of
//! exploration does not change the map.

use super::Error;
use super::explorer::Explorer;
use super::map::{Around, START};
use crate::intcode::Snapshot;

/// Exploring one cell takes about as long as replaying this many writes.
const REPLAYS_PER_CELL: usize = 8;

pub(super) fn explore(explorer: &mut Explorer<'_>) -> Result<(), Error> {
    let [mut before, mut after] = [(); 2].map(|()| Snapshot::default());
    explorer.droid.save(&mut after);
    explorer.forks.push(START, 0, &after)?;
    // Writes replayed, and not yet paid for by cells explored.
    let mut debt = 0;
    loop {
        let next =
            if debt == 0 { explorer.forks.pop_oldest() } else { explorer.forks.pop_newest() };
        let Some((fork, blocks)) = next else { return Ok(()) };
        before.set_blocks(blocks);
        let Around { unseen, cells, .. } = explorer.map.look_round(fork.cell)?;
        let mut is_elsewhere = true;
        for direction in (0..4).filter(|direction| unseen >> direction & 1 == 1) {
            if is_elsewhere {
                debt += explorer.droid.restore(before.blocks())?;
            }
            is_elsewhere = explorer.try_move(direction, cells[direction])?;
            if is_elsewhere {
                explorer.droid.save(&mut after);
                explorer.forks.push(cells[direction], 0, &after)?;
            }
        }
        debt = debt.saturating_sub(REPLAYS_PER_CELL);
    }
}

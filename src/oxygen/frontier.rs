//! Explores breadth first, with a fork of the droid for each cell of the frontier.
//!
//! A fork is a snapshot, and one machine takes on each in turn. For a droid that writes a trail,
//! that means replaying the way from one fork to the other, which grows with the maze. So after a
//! long replay the search stays with the newest forks for about as long again. The order of
//! exploration does not change the map.

use std::collections::VecDeque;

use super::Error;
use super::explorer::Explorer;
use super::map::{Around, Cell};

/// Exploring one cell takes about as long as replaying this many writes.
const REPLAYS_PER_CELL: usize = 8;

/// Maps the maze from these forks on. Each has the snapshot of its index.
#[inline(never)]
pub(super) fn explore(explorer: &mut Explorer<'_>, forks: &[Cell]) -> Result<(), Error> {
    let mut forks = VecDeque::from_iter(forks.iter().copied().zip(0..));
    // The numbers of snapshots that are free again. Those in use or free are the first so many.
    let mut free = Vec::new();
    // Writes replayed, and not yet paid for by cells explored.
    let mut debt = 0;
    while let Some((here, snapshot)) = if debt == 0 { forks.pop_front() } else { forks.pop_back() }
    {
        let Around { unseen, strides, .. } = explorer.map.look_round(here)?;
        let mut is_elsewhere = true;
        // As in `backtrack`, each direction is a constant in code of its own.
        macro_rules! try_each {
            ($($way:literal)*) => {$(
                if unseen >> $way & 1 == 1 {
                    if is_elsewhere {
                        debt += explorer.restore(snapshot)?;
                    }
                    let there = here.wrapping_add(strides[$way]);
                    is_elsewhere = explorer.try_move($way, there)?;
                    if is_elsewhere {
                        let number = free.pop().unwrap_or(forks.len() + 1);
                        explorer.save(number)?;
                        forks.push_back((there, number));
                    }
                }
            )*};
        }
        try_each!(0 1 2 3);
        free.push(snapshot);
        debt = debt.saturating_sub(REPLAYS_PER_CELL);
    }
    Ok(())
}

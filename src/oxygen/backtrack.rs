//! Explores depth first, and returns from a dead end by restoring a snapshot of the droid.
//!
//! Each cell and each wall costs exactly one move, which is the least possible. The droid tries
//! its sides before it goes straight on, since in a corridor that leaves nothing to come back to.

use super::Error;
use super::explorer::Explorer;
use super::map::{Around, Cell, START};
use super::tree::Run;
use crate::memory::reserve;

/// A set without its lowest bit.
const fn all_but_one(set: u32) -> u32 {
    set & set.wrapping_sub(1)
}

/// For each last move and each set of unseen directions, their commands in the order to try them.
/// Each is one byte, the first lowest.
static COMMANDS: [[u32; 16]; 4] = {
    let (mut table, mut index) = ([[0; 16]; 4], 0);
    while index < 4 * 16 * 4 {
        let (last, unseen, turn) = (index / 64, index / 4 % 16, index % 4);
        // From the last to the first: straight on, back, and the two sides.
        let direction = last ^ turn;
        if unseen >> direction & 1 == 1 {
            table[last][unseen] = table[last][unseen] << 8 | (direction as u32 + 1);
        }
        index += 1;
    }
    table
};

/// How far the search came.
pub(super) enum End {
    /// The maze is mapped, and has no loop.
    Tree(Vec<Run>),
    /// The maze is mapped.
    Loops,
    /// The search gave up at these forks. Each has the snapshot of its index.
    Forks(Vec<Cell>),
}

/// Maps the maze, unless it has a loop and needs more than `most_forks` at once.
#[inline(never)]
pub(super) fn explore(explorer: &mut Explorer<'_>, most_forks: usize) -> Result<End, Error> {
    // Each fork's cell, and the depth of the cells that it leads to. Its snapshot has the number of its index.
    let mut forks: Vec<(Cell, u32)> = Vec::with_capacity(128);
    let (mut runs, mut run) = (Vec::with_capacity(128), Run { first: 0, depth: 0 });
    let (mut here, mut direction, mut loops) = (START, 0, 0);
    'arrive: loop {
        let Around { mut unseen, floor, mut strides } = explorer.map.look_round(here)?;
        // The last cell of a loop to be found is next to two that were found before.
        loops |= all_but_one(floor);
        if all_but_one(unseen) != 0 {
            explorer.save(forks.len())?;
        }
        loop {
            let mut commands = COMMANDS[direction][unseen as usize];
            while commands != 0 {
                (direction, commands) = ((commands as usize - 1) % 4, commands >> 8);
                let there = here.wrapping_add(strides[direction]);
                if explorer.try_move(direction, there)? {
                    if commands != 0 {
                        reserve(&mut forks, 1)?;
                        forks.push((here, run.depth_of(explorer.floor_cells() - 1)));
                        if forks.len() > most_forks && loops != 0 {
                            explorer.save(forks.len())?;
                            let cells = forks.iter().map(|fork| fork.0).chain([there]);
                            return Ok(End::Forks(cells.collect()));
                        }
                    }
                    here = there;
                    continue 'arrive;
                }
            }
            reserve(&mut runs, 1)?;
            runs.push(run);
            // Back to the latest fork that still has an unseen neighbour.
            unseen = 0;
            while unseen == 0 {
                let Some((cell, depth)) = forks.pop() else {
                    return Ok(if loops == 0 { End::Tree(runs) } else { End::Loops });
                };
                (here, run) = (cell, Run { first: explorer.floor_cells(), depth });
                Around { unseen, strides, .. } = explorer.map.look_round(here)?;
            }
            explorer.restore(forks.len())?;
        }
    }
}

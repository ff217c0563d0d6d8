//! Explores depth first, and returns from a dead end by restoring a snapshot of the droid.
//!
//! Each cell and each wall costs exactly one move, which is the least possible. The droid tries
//! its sides before it goes straight on, since in a corridor that leaves nothing to come back to.

use super::Error;
use super::explorer::Explorer;
use super::map::{Around, START};
use super::tree::Tree;
use crate::intcode::Snapshot;
use crate::memory::reserve;

const fn has_several(set: u32) -> bool {
    set & set.wrapping_sub(1) != 0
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

/// Maps the maze, and gives it as a tree if it has no loop.
#[inline(never)]
pub(super) fn explore(explorer: &mut Explorer<'_>) -> Result<Option<Tree>, Error> {
    let (mut depths, mut snapshot) = (Vec::with_capacity(1024), Snapshot::default());
    let mut has_loop = false;
    let (mut here, mut depth, mut direction) = (START, 0, 0);
    'arrive: loop {
        let Around { mut unseen, floor, mut cells } = explorer.map.look_round(here)?;
        // The last cell of a loop to be found is next to two that were found before.
        has_loop |= has_several(floor);
        reserve(&mut depths, 1)?;
        depths.push(depth);
        if has_several(unseen) {
            explorer.droid.save(&mut snapshot);
        }
        loop {
            let mut commands = COMMANDS[direction][unseen as usize];
            while commands != 0 {
                (direction, commands) = ((commands as usize - 1) % 4, commands >> 8);
                if explorer.try_move(direction, cells[direction])? {
                    if commands != 0 {
                        explorer.forks.push(here, depth, &snapshot)?;
                    }
                    (here, depth) = (cells[direction], depth + 1);
                    continue 'arrive;
                }
            }
            // Back to the latest fork that still has an unseen neighbour.
            loop {
                let Some((fork, blocks)) = explorer.forks.pop_newest() else {
                    return Ok((!has_loop).then_some(Tree { depths }));
                };
                Around { unseen, cells, .. } = explorer.map.look_round(fork.cell)?;
                if unseen != 0 {
                    (here, depth) = (fork.cell, fork.depth);
                    explorer.droid.restore(blocks)?;
                    if has_several(unseen) {
                        snapshot.set_blocks(blocks);
                    }
                    break;
                }
            }
        }
    }
}

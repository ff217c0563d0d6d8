//! Explores depth first, and returns from a dead end by restoring a snapshot of the droid.
//!
//! Each cell and each wall costs exactly one move, which is the least possible. The droid tries
//! its sides before it goes straight on, since in a corridor that leaves nothing to come back to.

use super::Error;
use super::explorer::Explorer;
use super::map::{Around, Cell, START};
use super::tree::Tree;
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

/// How far the search came.
pub(super) enum End {
    /// The maze is mapped, and has no loop.
    Tree(Tree),
    /// The maze is mapped.
    Loops,
    /// The search gave up at these forks. Each has the snapshot of its index.
    Forks(Vec<Cell>),
}

/// Maps the maze, unless it has a loop and needs more than `most_forks` at once.
#[inline(never)]
pub(super) fn explore(explorer: &mut Explorer<'_>, most_forks: usize) -> Result<End, Error> {
    // Each fork's cell and depth. Its snapshot has the number of its index.
    let mut forks: Vec<(Cell, u32)> = Vec::with_capacity(256);
    let (mut depths, mut has_loop) = (Vec::with_capacity(1024), false);
    let (mut here, mut depth, mut direction) = (START, 0, 0);
    'arrive: loop {
        let Around { mut unseen, floor, mut cells } = explorer.map.look_round(here)?;
        // The last cell of a loop to be found is next to two that were found before.
        has_loop |= has_several(floor);
        reserve(&mut depths, 1)?;
        depths.push(depth);
        if has_several(unseen) {
            explorer.save(forks.len())?;
            if forks.len() >= most_forks && has_loop {
                return Ok(End::Forks(forks.iter().map(|fork| fork.0).chain([here]).collect()));
            }
        }
        loop {
            let mut commands = COMMANDS[direction][unseen as usize];
            while commands != 0 {
                (direction, commands) = ((commands as usize - 1) % 4, commands >> 8);
                if explorer.try_move(direction, cells[direction])? {
                    if commands != 0 {
                        reserve(&mut forks, 1)?;
                        forks.push((here, depth));
                    }
                    (here, depth) = (cells[direction], depth + 1);
                    continue 'arrive;
                }
            }
            // Back to the latest fork that still has an unseen neighbour.
            unseen = 0;
            while unseen == 0 {
                let Some(fork) = forks.pop() else {
                    return Ok(if has_loop { End::Loops } else { End::Tree(Tree { depths }) });
                };
                (here, depth) = fork;
                Around { unseen, cells, .. } = explorer.map.look_round(here)?;
            }
            explorer.restore(forks.len())?;
        }
    }
}

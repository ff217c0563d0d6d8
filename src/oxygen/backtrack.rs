//! Explores depth first, and returns from a dead end by restoring a snapshot of the droid.
//!
//! Each cell and each wall costs exactly one move, which is the least possible. The droid tries
//! its sides before it goes straight on, since in a corridor that leaves nothing to come back to.

use super::Error;
use super::map::{Around, Cell, START};
use super::survey::Survey;
use super::tree::Tree;
use crate::intcode::Block;
use crate::memory::reserve;

/// A cell that the droid left before it had tried every direction.
struct Fork {
    cell: Cell,
    /// The moves that led there from the start.
    depth: u32,
    /// Where its snapshot starts in the stack of snapshots.
    snapshot: usize,
}

const fn has_several(set: u32) -> bool {
    set & set.wrapping_sub(1) != 0
}

/// Maps the maze, and gives it as a tree if it has no loop.
#[inline(never)]
pub(super) fn explore(survey: &mut Survey<'_>) -> Result<Option<Tree>, Error> {
    let mut forks: Vec<Fork> = Vec::with_capacity(256);
    let mut snapshots: Vec<Block> = Vec::with_capacity(1024);
    let mut depths = Vec::with_capacity(1024);
    let mut has_loop = false;
    // `first` is the direction to try first: north after a move along a row, and otherwise west.
    let (mut here, mut depth, mut first) = (START, 0, 0);
    'arrive: loop {
        let Around { mut unseen, floor } = survey.map.look_round(here)?;
        // The last cell of a loop to be found is next to two that were found before.
        has_loop |= has_several(floor);
        reserve(&mut depths, 1)?;
        depths.push(depth);
        let mut snapshot = snapshots.len();
        if has_several(unseen) {
            survey.droid.save(&mut snapshots)?;
        }
        loop {
            let mut untried = (unseen << 4 | unseen) >> first & 0b1111;
            while untried != 0 {
                let direction = (untried.trailing_zeros() as usize + first) % 4;
                untried &= untried - 1;
                let there = survey.map.neighbour(here, direction);
                if !survey.probe(direction, there)? {
                    continue;
                }
                if untried == 0 {
                    snapshots.truncate(snapshot);
                } else {
                    reserve(&mut forks, 1)?;
                    forks.push(Fork { cell: here, depth, snapshot });
                    survey.held = size_of_val(&*forks) + size_of_val(&*snapshots);
                }
                (here, depth, first) = (there, depth + 1, !direction & 2);
                continue 'arrive;
            }
            // Back to the latest fork that still has an unseen neighbour.
            unseen = 0;
            while unseen == 0 {
                snapshots.truncate(snapshot);
                let Some(fork) = forks.pop() else {
                    return Ok((!has_loop).then_some(Tree { depths }));
                };
                (here, depth, snapshot) = (fork.cell, fork.depth, fork.snapshot);
                unseen = survey.map.look_round(here)?.unseen;
            }
            survey.droid.restore(&snapshots[snapshot..])?;
        }
    }
}

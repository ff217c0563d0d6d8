//! Explores depth first, and returns from a dead end by restoring a snapshot of the droid.
//!
//! Each cell and each wall costs exactly one move, which is the least possible.

use super::Error;
use super::map::{Cell, START};
use super::survey::Survey;
use crate::control::reserve;

/// A cell that the droid left before it had tried every direction.
struct Fork {
    cell: Cell,
    /// Where its snapshot starts in the stack of snapshots.
    snapshot: usize,
}

pub(super) fn explore(survey: &mut Survey<'_>) -> Result<(), Error> {
    let mut forks: Vec<Fork> = Vec::with_capacity(512);
    let mut snapshots: Vec<i64> = Vec::with_capacity(8192);
    let mut here = START;
    'arrive: loop {
        let mut around = survey.map.around(here);
        let mut unseen = survey.map.unseen(around);
        let mut snapshot = snapshots.len();
        if unseen & unseen.wrapping_sub(1) != 0 {
            survey.droid.save(&mut snapshots)?;
        }
        loop {
            while unseen != 0 {
                let direction = unseen.trailing_zeros() as usize % 4;
                unseen &= unseen - 1;
                if survey.probe(direction, around[direction])? {
                    if unseen == 0 {
                        snapshots.truncate(snapshot);
                    } else {
                        reserve(&mut forks, 1)?;
                        forks.push(Fork { cell: here, snapshot });
                        survey.held = size_of_val(&*forks) + size_of_val(&*snapshots);
                    }
                    here = around[direction];
                    continue 'arrive;
                }
            }
            // Back to the latest fork that still has an unseen neighbour.
            while unseen == 0 {
                snapshots.truncate(snapshot);
                let Some(fork) = forks.pop() else { return Ok(()) };
                (here, snapshot) = (fork.cell, fork.snapshot);
                around = survey.map.around(here);
                unseen = survey.map.unseen(around);
            }
            survey.droid.restore(&snapshots[snapshot..])?;
        }
    }
}

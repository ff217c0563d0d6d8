//! Explores depth first, and returns from a dead end by restoring a snapshot of the droid.
//!
//! Each cell and each wall costs exactly one move, which is the least possible. The droid tries
//! its sides before it goes straight on, since in a corridor that leaves nothing to come back to.

use super::Error;
use super::explorer::Explorer;
use super::map::{Around, Cell, START};
use super::tree::Run;
use crate::Direction;
use crate::limits::memory::reserve;

/// A set without its lowest bit.
const fn all_but_one(set: u32) -> u32 {
    set & set.wrapping_sub(1)
}

/// Where the droid is.
struct Walker {
    cell: Cell,
    /// What is round that cell, less the directions that have been tried.
    around: Around,
    came_along_a_row: bool,
}

impl Walker {
    /// Tries the unseen directions until the droid moves, and gives the cell that it moves to.
    ///
    /// Each direction is a constant in code of its own. So the processor can start on the droid's
    /// answer before it has worked out what is round the cell.
    #[inline(always)]
    fn try_ways(&mut self, explorer: &mut Explorer<'_>) -> Result<Option<Cell>, Error> {
        macro_rules! try_each {
            ($($direction:ident)*) => {$(
                let way = Direction::$direction as usize;
                if self.around.unseen >> way & 1 == 1 {
                    self.around.unseen ^= 1 << way;
                    let there = self.cell.wrapping_add(self.around.strides[way]);
                    if explorer.try_move(way, there)? {
                        self.came_along_a_row = way >= Direction::Left as usize;
                        return Ok(Some(there));
                    }
                }
            )*};
        }
        if !self.came_along_a_row {
            try_each!(Left Right);
        }
        try_each!(Up Down Left Right);
        Ok(None)
    }
}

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
    // Each fork's cell, and the depth of the cells that it leads to. A fork has the snapshot of its
    // index.
    let mut forks: Vec<(Cell, u32)> = Vec::with_capacity(128);
    let (mut runs, mut run) = (Vec::with_capacity(128), Run { first: 0, depth: 0 });
    let around = explorer.map.look_round(START)?;
    let (mut walker, mut loops) = (Walker { cell: START, around, came_along_a_row: true }, 0);
    explorer.save(0)?;
    loop {
        while let Some(there) = walker.try_ways(explorer)? {
            if walker.around.unseen != 0 {
                reserve(&mut forks, 1)?;
                forks.push((walker.cell, run.depth_of(explorer.floor_cells() - 1)));
                if forks.len() > most_forks && loops != 0 {
                    explorer.save(forks.len())?;
                    return Ok(End::Forks(
                        forks.iter().map(|fork| fork.0).chain([there]).collect(),
                    ));
                }
            }
            (walker.cell, walker.around) = (there, explorer.map.look_round(there)?);
            // The last cell of a loop to be found is next to two that were found before.
            loops |= all_but_one(walker.around.floor);
            if all_but_one(walker.around.unseen) != 0 {
                explorer.save(forks.len())?;
            }
        }
        reserve(&mut runs, 1)?;
        runs.push(run);
        // Back to the latest fork that still has an unseen neighbour.
        while walker.around.unseen == 0 {
            let Some((cell, depth)) = forks.pop() else {
                return Ok(if loops == 0 { End::Tree(runs) } else { End::Loops });
            };
            (walker.cell, walker.around) = (cell, explorer.map.look_round(cell)?);
            run = Run { first: explorer.floor_cells(), depth };
        }
        explorer.restore(forks.len())?;
    }
}

//! A finished map, and the flood from its oxygen system.
//!
//! The index for looking a cell up is built only when someone asks.

use std::sync::OnceLock;

use super::map::{Cell, Map, START, known};
use crate::limits::memory::zeroed;
use crate::{Direction, Route, Stopped};

const CONNECTED: &str = "the droid walked from the start to the oxygen system";

/// The cells in reach of the droid, and the minute at which oxygen reaches each.
///
/// Rows and columns count from the north-west corner of the smallest rectangle that holds the
/// floor and the walls round it. That rectangle can be far larger than the maze.
#[derive(Clone, Debug)]
pub struct Maze {
    map: Map,
    oxygen: Cell,
    floor_cells: usize,
    /// Each floor cell and its minute, earliest first, or nothing if the flood has not been run.
    flooded: Vec<[u32; 2]>,
    index: OnceLock<Index>,
}

#[derive(Clone, Debug)]
struct Index {
    /// The north-west and south-east corners on the plane.
    corners: [(i64, i64); 2],
    /// Each floor cell and its minute, in the order of cells.
    sorted: Vec<[u32; 2]>,
}

impl Maze {
    /// What the flood and the index take for each floor cell.
    pub(super) const BYTES_PER_CELL: u64 = 16;

    pub(super) fn new(map: Map, oxygen: Cell, floor_cells: usize) -> Self {
        Self { map, oxygen, floor_cells, flooded: Vec::new(), index: OnceLock::new() }
    }

    /// Gives the minutes at which oxygen reaches the start and the last cell.
    pub(super) fn flood(&mut self) -> Result<(u64, u64), Stopped> {
        self.flooded = flood(&mut self.map, self.oxygen, zeroed(self.floor_cells + 1)?);
        let start = self.flooded.iter().rfind(|&&[cell, _]| cell == START).expect(CONNECTED);
        Ok((start[1].into(), self.flooded[self.floor_cells - 1][1].into()))
    }

    /// The height, walls included.
    pub fn rows(&self) -> usize {
        let [(top, _), (bottom, _)] = self.index().corners;
        (bottom - top + 1) as usize
    }

    /// The width, walls included.
    pub fn columns(&self) -> usize {
        let [(_, left), (_, right)] = self.index().corners;
        (right - left + 1) as usize
    }

    /// The row and column where the droid started.
    pub fn start(&self) -> (usize, usize) {
        self.row_and_column(START)
    }

    /// The row and column of the oxygen system.
    pub fn oxygen(&self) -> (usize, usize) {
        self.row_and_column(self.oxygen)
    }

    /// The minute at which oxygen reaches a cell, or `None` for a wall or a cell out of reach.
    pub fn minutes_to(&self, row: usize, column: usize) -> Option<u64> {
        if row >= self.rows() || column >= self.columns() {
            return None;
        }
        let (top, left) = self.index().corners[0];
        self.minute(self.map.cell_at(top + row as i64, left + column as i64)?).map(u64::from)
    }

    /// A shortest route from the start to the oxygen system.
    pub fn route(&self) -> Route {
        let mut here = START;
        let steps = (0..self.minute(START).expect(CONNECTED)).rev().map(|minute| {
            let neighbours = self.map.strides(here).map(|stride| here.wrapping_add(stride));
            let mut ways = Direction::ALL.into_iter().zip(neighbours);
            let way = ways.find(|&(_, there)| self.minute(there) == Some(minute));
            let (direction, there) = way.expect("oxygen came from a neighbour a minute earlier");
            here = there;
            direction
        });
        Route::new(steps.collect())
    }

    fn minute(&self, cell: Cell) -> Option<u32> {
        let sorted = &self.index().sorted;
        sorted.binary_search_by_key(&cell, |&[cell, _]| cell).ok().map(|at| sorted[at][1])
    }

    fn row_and_column(&self, cell: Cell) -> (usize, usize) {
        let ((row, column), (top, left)) = (self.map.position(cell), self.index().corners[0]);
        ((row - top) as usize, (column - left) as usize)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut sorted = match self.flooded.is_empty() {
                true => {
                    flood(&mut self.map.clone(), self.oxygen, vec![[0; 2]; self.floor_cells + 1])
                }
                false => self.flooded.clone(),
            };
            sorted.sort_unstable_by_key(|&[cell, _]| cell);
            let positions = sorted.iter().map(|&[cell, _]| self.map.position(cell));
            let widen = |[(top, left), (bottom, right)]: [(i64, i64); 2],
                         (row, column): (i64, i64)| {
                [
                    (top.min(row - 1), left.min(column - 1)),
                    (bottom.max(row + 1), right.max(column + 1)),
                ]
            };
            let corners = positions.fold([self.map.position(START); 2], widen);
            Index { corners, sorted }
        })
    }
}

/// A breadth-first search, which lists each floor cell and its minute in `queue`. It turns each
/// cell that it reaches into wall, so as to come once.
///
/// Every neighbour is written at the tail, and only floor moves the tail on, so no branch depends
/// on the maze. For that, `queue` has one place more than there are floor cells.
fn flood(map: &mut Map, oxygen: Cell, mut queue: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    queue[0] = [oxygen, 0];
    map.set(oxygen, known::WALL);
    let mut tail = 1;
    for head in 0..queue.len() - 1 {
        let [cell, minute] = queue[head];
        for neighbour in map.strides(cell).map(|stride| cell.wrapping_add(stride)) {
            queue[tail] = [neighbour, minute + 1];
            tail += usize::from(map.set(neighbour, known::WALL) / known::FLOOR);
        }
    }
    queue.pop();
    queue
}

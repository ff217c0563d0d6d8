//! The cells seen so far, on a plane without edges.
//!
//! The plane is cut into square tiles, and only tiles that the floor touches exist. So memory
//! follows the maze and not its bounding box, which for a staircase is the square of its length.
//! Inside a tile, a neighbour is a fixed distance away in one flat vector.

use std::collections::BTreeMap;

use crate::limits::memory::reserve;
use crate::{Direction, Stopped};

/// The side of a tile. The start is in the middle of the first, which holds a puzzle's maze.
const SIDE: u32 = 64;
const AREA: u32 = SIDE * SIDE;
/// Every cell of this many tiles has a number that fits 32 bits.
const MAX_TILES: usize = (u32::MAX / AREA) as usize;
const NO_TILE: u32 = u32::MAX;
/// What a step in each direction adds to a cell's number, inside a tile. The sum wraps.
const STRIDES: [u32; 4] = [SIDE.wrapping_neg(), SIDE, u32::MAX, 1];

/// A cell's number: `AREA * tile + SIDE * row + column`.
pub(super) type Cell = u32;

pub(super) const START: Cell = SIDE * (SIDE / 2) + SIDE / 2;

/// What is known of a cell. The states of four neighbours, each shifted by its direction, add up
/// to the two masks of [`Around`].
pub(super) mod known {
    pub(crate) const WALL: u8 = 0;
    pub(crate) const NOTHING: u8 = 1;
    pub(crate) const FLOOR: u8 = 1 << 4;
}

/// What each step adds to a cell's number, in the order of [`Direction::ALL`], and sets of its
/// neighbours with a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub(super) strides: [u32; 4],
    pub(super) unseen: u32,
    pub(super) floor: u32,
}

#[derive(Clone, Debug)]
struct Tile {
    /// Its row and column among tiles.
    position: (i64, i64),
    /// The first cell of the tile in each direction, once a floor cell borders on that tile.
    beside: [u32; 4],
}

#[derive(Clone, Debug)]
pub(super) struct Map {
    cells: Vec<u8>,
    tiles: Vec<Tile>,
    /// The first cell of each tile but the first, by its position.
    by_position: BTreeMap<(i64, i64), u32>,
}

impl Map {
    /// A map that knows only that the start is floor.
    pub(super) fn new() -> Self {
        let mut cells = vec![known::NOTHING; AREA as usize];
        cells[START as usize] = known::FLOOR;
        let tiles = vec![Tile { position: (0, 0), beside: [NO_TILE; 4] }];
        Self { cells, tiles, by_position: BTreeMap::new() }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.cells.len() as u64
    }

    /// Gives what was known before.
    #[inline(always)]
    pub(super) fn set(&mut self, cell: Cell, known: u8) -> u8 {
        std::mem::replace(&mut self.cells[cell as usize], known)
    }

    /// What is round a floor cell. Each one is looked round, which creates its neighbours.
    #[inline(always)]
    pub(super) fn look_round(&mut self, cell: Cell) -> Result<Around, Stopped> {
        let (strides, sum) = if is_inner(cell) {
            // One bounds check covers all four.
            let near = &self.cells[(cell - SIDE) as usize..][..2 * SIDE as usize + 1];
            (STRIDES, add_states(near, SIDE, STRIDES))
        } else {
            self.link_tiles(cell)?;
            (self.strides(cell), add_states(&self.cells, cell, self.strides(cell)))
        };
        Ok(Around { strides, unseen: sum & 0b1111, floor: sum >> 4 })
    }

    /// As in [`Around`], for a floor cell that has been looked round.
    #[inline(always)]
    pub(super) fn strides(&self, cell: Cell) -> [u32; 4] {
        if is_inner(cell) { STRIDES } else { self.strides_at_edge(cell) }
    }

    #[cold]
    fn strides_at_edge(&self, cell: Cell) -> [u32; 4] {
        let neighbours = Direction::ALL.map(|direction| match step(cell, direction) {
            (within, false) => cell - cell % AREA + within,
            (within, true) => {
                self.tiles[(cell / AREA) as usize].beside[direction as usize] + within
            }
        });
        neighbours.map(|there| there.wrapping_sub(cell))
    }

    #[cold]
    fn link_tiles(&mut self, cell: Cell) -> Result<(), Stopped> {
        let tile = (cell / AREA) as usize;
        for direction in Direction::ALL {
            let Tile { position: (row, column), beside } = self.tiles[tile];
            if step(cell, direction).1 && beside[direction as usize] == NO_TILE {
                let (down, across) = direction.offset();
                let position = (row + down, column + across);
                let first = self.find_tile(position).map_or_else(|| self.add_tile(position), Ok)?;
                self.tiles[tile].beside[direction as usize] = first;
            }
        }
        Ok(())
    }

    fn find_tile(&self, position: (i64, i64)) -> Option<u32> {
        if position == (0, 0) { Some(0) } else { self.by_position.get(&position).copied() }
    }

    fn add_tile(&mut self, position: (i64, i64)) -> Result<u32, Stopped> {
        let first = self.cells.len();
        if self.tiles.len() == MAX_TILES {
            return Err(Stopped::IndexFull { what: "cells", most: first as u64 });
        }
        reserve(&mut self.cells, AREA as usize)?;
        self.cells.resize(first + AREA as usize, known::NOTHING);
        self.tiles.push(Tile { position, beside: [NO_TILE; 4] });
        self.by_position.insert(position, first as u32);
        Ok(first as u32)
    }

    /// The row and column of a cell on the plane.
    pub(super) fn position(&self, cell: Cell) -> (i64, i64) {
        let (row, column) = self.tiles[(cell / AREA) as usize].position;
        let on_plane = |tile: i64, within: u32| tile * i64::from(SIDE) + i64::from(within % SIDE);
        (on_plane(row, cell / SIDE), on_plane(column, cell))
    }

    /// The cell at a row and column of the plane, if its tile exists.
    pub(super) fn cell_at(&self, row: i64, column: i64) -> Option<Cell> {
        let side = i64::from(SIDE);
        let first = self.find_tile((row.div_euclid(side), column.div_euclid(side)))?;
        Some(first + (row.rem_euclid(side) * side + column.rem_euclid(side)) as u32)
    }
}

#[inline(always)]
fn add_states(cells: &[u8], cell: Cell, strides: [u32; 4]) -> u32 {
    let state = |way: usize| u32::from(cells[cell.wrapping_add(strides[way]) as usize]) << way;
    state(0) + state(1) + state(2) + state(3)
}

/// Whether all four neighbours of a cell are in its own tile.
#[inline(always)]
fn is_inner(cell: Cell) -> bool {
    // One more than the first or the last coordinate has no bit set but perhaps the lowest.
    (cell + 1) & (SIDE - 2) != 0 && (cell + SIDE) & ((SIDE - 2) * SIDE) != 0
}

/// Where in its tile a cell's neighbour is, and whether that is another tile.
#[inline(always)]
fn step(cell: Cell, direction: Direction) -> (u32, bool) {
    let (down, across) = direction.offset();
    let row = (cell / SIDE % SIDE).wrapping_add(down as u32);
    let column = (cell % SIDE).wrapping_add(across as u32);
    (row % SIDE * SIDE + column % SIDE, row.max(column) >= SIDE)
}

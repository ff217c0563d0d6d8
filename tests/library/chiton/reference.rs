//! Random tiles, and the textbook way to cross them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use leastway::Route;
use leastway::chiton::{Cell, Grid};

/// Mixes of risks: even, two-valued, low and constant.
const MIXES: [&str; 8] = ["123456789", "1123456789999", "1199", "11999", "19", "123", "1", "9"];

/// Rows of digits.
pub struct Tile(pub Vec<Vec<u8>>);

impl Tile {
    pub fn from_fn(rows: usize, columns: usize, mut digit: impl FnMut(usize, usize) -> u8) -> Self {
        Self((0..rows).map(|row| (0..columns).map(|column| digit(row, column)).collect()).collect())
    }

    pub fn random(rng: &mut Rng, rows: usize, columns: usize) -> Self {
        let mix = MIXES[rng.usize(..MIXES.len())].as_bytes();
        Self::from_fn(rows, columns, |_, _| mix[rng.usize(..mix.len())])
    }

    pub fn from_text(text: &str) -> Self {
        Self(text.lines().map(|line| line.into()).collect())
    }

    pub fn grid(&self) -> Grid {
        Grid::parse(self.0.join(&b'\n')).unwrap()
    }

    pub fn expand(&self, down: u64, across: u64) -> Expanded {
        let (height, width) = (self.0.len(), self.0[0].len());
        let (rows, columns) = (height * down as usize, width * across as usize);
        let risk = |index: usize| {
            let (row, column) = (index / columns, index % columns);
            let digit = usize::from(self.0[row % height][column % width] - b'1');
            ((digit + row / height + column / width) % 9 + 1) as u8
        };
        Expanded { rows, columns, risks: (0..rows * columns).map(risk).collect() }
    }
}

/// Every risk of a cave, written out.
pub struct Expanded {
    pub rows: usize,
    pub columns: usize,
    risks: Vec<u8>,
}

impl Expanded {
    pub fn index(&self, cell: Cell) -> usize {
        assert!(
            cell.row < self.rows as u64 && cell.column < self.columns as u64,
            "{cell} is outside"
        );
        cell.row as usize * self.columns + cell.column as usize
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index / self.columns) as u64, (index % self.columns) as u64)
    }

    pub fn distances(&self, from: Cell) -> Vec<u64> {
        let mut best = vec![u64::MAX; self.risks.len()];
        let mut heap = BinaryHeap::from([Reverse((0, self.index(from)))]);
        best[self.index(from)] = 0;
        while let Some(Reverse((distance, here))) = heap.pop() {
            let (row, column) = (here / self.columns, here % self.columns);
            for (row, column) in [
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ] {
                if row < self.rows && column < self.columns {
                    let there = row * self.columns + column;
                    let total = distance + u64::from(self.risks[there]);
                    if total < best[there] {
                        best[there] = total;
                        heap.push(Reverse((total, there)));
                    }
                }
            }
        }
        best
    }

    /// From the top left to the bottom right.
    pub fn least_risk(&self) -> u64 {
        *self.distances(Cell::new(0, 0)).last().unwrap()
    }

    /// Where a route ends, and what it costs.
    pub fn replay(&self, from: Cell, route: &Route) -> (Cell, u64) {
        route.steps().iter().fold((from, 0), |(here, total), step| {
            let (down, across) = step.offset();
            let there = Cell::new(
                here.row.wrapping_add_signed(down),
                here.column.wrapping_add_signed(across),
            );
            (there, total + u64::from(self.risks[self.index(there)]))
        })
    }
}

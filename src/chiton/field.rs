//! The distance to every cell in one byte each, and the routes and full distances that it holds.
//!
//! Neighbours' distances differ by at most 9, so their low bytes give the exact difference.

use std::fmt;

use super::Cell;
use super::view::{Spot, View};
use crate::{Direction, Stopped, memory};

/// The low byte of the distance from one start to each cell of a view.
pub(super) struct Field {
    columns: usize,
    low_bytes: Vec<u8>,
}

/// The exact change in distance between two cells at most 14 steps apart: 14 × 9 fits an `i8`.
fn rise(from: u8, to: u8) -> i64 {
    i64::from(to.wrapping_sub(from) as i8)
}

impl Field {
    pub(super) fn new(view: &View<'_>) -> Result<Self, Stopped> {
        let cells = view.rows.saturating_mul(view.columns);
        Ok(Self { columns: view.columns, low_bytes: memory::zeroed(cells)? })
    }

    pub(super) fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.low_bytes[row * self.columns..][..self.columns]
    }

    fn get(&self, (row, column): Spot) -> u8 {
        self.low_bytes[row * self.columns + column]
    }

    /// The steps of a best route from `end` back to `start`, where the distances are measured from.
    pub(super) fn walk_back(
        &self,
        view: &View<'_>,
        end: Cell,
        start: Cell,
    ) -> Result<Vec<Direction>, Stopped> {
        let corners = [view.cell((0, 0)), view.cell((view.rows - 1, view.columns - 1))];
        let between = |value: u64, [a, b]: [u64; 2]| a.min(b) <= value && value <= a.max(b);
        let neighbour = |cell: Cell, step: Direction| {
            let (down, across) = step.offset();
            let row = cell.row.checked_add_signed(down)?;
            let column = cell.column.checked_add_signed(across)?;
            let inside =
                between(row, corners.map(|c| c.row)) && between(column, corners.map(|c| c.column));
            inside.then_some((step, Cell::new(row, column)))
        };

        let (mut steps, mut here) = (Vec::new(), end);
        while here != start {
            let before = self.get(view.spot(here)).wrapping_sub(view.cave.risk_within(here));
            let (step, there) = Direction::ALL
                .into_iter()
                .filter_map(|step| neighbour(here, step))
                .find(|&(_, there)| self.get(view.spot(there)) == before)
                .expect("every cell but the start got its distance from a neighbour");
            memory::reserve(&mut steps, 1)?;
            steps.push(step);
            here = there;
        }
        Ok(steps)
    }
}

/// The least risk from one start to every cell of a cave, in two bytes a cell.
///
/// ```
/// use leastway::chiton::{Cell, Grid, Search};
///
/// let grid = Grid::parse("182\n731\n564\n")?;
/// let distances = Search::new(grid.cave()).from(Cell::new(1, 1)).distances()?;
/// assert_eq!(distances.get(Cell::new(0, 2)), Some(3));
/// assert_eq!(distances.get(Cell::new(3, 0)), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Distances {
    field: Field,
    rows: usize,
    /// The cave's cell at the field's first row and column.
    origin: Cell,
    /// The whole distance of every `ANCHOR_GAP`-th cell of each row.
    anchors: Vec<u64>,
}

const ANCHOR_GAP: usize = 8;

impl Distances {
    /// The bytes that the distances of a view take beyond its field.
    pub(super) fn extra_bytes(view: &View<'_>) -> u64 {
        view.rows as u64 * view.columns.div_ceil(ANCHOR_GAP) as u64 * size_of::<u64>() as u64
    }

    /// Restores whole distances by adding up differences from `start`, whose distance is 0.
    pub(super) fn new(view: &View<'_>, field: Field, start: Spot) -> Result<Self, Stopped> {
        let corner_to_start = (0..start.0).map(|row| ((row, 0), (row + 1, 0)));
        let along_its_row = (0..start.1).map(|column| ((start.0, column), (start.0, column + 1)));
        let climb =
            corner_to_start.chain(along_its_row).map(|(a, b)| rise(field.get(a), field.get(b)));
        let mut first = climb.sum::<i64>().unsigned_abs();

        let mut anchors = memory::with_capacity(view.rows * view.columns.div_ceil(ANCHOR_GAP))?;
        let follow = |near: u64, low_byte: u8| near.wrapping_add_signed(rise(near as u8, low_byte));
        for row in field.low_bytes.chunks(view.columns) {
            first = follow(first, row[0]);
            let mut distance = first;
            anchors.extend(row.iter().step_by(ANCHOR_GAP).map(|&low_byte| {
                distance = follow(distance, low_byte);
                distance
            }));
        }
        Ok(Self { field, rows: view.rows, origin: view.cell((0, 0)), anchors })
    }

    /// The least risk from the start to `cell`, or `None` outside the cave.
    pub fn get(&self, cell: Cell) -> Option<u64> {
        let columns = self.field.columns;
        if cell.row >= self.rows as u64 || cell.column >= columns as u64 {
            return None;
        }
        let row = cell.row.abs_diff(self.origin.row) as usize;
        let column = cell.column.abs_diff(self.origin.column) as usize;
        let anchor = self.anchors[row * columns.div_ceil(ANCHOR_GAP) + column / ANCHOR_GAP];
        Some(anchor.wrapping_add_signed(rise(anchor as u8, self.field.get((row, column)))))
    }
}

impl fmt::Debug for Distances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances")
            .field("rows", &self.rows)
            .field("columns", &self.field.columns)
            .finish_non_exhaustive()
    }
}

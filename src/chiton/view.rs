//! The part of a cave that a search must look at, mirrored to suit it.

use super::grid::{Cave, Lift, MAX_RISK};
use crate::grid::{Cell, Spot};

/// A rectangle of a cave. Its own coordinates start from the corner `origin` and run inwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct View<'a> {
    pub(super) cave: Cave<'a>,
    origin: Cell,
    upwards: bool,
    leftwards: bool,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl<'a> View<'a> {
    /// The rectangle between two opposite corners, whose sides must fit `usize`.
    pub(super) fn new(cave: Cave<'a>, origin: Cell, opposite: Cell) -> Self {
        Self {
            cave,
            origin,
            upwards: opposite.row < origin.row,
            leftwards: opposite.column < origin.column,
            rows: origin.row.abs_diff(opposite.row) as usize + 1,
            columns: origin.column.abs_diff(opposite.column) as usize + 1,
        }
    }

    /// The same rectangle seen from its corner nearest to `cell`, if that is at most `steps` away.
    pub(super) fn seen_from(&self, cell: Cell, steps: usize) -> Option<Self> {
        let (row, column) = self.spot(cell);
        let ends = |at: usize, last: usize| if at <= last - at { (0, last) } else { (last, 0) };
        let (rows, columns) = (ends(row, self.rows - 1), ends(column, self.columns - 1));
        (row.abs_diff(rows.0) + column.abs_diff(columns.0) <= steps).then(|| {
            Self::new(self.cave, self.cell((rows.0, columns.0)), self.cell((rows.1, columns.1)))
        })
    }

    pub(super) fn cells(&self) -> u64 {
        self.rows as u64 * self.columns as u64
    }

    /// The number of cells on the diagonals before `k`: a triangle, less what sticks out of the view.
    pub(super) fn cells_before(&self, k: usize) -> u64 {
        let triangle =
            |cut: usize| k.saturating_sub(cut) as u128 * (k.saturating_sub(cut) as u128 + 1) / 2;
        (triangle(0) - triangle(self.rows) - triangle(self.columns)) as u64
    }

    /// Whether the cave is more than one tile.
    pub(super) fn is_tiled(&self) -> bool {
        self.cave.last() != self.cave.grid.cave().last()
    }

    /// Whether the view's coordinates are the cave's.
    pub(super) fn is_upright(&self) -> bool {
        self.origin == Cell::default()
    }

    /// What moving one tile down, and one tile across, adds to a risk.
    pub(super) fn lifts(&self) -> (Lift, Lift) {
        let lift = |mirrored| Lift(1).times(if mirrored { -1 } else { 1 });
        (lift(self.upwards), lift(self.leftwards))
    }

    pub(super) fn cell(&self, (row, column): Spot) -> Cell {
        let along = |origin: u64, steps: usize, mirrored: bool| match mirrored {
            true => origin - steps as u64,
            false => origin + steps as u64,
        };
        Cell::new(
            along(self.origin.row, row, self.upwards),
            along(self.origin.column, column, self.leftwards),
        )
    }

    pub(super) fn risk(&self, spot: Spot) -> u8 {
        self.cave.risk_within(self.cell(spot))
    }

    /// Where a cell of the rectangle lies in the view.
    pub(super) fn spot(&self, cell: Cell) -> Spot {
        (
            cell.row.abs_diff(self.origin.row) as usize,
            cell.column.abs_diff(self.origin.column) as usize,
        )
    }

    /// Writes the risks of a row from its start. The tiling goes on past the view's edge.
    pub(super) fn fill(&self, row: usize, out: &mut [u8]) {
        let mut start = self.cell((row, 0));
        if self.leftwards {
            // Risks repeat every nine tiles, so whole periods keep the column from going below 0.
            let period = u64::from(MAX_RISK) * self.cave.grid.columns() as u64;
            start.column = start.column % period + period - (out.len() as u64 - 1) % period;
        }
        self.cave.fill(start, out);
        if self.leftwards {
            out.reverse();
        }
    }
}

/// The top left and bottom right cells of a rectangle that holds every best route between two cells.
///
/// Going straight costs at most 9 a step. A route that strays `margin` cells beyond the box round
/// its ends takes `2 * margin` more steps and pays at least 1 for each step, so a margin of 4 times
/// the straight distance is enough.
pub(super) fn reach(cave: Cave<'_>, from: Cell, to: Cell) -> (Cell, Cell) {
    let straight = from.row.abs_diff(to.row) + from.column.abs_diff(to.column);
    let margin = straight.saturating_mul(u64::from(MAX_RISK) / 2);
    let low = |a: u64, b: u64| a.min(b).saturating_sub(margin);
    let high = |a: u64, b: u64, last: u64| a.max(b).saturating_add(margin).min(last);
    let last = cave.last();
    (
        Cell::new(low(from.row, to.row), low(from.column, to.column)),
        Cell::new(high(from.row, to.row, last.row), high(from.column, to.column, last.column)),
    )
}

//! The cave folded onto itself wherever its risks repeat.
//!
//! Risks repeat nine tiles down, and one tile down and one to the left. So a column of nine tiles
//! stands for the whole plane. Its last row lies above its first, and a step off its right side
//! comes back on the left, one tile lower. That is the *torus*. The *strip* is nine tiles of the
//! cave at its full width, folded only from top to bottom, so it keeps the cave's two sides.

use super::course::Course;
use super::point::Point;
use crate::chiton::grid::MAX_RISK;
use crate::grid::Cell;
use crate::limits::memory::{self, Account, Claim};
use crate::{Direction, Stopped};

/// A cell of a [`Ground`]: its row and its column.
pub(super) type Place = (usize, usize);

/// The risks of a torus or a strip.
pub(super) struct Ground<'a> {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// How many rows lower a step off the right side comes back. A strip has none.
    pub(super) twist: Option<usize>,
    /// A point of the course that lies on the first cell.
    origin: Point,
    pub(super) risks: Vec<u8>,
    _claim: Claim<'a>,
}

impl<'a> Ground<'a> {
    /// The folds run through the middle of tiles. On even ground the best laps hug the tiles' edges,
    /// and the search for a toll is slow to improve a lap that runs along a fold.
    pub(super) fn torus(course: &Course<'_>, account: &'a Account) -> Result<Self, Stopped> {
        let (height, width) = course.tile;
        let first = Cell::new(height as u64 / 2, width as u64 / 2);
        Self::new(course, (first, 0), width as u64, Some(height), account)
    }

    pub(super) fn strip(course: &Course<'_>, account: &'a Account) -> Result<Self, Stopped> {
        let first = Cell::new(course.tile.0 as u64 / 2, 0);
        Self::new(course, (first, course.area.first.column), course.columns, None, account)
    }

    /// The cells of a ground of so many columns.
    pub(super) fn cells(course: &Course<'_>, columns: u64) -> u64 {
        (u64::from(MAX_RISK) * course.tile.0 as u64).saturating_mul(columns)
    }

    /// The ground from cell `first` of the turned cave, whose column 0 is like the course's `left`.
    fn new(
        course: &Course<'_>,
        (first, left): (Cell, i64),
        columns: u64,
        twist: Option<usize>,
        account: &'a Account,
    ) -> Result<Self, Stopped> {
        let cells = Self::cells(course, columns);
        let _claim = account.claim(cells)?;
        let mut risks = memory::zeroed(usize::try_from(cells).unwrap_or(usize::MAX))?;
        let (rows, columns) = (risks.len() / columns as usize, columns as usize);
        if course.is_transposed {
            let mut line = memory::zeroed(rows)?;
            for column in 0..columns {
                course.cave.fill(Cell::new(first.column + column as u64, first.row), &mut line);
                let cells = risks[column..].iter_mut().step_by(columns);
                cells.zip(&line).for_each(|(cell, &risk)| *cell = risk);
            }
        } else {
            for (row, line) in (first.row..).zip(risks.chunks_mut(columns)) {
                course.cave.fill(Cell::new(row, first.column), line);
            }
        }
        let origin = Point::new(first.row as i64, left + first.column as i64);
        Ok(Self { rows, columns, twist, origin, risks, _claim })
    }

    /// Where a point of the cave lies.
    pub(super) fn place(&self, point: Point) -> Place {
        let (column, columns) = (point.column - self.origin.column, self.columns as i64);
        let turns = column.div_euclid(columns).rem_euclid(MAX_RISK.into());
        let row = point.row - self.origin.row + turns * self.twist.unwrap_or(0) as i64;
        (row.rem_euclid(self.rows as i64) as usize, column.rem_euclid(columns) as usize)
    }

    /// A point that lies on `place`, at most nine tiles below `near` and less than the ground's width
    /// to either side.
    pub(super) fn point_near(&self, near: Point, place: Place) -> Point {
        let (row, column) = self.place(near);
        let down = (place.0 + self.rows - row) % self.rows;
        near + Point::new(down as i64, place.1 as i64 - column as i64)
    }

    #[inline(always)]
    pub(super) fn index(&self, (row, column): Place) -> usize {
        row * self.columns + column
    }

    /// Where a step leads, unless that is off the side of a strip.
    #[inline(always)]
    pub(super) fn step(&self, (row, column): Place, step: Direction) -> Option<Place> {
        let lower = |by: usize| if row + by < self.rows { row + by } else { row + by - self.rows };
        Some(match step {
            Direction::Up => (lower(self.rows - 1), column),
            Direction::Down => (lower(1), column),
            Direction::Left if column > 0 => (row, column - 1),
            Direction::Left => (lower(self.rows - self.twist?), self.columns - 1),
            Direction::Right if column + 1 < self.columns => (row, column + 1),
            Direction::Right => (lower(self.twist?), 0),
        })
    }
}

//! The question, turned so that it runs down the rows more than along them.

use super::point::{Area, Point};
use crate::Direction;
use crate::chiton::grid::{Cave, MAX_RISK};
use crate::grid::Cell;
use crate::route::{Leg, Legs};

/// The most rows or columns between the ends, which leaves room in 64 bits for all that is near them.
const MAX_APART: u64 = 1 << 62;

/// A cave and two of its cells, perhaps transposed, and perhaps with the ends swapped.
///
/// Its points count from a cell near the start where the tiling looks as it does at the top left.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub(super) cave: Cave<'a>,
    /// The start and the goal as they were asked.
    pub(super) asked: [Cell; 2],
    pub(super) is_transposed: bool,
    is_reversed: bool,
    /// The rows and the columns of a tile.
    pub(super) tile: (usize, usize),
    /// The columns of the cave.
    pub(super) columns: u64,
    /// The cave, less any part that is too far off for a search to reach.
    pub(super) area: Area,
    pub(super) start: Point,
    pub(super) goal: Point,
}

impl<'a> Course<'a> {
    /// Gives `None` if the ends are more than [`MAX_APART`].
    pub(super) fn new(cave: Cave<'a>, from: Cell, to: Cell) -> Option<Self> {
        let (rows, columns) = (from.row.abs_diff(to.row), from.column.abs_diff(to.column));
        if rows.max(columns) > MAX_APART {
            return None;
        }
        // A tile adds its row and its column alike, so the transposed cave is a tiling too.
        let is_transposed = columns > rows;
        let turn = |cell: Cell| if is_transposed { Cell::new(cell.column, cell.row) } else { cell };
        let is_reversed = turn(to).row < turn(from).row;
        let [start, goal] = if is_reversed { [to, from] } else { [from, to] }.map(turn);
        let (tile, last) = (turn(cave.grid.cave().last()), turn(cave.last()));
        let (height, width) = (tile.row + 1, tile.column + 1);

        let along = |at: u64, start: u64, tile: u64| {
            let (origin, far) = (start - start % (u64::from(MAX_RISK) * tile), MAX_APART / 2 * 3);
            (i128::from(at) - i128::from(origin)).clamp(-i128::from(far), far.into()) as i64
        };
        let point = |cell: Cell| {
            Point::new(along(cell.row, start.row, height), along(cell.column, start.column, width))
        };
        Some(Self {
            cave,
            asked: [from, to],
            is_transposed,
            is_reversed,
            tile: (height as usize, width as usize),
            columns: last.column + 1,
            area: Area { first: point(Cell::default()), last: point(last) },
            start: point(start),
            goal: point(goal),
        })
    }

    pub(super) fn shift(&self) -> Point {
        self.goal - self.start
    }

    /// The total of the route as it was asked. Walked backwards, a route pays for its other end.
    pub(super) fn total_as_asked(&self, total: i128) -> i128 {
        let [from, to] = self.asked.map(|cell| i128::from(self.cave.risk_within(cell)));
        if self.is_reversed { total + to - from } else { total }
    }

    /// Some steps with their repeats, as the route that was asked.
    pub(super) fn legs_as_asked(&self, legs: &[(&[Direction], u64)]) -> Legs {
        let turn = |&step: &Direction| if self.is_transposed { step.transposed() } else { step };
        let legs = legs.iter().filter(|(steps, repeat)| !steps.is_empty() && *repeat > 0);
        if self.is_reversed {
            let back =
                |steps: &[Direction]| steps.iter().rev().map(|s| turn(s).reverse()).collect();
            legs.rev().map(|&(steps, repeat)| Leg { route: back(steps), repeat }).collect()
        } else {
            let on = |steps: &[Direction]| steps.iter().map(turn).collect();
            legs.map(|&(steps, repeat)| Leg { route: on(steps), repeat }).collect()
        }
    }
}

//! The whole distance to every cell of a cave, restored from the low bytes that the engines write.

use std::{fmt, iter};

use super::field::ByteField;
use super::grid::MAX_RISK;
use super::view::View;
use crate::grid::{Cell, Spot};
use crate::limits::memory;
use crate::{Direction, Route, Stopped};

/// The least risk from one start to every cell of a cave, in two bytes a cell.
///
/// ```
/// use leastway::chiton::{Cell, Grid, Search};
///
/// let grid = Grid::parse("182\n731\n564\n")?;
/// let distances = Search::new(grid.cave()).from(Cell::new(1, 1)).distances()?;
/// assert_eq!(distances.get(Cell::new(0, 2)), Some(3));
/// assert_eq!(distances.get(Cell::new(3, 0)), None);
/// assert_eq!(distances.route(Cell::new(0, 2)).unwrap().to_string(), "RU");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Distances {
    field: ByteField,
    /// The cave's cell at the field's first row and column.
    origin: Cell,
    /// The whole distance of every `WHOLE_EVERY`-th cell of each row.
    wholes: Vec<u64>,
}

/// Cells this close have distances less than 128 apart, so a low byte gives one from the other.
const WHOLE_EVERY: usize = 8;
const _: () = assert!(WHOLE_EVERY * (MAX_RISK as usize) < 128);

impl Distances {
    /// The bytes that the distances of a view take beyond its field.
    pub(super) fn extra_bytes(view: &View<'_>) -> u64 {
        view.rows as u64 * view.columns.div_ceil(WHOLE_EVERY) as u64 * size_of::<u64>() as u64
    }

    /// Follows the field from `start`, whose distance is 0, to its corner, and then along each row.
    pub(super) fn new(view: &View<'_>, field: ByteField, start: Spot) -> Result<Self, Stopped> {
        let leftwards = (0..start.1).rev().map(|column| (start.0, column));
        let to_corner = leftwards.chain((0..start.0).rev().map(|row| (row, 0)));
        let mut first = to_corner.fold(0, |near, spot| field.distance(spot, near));

        let mut wholes = memory::with_capacity(view.rows * view.columns.div_ceil(WHOLE_EVERY))?;
        for row in 0..view.rows {
            first = field.distance((row, 0), first);
            let mut distance = first;
            wholes.extend((0..view.columns).step_by(WHOLE_EVERY).map(|column| {
                distance = field.distance((row, column), distance);
                distance
            }));
        }
        Ok(Self { field, origin: view.cell((0, 0)), wholes })
    }

    /// The least risk from the start to `cell`, or `None` outside the cave.
    pub fn get(&self, cell: Cell) -> Option<u64> {
        let columns = self.field.columns;
        if cell.row >= self.field.rows as u64 || cell.column >= columns as u64 {
            return None;
        }
        let row = cell.row.abs_diff(self.origin.row) as usize;
        let column = cell.column.abs_diff(self.origin.column) as usize;
        let near = self.wholes[row * columns.div_ceil(WHOLE_EVERY) + column / WHOLE_EVERY];
        Some(self.field.distance((row, column), near))
    }

    /// A best route from the start to `cell`, or `None` outside the cave.
    pub fn route(&self, cell: Cell) -> Option<Route> {
        self.get(cell)?;
        let mut steps: Vec<_> = self.way_back(cell).map(Direction::reverse).collect();
        steps.reverse();
        Some(Route::new(steps))
    }

    /// The steps of a best route from `cell` back to the start. A cell costs the same from every
    /// side, so it got its distance from the neighbour whose distance is least.
    pub(super) fn way_back(&self, mut cell: Cell) -> impl Iterator<Item = Direction> {
        iter::from_fn(move || {
            self.get(cell).filter(|&distance| distance > 0)?;
            let neighbours = Direction::ALL.into_iter().filter_map(|step| {
                let next = step.leave(cell)?;
                Some((self.get(next)?, step, next))
            });
            let (_, step, next) = neighbours.min_by_key(|&(distance, ..)| distance)?;
            cell = next;
            Some(step)
        })
    }
}

impl fmt::Debug for Distances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances")
            .field("rows", &self.field.rows)
            .field("columns", &self.field.columns)
            .finish_non_exhaustive()
    }
}

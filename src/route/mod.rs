//! A walk across a grid or a maze.

mod legs;
mod parse;

use std::fmt::{self, Write};
use std::iter;

pub use legs::{Leg, Legs};

use crate::grid::Cell;

/// The most steps that are read from one input, or taken one by one to price its legs. Each takes
/// a byte, and a count such as `D99` asks for many.
pub(crate) const MAX_STEPS: usize = 100_000_000;

/// One step to a neighbouring cell. North is [`Up`](Self::Up). It displays as its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// To the row before.
    Up,
    /// To the row after.
    Down,
    /// To the column before.
    Left,
    /// To the column after.
    Right,
}

impl Direction {
    /// Every direction, in the order of a droid's commands 1 to 4.
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// What the step adds to the row and to the column.
    pub const fn offset(self) -> (i64, i64) {
        match self {
            Self::Up => (-1, 0),
            Self::Down => (1, 0),
            Self::Left => (0, -1),
            Self::Right => (0, 1),
        }
    }

    /// `U`, `D`, `L` or `R`.
    pub const fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Down => 'D',
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }

    pub(crate) const fn reverse(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The same step when rows and columns change places.
    pub const fn transposed(self) -> Self {
        match self {
            Self::Up => Self::Left,
            Self::Left => Self::Up,
            Self::Down => Self::Right,
            Self::Right => Self::Down,
        }
    }

    /// The step from one cell to another, if they are neighbours.
    pub(crate) fn between(from: Cell, to: Cell) -> Option<Self> {
        Self::ALL.into_iter().find(|step| step.leave(from) == Some(to))
    }

    /// The cell that this step leads to, unless that is above row 0 or left of column 0.
    pub(crate) fn leave(self, cell: Cell) -> Option<Cell> {
        let (down, across) = self.offset();
        Some(Cell::new(cell.row.checked_add_signed(down)?, cell.column.checked_add_signed(across)?))
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// The steps from a start to a goal. It displays as letters, such as `DDRU`.
///
/// ```
/// use leastway::chiton::Cell;
/// use leastway::{Direction, Route};
///
/// let route: Route = "D2 R1".parse()?;
/// assert_eq!(route, Route::from_iter([Direction::Down, Direction::Down, Direction::Right]));
/// assert_eq!(route.cells(Cell::new(0, 0)).last(), Some(Cell::new(2, 1)));
/// # Ok::<(), leastway::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    steps: Vec<Direction>,
}

impl Route {
    pub(crate) fn new(steps: Vec<Direction>) -> Self {
        Self { steps }
    }

    /// The steps, first to last.
    pub fn steps(&self) -> &[Direction] {
        &self.steps
    }

    /// `start`, and then the cell after each step. They end early at a step that would go above
    /// row 0 or left of column 0.
    pub fn cells(&self, start: Cell) -> impl Iterator<Item = Cell> + '_ {
        let mut steps = self.steps.iter();
        iter::successors(Some(start), move |&cell| steps.next()?.leave(cell))
    }
}

impl FromIterator<Direction> for Route {
    fn from_iter<I: IntoIterator<Item = Direction>>(steps: I) -> Self {
        Self::new(steps.into_iter().collect())
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| f.write_char(step.letter()))
    }
}

//! Points and rectangles on the endless tiled plane.

use std::ops::{Add, Mul, Sub};

use crate::Direction;

/// A cell of the plane, or the shift from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) row: i64,
    pub(super) column: i64,
}

impl Point {
    pub(super) const fn new(row: i64, column: i64) -> Self {
        Self { row, column }
    }

    /// The area that two shifts span. It is positive from down to right.
    pub(super) fn cross(self, other: Self) -> i128 {
        i128::from(self.row) * i128::from(other.column)
            - i128::from(self.column) * i128::from(other.row)
    }

    pub(super) fn dot(self, other: Self) -> i128 {
        i128::from(self.row) * i128::from(other.row)
            + i128::from(self.column) * i128::from(other.column)
    }

    /// This point moved `count` times by `shift`, unless that passes 64 bits.
    pub(super) fn moved(self, shift: Self, count: i128) -> Option<Self> {
        let along = |at: i64, by: i64| {
            i64::try_from(count.checked_mul(by.into())?.checked_add(at.into())?).ok()
        };
        Some(Self::new(along(self.row, shift.row)?, along(self.column, shift.column)?))
    }

    /// This point, and then the one after each step.
    pub(super) fn trail(self, steps: &[Direction]) -> impl Iterator<Item = Self> {
        let mut steps = steps.iter();
        std::iter::successors(Some(self), move |&at| Some(at + Self::from(*steps.next()?)))
    }
}

impl From<Direction> for Point {
    #[inline]
    fn from(step: Direction) -> Self {
        let (row, column) = step.offset();
        Self { row, column }
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.column + other.column)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.row - other.row, self.column - other.column)
    }
}

impl Mul<i64> for Point {
    type Output = Self;

    fn mul(self, count: i64) -> Self {
        Self::new(self.row * count, self.column * count)
    }
}

/// The rectangle from its top left to its bottom right point. The default holds only 0,0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub(super) first: Point,
    pub(super) last: Point,
}

impl Area {
    /// The rectangle that some steps from 0,0 keep to.
    pub(super) fn around(steps: &[Direction]) -> Self {
        Point::default().trail(steps).fold(Self::default(), Self::with)
    }

    #[inline]
    pub(super) fn contains(&self, point: Point) -> bool {
        (self.first.row..=self.last.row).contains(&point.row) && self.spans(point.column)
    }

    #[inline]
    pub(super) fn spans(&self, column: i64) -> bool {
        (self.first.column..=self.last.column).contains(&column)
    }

    /// Whether this holds all of `other` when that is moved by `shift`.
    pub(super) fn holds(&self, other: Self, shift: Point) -> bool {
        let holds = |corner: Point| corner.moved(shift, 1).is_some_and(|at| self.contains(at));
        holds(other.first) && holds(other.last)
    }

    /// The point nearest to `point` that is `margin` away from every side, or else in the middle.
    pub(super) fn inset(&self, point: Point, margin: i64) -> Point {
        let along = |at: i64, first: i64, last: i64| match first + margin <= last - margin {
            true => at.clamp(first + margin, last - margin),
            false => first.midpoint(last),
        };
        Point::new(
            along(point.row, self.first.row, self.last.row),
            along(point.column, self.first.column, self.last.column),
        )
    }

    /// The least rectangle that also holds `point`.
    pub(super) fn with(self, point: Point) -> Self {
        Self {
            first: Point::new(self.first.row.min(point.row), self.first.column.min(point.column)),
            last: Point::new(self.last.row.max(point.row), self.last.column.max(point.column)),
        }
    }
}

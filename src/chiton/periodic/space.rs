//! What the floods cross: the cave, or the cave with its long middle folded into one slab.
//!
//! ```text
//!  start  ┌─────────┐
//!         │         │   The cave's own rows, with its walls.
//!         ├─────────┤◄┐
//!  slab   │         │ │ One lap's rows stand for all the middle. A step down from the last
//!         ├─────────┤─┘ may go on, or wrap round to the first.
//!         │         │   The cave's own rows again, moved up by the laps that were left out.
//!  goal   └─────────┘
//! ```
//!
//! Every route of the cave is a walk here, with the same excess at each step.

use std::ops::Range;

use super::course::Course;
use super::point::{Area, Point};
use crate::Direction;

/// The points that exist, and the steps between them.
#[derive(Clone)]
pub(super) struct Space {
    area: Area,
    /// The start, and the goal where it lies here.
    pub(super) ends: [Point; 2],
    /// The rows of the slab, of which the plain cave has none.
    slab: Range<i64>,
    /// The shift of the lap that the slab is folded by.
    lap: Point,
    /// What takes a point below the slab to its place in the cave.
    left_out: Point,
}

impl Space {
    pub(super) fn plain(course: &Course<'_>) -> Self {
        let (ends, none) = ([course.start, course.goal], Point::default());
        Self { area: course.area, ends, slab: i64::MAX..i64::MAX, lap: none, left_out: none }
    }

    /// The cave folded by `lap`, with `kept` laps' rows unfolded after the start and before the
    /// goal. Gives `None` if that leaves nothing out, or if the lap does not lead towards the goal.
    pub(super) fn folded(course: &Course<'_>, lap: Point, kept: i64) -> Option<Self> {
        let laps = course.shift().row.checked_div(lap.row)?.saturating_sub(2 * kept + 1);
        if lap.row < 0 || laps < 1 {
            return None;
        }
        let (goal, top) =
            (course.goal.moved(lap, (-laps).into())?, course.start.row + kept * lap.row);
        // This keeps every column that a flood can reach far from the ends of 64 bits.
        (goal.column.unsigned_abs() < 1 << 60).then(|| Self {
            area: course.area,
            ends: [course.start, goal],
            slab: top..top + lap.row,
            lap,
            left_out: course.goal - goal,
        })
    }

    #[inline(always)]
    pub(super) fn contains(&self, point: Point) -> bool {
        if point.row < self.slab.start {
            self.area.contains(point)
        } else if point.row < self.slab.end {
            // The sides of the cave are the same all along the middle only if the lap runs along them.
            self.lap.column != 0 || self.area.spans(point.column)
        } else {
            self.area.contains(point + self.left_out)
        }
    }

    /// Whether `point` lies as it does in the cave, as seen from the start and from the goal.
    #[inline(always)]
    pub(super) fn is_true_to_ends(&self, point: Point) -> [bool; 2] {
        [point.row < self.slab.start, self.slab.is_empty() || point.row >= self.slab.end]
    }

    /// Where a step leads if it wraps round the slab, where it can.
    #[inline(always)]
    pub(super) fn wrap(&self, from: Point, step: Direction) -> Option<Point> {
        match step {
            Direction::Down if from.row + 1 == self.slab.end => Some(from + step.into() - self.lap),
            Direction::Up if from.row == self.slab.start => Some(from + step.into() + self.lap),
            _ => None,
        }
    }
}

//! The best bounds so far, and the route that has the upper one.

use super::course::Course;
use super::ground::Ground;
use super::point::Point;
use super::toll::Toll;
use crate::Direction::{self, Down, Left, Right, Up};
use crate::chiton::grid::MAX_RISK;
use crate::route::Legs;

/// What has been shown about a course.
pub(super) struct Proof<'a> {
    pub(super) course: Course<'a>,
    /// No route costs less.
    pub(super) lower: i128,
    /// The cheapest route so far, with its total.
    pub(super) best: Option<(u64, Legs)>,
}

impl<'a> Proof<'a> {
    /// Each step costs at least 1.
    pub(super) fn new(course: Course<'a>) -> Self {
        let Point { row, column } = course.shift();
        Self { course, lower: i128::from(row.abs()) + i128::from(column.abs()), best: None }
    }

    /// Whether nothing is left to do: the bounds have met, or the answer is past 64 bits.
    pub(super) fn is_settled(&self) -> bool {
        self.lower >= self.best.as_ref().map_or(1 << 64, |&(total, _)| total.into())
    }

    /// Takes in that no route has less than `excess` under a finished `toll`.
    pub(super) fn raise(&mut self, ground: &Ground<'_>, toll: &Toll<'_>, excess: u64) {
        let height = |point| toll.height(point, ground.index(ground.place(point)));
        let scaled = height(self.course.goal) - height(self.course.start) + i128::from(excess);
        let scale = i128::from(toll.rate.scale);
        // A total is a whole number, so the bound is rounded up.
        let total = (scaled + scale - 1).div_euclid(scale);
        self.lower = self.lower.max(self.course.total_as_asked(total));
    }

    /// Keeps these steps with their repeats if they are a better route. They are followed and priced
    /// in the cave itself, so the upper bound does not depend on how they were found.
    pub(super) fn offer(&mut self, legs: &[(&[Direction], u64)]) {
        let (legs, [from, to]) = (self.course.legs_as_asked(legs), self.course.asked);
        if let Ok((end, total)) = self.course.cave.follow(from, &legs)
            && end == to
            && self.best.as_ref().is_none_or(|&(best, _)| total <= best)
        {
            self.best = Some((total, legs));
        }
    }

    /// Offers the route that goes straight to `from`, by `middle` to `to`, and straight to the goal.
    /// With free laps as the middle, that is a close upper bound for a proof that stays open.
    pub(super) fn offer_by_way_of(
        &mut self,
        [from, to]: [Point; 2],
        middle: &[(&[Direction], u64)],
    ) {
        let Course { start, goal, tile, .. } = self.course;
        let ways = [from - start, goal - to].map(|shift| straight(shift, tile));
        let [before, after] =
            ways.each_ref().map(|way| way.each_ref().map(|(steps, repeat)| (&steps[..], *repeat)));
        self.offer(&[&before, middle, &after].concat());
    }
}

/// A way down or up and then across, each as whole laps of nine tiles and the steps left over.
fn straight(shift: Point, (height, width): (usize, usize)) -> [(Vec<Direction>, u64); 4] {
    let along = |steps: i64, tile: usize, back, on| {
        let (step, lap) = (if steps < 0 { back } else { on }, usize::from(MAX_RISK) * tile);
        let (laps, rest) = (steps.unsigned_abs() / lap as u64, steps.unsigned_abs() % lap as u64);
        [(vec![step; if laps > 0 { lap } else { 0 }], laps), (vec![step; rest as usize], 1)]
    };
    let ([a, b], [c, d]) =
        (along(shift.row, height, Up, Down), along(shift.column, width, Left, Right));
    [a, b, c, d]
}

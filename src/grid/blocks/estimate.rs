//! A lower bound on the rest of the way to a goal, which steers the search as in A*.

use super::{Edge, Place, SIDE, STEP, Side};
use crate::grid::Query;

/// The cost of going straight to the box round the goals, if every cell cost the least.
///
/// No step lowers it by more than the step costs. So a distance plus this estimate never falls
/// along a route, and the search may order blocks by that sum.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    /// The first and last row of the box, and its first and last column.
    rows: (f64, f64),
    columns: (f64, f64),
    /// The price of each step of the longer of the two offsets, and of the shorter.
    per_longer: f64,
    per_shorter: f64,
}

impl Estimate {
    /// With no goals, the estimate is 0 everywhere.
    pub(super) fn new(query: &Query<'_>, least: f64) -> Self {
        let span = |along: fn(&(usize, usize)) -> usize| {
            let places = || query.goals.iter().map(along);
            Some((places().min()? as f64, places().max()? as f64))
        };
        let Some((rows, columns)) = span(|goal| goal.0).zip(span(|goal| goal.1)) else {
            return Self::default();
        };
        // Two straight steps can stand in for a diagonal one. A diagonal shorter than 1 can zigzag
        // in place of straight steps.
        let diagonal = if query.rules.diagonals { query.rules.diagonal.min(2.0) } else { 2.0 };
        let (longer, shorter) = (diagonal.min(1.0), (diagonal - 1.0).max(0.0));
        // Below this, a product loses so many digits that it could round up by more than the slack.
        let least = if least * longer < 1e-300 { 0.0 } else { least };
        Self { rows, columns, per_longer: least * longer, per_shorter: least * shorter }
    }

    /// The estimate for each cell on one side of a block.
    #[inline(always)]
    pub(super) fn along(&self, (row, column): Place, side: Side) -> Edge {
        let mut estimates = [0.0; SIDE];
        if self.per_longer == 0.0 {
            return estimates;
        }
        let ((fixed, fixed_span), (first, span)) = match side {
            Side::Top | Side::Bottom => ((row, self.rows), (column, self.columns)),
            Side::Left | Side::Right => ((column, self.columns), (row, self.rows)),
        };
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let outside = |at: f64, (low, high): (f64, f64)| greater(greater(low - at, at - high), 0.0);
        let is_far_side = matches!(side, Side::Bottom | Side::Right);
        let a = outside(((fixed + usize::from(is_far_side)) * STEP) as f64, fixed_span);
        let first = (first * STEP) as f64;
        for (estimate, offset) in estimates.iter_mut().zip(0u8..) {
            let b = outside(first + f64::from(offset), span);
            *estimate =
                greater(a, b) * self.per_longer + (a + b - greater(a, b)) * self.per_shorter;
        }
        estimates
    }
}

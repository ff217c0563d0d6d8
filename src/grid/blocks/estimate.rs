//! A lower bound on the rest of the way to a goal, which steers the search as in A*.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lane::Distances;
use super::place::{Place, STEP, Side};
use crate::grid::Query;

/// On even ground, many blocks would have the same key. Understating the estimate a little puts
/// those nearer the start first, which saves up to half of the visits.
const UNDERSTATED: f64 = 1.0 - 1.0 / 1024.0;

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
        let least = if least * longer < 1e-300 { 0.0 } else { least * UNDERSTATED };
        Self { rows, columns, per_longer: least * longer, per_shorter: least * shorter }
    }

    /// The estimate for each cell on one side of a block.
    #[inline(always)]
    pub(super) fn along<S: Simd>(&self, simd: S, (row, column): Place, side: Side) -> Distances<S> {
        let mut estimates = [f64x8::splat(simd, 0.0); 4];
        if self.per_longer == 0.0 {
            return estimates;
        }
        let ((fixed, fixed_span), (first, span)) = match side {
            Side::Top | Side::Bottom => ((row, self.rows), (column, self.columns)),
            Side::Left | Side::Right => ((column, self.columns), (row, self.rows)),
        };
        let at = ((fixed + usize::from(matches!(side, Side::Bottom | Side::Right))) * STEP) as f64;
        let across = f64x8::splat(simd, at - fixed_span.1).max(fixed_span.0 - at).max(0.0);
        let mut at = f64x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
            + (first * STEP) as f64;
        for estimate in &mut estimates {
            let along = (at - span.1).max(-at + span.0).max(0.0);
            *estimate = along.max(across) * self.per_longer + along.min(across) * self.per_shorter;
            at += 8.0;
        }
        estimates
    }
}

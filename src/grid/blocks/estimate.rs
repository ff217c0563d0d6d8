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
    /// The price of each row to go, and of each column, and what a diagonal step saves on one of each.
    per_row: f64,
    per_column: f64,
    saving: f64,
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
        let steps = query.rules.steps();
        let [down, across, diagonal] = [0, 1, 2].map(|slant| steps.length(slant));
        // Two straight steps can stand in for a diagonal one, and a short diagonal can zigzag in
        // place of straight steps.
        let diagonal = if steps.diagonals { diagonal.min(down + across) } else { down + across };
        let (down, across) = (down.min(diagonal), across.min(diagonal));
        // Below this, a product loses so many digits that it could round up by more than the slack.
        let least = if least * down.min(across) < 1e-300 { 0.0 } else { least * UNDERSTATED };
        let saving = least * (down + across - diagonal);
        Self { rows, columns, per_row: least * down, per_column: least * across, saving }
    }

    /// The estimate for each cell on one side of a block.
    #[inline(always)]
    pub(super) fn along<S: Simd>(&self, simd: S, (row, column): Place, side: Side) -> Distances<S> {
        let mut estimates = [f64x8::splat(simd, 0.0); 4];
        if self.per_row == 0.0 {
            return estimates;
        }
        let (rows, columns) =
            ((row, self.rows, self.per_row), (column, self.columns, self.per_column));
        let ((fixed, fixed_span, per_fixed), (first, span, per_step)) = match side {
            Side::Top | Side::Bottom => (rows, columns),
            Side::Left | Side::Right => (columns, rows),
        };
        let at = ((fixed + usize::from(matches!(side, Side::Bottom | Side::Right))) * STEP) as f64;
        let across = f64x8::splat(simd, at - fixed_span.1).max(fixed_span.0 - at).max(0.0);
        let mut at = f64x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
            + (first * STEP) as f64;
        for estimate in &mut estimates {
            let along = (at - span.1).max(-at + span.0).max(0.0);
            *estimate = along * per_step + across * per_fixed - along.min(across) * self.saving;
            at += 8.0;
        }
        estimates
    }
}

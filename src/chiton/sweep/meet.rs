//! Sweeps from two opposite corners at once, on threads that never wait for each other.
//!
//! ```text
//! start +-------/---/--+      The sweep from the start ends on diagonal B, and the one from the
//!       |      A   B   |      goal on A. Cut any route where it first reaches B. The first sweep
//!       |     /   /    |      has seen its beginning. The second has seen the rest, unless that
//!       +----/---/-----+ goal turns back as far as A, which costs more than a total that was seen.
//! ```

use std::sync::{Mutex, PoisonError};

use super::front::Front;
use super::kernel::Overrun;
use super::region::Region;
use super::risks::RiskTable;
use super::sweeper::{DEEP_RINGS, Halt, Sweeper};
use super::workers;
use crate::Stopped;
use crate::chiton::grid::MAX_RISK;
use crate::chiton::view::View;

/// The diagonals from A to B. Both must be in the window at once.
const OVERLAP: usize = 192;

/// What one of the two sweeps found.
struct Half {
    /// The distances on B, by rows from its corner.
    on_cut: Vec<i64>,
    /// The least distance on its last diagonal.
    nearest: i64,
}

/// The end of two sweeps that both succeeded.
pub(super) enum Meeting {
    Proved(u64),
    /// A route that both missed might be cheaper than the best that they saw.
    InDoubt,
}

/// Whether two sweeps are likely to prove the distance across `view`. In an oblong, the cells that
/// are nearest to each corner lie far from a best route, which makes the proof too weak.
pub(super) fn suits(view: &View<'_>) -> bool {
    view.rows.abs_diff(view.columns) <= OVERLAP / 2 && view.rows >= 8 * OVERLAP
}

/// The distance from the first corner of `view` to the last, or `None` if it is too winding to sweep.
pub(super) fn across(
    sweeper: &Sweeper<'_>,
    view: &View<'_>,
    threads: usize,
) -> Result<Option<Meeting>, Stopped> {
    let goal = (view.rows - 1, view.columns - 1);
    let backwards = View::new(view.cave, view.cell(goal), view.cell((0, 0)));
    let cut = (goal.0 + goal.1 + OVERLAP) / 2;
    // The two share one count of cells, and once it is an error, both stop.
    let progress = Mutex::new(Ok(0));
    let report = |more: u64| {
        let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
        let done = view.cells().min((*progress)? + more);
        *progress = sweeper.control.report(done, Some(view.cells())).map(|()| done);
        progress.map(drop)
    };
    let (first, second) = workers::join(
        || half(sweeper, view, (cut, 0), threads / 2, &report),
        || {
            half(
                sweeper,
                &backwards,
                (goal.0 + goal.1 - cut, OVERLAP),
                threads - threads / 2,
                &report,
            )
        },
    );
    let Some((first, second)) = first?.zip(second?) else { return Ok(None) };

    // Both sweeps paid for the cell where they meet, and neither for the goal.
    let rows = (cut + 1).saturating_sub(view.columns)..;
    let totals = rows.zip(first.on_cut.iter().zip(second.on_cut.iter().rev()));
    let seen = totals.map(|(row, (a, b))| a + b - i64::from(view.risk((row, cut - row)))).min();
    let unseen = first.nearest + OVERLAP as i64 + second.nearest - i64::from(MAX_RISK);
    Ok(Some(match seen {
        Some(seen) if seen <= unseen => {
            Meeting::Proved(seen.unsigned_abs() + u64::from(view.risk(goal)))
        }
        _ => Meeting::InDoubt,
    }))
}

/// Sweeps `view` to diagonal `cut`, and `further` beyond it.
fn half(
    sweeper: &Sweeper<'_>,
    view: &View<'_>,
    (cut, further): (usize, usize),
    threads: usize,
    report: &(dyn Fn(u64) -> Result<(), Stopped> + Sync),
) -> Result<Option<Half>, Stopped> {
    let (risks, end) = (RiskTable::new(view, sweeper.account)?, cut + further + 1);
    let distances = |front: &Front<'_>, k: usize| {
        let rows = (k + 1).saturating_sub(view.columns)..view.rows.min(k + 1);
        rows.map(|row| front.distance(row, k).ok_or(Overrun)).collect::<Result<Vec<i64>, _>>()
    };
    let attempt = |mut front: Front<'_>| -> Result<Half, Halt> {
        while front.window().end < end {
            let before = view.cells_before(front.window().end);
            front.step(front.step_end(end), threads)?;
            report(view.cells_before(front.window().end) - before)?;
        }
        let nearest = distances(&front, end - 1)?.into_iter().min().ok_or(Overrun)?;
        Ok(Half { on_cut: distances(&front, cut)?, nearest })
    };
    let mut sweeper = Sweeper { budget: sweeper.budget / 2, ..*sweeper };
    sweeper.deepen(Region::plane(&risks, view), DEEP_RINGS, |row| (row == 0).then_some(0), attempt)
}

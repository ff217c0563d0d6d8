//! The sweep: exact distances from a corner, by vector passes over diagonals.
//!
//! The cells of a diagonal do not touch each other, so one instruction can relax many of them. A
//! forward pass tries every move right and down, and a backward pass every move left and up. Every
//! value is the cost of a real route, and when neither pass changes anything no move can lower
//! one, so the distances are exact.
//!
//! Best routes seldom turn far back, so only recent diagonals are kept. If an improvement does reach
//! the oldest, the sweep starts again and keeps more, and in the end gives up.
//!
//! | File | Term | Meaning |
//! | --- | --- | --- |
//! | `region.rs` | region | The cells to sweep: a plane, or a tube for the proof along the diagonal. |
//! | `strip.rs` | strip | 128 rows of the region. |
//! | `kernel.rs` | ring, pass | A strip's recent diagonals, and one run over some of them. A ring's *depth* is their number, and its *tail* is the oldest. |
//! | `span.rs` | span | Consecutive diagonals that still need a pass. |
//! | `risks.rs` | batch | 16 new diagonals, whose risks are made together. |
//! | `front.rs` | front, window | The newest diagonal, and all those that the rings hold. |
//! | `relax.rs` | step | One move of the front, by a few batches in every strip. |
//! | `sweeper.rs` | budget | The work that a series of sweeps may do, with ever deeper rings. |
//! | `copy.rs` | field | The distance of every cell, kept only for a route or on request. |
//! | `snapshot.rs` | snapshot | A copy of the window. |

mod copy;
mod front;
mod kernel;
mod region;
mod relax;
mod risks;
mod snapshot;
mod span;
mod strip;
mod sweeper;

pub(super) use front::Front;
pub(super) use kernel::{Overrun, ROWS};
pub(super) use region::{Region, Shape};
pub(super) use risks::RiskTable;
pub(super) use snapshot::Snapshot;
use sweeper::DEEP_RINGS;
pub(super) use sweeper::{Halt, Sweeper, UNLIMITED};

use super::view::View;
use crate::chiton::field::ByteField;
use crate::grid::Spot;
use crate::limits::pool::Pool;
use crate::{Control, Stopped};

/// The most steps from its corner that a sweep may start. It must lie in the first strip.
pub(super) const NEAR_CORNER: usize = 64;
/// Below this, starting threads costs more than they save.
const CELLS_FOR_THREADS: u64 = 3_000_000;

impl Sweeper<'_> {
    /// The distance from `start`, which is near the view's first corner, to `goal`, with every
    /// distance in `field` if one is given. Gives `None` for a grid too winding to sweep.
    pub(super) fn search(
        &mut self,
        view: &View<'_>,
        [start, goal]: [Spot; 2],
        mut field: Option<&mut ByteField>,
    ) -> Result<Option<u64>, Stopped> {
        let (control, depth) = (self.control, first_depth(view, start));
        let risks = RiskTable::new(view, self.account)?;
        let region = Region::plane(&risks, view);

        let useful = view.rows.min(view.columns) / ROWS / (2 * relax::STRIPS_PER_THREAD);
        let pool = Pool::new(&control, if view.cells() < CELLS_FOR_THREADS { 1 } else { useful });
        let mut attempt = |mut front: Front<'_>| {
            front.start_at(start)?;
            cross(front, view, goal, field.as_deref_mut(), pool.threads(), &control)
        };
        pool.lead(|| self.deepen(region, depth, |_| None, &mut attempt))
    }
}

/// The depth of the first rings. In a small view, routes turn back less and starting again is
/// cheap, while fresh memory takes longer than the sweep. They always reach from `start` to the corner.
fn first_depth(view: &View<'_>, start: Spot) -> usize {
    let depth = match view.cells() {
        ..300_000 => DEEP_RINGS / 4,
        300_000..=1_000_000 => DEEP_RINGS / 2,
        _ => DEEP_RINGS,
    };
    depth.max((4 * (start.0 + start.1)).next_power_of_two())
}

/// Takes the front across the whole view: a best route may come back from beyond its goal.
fn cross(
    mut front: Front<'_>,
    view: &View<'_>,
    (goal_row, goal_column): Spot,
    mut field: Option<&mut ByteField>,
    threads: usize,
    control: &Control<'_>,
) -> Result<u64, Halt> {
    let (end, goal_diagonal, mut answer) =
        (view.rows + view.columns - 1, goal_row + goal_column, None);
    loop {
        // A diagonal that leaves the window is final: any later change to it is an overrun.
        let window = front.window();
        let to = front.step_end(end);
        if window.contains(&goal_diagonal) {
            answer = front.distance(goal_row, goal_diagonal);
        }
        if let Some(field) = &mut field {
            front.copy_out(
                window.start..if window.end == end { end } else { front.tail_at(to) },
                field,
            );
        }
        if window.end == end {
            return Ok(answer.ok_or(Overrun)?.unsigned_abs());
        }
        front.step(to, threads)?;
        control.report(view.cells_before(to), Some(view.cells()))?;
    }
}

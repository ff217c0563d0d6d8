//! The least risk across any number of tiles, proved by two bounds that meet.
//!
//! Cut a route at its last cell on a diagonal near the start, and at its next cell on a diagonal
//! near the goal. The two ends are priced by sweeping the [`corner`]s. The long middle is swept on a
//! [`tube`], whose distances soon repeat, so that nearly all of it can be skipped:
//!
//! - With a wall along it, the tube is a band round the cave's main diagonal. Its routes are real,
//!   so it gives an upper bound.
//! - Without, every real route maps onto it at the same cost, so it gives a lower bound. A toll on
//!   its seam, which real routes get back, stops it from winding more or less than they can.
//!
//! `docs/periodic.md` gives the argument in full.

mod corner;
mod tube;

use corner::Corner;
use tube::Tube;

use super::lanes::ROWS;
use super::sweep::{Sweeper, Terrain};
use super::view::View;
use super::{Bounds, Cave, Cell, Error};
use crate::Stopped;

/// Each attempt's widths, as multiples of a unit of about one strip: the band, and the open tube.
/// A tube `n` units round can charge a toll in steps of `1/n` a unit.
const ATTEMPTS: [(usize, usize); 4] = [(3, 1), (6, 2), (9, 3), (18, 12)];

/// Whether `cave` is a square tile, as many times down as across.
pub(super) fn covers(cave: Cave<'_>) -> bool {
    cave.grid.rows() == cave.grid.columns() && cave.rows() == cave.columns()
}

/// Whether a proof should take less time than a sweep.
pub(super) fn is_faster(cave: Cave<'_>) -> bool {
    cave.rows() / 32 >= unit(cave).max(ROWS) as u64
}

/// The most work to spend on a proof: a few seconds for a puzzle's tile, and more for a larger one.
pub(super) fn budget(cave: Cave<'_>) -> u64 {
    400_000_000 + 400 * cave.grid.cave().rows().pow(2)
}

/// The most whole tiles that fit one strip, or one tile, in cells.
fn unit(cave: Cave<'_>) -> usize {
    let tile = cave.grid.rows();
    (ROWS / tile).max(1) * tile
}

/// The best bounds found within the budget, or `None` if the cave is too small to have a middle.
pub(super) fn bound(cave: Cave<'_>, mut sweeper: Sweeper<'_>) -> Result<Option<Bounds>, Error> {
    let steps = 2 * i128::from(cave.rows() - 1);
    let (mut lower, mut upper, mut toll_per_unit, mut tried) = (steps, 9 * steps, 0, false);

    for (band, round) in ATTEMPTS {
        let cut = (band + 1) * unit(cave);
        if (cut + corner::OVERSHOOT) as u64 >= cave.rows() || lower == upper {
            break;
        }
        tried = true;
        // The terrain and the corners' sweeps only look at the cells near the cave's two ends.
        let side = (cut + corner::OVERSHOOT) as u64;
        let first = View::new(cave, Cell::default(), Cell::new(side, side));
        let last = View::new(
            cave,
            cave.last(),
            Cell::new(cave.last().row - side, cave.last().column - side),
        );
        sweeper.held = 2 * Terrain::bytes(&first);
        sweeper.control.admit(sweeper.held)?;
        let terrain = Terrain::new(&first)?;
        let start = Corner::sweep(&terrain, &first, cut, &mut sweeper)?;
        let goal = Corner::sweep(&Terrain::new(&last)?, &last, cut, &mut sweeper)?;
        let (Some(start), Some(goal)) = (start, goal) else { break };
        let tube = Tube { cave, terrain: &terrain, start, goal: goal.turned(&last) };

        upper = upper.min(tube.upper_bound(band * unit(cave), &mut sweeper)?.unwrap_or(upper));
        let rows = round * unit(cave);
        let at_toll = |toll| tube.lower_bound(rows, toll, &mut sweeper);
        if let Some((toll, bound)) =
            best_toll(toll_per_unit * round as i64, rows as i64, upper, at_toll)?
        {
            (lower, toll_per_unit) = (lower.max(bound), toll / round as i64);
        }
    }

    debug_assert!(lower <= upper, "a bound is wrong: {lower} > {upper}");
    let fit = |bound: i128| u64::try_from(bound).map_err(|_| Error::Overflow);
    tried.then(|| Ok(Bounds { lower: fit(lower)?, upper: fit(upper)? })).transpose()
}

/// Looks for a toll from `-most` to `most` whose lower bound reaches `target`, and returns the best
/// that it meets, with its bound.
///
/// The bound is the least of functions linear in the toll, so it is concave. The line through the
/// last two points then lies above it further on, and following that line up to the target never
/// passes the first toll that would reach it.
fn best_toll(
    guess: i64,
    most: i64,
    target: i128,
    mut bound_at: impl FnMut(i64) -> Result<Option<i128>, Stopped>,
) -> Result<Option<(i64, i128)>, Stopped> {
    let Some(mut best) = bound_at(guess)? else { return Ok(None) };
    let mut toll = guess;
    for direction in [1, -1] {
        let mut stride = 1;
        while best < target && (toll + direction * stride).abs() <= most {
            let Some(next) = bound_at(toll + direction * stride)?.filter(|&next| next > best)
            else {
                break;
            };
            let rest = ((target - next) * i128::from(stride))
                .unsigned_abs()
                .div_ceil((next - best).unsigned_abs());
            (toll, best) = (toll + direction * stride, next);
            stride = rest.clamp(1, 2 * most as u128) as i64;
        }
        if toll != guess {
            break;
        }
    }
    Ok(Some((toll, best)))
}

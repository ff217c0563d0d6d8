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
//! `docs/periodic.md` gives the argument in full. The *seam* is where a tube's last row meets its
//! first, and a *unit* is the whole tiles that make about one strip of the sweep.

mod corner;
mod tube;

use corner::{Corner, OVERSHOOT};
use tube::Tube;

use super::error::{Bounds, Error};
use super::grid::{Cave, MAX_RISK};
use super::sweep::{ROWS, RiskTable, Sweeper};
use super::view::View;
use crate::Stopped;
use crate::grid::Cell;

/// The widths, in units, of one attempt at a proof.
#[derive(Clone, Copy)]
struct Widths {
    /// Of the band that gives the upper bound.
    band: usize,
    /// Round the tube that gives the lower bound. A wider one can charge a finer toll for each unit.
    tube: usize,
}

const ATTEMPTS: [Widths; 4] = [
    Widths { band: 3, tube: 1 },
    Widths { band: 6, tube: 2 },
    Widths { band: 9, tube: 3 },
    Widths { band: 18, tube: 12 },
];

impl Widths {
    /// The diagonal, counted from each corner, at which routes are cut. The band fits within it.
    fn cut(self, cave: Cave<'_>) -> usize {
        (self.band + 1) * unit(cave)
    }

    /// The side of the square at each corner that is swept.
    fn corner_side(self, cave: Cave<'_>) -> u64 {
        (self.cut(cave) + OVERSHOOT) as u64
    }
}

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
    let mut fitting = ATTEMPTS.iter().filter(|widths| widths.corner_side(cave) < cave.rows());
    let Some(mut widths) = fitting.next() else { return Ok(None) };
    let steps = 2 * i128::from(cave.rows() - 1);
    let mut proof = Proof { lower: steps, upper: i128::from(MAX_RISK) * steps, toll_per_unit: 0 };
    while proof.tighten(cave, *widths, &mut sweeper)? && proof.lower < proof.upper {
        let Some(wider) = fitting.next() else { break };
        widths = wider;
    }

    let Proof { lower, upper, .. } = proof;
    debug_assert!(lower <= upper, "a bound is wrong: {lower} > {upper}");
    let fit = |bound: i128| u64::try_from(bound).map_err(|_| Error::Overflow);
    Ok(Some(Bounds { lower: fit(lower)?, upper: fit(upper)? }))
}

/// What the attempts so far have shown.
struct Proof {
    lower: i128,
    upper: i128,
    /// The best toll of the last attempt, which is the next one's first guess.
    toll_per_unit: i64,
}

impl Proof {
    /// Makes one attempt. Gives `false` if the corners could not be swept: wider ones would fail too.
    fn tighten(
        &mut self,
        cave: Cave<'_>,
        widths: Widths,
        sweeper: &mut Sweeper<'_>,
    ) -> Result<bool, Stopped> {
        let (cut, side, end) = (widths.cut(cave), widths.corner_side(cave), cave.last());
        let first = View::new(cave, Cell::default(), Cell::new(side, side));
        let last = View::new(cave, end, Cell::new(end.row - side, end.column - side));
        let risks = RiskTable::new(&first, sweeper.account)?;
        let start = Corner::sweep(&risks, &first, cut, sweeper)?;
        let goal = Corner::sweep(&RiskTable::new(&last, sweeper.account)?, &last, cut, sweeper)?;
        let (Some(start), Some(goal)) = (start, goal) else { return Ok(false) };
        let tube = Tube { cave, risks: &risks, start, goal: goal.turned(&last) };

        if let Some(upper) = tube.upper_bound(widths.band * unit(cave), sweeper)? {
            self.upper = self.upper.min(upper);
        }
        let (units, rows) = (widths.tube as i64, widths.tube * unit(cave));
        let at_toll = |toll| tube.lower_bound(rows, toll, sweeper);
        if let Some((toll, lower)) =
            best_toll(self.toll_per_unit * units, rows as i64, self.upper, at_toll)?
        {
            (self.lower, self.toll_per_unit) = (self.lower.max(lower), toll / units);
        }
        Ok(true)
    }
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

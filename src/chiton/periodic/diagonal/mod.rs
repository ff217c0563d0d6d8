//! A quick proof for the puzzle's own question: a square tile, N by N times, from corner to corner.
//!
//! It guesses that the best route keeps near the main diagonal, as it does on rough ground, and so
//! needs no search for a toll. It runs on the sweep, and is done in the time of a few passes over
//! the torus. It gives no route, and where its bounds do not meet, the general proof takes over.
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
//! first.

mod corner;
mod tube;

use corner::{Corner, OVERSHOOT};
use tube::Tube;

use crate::chiton::grid::Cave;
use crate::chiton::sweep::{ROWS, RiskTable, Sweeper};
use crate::chiton::view::View;
use crate::grid::Cell;
use crate::simd::Cpu;
use crate::{Control, Stopped};

/// The width in tiles of the band that gives the upper bound. The tube is one tile round.
const BAND: usize = 3;
/// On a tile with a shorter side, the general proof is about as quick.
const MIN_SIDE: usize = 64;

/// Whether `cave` is a square tile, as many times down as across, and so often that this proof
/// should take less time than a sweep. Its corners then lie far apart.
pub(in crate::chiton) fn suits(cave: Cave<'_>) -> bool {
    let tile = cave.grid.rows();
    tile >= MIN_SIDE
        && (tile, cave.rows()) == (cave.grid.columns(), cave.columns())
        && cave.rows() / 32 >= tile.max(ROWS) as u64
}

/// The least risk from the top left to the bottom right, if the bounds meet and it fits 64 bits.
pub(in crate::chiton) fn prove(
    cave: Cave<'_>,
    cpu: Cpu,
    control: Control<'_>,
) -> Result<Option<u64>, Stopped> {
    // Failing takes less time than the general proof does, and at most half that of a sweep.
    let tile = cave.grid.rows();
    let budget = (100 * (tile as u64).pow(2)).min(cave.rows().saturating_pow(2) / 24);
    let account = &control.account();
    let sweeper = &mut Sweeper { cpu, control, account, budget };

    // Routes are cut on this diagonal, counted from each corner. The band fits within it.
    let cut = (BAND + 1) * tile;
    let (side, end) = ((cut + OVERSHOOT) as u64, cave.last());
    let first = View::new(cave, Cell::default(), Cell::new(side, side));
    let last = View::new(cave, end, Cell::new(end.row - side, end.column - side));
    let risks = RiskTable::new(&first, account)?;
    let start = Corner::sweep(&risks, &first, cut, sweeper)?;
    let goal = Corner::sweep(&RiskTable::new(&last, account)?, &last, cut, sweeper)?;
    let (Some(start), Some(goal)) = (start, goal) else { return Ok(None) };
    let tube = Tube { cave, risks: &risks, start, goal: goal.turned(&last) };

    let Some(upper) = tube.upper_bound(BAND * tile, sweeper)? else { return Ok(None) };
    let lower = best_bound(tile as i64, upper, |toll| tube.lower_bound(tile, toll, sweeper))?;
    debug_assert!(lower <= Some(upper), "a bound is wrong: {lower:?} > {upper}");
    Ok(u64::try_from(upper).ok().filter(|_| lower == Some(upper)))
}

/// Looks for a toll from `-most` to `most` whose lower bound reaches `target`, and returns the best
/// bound that it meets.
///
/// The bound is the least of functions linear in the toll, so it is concave. The line through the
/// last two points then lies above it further on, and following that line up to the target never
/// passes the first toll that would reach it.
fn best_bound(
    most: i64,
    target: i128,
    mut bound_at: impl FnMut(i64) -> Result<Option<i128>, Stopped>,
) -> Result<Option<i128>, Stopped> {
    let Some(mut best) = bound_at(0)? else { return Ok(None) };
    let mut toll = 0_i64;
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
        if toll != 0 {
            break;
        }
    }
    Ok(Some(best))
}

//! The proof where the goal lies nearly along one free lap, as it does in a thin cave.
//!
//! The floods cross a [`Space`] whose middle is folded by that lap. Their best walk there is a lower
//! bound. In the cave it ends some laps short of the goal, so if a stretch of it is itself a free
//! lap, repeating that stretch gives a route with the same excess. If it has none, or leaves the
//! cave, twice as much is kept unfolded, until in the end nothing is folded.

use rustc_hash::FxHashMap;

use super::flood::{Floods, MAX_EXCESS};
use super::ground::Ground;
use super::meter::{Halt, Meter};
use super::point::Point;
use super::proof::Proof;
use super::space::Space;
use super::toll::Toll;
use crate::Direction;

/// The fewest rows that are kept unfolded at each end.
const FIRST_ROWS: i64 = 32;
/// The excess that is looked for at first, for each row and column of a tile.
const FIRST_CAP: u64 = 16;

/// Tightens the proof until it is settled. No lap may be free but those that lead the way of `lap`,
/// or the floods would spread sideways in the slab for ever. Without one, nothing is folded.
pub(super) fn follow(
    proof: &mut Proof<'_>,
    ground: &Ground<'_>,
    toll: &Toll<'_>,
    lap: Option<Point>,
    meter: &mut Meter<'_>,
) -> Result<(), Halt> {
    let course = proof.course;
    let mut kept = lap.map_or(1, |lap| 1 + FIRST_ROWS / lap.row.max(1));
    let risk = FIRST_CAP * (course.tile.0 + course.tile.1) as u64;
    let mut cap = risk.saturating_mul(toll.rate.scale.unsigned_abs());
    while !proof.is_settled() {
        if cap > MAX_EXCESS {
            return Err(Halt::GaveUp);
        }
        let space = lap
            .and_then(|lap| Space::folded(&course, lap, kept))
            .unwrap_or_else(|| Space::plain(&course));
        let mut floods = Floods::new(ground, toll, space, &[], cap, meter)?;
        let mut side = 0;
        while !floods.is_finished() {
            floods.advance(side, meter)?;
            side = 1 - side;
        }
        proof.raise(ground, toll, floods.least_excess());
        if floods.least_excess() == cap {
            cap *= 4;
        } else {
            kept *= 2;
        }
        if let Some(steps) = floods.steps_through_meeting() {
            drop(floods);
            let _claim = meter.account.claim(steps.len() as u64 * 64)?;
            lengthen(proof, ground, &steps, lap.unwrap_or_default());
        }
    }
    Ok(())
}

/// Offers `steps` as a route, with the cheapest stretch that shifts by `lap` repeated as often as
/// it takes to reach the goal.
fn lengthen(proof: &mut Proof<'_>, ground: &Ground<'_>, steps: &[Direction], lap: Point) {
    let (mut passed, mut total, mut end) = (FxHashMap::default(), 0, proof.course.start);
    let stretches = proof.course.start.trail(steps).enumerate().filter_map(|(last, point)| {
        total += u64::from(ground.risks[ground.index(ground.place(point))]);
        end = point;
        passed.insert(point, (last, total));
        let &(first, before) = passed.get(&(point - lap))?;
        // The middle of the walk is furthest from the cave's corners.
        Some((total - before, (first + last).abs_diff(steps.len()), first, last))
    });
    let stretch = stretches.min();
    let missing = (proof.course.goal - end).row.checked_div(lap.row).unwrap_or(0);
    match (stretch, u64::try_from(missing)) {
        (Some((_, _, first, last)), Ok(more @ 1..)) => {
            proof.offer(&[
                (&steps[..first], 1),
                (&steps[first..last], 1 + more),
                (&steps[last..], 1),
            ]);
        }
        _ => proof.offer(&[(steps, 1)]),
    }
}

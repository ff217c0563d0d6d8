//! The least risk between any two cells of any tiling, proved by two bounds that meet.
//!
//! The cave folds onto a small *ground*, where a closed walk is a *lap*. A *toll* refunds each step
//! for the way that it goes, as much as it can without letting a lap make a profit. What a step still
//! costs is its *excess*, which is never negative, and a lap with none is *free*. Nearly all of a long
//! route is free laps, so a search on excess has little to do, and does it near the two ends.
//!
//! `docs/periodic.md` gives the argument in full.
//!
//! | File | Job |
//! | --- | --- |
//! | `course.rs`, `point.rs` | The *course*: the question, turned to run downwards. |
//! | `ground.rs` | The two grounds: the *torus*, and the *strip* of a thin cave. |
//! | `toll.rs`, `survey.rs` | Laps and tolls, and the search for the best toll. |
//! | `flood.rs`, `space.rs` | A *flood* from each end, which gives the lower bound. |
//! | `rails.rs` | Joins the floods by two free laps. |
//! | `lane.rs` | Joins them by one, across a middle that is folded into a *slab*. |
//! | `proof.rs` | The bounds. The upper one is always a route that was priced in the cave. |
//! | `meter.rs` | Work and progress. |
//! | `diagonal/` | A quicker proof, with no route, for the puzzle's own question. |

mod course;
pub(super) mod diagonal;
mod flood;
mod ground;
mod lane;
mod meter;
mod point;
mod proof;
mod rails;
mod space;
mod survey;
mod toll;

use course::Course;
use ground::Ground;
use meter::{Halt, Meter};
use point::{Area, Point};
use proof::Proof;
use survey::Survey;

use super::error::{Bounds, Error};
use super::grid::Cave;
use crate::grid::Cell;
use crate::route::Legs;
use crate::{Control, Direction, Stopped};

/// A cave of this many tiles across goes straight to the strip, since few laps of the torus fit it.
const THIN_TILES: u64 = 2;
/// A cave counts as thin if the course is this many times as long as the cave is wide.
const SLENDER: u64 = 16;
/// A course of fewer laps than this is searched whole.
const FEW_LAPS: i128 = 4;

/// The cells that the sweep crosses in the time of one unit of work.
const SWEPT_CELLS_PER_WORK: u64 = 12;

/// About how long a proof takes, in the time that the sweep takes over one cell.
pub(super) fn usual_time(cave: Cave<'_>, [from, to]: [Cell; 2]) -> u64 {
    let torus = Course::new(cave, from, to).map_or(0, |c| Ground::cells(&c, c.tile.1 as u64));
    SWEPT_CELLS_PER_WORK * (50 * torus + 10_000)
}

/// The least risk from one cell to a different one, with a route that has it.
///
/// # Errors
///
/// [`Error::Unproved`] if the bounds had not met when the memory ran out, or the `patience`,
/// which is counted as [`usual_time`] is.
pub(super) fn prove(
    cave: Cave<'_>,
    [from, to]: [Cell; 2],
    patience: u64,
    control: Control<'_>,
) -> Result<(u64, Legs), Error> {
    let course = Course::new(cave, from, to).ok_or(Error::TooFarApart)?;
    let (account, most_work) = (&control.account(), patience / SWEPT_CELLS_PER_WORK);
    let (mut proof, mut meter) =
        (Proof::new(course), Meter { control, account, done: 0, limit: 0 });
    control.report(0, None)?;

    let (first_lower, mut refusal) = (proof.lower, None);
    let mut attempt = |stage: Stage, limit: u64| {
        meter.limit = limit.min(most_work);
        if !proof.is_settled() && meter.done <= meter.limit {
            match stage(&mut proof, &mut meter) {
                Err(Halt::Stopped(Stopped::Cancelled)) => return Err(Stopped::Cancelled),
                Err(Halt::Stopped(stopped)) => refusal = refusal.or(Some(stopped)),
                Ok(()) | Err(Halt::GaveUp) => {}
            }
        }
        Ok(())
    };
    // The torus ignores the cave's sides, so it may fail in a thin cave. It gets about as much work
    // as the strip would take.
    if course.columns > THIN_TILES * course.tile.1 as u64 {
        attempt(on_torus, Ground::cells(&course, course.columns).saturating_mul(16 * flood::WORK))?;
    }
    attempt(on_strip, most_work)?;

    // Without a toll there are no bounds worth giving.
    if let Some(stopped) = refusal.filter(|_| proof.lower == first_lower && !proof.is_settled()) {
        return Err(stopped.into());
    }
    if proof.best.is_none() {
        proof.offer_by_way_of([course.start; 2], &[]);
    }
    let (Ok(lower), Some((upper, legs))) = (u64::try_from(proof.lower), proof.best) else {
        return Err(Error::Overflow);
    };
    assert!(lower <= upper, "a bound is wrong: {lower} > {upper}");
    if lower == upper { Ok((upper, legs)) } else { Err(Error::Unproved(Bounds { lower, upper })) }
}

type Stage = fn(&mut Proof<'_>, &mut Meter<'_>) -> Result<(), Halt>;

fn on_torus(proof: &mut Proof<'_>, meter: &mut Meter<'_>) -> Result<(), Halt> {
    let (ground, way) = (&Ground::torus(&proof.course, meter.account)?, proof.course.shift());
    let mut survey = Survey::new(ground, meter)?;
    let mut laps = survey.best_for(way, 0, meter)?;
    proof.raise(ground, &survey.toll, 0);
    let shares = rails::shares(&laps, way);
    let main = usize::from(shares[1] > shares[0]);
    // If the laps that make up most of the way may not fit between the cave's sides, the strip is
    // narrow too, and quicker than finding that out.
    let common = laps.iter().zip(shares).filter(|&(_, share)| share >= shares[main] / 16);
    let areas = common.map(|(lap, _)| Area::around(&lap.steps));
    let width: u64 = areas.map(|area| area.last.column.abs_diff(area.first.column)).sum();
    let is_thin = way.row.unsigned_abs() / SLENDER > proof.course.columns;
    if is_thin && width + ground.columns as u64 >= proof.course.columns {
        return Ok(());
    }
    rails::ride(proof, ground, &survey.toll, &laps, meter)?;
    if proof.is_settled() {
        return Ok(());
    }

    // There are too few of one lap, so the goal lies nearly along the other.
    if shares[main] < FEW_LAPS * laps[0].shift.cross(laps[1].shift) {
        return lane::follow(proof, ground, &survey.toll, None, meter);
    }
    let mut toll = survey.toll.copy(ground, meter.account)?;
    let way = laps[main].shift;
    // Any other toll that leaves this lap free will do. If the first refunds much for drifting to one
    // side, the one that refunds nothing for drifting is far quicker to find than the furthest.
    let drift = Point::new(way.column, -way.row) * if main == 0 { 1 } else { -1 };
    let length = i128::from(way.row.abs() + way.column.abs());
    if -toll.rate.refund.dot(drift) > length * i128::from(toll.rate.scale) / 2 {
        survey.bar(drift);
    }
    let beyond = survey.best_for(way, 1 - main, meter)?;
    if survey.toll.rate == toll.rate {
        // A lap on its far side is free as well, and the goal lies well between that and the first.
        laps[main] = beyond[main].clone();
        rails::ride(proof, ground, &toll, &laps, meter)?;
        // If that failed too, the course is short, or else the cave is thin and needs the strip.
        return if is_thin { Ok(()) } else { lane::follow(proof, ground, &toll, None, meter) };
    }
    // Between the two tolls, only laps that lead this one's way are free.
    toll.blend(&survey.toll, if beyond[main].steps.is_empty() { 4 } else { 1 });
    drop(survey);
    lane::follow(proof, ground, &toll, Some(way), meter)
}

fn on_strip(proof: &mut Proof<'_>, meter: &mut Meter<'_>) -> Result<(), Halt> {
    let ground = &Ground::strip(&proof.course, meter.account)?;
    let mut survey = Survey::new(ground, meter)?;
    let [lap, _] = survey.best_for(Point::from(Direction::Down), 0, meter)?;
    proof.raise(ground, &survey.toll, 0);
    let Course { start, goal, area, .. } = proof.course;
    let [first, last] = [start, goal]
        .map(|end| Point { column: end.column, ..area.inset(end, lap.steps.len() as i64) });
    let from = ground.point_near(first, lap.start);
    let laps = (last.row - from.row).max(0) / lap.shift.row;
    proof.offer_by_way_of([from, from + lap.shift * laps], &[(&lap.steps, laps.unsigned_abs())]);
    lane::follow(proof, ground, &survey.toll, Some(lap.shift), meter)
}

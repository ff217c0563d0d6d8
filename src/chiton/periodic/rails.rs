//! The proof where the goal lies well between two free laps.
//!
//! Repeated all over the plane, the two laps are two families of *rails* that cross each other, and
//! riding them has no excess. So each flood soon reaches a depth at which it goes on for ever. A
//! *hub* is a point on both laps. If whole laps lead from a hub of the one flood to a hub of the
//! other, that route's excess is the sum of the depths, and none has less.

use super::flood::{Floods, MAX_EXCESS};
use super::ground::Ground;
use super::meter::{Halt, Meter};
use super::point::{Area, Point};
use super::proof::Proof;
use super::space::Space;
use super::toll::{Lap, Toll};
use crate::Direction;
use crate::limits::memory;

/// The most hubs that a flood tries at one depth.
const MAX_HUBS: i128 = 256;

/// How many of each of two laps make up `shift`, times the area that the laps span.
pub(super) fn shares([a, b]: &[Lap; 2], shift: Point) -> [i128; 2] {
    [shift.cross(b.shift), a.shift.cross(shift)]
}

/// Tightens the proof, and returns when it is settled or more hubs are unlikely to help.
pub(super) fn ride(
    proof: &mut Proof<'_>,
    ground: &Ground<'_>,
    toll: &Toll<'_>,
    laps: &[Lap; 2],
    meter: &mut Meter<'_>,
) -> Result<(), Halt> {
    let (course, cells) = (proof.course, ground.risks.len());
    let _claim = meter.account.claim(cells as u64)?;
    let mut is_rail = memory::zeroed::<bool>(cells)?;
    laps[0].places(ground).for_each(|place| is_rail[ground.index(place)] = true);
    let hub = (laps[1].places(ground).find(|&place| is_rail[ground.index(place)]))
        .expect("on a torus, two laps that lead different ways cross");
    laps[1].places(ground).for_each(|place| is_rail[ground.index(place)] = true);
    let from_hub = laps.each_ref().map(|lap| {
        let first = lap.places(ground).position(|place| place == hub).expect("it is on both");
        [&lap.steps[first..], &lap.steps[..first]].concat()
    });
    let rounds = [0, 1].map(|lap| Round::of_one(lap, laps[lap].shift, &from_hub[lap]));

    let spell = |middle: [(Round, i128); 2]| {
        middle.map(|(round, count)| (round.steps(&from_hub), count as u64))
    };
    let spanned = laps[0].shift.cross(laps[1].shift);

    let margin = (ground.rows + ground.columns + from_hub[0].len() + from_hub[1].len()) as i64;
    let from = ground.point_near(course.area.inset(course.start, margin), hub);
    let counts = shares(laps, course.area.inset(course.goal, margin) - from)
        .map(|share| share.max(0) / spanned);
    if let Some((middle, to)) = arrange(course.area, from, rounds, counts) {
        let [(a, n), (b, m)] = spell(middle);
        proof.offer_by_way_of([from, to], &[(&a, n), (&b, m)]);
    }

    // Each hub further on uses up laps, so few are worth trying if there are few to spare.
    let fewer = shares(laps, course.shift()).into_iter().min().unwrap_or(0);
    let most_hubs = ((fewer + spanned) / cells as i128).saturating_mul(8).min(MAX_HUBS) as usize;
    let most_points =
        8 * cells as u64 + (most_hubs * (from_hub[0].len() + from_hub[1].len())) as u64;

    let mut floods = Floods::new(ground, toll, Space::plain(&course), &is_rail, MAX_EXCESS, meter)?;
    // The hubs and the number of points that each flood has taken at its present depth.
    let (mut hubs, mut points) = ([Vec::new(), Vec::new()], [0; 2]);
    let mut side = 0;
    while !floods.is_finished() {
        let is_open = |side: &usize| hubs[*side].len() < most_hubs && points[*side] < most_points;
        let Some(next) = [1 - side, side].into_iter().find(is_open) else { break };
        side = next;
        let depth = floods.depth(side);
        let visit = floods.advance(side, meter)?;
        if floods.depth(side) > depth {
            hubs[side].clear();
            points[side] = 0;
        }
        points[side] += 1;
        let Some(visit) = visit.filter(|visit| visit.place == hub) else { continue };
        hubs[side].push(visit.point);

        let join = |&other: &Point| {
            let [from, to] = if side == 0 { [visit.point, other] } else { [other, visit.point] };
            let shares = shares(laps, to - from);
            let is_whole = shares.iter().all(|share| *share >= 0 && share % spanned == 0);
            let counts = is_whole.then(|| shares.map(|share| share / spanned))?;
            Some((from, to, arrange(course.area, from, rounds, counts)?.0))
        };
        if let Some((from, to, middle)) = hubs[1 - side].iter().find_map(join) {
            let [(a, n), (b, m)] = spell(middle);
            proof.offer(&[
                (&floods.steps(0, from), 1),
                (&a, n),
                (&b, m),
                (&floods.steps(1, to), 1),
            ]);
            break;
        }
    }
    if let Some(steps) = floods.steps_through_meeting() {
        proof.offer(&[(&steps, 1)]);
    }
    proof.raise(ground, toll, floods.least_excess());
    Ok(())
}

/// Some laps in a row, from a hub.
#[derive(Clone, Copy)]
struct Round {
    /// Which of the two each lap is, from the lowest bit up.
    order: u128,
    laps: u32,
    shift: Point,
    /// The rectangle that it keeps to, if it starts at 0,0.
    area: Area,
}

impl Round {
    fn of_one(lap: usize, shift: Point, steps: &[Direction]) -> Self {
        Self { order: lap as u128, laps: 1, shift, area: Area::around(steps) }
    }

    fn then(self, next: Self) -> Option<Self> {
        (self.laps + next.laps <= u128::BITS).then(|| Self {
            order: self.order | next.order << self.laps,
            laps: self.laps + next.laps,
            shift: self.shift + next.shift,
            area: self.area.with(self.shift + next.area.first).with(self.shift + next.area.last),
        })
    }

    /// Where `count` of these lead, if they stay in the cave. A rectangle that holds the first and
    /// the last holds those between.
    fn repeat(&self, cave: Area, from: Point, count: i128) -> Option<Point> {
        let fits =
            |index| from.moved(self.shift, index).is_some_and(|at| cave.holds(self.area, at));
        (count == 0 || fits(0) && fits(count - 1)).then(|| from.moved(self.shift, count))?
    }

    fn steps(&self, laps: &[Vec<Direction>; 2]) -> Vec<Direction> {
        (0..self.laps).flat_map(|lap| &laps[(self.order >> lap) as usize & 1]).copied().collect()
    }
}

/// Puts so many of two rounds in an order that stays in the cave, and says where they end.
///
/// All of one and then all of the other may stray too far. Then each of the rarer is paired with one
/// of the commoner, which makes a round that leads nearer the goal, as in Euclid's algorithm.
fn arrange(
    cave: Area,
    from: Point,
    [a, b]: [Round; 2],
    [n, m]: [i128; 2],
) -> Option<([(Round, i128); 2], Point)> {
    let fits = |order: [(Round, i128); 2]| {
        Some((
            order,
            order.iter().try_fold(from, |at, (round, count)| round.repeat(cave, at, *count))?,
        ))
    };
    [[(a, n), (b, m)], [(b, m), (a, n)]].into_iter().find_map(fits).or_else(|| match n.min(m) {
        0 => None,
        _ if n >= m => arrange(cave, from, [a, a.then(b)?], [n - m, m]),
        _ => arrange(cave, from, [a.then(b)?, b], [n, m - n]),
    })
}

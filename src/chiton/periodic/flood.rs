//! Dijkstra's search on the excess of steps, from both ends at once.
//!
//! A flood's *depth* is the excess of the last point that it took. A route with less excess than
//! the two depths together has a point that both floods have reached, so the least excess is either
//! that of their best meeting, or at least that sum.

use std::cmp::Reverse;
use std::collections::VecDeque;

use radix_heap::RadixHeapMap;
use rustc_hash::FxHashMap;

use super::ground::{Ground, Place};
use super::meter::{Halt, Meter};
use super::point::Point;
use super::space::Space;
use super::toll::Toll;
use crate::limits::memory::Claim;
use crate::{Direction, Stopped};

/// The flood from the start. The other, from the goal, walks each step backwards.
pub(super) const FORWARD: usize = 0;
/// The most excess that floods look for. One more step still fits a [`Label`].
pub(super) const MAX_EXCESS: u64 = 1 << 59;
/// The work of taking one point.
pub(super) const WORK: u64 = 16;
/// The side of a page of labels. Floods follow thin lines, so it is small.
const SIDE: i64 = 8;

/// What one flood knows of a point.
///
/// ```text
/// | the least excess so far: 61 bits | the step wrapped: 1 | the flood's step into it: 2 |
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
struct Label(u64);

impl Label {
    const UNREACHED: Self = Self(u64::MAX);

    fn new(excess: u64, wrapped: bool, step: Direction) -> Self {
        Self(excess << 3 | u64::from(wrapped) << 2 | step as u64)
    }

    fn excess(self) -> u64 {
        self.0 >> 3
    }

    fn wrapped(self) -> bool {
        self.0 & 4 != 0
    }

    fn step(self) -> Direction {
        Direction::ALL[self.0 as usize & 3]
    }
}

type Page = [[Label; 2]; (SIDE * SIDE) as usize];

/// A point in a queue, with its place on the ground and its index among the labels.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) point: Point,
    pub(super) place: Place,
    slot: usize,
}

#[derive(Default)]
struct Flood {
    depth: u64,
    /// The points at that depth, in the order found: those that go first, and the rest.
    level: [VecDeque<Visit>; 2],
    deeper: RadixHeapMap<Reverse<u64>, Visit>,
}

/// The two floods.
pub(super) struct Floods<'a> {
    ground: &'a Ground<'a>,
    toll: &'a Toll<'a>,
    space: Space,
    /// The cells of the ground that go first among points of equal excess. It may be empty.
    goes_first: &'a [bool],
    /// Only routes with less excess than this are looked for.
    cap: u64,
    /// The heights of the start and the goal.
    heights: [i128; 2],
    floods: [Flood; 2],
    pages: Vec<Page>,
    page_numbers: FxHashMap<(i64, i64), usize>,
    /// The least excess of a route through a point that both have reached, and that point.
    meeting: Option<(u64, Point)>,
    /// For the pages, and for the map and the queues.
    claims: [Claim<'a>; 2],
}

impl<'a> Floods<'a> {
    pub(super) fn new(
        ground: &'a Ground<'a>,
        toll: &'a Toll<'a>,
        space: Space,
        goes_first: &'a [bool],
        cap: u64,
        meter: &Meter<'a>,
    ) -> Result<Self, Stopped> {
        let ends = space.ends;
        let mut floods = Self {
            ground,
            toll,
            space,
            goes_first,
            cap: cap.min(MAX_EXCESS),
            heights: ends.map(|end| toll.height(end, ground.index(ground.place(end)))),
            floods: Default::default(),
            pages: Vec::new(),
            page_numbers: FxHashMap::default(),
            meeting: None,
            claims: [meter.account.claim(0)?, meter.account.claim(0)?],
        };
        for (side, point) in ends.into_iter().enumerate() {
            let visit = Visit { point, place: ground.place(point), slot: floods.slot(point)? };
            floods.offer(side, visit, Label(0));
        }
        Ok(floods)
    }

    pub(super) fn depth(&self, side: usize) -> u64 {
        self.floods[side].depth
    }

    /// No route has less excess.
    pub(super) fn least_excess(&self) -> u64 {
        (self.depth(0) + self.depth(1)).min(self.enough())
    }

    /// Whether going on could not raise the least excess.
    pub(super) fn is_finished(&self) -> bool {
        self.depth(0) + self.depth(1) >= self.enough()
    }

    fn enough(&self) -> u64 {
        self.meeting.map_or(self.cap, |(excess, _)| excess.min(self.cap))
    }

    /// Takes the next point of one flood, and tries the steps from it.
    #[inline]
    pub(super) fn advance(
        &mut self,
        side: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Visit>, Halt> {
        meter.spend(WORK)?;
        let Some(visit) = self.take(side) else { return Ok(None) };
        let (ground, here) = (self.ground, self.ground.index(visit.place));
        if self.is_astray(visit.point, here) {
            return Ok(None);
        }
        for step in Direction::ALL {
            let Some(place) = ground.step(visit.place, step) else { continue };
            let excess = match side {
                FORWARD => self.toll.excess(ground, here, step, ground.index(place)),
                _ => self.toll.excess(ground, ground.index(place), step.reverse(), here),
            };
            let excess = self.depth(side) + u64::try_from(excess).expect("the toll is finished");
            let point = visit.point + step.into();
            if self.space.contains(point) {
                let slot = match page_of(point) == page_of(visit.point) {
                    true => visit.slot - slot_in_page(visit.point) + slot_in_page(point),
                    false => self.slot(point)?,
                };
                self.offer(side, Visit { point, place, slot }, Label::new(excess, false, step));
            }
            if let Some(point) = self.space.wrap(visit.point, step) {
                let visit = Visit { point, place, slot: self.slot(point)? };
                self.offer(side, visit, Label::new(excess, true, step));
            }
        }
        Ok(Some(visit))
    }

    fn take(&mut self, side: usize) -> Option<Visit> {
        let flood = &mut self.floods[side];
        if let Some(visit) = flood.level.iter_mut().find_map(VecDeque::pop_front) {
            return Some(visit);
        }
        while let Some((Reverse(excess), visit)) = self.floods[side].deeper.pop() {
            if self.labels(visit.slot)[side].excess() == excess {
                self.floods[side].depth = excess;
                return Some(visit);
            }
        }
        self.floods[side].depth = MAX_EXCESS;
        None
    }

    /// Whether a point is lower than the start or higher than the goal by more than the cap. No step
    /// costs less than nothing, so a walk that loses height has at least that much excess. Without
    /// this, a flood would follow free laps past the far end for ever.
    #[inline(always)]
    fn is_astray(&self, point: Point, index: usize) -> bool {
        let (height, cap) = (self.toll.height(point, index), i128::from(self.enough()));
        let [to_start, to_goal] = self.space.is_true_to_ends(point);
        (to_start && height < self.heights[0] - cap) || (to_goal && height > self.heights[1] + cap)
    }

    #[inline(always)]
    fn offer(&mut self, side: usize, visit: Visit, label: Label) {
        let (labels, excess) = (self.labels(visit.slot), label.excess());
        if excess >= labels[side].excess() {
            return;
        }
        labels[side] = label;
        let other = labels[1 - side];
        if other != Label::UNREACHED
            && self.meeting.is_none_or(|(best, _)| excess + other.excess() < best)
        {
            self.meeting = Some((excess + other.excess(), visit.point));
        }
        let flood = &mut self.floods[side];
        if excess == flood.depth {
            let goes_first = self.goes_first.get(self.ground.index(visit.place)) == Some(&true);
            flood.level[usize::from(!goes_first)].push_back(visit);
        } else {
            flood.deeper.push(Reverse(excess), visit);
        }
    }

    #[inline(always)]
    fn labels(&mut self, slot: usize) -> &mut [Label; 2] {
        &mut self.pages.as_flattened_mut()[slot]
    }

    /// The index of a point's labels, which are made if need be.
    fn slot(&mut self, point: Point) -> Result<usize, Stopped> {
        let number = *self.page_numbers.entry(page_of(point)).or_insert(self.pages.len());
        if number == self.pages.len() {
            self.claims[0].push(&mut self.pages, [[Label::UNREACHED; 2]; _])?;
            // The heap does not tell its capacity, so the queues count at thrice their length.
            let waiting =
                |flood: &Flood| flood.deeper.len() + flood.level[0].len() + flood.level[1].len();
            let queues =
                3 * self.floods.iter().map(waiting).sum::<usize>() * size_of::<(u64, Visit)>();
            let map = 2 * self.page_numbers.capacity() * size_of::<((i64, i64), usize)>();
            self.claims[1].resize(self.claims[1].bytes().max((queues + map) as u64))?;
        }
        Ok(number * (SIDE * SIDE) as usize + slot_in_page(point))
    }

    /// The steps of the best route between a flood's end and a point that it has reached, in the
    /// order that leads from the start to the goal.
    pub(super) fn steps(&self, side: usize, mut point: Point) -> Vec<Direction> {
        let mut steps = Vec::new();
        while point != self.space.ends[side] {
            let label = self.pages[self.page_numbers[&page_of(point)]][slot_in_page(point)][side];
            let back = label.step().reverse();
            point = self
                .space
                .wrap(point, back)
                .filter(|_| label.wrapped())
                .unwrap_or(point + back.into());
            steps.push(if side == FORWARD { label.step() } else { back });
        }
        if side == FORWARD {
            steps.reverse();
        }
        steps
    }

    /// The steps of the best route through a point that both floods have reached.
    pub(super) fn steps_through_meeting(&self) -> Option<Vec<Direction>> {
        self.meeting.map(|(_, point)| [0, 1].map(|side| self.steps(side, point)).concat())
    }
}

#[inline(always)]
fn page_of(point: Point) -> (i64, i64) {
    (point.row.div_euclid(SIDE), point.column.div_euclid(SIDE))
}

#[inline(always)]
fn slot_in_page(point: Point) -> usize {
    (point.row.rem_euclid(SIDE) * SIDE + point.column.rem_euclid(SIDE)) as usize
}

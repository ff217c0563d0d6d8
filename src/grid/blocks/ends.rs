//! Which end of a search goes next.
//!
//! One cheap road makes the estimate nearly useless, and a search that reaches it floods the whole
//! network before it has crossed the dear ground at its goal. So a second search sets out from the
//! goal, and the one with the smaller front goes next.
//!
//! The two have *met* once their least keys add up to more than a route that is known. Every cell
//! of a best route is then settled from one end or the other. The first search goes on alone, but
//! only into blocks where the two distances of some cell add up to no more than that route. It so
//! reaches the goal with the very sums that it would have made unaided.

use super::place::Place;
use super::schedule::{Job, SLACK, Schedule};
use super::visit::{Interior, Visit};
use crate::Stopped;
use crate::grid::{Costs, Query};
use crate::limits::memory::Claim;

/// The estimate is given up where the ground is this many times dearer than it assumes. Two
/// searches with no estimate cover less ground than one with so weak a one.
const USELESS_ESTIMATE: f64 = 10.0;
const SAMPLES: usize = 16;
/// A search this short is over before a second end could help.
const WORK_ALONE: u64 = 1500;

/// The search from the starts, and perhaps one from the goals.
#[derive(Default)]
pub(super) struct Ends {
    pub(super) schedules: [Schedule; 2],
    /// The raster's rows and columns.
    pub(super) size: (usize, usize),
    stage: Stage,
    /// No route that is wanted costs more than this.
    bound: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    OneEnd,
    Apart,
    Met,
}

/// Whether to search from both ends, judged by some cells on the line between them.
pub(super) fn suits_both(costs: &dyn Costs, query: &Query<'_>) -> bool {
    let (&[start, ..], &[goal, ..]) = (query.starts, query.goals) else { return false };
    if query.goals.len() > 1 && !query.any_goal {
        return false;
    }
    let between = |from: usize, to: usize, i| {
        from / SAMPLES * (SAMPLES - i)
            + to / SAMPLES * i
            + (from % SAMPLES * (SAMPLES - i) + to % SAMPLES * i) / SAMPLES
    };
    let line = (0..=SAMPLES)
        .map(|i| costs.cost((between(start.0, goal.0, i), between(start.1, goal.1, i))));
    let excess =
        line.filter(|cost| cost.is_finite()).map(|cost| cost - USELESS_ESTIMATE * costs.least());
    excess.sum::<f64>() > 0.0
}

impl Ends {
    pub(super) fn begin(
        &mut self,
        size: (usize, usize),
        (query, is_both): (&Query<'_>, bool),
        claim: &mut Claim<'_>,
    ) -> Result<(), Stopped> {
        (self.stage, self.bound) =
            (if is_both { Stage::Apart } else { Stage::OneEnd }, query.max_cost);
        self.size = size;
        self.schedules[0].begin(size, query, claim)?;
        if query.goals.is_empty() && query.max_cost == f64::INFINITY {
            self.schedules[0].expect_all(claim)?;
        }
        let starts = if is_both { query.goals } else { &[] };
        self.schedules[1].begin(size, &Query { starts, goals: &[], ..*query }, claim)
    }

    /// The sum over both ends.
    #[inline(always)]
    pub(super) fn total<T: std::iter::Sum>(&self, of: impl Fn(&Schedule) -> T) -> T {
        self.schedules.iter().map(of).sum()
    }

    /// Takes a job, and says which end it is for. See [`Schedule::take`].
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        visit: &mut Visit,
        claim: &mut Claim<'_>,
    ) -> Result<Option<(usize, Job)>, Stopped> {
        let ([first, second], bound) = (&mut self.schedules, self.bound * SLACK);
        let mut end = 0;
        if self.stage == Stage::Apart {
            let keys = first.least_key() + second.least_key();
            if keys <= bound && keys < f64::INFINITY {
                end = usize::from(first.work > WORK_ALONE && second.queued() < first.queued());
            } else if first.under_way + second.under_way == 0 {
                self.stage = Stage::Met;
            } else {
                // A job under way may yet queue a lesser key.
                return Ok(None);
            }
        }
        let (this, other) = if end == 0 { (first, &*second) } else { (second, &*first) };
        let has_met = self.stage == Stage::Met;
        let job = this.take(visit, claim, |this, place| {
            !has_met || this.has_goal(place) || through([this, other], place) <= bound.min(f64::MAX)
        })?;
        Ok(job.map(|job| (end, job)))
    }

    /// Whether the search is over, once [`take`](Self::take) has given no job.
    pub(super) fn is_over(&self) -> bool {
        self.stage != Stage::Apart && self.schedules[0].under_way == 0
    }

    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        (end, job): (usize, Job),
        visit: &Visit,
        interior: Interior,
        claim: &mut Claim<'_>,
    ) -> Result<(), Stopped> {
        self.schedules[end].finish(job, visit, interior, claim)?;
        if self.stage == Stage::Apart {
            let joined = through([&self.schedules[end], &self.schedules[1 - end]], visit.place);
            self.bound = self.bound.min(joined).min(self.schedules[0].limit);
        }
        Ok(())
    }
}

/// The least cost of a known route across an edge of the block at `place`.
#[inline(always)]
fn through([this, other]: [&Schedule; 2], place: Place) -> f64 {
    let mut least = [f64::INFINITY; 8];
    let theirs = other.edges_of(place);
    let ours = if theirs.iter().any(Option::is_some) { this.edges_of(place) } else { [None; 4] };
    for (ours, theirs) in ours.into_iter().zip(theirs).filter_map(|(ours, theirs)| ours.zip(theirs))
    {
        for (ours, theirs) in ours.as_chunks::<8>().0.iter().zip(theirs.as_chunks::<8>().0) {
            for i in 0..8 {
                let sum = ours[i] + theirs[i];
                least[i] = if sum < least[i] { sum } else { least[i] };
            }
        }
    }
    least.into_iter().fold(f64::INFINITY, |least, sum| if sum < least { sum } else { least })
}

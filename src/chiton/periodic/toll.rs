//! Laps, and the toll under which none makes a profit.

use super::ground::{Ground, Place};
use super::point::Point;
use crate::limits::memory::{self, Account, Claim};
use crate::{Direction, Stopped};

/// A closed walk on the ground, which is a walk in the cave that can be repeated at the same cost.
#[derive(Clone, Debug)]
pub(super) struct Lap {
    pub(super) start: Place,
    pub(super) steps: Vec<Direction>,
    /// How far it leads in the cave.
    pub(super) shift: Point,
    pub(super) cost: i64,
}

impl Lap {
    /// A lap that cannot be walked and costs nothing, which only keeps a toll from refunding `shift`.
    pub(super) fn barring(shift: Point) -> Self {
        Self { start: (0, 0), steps: Vec::new(), shift, cost: 0 }
    }

    /// The place that each step leaves.
    pub(super) fn places(&self, ground: &Ground<'_>) -> impl Iterator<Item = Place> {
        self.steps.iter().scan(self.start, |here, &step| {
            Some(std::mem::replace(here, ground.step(*here, step)?))
        })
    }
}

/// A refund for each row down and each column right, as fractions over `scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rate {
    pub(super) refund: Point,
    pub(super) scale: i64,
}

impl Rate {
    /// The rate that makes two laps free, in its lowest terms. The cross product of their shifts is
    /// positive. Gives `None` if it does not fit 64 bits.
    pub(super) fn freeing(a: &Lap, b: &Lap) -> Option<Self> {
        let row = Point::new(a.cost, a.shift.column).cross(Point::new(b.cost, b.shift.column));
        let column = Point::new(a.shift.row, a.cost).cross(Point::new(b.shift.row, b.cost));
        let scale = a.shift.cross(b.shift);
        let common = gcd(gcd(scale, row.abs()), column.abs());
        let fit = |number: i128| i64::try_from(number / common).ok();
        Some(Self { refund: Point::new(fit(row)?, fit(column)?), scale: fit(scale)? })
    }

    /// How much more a lap is refunded than it costs, times the scale.
    pub(super) fn profit(&self, lap: &Lap) -> i128 {
        self.refund.dot(lap.shift) - i128::from(self.scale) * i128::from(lap.cost)
    }

    /// What a step into `risk` costs after its refund, times the scale.
    #[inline(always)]
    pub(super) fn net(&self, step: Direction, risk: u8) -> i64 {
        let (down, across) = step.offset();
        self.scale * i64::from(risk) - self.refund.row * down - self.refund.column * across
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// A rate, and a level for each cell of the ground.
///
/// A step's *excess* is its net cost, plus the level that it leaves, less the level that it enters.
/// A finished toll leaves no step an excess below 0. A route's cost, times the scale, is the rise
/// in [`height`](Self::height) from its start to its end, plus the excess of its steps.
pub(super) struct Toll<'a> {
    pub(super) rate: Rate,
    pub(super) levels: Vec<i64>,
    _claim: Claim<'a>,
}

impl<'a> Toll<'a> {
    /// No refund, and every level 0.
    pub(super) fn none(ground: &Ground<'_>, account: &'a Account) -> Result<Self, Stopped> {
        let _claim = account.claim(ground.risks.len() as u64 * size_of::<i64>() as u64)?;
        let rate = Rate { refund: Point::default(), scale: 1 };
        Ok(Self { rate, levels: memory::zeroed(ground.risks.len())?, _claim })
    }

    pub(super) fn copy(&self, ground: &Ground<'_>, account: &'a Account) -> Result<Self, Stopped> {
        let mut copy = Self::none(ground, account)?;
        copy.rate = self.rate;
        copy.levels.copy_from_slice(&self.levels);
        Ok(copy)
    }

    /// Makes this finished toll one between itself and `other`, which counts about `weight` times as
    /// much. A step's excess is a sum of its two, so only a lap that both make free is still free.
    pub(super) fn blend(&mut self, other: &Self, weight: i64) {
        let (a, b) = (self.rate, other.rate);
        let (own, others) = ((b.scale / a.scale).max(1), weight * (a.scale / b.scale).max(1));
        let refund = a.refund * own + b.refund * others;
        self.rate = Rate { refund, scale: a.scale * own + b.scale * others };
        let base = (self.levels[0], other.levels[0]);
        for (level, other) in self.levels.iter_mut().zip(&other.levels) {
            *level = (*level - base.0) * own + (other - base.1) * others;
        }
    }

    /// The excess of a step between two cells of the ground, given by their indices.
    #[inline(always)]
    pub(super) fn excess(
        &self,
        ground: &Ground<'_>,
        from: usize,
        step: Direction,
        to: usize,
    ) -> i64 {
        self.rate.net(step, ground.risks[to]) + self.levels[from] - self.levels[to]
    }

    /// Whether no step has a negative excess, on which every lower bound rests.
    pub(super) fn is_finished(&self, ground: &Ground<'_>) -> bool {
        (0..ground.risks.len()).all(|from| {
            let place = (from / ground.columns, from % ground.columns);
            Direction::ALL.into_iter().all(|step| {
                let to = ground.step(place, step);
                to.is_none_or(|to| self.excess(ground, from, step, ground.index(to)) >= 0)
            })
        })
    }

    /// The refund for getting to `point`, plus the level of the cell `index` where it lies.
    #[inline]
    pub(super) fn height(&self, point: Point, index: usize) -> i128 {
        self.rate.refund.dot(point) + i128::from(self.levels[index])
    }
}

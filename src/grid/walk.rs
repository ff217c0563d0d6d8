//! Finds a best route afterwards, by walking from its end down the distances.
//!
//! A step is *tight* if it lies on a best route. Where a step costs nothing, or so little that the
//! sum loses it, neighbours have equal distances. The ground is then *level*, and a walk that took
//! any tight step could go round for ever.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Costs, Rules, Spot, Steps, slant};
use crate::Stopped;

/// A walk over the distances that a search left. `distance` must be exact on every best route to
/// the cells that walks begin at, and may be too high elsewhere.
pub(crate) struct Walk<'a, C: ?Sized, D> {
    pub(crate) costs: &'a C,
    pub(crate) rules: Rules,
    pub(crate) distance: D,
}

/// The memory for crossing level ground.
#[derive(Default)]
pub(crate) struct Level {
    /// How many more cells may be tried.
    pub(crate) allowance: usize,
    came_from: FxHashMap<Spot, Spot>,
    queue: BinaryHeap<(Reverse<u64>, Spot)>,
}

impl Level {
    /// About the bytes that it holds for each cell tried.
    pub(crate) const BYTES_PER_CELL: u64 = 128;

    /// The cells of the last crossing, from the one before its `exit` back to where it began.
    pub(crate) fn behind(&self, exit: Spot) -> impl Iterator<Item = Spot> {
        let before = |spot: &Spot| self.came_from.get(spot).copied().filter(|other| other != spot);
        std::iter::successors(before(&exit), before)
    }
}

impl<C: Costs + ?Sized, D: FnMut(Spot) -> f64> Walk<'_, C, D> {
    /// Gives `pass` each cell of a best route, backwards from the reached cell `here` to the first
    /// that has no nearer neighbour, which it returns. That is a start, or lies on level ground.
    pub(crate) fn back(
        &mut self,
        mut here: Spot,
        mut pass: impl FnMut(Spot) -> Result<(), Stopped>,
    ) -> Result<Spot, Stopped> {
        let steps = self.rules.steps();
        pass(here)?;
        while let Some(nearer) = self.step_back(&steps, here, |_| {}) {
            here = nearer;
            pass(here)?;
        }
        Ok(here)
    }

    /// The first neighbour that is nearer the start and has a tight step to `here`. Before that,
    /// `on_level` hears of those that have one at the same distance.
    #[inline]
    pub(crate) fn step_back(
        &mut self,
        steps: &Steps,
        here: Spot,
        mut on_level: impl FnMut(Spot),
    ) -> Option<Spot> {
        let ((rows, columns), costs) = (self.costs.size(), self.costs);
        let (total, cost) = ((self.distance)(here), costs.cost(here));
        for &(down, across) in steps.offsets() {
            let there = (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(across));
            if there.0 >= rows || there.1 >= columns {
                continue;
            }
            let (before, slant) = ((self.distance)(there), slant((down, across)));
            if before > total {
                continue;
            }
            let is_open = |spot| costs.cost(spot).is_finite();
            let left = if steps.pays_left { costs.cost(there) } else { 0.0 };
            if steps.after(before, (left, cost), slant) == total
                && (slant < 2
                    || steps.cuts_corners
                    || is_open((here.0, there.1)) && is_open((there.0, here.1)))
            {
                if before < total {
                    return Some(there);
                }
                on_level(there);
            }
        }
        None
    }

    /// Crosses level ground from `first` to a start, or to a cell that has a nearer neighbour.
    /// `None` if the allowance runs out first.
    ///
    /// Every such way costs the same. Cells are tried in order of how near they lie to `toward`,
    /// so open ground takes time in proportion to the way, and not to its area.
    #[cold]
    pub(crate) fn cross_level(
        &mut self,
        (first, toward): (Spot, Spot),
        is_start: impl Fn(Spot) -> bool,
        Level { allowance, came_from, queue }: &mut Level,
    ) -> Option<Spot> {
        let (steps, mut here) = (self.rules.steps(), first);
        came_from.clear();
        queue.clear();
        came_from.insert(first, first);
        loop {
            let enqueue = |there| {
                if let Entry::Vacant(entry) = came_from.entry(there) {
                    entry.insert(here);
                    queue.push((Reverse(squared_distance(there, toward)), there));
                }
            };
            if is_start(here) || self.step_back(&steps, here, enqueue).is_some() {
                return Some(here);
            }
            *allowance = allowance.checked_sub(1)?;
            here = queue.pop()?.1;
        }
    }
}

/// The square of the straight line between two cells. It only orders cells, so it may saturate.
pub(crate) fn squared_distance(a: Spot, b: Spot) -> u64 {
    let square = |offset: usize| (offset as u64).saturating_pow(2);
    square(a.0.abs_diff(b.0)).saturating_add(square(a.1.abs_diff(b.1)))
}

//! Finds a best route afterwards, by walking from its end down the distances.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Costs, Rules, Spot};
use crate::Stopped;

/// A walk over the distances that a search left. `distance` must be exact on every best route to
/// the cells that walks begin at, and may be too high elsewhere.
pub(crate) struct Walk<'a, C: ?Sized, D> {
    pub(crate) costs: &'a C,
    pub(crate) rules: Rules,
    pub(crate) distance: D,
}

impl<C: Costs + ?Sized, D: FnMut(Spot) -> f64> Walk<'_, C, D> {
    /// Gives `pass` each cell of a best route, backwards from the reached cell `here` to the first
    /// that `is_end` accepts, which it returns. Every start must be such a cell.
    pub(crate) fn back(
        &mut self,
        mut here: Spot,
        is_end: impl Fn(Spot) -> bool,
        mut pass: impl FnMut(Spot) -> Result<(), Stopped>,
    ) -> Result<Spot, Stopped> {
        pass(here)?;
        while !is_end(here) {
            if let Some(nearer) = self.step_back(here, |_| {}) {
                here = nearer;
                pass(here)?;
                continue;
            }
            for spot in self.cross_level(here, &is_end) {
                here = spot;
                pass(here)?;
            }
        }
        Ok(here)
    }

    /// The first neighbour that is nearer the start and lies on a best route to `here`. Before
    /// that, `on_level` hears of those that lie on one at the same distance.
    #[inline]
    fn step_back(&mut self, here: Spot, mut on_level: impl FnMut(Spot)) -> Option<Spot> {
        let (rows, columns) = self.costs.size();
        let (total, cost) = ((self.distance)(here), self.costs.cost(here));
        for &(down, across) in self.rules.steps() {
            let there = (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(across));
            if there.0 >= rows || there.1 >= columns {
                continue;
            }
            let (before, is_diagonal) = ((self.distance)(there), down != 0 && across != 0);
            let is_open = |spot| self.costs.cost(spot).is_finite();
            let left = if self.rules.mean { self.costs.cost(there) } else { 0.0 };
            if self.rules.after_step(before, (left, cost), is_diagonal) == total
                && (!is_diagonal
                    || self.rules.cuts_corners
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

    /// The fewest steps from `first` to an end, or to a cell that has a nearer neighbour.
    ///
    /// A cost far below the total is lost in the sum, so neighbours can have equal distances, and
    /// stepping to any of them could go round for ever. This searches them breadth first.
    #[cold]
    fn cross_level(&mut self, first: Spot, is_end: &dyn Fn(Spot) -> bool) -> Vec<Spot> {
        let (mut came_from, mut queue) = (FxHashMap::default(), VecDeque::new());
        let mut here = first;
        loop {
            let enqueue = |there| {
                if let Entry::Vacant(entry) = came_from.entry(there) {
                    entry.insert(here);
                    queue.push_back(there);
                }
            };
            if is_end(here) || self.step_back(here, enqueue).is_some() {
                break;
            }
            here = queue.pop_front().expect("a reached cell got its distance from a neighbour");
        }
        let backwards = std::iter::successors(Some(here), |spot| came_from.get(spot).copied());
        let mut steps: Vec<Spot> = backwards.take_while(|&spot| spot != first).collect();
        steps.reverse();
        steps
    }
}

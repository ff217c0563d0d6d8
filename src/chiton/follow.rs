//! Prices a route of any length, without taking each repeat of its legs.

use super::error::Error;
use super::grid::Cave;
use crate::grid::Cell;
use crate::route::{Leg, Legs, MAX_STEPS};

impl Cave<'_> {
    /// Where a route from `start` ends, and its total risk. The first cell's is not counted.
    ///
    /// Once a leg is back on the same ground, which is the same cell of the tile raised by the same
    /// amount, its further repeats cost the same and are only counted.
    ///
    /// ```
    /// use leastway::chiton::{Cell, Grid, Legs};
    ///
    /// let (grid, start) = (Grid::parse("18\n73\n")?, Cell::new(0, 0));
    /// let (routes, _) = Legs::parse_all("(D18)x1000000", start)?;
    /// let cave = grid.tiled(1_000_000_000, 1)?;
    /// assert_eq!(cave.follow(start, &routes[0])?, (Cell::new(18_000_000, 0), 90_000_000));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Outside`] for the start, [`Error::Leaves`] for a step, [`Error::Overflow`] for the
    /// total, and [`Error::NoRepeat`] for legs that take too long to come back to the same ground.
    pub fn follow(&self, start: Cell, legs: &Legs) -> Result<(Cell, u64), Error> {
        if !self.contains(start) {
            return Err(Error::Outside { cell: start, last: self.last() });
        }
        let mut walker = Walker { cave: *self, here: start, total: 0, steps: 0, spare: MAX_STEPS };
        legs.legs().iter().zip(1..).try_for_each(|(leg, number)| walker.take(leg, number))?;
        Ok((walker.here, walker.total))
    }
}

struct Walker<'a> {
    cave: Cave<'a>,
    here: Cell,
    total: u64,
    /// The steps so far. Each costs at least 1, so they fit where the total does.
    steps: u64,
    /// The steps that may still be taken one by one, apart from the first time of each leg.
    spare: usize,
}

impl Walker<'_> {
    fn take(&mut self, leg: &Leg, number: usize) -> Result<(), Error> {
        let (cave, start, total_before) = (self.cave, self.here, self.total);
        let ground = |cell| {
            let (row, column, lift) = cave.locate(cell);
            (row, column, lift.0)
        };
        let (mut done, mut first, mut last) = (0, start, start);
        while done < leg.repeat {
            if done > 0 {
                let spare = self.spare.checked_sub(leg.route.steps().len());
                self.spare = spare.ok_or(Error::NoRepeat { leg: number })?;
            }
            for &direction in leg.route.steps() {
                let (from, step) = (self.here, self.steps.saturating_add(1));
                let number = usize::try_from(step).unwrap_or(usize::MAX);
                let to = (direction.leave(from).filter(|&to| cave.contains(to)))
                    .ok_or(Error::Leaves { step: number, from, direction, last: cave.last() })?;
                self.add(cave.risk_within(to).into(), 1)?;
                (self.here, self.steps) = (to, step);
                first = Cell::new(first.row.min(to.row), first.column.min(to.column));
                last = Cell::new(last.row.max(to.row), last.column.max(to.column));
            }
            done += 1;
            if ground(self.here) != ground(start) {
                continue;
            }

            // All that was walked is now repeated as often as the leg and the cave allow. Less than
            // that much again is left to walk, before the leg ends or leaves the cave.
            let room = |from: u64, to: u64, first: u64, last: u64, edge: u64| {
                let room = if to < from { first } else { edge - last };
                room.checked_div(from.abs_diff(to)).unwrap_or(u64::MAX)
            };
            let (here, edge) = (self.here, cave.last());
            let times = ((leg.repeat - done) / done)
                .min(room(start.row, here.row, first.row, last.row, edge.row))
                .min(room(start.column, here.column, first.column, last.column, edge.column));
            self.add(self.total - total_before, times)?;
            let on =
                |from: u64, to: u64| to.wrapping_add(to.wrapping_sub(from).wrapping_mul(times));
            self.here = Cell::new(on(start.row, here.row), on(start.column, here.column));
            self.steps += times * done * leg.route.steps().len() as u64;
            done += times * done;
        }
        Ok(())
    }

    fn add(&mut self, risk: u64, times: u64) -> Result<(), Error> {
        let total = risk.checked_mul(times).and_then(|more| more.checked_add(self.total));
        self.total = total.ok_or(Error::Overflow)?;
        Ok(())
    }
}

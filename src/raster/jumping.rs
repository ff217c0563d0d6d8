//! Answers a search by jump point search, where that serves it.

use super::answer::Found;
use super::{Engine, Error, Raster, Search};
use crate::grid::jumps::{Jumps, Planes, Trip};
use crate::grid::{Cell, Query, slant, squared_distance};
use crate::limits::memory::{self, Account};
use crate::simd::Cpu;

/// Each goal takes a search of its own, so beyond this many the block search is the faster.
const MOST_GOALS: usize = 3;
/// Among scattered walls there are so many jump points that the block search is the faster too,
/// unless the goal is within this many cells.
const NEAR: u64 = 64;

impl Raster<'_> {
    /// Its open cells as bits, which the first jump point search packs.
    fn planes(&self) -> Result<&Planes, Error> {
        if let Some(planes) = self.planes.get() {
            return Ok(planes);
        }
        let planes = match self.flat() {
            Some(flat) => Planes::new(&flat, Cpu::fastest())?,
            None => self.owned()?.planes()?.clone(),
        };
        Ok(self.planes.get_or_init(|| planes))
    }
}

impl Search<'_> {
    /// Whether jump point search should answer `query`. It is an error to have asked for it in vain.
    pub(super) fn wants_jumps(&self, query: &Query<'_>, account: &Account) -> Result<bool, Error> {
        let (summary, size) = (self.raster.summary(), self.raster.array.size());
        let is_even = summary.least == summary.greatest && summary.least > 0.0;
        let objection = Jumps::objection(size, &query.rules)
            .or((!is_even).then_some("it needs every open cell to have one cost, above 0"))
            .or(query.goals.is_empty().then_some("it finds routes, and no field"));
        match (self.engine, objection) {
            (Engine::Jumps, Some(objection)) => Err(Error::Unserved(objection)),
            (Engine::Jumps, None) => Ok(true),
            // A thin map's bits would be mostly padding.
            (Engine::Auto, None) => Ok(query.goals.len() <= MOST_GOALS
                && size.0.min(size.1) >= 8
                && account.check(2 * Jumps::bytes(size)).is_ok()
                && (squared_distance(query.starts[0], query.goals[0]) < NEAR * NEAR
                    || !self.raster.planes()?.is_scattered)),
            _ => Ok(false),
        }
    }

    pub(super) fn jump(
        &self,
        query: &Query<'_>,
        (jumps, found): (&mut Jumps, &mut Found),
        account: &Account,
        wants_routes: bool,
    ) -> Result<(), Error> {
        let cpu = Cpu::new(self.backend).map_err(Error::Unavailable)?;
        let mut claim = account.claim(Jumps::bytes(self.raster.array.size()))?;
        let (planes, steps, cost) =
            (self.raster.planes()?, query.rules.steps(), self.raster.summary().least);
        found.begin(Engine::Jumps, self.goals().len());
        let mut open_goals = query.goals.iter().copied().peekable();
        for (&cell, route) in self.goals().iter().zip(&mut found.routes) {
            let longest = query.max_cost / (cost * steps.length(0));
            let trip = |goal| Trip { starts: query.starts, goal, longest };
            let Some(goal) = open_goals.next_if(|&goal| Cell::at(goal) == cell) else {
                found.solution.totals.push(None);
                continue;
            };
            let is_reached = jumps.search(planes, trip(goal), (cpu, &self.control), &mut claim)?;
            let price = |(step, count)| count as f64 * (cost * steps.length(slant(step)));
            let total = is_reached.then(|| jumps.legs().map(price).sum());
            found.solution.totals.push(total);
            if wants_routes && is_reached {
                let (cells, mut here) = (1 + jumps.legs().map(|leg| leg.1).sum::<usize>(), cell);
                claim.resize(claim.bytes() + cells as u64 * size_of::<Cell>() as u64)?;
                memory::reserve(route, cells)?;
                route.push(cell);
                for ((down, across), count) in jumps.legs() {
                    route.extend((0..count).map(|_| {
                        here.row = here.row.wrapping_add_signed(down as i64);
                        here.column = here.column.wrapping_add_signed(across as i64);
                        here
                    }));
                }
                if !query.rules.is_reversed {
                    route.reverse();
                }
            }
        }
        found.keep_wanted(query);
        Ok(())
    }
}

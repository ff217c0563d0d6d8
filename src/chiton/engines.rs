//! The choice among the engines that visit cells, and the order in which they hand over.

use std::fmt;

use super::error::Error;
use super::field::ByteField;
use super::flood::ByteCosts;
use super::grid::MAX_RISK;
use super::sweep::{self, Sweeper};
use super::view::View;
use crate::grid::blocks::{self, BlockSearch, Budget, Explored};
use crate::grid::{Buckets, Query, Radix, Rules, Spot};
use crate::limits::memory::{Account, Claim};
use crate::simd::{Backend, Cpu};
use crate::{Control, Stopped};

/// No step costs more than the greatest risk, so this many buckets hold every pending distance.
type RiskBuckets = Buckets<{ (MAX_RISK as usize + 1).next_power_of_two() }>;

/// A method of search. Each gives the exact answer or an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest for the query: `Periodic` across many tiles, `Sweep` from a corner to a far cell,
    /// and otherwise `Blocks`, which hands over to `Bucket` where that is faster.
    #[default]
    Auto,
    /// Vector passes over diagonals, in memory that grows with the side and not the area.
    /// It hands over to `Blocks` on a very winding grid, or if neither end is near a corner.
    Sweep,
    /// Dijkstra's search with a ring of buckets, in one byte a cell.
    Bucket,
    /// Dijkstra's search with a radix heap, in one byte a cell.
    Radix,
    /// A lower and an upper bound that meet, and a route, for any tiling and any two cells, in time
    /// that does not grow with the tile count. It hands a search of only a few tiles to `Sweep`.
    Periodic,
    /// Vector passes over small squares of the cave, nearest first. It starts at any cell, stops at
    /// its goal, and takes two thirds of a byte for each cell that it visits.
    Blocks,
}

impl Engine {
    /// Every engine.
    pub const ALL: &'static [Self] =
        &[Self::Auto, Self::Sweep, Self::Bucket, Self::Radix, Self::Periodic, Self::Blocks];

    /// The name in lower case, such as `sweep`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sweep => "sweep",
            Self::Bucket => "bucket",
            Self::Radix => "radix",
            Self::Periodic => "periodic",
            Self::Blocks => "blocks",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What an engine must leave beside the least risk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Risk,
    Route,
    Field,
}

/// The distances that an engine left.
pub(super) enum Trail<'a> {
    None,
    /// Those of every cell, in the coordinates of `seen`.
    Field {
        seen: View<'a>,
        field: ByteField,
        _claim: Claim<'a>,
    },
    /// Those along every best route.
    Blocks(Box<Explored<'a>>),
}

impl Trail<'_> {
    fn field(&mut self) -> Option<&mut ByteField> {
        if let Self::Field { field, .. } = self { Some(field) } else { None }
    }
}

/// What an engine found. The risk is 0 where the block search made a field.
pub(super) struct Found<'a> {
    pub(super) risk: u64,
    pub(super) engine: Engine,
    pub(super) trail: Trail<'a>,
}

/// A query for the engines.
pub(super) struct Engines<'a> {
    /// The cells that a best route may use. It is not mirrored.
    pub(super) view: &'a View<'a>,
    /// The start and the goal.
    pub(super) ends: [Spot; 2],
    pub(super) engine: Engine,
    pub(super) backend: Option<Backend>,
    pub(super) control: Control<'a>,
    pub(super) account: &'a Account,
}

impl<'a> Engines<'a> {
    /// Tries the sweep, the block search and Dijkstra's search, from the first that suits.
    pub(super) fn find(&self, wanted: Wanted) -> Result<Found<'a>, Error> {
        match self.engine {
            Engine::Periodic => return Err(Error::NotPeriodic),
            Engine::Bucket | Engine::Radix => return Ok(self.dijkstra(wanted)?),
            _ => {}
        }
        let cpu = Cpu::new(self.backend).map_err(Error::Unavailable)?;
        let fits = |bytes| self.account.check(bytes).is_ok();
        let field_bytes = |is_kept: bool| if is_kept { self.view.cells() } else { 0 };
        let dijkstra_fits = self.engine != Engine::Blocks
            && fits(
                field_bytes(wanted != Wanted::Risk)
                    + ByteCosts::bytes(self.view.rows, self.view.columns),
            );

        if let Some(seen) = self.view_for_sweep(wanted) {
            // Blocks have a few more bytes than their edges, and may cover the whole view.
            let blocks_fit =
                fits(field_bytes(wanted == Wanted::Field) + 2 * blocks::bytes_for(seen.cells()));
            let budget = if blocks_fit { Sweeper::fair_budget(&seen) } else { sweep::UNLIMITED };
            match self.sweep(seen, cpu, budget, wanted) {
                Ok(Some(found)) => return Ok(found),
                Err(stopped @ Stopped::MemoryLimit { .. }) if !blocks_fit && !dijkstra_fits => {
                    return Err(stopped.into());
                }
                Ok(None) | Err(Stopped::MemoryLimit { .. }) => {}
                Err(stopped) => return Err(stopped.into()),
            }
        }
        let budget = dijkstra_fits.then_some(Budget { per_cell: 2 });
        Ok(self.blocks(cpu, budget, wanted)?.map_or_else(|| self.dijkstra(wanted), Ok)?)
    }

    /// The rows and the columns from the start to the goal.
    fn offsets(&self) -> (u64, u64) {
        let [start, goal] = self.ends;
        (start.0.abs_diff(goal.0) as u64, start.1.abs_diff(goal.1) as u64)
    }

    /// The view as seen from the start's corner, if it is near one and the sweep should go first.
    fn view_for_sweep(&self, wanted: Wanted) -> Option<View<'a>> {
        // The sweep crosses the whole view. Blocks stop at the goal, after fewer cells than half
        // the square of the steps to it, but take about four times as long over each.
        let steps = self.offsets().0 + self.offsets().1;
        let is_faster = wanted == Wanted::Field || self.view.cells() / 2 <= steps.saturating_pow(2);
        let suits = self.engine != Engine::Blocks && (self.engine != Engine::Auto || is_faster);
        self.view.seen_from(self.view.cell(self.ends[0]), sweep::NEAR_CORNER).filter(|_| suits)
    }

    /// An empty field for `seen`, if one is needed.
    fn trail(&self, seen: View<'a>, needs_field: bool) -> Result<Trail<'a>, Stopped> {
        if !needs_field {
            return Ok(Trail::None);
        }
        let _claim = self.account.claim(seen.cells())?;
        Ok(Trail::Field { seen, field: ByteField::new(seen.rows, seen.columns)?, _claim })
    }

    fn sweep(
        &self,
        seen: View<'a>,
        cpu: Cpu,
        budget: u64,
        wanted: Wanted,
    ) -> Result<Option<Found<'a>>, Stopped> {
        let mut trail = self.trail(seen, wanted != Wanted::Risk)?;
        let mut sweeper = Sweeper { cpu, control: self.control, account: self.account, budget };
        let risk = sweeper.search(
            &seen,
            self.ends.map(|end| seen.spot(self.view.cell(end))),
            trail.field(),
        )?;
        Ok(risk.map(|risk| Found { risk, engine: Engine::Sweep, trail }))
    }

    /// A total is at most 9 for each of 10¹² cells, so an `f64` holds it exactly.
    fn blocks(
        &self,
        cpu: Cpu,
        budget: Option<Budget>,
        wanted: Wanted,
    ) -> Result<Option<Found<'a>>, Stopped> {
        let Self { view, control, account, .. } = *self;
        let goals = if wanted == Wanted::Field { &[] } else { &self.ends[1..] };
        let (rules, starts, memory) =
            (Rules::four(), &self.ends[..1], &mut blocks::Memory::default());
        let query = Query { rules, starts, goals, any_goal: false, max_cost: f64::INFINITY };
        let search = BlockSearch { costs: view, query, cpu, control, account, budget };
        let found = |risk, trail| Found { risk, engine: Engine::Blocks, trail };

        let mut trail = self.trail(*view, wanted == Wanted::Field)?;
        if let Some(field) = trail.field() {
            let filled = search.fill(memory, &mut field.low_bytes, blocks::low_byte)?;
            return Ok(filled.map(|()| found(0, trail)));
        }
        // In a tiled cave, the search covers most of the box round its ends. If even half of that
        // would not fit, it is refused now, and not after it has filled the memory.
        if view.is_tiled() && budget.is_none() {
            account.check(blocks::bytes_for(self.offsets().0 * self.offsets().1 / 2))?;
        }
        let explored = search.explore(memory)?.map(Box::new);
        Ok(explored.map(|explored| found(explored.totals()[0] as u64, Trail::Blocks(explored))))
    }

    fn dijkstra(&self, wanted: Wanted) -> Result<Found<'a>, Stopped> {
        let Self { view, ends, control, account, .. } = self;
        let mut trail = self.trail(**view, wanted != Wanted::Risk)?;
        let _claim = account.claim(ByteCosts::bytes(view.rows, view.columns))?;
        let costs = ByteCosts::new(view.rows, view.columns, |row, out| view.fill(row, out))?;
        let (ends, field) = ((*ends).into(), trail.field());
        let (engine, risk) = match self.engine {
            Engine::Radix => (Engine::Radix, costs.search(Radix::default(), ends, field, control)?),
            _ => (Engine::Bucket, costs.search(RiskBuckets::default(), ends, field, control)?),
        };
        Ok(Found { risk, engine, trail })
    }
}

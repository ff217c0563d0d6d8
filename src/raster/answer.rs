//! Answers a checked search: picks an engine, falls back where it must, and gathers the routes.

use std::fmt;
use std::sync::OnceLock;

use super::{Engine, Error, Field, Raster, Search};
use crate::grid::blocks::{self, BlockSearch, Budget};
use crate::grid::jumps::Jumps;
use crate::grid::{Cell, Cells, Costs, Dijkstra, Level, Query, Spot, Walk, squared_distance};
use crate::limits::memory::Account;
use crate::limits::pages::{self, Pages};
use crate::simd::Cpu;

/// The answer to a [`Search`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The least cost of each goal, in order, or `None` where it is a wall or is not reached.
    pub totals: Vec<Option<f64>>,
    /// The engine that gave the answer, after any fallback. Never [`Engine::Auto`].
    pub engine: Engine,
}

/// The memory of a search, kept for the next. It holds no answers, and suits any raster.
///
/// Once it has grown to the size of the questions, a search for goals on one thread allocates
/// nothing.
///
/// ```
/// use leastway::raster::{Cell, Raster, Search, Workspace};
///
/// let raster = Raster::new(100, vec![2u8; 100 * 100])?;
/// let (mut search, mut workspace) = (Search::new(&raster), Workspace::default());
/// for row in 0..100 {
///     search = search.to([Cell::new(row, 0)]);
///     let (solution, routes) = search.routes_in(&mut workspace)?;
///     assert_eq!(solution.totals, [Some(2.0 * row as f64)]);
///     assert_eq!(routes[0].len() as u64, row + 1);
/// }
/// # Ok::<(), leastway::raster::Error>(())
/// ```
#[derive(Default)]
pub struct Workspace {
    blocks: blocks::Memory,
    dijkstra: Dijkstra,
    jumps: Jumps,
    pub(super) found: Found,
    /// The starts, in order, and the goals that are open.
    pub(super) starts: Vec<Spot>,
    pub(super) goals: Vec<Spot>,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) solution: Solution,
    /// A route for each goal, and then those that an earlier search left.
    pub(super) routes: Vec<Vec<Cell>>,
    level: Level,
}

impl Found {
    /// Empties the totals, and a route for each of so many `goals`.
    pub(super) fn begin(&mut self, engine: Engine, goals: usize) {
        self.solution.engine = engine;
        self.solution.totals.clear();
        self.routes.resize_with(self.routes.len().max(goals), Vec::new);
        self.routes.iter_mut().for_each(Vec::clear);
    }

    /// Drops the results past the query's limit, and all but the cheapest if any goal will do.
    pub(super) fn keep_wanted(&mut self, query: &Query<'_>) {
        let mut least = self.solution.totals.iter().flatten().copied().reduce(f64::min);
        for (total, route) in self.solution.totals.iter_mut().zip(&mut self.routes) {
            *total = total.filter(|&total| {
                total.is_finite()
                    && total <= query.max_cost
                    && (!query.any_goal || least.take_if(|least| *least == total).is_some())
            });
            route.truncate(if total.is_some() { usize::MAX } else { 0 });
        }
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}

impl Search<'_> {
    pub(super) fn reach_goals(
        &self,
        workspace: &mut Workspace,
        wants_routes: bool,
    ) -> Result<(), Error> {
        self.check(workspace, true)?;
        let (Workspace { blocks, dijkstra, jumps, found, starts, goals }, account) =
            (workspace, self.control.account());
        let query = self.query(starts, goals);
        // The engines take no goals to mean every cell, and here none is wanted.
        if goals.is_empty() {
            self.gather(found, Engine::Blocks, &query, |_, _| f64::INFINITY);
            return Ok(());
        }
        if self.wants_jumps(&query, &account)? {
            return self.jump(&query, (jumps, found), &account, wants_routes);
        }
        let flat = self.raster.flat();
        let costs = flat.as_ref().map_or(self.raster as &dyn Costs, |flat| flat);
        let dijkstra_bytes = self.dijkstra_bytes();
        let dijkstra_fits = account.check(dijkstra_bytes).is_ok();
        if let Some(search) = self.block_search(costs, query, &account, dijkstra_fits)?
            && let Some(mut explored) = search.explore(blocks)?
        {
            self.gather(found, Engine::Blocks, &query, |number, _| explored.totals()[number]);
            if wants_routes {
                self.walk(found, costs, &query, &mut |spot| explored.distance(spot), &account)?;
            }
            *blocks = explored.release();
            return Ok(());
        }
        let _claim = account.claim(dijkstra_bytes)?;
        let engine = self.dijkstra(self.raster, &query, dijkstra)?;
        self.gather(found, engine, &query, |_, goal| dijkstra.distance(goal));
        if wants_routes {
            self.walk(found, costs, &query, &mut |spot| dijkstra.distance(spot), &account)?;
        }
        Ok(())
    }

    /// Makes the solution from the `total` of each open goal, given its number among those.
    fn gather(
        &self,
        found: &mut Found,
        engine: Engine,
        query: &Query<'_>,
        total: impl Fn(usize, Spot) -> f64,
    ) {
        let mut open = query.goals.iter().enumerate().peekable();
        found.begin(engine, self.goals().len());
        found.solution.totals.extend(self.goals().iter().map(|&cell| {
            let (number, &goal) = open.next_if(|(_, goal)| Cell::at(**goal) == cell)?;
            Some(total(number, goal))
        }));
        found.keep_wanted(query);
    }

    /// Walks back from each goal that has a total.
    fn walk(
        &self,
        Found { solution, routes, level }: &mut Found,
        costs: &dyn Costs,
        query: &Query<'_>,
        distance: &mut dyn FnMut(Spot) -> f64,
        account: &Account,
    ) -> Result<(), Error> {
        let ((rows, columns), mut claim) = (costs.size(), account.claim(0)?);
        let is_start = |spot| query.starts.binary_search(&spot).is_ok();
        let mut walk = Walk { costs, rules: query.rules, distance };
        // Trying this many cells of level ground takes about as long as a whole field, whose steps
        // then serve every route that is left.
        level.allowance =
            (2 * (rows + columns)).min(rows * columns / 16) + rows * columns / 256 + 1024;
        let mut field = None;
        for ((&goal, total), route) in self.goals().iter().zip(&solution.totals).zip(routes) {
            let (goal, mut toward) = (self.raster.spot(goal)?, None);
            let mut from = total.and(Some(goal));
            while let Some(here) = from.filter(|_| field.is_none()) {
                let last = walk.back(here, |spot| claim.push(route, Cell::at(spot)))?;
                if is_start(last) {
                    if !query.rules.is_reversed {
                        route.reverse();
                    }
                    break;
                }
                let nearest =
                    || query.starts.iter().min_by_key(|&&start| squared_distance(start, last));
                let toward = *toward.get_or_insert_with(|| *nearest().unwrap_or(&last));
                let _level = account.claim(level.allowance as u64 * Level::BYTES_PER_CELL)?;
                from = walk.cross_level((last, toward), is_start, level);
                let Some(exit) = from.filter(|_| route.len() <= rows * columns) else {
                    let farthest = solution.totals.iter().flatten().copied().fold(0.0, f64::max);
                    let within = self.clone().to([]).max_cost(farthest).field_within(account)?;
                    field = Some(within);
                    break;
                };
                let crossed = route.len() - 1;
                route.truncate(crossed);
                level.behind(exit).try_for_each(|spot| claim.push(route, Cell::at(spot)))?;
                route[crossed..].reverse();
            }
            if let Some(field) = field.as_ref().filter(|_| total.is_some()) {
                if field.get(Cell::at(goal)) != *total {
                    return Err(Error::Changed);
                }
                route.clear();
                field.route_into(goal, route, &mut claim)?;
            }
        }
        Ok(())
    }

    /// The whole field, as part of what `account` holds.
    pub(super) fn field_within(&self, account: &Account) -> Result<Field, Error> {
        let mut workspace = Workspace::default();
        self.check(&mut workspace, false)?;
        let bytes = self.field_bytes() + self.raster.bytes_to_own();
        let _claim = account.claim(bytes)?;
        // Beside its distances, a small field frees up to three bytes a cell.
        if bytes < 16 << 20 {
            pages::keep_heap(bytes as usize / 4);
        }
        let Workspace { blocks, dijkstra, starts, .. } = &mut workspace;
        let (raster, query) = (self.raster.owned()?, self.query(starts, &[]));

        let mut distances = Pages::zeroed(raster.rows() * raster.columns())?;
        let mut engine = Engine::Blocks;
        if !self.fill_by_blocks(&raster, query, (blocks, &mut distances), account, true)? {
            drop((distances, std::mem::take(blocks)));
            engine = self.dijkstra(&raster, &query, dijkstra)?;
            distances = dijkstra.take_field(self.max_cost).expect("it has searched");
        }
        let (rules, starts, memory_limit) =
            (query.rules, self.labelled_starts(), self.control.bytes_allowed());
        Ok(Field {
            raster,
            rules,
            starts,
            distances,
            engine,
            memory_limit,
            bytes,
            tree: OnceLock::new(),
        })
    }

    pub(super) fn fill_in(
        &self,
        distances: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<Engine, Error> {
        self.check(workspace, false)?;
        let (Workspace { blocks, dijkstra, starts, .. }, account) =
            (workspace, self.control.account());
        let (query, columns) = (self.query(starts, &[]), self.raster.columns());
        let dijkstra_fits = account.check(self.dijkstra_bytes()).is_ok();
        if self.fill_by_blocks(self.raster, query, (blocks, distances), &account, dijkstra_fits)? {
            return Ok(Engine::Blocks);
        }
        let _claim = account.claim(self.dijkstra_bytes())?;
        let engine = self.dijkstra(self.raster, &query, dijkstra)?;
        for (row, distances) in distances.chunks_mut(columns).enumerate() {
            for (column, out) in distances.iter_mut().enumerate() {
                let distance = dijkstra.distance((row, column));
                *out = if distance <= self.max_cost { distance } else { f64::INFINITY };
            }
        }
        Ok(engine)
    }

    /// Whether the block search filled `distances`, and did not leave that to Dijkstra's.
    fn fill_by_blocks(
        &self,
        raster: &Raster<'_>,
        query: Query<'_>,
        (memory, distances): (&mut blocks::Memory, &mut [f64]),
        account: &Account,
        dijkstra_fits: bool,
    ) -> Result<bool, Error> {
        self.wants_jumps(&query, account)?;
        let flat = raster.flat();
        let costs = flat.as_ref().map_or(raster as &dyn Costs, |flat| flat);
        let Some(search) = self.block_search(costs, query, account, dijkstra_fits)? else {
            return Ok(false);
        };
        Ok(search.fill(memory, distances, |distance| distance)?.is_some())
    }

    fn query<'q>(&self, starts: &'q [Spot], goals: &'q [Spot]) -> Query<'q> {
        let Self { any_goal, max_cost, is_reversed, .. } = *self;
        let rules = crate::grid::Rules { is_reversed, ..self.rules };
        Query { rules, starts, goals, any_goal, max_cost }
    }

    /// Dijkstra's search needs a field, and a copy of cells that are not plain.
    fn dijkstra_bytes(&self) -> u64 {
        self.field_bytes() + self.raster.flat().map_or_else(|| self.raster.bytes_to_own(), |_| 0)
    }

    fn field_bytes(&self) -> u64 {
        self.raster.rows() as u64 * self.raster.columns() as u64 * size_of::<f64>() as u64
    }

    /// The block search, unless another engine was chosen.
    fn block_search<'s>(
        &'s self,
        costs: &'s dyn Costs,
        query: Query<'s>,
        account: &'s Account,
        dijkstra_fits: bool,
    ) -> Result<Option<BlockSearch<'s, 's>>, Error> {
        let cpu = Cpu::new(self.backend).map_err(Error::Unavailable)?;
        let per_cell = (5 + 2 * u64::from(query.rules.diagonals))
            * if self.has_buckets(self.raster) { 1 } else { 2 };
        let budget = (self.engine == Engine::Auto && dijkstra_fits).then_some(Budget { per_cell });
        let search = BlockSearch { costs, query, cpu, control: self.control, account, budget };
        Ok(matches!(self.engine, Engine::Auto | Engine::Blocks).then_some(search))
    }

    fn has_buckets(&self, raster: &Raster<'_>) -> bool {
        let has_bytes = match raster.flat() {
            Some(flat) => matches!(flat.cells, Cells::Bytes(..)),
            None => raster.summary().spare_byte().is_some(),
        };
        self.engine != Engine::Radix
            && Dijkstra::suits_buckets(has_bytes, raster.least(), &self.rules)
    }

    /// Dijkstra's search reads cells one at a time, so it takes a copy of those that are not plain.
    fn dijkstra(
        &self,
        raster: &Raster<'_>,
        query: &Query<'_>,
        dijkstra: &mut Dijkstra,
    ) -> Result<Engine, Error> {
        let Some(flat) = raster.flat() else {
            return self.dijkstra(&raster.owned()?, query, dijkstra);
        };
        let has_buckets = self.has_buckets(raster);
        dijkstra.search(&flat, query, has_buckets, &self.control)?;
        Ok(if has_buckets { Engine::Bucket } else { Engine::Radix })
    }
}

//! The public search: it checks the query, picks an engine and falls back where it must.

use super::{Engine, Error, Field, Raster, field};
use crate::grid::blocks::{BlockSearch, Budget, Explored};
use crate::grid::{Cell, Costs, Dijkstra, Flat, Query, Rules, Spot};
use crate::limits::memory::Account;
use crate::limits::pages::Pages;
use crate::simd::{Backend, Cpu};
use crate::{Control, Stopped};

/// The answer to a [`Search`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The least cost of each goal, in order, or `None` where it is not reached.
    pub totals: Vec<Option<f64>>,
    /// The engine that gave the answer, after any fallback. Never [`Engine::Auto`].
    pub engine: Engine,
}

/// A search of a raster: by default, from its start to its goal under its rules.
///
/// ```
/// use leastway::raster::{Cell, Raster, Search};
///
/// let raster = Raster::new(5, vec![0.5, 1.5, 4.0, 1.0, 0.25])?;
/// let (solution, routes) = Search::new(&raster)
///     .from([Cell::new(0, 0), Cell::new(0, 4)])
///     .to([Cell::new(0, 2), Cell::new(0, 3)])
///     .max_cost(3.0)
///     .routes()?;
/// assert_eq!(solution.totals, [None, Some(1.0)]);
/// assert_eq!(routes[1], [Cell::new(0, 4), Cell::new(0, 3)]);
/// # Ok::<(), leastway::raster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<'a> {
    raster: &'a Raster<'a>,
    starts: Vec<Cell>,
    /// `None` for the raster's own goal, which a field does not need to be open.
    goals: Option<Vec<Cell>>,
    rules: Rules,
    max_cost: f64,
    engine: Engine,
    backend: Option<Backend>,
    control: Control<'a>,
}

impl<'a> Search<'a> {
    /// A search with the raster's defaults and the fastest engine.
    pub fn new(raster: &'a Raster<'a>) -> Self {
        Self {
            raster,
            starts: vec![raster.start],
            goals: None,
            rules: raster.rules,
            max_cost: f64::INFINITY,
            engine: Engine::Auto,
            backend: None,
            control: Control::new(),
        }
    }

    /// Starts at whichever of these `cells` is cheapest for each goal.
    pub fn from(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { starts: cells.into_iter().collect(), ..self }
    }

    /// Gives a result for each of these `cells`, all from one search.
    pub fn to(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { goals: Some(cells.into_iter().collect()), ..self }
    }

    /// Takes the steps that these `rules` allow.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Counts a cell that costs more than `limit` to reach as not reached, and searches no further.
    pub fn max_cost(self, limit: f64) -> Self {
        // Adding zero turns −0 into 0, whose bits order as the engines expect.
        Self { max_cost: limit + 0.0, ..self }
    }

    /// Uses this engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Relaxes blocks with this instruction set, and not the fastest that the CPU has.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Sets the threads, the memory limit and the observer. Progress is counted in cells.
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// Finds the least cost of each goal. It searches no further than it must.
    ///
    /// # Errors
    ///
    /// A start or goal that is outside the raster or in a wall, a setting that makes no sense, a
    /// search past the memory limit, or cancellation. See [`Error`].
    pub fn solve(&self) -> Result<Solution, Error> {
        Ok(self.reach_goals(false)?.0)
    }

    /// Finds the least cost of each goal, and the cells of a route that has it, from the start to
    /// the goal. The route to a goal that is not reached is empty.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn routes(&self) -> Result<(Solution, Vec<Vec<Cell>>), Error> {
        self.reach_goals(true)
    }

    /// Finds the least cost of every cell.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn field(&self) -> Result<Field<'a>, Error> {
        let (starts, flat, account) = (self.check()?, self.raster.flat(), self.control.account());
        self.spots(self.goals.as_deref().unwrap_or_default())?;
        let query = self.query(&starts, &[]);
        let _claim = account.claim(self.field_bytes())?;

        let mut found = None;
        if let Some(search) = self.block_search(&flat, query, &account, true)? {
            let mut distances = Pages::zeroed(flat.rows * flat.columns)?;

            let filled =
                self.unless_dijkstra_fits(search.fill(&mut distances, |distance| distance), true)?;
            found = filled.map(|()| (distances, Engine::Blocks));
        }
        let (distances, engine) = match found {
            Some(found) => found,
            None => {
                let (dijkstra, engine) = self.dijkstra(&flat, &query)?;
                (dijkstra.into_field(self.max_cost), engine)
            }
        };
        let (raster, rules, memory_limit) = (self.raster, self.rules, self.control.bytes_allowed());
        Ok(Field { raster, rules, starts, distances, engine, memory_limit })
    }

    fn reach_goals(&self, wants_routes: bool) -> Result<(Solution, Vec<Vec<Cell>>), Error> {
        let (starts, flat, account) = (self.check()?, self.raster.flat(), self.control.account());
        let goals = self.spots(self.goals.as_deref().unwrap_or(&[self.raster.goal]))?;
        let mut query = self.query(&starts, &goals);
        if goals.is_empty() {
            // The engines take no goals to mean every cell, and here none is wanted.
            query.max_cost = 0.0;
        }
        let answer = |engine, totals: Vec<f64>, distance: &mut dyn FnMut(Spot) -> f64| {
            let within =
                |total: f64| (total.is_finite() && total <= self.max_cost).then_some(total);
            let totals: Vec<_> = totals.into_iter().map(within).collect();
            let (mut routes, mut claim) = (Vec::new(), account.claim(0)?);
            if !wants_routes {
                return Ok((Solution { totals, engine }, routes));
            }
            let starts = starts.iter().copied().collect();
            for (&goal, total) in goals.iter().zip(&totals) {
                let route = |_| {
                    field::route(self.raster, self.rules, &starts, goal, &mut *distance, &mut claim)
                };
                routes.push(total.map(route).transpose()?.unwrap_or_default());
            }
            Ok((Solution { totals, engine }, routes))
        };

        let dijkstra_fits = account.claim(self.field_bytes()).is_ok();
        if let Some(search) = self.block_search(&flat, query, &account, dijkstra_fits)? {
            let explored: Option<Explored<'_>> =
                self.unless_dijkstra_fits(search.explore(), dijkstra_fits)?;
            if let Some(mut explored) = explored {
                return answer(Engine::Blocks, explored.totals(), &mut |spot| {
                    explored.distance(spot)
                });
            }
        }
        let _claim = account.claim(self.field_bytes())?;
        let (dijkstra, engine) = self.dijkstra(&flat, &query)?;
        let totals = goals.iter().map(|&goal| dijkstra.distance(goal)).collect();
        answer(engine, totals, &mut |spot| dijkstra.distance(spot))
    }

    /// Checks the settings, and returns the starts.
    fn check(&self) -> Result<Vec<Spot>, Error> {
        let (diagonal, greatest) = (self.rules.diagonal, self.raster.greatest());
        if !(diagonal > 0.0 && diagonal.is_finite()) {
            return Err(Error::Diagonal(diagonal));
        }
        if self.max_cost.is_nan() || self.max_cost < 0.0 {
            return Err(Error::MaxCost(self.max_cost));
        }
        if self.starts.is_empty() {
            return Err(Error::NoStart);
        }
        let starts = self.spots(&self.starts)?;
        // A best route enters no cell twice. The factor leaves room for the estimate of the rest.
        let cells = self.raster.rows() as f64 * self.raster.columns() as f64;
        if (4.0 * cells * greatest * diagonal.max(1.0)).is_infinite() {
            return Err(Error::Overflow { greatest });
        }
        Ok(starts)
    }

    fn spots(&self, cells: &[Cell]) -> Result<Vec<Spot>, Error> {
        let last = Cell::new(self.raster.rows() as u64 - 1, self.raster.columns() as u64 - 1);
        let open = |&cell| {
            let spot = self.raster.spot(cell).ok_or(Error::Outside { cell, last })?;
            self.raster.cost(cell).map(|_| spot).ok_or(Error::InWall { cell })
        };
        cells.iter().map(open).collect()
    }

    fn query<'q>(&self, starts: &'q [Spot], goals: &'q [Spot]) -> Query<'q> {
        Query { rules: self.rules, starts, goals, max_cost: self.max_cost }
    }

    /// The bytes of a field, which are also what Dijkstra's search needs.
    fn field_bytes(&self) -> u64 {
        self.raster.rows() as u64 * self.raster.columns() as u64 * size_of::<f64>() as u64
    }

    /// The block search, unless another engine was chosen.
    fn block_search<'s>(
        &'s self,
        flat: &'s Flat<'_>,
        query: Query<'s>,
        account: &'s Account,
        dijkstra_fits: bool,
    ) -> Result<Option<BlockSearch<'s, 's>>, Error> {
        let cpu = Cpu::new(self.backend).map_err(Error::Unavailable)?;
        let budget = match self.engine {
            Engine::Bucket | Engine::Radix => return Ok(None),
            Engine::Auto if dijkstra_fits => {
                let has_buckets = Dijkstra::suits_buckets(flat, &query);
                Budget::of_dijkstra(flat.size(), query.rules, has_buckets)
            }
            _ => Budget::UNLIMITED,
        };
        Ok(Some(BlockSearch { costs: flat, query, cpu, control: self.control, account, budget }))
    }

    /// Turns a block search that passed the memory limit into one that hands over, where it may.
    fn unless_dijkstra_fits<T>(
        &self,
        result: Result<Option<T>, Stopped>,
        fits: bool,
    ) -> Result<Option<T>, Stopped> {
        match result {
            Err(Stopped::MemoryLimit { .. }) if fits && self.engine == Engine::Auto => Ok(None),
            result => result,
        }
    }

    fn dijkstra(&self, flat: &Flat<'_>, query: &Query<'_>) -> Result<(Dijkstra, Engine), Stopped> {
        let has_buckets = self.engine != Engine::Radix && Dijkstra::suits_buckets(flat, query);
        let engine = if has_buckets { Engine::Bucket } else { Engine::Radix };
        Ok((Dijkstra::search(flat, query, has_buckets, &self.control)?, engine))
    }
}

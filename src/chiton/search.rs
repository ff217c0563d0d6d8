//! The public search: it checks the query, and turns what an engine finds into an answer.

use super::distances::Distances;
use super::engines::{Engine, Engines, Trail, Wanted};
use super::error::{Bounds, Error, MAX_CELLS};
use super::grid::Cave;
use super::periodic::{self, diagonal};
use super::sweep;
use super::view::{self, View};
use crate::grid::{Cell, Rules, Walk};
use crate::limits::memory::{self, Account};
use crate::route::Legs;
use crate::simd::{Backend, Cpu};
use crate::{Control, Direction, Route, Stopped};

/// The periodic engine leaves a search of at most this many tiles to the sweep.
const FEW_TILES: u64 = 36;

/// The answer to a [`Search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The least total risk. The first cell's risk is not counted.
    pub risk: u64,
    /// The engine that gave the answer, after any fallback. Never [`Engine::Auto`].
    pub engine: Engine,
    /// The periodic engine's proof: two bounds, both equal to `risk`.
    pub bounds: Option<Bounds>,
}

impl Solution {
    fn proved(risk: u64) -> Self {
        Self { risk, engine: Engine::Periodic, bounds: Some(Bounds { lower: risk, upper: risk }) }
    }
}

/// A search of a cave: by default, the least risk from the top left to the bottom right.
///
/// ```
/// use leastway::Control;
/// use leastway::chiton::{Cell, Engine, Grid, Search};
///
/// let grid = Grid::parse("182\n731\n564\n")?;
/// let solution = Search::new(grid.tiled(2, 3)?)
///     .from(Cell::new(1, 1))
///     .to(Cell::new(0, 3))
///     .engine(Engine::Bucket)
///     .control(Control::new().memory_limit(1 << 20))
///     .solve()?;
/// assert_eq!(solution.risk, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search<'a> {
    cave: Cave<'a>,
    from: Cell,
    to: Cell,
    engine: Engine,
    backend: Option<Backend>,
    control: Control<'a>,
}

impl<'a> Search<'a> {
    /// The most cells that a search will visit: a million by a million, or 2³⁰ − 1 on a 32-bit target.
    pub const MAX_CELLS: u64 = MAX_CELLS;

    /// A search from corner to corner with the fastest engine.
    pub fn new(cave: Cave<'a>) -> Self {
        let (from, to) = (Cell::default(), cave.last());
        Self { cave, from, to, engine: Engine::Auto, backend: None, control: Control::new() }
    }

    /// Starts at `cell`.
    pub fn from(self, cell: Cell) -> Self {
        Self { from: cell, ..self }
    }

    /// Ends at `cell`.
    pub fn to(self, cell: Cell) -> Self {
        Self { to: cell, ..self }
    }

    /// Uses this engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Works with this instruction set, and not the fastest that the CPU has.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Sets the threads, the memory limit and the observer. Progress is counted in cells, and
    /// a proof does not know its total.
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// Finds the least risk.
    ///
    /// # Errors
    ///
    /// A cell outside the cave, a query that the chosen engine or backend cannot take, a cave
    /// past a limit, or cancellation. See [`Error`].
    pub fn solve(&self) -> Result<Solution, Error> {
        self.check()?;
        if let Some(risk) = self.prove_on_diagonal()? {
            return Ok(Solution::proved(risk));
        }
        self.prove_or_visit(|solution, _| Ok(solution), Self::visit)
    }

    /// Finds the least risk and a route that has it. That takes a byte for each step, and at most one
    /// more byte for each cell that is visited.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn route(&self) -> Result<(Solution, Route), Error> {
        self.check()?;
        let spell_out = |solution, legs: Legs| {
            let count = u64::try_from(legs.step_count()).unwrap_or(u64::MAX);
            self.control.account().check(count)?;
            let mut steps = memory::with_capacity(usize::try_from(count).unwrap_or(usize::MAX))?;
            steps.extend(legs.steps());
            Ok((solution, Route::new(steps)))
        };
        self.prove_or_visit(spell_out, Self::visit_for_route)
    }

    /// Finds the least risk and a route that has it, however long. A proved route is a few legs, and
    /// each that repeats ends on the same ground as it starts. Any other route is one leg.
    ///
    /// ```
    /// use leastway::chiton::{Cell, Grid, Search};
    ///
    /// let grid = Grid::parse("182\n731\n564\n")?;
    /// let cave = grid.tiled(1_000_000_000, 700_000_000)?;
    /// let (solution, legs) = Search::new(cave).legs()?;
    /// assert_eq!(cave.follow(Cell::new(0, 0), &legs)?, (cave.last(), solution.risk));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn legs(&self) -> Result<(Solution, Legs), Error> {
        self.check()?;
        self.prove_or_visit(
            |solution, legs| Ok((solution, legs)),
            |search| search.visit_for_route().map(|(solution, route)| (solution, route.into())),
        )
    }

    /// Finds the least risk from the start to every cell.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn distances(&self) -> Result<Distances, Error> {
        self.check()?;
        let (view, account) =
            (self.view(Cell::default(), self.cave.last())?, self.control.account());
        // This refuses before the search what could not be held after it.
        account.check(view.cells() + Distances::extra_bytes(&view))?;
        let found = self.engines(&view, (self.from, self.to), &account).find(Wanted::Field)?;
        let Trail::Field { seen, field, .. } = found.trail else {
            unreachable!("a field was wanted")
        };
        Ok(Distances::new(&seen, field, seen.spot(self.from))?)
    }

    fn visit(&self) -> Result<Solution, Error> {
        let ((view, from, to), account) = (self.shortest_view()?, self.control.account());
        let found = self.engines(&view, (from, to), &account).find(Wanted::Risk)?;
        Ok(self.solution(found.risk, found.engine, from))
    }

    fn visit_for_route(&self) -> Result<(Solution, Route), Error> {
        let ((view, from, to), account) = (self.shortest_view()?, self.control.account());
        let mut found = self.engines(&view, (from, to), &account).find(Wanted::Route)?;
        let (mut here, mut near) = (to, found.risk);
        let distance = |spot| match &mut found.trail {
            Trail::Blocks(explored) => explored.distance(spot),
            // The walk asks about cells at most two steps apart, so each gives the next in full.
            Trail::Field { seen, field, .. } => {
                near = field.distance(seen.spot(view.cell(spot)), near);
                near as f64
            }
            Trail::None => unreachable!("a route was wanted"),
        };

        let (mut steps, mut claim) = (Vec::new(), account.claim(0)?);
        let mut walk = Walk { costs: &view, rules: Rules::four(), distance };
        let pass = |spot| {
            let step = Direction::between(here, view.cell(spot));
            here = view.cell(spot);
            step.map_or(Ok(()), |step| claim.push(&mut steps, step))
        };
        walk.back(view.spot(to), pass)?;
        if from == self.from {
            steps.reverse();
            steps.iter_mut().for_each(|step| *step = step.reverse());
        }
        Ok((self.solution(found.risk, found.engine, from), Route::new(steps)))
    }

    fn check(&self) -> Result<(), Error> {
        match [self.from, self.to].into_iter().find(|&cell| !self.cave.contains(cell)) {
            Some(cell) => Err(Error::Outside { cell, last: self.cave.last() }),
            None => Ok(()),
        }
    }

    fn view(&self, first: Cell, last: Cell) -> Result<View<'a>, Error> {
        let cells =
            u128::from(last.row - first.row + 1) * u128::from(last.column - first.column + 1);
        if cells > u128::from(Self::MAX_CELLS) {
            return Err(Error::TooManyCells { cells });
        }
        Ok(View::new(self.cave, first, last))
    }

    /// The cells that a best route may use, and the ends to search from and to. The sweep starts
    /// near a corner, so the ends change places if only the goal is near one.
    fn shortest_view(&self) -> Result<(View<'a>, Cell, Cell), Error> {
        let (first, last) = view::reach(self.cave, self.from, self.to);
        let view = self.view(first, last)?;
        let can_start = |cell| view.seen_from(cell, sweep::NEAR_CORNER).is_some();
        let turns = !can_start(self.from) && can_start(self.to);
        Ok(if turns { (view, self.to, self.from) } else { (view, self.from, self.to) })
    }

    fn engines<'s>(
        &self,
        view: &'s View<'s>,
        (from, to): (Cell, Cell),
        account: &'s Account,
    ) -> Engines<'s>
    where
        'a: 's,
    {
        let Self { engine, backend, control, .. } = *self;
        Engines { view, ends: [view.spot(from), view.spot(to)], engine, backend, control, account }
    }

    /// Corrects a search that set out from the goal: it paid for the start in place of the goal.
    fn turned(&self, total: u64, set_out_from: Cell) -> Option<u64> {
        let risk = |cell| i64::from(self.cave.risk_within(cell));
        total.checked_add_signed(risk(set_out_from) - risk(self.from))
    }

    fn solution(&self, total: u64, engine: Engine, set_out_from: Cell) -> Solution {
        let risk = self.turned(total, set_out_from).expect("few enough cells were visited");
        Solution { risk, engine, bounds: None }
    }

    /// The answer to the puzzle's own question, where the quick proof for that finds it.
    fn prove_on_diagonal(&self) -> Result<Option<u64>, Error> {
        let (first, last) = (Cell::default(), self.cave.last());
        if !matches!(self.engine, Engine::Auto | Engine::Periodic)
            || ![(first, last), (last, first)].contains(&(self.from, self.to))
            || !diagonal::suits(self.cave)
        {
            return Ok(None);
        }
        let cpu = Cpu::new(self.backend).map_err(Error::Unavailable)?;
        match diagonal::prove(self.cave, cpu, self.control) {
            Ok(total) => Ok(total.and_then(|total| self.turned(total, first))),
            Err(Stopped::MemoryLimit { .. }) => Ok(None),
            Err(stopped) => Err(stopped.into()),
        }
    }

    /// Answers by the periodic proof or by visiting cells. With [`Engine::Auto`], the one that should
    /// be quicker goes first, and the other takes over if that one cannot finish.
    fn prove_or_visit<T>(
        &self,
        proved: impl Fn(Solution, Legs) -> Result<T, Error>,
        visit: impl Fn(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let prove = |patience| {
            let (risk, legs) =
                periodic::prove(self.cave, [self.from, self.to], patience, self.control)?;
            proved(Solution::proved(risk), legs)
        };
        let is_limit = |error: &Error| {
            matches!(error, Error::Unproved(_) | Error::Stopped(Stopped::MemoryLimit { .. }))
        };
        let view = self.shortest_view().ok().map(|(view, ..)| view);
        let tile = self.cave.grid.rows() as u64 * self.cave.grid.columns() as u64;
        let is_small = view.is_some_and(|view| view.cells() <= FEW_TILES * tile);
        match (self.engine, view) {
            (Engine::Periodic, _) if is_small => visit(&self.engine(Engine::Sweep)),
            (Engine::Periodic, _) | (Engine::Auto, None) => prove(u64::MAX),
            (Engine::Auto, Some(view)) if !is_small => {
                let patience = self.time_to_visit(&view);
                if patience > periodic::usual_time(self.cave, [self.from, self.to]) {
                    match prove(patience) {
                        Err(error) if is_limit(&error) => {}
                        ended => return ended,
                    }
                }
                match visit(self) {
                    Err(refusal) if is_limit(&refusal) => {
                        prove(u64::MAX).map_err(|error| match error {
                            Error::Stopped(Stopped::MemoryLimit { .. }) => refusal,
                            error => error,
                        })
                    }
                    ended => ended,
                }
            }
            _ => visit(self),
        }
    }

    /// About how long it takes to visit cells, in the time that the sweep takes over one.
    fn time_to_visit(&self, view: &View<'_>) -> u64 {
        // The sweep works on whole strips, however thin the cave is.
        let swept = view.cells() + sweep::ROWS as u64 * (view.rows + view.columns) as u64;
        // Blocks stop at the goal, after half the square of the steps, at four times the cost.
        let steps = self.from.row.abs_diff(self.to.row) + self.from.column.abs_diff(self.to.column);
        let by_blocks = (4 * view.cells()).min(steps.saturating_pow(2).saturating_mul(2));
        let can_start = |cell| view.seen_from(cell, sweep::NEAR_CORNER).is_some();
        if can_start(self.from) || can_start(self.to) { swept.min(by_blocks) } else { by_blocks }
    }
}

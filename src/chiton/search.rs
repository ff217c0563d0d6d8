//! The public search: it checks the query, and turns what an engine finds into an answer.

use super::distances::Distances;
use super::engines::{Engine, Engines, Trail, Wanted};
use super::error::{Bounds, Error, MAX_CELLS};
use super::grid::Cave;
use super::periodic;
use super::sweep::{self, Sweeper};
use super::view::{self, View};
use crate::grid::{Cell, Rules, Walk};
use crate::limits::memory::Account;
use crate::simd::{Backend, Cpu};
use crate::{Control, Direction, Route, Stopped};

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
    /// The most cells that a search will visit: a million by a million.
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

    /// Sets the threads, the memory limit and the observer. Progress is counted in cells.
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
        if let Some(solution) = self.prove()? {
            return Ok(solution);
        }
        let ((view, from, to), account) = (self.shortest_view()?, self.control.account());
        let found = self.engines(&view, (from, to), &account).find(Wanted::Risk)?;
        Ok(self.solution(found.risk, found.engine, from))
    }

    /// Finds the least risk and a route that has it, in at most one more byte a cell.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn route(&self) -> Result<(Solution, Route), Error> {
        self.check()?;
        let ((view, from, to), account) = (self.shortest_view()?, self.control.account());
        let mut found = self.engines(&view, (from, to), &account).find(Wanted::Route)?;
        let (start, mut here, mut near) = (view.spot(from), to, found.risk);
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
        walk.back(view.spot(to), |spot| spot == start, pass)?;
        if from == self.from {
            steps.reverse();
            steps.iter_mut().for_each(|step| *step = step.reverse());
        }
        Ok((self.solution(found.risk, found.engine, from), Route::new(steps)))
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
        drop(account.claim(view.cells() + Distances::extra_bytes(&view))?);
        let found = self.engines(&view, (self.from, self.to), &account).find(Wanted::Field)?;
        let Trail::Field { seen, field, .. } = found.trail else {
            unreachable!("a field was wanted")
        };
        Ok(Distances::new(&seen, field, seen.spot(self.from))?)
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
        // A quarter of the address space leaves room for the sums of rows and columns.
        if cells > u128::from(Self::MAX_CELLS.min(usize::MAX as u64 / 4)) {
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

    /// The periodic engine's answer, or `None` where another engine should take over.
    fn prove(&self) -> Result<Option<Solution>, Error> {
        let (first, last) = (Cell::default(), self.cave.last());
        let covered = periodic::covers(self.cave)
            && [(first, last), (last, first)].contains(&(self.from, self.to));
        let cells = self.cave.rows().saturating_mul(self.cave.columns());
        let (may_sweep, most) =
            (self.engine == Engine::Auto && cells <= Self::MAX_CELLS, periodic::budget(self.cave));
        let budget = match self.engine {
            Engine::Periodic if !covered => return Err(Error::NotPeriodic),
            Engine::Periodic => most,
            // A failed proof adds at most about half to the time of the sweep.
            Engine::Auto if covered && periodic::is_faster(self.cave) => most.min(cells / 24),
            _ => return Ok(None),
        };
        let (cpu, account) =
            (Cpu::new(self.backend).map_err(Error::Unavailable)?, &self.control.account());
        let turned = |total| self.turned(total, first).ok_or(Error::Overflow);
        let turn =
            |Bounds { lower, upper }| Ok(Bounds { lower: turned(lower)?, upper: turned(upper)? });
        let bounds =
            periodic::bound(self.cave, Sweeper { cpu, control: self.control, account, budget });
        match bounds.and_then(|bounds| bounds.map(turn).transpose()) {
            Ok(Some(bounds)) if bounds.lower == bounds.upper => Ok(Some(Solution {
                risk: bounds.lower,
                engine: Engine::Periodic,
                bounds: Some(bounds),
            })),
            Ok(Some(bounds)) if !may_sweep => Err(Error::Unproved(bounds)),
            Err(Error::Stopped(Stopped::MemoryLimit { .. })) if may_sweep => Ok(None),
            unproved => unproved.map(|_| None),
        }
    }
}

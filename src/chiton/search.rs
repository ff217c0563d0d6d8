//! The public search: it checks the question, picks an engine and falls back where it must.

use super::distances::Distances;
use super::error::{Bounds, Error, MAX_CELLS};
use super::grid::{Cave, MAX_RISK};
use super::periodic;
use super::sweep::{self, Sweeper};
use super::view::{self, View};
use crate::grid::{Buckets, ByteCosts, ByteField, Cell, Radix};
use crate::memory::Account;
use crate::simd::{Backend, Cpu};
use crate::{Control, Direction, Route, Stopped};

/// No step costs more than the greatest risk, so this many buckets hold every pending distance.
type RiskBuckets = Buckets<{ (MAX_RISK as usize + 1).next_power_of_two() }>;

/// A method of search. Each gives the exact answer or an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest for the question: `Periodic` for a large square tiling, and otherwise `Sweep`.
    #[default]
    Auto,
    /// Vector passes over diagonals, in memory that grows with the side and not the area.
    /// It hands over to `Bucket` on a very winding grid, or if neither end is a corner.
    Sweep,
    /// Dijkstra's search with a ring of buckets, in one byte a cell.
    Bucket,
    /// Dijkstra's search with a radix heap, in one byte a cell.
    Radix,
    /// A lower and an upper bound that meet, in time that does not grow with the tile count.
    /// It hands a cave of only a few tiles to `Sweep`.
    Periodic,
}

impl Engine {
    /// Every engine.
    pub const ALL: &'static [Self] =
        &[Self::Auto, Self::Sweep, Self::Bucket, Self::Radix, Self::Periodic];

    /// The name in lower case, such as `sweep`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sweep => "sweep",
            Self::Bucket => "bucket",
            Self::Radix => "radix",
            Self::Periodic => "periodic",
        }
    }
}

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

/// A question about a cave: by default, the least risk from the top left to the bottom right.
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
    /// The most cells that the sweep or Dijkstra's search will visit: a million by a million.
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

    /// Sweeps with this instruction set, and not the fastest that the CPU has.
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
    /// A cell outside the cave, a question that the chosen engine or backend cannot take, a cave
    /// past a limit, or cancellation. See [`Error`].
    pub fn solve(&self) -> Result<Solution, Error> {
        self.check()?;
        if let Some(solution) = self.prove()? {
            return Ok(solution);
        }
        let (view, from, to) = self.shortest_view()?;
        let solution = self.visit(&view, (from, to), None, &self.control.account())?;
        Ok(self.turned(solution, from))
    }

    /// Finds the least risk and a route that has it, in one more byte a cell.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn route(&self) -> Result<(Solution, Route), Error> {
        self.check()?;
        let (view, from, to) = self.shortest_view()?;
        let (solution, field) = self.visit_all(&view, (from, to), 0)?;
        let order = Direction::ALL.map(|step| view.mirror(step));
        let mut steps =
            field.walk_back((view.spot(to), view.spot(from)), order, |spot| view.risk(spot))?;
        steps.iter_mut().for_each(|step| *step = view.mirror(*step));
        if from == self.from {
            steps.reverse();
            steps.iter_mut().for_each(|step| *step = step.reverse());
        }
        Ok((self.turned(solution, from), Route::new(steps)))
    }

    /// Finds the least risk from the start to every cell.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn distances(&self) -> Result<Distances, Error> {
        self.check()?;
        let whole = self.view(Cell::default(), self.cave.last())?;
        let view = whole.seen_from(self.from).unwrap_or(whole);
        let ends = (self.from, self.to);
        let (_, field) = self.visit_all(&view, ends, Distances::extra_bytes(&view))?;
        Ok(Distances::new(&view, field, view.spot(self.from))?)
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
    /// in a corner, so the ends change places if only the goal is one.
    fn shortest_view(&self) -> Result<(View<'a>, Cell, Cell), Error> {
        let (first, last) = view::reach(self.cave, self.from, self.to);
        let view = self.view(first, last)?;
        let from_corner = |from, to| Some((view.seen_from(from)?, from, to));
        let cornered = from_corner(self.from, self.to).or_else(|| from_corner(self.to, self.from));
        Ok(cornered.unwrap_or((view, self.from, self.to)))
    }

    /// Corrects a search that set out from the goal: it paid for the start in place of the goal.
    fn turned(&self, solution: Solution, set_out_from: Cell) -> Solution {
        let risk = |cell| u64::from(self.cave.risk_within(cell));
        Solution { risk: solution.risk + risk(set_out_from) - risk(self.from), ..solution }
    }

    /// Finds the distance of every cell. The caller will then need `extra_bytes` beside the field.
    fn visit_all(
        &self,
        view: &View<'_>,
        ends: (Cell, Cell),
        extra_bytes: u64,
    ) -> Result<(Solution, ByteField), Error> {
        if self.engine == Engine::Periodic {
            return Err(Error::NotPeriodic);
        }
        let account = self.control.account();
        let mut claim = account.claim(view.cells() + extra_bytes)?;
        claim.resize(view.cells())?;
        let mut field = ByteField::new(view.rows, view.columns)?;
        Ok((self.visit(view, ends, Some(&mut field), &account)?, field))
    }

    /// The periodic engine's answer, or `None` where another engine should take over.
    fn prove(&self) -> Result<Option<Solution>, Error> {
        let covered = periodic::covers(self.cave)
            && (self.from, self.to) == (Cell::default(), self.cave.last());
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
        match periodic::bound(self.cave, self.sweeper(&self.control.account(), budget)?) {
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

    fn sweeper<'s>(&'s self, account: &'s Account, budget: u64) -> Result<Sweeper<'s>, Error> {
        let cpu = Cpu::new(self.backend).map_err(Error::Unavailable)?;
        Ok(Sweeper { cpu, control: self.control, account, budget })
    }

    /// Runs an engine that visits each cell.
    fn visit(
        &self,
        view: &View<'_>,
        (from, to): (Cell, Cell),
        mut field: Option<&mut ByteField>,
        account: &Account,
    ) -> Result<Solution, Error> {
        let (ends, control) = ((view.spot(from), view.spot(to)), &self.control);
        let claim_for_dijkstra = || account.claim(ByteCosts::bytes(view.rows, view.columns));

        if ends.0 == (0, 0) && !matches!(self.engine, Engine::Bucket | Engine::Radix) {
            let dijkstra_fits = claim_for_dijkstra().is_ok();
            let budget = if dijkstra_fits { Sweeper::fair_budget(view) } else { sweep::UNLIMITED };
            match self.sweeper(account, budget)?.search(view, ends.1, field.as_deref_mut()) {
                Ok(Some(risk)) => {
                    return Ok(Solution { risk, engine: Engine::Sweep, bounds: None });
                }
                Ok(None) => {}
                Err(Stopped::MemoryLimit { .. }) if dijkstra_fits => {}
                Err(stopped) => return Err(stopped.into()),
            }
        }

        let _claim = claim_for_dijkstra()?;
        let costs = ByteCosts::new(view.rows, view.columns, |row, out| view.fill(row, out))?;
        let (engine, risk) = match self.engine {
            Engine::Radix => (Engine::Radix, costs.search(Radix::default(), ends, field, control)?),
            _ => (Engine::Bucket, costs.search(RiskBuckets::default(), ends, field, control)?),
        };
        Ok(Solution { risk, engine, bounds: None })
    }
}

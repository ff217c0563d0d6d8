//! A question about a raster, and the checks on it.

use super::array::PIECE;
use super::{Array, Engine, Error, Field, Raster, Solution, Workspace};
use crate::Control;
use crate::grid::{Cell, Costs, Rules, Spot};
use crate::limits::memory;
use crate::simd::Backend;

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
    pub(super) raster: &'a Raster<'a>,
    /// `None` for the raster's own start, and for its own goal.
    starts: Option<Vec<Cell>>,
    goals: Option<Vec<Cell>>,
    /// The number of each start, if they came from an array.
    labels: Vec<u32>,
    pub(super) any_goal: bool,
    pub(super) is_reversed: bool,
    pub(super) rules: Rules,
    pub(super) max_cost: f64,
    pub(super) engine: Engine,
    pub(super) backend: Option<Backend>,
    pub(super) control: Control<'a>,
}

impl<'a> Search<'a> {
    /// A search with the raster's defaults and the fastest engine.
    pub fn new(raster: &'a Raster<'a>) -> Self {
        Self {
            raster,
            starts: None,
            goals: None,
            labels: Vec::new(),
            any_goal: false,
            is_reversed: false,
            rules: raster.rules,
            max_cost: f64::INFINITY,
            engine: Engine::Auto,
            backend: None,
            control: Control::new(),
        }
    }

    /// Starts at whichever of these `cells` is cheapest for each goal.
    pub fn from(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.labels.clear();
        refill(&mut self.starts, cells);
        self
    }

    /// Starts at each cell where `marks` is above 0, unless it is a wall. [`Field::nearest`] then
    /// gives those numbers.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if `marks` has another size than the raster, and [`Error::Source`] if a
    /// number above 0 is not whole or is past `i32::MAX`.
    pub fn sources(mut self, marks: &Array<'_>) -> Result<Self, Error> {
        self.raster.check_size("array of starts", marks)?;
        let (mut starts, mut numbers) = (Vec::new(), [0.0; PIECE]);
        self.labels.clear();
        for ((top, left), rows, width) in marks.pieces() {
            let numbers = &mut numbers[..rows * width];
            marks.read((top, left), width, numbers);
            memory::reserve(&mut starts, PIECE).and(memory::reserve(&mut self.labels, PIECE))?;
            for (i, &number) in numbers.iter().enumerate().filter(|(_, number)| **number > 0.0) {
                let cell = Cell::at((top + i / width, left + i % width));
                if f64::from(number as i32) != number {
                    return Err(Error::Source { cell, number });
                }
                if self.raster.cost(cell).is_some() {
                    starts.push(cell);
                    self.labels.push(number as u32);
                }
            }
        }
        Ok(Self { starts: Some(starts), ..self })
    }

    /// Gives a result for each of these `cells`, all from one search.
    pub fn to(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        refill(&mut self.goals, cells);
        self
    }

    /// Whether to stop at the cheapest goal. That one alone then has a total and a route.
    pub fn any(self, any: bool) -> Self {
        Self { any_goal: any, ..self }
    }

    /// Whether costs and routes run towards the starts: from each goal, or from each cell of a
    /// field. A step pays for the cell that it enters, so the way back has another cost.
    pub fn reverse(self, reverse: bool) -> Self {
        Self { is_reversed: reverse, ..self }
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

    /// The cells that it starts at.
    pub fn starts(&self) -> &[Cell] {
        self.starts.as_deref().unwrap_or(std::slice::from_ref(&self.raster.start))
    }

    /// The cells that it gives a result for.
    pub fn goals(&self) -> &[Cell] {
        self.goals.as_deref().unwrap_or(std::slice::from_ref(&self.raster.goal))
    }

    /// Finds the least cost of each goal. It searches no further than it must.
    ///
    /// # Errors
    ///
    /// A 0 in doubt, a start or goal outside the raster, a start or the only goal in a wall, a
    /// setting that makes no sense, a search past the memory limit, or cancellation. See [`Error`].
    pub fn solve(&self) -> Result<Solution, Error> {
        let mut workspace = Workspace::default();
        self.reach_goals(&mut workspace, false)?;
        Ok(workspace.found.solution)
    }

    /// Finds the least cost of each goal, and the cells of a route that has it, in the order in
    /// which they are travelled. The route to a goal that is not reached is empty.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn routes(&self) -> Result<(Solution, Vec<Vec<Cell>>), Error> {
        let mut workspace = Workspace::default();
        self.reach_goals(&mut workspace, true)?;
        Ok((workspace.found.solution, workspace.found.routes))
    }

    /// Like [`solve`](Self::solve), in memory that is kept from one search to the next.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_in<'w>(&self, workspace: &'w mut Workspace) -> Result<&'w Solution, Error> {
        self.reach_goals(workspace, false)?;
        Ok(&workspace.found.solution)
    }

    /// Like [`routes`](Self::routes), in memory that is kept from one search to the next.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn routes_in<'w>(
        &self,
        workspace: &'w mut Workspace,
    ) -> Result<(&'w Solution, &'w [Vec<Cell>]), Error> {
        self.reach_goals(workspace, true)?;
        Ok((&workspace.found.solution, &workspace.found.routes[..self.goals().len()]))
    }

    /// Finds the least cost of every cell.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn field(&self) -> Result<Field, Error> {
        self.field_within(&self.control.account())
    }

    /// Writes the least cost of every cell to `distances`, row after row, with infinity where a
    /// cell is not reached. Gives the engine that found them.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve), and [`Error::Mismatch`] unless there is a place for each cell.
    pub fn fill(&self, distances: &mut [f64], workspace: &mut Workspace) -> Result<Engine, Error> {
        let wanted = self.raster.array.size();
        if distances.len() != wanted.0 * wanted.1 {
            return Err(Error::Mismatch {
                what: "array to fill",
                size: (1, distances.len()),
                wanted,
            });
        }
        self.fill_in(distances, workspace)
    }

    /// Checks the question, and puts its starts and its open goals in `workspace`. A field does not
    /// need the raster's own goal to be open.
    pub(super) fn check(&self, workspace: &mut Workspace, needs_goal: bool) -> Result<(), Error> {
        self.check_settings()?;
        self.raster.check()?;
        let flat = self.raster.flat();
        let is_open = |spot| {
            flat.map_or_else(|| self.raster.cost_at(spot), |flat| flat.cost(spot)).is_finite()
        };
        let Workspace { starts, goals, .. } = workspace;
        starts.clear();
        memory::reserve(starts, self.starts().len())?;
        for &cell in self.starts() {
            let spot = self.raster.spot(cell)?;
            starts.push(is_open(spot).then_some(spot).ok_or(Error::InWall { cell })?);
        }
        if starts.is_empty() {
            return Err(Error::NoStart);
        }
        starts.sort_unstable();
        goals.clear();
        for &cell in self.goals().iter().filter(|_| needs_goal || self.goals.is_some()) {
            match self.raster.spot(cell)? {
                spot if is_open(spot) => goals.push(spot),
                _ if self.goals().len() == 1 => return Err(Error::InWall { cell }),
                _ => {}
            }
        }
        // A best route enters no cell twice. The factor leaves room for the estimate of the rest.
        let (steps, greatest) = (self.rules.steps(), self.raster.summary().greatest);
        let longest = (0..3).map(|slant| steps.length(slant)).fold(1.0, f64::max);
        let cells = self.raster.rows() as f64 * self.raster.columns() as f64;
        if (4.0 * cells * greatest * longest).is_infinite() {
            return Err(Error::Overflow { greatest });
        }
        Ok(())
    }

    fn check_settings(&self) -> Result<(), Error> {
        let Rules { diagonals, diagonal, height, width, .. } = self.rules;
        if !(diagonal > 0.0 && diagonal.is_finite()) {
            return Err(Error::Diagonal(diagonal));
        }
        // Within these limits, the square of their ratio is finite too.
        if ![height, width].iter().all(|side| (1e-50..=1e50).contains(side)) {
            return Err(Error::CellSize(height, width));
        }
        if diagonals && height != width && diagonal != Rules::eight().diagonal {
            return Err(Error::OblongDiagonal);
        }
        if self.max_cost.is_nan() || self.max_cost < 0.0 {
            return Err(Error::MaxCost(self.max_cost));
        }
        Ok(())
    }

    /// Each start once, in order, with its label. One that is given twice keeps its first.
    pub(super) fn labelled_starts(&self) -> Vec<(Spot, u32)> {
        let label = |i: usize| self.labels.get(i).copied().unwrap_or(i as u32);
        let spot = |cell: &Cell| (cell.row as usize, cell.column as usize);
        let mut starts: Vec<_> =
            self.starts().iter().enumerate().map(|(i, cell)| (spot(cell), label(i))).collect();
        starts.sort_unstable();
        starts.dedup_by_key(|start| start.0);
        starts
    }
}

/// Replaces the cells of a list, in the memory that it has.
fn refill(list: &mut Option<Vec<Cell>>, cells: impl IntoIterator<Item = Cell>) {
    let list = list.get_or_insert_default();
    list.clear();
    list.extend(cells);
}

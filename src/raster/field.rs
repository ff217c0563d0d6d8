//! The distance to every cell, and the routes and nearest starts that follow from it.

use std::fmt;
use std::ops::DerefMut;
use std::sync::OnceLock;

use super::{Engine, Error, Raster};
use crate::grid::{Cell, Flat, Ground, Rules, Spot, Tree, Walk};
use crate::limits::memory::{self, Account, Claim, Limit};
use crate::limits::pages::Pages;
use crate::simd::Cpu;

/// The least cost from the nearest start to every cell of a raster, in eight bytes a cell. After a
/// [reverse](super::Search::reverse) search, it is the cost from every cell to the nearest start.
///
/// It borrows nothing. It shares the cells of a raster that [owns](Raster::into_owned) them, and
/// otherwise keeps a copy.
///
/// ```
/// use leastway::raster::{Cell, Field, Raster, Search};
///
/// let to_the_door: Field = Search::new(&Raster::new(3, &[1, 9, 1, 1, 1, 1])?).reverse(true).field()?;
/// assert_eq!(to_the_door.get(Cell::new(0, 2)), Some(4.0));
/// assert_eq!(to_the_door.step(Cell::new(0, 2))?, Some(Cell::new(1, 2)));
/// # Ok::<(), leastway::raster::Error>(())
/// ```
pub struct Field {
    pub(super) raster: Raster<'static>,
    pub(super) rules: Rules,
    /// Each start once, in order, with its label.
    pub(super) starts: Vec<(Spot, u32)>,
    pub(super) distances: Pages<f64>,
    pub(super) engine: Engine,
    pub(super) memory_limit: Limit,
    /// The bytes of the distances, and of the costs if they were copied.
    pub(super) bytes: u64,
    /// It takes a byte a cell, so it is only made for level ground and for the nearest starts.
    pub(super) tree: OnceLock<Tree>,
}

impl Field {
    /// What [`nearest`](Self::nearest) gives for a cell that is not reached. As an `i32` it is −1.
    pub const NO_START: u32 = u32::MAX;

    /// Every cell's least cost, row after row. It is infinite where a cell is not reached.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The least cost of `cell`, or `None` if it is not reached or is outside the raster.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        Some(self.at(self.raster.array.spot(cell)?)).filter(|distance| distance.is_finite())
    }

    /// The engine that made the field, after any fallback. Never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The neighbour of `cell` that is next on a best way to its nearest start. `None` at a start,
    /// and if the cell is not reached or is outside the raster.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if ground that costs nothing needs a byte a cell, and that passes the
    /// search's memory limit.
    pub fn step(&self, cell: Cell) -> Result<Option<Cell>, Error> {
        let Some(here) = self.reached(cell) else { return Ok(None) };
        let mut walk =
            Walk { costs: &self.flat(), rules: self.rules, distance: |spot| self.at(spot) };
        let next = match walk.step_back(&self.rules.steps(), here, |_| {}) {
            None if !self.is_start(here) => self.tree()?.step(here),
            next => next,
        };
        Ok(next.map(Cell::at))
    }

    /// The cells of a best route from the nearest start to `cell`, both included, or the other way
    /// in a reverse field. `None` if the cell is not reached or is outside the raster.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the route and the field together pass the search's memory limit.
    pub fn route(&self, cell: Cell) -> Result<Option<Vec<Cell>>, Error> {
        let Some(goal) = self.reached(cell) else { return Ok(None) };
        let (account, mut cells) = (Account::new(self.memory_limit), Vec::new());
        self.route_into(goal, &mut cells, &mut account.claim(self.bytes)?)?;
        Ok(Some(cells))
    }

    /// For every cell, row after row, which start is cheapest: its number among the
    /// [`sources`](super::Search::sources), or else its place in the list of starts, from 0. A cell
    /// that is not reached has [`NO_START`](Self::NO_START). Of starts that tie, any one may be named.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if five more bytes a cell pass the search's memory limit.
    pub fn nearest(&self) -> Result<Vec<u32>, Error> {
        let cells = self.distances.len() as u64;
        Account::new(self.memory_limit).check(self.bytes + 5 * cells)?;
        Ok(self.tree()?.labels(&self.starts)?)
    }

    /// Every cell's [`step`](Self::step), row after row, in the caller's own code.
    ///
    /// `codes` is laid out as a cell's neighbours are, so `codes[0][1]` stands for a step up. The
    /// centre stands for a start, and for a cell that is not reached.
    ///
    /// ```
    /// use leastway::raster::{Raster, Search};
    ///
    /// let field = Search::new(&Raster::new(2, &[1, 1, 0, 1])?).field()?;
    /// let arrows = [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']];
    /// assert_eq!(field.steps(arrows)?, ['·', '←', '·', '↑']);
    /// # Ok::<(), leastway::raster::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the codes and one more byte a cell pass the search's memory limit.
    pub fn steps<T: Copy>(&self, codes: [[T; 3]; 3]) -> Result<Vec<T>, Error> {
        let cells = self.distances.len();
        Account::new(self.memory_limit)
            .check(self.bytes + cells as u64 * (1 + size_of::<T>() as u64))?;
        let tree = self.tree()?;
        let mut steps = memory::with_capacity(cells)?;
        for row in 0..self.raster.rows() {
            steps.extend((0..self.raster.columns()).map(|column| {
                let next = tree.step((row, column)).unwrap_or((row, column));
                codes[next.0 + 1 - row][next.1 + 1 - column]
            }));
        }
        Ok(steps)
    }

    /// The [`distances`](Self::distances) alone, with no copy, for a caller that will change them.
    pub fn into_distances(self) -> impl DerefMut<Target = [f64]> + Send + Sync + 'static {
        self.distances
    }

    pub(super) fn route_into(
        &self,
        goal: Spot,
        cells: &mut Vec<Cell>,
        claim: &mut Claim<'_>,
    ) -> Result<(), Error> {
        let mut pass = |spot| claim.push(cells, Cell::at(spot));
        let mut walk =
            Walk { costs: &self.flat(), rules: self.rules, distance: |spot| self.at(spot) };
        let last = walk.back(goal, &mut pass)?;
        if !self.is_start(last) {
            let tree = self.tree()?;
            std::iter::successors(tree.step(last), |&spot| tree.step(spot)).try_for_each(pass)?;
        }
        if !self.rules.is_reversed {
            cells.reverse();
        }
        Ok(())
    }

    fn tree(&self) -> Result<&Tree, Error> {
        if let Some(tree) = self.tree.get() {
            return Ok(tree);
        }
        let account = Account::new(self.memory_limit);
        let mut claim = account.claim(self.bytes + self.distances.len() as u64)?;
        let ground =
            Ground { flat: self.flat(), steps: self.rules.steps(), distances: &self.distances };
        let tree =
            Tree::new(ground, self.starts.iter().map(|start| start.0), Cpu::fastest(), &mut claim)?;
        Ok(self.tree.get_or_init(|| tree))
    }

    fn flat(&self) -> Flat<'_> {
        self.raster.flat().expect("a raster that owns its cells is plain")
    }

    fn is_start(&self, spot: Spot) -> bool {
        self.starts.binary_search_by_key(&spot, |start| start.0).is_ok()
    }

    fn reached(&self, cell: Cell) -> Option<Spot> {
        self.get(cell).and(self.raster.array.spot(cell))
    }

    fn at(&self, (row, column): Spot) -> f64 {
        self.distances[row * self.raster.columns() + column]
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("raster", &self.raster)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}

//! The distance to every cell, and the routes and nearest starts that follow from it.

use std::fmt;

use rustc_hash::FxHashSet;

use super::{Engine, Error, Raster};
use crate::Stopped;
use crate::grid::{Cell, Rules, Spot, Walk};
use crate::limits::memory::{self, Account, Claim, Limit};
use crate::limits::pages::Pages;

/// The least cost from the nearest start to every cell of a raster, in eight bytes a cell.
pub struct Field<'a> {
    pub(super) raster: &'a Raster<'a>,
    pub(super) rules: Rules,
    pub(super) starts: Vec<Spot>,
    pub(super) distances: Pages<f64>,
    pub(super) engine: Engine,
    pub(super) memory_limit: Limit,
}

impl Field<'_> {
    /// What [`nearest`](Self::nearest) gives for a cell that is not reached. As an `i32` it is −1.
    pub const NO_START: u32 = u32::MAX;

    /// Every cell's least cost, row after row. It is infinite where a cell is not reached.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The least cost of `cell`, or `None` if it is not reached or is outside the raster.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        Some(self.at(self.raster.spot(cell)?)).filter(|distance| distance.is_finite())
    }

    /// The engine that made the field, after any fallback. Never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The cells of a best route from the nearest start to `cell`, both included. `None` if the
    /// cell is not reached or is outside the raster.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the route and the field together pass the search's memory limit.
    pub fn route(&self, cell: Cell) -> Result<Option<Vec<Cell>>, Error> {
        let Some(goal) = self.get(cell).and(self.raster.spot(cell)) else { return Ok(None) };
        let account = Account::new(self.memory_limit);
        let mut claim = account.claim(size_of_val(self.distances()) as u64)?;
        let distance = |spot| self.at(spot);
        let starts = self.starts.iter().copied().collect();
        Ok(Some(route(self.raster, self.rules, &starts, goal, distance, &mut claim)?))
    }

    /// For every cell, row after row, which start is cheapest, counted from 0. A cell that is not
    /// reached has [`NO_START`](Self::NO_START). Of starts that tie, any one may be named.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if four more bytes a cell pass the search's memory limit.
    pub fn nearest(&self) -> Result<Vec<u32>, Error> {
        let (cells, columns) = (self.distances.len(), self.raster.columns());
        if self.starts.len() > Self::NO_START as usize {
            return Err(Stopped::IndexFull { what: "starts", most: Self::NO_START.into() }.into());
        }
        let account = Account::new(self.memory_limit);
        let mut claim =
            account.claim(cells as u64 * (size_of::<f64>() + size_of::<u32>()) as u64)?;
        let mut nearest = memory::with_capacity(cells)?;
        nearest.resize(cells, Self::NO_START);
        let index = |(row, column): Spot| row * columns + column;
        for (number, &start) in self.starts.iter().enumerate().rev() {
            nearest[index(start)] = number as u32;
        }

        // A cell shares its start with every cell on its best route, so each is walked only once.
        let (costs, mut passed) = (self.raster.flat(), Vec::new());
        let mut walk = Walk { costs: &costs, rules: self.rules, distance: |spot| self.at(spot) };
        for spot in (0..self.raster.rows()).flat_map(|row| (0..columns).map(move |c| (row, c))) {
            if self.at(spot).is_finite() {
                let is_known = |spot| nearest[index(spot)] != Self::NO_START;
                let known =
                    walk.back(spot, is_known, |spot| claim.push(&mut passed, index(spot)))?;
                let start = nearest[index(known)];
                passed.drain(..).for_each(|cell| nearest[cell] = start);
            }
        }
        Ok(nearest)
    }

    fn at(&self, (row, column): Spot) -> f64 {
        self.distances[row * self.raster.columns() + column]
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("raster", self.raster)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}

/// The cells of a best route from one of `starts` to a `goal` that is reached.
pub(super) fn route(
    raster: &Raster<'_>,
    rules: Rules,
    starts: &FxHashSet<Spot>,
    goal: Spot,
    distance: impl FnMut(Spot) -> f64,
    claim: &mut Claim<'_>,
) -> Result<Vec<Cell>, Stopped> {
    let mut cells = Vec::new();
    Walk { costs: &raster.flat(), rules, distance }.back(
        goal,
        |spot| starts.contains(&spot),
        |(row, column)| claim.push(&mut cells, Cell::new(row as u64, column as u64)),
    )?;
    cells.reverse();
    Ok(cells)
}

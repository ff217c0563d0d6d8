//! Routes, grids and fields.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use leastway::raster::{self, Cell, Error, Raster, Rules, Search, Workspace};
use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{self, Lent, Table};
use crate::{errors, run};

type Pair = (u64, u64);
type Out<'py, T> = Bound<'py, PyArray2<T>>;

/// The caller's array, the values and the masks of its walls, and whether 0 is free ground.
pub struct Costs(Lent, Vec<f64>, Vec<Lent>, bool);

// A derived one would turn each error into a `TypeError`.
impl FromPyObject<'_, '_> for Costs {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract().map(|(array, values, masks, zero)| Self(array, values, masks, zero))
    }
}

/// Diagonals, their length, the mean, corner cutting, and a cell's height and width.
#[derive(FromPyObject)]
pub struct Steps(bool, f64, bool, bool, f64, f64);

impl Costs {
    fn cells(&self) -> usize {
        self.0.layout.rows * self.0.layout.columns
    }

    fn raster(&self, steps: &Steps) -> Result<Raster<'_>, Error> {
        let (Self(array, values, masks, zero_cost), &Steps(eight, diagonal, mean, cuts, h, w)) =
            (self, steps);
        let rules = Rules::four().diagonals(eight).diagonal(diagonal).mean(mean);
        let mut raster = Raster::of(array.array()?).with_walls(values)?;
        for mask in masks {
            raster = raster.with_mask(mask.array()?)?;
        }
        let raster = raster.with_rules(rules.corner_cutting(cuts).cell_size(h, w));
        Ok(if *zero_cost { raster.with_zero_cost() } else { raster })
    }
}

/// On an array of up to this many cells, getting memory is a good part of a route's time.
const FEW_CELLS: usize = 1 << 14;

thread_local! {
    /// The memory of the last such route. It holds no answers.
    static SPARE: std::cell::Cell<Option<Box<Workspace>>> = const { std::cell::Cell::new(None) };
}

/// A route across the caller's array, which is read where it lies.
#[pyfunction]
pub fn route(
    py: Python<'_>,
    costs: Costs,
    steps: Steps,
    ends: (Pair, Pair),
    max_cost: f64,
    threads: usize,
) -> PyResult<Option<(f64, Out<'_, i64>)>> {
    let found = run::sized(py, costs.cells(), move |control| {
        let raster = costs.raster(&steps).map_err(errors::raster)?;
        let search = Search::new(&raster).max_cost(max_cost).control(control.threads(threads));
        if costs.cells() > FEW_CELLS {
            return route_in(search, ends, &mut Workspace::default());
        }
        let mut workspace = SPARE.take().unwrap_or_default();
        route_in(search, ends, &mut workspace).inspect(|_| SPARE.set(Some(workspace)))
    })?;
    Ok(found.map(|(cost, cells)| (cost, arrays::give(py, cells))))
}

fn route_in(
    search: Search<'_>,
    (start, goal): (Pair, Pair),
    workspace: &mut Workspace,
) -> PyResult<Option<(f64, Table<i64>)>> {
    let search = search.from([cell(start)]).to([cell(goal)]);
    let (solution, routes) = (search.routes_in(workspace))
        .map_err(|error| errors::search(error, search.starts(), ["start", "goal"]))?;
    Ok(solution.totals[0].map(|cost| (cost, arrays::of_cells(&routes[0]))))
}

/// A raster with cells of its own.
///
/// A search takes the raster as it is, and a change meanwhile makes a new one. So no lock is held
/// without the GIL, and a fork finds them all open.
#[pyclass(frozen, module = "leastway._core")]
pub struct Grid {
    raster: Mutex<Arc<Raster<'static>>>,
    workspace: Mutex<Option<Box<Workspace>>>,
}

/// The starts of a field.
enum Starts {
    Cells(Vec<Cell>),
    Marks(Lent),
}

#[pymethods]
impl Grid {
    #[new]
    fn new(py: Python<'_>, costs: Costs, steps: Steps) -> PyResult<Self> {
        let raster = run::sized(py, costs.cells(), move |_| {
            let raster = costs.raster(&steps).map_err(errors::raster)?;
            // A search checks its rules and its raster before it looks for a start.
            match Search::new(&raster).from([]).solve() {
                Ok(_) | Err(Error::NoStart) => raster.into_owned().map_err(errors::raster),
                Err(error) => Err(errors::raster(error)),
            }
        })?;
        Ok(Self { raster: Mutex::new(Arc::new(raster)), workspace: Mutex::new(None) })
    }

    fn get(&self, at: Pair) -> f64 {
        self.raster().cost(cell(at)).unwrap_or(f64::INFINITY)
    }

    fn set(&self, at: Pair, cost: f64) -> PyResult<()> {
        let mut raster = lock(&self.raster);
        run::guarded(|| Arc::make_mut(&mut raster).set(cell(at), cost).map_err(errors::raster))
    }

    fn route<'py>(
        &self,
        py: Python<'py>,
        ends: (Pair, Pair),
        max_cost: f64,
        threads: usize,
    ) -> PyResult<Option<(f64, Out<'py, i64>)>> {
        let raster = self.raster();
        let mut workspace = lock(&self.workspace).take().unwrap_or_default();
        let found = run::here(py, |control| {
            let search = Search::new(&raster).max_cost(max_cost).control(control.threads(threads));
            route_in(search, ends, &mut workspace)
        })?;
        *lock(&self.workspace) = Some(workspace);
        Ok(found.map(|(cost, cells)| (cost, arrays::give(py, cells))))
    }

    fn field(
        &self,
        py: Python<'_>,
        starts: &Bound<'_, PyAny>,
        are_marks: bool,
        reverse: bool,
        max_cost: f64,
        threads: usize,
    ) -> PyResult<Field> {
        let starts = match are_marks {
            true => Starts::Marks(starts.extract()?),
            false => Starts::Cells(arrays::cells(&starts.extract()?)),
        };
        let raster = self.raster();
        let shape = (raster.rows(), raster.columns());
        let field = run::sized(py, shape.0 * shape.1, move |control| {
            let search = Search::new(&raster).reverse(reverse).max_cost(max_cost);
            let search = search.control(control.threads(threads));
            let field = match &starts {
                Starts::Cells(cells) => search.from(cells.iter().copied()).field(),
                Starts::Marks(marks) => marks.array().and_then(|it| search.sources(&it)?.field()),
            };
            field.map_err(|error| errors::search(error, &[], ["starts"; 2]))
        })?;
        Ok(Field { field: Arc::new(field), shape })
    }

    /// The least cost of each goal from the nearest start, or of the cheapest goal alone.
    fn totals(
        &self,
        py: Python<'_>,
        starts: PyReadonlyArray2<'_, i64>,
        goals: PyReadonlyArray2<'_, i64>,
        any: bool,
    ) -> PyResult<Vec<Option<f64>>> {
        let (raster, starts, goals) =
            (self.raster(), arrays::cells(&starts), arrays::cells(&goals));
        run::here(py, |control| {
            let search = Search::new(&raster).from(starts).to(goals).any(any).control(control);
            Ok(search.solve().map_err(errors::raster)?.totals)
        })
    }

    /// Every cell's least cost in an array that may be changed, and its step as one of `codes`.
    fn costs_and_steps<'py>(
        &self,
        py: Python<'py>,
        starts: PyReadonlyArray2<'_, i64>,
        max_cost: f64,
        codes: [[i16; 3]; 3],
    ) -> PyResult<(Out<'py, f64>, Out<'py, i16>)> {
        let (raster, starts) = (self.raster(), arrays::cells(&starts));
        let shape = (raster.rows(), raster.columns());
        let (steps, costs) = run::sized(py, shape.0 * shape.1, move |control| {
            let search = Search::new(&raster).from(starts.iter().copied()).max_cost(max_cost);
            let field = search.control(control).field().map_err(errors::raster)?;
            Ok((field.steps(codes).map_err(errors::raster)?, field.into_distances()))
        })?;
        Ok((arrays::give_distances(py, shape, costs)?, arrays::give(py, (shape, steps))))
    }

    fn matrix<'py>(
        &self,
        py: Python<'py>,
        starts: PyReadonlyArray2<'_, i64>,
        goals: PyReadonlyArray2<'_, i64>,
        max_cost: f64,
        threads: usize,
    ) -> PyResult<Out<'py, f64>> {
        let (raster, starts, goals) =
            (self.raster(), arrays::cells(&starts), arrays::cells(&goals));
        let shape = (starts.len(), goals.len());
        let cells = (raster.rows() * raster.columns() + shape.1).saturating_mul(shape.0);
        let matrix = run::sized(py, cells, move |control| {
            let search = Search::new(&raster).from(starts.clone()).to(goals.clone());
            (search.max_cost(max_cost).control(control.threads(threads)).matrix())
                .map_err(|error| errors::search(error, &starts, ["cells", "goals"]))
        })?;
        Ok(arrays::give(py, (shape, matrix)))
    }

    /// Writes every cell's cost to `out`, with infinity for a wall.
    fn copy_to(&self, mut out: numpy::PyReadwriteArray2<'_, f64>) {
        let raster = self.raster();
        for ((row, column), cost) in out.as_array_mut().indexed_iter_mut() {
            *cost = raster.cost(cell((row as u64, column as u64))).unwrap_or(f64::INFINITY);
        }
    }
}

impl Grid {
    fn raster(&self) -> Arc<Raster<'static>> {
        lock(&self.raster).clone()
    }
}

#[pyclass(frozen, module = "leastway._core")]
pub struct Field {
    field: Arc<raster::Field>,
    shape: (usize, usize),
}

#[pymethods]
impl Field {
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, f64>> {
        arrays::share(py, self.shape, self.field.clone())
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, u32>> {
        let (field, shape) = (self.field.clone(), self.shape);
        let cells = shape.0 * shape.1;
        let nearest = run::sized(py, cells, move |_| field.nearest().map_err(errors::raster))?;
        Ok(arrays::give(py, (shape, nearest)))
    }

    fn route<'py>(&self, py: Python<'py>, at: Pair) -> PyResult<Option<(f64, Out<'py, i64>)>> {
        let cells = run::here(py, |_| self.field.route(cell(at)).map_err(errors::raster))?;
        let cells = cells.map(|cells| arrays::give(py, arrays::of_cells(&cells)));
        Ok(self.field.get(cell(at)).zip(cells))
    }
}

fn cell((row, column): Pair) -> Cell {
    Cell::new(row, column)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The library's errors as Python's, in the names of the package's arguments.

use leastway::Stopped;
use leastway::raster::{Cell, Error};
use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyValueError};

pub fn raster(error: Error) -> PyErr {
    PyValueError::new_err(match error {
        Error::Stopped(cause) => return stopped(cause),
        Error::Outside { .. } => return PyIndexError::new_err(error.to_string()),
        Error::Zeros { .. } => format!("costs: {error}; say which, with walls=0 or zero_cost=True"),
        Error::Overflow { .. } => format!("costs: {error}"),
        Error::WallValues => format!("walls: {error}"),
        Error::Source { .. } | Error::NoStart => format!("starts: {error}"),
        Error::Diagonal(_) | Error::OblongDiagonal => format!("diagonal: {error}"),
        Error::CellSize(..) => format!("cell_size: {error}"),
        Error::MaxCost(_) => format!("max_cost: {error}"),
        _ => error.to_string(),
    })
}

/// Like [`raster`], for a search whose `starts` and goals came from arguments of these `names`.
pub fn search(error: Error, starts: &[Cell], names: [&str; 2]) -> PyErr {
    let Error::InWall { cell, .. } = error else { return raster(error) };
    let (name, Cell { row, column }) = (names[usize::from(!starts.contains(&cell))], cell);
    PyValueError::new_err(format!(
        "{name}: ({row}, {column}) is a wall, so no route can start or end there"
    ))
}

pub fn stopped(cause: Stopped) -> PyErr {
    PyMemoryError::new_err(match cause {
        Stopped::MemoryLimit { .. } => format!("{cause}; max_memory raises the limit"),
        _ => cause.to_string(),
    })
}

//! The compiled part of the Python package. The package checks its arguments and documents them,
//! and this hands them to the library.
//!
//! | File | Job |
//! | --- | --- |
//! | `arrays.rs` | NumPy's memory as the library's, and back. |
//! | `raster.rs` | Routes, grids and fields. |
//! | `puzzles.rs` | The three puzzles. |
//! | `run.rs` | Runs work without the GIL, until Ctrl-C. |
//! | `errors.rs` | The library's errors as Python's. |

mod arrays;
mod errors;
mod puzzles;
mod raster;
mod run;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<raster::Grid>()?;
    module.add_class::<raster::Field>()?;
    module.add_function(wrap_pyfunction!(raster::route, module)?)?;
    module.add_function(wrap_pyfunction!(puzzles::solve, module)?)
}

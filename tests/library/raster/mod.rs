//! Routes across any raster.

mod engines;
mod forms;
mod limits;
mod model;
mod reference;

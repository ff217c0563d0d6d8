//! Routes across any raster.

mod engines;
mod forms;
mod jumps;
mod limits;
mod model;
mod reference;

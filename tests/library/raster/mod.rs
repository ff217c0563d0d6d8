//! Routes across any raster.

mod engines;
mod limits;
mod reference;

//! The public API, against plain references that share no code with the solvers.

mod amphipod;
mod chiton;
mod intcode;
mod intcode_kit;
mod matrix;
mod oxygen;
mod raster;
mod reading;
mod threads;

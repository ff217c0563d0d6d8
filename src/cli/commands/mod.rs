//! One module for each command: arguments in, one library call, a report out.

pub mod amphipod;
pub mod any;
pub mod check;
pub mod chiton;
pub mod demo;
pub mod generate;
pub mod intcode;
pub mod oxygen;
pub mod play;
pub mod raster;
pub mod scale;

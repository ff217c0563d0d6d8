//! The real binary, as scripts and people see it.

mod check;
mod chiton;
#[cfg(target_os = "linux")]
mod files;
mod harness;
mod intcode;
mod limits;
mod maps;
#[cfg(unix)]
mod on_terminal;
mod pictures;
#[cfg(unix)]
mod play;
mod raster;
mod scale;
mod solve;
#[cfg(unix)]
mod terminal;
mod untidy;
mod usage;

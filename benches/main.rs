//! Every comparison of `cargo bench`, in one binary so that a run ends in one ranking.

mod amphipod;
mod chiton;
mod harness;
mod intcode;
#[path = "../tests/library/intcode_kit/mod.rs"]
mod intcode_kit;
mod oxygen;
mod raster;
mod tilings;

use std::process::ExitCode;

use harness::{Bench, Settings};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> std::io::Result<()> {
    let criterion = harness::criterion().configure_from_args();
    let mut bench = Bench::new(criterion, Settings::from_environment()?)?;
    for comparisons in [
        chiton::puzzle,
        amphipod::puzzle,
        oxygen::puzzle,
        raster::all,
        chiton::large,
        tilings::all,
        amphipod::large,
        oxygen::large,
        intcode::all,
    ] {
        comparisons(&mut bench);
    }
    bench.finish()
}

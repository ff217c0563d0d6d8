//! Runs the harness as `cargo bench` does, with contenders, rivals and inputs made for the purpose.
//!
//! Each test starts this binary again as a benchmark. They run one after another, since a script
//! cannot be run while another thread's child holds it open for writing.

#[cfg(unix)]
mod cases;
#[path = "mod.rs"]
#[allow(dead_code, unused_imports, reason = "the comparisons use the rest")]
mod harness;

use std::time::Duration;
use std::{env, io, thread};

use harness::{Bench, Contender, LEASTWAY, Question, Settings};
use leastway::Puzzle;

const GRID: &str = "182\n731\n564\n";
/// The variable that makes this binary a benchmark, and names its contenders.
const CONTENDERS: &str = "TEST_CONTENDERS";

fn main() -> io::Result<()> {
    match env::var(CONTENDERS) {
        Ok(names) => benchmark(&names),
        Err(_) => {
            #[cfg(unix)]
            cases::run_all();
            Ok(())
        }
    }
}

/// Compares Chiton solvers, where every answer is 14 and 100, and has one question for rivals.
fn benchmark(names: &str) -> io::Result<()> {
    fn after(microseconds: u64) -> [u64; 2] {
        thread::sleep(Duration::from_micros(microseconds));
        [14, 100]
    }
    let contender = |name| -> Contender<u64> {
        match name {
            "quick" => (LEASTWAY, |_| after(0)),
            "slow" => (LEASTWAY, |_| after(2000)),
            "slower" => (LEASTWAY, |_| after(40_000)),
            "strict" => ("strict", |text| if text == GRID { after(0) } else { [0, 0] }),
            "chatty" => ("chatty", |_| (print!("timed 1 1"), after(100)).1),
            "panicking" => ("panicking", |_| panic!("as it was meant to")),
            _ => ("wrong", |_| [14, 0]),
        }
    };
    let here = env::current_dir()?;
    let settings = Settings {
        repository: here.join("repository"),
        builds: here.join("builds"),
        ..Settings::from_environment()?
    };
    let mut bench = Bench::new(harness::criterion().configure_from_args(), settings)?;
    let contenders: Vec<_> = names.split(' ').map(contender).collect();
    // The reference takes longer than the whole warm-up.
    bench.puzzle(Puzzle::Chiton, &contenders, |_| after(50_000));
    bench.compare("raster/field", "A question in two files.").rivals("field", || Question {
        files: vec![("costs.npy", b"\x93NUMPY\0".into()), ("costs.npy.scen", b"1.4142136".into())],
        answers: vec![Some(2f64.sqrt()), None],
        tolerance: 1e-6,
    });
    bench.finish()
}

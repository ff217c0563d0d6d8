//! `--repeat`: runs a job many times, and reports its least and median time.

use std::fmt;
use std::hint::black_box;
use std::num::NonZero;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::progress::Bar;

/// The most runs. Each keeps eight bytes for the median.
pub const MAX_REPEAT: u64 = 10_000_000;

/// The times of several runs. It serialises as the `timing` object of `--json`.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Timing {
    pub runs: u64,
    pub min_ns: u64,
    pub median_ns: u64,
}

impl Timing {
    /// Sums up the nanoseconds of at least one run.
    pub fn of(mut samples: Vec<u64>) -> Self {
        samples.sort_unstable();
        Self {
            runs: samples.len() as u64,
            min_ns: samples[0],
            median_ns: samples[samples.len() / 2],
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, median) = (duration(self.min_ns), duration(self.median_ns));
        match self.runs {
            1 => write!(f, "{min} in one run"),
            runs => write!(f, "{min} at best, {median} median, in {runs} runs"),
        }
    }
}

/// Nanoseconds to three significant digits, in the unit that suits them.
pub fn duration(nanoseconds: u64) -> String {
    let power = (nanoseconds.max(1).ilog10() / 3).min(3);
    let value = nanoseconds as f64 / 1000f64.powi(power as i32);
    let decimals = if power == 0 { 0 } else { 2usize.saturating_sub(value.log10() as usize) };
    format!("{value:.decimals$} {}", ["ns", "µs", "ms", "s"][power as usize])
}

/// Runs `job` and gives its value with the nanoseconds that it took.
pub fn clocked<T>(job: impl FnOnce() -> T) -> (T, u64) {
    let started = Instant::now();
    let value = black_box(job());
    (value, started.elapsed().as_nanos() as u64)
}

/// Refuses a `--repeat` that is past the limit.
pub fn check_runs(runs: NonZero<u64>) -> Result<u64> {
    ensure!(runs.get() <= MAX_REPEAT, "--repeat {runs} is past the limit of {MAX_REPEAT} runs");
    Ok(runs.get())
}

/// Runs `job` this many times and gives its last value. Only `job` is on the clock.
pub fn repeat<T, E: Into<anyhow::Error>>(
    runs: NonZero<u64>,
    mut job: impl FnMut() -> Result<T, E>,
) -> Result<(T, Timing)> {
    let runs = check_runs(runs)?;
    let mut samples = Vec::new();
    samples.try_reserve_exact(runs as usize).context("no memory for so many timings")?;
    let bar = Bar::start("timing");
    loop {
        let (value, nanoseconds) = clocked(&mut job);
        let value = value.map_err(Into::into)?;
        samples.push(nanoseconds);
        if samples.len() as u64 == runs {
            return Ok((value, Timing::of(samples)));
        }
        bar.update(samples.len() as u64, Some(runs));
    }
}

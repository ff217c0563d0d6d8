//! Measures one row within its limits.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use leastway::chiton::{Cave, Error, Search};
use leastway::{Progress, Stopped};

use super::cpu;
use super::row::{Contender, Measurement, Skip};
use crate::cli::progress::Bar;
use crate::cli::resources::Resources;
use crate::cli::timing::{Timing, clocked};

/// A search is run again until it has had the least runs and the measuring time, or the most runs.
const LEAST_RUNS: usize = 4;
const MOST_RUNS: usize = 10_000;
const MEASURING_TIME: Duration = Duration::from_millis(200);
/// The length of the progress bar.
const STEPS: u64 = 1 << 40;

/// The most bytes that a run of the current row has held.
static PEAK: AtomicU64 = AtomicU64::new(0);

/// What ends a row early.
pub struct Limits<'a> {
    /// For all its runs together.
    pub time: Duration,
    pub memory: Option<ByteSize>,
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

/// Runs the search as often as the limits allow. The runs that finish count.
pub fn row(
    cave: Cave<'_>,
    contender: Contender,
    limits: &Limits<'_>,
    label: &str,
) -> Result<Measurement, Skip> {
    let control =
        Resources { threads: Some(contender.threads), max_memory: limits.memory }.control();
    let control = control.memory_observer(|bytes| _ = PEAK.fetch_max(bytes, Relaxed));
    PEAK.store(0, Relaxed);
    let (bar, pace) = (Bar::start(label), Pace::new(limits.time));
    let (cpu_before, started) = (cpu::time(), Instant::now());
    let run = |finished: usize| {
        let observer = |Progress { done, total, .. }| {
            let (elapsed, share) = (started.elapsed(), total.map(|all| done as f64 / all as f64));
            let work = (finished as f64 + share.unwrap_or(0.0)) / LEAST_RUNS as f64;
            bar.update((pace.share_done(work, elapsed) * STEPS as f64) as u64, Some(STEPS));
            match elapsed < limits.time && !(limits.is_interrupted)() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        let search = Search::new(cave).engine(contender.engine).backend(contender.backend);
        let (solved, nanoseconds) = clocked(|| search.control(control.observer(&observer)).solve());
        solved.map(|solution| (solution, nanoseconds)).map_err(|error| match error {
            Error::Stopped(Stopped::Cancelled) => Skip::TooSlow,
            other => Skip::Refused(other),
        })
    };

    let (solution, mut last) = run(0)?;
    let mut samples = vec![last];
    loop {
        let elapsed = started.elapsed();
        let wanted = if elapsed < MEASURING_TIME { MOST_RUNS } else { LEAST_RUNS };
        let would_fit = elapsed + Duration::from_nanos(last) < limits.time;
        if samples.len() >= wanted || !would_fit || (limits.is_interrupted)() {
            break;
        }
        match run(samples.len()) {
            Ok((_, nanoseconds)) => last = *samples.push_mut(nanoseconds),
            Err(Skip::TooSlow) => break,
            Err(refused) => return Err(refused),
        }
    }
    let (cpu, elapsed) = (cpu::time().saturating_sub(cpu_before), started.elapsed());
    // A run that was cut short used the CPU too, so the CPU time is shared out by elapsed time.
    let mean = samples.iter().sum::<u64>() as f64 / samples.len() as f64;
    Ok(Measurement {
        answer: solution.risk,
        used: solution.engine,
        timing: Timing::of(samples),
        cpu_ns: (mean * cpu.as_secs_f64() / elapsed.as_secs_f64()) as u64,
        is_busy: cpu::was_busy(cpu, elapsed, contender.threads),
        peak_bytes: PEAK.load(Relaxed),
    })
}

/// Turns the progress of a row into that of a bar which is full by the time limit.
///
/// The share that is left, for each second that is left, never grows. So the bar has always moved
/// at least at the pace that it still needs, and no estimate from its past pace passes the limit.
struct Pace {
    limit: Duration,
    /// That share for each second, as the bits of a float, whose order they keep.
    needed: AtomicU64,
}

impl Pace {
    fn new(limit: Duration) -> Self {
        Self { limit, needed: AtomicU64::new(limit.as_secs_f64().recip().to_bits()) }
    }

    /// How much of the bar to fill, given the share of the `work` that is done.
    fn share_done(&self, work: f64, elapsed: Duration) -> f64 {
        let Some(left) = self.limit.checked_sub(elapsed).filter(|left| !left.is_zero()) else {
            return 1.0;
        };
        let needed = ((1.0 - work).max(0.0) / left.as_secs_f64()).to_bits();
        1.0 - f64::from_bits(self.needed.fetch_min(needed, Relaxed).min(needed))
            * left.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_never_promises_more_than_the_limit() {
        // Work that is far too slow, that stalls, that starts again, and that ends early.
        let works: [fn(f64) -> f64; 4] =
            [|t| t / 5000.0, |t| t.min(2.0) / 8.0, |t| t % 7.0 / 28.0, |t| t / 10.0];
        for work in works {
            let pace = Pace::new(Duration::from_secs(30));
            let at =
                |second: u64| pace.share_done(work(second as f64), Duration::from_secs(second));
            let shares: Vec<_> = (0..=30).map(at).collect();
            for (second, pair) in (1..).zip(shares.windows(2)) {
                let (gained, left) = (pair[1] - pair[0], 1.0 - pair[1]);
                assert!(left <= gained * f64::from(30 - second) + 1e-9, "{second}: {shares:?}");
                assert!(pair[1] >= work(second.into()).min(1.0) - 1e-9, "{second}: {shares:?}");
            }
        }
    }
}

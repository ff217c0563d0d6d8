//! Takes a sample, and sums up many.

use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

/// Takes a sample of at least this many runs of one contender.
pub type Runner = Box<dyn FnMut(u64) -> Result<Sample, Failure>>;

/// Why a contender has no time.
#[derive(Clone)]
pub enum Failure {
    Wrong(String),
    Crashed(String),
    Hung(Duration),
    /// The time that it reported cannot be right.
    Mistimed(String),
    /// It does not do this work.
    Declined(String),
}

impl Failure {
    /// One line, which starts with one word for the kind of failure.
    pub fn describe(&self, input: &str) -> String {
        let (word, how) = match self {
            Self::Wrong(how) => ("wrong", how),
            Self::Crashed(how) => ("crashed", how),
            Self::Hung(limit) => ("hung", &format!("timed out after {limit:.1?}")),
            Self::Mistimed(how) => ("mistimed", how),
            Self::Declined(how) => ("declined", how),
        };
        let how = how.split_whitespace().collect::<Vec<_>>().join(" ");
        let place = if input.is_empty() { "" } else { " on " };
        format!("{word}{place}{input}: {}", how.replace(char::is_control, "?"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Crashed(error.to_string())
    }
}

/// The time of some runs in a row.
#[derive(Clone, Copy)]
pub struct Sample {
    pub runs: u64,
    pub elapsed: Duration,
    /// The CPU time, where the rest is known to be time spent waiting for a core.
    pub cpu: Option<Duration>,
}

impl Sample {
    /// Times `runs` runs of `work`.
    pub fn take<T>(runs: u64, work: &mut impl FnMut() -> T) -> Self {
        let (before, started) = (usage(), Instant::now());
        (0..runs).for_each(|_| drop(black_box(work())));
        let elapsed = started.elapsed();
        // Work that sleeps, or waits for its own threads, is not measured by its CPU time.
        let usage = before.zip(usage()).filter(|(before, after)| before.1 == after.1);
        Self { runs, elapsed, cpu: usage.map(|(before, after)| elapsed.min(after.0 - before.0)) }
    }

    /// Both samples as one.
    pub fn and(self, other: Self) -> Self {
        let cpu = self.cpu.zip(other.cpu).map(|(own, other)| own + other);
        Self { runs: self.runs + other.runs, elapsed: self.elapsed + other.elapsed, cpu }
    }

    /// The time of `runs` runs, without any known wait for a core.
    pub fn scaled_to(self, runs: u64) -> Duration {
        Duration::from_secs_f64(self.seconds(1.0) * runs as f64)
    }

    /// The seconds of one run, with its even share of the waiting that [`load`] found.
    pub fn seconds(self, load: f64) -> f64 {
        let own = self.cpu.filter(|cpu| !cpu.is_zero());
        own.map_or(self.elapsed, |cpu| cpu.mul_f64(load)).as_secs_f64() / self.runs as f64
    }
}

/// This process's CPU time, and how often it has given up a core of its own accord.
#[cfg(target_os = "linux")]
fn usage() -> Option<(Duration, libc::c_long)> {
    let mut usage = std::mem::MaybeUninit::uninit();
    // SAFETY: the call has room for one `rusage`, and has filled it if it returns 0.
    let usage = unsafe {
        (libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr()) == 0).then(|| usage.assume_init())
    }?;
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Some((time(usage.ru_utime) + time(usage.ru_stime), usage.ru_nvcsw))
}

#[cfg(not(target_os = "linux"))]
fn usage() -> Option<(Duration, i64)> {
    None
}

/// How many times as long the samples took because other programs had the core.
///
/// Which sample has to wait is chance, and it hides any small difference. Leaving the waiting out
/// would be unfair to rivals, which report only elapsed time, so it is shared out evenly.
pub fn load<'a>(samples: impl Iterator<Item = &'a Sample>) -> f64 {
    let both = samples.filter_map(|sample| Some((sample.elapsed, sample.cpu?)));
    let (elapsed, cpu): (Vec<_>, Vec<_>) = both.unzip();
    let [elapsed, cpu] = [elapsed, cpu].map(|all| all.into_iter().sum::<Duration>());
    if cpu.is_zero() { 1.0 } else { elapsed.div_duration_f64(cpu) }
}

/// The middle half of some values, which a few disturbed samples do not reach.
#[derive(Clone, Copy)]
pub struct Middle {
    pub mean: f64,
    /// The standard error of that mean. It is infinite if there are too few values to tell.
    pub error: f64,
    /// The interquartile range.
    pub range: f64,
}

impl Middle {
    /// Sums up at least one value.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let kept = &values[values.len() / 4..values.len() - values.len() / 4];
        let (low, high, count) = (kept[0], kept[kept.len() - 1], kept.len() as f64);
        // Yuen's estimate, from the values with those outside the middle moved to its ends.
        let moved = || values.iter().map(|value| value.clamp(low, high));
        let centre = moved().sum::<f64>() / values.len() as f64;
        let squares: f64 = moved().map(|value| (value - centre).powi(2)).sum();
        let error = match kept.len() {
            ..5 => f64::INFINITY,
            _ => (squares / count / (count - 1.0)).sqrt(),
        };
        Self { mean: kept.iter().sum::<f64>() / count, error, range: high - low }
    }
}

//! Runs Criterion for one contender, a sample at a time.
//!
//! Criterion warms a contender up, chooses how many runs make a sample, and analyses the samples.
//! It takes them all in one go, so it has a thread of its own, which waits for each one.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use criterion::{BenchmarkFilter, BenchmarkId, Criterion, SamplingMode};

use super::settings::Settings;

/// Settings under which a contender gives ten samples of a tenth of a second, or ten runs if that
/// takes longer.
pub fn criterion() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .nresamples(2000)
}

/// Names one contender's work on one input.
#[derive(Clone, PartialEq)]
pub struct Id {
    pub comparison: String,
    pub contender: String,
    /// Empty where the comparison has no named inputs.
    pub input: String,
}

impl Id {
    /// Whether the user's filter matches. Criterion shows that only by starting the benchmark.
    pub fn is_selected(&self, settings: &Settings) -> bool {
        let mut criterion = configured(&settings.output, false);
        panic::catch_unwind(AssertUnwindSafe(|| self.bench(&mut criterion, |_| abandon()))).is_err()
    }

    /// Lets `criterion` ask `run` for the time of any number of runs, unless it is filtered out.
    pub fn bench(&self, criterion: &mut Criterion, mut run: impl FnMut(u64) -> Duration) {
        let mut group = criterion.benchmark_group(&self.comparison);
        group.sampling_mode(SamplingMode::Flat);
        let routine = |bencher: &mut criterion::Bencher<'_>| bencher.iter_custom(&mut run);
        match self.input.as_str() {
            "" => group.bench_function(&self.contender, routine),
            input => group.bench_function(BenchmarkId::new(&self.contender, input), routine),
        };
    }
}

/// Unwinding is the only way to make Criterion abandon a benchmark.
fn abandon() -> Duration {
    panic::resume_unwind(Box::new(()))
}

/// Criterion at work on one contender. Its thread runs only within these methods, so its analysis
/// never competes with a sample. Dropping this abandons the contender.
pub struct Timer {
    /// The runs of the sample that Criterion is waiting for, until it has ended.
    pub wanted: Option<u64>,
    requests: Receiver<u64>,
    times: Sender<Duration>,
    thread: Option<JoinHandle<()>>,
}

impl Timer {
    /// Starts Criterion, whatever the user's filter is.
    pub fn start(id: Id, settings: &Settings) -> Self {
        let ((request, requests), (times, time)) = (mpsc::channel(), mpsc::channel());
        let (output, has_two_commits) = (settings.output.clone(), settings.against.is_some());
        let thread = thread::spawn(move || {
            let criterion = configured(&output, has_two_commits);
            id.bench(&mut criterion.with_benchmark_filter(BenchmarkFilter::AcceptAll), |runs| {
                request.send(runs).ok().and_then(|()| time.recv().ok()).unwrap_or_else(abandon)
            });
        });
        let mut timer = Self { wanted: None, requests, times, thread: Some(thread) };
        timer.wait();
        timer
    }

    /// Gives Criterion the time of the runs that it wanted.
    pub fn answer(&mut self, time: Duration) {
        self.times.send(time).expect("Criterion is waiting");
        self.wait();
    }

    fn wait(&mut self) {
        self.wanted = self.requests.recv().ok();
        if let Some(thread) = self.thread.take_if(|_| self.wanted.is_none()) {
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    }
}

/// Criterion with the user's options.
fn configured(output: &Path, has_two_commits: bool) -> Criterion {
    let mut criterion = criterion().output_directory(output);
    // Telling two commits apart needs more rounds.
    if has_two_commits {
        criterion = criterion.sample_size(30).measurement_time(Duration::from_secs(3));
    }
    criterion.configure_from_args()
}

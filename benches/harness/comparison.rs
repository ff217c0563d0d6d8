//! Checks one contender, has Criterion time it, and keeps the outcome for the ranking.

use std::fmt::Debug;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{Bencher, BenchmarkGroup, BenchmarkId, Criterion, SamplingMode};

use super::ranking::{Failure, Table, Time};

/// The contenders that do one piece of work.
pub struct Comparison<'a> {
    group: BenchmarkGroup<'a, WallTime>,
    table: &'a mut Table,
    input: Option<String>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(criterion: &'a mut Criterion, table: &'a mut Table) -> Self {
        let mut group = criterion.benchmark_group(&table.name);
        group.sampling_mode(SamplingMode::Flat);
        Self { group, table, input: None }
    }

    /// Names the input of the contenders that follow, where a comparison has several.
    pub(super) fn input(&mut self, name: &str) {
        self.input = Some(name.into());
    }

    /// Times `work`, once it has given the `expected` answer, and returns the time of one run.
    /// Neither closure is called if the benchmark is filtered out.
    pub fn contend<T: PartialEq + Debug>(
        &mut self,
        name: &str,
        expected: impl Fn() -> T,
        mut work: impl FnMut() -> T,
    ) -> Option<Duration> {
        let mut is_checked = false;
        let outcome = self.enter(name, &mut |runs| {
            if !std::mem::replace(&mut is_checked, true) {
                let (answer, expected) = (work(), expected());
                if answer != expected {
                    return Err(Failure::Wrong(format!("{answer:?}, not {expected:?}")));
                }
            }
            let started = Instant::now();
            (0..runs).for_each(|_| drop(black_box(work())));
            Ok(started.elapsed())
        })?;
        self.table.is_broken |= outcome.is_err();
        outcome.ok().map(|time| Duration::from_secs_f64(time.seconds))
    }

    /// Lets Criterion ask `run` for the time of any number of runs. There is no outcome if the
    /// benchmark is filtered out, or the contender has already failed on another input.
    pub(super) fn enter(
        &mut self,
        name: &str,
        run: &mut dyn FnMut(u64) -> Result<Duration, Failure>,
    ) -> Option<Result<Time, Failure>> {
        if self.table.is_out(name) {
            return None;
        }
        let mut calls = Vec::new();
        let routine = |bencher: &mut Bencher<'_>| {
            bencher.iter_custom(|runs| {
                // Unwinding is the only way to make Criterion abandon a benchmark.
                let time =
                    run(runs).unwrap_or_else(|failure| panic::resume_unwind(Box::new(failure)));
                calls.push((runs, time));
                time
            });
        };
        let ended = panic::catch_unwind(AssertUnwindSafe(|| {
            match &self.input {
                Some(input) => self.group.bench_function(BenchmarkId::new(name, input), routine),
                None => self.group.bench_function(name, routine),
            };
        }));
        let outcome = match ended {
            Ok(()) => Ok(samples(&calls)?),
            Err(cause) => Err(cause.downcast().map_or(Failure::Crashed("a panic".into()), |f| *f)),
        };
        if let Err(failure) = &outcome {
            eprintln!("\n{}/{name}: {}", self.table.name, failure.describe(self.input.as_deref()));
        }
        self.table.record(name, self.input.clone(), outcome.clone());
        Some(outcome)
    }
}

/// Sums up Criterion's samples. It doubles the runs while it warms up, and then keeps them fixed.
fn samples(calls: &[(u64, Duration)]) -> Option<Time> {
    let &(runs, _) = calls.last()?;
    let samples = calls.iter().rev().take_while(|call| call.0 == runs);
    Some(Time::of(samples.map(|(_, time)| time.as_secs_f64() / runs as f64).collect()))
}

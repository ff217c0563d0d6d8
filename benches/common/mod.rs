//! What every benchmark shares: its settings, its inputs, and the check before the clock starts.

#![allow(dead_code, reason = "each benchmark uses a part of this module")]

use std::fmt::Debug;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode};
use leastway::Puzzle;

/// A set of contenders that do the same work.
pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// A group whose benchmarks take about three seconds each, or ten runs if those take longer.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group
}

/// Times `work` as `contender/input`, once it has given the `expected` answer.
/// Neither closure is called if the benchmark is filtered out.
pub fn contend<T: PartialEq + Debug>(
    group: &mut Group<'_>,
    contender: &str,
    input: &str,
    expected: impl Fn() -> T,
    mut work: impl FnMut() -> T,
) {
    let mut checked = false;
    group.bench_function(BenchmarkId::new(contender, input), |bencher| {
        if !std::mem::replace(&mut checked, true) {
            assert_eq!(work(), expected(), "{contender} is wrong on {input}");
        }
        bencher.iter(|| black_box(work()));
    });
}

/// The names and texts to time: the files of this puzzle in the file or folder that
/// `LEASTWAY_INPUTS` names, or else `sample`.
pub fn inputs(puzzle: Puzzle, sample: &str) -> Vec<(String, String)> {
    let mut found =
        env::var_os("LEASTWAY_INPUTS").map_or_else(Vec::new, |path| read(Path::new(&path)));
    found.retain(|(_, text)| Puzzle::recognise(text) == Ok(puzzle));
    found.sort();
    if found.is_empty() { vec![("sample".into(), sample.into())] } else { found }
}

fn read(path: &Path) -> Vec<(String, String)> {
    assert!(path.exists(), "LEASTWAY_INPUTS names {}, which does not exist", path.display());
    let files = match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => vec![path.to_owned()],
    };
    let named = |file: &Path| {
        Some((file.file_name()?.display().to_string(), fs::read_to_string(file).ok()?))
    };
    files.iter().filter_map(|file| named(file)).collect()
}

/// Whether `cargo bench` is timing, as opposed to `cargo test --benches` running each one once.
pub fn is_timing() -> bool {
    env::args().any(|arg| arg == "--bench") && !env::args().any(|arg| arg == "--test")
}

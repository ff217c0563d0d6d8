//! Checks each contender's answer, has Criterion time the contenders in turns, and ranks them.
//!
//! A *comparison* is one piece of work, and its *contenders* are the solvers that do it. A *rival*
//! is a contender that is a program of its own. Every other one is timed in a *worker*, which is a
//! benchmark binary started again for that contender alone: this one, or that of another commit. In
//! a *round*, each contender gives one *sample*, which is the time of many runs.
//!
//! | File | Job |
//! | --- | --- |
//! | `settings.rs` | Reads the environment variables. |
//! | `inputs.rs` | Finds the user's puzzle inputs. |
//! | `comparison.rs` | Checks the contenders, and gives them turns. |
//! | `timer.rs` | Runs Criterion for one contender, a sample at a time. |
//! | `worker.rs` | Starts a worker, and is one. |
//! | `against.rs` | Builds another commit. |
//! | `rival.rs`, `process.rs` | Find, ask and check the rivals, within a time limit. |
//! | `sample.rs` | Takes a sample, and sums up many. |
//! | `ranking.rs` | Keeps and sorts the results. |
//! | `report.rs`, `chart.rs` | Write them as Markdown and CSV, and draw them. |

mod against;
mod chart;
mod comparison;
mod inputs;
mod process;
pub(crate) mod ranking;
mod report;
mod rival;
pub(crate) mod sample;
mod settings;
mod timer;
mod worker;

use std::cell::LazyCell;
use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

pub use comparison::Comparison;
#[allow(unused_imports, reason = "not every set of comparisons has questions for rivals")]
pub use comparison::Question;
use criterion::Criterion;
pub use inputs::Input;
use inputs::Inputs;
use leastway::Puzzle;
use leastway::chiton::Backend;
pub use ranking::LEASTWAY;
use ranking::{Role, Table};
use rival::{Rival, Task};
pub use settings::{Settings, size};
use sysinfo::{CpuRefreshKind, System};
use tempfile::TempDir;
pub use timer::criterion;
use worker::{Binary, Job};

/// A name, and a function from a puzzle's text to both answers.
pub type Contender<T> = (&'static str, fn(&str) -> [T; 2]);

/// One run of the benchmarks.
pub struct Bench {
    mode: Mode,
    settings: Settings,
    inputs: Inputs,
    rivals: Vec<Rival>,
    tables: Vec<Table>,
    /// Holds the files that workers and rivals read. A worker has none of its own.
    scratch: Option<TempDir>,
}

/// What this process does with a contender.
enum Mode {
    /// Criterion lists it, or runs it once as a test.
    Testing(Box<Criterion>),
    /// It is timed in workers of this binary, and leastway also in those of any other commit.
    Timing { own: Binary, against: Option<(String, Binary)> },
    /// This is a worker, which passes over all but one.
    Working(Job),
}

impl Bench {
    /// Finds the inputs and the rivals that `settings` name, and builds any other commit.
    pub fn new(criterion: Criterion, settings: Settings) -> io::Result<Self> {
        let (mut rivals, tables) = (Vec::new(), Vec::new());
        if let Some((job, copies)) = Job::from_environment() {
            let (mode, inputs) = (Mode::Working(job), Inputs::of_copies(&copies)?);
            return Ok(Self { mode, settings, inputs, rivals, tables, scratch: None });
        }
        let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let inputs = Inputs::find(settings.inputs.as_deref(), scratch.path())?;
        if let Some(folder) = &settings.rivals {
            rivals = Rival::find(folder, settings.timeout)?;
        }
        let binary = |path| Binary { path, copies: scratch.path().into() };
        let mode = match (settings.is_timing, &settings.against) {
            (false, _) => Mode::Testing(Box::new(criterion)),
            (true, None) => Mode::Timing { own: binary(env::current_exe()?), against: None },
            (true, Some(name)) => {
                let against = Some((name.clone(), binary(against::build(name, &settings)?)));
                Mode::Timing { own: binary(env::current_exe()?), against }
            }
        };
        Ok(Self { mode, settings, inputs, rivals, tables, scratch: Some(scratch) })
    }

    /// The first input of `puzzle`, for the comparisons that take only one.
    pub fn first_input(&self, puzzle: Puzzle) -> Input {
        self.inputs.of(puzzle)[0].clone()
    }

    /// The user's maps whose names end in this `extension`, in order.
    #[allow(dead_code, reason = "not every set of comparisons has questions for rivals")]
    pub fn maps(&self, extension: &str) -> Vec<PathBuf> {
        let files = self.settings.maps.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut files: Vec<_> = files.map(|file| file.path()).collect();
        files.retain(|path| path.extension().is_some_and(|found| found == extension));
        files.sort();
        files
    }

    /// Starts a comparison. Filters match its `name`, and `about` says what the work is.
    ///
    /// Every worker passes through all the code before its own contender, so whatever takes time to
    /// prepare belongs in a `LazyCell`.
    pub fn compare(&mut self, name: &str, about: &str) -> Comparison<'_> {
        Comparison::new(self, Table::new(name, about))
    }

    /// Compares the `contenders` and the rivals on each input of `puzzle`, and then on all the
    /// inputs in turn. `reference` gives the answers to expect.
    pub fn puzzle<T: Copy + Into<Option<u64>>>(
        &mut self,
        puzzle: Puzzle,
        contenders: &[Contender<T>],
        reference: fn(&str) -> [T; 2],
    ) {
        let inputs = self.inputs.of(puzzle).to_vec();
        let answers = |solve: fn(&str) -> [T; 2], input: &Input| {
            solve(black_box(&input.text)).map(Into::<Option<u64>>::into)
        };
        let expected: Vec<_> =
            inputs.iter().map(|input| LazyCell::new(move || answers(reference, input))).collect();
        let task = |range: std::ops::Range<usize>| Task {
            kind: puzzle.name().into(),
            files: inputs[range.clone()].iter().map(|input| input.file.clone()).collect(),
            answers: range.flat_map(|at| expected[at].map(|part| Some(part? as f64))).collect(),
            tolerance: 0.0,
        };
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        let about = match names[..] {
            [name] => format!("Parsing and both parts of {name}."),
            _ => format!(
                "Parsing and both parts, as a geometric mean over {} inputs: {}.",
                names.len(),
                names.join(", ")
            ),
        };

        let mut rivals = self.rivals.clone();
        let mut each = self.compare(&format!("puzzle/{puzzle}"), &about);
        for (index, input) in inputs.iter().enumerate() {
            each.input(&input.name);
            for &(name, solve) in contenders {
                each.contend(name, || *expected[index], || answers(solve, input));
            }
            each.enter_rivals(&rivals, || Ok(task(index..index + 1)));
        }
        drop(each);

        if inputs.len() > 1 {
            let each = self.tables.last().expect("a comparison leaves its table");
            rivals.retain(|rival| !each.is_out(&rival.name, Role::Rival));
            let about = format!(
                "The total for the same {} inputs, taken in turn so that no branch predictor learns one.",
                inputs.len()
            );
            let mut all = self.compare(&format!("puzzle/{puzzle} in turn"), &about);
            for &(name, solve) in contenders {
                let work = || inputs.iter().map(|input| answers(solve, input)).collect::<Vec<_>>();
                all.contend(name, || expected.iter().map(|each| **each).collect(), work);
            }
            all.enter_rivals(&rivals, || Ok(task(0..inputs.len())));
        }
    }

    /// Prints and writes the ranking. It is an error if a contender in this binary failed.
    pub fn finish(self) -> io::Result<()> {
        let (tables, folder) = (&self.tables, &self.settings.output);
        match self.mode {
            Mode::Working(_) => return worker::say_absent(),
            Mode::Timing { .. } if tables.iter().any(Table::was_run) => {
                let machine = machine();
                let markdown = report::markdown(&machine, tables);
                fs::create_dir_all(folder)?;
                fs::write(folder.join("summary.md"), &markdown)?;
                fs::write(folder.join("summary.csv"), report::csv(tables)?)?;
                fs::write(folder.join("summary.svg"), chart::svg(&machine, tables)?)?;
                let place = folder.join("summary.md");
                println!("{markdown}\nWritten to {}, .csv and .svg", place.display());
            }
            _ => {}
        }
        match tables.iter().find(|table| table.is_broken()) {
            Some(table) => Err(io::Error::other(format!("a contender failed in {}", table.name))),
            None => Ok(()),
        }
    }
}

/// The CPU, the system and the compiler.
fn machine() -> String {
    let cpu = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().trim().to_owned())
    });
    let rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("-V").output();
    let rustc = rustc.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned());
    format!(
        "{} ({}, {} cores), {}, {}",
        cpu.as_deref().unwrap_or("An unknown CPU"),
        Backend::available().next().unwrap_or(Backend::Portable),
        std::thread::available_parallelism().map_or(1, usize::from),
        env::consts::OS,
        rustc.as_deref().unwrap_or("an unknown compiler"),
    )
}

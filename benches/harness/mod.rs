//! Checks each contender's answer, has Criterion time it, and ranks the results.
//!
//! A *comparison* is one piece of work, and its *contenders* are the solvers that do it. A *rival*
//! is a contender that is a program of its own.
//!
//! | File | Job |
//! | --- | --- |
//! | `settings.rs` | Reads the environment variables. |
//! | `inputs.rs` | Finds the user's puzzle inputs. |
//! | `rival.rs` | Finds the rivals, and runs one within a time limit. |
//! | `comparison.rs` | Checks and times one contender. |
//! | `ranking.rs` | Sorts the results, and writes them as Markdown. |
//! | `chart.rs` | Draws them. |

mod chart;
mod comparison;
mod inputs;
mod ranking;
mod rival;
mod settings;

use std::cell::LazyCell;
use std::hint::black_box;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

pub use comparison::Comparison;
use criterion::Criterion;
pub use inputs::Input;
use inputs::Inputs;
use leastway::Puzzle;
use leastway::chiton::Backend;
pub use ranking::LEASTWAY;
use ranking::Table;
use rival::Rival;
pub use settings::{Settings, size};
use sysinfo::{CpuRefreshKind, System};

/// A name, and a function from a puzzle's text to both answers.
pub type Contender<T> = (&'static str, fn(&str) -> [T; 2]);

/// Settings under which a contender takes about a second and a half, or ten runs if that is longer.
pub fn criterion() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .nresamples(2000)
}

/// One run of the benchmarks.
pub struct Bench {
    criterion: Criterion,
    settings: Settings,
    inputs: Inputs,
    rivals: Vec<Rival>,
    tables: Vec<Table>,
}

impl Bench {
    /// Finds the inputs and the rivals that `settings` name.
    pub fn new(criterion: Criterion, settings: Settings) -> io::Result<Self> {
        let inputs = Inputs::find(settings.inputs.as_deref(), &settings.output.join("inputs"))?;
        let rivals = settings.rivals.as_deref().map_or(Ok(Vec::new()), Rival::find)?;
        let criterion = criterion.output_directory(&settings.output);
        Ok(Self { criterion, settings, inputs, rivals, tables: Vec::new() })
    }

    /// The first input of `puzzle`, for the comparisons that take only one.
    pub fn first_input(&self, puzzle: Puzzle) -> Input {
        self.inputs.of(puzzle)[0].clone()
    }

    /// Starts a comparison. Filters match its `name`, and `about` says what the work is.
    pub fn compare(&mut self, name: &str, about: &str) -> Comparison<'_> {
        Comparison::new(&mut self.criterion, self.tables.push_mut(Table::new(name, about)))
    }

    /// Compares the `contenders` and the rivals on each input of `puzzle`, and then the contenders
    /// on all the inputs in turn. `reference` gives the answers to expect.
    pub fn puzzle<T: Copy + Into<Option<u64>>>(
        &mut self,
        puzzle: Puzzle,
        contenders: &[Contender<T>],
        reference: fn(&str) -> [T; 2],
    ) {
        let (inputs, rivals) = (self.inputs.of(puzzle).to_vec(), self.rivals.clone());
        let answers = |solve: fn(&str) -> [T; 2], input: &Input| {
            solve(black_box(&input.text)).map(Into::<Option<u64>>::into)
        };
        let expected: Vec<_> =
            inputs.iter().map(|input| LazyCell::new(move || answers(reference, input))).collect();
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        let about = match names[..] {
            [name] => format!("Parsing and both parts of {name}."),
            _ => format!(
                "Parsing and both parts, as a geometric mean over {} inputs: {}.",
                names.len(),
                names.join(", ")
            ),
        };

        let timeout = self.settings.timeout;
        let mut each = self.compare(&format!("puzzle/{puzzle}"), &about);
        for (input, expected) in inputs.iter().zip(&expected) {
            each.input(&input.name);
            for &(name, solve) in contenders {
                each.contend(name, || **expected, || answers(solve, input));
            }
            for rival in &rivals {
                // Criterion needs every name to differ.
                let is_taken = contenders.iter().any(|&(name, _)| name == rival.name);
                let name = format!("{}{}", rival.name, if is_taken { " (rival)" } else { "" });
                each.enter(&name, &mut rival.runner(puzzle, &input.file, || **expected, timeout));
            }
        }
        drop(each);

        if inputs.len() > 1 {
            let about = format!(
                "The total for the same {} inputs, taken in turn so that no branch predictor learns one.",
                inputs.len()
            );
            let mut all = self.compare(&format!("puzzle/{puzzle} in turn"), &about);
            for &(name, solve) in contenders {
                let work = || inputs.iter().map(|input| answers(solve, input)).collect::<Vec<_>>();
                all.contend(name, || expected.iter().map(|each| **each).collect(), work);
            }
        }
    }

    /// Prints and writes the ranking. It is an error if a contender in this binary failed.
    pub fn finish(mut self) -> io::Result<()> {
        self.tables.retain(Table::has_rows);
        if self.settings.is_timing && !self.tables.is_empty() {
            let (machine, folder) = (machine(), &self.settings.output);
            let markdown = ranking::markdown(&machine, &self.tables);
            let [text, chart] = ["summary.md", "summary.svg"].map(|name| folder.join(name));
            fs::write(&text, &markdown)?;
            fs::write(&chart, chart::svg(&machine, &self.tables))?;
            println!("{markdown}\nWritten to {} and {}", text.display(), chart.display());
        }
        match self.tables.iter().find(|table| table.is_broken) {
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

//! Solves a list of files, several at once where threads allow, and prints them in order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, RwLock, mpsc};
use std::thread;

use anyhow::Result;
use leastway::{Control, Progress, Stopped};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::job::{Job, OverLimit, Solver, Watch};
use super::options::Options;
use super::report::{self, Report};
use crate::cli::input::{Input, NoInput, STDIN};
use crate::cli::picture::Picture;
use crate::cli::progress::{Bar, Estimate};
use crate::cli::{console, timing};

/// The most bytes that an input and its parsed form take for each byte of the file. The worst is a
/// program, where `0,` becomes eight bytes.
const BYTES_PER_INPUT_BYTE: u64 = 5;

type Solve<'a> = &'a (dyn Fn(Job<'_>) -> Result<Report> + Sync);

/// Solves each file as the one puzzle.
pub fn run_as<S: Solver + Sync>(solver: &S, options: &Options) -> Result<ExitCode> {
    run(options, &|job| job.run(solver))
}

/// Solves and prints every file. One that fails is reported, and the rest are still solved.
pub fn run(options: &Options, solve: Solve<'_>) -> Result<ExitCode> {
    if options.files.is_empty() && io::stdin().is_terminal() {
        return Err(NoInput.into());
    }
    options.repeat.map(timing::check_runs).transpose()?;
    let files = &options.inputs()[..];
    let picture = |path| Picture::at(path, options.output("--picture", path)?);
    let picture = options.picture.as_deref().map(picture).transpose()?;
    let is_unheard = AtomicBool::new(false);
    let batch = Batch { files, options, picture: picture.as_ref(), solve, is_unheard };

    let mut status = ExitCode::SUCCESS;
    let mut print = |path: &Path, Outcome { warnings, report }| {
        warnings.iter().for_each(console::warn);
        let is_cancelled =
            |error: &anyhow::Error| error.downcast_ref() == Some(&Stopped::Cancelled);
        let (printed, failure) = match report {
            Ok(report) => (report.print(options), report.failure),
            Err(error) if options.json && files.len() > 1 => {
                (report::print_failure(path, &error), Some(error))
            }
            Err(error) => (Ok(()), Some(error)),
        };
        if let Some(error) = failure.filter(|error| !is_cancelled(error)) {
            status = console::fail(&error);
        }
        batch.is_unheard.fetch_or(printed.is_err(), Relaxed);
        printed.or_else(|error| if console::is_closed_pipe(&error) { Ok(()) } else { Err(error) })
    };
    match batch.pool() {
        Some((pool, threads_each)) => batch.side_by_side(&pool, threads_each, print)?,
        None => files.iter().try_for_each(|path| print(path, batch.alone(path)))?,
    }
    Ok(status)
}

/// Solves an input that is already in memory, and prints its report.
pub fn show(input: &Input, options: &Options, solve: Solve<'_>) -> Result<()> {
    let batch = Batch { files: &[], options, picture: None, solve, is_unheard: false.into() };
    let Outcome { warnings, report } =
        batch.solve(input, options.resources.control(), &|_, _, _| {});
    warnings.iter().for_each(console::warn);
    report?.print(options)
}

/// How one input fared.
struct Outcome {
    warnings: Vec<String>,
    report: Result<Report>,
}

impl From<anyhow::Error> for Outcome {
    fn from(error: anyhow::Error) -> Self {
        Self { warnings: Vec::new(), report: Err(error) }
    }
}

struct Batch<'a> {
    files: &'a [&'a Path],
    options: &'a Options,
    picture: Option<&'a Picture>,
    solve: Solve<'a>,
    /// Whether the reader of the results has gone. Long searches are then cancelled, but the other
    /// files are still read, so that a bad one shows in the exit status.
    is_unheard: AtomicBool,
}

impl Batch<'_> {
    /// The workers that take a file each, and how many threads each may use.
    /// Timed runs have the machine to themselves.
    fn pool(&self) -> Option<(ThreadPool, usize)> {
        if self.files.len() < 2 || self.options.repeat.is_some() {
            return None;
        }
        let threads =
            self.options.resources.threads.or_else(|| thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZero::get).min(Control::MAX_THREADS);
        let workers = Some(threads.min(self.files.len())).filter(|&workers| workers > 1)?;
        Some((ThreadPoolBuilder::new().num_threads(workers).build().ok()?, threads / workers))
    }

    /// Solves one input, and tells `watch` how far the job has come.
    fn solve(&self, input: &Input, control: Control<'_>, watch: Watch<'_>) -> Outcome {
        let observer = |progress: Progress| {
            watch(None, progress.done, progress.total);
            match self.is_unheard.load(Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        // An observer inside a timed search would be on the clock.
        let is_timed = self.options.repeat.is_some() && !self.is_unheard.load(Relaxed);
        let control =
            if is_timed { self.options.resources.control() } else { control.observer(&observer) };
        let (options, picture, warnings) = (self.options, self.picture, Mutex::default());
        let watch: Watch<'_> = if is_timed { &|_, _, _| {} } else { watch };
        let report =
            (self.solve)(Job { input, options, picture, control, warnings: &warnings, watch });
        Outcome { warnings: warnings.into_inner().unwrap_or_default(), report }
    }

    fn alone(&self, path: &Path) -> Outcome {
        Input::read(path).map_or_else(Outcome::from, |input| {
            let (control, bar) = (self.options.resources.lazy_control(), Bar::start(&input.name));
            self.solve(&input, control, &|stage, done, total| bar.update_in(stage, done, total))
        })
    }

    fn side_by_side(
        &self,
        pool: &ThreadPool,
        threads_each: usize,
        mut print: impl FnMut(&Path, Outcome) -> Result<()>,
    ) -> Result<()> {
        let bar = Bar::start("solving");
        let solve_under = |path: &Path, control| {
            Input::read(path).map_or_else(Outcome::from, |input| {
                let estimate = Estimate::start(&input.name);
                self.solve(&input, control, &|_, done, total| {
                    if let Some(note) = estimate.update(done, total) {
                        bar.suspend(|| console::note(note));
                    }
                })
            })
        };
        // Workers share the memory limit, and a share must hold the input too. A file that is too
        // large for one, or of unknown size, or whose search outgrows it, waits to have all of it.
        let whole = self.options.resources.control();
        let share = self.options.resources.memory_limit() / pool.current_num_threads() as u64;
        let memory = RwLock::new(());
        let solve_in_share = |path: &Path| {
            let file = path.metadata().ok().filter(|file| file.is_file() && path != STDIN)?;
            let left = share.checked_sub(file.len().checked_mul(BYTES_PER_INPUT_BYTE)?)?;
            let _shared = memory.read();
            let outcome = solve_under(path, whole.threads(threads_each).memory_limit(left));
            (!outcome.report.as_ref().is_err_and(|e| e.is::<OverLimit>())).then_some(outcome)
        };
        // This runs on one thread only, because the allocator keeps what each thread has freed.
        let solve_alone = |path| {
            let _all = memory.write();
            solve_under(path, whole)
        };
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                // Sending fails once printing has, and that leaves the other files unsolved.
                let files = self.files.iter().enumerate().par_bridge();
                files.try_for_each(|(index, &path)| {
                    sender.send((index, (path, solve_in_share(path)))).ok()
                });
            });
            in_order(receiver, self.files.len(), &bar, |(path, outcome)| {
                let outcome = outcome.unwrap_or_else(|| solve_alone(path));
                bar.suspend(|| print(path, outcome))
            })
        })
    }
}

/// Passes on numbered items as soon as all those before them have come.
fn in_order<T>(
    items: impl IntoIterator<Item = (usize, T)>,
    total: usize,
    bar: &Bar<'_>,
    mut pass: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (mut early, mut next) = (BTreeMap::new(), 0);
    for (index, item) in items {
        early.insert(index, item);
        while let Some(item) = early.remove(&next) {
            pass(item)?;
            next += 1;
        }
        bar.update((next + early.len()) as u64, Some(total as u64));
    }
    Ok(())
}

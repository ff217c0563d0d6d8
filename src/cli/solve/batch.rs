//! Solves a list of files, several at once where threads allow, and prints them in order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{RwLock, mpsc};
use std::thread;

use anyhow::Result;
use leastway::Control;
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::job::{Job, OverLimit, Solver};
use super::options::Options;
use super::report::Report;
use crate::cli::input::{Input, NoInput, STDIN};
use crate::cli::picture::Picture;
use crate::cli::progress::Bar;
use crate::cli::{console, timing};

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
    if options.picture.is_some() && options.files.len() > 1 {
        return Err(console::usage("--picture draws one input, and several were given"));
    }
    options.repeat.map(timing::check_runs).transpose()?;
    let stdin = [PathBuf::from(STDIN)];
    let files = if options.files.is_empty() { &stdin[..] } else { &options.files };
    let picture = options.picture.as_deref().map(|path| Picture::new(path, files)).transpose()?;
    let batch = Batch { files, options, picture: picture.as_ref(), solve };

    let mut status = ExitCode::SUCCESS;
    let print = |outcome: Result<Report>| {
        let failure = match outcome {
            Ok(report) => report.print(options).map(|()| report.write_failure)?,
            Err(error) => Some(error),
        };
        if let Some(error) = failure {
            status = console::fail(&error);
        }
        Ok(())
    };
    match batch.pool() {
        Some((pool, threads_each)) => batch.side_by_side(&pool, threads_each, print)?,
        None => files.iter().map(|path| batch.alone(path)).try_for_each(print)?,
    }
    Ok(status)
}

struct Batch<'a> {
    files: &'a [PathBuf],
    options: &'a Options,
    picture: Option<&'a Picture>,
    solve: Solve<'a>,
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

    fn solve(&self, input: &Input, control: Control<'_>) -> Result<Report> {
        (self.solve)(Job { input, options: self.options, picture: self.picture, control })
    }

    fn alone(&self, path: &Path) -> Result<Report> {
        let (input, resources) = (Input::read(path)?, self.options.resources);
        match self.options.repeat {
            // A progress bar inside a search would be on the clock.
            Some(_) => self.solve(&input, resources.control()),
            None => resources.watch(&input.name, |control| self.solve(&input, control)),
        }
    }

    fn side_by_side(
        &self,
        pool: &ThreadPool,
        threads_each: usize,
        print: impl FnMut(Result<Report>) -> Result<()>,
    ) -> Result<()> {
        let whole = self.options.resources.control();
        let memory_each = self.options.resources.memory_limit() / pool.current_num_threads() as u64;
        let share = whole.threads(threads_each).memory_limit(memory_each);
        // Workers share the memory limit. A file that outgrows its share waits to have all of it.
        let memory = RwLock::new(());
        let solve = |path| {
            let input = Input::read(path)?;
            let shared = memory.read();
            match self.solve(&input, share) {
                Err(error) if error.is::<OverLimit>() => {
                    drop(shared);
                    let _all = memory.write();
                    self.solve(&input, whole)
                }
                outcome => outcome,
            }
        };
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                // Sending fails once printing has, and that leaves the other files unsolved.
                let files = self.files.iter().enumerate().par_bridge();
                files.try_for_each(|(index, path)| sender.send((index, solve(path))).ok());
            });
            in_order(receiver, self.files.len(), print)
        })
    }
}

/// Passes on numbered items as soon as all those before them have come.
fn in_order<T>(
    items: impl IntoIterator<Item = (usize, T)>,
    total: usize,
    mut pass: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let bar = Bar::start("solving");
    let (mut early, mut next) = (BTreeMap::new(), 0);
    for (index, item) in items {
        early.insert(index, item);
        while let Some(item) = early.remove(&next) {
            match &bar {
                Some(bar) => bar.suspend(|| pass(item))?,
                None => pass(item)?,
            }
            next += 1;
        }
        if let Some(bar) = &bar {
            bar.update((next + early.len()) as u64, Some(total as u64));
        }
    }
    Ok(())
}

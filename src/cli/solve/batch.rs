//! Solves a list of files, several at once where threads allow, and prints them in order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{RwLock, mpsc};
use std::thread;

use anyhow::Result;
use leastway::{Control, Progress, Stopped};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::job::{Job, OverLimit, Solver};
use super::options::Options;
use super::report::Report;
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
    if options.picture.is_some() && options.files.len() > 1 {
        return Err(console::usage("--picture draws one input, and several were given"));
    }
    options.repeat.map(timing::check_runs).transpose()?;
    let stdin = [PathBuf::from(STDIN)];
    let files = if options.files.is_empty() { &stdin[..] } else { &options.files };
    let picture = options.picture.as_deref().map(|path| Picture::new(path, files)).transpose()?;
    let is_unheard = AtomicBool::new(false);
    let batch = Batch { files, options, picture: picture.as_ref(), solve, is_unheard };

    let mut status = ExitCode::SUCCESS;
    let mut fail = |error: anyhow::Error| {
        if error.downcast_ref() != Some(&Stopped::Cancelled) {
            status = console::fail(&error);
        }
    };
    let print = |outcome: Result<Report>| {
        match outcome.map(|report| (report.print(options), report.failure)) {
            Ok((Err(error), _)) if !console::is_closed_pipe(&error) => return Err(error),
            Ok((printed, failure)) => {
                batch.is_unheard.fetch_or(printed.is_err(), Relaxed);
                failure.into_iter().for_each(&mut fail);
            }
            Err(error) => fail(error),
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

    /// Solves one input, and tells `watch` how far the search has come.
    fn solve(
        &self,
        input: &Input,
        control: Control<'_>,
        watch: &(dyn Fn(Progress) + Sync),
    ) -> Result<Report> {
        let observer = |progress| {
            watch(progress);
            match self.is_unheard.load(Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        // An observer inside a timed search would be on the clock.
        let is_timed = self.options.repeat.is_some() && !self.is_unheard.load(Relaxed);
        let control =
            if is_timed { self.options.resources.control() } else { control.observer(&observer) };
        (self.solve)(Job { input, options: self.options, picture: self.picture, control })
    }

    fn alone(&self, path: &Path) -> Result<Report> {
        let input = Input::read(path)?;
        let (control, bar) = (self.options.resources.lazy_control(), Bar::start(&input.name));
        self.solve(&input, control, &|progress| bar.update(progress.done, progress.total))
    }

    fn side_by_side(
        &self,
        pool: &ThreadPool,
        threads_each: usize,
        mut print: impl FnMut(Result<Report>) -> Result<()>,
    ) -> Result<()> {
        let bar = Bar::start("solving");
        let solve_under = |path: &Path, control| {
            let input = Input::read(path)?;
            let estimate = Estimate::start(&input.name);
            self.solve(&input, control, &|progress| {
                if let Some(note) = estimate.update(progress.done, progress.total) {
                    bar.suspend(|| console::note(note));
                }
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
            Some(outcome).filter(|outcome| !outcome.as_ref().is_err_and(|e| e.is::<OverLimit>()))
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
                files.try_for_each(|(index, path)| {
                    sender.send((index, (path, solve_in_share(path)))).ok()
                });
            });
            in_order(receiver, self.files.len(), &bar, |(path, outcome)| {
                let outcome = outcome.unwrap_or_else(|| solve_alone(path));
                bar.suspend(|| print(outcome))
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

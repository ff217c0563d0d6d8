//! The threads of one search: rayon workers that stay awake for as long as it lasts.
//!
//! A search's threads meet about as often as it takes to wake a sleeping one, and rayon's workers
//! fall asleep sooner than that. These wait by looking for work and yielding the CPU.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Barrier, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use crate::Control;

/// Each search has its own pool, so its workers may wait for one another.
pub(crate) struct Pool(Option<ThreadPool>);

impl Pool {
    /// A pool of up to `useful` threads. Where that comes to one, the caller works alone.
    pub(crate) fn new(control: &Control<'_>, useful: usize) -> Self {
        let threads = if useful > 1 { useful.min(control.thread_count()) } else { 1 };
        let build = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
        Self((threads > 1).then(build).flatten())
    }

    pub(crate) fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` once on each thread.
    pub(crate) fn broadcast(&self, work: &(dyn Fn() + Sync)) {
        let Some(pool) = &self.0 else { return work() };
        let broadcast = || drop(pool.broadcast(|_| work()));
        if rayon::current_thread_index().is_none() {
            return broadcast();
        }
        // The caller is a worker of its own rayon pool. If it waited for ours, it would run its
        // pool's other jobs meanwhile, and one of those may want a lock that the caller holds.
        // Waiting for a plain thread runs nothing.
        std::thread::scope(|scope| scope.spawn(broadcast).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }

    /// Runs `work` on one thread, while the others stand by for its [`join`]s.
    pub(crate) fn lead<T: Send>(&self, mut work: impl FnMut() -> T + Send) -> T {
        if self.0.is_none() {
            return work();
        }
        let (task, finished) = (Mutex::new((work, None)), AtomicBool::new(false));
        // No thread may take on a join before it stands by, or it would stand by inside that join.
        let ready = Barrier::new(self.threads());
        self.broadcast(&|| {
            if !ready.wait().is_leader() {
                return help_until(&finished);
            }
            let _finish = Finish(&finished);
            let (work, result) = &mut *task.lock().expect("only the leader takes this lock");
            *result = Some(work());
        });
        task.into_inner().ok().and_then(|(_, result)| result).expect("the leader did the work")
    }
}

/// [`rayon::join`] within [`Pool::lead`], without falling asleep if `first` is done first.
pub(crate) fn join<T: Send>(
    first: impl FnOnce() -> T + Send,
    second: impl FnOnce() -> T + Send,
) -> (T, T) {
    let finished = AtomicBool::new(false);
    let first = || {
        let result = first();
        help_until(&finished);
        result
    };
    rayon::join(first, || {
        let _finish = Finish(&finished);
        second()
    })
}

/// Raises its flag when it is dropped, so that a panic leaves no thread waiting.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Release);
    }
}

fn help_until(finished: &AtomicBool) {
    while !finished.load(Ordering::Acquire) {
        if rayon::yield_now() != Some(Yield::Executed) {
            std::thread::yield_now();
        }
    }
}

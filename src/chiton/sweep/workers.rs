//! Rayon workers that stay awake for the length of a sweep.
//!
//! A step of the front takes about as long as waking a sleeping thread, and rayon's workers fall
//! asleep sooner than that. These wait by looking for work and yielding the CPU.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Barrier, Mutex};

use rayon::Yield;

use crate::control::Pool;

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

/// Runs `work` on one thread of `pool`, while the others stand by for its [`join`]s.
pub(super) fn lead<T: Send>(pool: &Pool, work: impl FnOnce() -> T + Send) -> T {
    let (work, finished) = (Mutex::new(Some(work)), AtomicBool::new(false));
    // No thread may take on a join before it stands by, or it would stand by inside that join.
    let ready = Barrier::new(pool.threads());
    let results = pool.broadcast(|| {
        ready.wait();
        let work = work.lock().expect("nothing panics under this lock").take();
        let _finish = work.is_some().then(|| Finish(&finished));
        if work.is_none() {
            help_until(&finished);
        }
        work.map(|work| work())
    });
    results.into_iter().flatten().next().expect("one thread took the work")
}

/// [`rayon::join`], without falling asleep if `first` is done first.
pub(super) fn join<T: Send>(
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

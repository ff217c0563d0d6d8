//! Runs work without the GIL, until it is done or a signal's handler raises, as Ctrl-C's does.
//!
//! Python runs those handlers only on its main thread, and only when that thread asks it to.

use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use leastway::Control;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// The time between looks for a signal. Each takes the GIL, which a busy thread is slow to give up.
const PATIENCE: Duration = Duration::from_millis(100);
/// Work on fewer cells than this is over well within a second.
const MANY_CELLS: usize = 1 << 22;

/// Runs work that may take as long as a search of this many `cells`.
///
/// Long work gets a thread of its own, since it may report only on its workers, or not at all while
/// it copies an array. After a signal, that thread is left to end at its next report.
pub fn sized<T: Send + 'static>(
    py: Python<'_>,
    cells: usize,
    work: impl Fn(Control<'_>) -> PyResult<T> + Send + Sync + 'static,
) -> PyResult<T> {
    if cells < MANY_CELLS {
        return here(py, &work);
    }
    // The work may hold Python's objects, which are best dropped here, under the GIL.
    let shared = Arc::new((work, AtomicBool::new(false)));
    let (theirs, (sender, receiver)) = (shared.clone(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        let (work, is_left) = &*theirs;
        let observer = |_| if is_left.load(Relaxed) { Break(()) } else { Continue(()) };
        let result = guarded(|| work(unlimited().observer(&observer)));
        drop(theirs);
        let _ = sender.send(result);
    })?;
    let is_left = &shared.1;
    py.detach(move || {
        loop {
            if let Ok(result) = receiver.recv_timeout(PATIENCE) {
                return result;
            }
            check_signals().inspect_err(|_| is_left.store(true, Relaxed))?;
        }
    })
}

/// Runs work that is short, or that reports often on the caller's thread.
pub fn here<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Control<'_>) -> PyResult<T> + Send,
) -> PyResult<T> {
    let (checked, raised) = (Mutex::new(None), OnceLock::new());
    let observer = |_| {
        if let Ok(mut checked) = checked.try_lock()
            && checked.get_or_insert_with(Instant::now).elapsed() > PATIENCE
        {
            let _ = check_signals().map_err(|error| raised.set(error));
            *checked = Some(Instant::now());
        }
        if raised.get().is_some() { Break(()) } else { Continue(()) }
    };
    let result = py.detach(|| guarded(|| work(unlimited().observer(&observer))));
    raised.into_inner().map_or(result, Err)
}

/// Turns a panic into an ordinary exception. PyO3's own would pass `except Exception`.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let cause = "the search failed: an array changed while it was read, or leastway has a bug";
        Err(PyRuntimeError::new_err(cause))
    })
}

/// Like NumPy, a search takes any memory that the system gives it.
fn unlimited() -> Control<'static> {
    Control::new().memory_limit(isize::MAX as u64)
}

fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

//! The costs between many cells: a search from each start, shared among threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::{Error, Search, Workspace};
use crate::limits::memory;
use crate::limits::pool::Pool;

/// Where all the searches together cannot visit this many cells, threads cost more than they save.
const CELLS_FOR_THREADS: u64 = 1 << 18;

impl Search<'_> {
    /// Finds the least cost of each goal from each start alone: a row for each start, and a column
    /// for each goal. It is infinite where [`solve`](Self::solve) would give `None`.
    ///
    /// Threads search from different starts, each within an equal share of the memory limit.
    /// Progress is counted in starts.
    ///
    /// ```
    /// use leastway::raster::{Cell, Raster, Search};
    ///
    /// let (raster, ends) = (Raster::new(3, &[1, 2, 4])?, [Cell::new(0, 0), Cell::new(0, 2)]);
    /// assert_eq!(Search::new(&raster).from(ends).to(ends).matrix()?, [0.0, 6.0, 3.0, 0.0]);
    /// # Ok::<(), leastway::raster::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn matrix(&self) -> Result<Vec<f64>, Error> {
        self.check(&mut Workspace::default(), true)?;
        let (starts, goals) = (self.starts(), self.goals().len());
        let (len, account) = (starts.len().saturating_mul(goals), self.control.account());
        let claim = account.claim((len as u64).saturating_mul(size_of::<f64>() as u64))?;
        let mut matrix = memory::zeroed::<f64>(len)?;

        let cells = self.raster.rows() as u64 * self.raster.columns() as u64;
        let is_small = cells.saturating_mul(starts.len() as u64) < CELLS_FOR_THREADS;
        let pool = Pool::new(&self.control, if is_small { 1 } else { starts.len() });
        let left = self.control.holding(claim.bytes()).bytes_allowed().left();

        let (done, failure) = (AtomicU64::new(0), OnceLock::<Error>::new());
        let goes_on = |_| {
            let reported = self.control.report(done.load(Relaxed), Some(starts.len() as u64));
            match reported.map_err(|stopped| failure.set(stopped.into())) {
                Ok(()) if failure.get().is_none() => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        };
        let control = (self.control.observer(&goes_on))
            .threads(self.control.thread_count() / pool.threads())
            .memory_limit(left / pool.threads() as u64);
        let rows = Mutex::new(starts.iter().zip(matrix.chunks_mut(goals.max(1))));
        let next_row = || rows.lock().expect("taking a row cannot panic").next();
        pool.broadcast(&|| {
            let (mut search, mut workspace) = (self.clone().control(control), Workspace::default());
            // A short search never reports, so the observer is also asked before each.
            while control.report(0, None).is_ok()
                && let Some((&start, row)) = next_row()
            {
                search = search.from([start]);
                match search.solve_in(&mut workspace) {
                    Ok(solution) => (row.iter_mut().zip(&solution.totals))
                        .for_each(|(cost, total)| *cost = total.unwrap_or(f64::INFINITY)),
                    Err(error) => drop(failure.set(error)),
                }
                done.fetch_add(1, Relaxed);
            }
        });
        failure.into_inner().map_or(Ok(matrix), Err)
    }
}

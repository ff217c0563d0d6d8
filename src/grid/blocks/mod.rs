//! The block search: Dijkstra's order between small squares of cells, and vector passes inside them.
//!
//! Blocks overlap by one row or column, so every step lies inside some block:
//!
//! ```text
//! column  0        31        62
//!         +---------+---------+      Each edge is shared by two blocks, and is all that the search
//!         |  block  |  block  |      must remember. A block's inside follows from its edges.
//!         +---------+---------+
//! ```
//!
//! A *visit* relaxes one block until no step inside it helps, and queues each neighbour whose edge
//! it lowered. Every distance is the cost of a real route, so when the queue is empty, they are all
//! exact. The queue is ordered by *key*: a distance plus a lower bound on the rest of the way to a
//! goal. Keys never fall along a route, so the search may stop once the least is above the goals'.
//!
//! | File | Term | Meaning |
//! | --- | --- | --- |
//! | `schedule.rs` | node, job | What is remembered of a block, and a visit that a thread has taken on. |
//! | `index.rs` | | Finds a block's node. |
//! | `visit.rs` | interior | The distances of a block's cells. Recent ones are kept, to shorten the next visit. |
//! | `kernel.rs` | pass, layout | One run over a block's rows, and the block as it is or transposed. |
//! | `lane.rs` | lane | A distance in 16 bits or as an `f64`. |
//! | `estimate.rs` | estimate | The lower bound in a key. |
//! | `output.rs` | band | The rows of a field that one row of blocks writes. |
//! | `place.rs` | place, home | A block's row and column among the blocks, and the one block that writes a cell. |
//! | `lock.rs` | | How threads take turns. |

mod estimate;
mod index;
mod kernel;
mod lane;
mod lock;
mod output;
mod place;
mod schedule;
mod visit;

use std::sync::Mutex;

use estimate::Estimate;
pub(crate) use lane::low_byte;
use lock::lock;
use output::{Bands, Output};
use place::{Edge, Place, STEP, home};
use schedule::Schedule;
use visit::{Interior, Setting, Visit, Visitor};

use super::{CELLS_PER_REPORT, Costs, Query, Rules, SIDE, Spot};
use crate::limits::memory::Account;
use crate::limits::pool::Pool;
use crate::simd::{Cpu, with_vectors};
use crate::{Control, Stopped};

/// Until a search has done this much work, starting threads costs more than they save.
const WORK_FOR_THREADS: u64 = 400_000;
/// The queued blocks that keep one thread busy.
const QUEUED_PER_THREAD: usize = 16;
/// Threads spend about a sixth of their time holding the schedule, so more would only wait for it.
const MOST_THREADS: usize = 6;

/// About the bytes that a search holds once it has visited this many `cells`.
pub(crate) fn bytes_for(cells: u64) -> u64 {
    cells / (STEP * STEP) as u64 * size_of::<[Edge; 2]>() as u64
}

/// How much work a block search may do before it hands over, in rows of 16-bit lanes.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    at_first: u64,
    per_cell_reached: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self { at_first: u64::MAX, per_cell_reached: 0 };

    /// The time that Dijkstra's search would take over the same cells, and a little more: a
    /// sixteenth of its time on the whole raster, or a few visits.
    pub(crate) fn of_dijkstra(
        (rows, columns): (usize, usize),
        rules: Rules,
        has_buckets: bool,
    ) -> Self {
        let per_cell_reached = (if has_buckets { 2 } else { 10 })
            + 2 * u64::from(rules.diagonals)
            + u64::from(rules.mean);
        let cells = rows as u64 * columns as u64;
        Self { at_first: 2000 + cells * per_cell_reached / 16, per_cell_reached }
    }

    fn is_spent(self, schedule: &Schedule<'_>) -> bool {
        schedule.work > self.at_first + self.per_cell_reached * schedule.reached
    }
}

/// A block search that is ready to run.
pub(crate) struct BlockSearch<'a, 'q> {
    pub(crate) costs: &'a dyn Costs,
    pub(crate) query: Query<'q>,
    pub(crate) cpu: Cpu,
    pub(crate) control: Control<'a>,
    pub(crate) account: &'a Account,
    pub(crate) budget: Budget,
}

/// Why threads must stop before the search is over.
#[derive(Clone, Copy)]
enum Halt {
    OverBudget,
    Stopped(Stopped),
}

/// What the threads of a search share, under one lock.
struct Shared<'a> {
    schedule: Schedule<'a>,
    halt: Option<Halt>,
    next_report: u64,
}

impl<'a> BlockSearch<'a, '_> {
    /// Searches as far as the goals. Gives `None` if the budget runs out.
    pub(crate) fn explore(self) -> Result<Option<Explored<'a>>, Stopped> {
        self.run(None)
    }

    /// Writes every cell's distance to `field` through `convert`, with infinity for those above
    /// the query's limit. Gives `None` if the budget runs out.
    pub(crate) fn fill<T: Send>(
        self,
        field: &mut [T],
        convert: impl Fn(f64) -> T + Sync,
    ) -> Result<Option<()>, Stopped> {
        let bands = Bands::new(field, self.costs.size().1, self.cpu, self.query.max_cost, convert);
        let Some(mut explored) = self.run(Some(&bands))? else { return Ok(None) };
        for (place, interior) in explored.schedule.take_kept() {
            bands.write(place, Some(&interior));
        }
        explored.schedule.unvisited().for_each(|place| bands.write(place, None));
        Ok(Some(()))
    }

    fn run(&self, output: Option<&dyn Output>) -> Result<Option<Explored<'a>>, Stopped> {
        let Self { costs, query, cpu, .. } = *self;
        let mut starts: Vec<_> = query.starts.iter().map(|&start| (home(start), start)).collect();
        starts.sort_unstable();
        let estimate = Estimate::new(&query, costs.least());
        let setting = Setting { costs, rules: query.rules, cpu, estimate, starts };
        let schedule = Schedule::new(costs.size(), &query, self.account.claim(0)?)?;
        let shared = Mutex::new(Shared { schedule, halt: None, next_report: CELLS_PER_REPORT });

        // One thread works alone until the search has grown enough to feed more.
        let threads = || self.control.thread_count().min(MOST_THREADS);
        let wants_help = |schedule: &Schedule<'_>| {
            schedule.work > WORK_FOR_THREADS
                && (2..=schedule.queued() / QUEUED_PER_THREAD).contains(&threads())
        };
        let mut visitor = Visitor::new();
        self.work(&setting, &shared, output, &mut visitor, &wants_help);
        if lock(&shared).is_some_and(|shared| shared.halt.is_none() && wants_help(&shared.schedule))
        {
            Pool::new(&self.control, threads()).broadcast(&|| {
                self.work(&setting, &shared, output, &mut Visitor::new(), &|_| false)
            });
        }

        let Shared { schedule, halt, .. } = shared.into_inner().expect("a panic ends the search");
        match halt {
            Some(Halt::OverBudget) => Ok(None),
            Some(Halt::Stopped(stopped)) => Err(stopped),
            None => Ok(Some(Explored { setting, schedule, visitor, recent: Vec::new() })),
        }
    }

    /// Visits blocks until the search is over or halted, or until it is time to `pause`.
    fn work(
        &self,
        setting: &Setting<'_>,
        shared: &Mutex<Shared<'_>>,
        output: Option<&dyn Output>,
        visitor: &mut Visitor,
        pause: &dyn Fn(&Schedule<'_>) -> bool,
    ) {
        let _alarm = HaltOnPanic(shared);
        let (mut visit, mut finished) = (Visit::NONE, None);
        loop {
            let Some(mut shared) = lock(shared) else { return };
            let next = with_vectors!(self.cpu, _simd => {
                self.exchange(&mut shared, &mut visit, finished.take(), pause)
            });
            let mut job = match next {
                Ok(Some(job)) => job,
                Ok(None) if shared.schedule.under_way == 0 => return,
                Ok(None) => {
                    drop(shared);
                    std::thread::yield_now();
                    continue;
                }
                Err(halt) => return shared.halt = Some(halt),
            };
            drop(shared);

            // The visit is long enough to hide the wait for this memory.
            if let Some((row, column)) = job.next {
                self.costs.prefetch((row * STEP, column * STEP));
            }
            if let Some((output, (place, _))) = output.zip(job.retired.as_ref()) {
                output.prefetch(*place);
            }
            let interior = visitor.visit(setting, &mut visit, job.interior.take());
            if let Some((place, retired)) = job.retired.take() {
                if let Some(output) = output {
                    output.write(place, Some(&retired));
                }
                visitor.recycle(retired);
            }
            finished = Some((job, interior));
        }
    }

    /// Hands in the job that a thread has `finished`, and takes its next.
    #[inline(always)]
    fn exchange(
        &self,
        shared: &mut Shared<'_>,
        visit: &mut Visit,
        finished: Option<(schedule::Job, Interior)>,
        pause: &dyn Fn(&Schedule<'_>) -> bool,
    ) -> Result<Option<schedule::Job>, Halt> {
        let Shared { schedule, halt, next_report } = shared;
        if let Some(halt) = *halt {
            return Err(halt);
        }
        if let Some((job, interior)) = finished {
            schedule.finish(job, visit, interior).map_err(Halt::Stopped)?;
        }
        if self.budget.is_spent(schedule) {
            return Err(Halt::OverBudget);
        }
        if schedule.reached >= *next_report {
            *next_report += CELLS_PER_REPORT;
            let (rows, columns) = self.costs.size();
            let cells = rows as u64 * columns as u64;
            // The count takes in each edge twice.
            let done = schedule.reached / (SIDE * SIDE) as u64 * (STEP * STEP) as u64;
            let total = self.query.goals.is_empty().then_some(cells);
            self.control.report(done.min(cells), total).map_err(Halt::Stopped)?;
        }
        if pause(schedule) { Ok(None) } else { schedule.take(visit).map_err(Halt::Stopped) }
    }
}

/// Halts the search if its thread panics, so that no other waits for that thread's job.
struct HaltOnPanic<'a, 'b>(&'a Mutex<Shared<'b>>);

impl Drop for HaltOnPanic<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Some(mut shared) = lock(self.0)
        {
            shared.halt = Some(Halt::OverBudget);
        }
    }
}

/// A block search that is over. Its distances are exact on every best route to a goal.
pub(crate) struct Explored<'a> {
    setting: Setting<'a>,
    schedule: Schedule<'a>,
    visitor: Visitor,
    /// The last few blocks asked about, newest last. A block never visited has no interior.
    recent: Vec<(Place, Option<Interior>)>,
}

impl Explored<'_> {
    /// The distance of each goal.
    pub(crate) fn totals(&self) -> Vec<f64> {
        self.schedule.totals.clone()
    }

    /// The distance of a cell, which is worked out again from the edges of its home.
    pub(crate) fn distance(&mut self, spot: Spot) -> f64 {
        let place = home(spot);
        let known = self.recent.iter().rposition(|recent| recent.0 == place).unwrap_or_else(|| {
            // A cell's neighbours lie in at most four blocks.
            if self.recent.len() == 8
                && let (_, Some(oldest)) = self.recent.remove(0)
            {
                self.visitor.recycle(oldest);
            }
            let mut visit = Visit::NONE;
            let recalled = self.schedule.recall(place, &mut visit);
            self.recent.push((
                place,
                recalled.map(|()| self.visitor.visit(&self.setting, &mut visit, None)),
            ));
            self.recent.len() - 1
        });
        self.recent[known].1.as_ref().map_or(f64::INFINITY, |interior| interior.distance(spot))
    }
}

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
//! | `ends.rs` | end | A schedule from the starts, and where it helps, one from the goals. |
//! | `index.rs` | | Finds a block's node. |
//! | `visit.rs` | interior | The distances of a block's cells. Recent ones are kept, to shorten the next visit. |
//! | `kernel.rs` | pass, layout | One run over a block's rows, and the block as it is or transposed. |
//! | `lane.rs` | lane | A distance in 16 bits or as an `f64`. |
//! | `estimate.rs` | estimate | The lower bound in a key. |
//! | `output.rs` | band | The rows of a field that one row of blocks writes. |
//! | `place.rs` | place, home | A block's row and column among the blocks, and the one block that writes a cell. |
//! | `lock.rs` | | How threads take turns. |

mod ends;
mod estimate;
mod index;
mod kernel;
mod lane;
mod lock;
mod output;
mod place;
mod schedule;
mod visit;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread;

use ends::Ends;
use estimate::Estimate;
pub(crate) use lane::{TWO_TO_52, low_byte};
use lock::lock;
use output::{Bands, Output};
use place::{Edge, Place, STEP, home};
use schedule::{Job, Schedule};
use visit::{Interior, Setting, Visit, Visitor};

use super::{CELLS_PER_REPORT, Costs, Query, Rules, SIDE, Spot};
use crate::limits::memory::{Account, Claim};
use crate::simd::{Cpu, with_vectors};
use crate::{Control, Stopped};

/// Until a search has done this much work, starting threads costs more than they save.
const WORK_FOR_THREADS: u64 = 400_000;
/// The queued blocks that keep one thread busy.
const QUEUED_PER_THREAD: usize = 16;
/// Only one thread can hold the schedule at a time, so more than this would mostly wait for it.
const MOST_THREADS: usize = 6;

/// About the bytes that a search holds once it has visited this many `cells`.
pub(crate) fn bytes_for(cells: u64) -> u64 {
    cells / (STEP * STEP) as u64 * size_of::<[Edge; 2]>() as u64
}

/// How much work a block search may do before it hands over, in rows of 16-bit lanes.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The work that takes as long as the next engine does over one cell.
    pub(crate) per_cell: u64,
}

impl Budget {
    /// A search of so many `cells` may be a little behind at first. The further it has come, the
    /// more it would lose by starting again, so the further behind it may be.
    fn is_spent(self, ends: &Ends, cells: f64) -> bool {
        let (work, reached) = (ends.total(|end| end.work), ends.total(|end| end.reached) as f64);
        work as f64
            > 2000.0 + cells / 8.0 + self.per_cell as f64 * reached * (1.0 + reached / cells)
    }
}

/// The memory of a block search, which the next can use again.
#[derive(Default)]
pub(crate) struct Memory {
    ends: Ends,
    visitor: Visitor,
    /// Where each end sets out from.
    starts: [Vec<(Place, Spot)>; 2],
    /// The last few blocks asked about, newest last. A block never visited has no interior.
    recent: Vec<(Place, Option<Interior>)>,
}

/// A block search that is ready to run.
pub(crate) struct BlockSearch<'a, 'q> {
    pub(crate) costs: &'a dyn Costs,
    pub(crate) query: Query<'q>,
    pub(crate) cpu: Cpu,
    pub(crate) control: Control<'a>,
    pub(crate) account: &'a Account,
    /// With a budget, another engine can take over. The search then gives `None` where it runs out
    /// of either the budget or memory.
    pub(crate) budget: Option<Budget>,
}

/// Why threads must stop before the search is over.
#[derive(Clone, Copy)]
enum Halt {
    OverBudget,
    Stopped(Stopped),
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

/// What the threads of a search share, under one lock.
struct Shared<'a, 'm> {
    ends: &'m mut Ends,
    claim: Claim<'a>,
    halt: Option<Halt>,
}

impl<'a> BlockSearch<'a, '_> {
    /// Searches as far as the goals. The result takes `memory` until it is [released](Explored::release).
    pub(crate) fn explore(self, memory: &mut Memory) -> Result<Option<Explored<'a>>, Stopped> {
        let Some(claim) = self.run(memory, None)? else { return Ok(None) };
        let (costs, steps, cpu) = (self.costs, self.query.rules.steps(), self.cpu);
        let setting = Setting { costs, steps, cpu, estimate: Estimate::default(), starts: &[] };
        Ok(Some(Explored { setting, memory: std::mem::take(memory), _claim: claim }))
    }

    /// Writes every cell's distance to `field` through `convert`, with infinity for those above
    /// the query's limit.
    pub(crate) fn fill<T: Send>(
        self,
        memory: &mut Memory,
        field: &mut [T],
        convert: impl Fn(f64) -> T + Sync,
    ) -> Result<Option<()>, Stopped> {
        let bands = Bands::new(field, self.costs.size().1, self.cpu, self.query.max_cost, convert);
        let Some(_claim) = self.run(memory, Some(&bands))? else { return Ok(None) };
        for (place, interior) in memory.ends.schedules[0].take_kept() {
            bands.write(place, Some(&interior));
            memory.visitor.recycle(interior);
        }
        memory.ends.schedules[0].unvisited().for_each(|place| bands.write(place, None));
        Ok(Some(()))
    }

    fn run(
        &self,
        memory: &mut Memory,
        output: Option<&dyn Output>,
    ) -> Result<Option<Claim<'a>>, Stopped> {
        match self.search(memory, output) {
            Ok(claim) => Ok(Some(claim)),
            Err(Halt::OverBudget) => Ok(None),
            Err(Halt::Stopped(Stopped::MemoryLimit { .. })) if self.budget.is_some() => {
                *memory = Memory::default();
                Ok(None)
            }
            Err(Halt::Stopped(stopped)) => Err(stopped),
        }
    }

    fn search(&self, memory: &mut Memory, output: Option<&dyn Output>) -> Result<Claim<'a>, Halt> {
        let Self { costs, query, cpu, .. } = *self;
        let Memory { ends, visitor, starts, recent } = memory;
        let kept =
            ends.schedules.iter_mut().flat_map(Schedule::take_kept).map(|(_, interior)| interior);
        kept.chain(recent.drain(..).filter_map(|recent| recent.1))
            .for_each(|old| visitor.recycle(old));

        let is_both = ends::suits_both(costs, &query);
        for (starts, cells) in
            starts.iter_mut().zip([query.starts, if is_both { query.goals } else { &[] }])
        {
            starts.clear();
            starts.extend(cells.iter().map(|&start| (home(start), start)));
            starts.sort_unstable();
        }
        let estimate =
            if is_both { Estimate::default() } else { Estimate::new(&query, costs.least()) };
        let backwards = Rules { is_reversed: !query.rules.is_reversed, ..query.rules };
        let settings = [(query.rules, &starts[0]), (backwards, &starts[1])]
            .map(|(rules, starts)| Setting { costs, steps: rules.steps(), cpu, estimate, starts });
        let mut claim = self.account.claim(0)?;
        ends.begin(costs.size(), (&query, is_both), &mut claim)?;

        let shared = Mutex::new(Shared { ends, claim, halt: None });
        let mut lead = Lead { threads: 1, next_report: CELLS_PER_REPORT };
        // Even an empty scope allocates, so a small search has none.
        if self.work(&settings, &shared, output, visitor, Some(&mut lead)).is_break() {
            let help = || self.work(&settings, &shared, output, &mut Visitor::default(), None);
            thread::scope(|scope| {
                loop {
                    // If the system refuses a thread, the others do its work.
                    let _ = thread::Builder::new().spawn_scoped(scope, help);
                    lead.threads += 1;
                    if self.work(&settings, &shared, output, visitor, Some(&mut lead)).is_continue()
                    {
                        break;
                    }
                }
            });
        }
        let Shared { claim, halt, .. } = shared.into_inner().expect("a panic ends the search");
        halt.map_or(Ok(claim), Err)
    }

    /// Visits blocks until the search is over or halted. The caller's own thread is the `lead`. It
    /// alone reports progress, and it breaks off when the search can feed one more thread.
    fn work(
        &self,
        settings: &[Setting<'_>; 2],
        state: &Mutex<Shared<'_, '_>>,
        output: Option<&dyn Output>,
        visitor: &mut Visitor,
        mut lead: Option<&mut Lead>,
    ) -> ControlFlow<()> {
        let _alarm = HaltOnPanic(state);
        let (mut visit, mut finished) = (Visit::NONE, None);
        while let Some(mut shared) = lock(state) {
            let pause = lead.as_ref().is_some_and(|lead| self.wants_help(lead, shared.ends));
            let next = with_vectors!(self.cpu, _simd => {
                self.exchange(&mut shared, &mut visit, finished.take(), pause)
            });
            let (reached, is_over) = (shared.ends.total(|end| end.reached), shared.ends.is_over());
            shared.halt = next.as_ref().err().copied();
            drop(shared);
            let (end, mut job) = match next {
                Ok(Some(job)) => job,
                Ok(None) if pause => return ControlFlow::Break(()),
                Ok(None) if !is_over => {
                    thread::yield_now();
                    continue;
                }
                _ => break,
            };
            if let Some(lead) = lead.as_mut().filter(|lead| reached >= lead.next_report) {
                lead.next_report = reached + CELLS_PER_REPORT;
                if let Err(stopped) = self.report(reached) {
                    lock(state).map(|mut shared| shared.halt.replace(stopped.into()));
                    break;
                }
            }

            // The visit is long enough to hide the wait for this memory.
            if let Some((row, column)) = job.next {
                self.costs.prefetch((row * STEP, column * STEP));
            }
            if let Some((output, (place, _))) = output.zip(job.retired.as_ref()) {
                output.prefetch(*place);
            }
            let interior = visitor.visit(&settings[end], &mut visit, job.interior.take());
            if let Some((place, retired)) = job.retired.take() {
                if let Some(output) = output {
                    output.write(place, Some(&retired));
                }
                visitor.recycle(retired);
            }
            finished = Some(((end, job), interior));
        }
        ControlFlow::Continue(())
    }

    fn wants_help(&self, lead: &Lead, ends: &Ends) -> bool {
        ends.total(|end| end.work) > WORK_FOR_THREADS
            && lead.threads < (ends.total(Schedule::queued) / QUEUED_PER_THREAD).min(MOST_THREADS)
            && lead.threads < self.control.thread_count()
    }

    fn report(&self, reached: u64) -> Result<(), Stopped> {
        let (rows, columns) = self.costs.size();
        let cells = rows as u64 * columns as u64;
        // The count takes in each edge twice.
        let done = reached / (SIDE * SIDE) as u64 * (STEP * STEP) as u64;
        self.control.report(done.min(cells), self.query.goals.is_empty().then_some(cells))
    }

    /// Hands in the job that a thread has `finished`, and takes its next unless it must `pause`.
    #[inline(always)]
    fn exchange(
        &self,
        Shared { ends, claim, halt }: &mut Shared<'_, '_>,
        visit: &mut Visit,
        finished: Option<((usize, Job), Interior)>,
        pause: bool,
    ) -> Result<Option<(usize, Job)>, Halt> {
        if let Some(halt) = *halt {
            return Err(halt);
        }
        if let Some((job, interior)) = finished {
            ends.finish(job, visit, interior, claim)?;
        }
        let (rows, columns) = ends.size;
        if self.budget.is_some_and(|budget| budget.is_spent(ends, rows as f64 * columns as f64)) {
            return Err(Halt::OverBudget);
        }
        Ok(if pause { None } else { ends.take(visit, claim)? })
    }
}

/// What only the caller's own thread keeps.
struct Lead {
    threads: usize,
    next_report: u64,
}

/// Halts the search if its thread panics, so that no other waits for that thread's job.
struct HaltOnPanic<'a, 'b, 'm>(&'a Mutex<Shared<'b, 'm>>);

impl Drop for HaltOnPanic<'_, '_, '_> {
    fn drop(&mut self) {
        if thread::panicking()
            && let Some(mut shared) = lock(self.0)
        {
            shared.halt = Some(Halt::OverBudget);
        }
    }
}

/// A block search that is over. Its distances are exact on every best route to a goal.
pub(crate) struct Explored<'a> {
    setting: Setting<'a>,
    memory: Memory,
    _claim: Claim<'a>,
}

impl Explored<'_> {
    /// The distance of each goal.
    pub(crate) fn totals(&self) -> &[f64] {
        &self.memory.ends.schedules[0].totals
    }

    /// The distance of a cell, which is worked out again from the edges of its home.
    pub(crate) fn distance(&mut self, spot: Spot) -> f64 {
        let (Memory { ends, visitor, starts: [starts, _], recent }, place) =
            (&mut self.memory, home(spot));
        let known = recent.iter().rposition(|recent| recent.0 == place).unwrap_or_else(|| {
            // A cell's neighbours lie in at most four blocks.
            if recent.len() == 8
                && let (_, Some(oldest)) = recent.remove(0)
            {
                visitor.recycle(oldest);
            }
            let (setting, mut visit) = (Setting { starts, ..self.setting }, Visit::NONE);
            let recalled = ends.schedules[0].recall(place, &mut visit);
            recent.push((place, recalled.map(|kept| visitor.visit(&setting, &mut visit, kept))));
            recent.len() - 1
        });
        recent[known].1.as_ref().map_or(f64::INFINITY, |interior| interior.distance(spot))
    }

    /// Gives back the memory, for the next search.
    pub(crate) fn release(self) -> Memory {
        self.memory
    }
}

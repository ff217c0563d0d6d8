//! What every long search shares: a thread count, a memory limit, progress and cancellation.

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::memory::{Account, Ceiling, Limit};
use super::stopped::Stopped;

type Observer<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// The resources that a search may use, and who hears of its progress.
///
/// ```
/// use std::ops::ControlFlow;
/// use leastway::{Control, Progress};
///
/// let give_up_early = |progress: Progress| match progress.done {
///     ..1_000_000 => ControlFlow::Continue(()),
///     _ => ControlFlow::Break(()),
/// };
/// let control = Control::new().threads(1).memory_limit(64 << 20).observer(&give_up_early);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Control<'a> {
    threads: Option<NonZero<usize>>,
    memory_limit: Limit,
    memory_observer: Option<fn(u64)>,
    observer: Option<Observer<'a>>,
}

/// How far a search has come, in its own unit of work: cells, burrows or droid moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Work finished. It starts again from 0 when another engine or stage takes over.
    pub done: u64,
    /// All the work, where that is known.
    pub total: Option<u64>,
}

impl<'a> Control<'a> {
    /// The memory limit unless another is set: 4 GiB.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 4 << 30;
    /// No search starts more threads than this.
    pub const MAX_THREADS: usize = 256;

    /// All cores where they are faster, the default memory limit, and no observer.
    pub const fn new() -> Self {
        Self {
            threads: None,
            memory_limit: Limit::new(Self::DEFAULT_MEMORY_LIMIT),
            memory_observer: None,
            observer: None,
        }
    }

    /// Uses at most this many threads. 0 means one for each core.
    pub const fn threads(mut self, threads: usize) -> Self {
        self.threads = NonZero::new(threads);
        self
    }

    /// Refuses a search that would need more than this many bytes.
    pub const fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Limit::new(bytes);
        self
    }

    /// Like [`memory_limit`](Self::memory_limit), for a limit that takes time to find, such as a
    /// share of what is free. A search that stays under 16 MiB is allowed that without asking. A
    /// larger one may call `bytes` often, so it should remember its answer.
    pub const fn memory_limit_with(mut self, bytes: fn() -> u64) -> Self {
        self.memory_limit = Limit { ceiling: Ceiling::Asked(bytes), held_by_caller: 0 };
        self
    }

    /// Counts `bytes` more that the caller holds against the memory limit, until another is set.
    pub const fn holding(mut self, bytes: u64) -> Self {
        self.memory_limit.held_by_caller = self.memory_limit.held_by_caller.saturating_add(bytes);
        self
    }

    /// Calls `observer` whenever a search takes more memory, from any of its threads, with all the
    /// bytes that then count against its limit. The greatest of these is the search's peak.
    pub const fn memory_observer(mut self, observer: fn(u64)) -> Self {
        self.memory_observer = Some(observer);
        self
    }

    /// Calls `observer` many times a second during a long search, from any of its threads.
    /// [`ControlFlow::Break`] ends the search with [`Stopped::Cancelled`].
    pub const fn observer(
        mut self,
        observer: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Self {
        self.observer = Some(observer);
        self
    }

    pub(crate) fn report(&self, done: u64, total: Option<u64>) -> Result<(), Stopped> {
        match self.observer.map(|observer| observer(Progress { done, total })) {
            Some(ControlFlow::Break(())) => Err(Stopped::Cancelled),
            _ => Ok(()),
        }
    }

    pub(crate) fn bytes_allowed(&self) -> Limit {
        self.memory_limit
    }

    /// An empty count of memory, for one search.
    pub(crate) fn account(&self) -> Account {
        Account::new(self.memory_limit).observed_by(self.memory_observer)
    }

    /// The most threads that a search may use.
    pub(crate) fn thread_count(&self) -> usize {
        self.threads.map_or_else(cores, NonZero::get).min(Self::MAX_THREADS)
    }
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Control<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("threads", &self.threads)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}

/// The number of cores. Asking the system reads several files, so it is asked once.
fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

//! `--threads` and `--max-memory`, and the [`Control`] that they make.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use bytesize::ByteSize;
use leastway::{Control, Progress};
use sysinfo::{MemoryRefreshKind, System};

use super::progress::Bar;

/// What a search may use.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Resources {
    /// Use at most N threads [default: all cores, where that is faster]
    #[arg(long, value_name = "N", display_order = 30)]
    pub threads: Option<NonZero<usize>>,

    /// Refuse a search that needs more memory, such as 512MiB or 8GiB [default: three quarters of
    /// what is free]
    #[arg(long, value_name = "SIZE", display_order = 30)]
    pub max_memory: Option<ByteSize>,
}

impl Resources {
    /// The memory limit in bytes.
    pub fn memory_limit(&self) -> u64 {
        static DEFAULT: LazyLock<u64> = LazyLock::new(|| {
            free_memory().map_or(Control::DEFAULT_MEMORY_LIMIT, |free| free / 4 * 3)
        });
        self.max_memory.map_or_else(|| *DEFAULT, |size| size.as_u64())
    }

    /// A control with no progress bar.
    pub fn control(&self) -> Control<'static> {
        let threads = self.threads.map_or(0, NonZero::get);
        Control::new().threads(threads).memory_limit(self.memory_limit())
    }

    /// Runs `work` under a control that shows a progress bar if it lasts.
    pub fn watch<T>(&self, label: &str, work: impl FnOnce(Control<'_>) -> T) -> T {
        let Some(bar) = Bar::start(label) else { return work(self.control()) };
        let observer = |progress: Progress| {
            bar.update(progress.done, progress.total);
            ControlFlow::Continue(())
        };
        work(self.control().observer(&observer))
    }
}

/// The memory that the machine, or the container, can still give.
fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    Some(system.available_memory().min(container.unwrap_or(u64::MAX))).filter(|&free| free > 0)
}

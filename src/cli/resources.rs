//! `--threads` and `--max-memory`, and the [`Control`] that they make.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use leastway::{Control, Progress};
use sysinfo::{MemoryRefreshKind, System};

use super::control_groups;
use super::progress::Bar;

// What a search may use. A doc comment here would replace the summary in a command's help.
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
        self.max_memory.map_or_else(default_memory_limit, |size| size.as_u64())
    }

    /// A control that does no work of its own during a search, as one that is timed needs.
    pub fn control(&self) -> Control<'static> {
        self.lazy_control().memory_limit(self.memory_limit())
    }

    /// A control that looks for free memory only if a search grows large.
    pub fn lazy_control(&self) -> Control<'static> {
        let control = Control::new().threads(self.threads.map_or(0, NonZero::get));
        match self.max_memory {
            Some(size) => control.memory_limit(size.as_u64()),
            None => control.memory_limit_with(default_memory_limit),
        }
    }

    /// Runs `work` under a control that shows its progress if it lasts.
    pub fn watch<T>(&self, label: &str, work: impl FnOnce(Control<'_>) -> T) -> T {
        let bar = Bar::start(label);
        let observer = |progress: Progress| {
            bar.update(progress.done, progress.total);
            ControlFlow::Continue(())
        };
        work(self.lazy_control().observer(&observer))
    }
}

/// Refuses the text of an Intcode program whose own cells would pass the limit, before it is parsed.
pub fn admit_program(text: &[u8], limit: ByteSize) -> Result<()> {
    /// A parsed word, and then its cell and mark in the machine.
    const BYTES_PER_WORD: u64 = 8 + 9;
    // Skipping zero bytes keeps a number in UTF-16 together.
    let digits = text.iter().filter(|&&byte| byte != 0).map(u8::is_ascii_digit);
    let count = |(words, was): (u64, bool), is: bool| (words + u64::from(is && !was), is);
    let (words, _) = digits.fold((0, false), count);
    let needed = ByteSize(words * BYTES_PER_WORD);
    ensure!(
        needed <= limit,
        "its {words} numbers need {needed} of memory, and the limit is {limit}\n \
         = help: --max-memory raises the limit"
    );
    Ok(())
}

fn default_memory_limit() -> u64 {
    /// A puzzle's own input is solved however little is free, as under a lazy control.
    const LEAST: u64 = 16 << 20;
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let free = free_on_machine().into_iter().chain(control_groups::free_memory()).min();
        free.map_or(Control::DEFAULT_MEMORY_LIMIT, |free| (free / 4 * 3).max(LEAST))
    });
    *LIMIT
}

fn free_on_machine() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // What macOS calls available includes the pages that other programs are using.
    let total = system.total_memory();
    (total > 0).then(|| total.saturating_sub(system.used_memory()))
}

//! A progress bar that appears only on a terminal, and only once a job has lasted a second.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const QUIET_TIME: Duration = Duration::from_secs(1);
const WITH_TOTAL: &str = "{msg} [{wide_bar}] {percent}%, {eta} left";
const WITHOUT_TOTAL: &str = "{msg} {spinner} {human_pos} searched in {elapsed}";

/// The progress of one job. Dropping it clears the bar.
#[derive(Debug)]
pub struct Bar<'a> {
    label: &'a str,
    started: Instant,
    shown: OnceLock<ProgressBar>,
}

impl<'a> Bar<'a> {
    /// Starts the clock, or gives `None` if standard error is not a terminal.
    pub fn start(label: &'a str) -> Option<Self> {
        let start = || Self { label, started: Instant::now(), shown: OnceLock::new() };
        io::stderr().is_terminal().then(start)
    }

    /// Shows how far the job has come. Any thread may call this.
    pub fn update(&self, done: u64, total: Option<u64>) {
        let elapsed = self.started.elapsed();
        if elapsed < QUIET_TIME {
            return;
        }
        let bar = self.shown.get_or_init(|| {
            ProgressBar::no_length()
                .with_style(style(WITHOUT_TOTAL))
                .with_message(self.label.to_owned())
                .with_elapsed(elapsed)
                .with_finish(ProgressFinish::AndClear)
        });
        if bar.length() != total {
            // A new stage: the pace of the last one says nothing about it.
            bar.set_style(style(if total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL }));
            bar.update(|state| state.set_pos(done));
            total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
            bar.reset_eta();
        }
        bar.set_position(done);
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.shown.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

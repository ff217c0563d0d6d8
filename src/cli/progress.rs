//! The progress of a long job: a bar on a terminal, and otherwise one note of the time left.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::console;

/// Nothing is shown for this long.
const QUIET_TIME: Duration = Duration::from_secs(1);
/// A stage is watched for this long before its pace is trusted.
const PACING_TIME: Duration = Duration::from_secs(2);
/// A job is worth a note if it has this long to go, or has taken this long with no end in sight.
const LONG_TIME: Duration = Duration::from_secs(30);
const WITH_TOTAL: &str = "{msg} [{wide_bar}] {percent}%, {eta} left";
const WITHOUT_TOTAL: &str = "{msg} {spinner} {human_pos} searched in {elapsed}";

/// The one note about a job that has no bar.
#[derive(Debug)]
pub struct Estimate<'a> {
    label: &'a str,
    started: Instant,
    state: Mutex<State>,
}

#[derive(Debug)]
enum State {
    Unseen,
    /// The first report of the stage that the job is in.
    Stage {
        at: Duration,
        done: u64,
        total: Option<u64>,
    },
    Given,
}

impl<'a> Estimate<'a> {
    /// Starts the clock.
    pub fn start(label: &'a str) -> Self {
        Self { label, started: Instant::now(), state: Mutex::new(State::Unseen) }
    }

    /// The note, if it is now due. Any thread may call this.
    pub fn update(&self, done: u64, total: Option<u64>) -> Option<String> {
        let now = self.started.elapsed();
        let mut state = self.state.try_lock().ok()?;
        let (spent, gained) = match *state {
            State::Given => return None,
            State::Stage { at, done: first, total: same } if same == total && first <= done => {
                (now.saturating_sub(at), done - first)
            }
            _ => {
                *state = State::Stage { at: now, done, total };
                return None;
            }
        };
        let note = match total {
            Some(total) if spent >= PACING_TIME && gained > 0 => {
                let left = spent.as_secs_f64() * total.saturating_sub(done) as f64 / gained as f64;
                let left =
                    Duration::try_from_secs_f64(left).ok().filter(|&left| left > LONG_TIME)?;
                format!("about {} left", HumanDuration(left))
            }
            None if now >= LONG_TIME => format!(
                "{} searched in {}, and the time left is not known",
                HumanCount(done),
                HumanDuration(now)
            ),
            _ => return None,
        };
        *state = State::Given;
        Some(format!("{}: {note}", self.label))
    }
}

/// The progress of one job. Dropping it clears the bar.
#[derive(Debug)]
pub struct Bar<'a> {
    estimate: Estimate<'a>,
    is_terminal: OnceLock<bool>,
    shown: OnceLock<ProgressBar>,
}

impl<'a> Bar<'a> {
    /// Starts the clock.
    pub fn start(label: &'a str) -> Self {
        Self {
            estimate: Estimate::start(label),
            is_terminal: OnceLock::new(),
            shown: OnceLock::new(),
        }
    }

    /// Shows how far the job has come. Any thread may call this.
    pub fn update(&self, done: u64, total: Option<u64>) {
        self.update_in(None, done, total);
    }

    /// The same for a `stage` with a name, such as "reading".
    pub fn update_in(&self, stage: Option<&str>, done: u64, total: Option<u64>) {
        let elapsed = self.estimate.started.elapsed();
        if elapsed < QUIET_TIME {
            return;
        }
        if !self.is_terminal.get_or_init(|| io::stderr().is_terminal()) {
            return self.estimate.update(done, total).map_or((), console::note);
        }
        let bar = self.shown.get_or_init(|| {
            ProgressBar::no_length()
                .with_style(style(WITHOUT_TOTAL))
                .with_elapsed(elapsed)
                .with_finish(ProgressFinish::AndClear)
        });
        let label = self.estimate.label;
        let message = stage.map_or_else(|| label.to_owned(), |stage| format!("{label}: {stage}"));
        if bar.length() != total || bar.message() != message {
            // A new stage: the pace of the last one says nothing about it.
            bar.set_style(style(if total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL }));
            bar.update(|state| state.set_pos(done));
            total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
            bar.reset_eta();
            bar.set_message(message);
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

//! Errors, warnings and notes on standard error. None of these panics if it is closed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anstyle::{AnsiColor, Style};
use leastway::Warning;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Prints `warning: message`, and keeps it for the next line of JSON. Jobs run side by side, so a
/// warning about one of their inputs goes through `Job::warn`.
pub fn warn(message: impl Display) {
    say("warning", AnsiColor::Yellow, &message);
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_string());
}

/// The warnings since the last call.
pub fn take_warnings() -> Vec<String> {
    std::mem::take(&mut WARNINGS.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Prints a parser's warnings about the input called `name`.
pub fn skipped(name: &str, warnings: &[Warning]) {
    for warning in warnings {
        warn(format_args!("{name}: {warning}"));
    }
}

/// Prints `note: message`.
pub fn note(message: impl Display) {
    say("note", AnsiColor::Cyan, message);
}

/// Reports an error, and gives the exit status for it. A closed pipe is no failure: the reader
/// has all that it wanted. Nor does it undo an earlier one. A [`clap::Error`] is wrong usage.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    if is_closed_pipe(error) {
        return ExitCode::from(u8::from(HAS_FAILED.load(Relaxed)));
    }
    HAS_FAILED.store(true, Relaxed);
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        return ExitCode::from(2);
    }
    say("error", AnsiColor::Red, format_args!("{error:#}"));
    ExitCode::FAILURE
}

/// An error that ends the program with the status for wrong usage.
pub fn usage(message: impl Display) -> anyhow::Error {
    let message = format!("{message}\n\nFor more information, try '--help'.\n");
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).into()
}

/// A path as text that is safe to show on a terminal.
pub fn display_name(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// The text with its control characters escaped.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        if c.is_control() { safe.extend(c.escape_debug()) } else { safe.push(c) }
    }
    safe
}

/// Whether the error is only that the reader of our output has gone.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn say(label: &str, colour: AnsiColor, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // One write, so that lines from several threads do not mix.
    let text = format!("{style}{label}:{style:#} {message}\n");
    let _ = anstream::stderr().write_all(text.as_bytes());
}

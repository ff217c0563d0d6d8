//! What changes on a terminal: usage instead of waiting, colour, and a progress bar.

#![cfg(all(feature = "cli", unix))]

mod binary;

use std::io::Read;
use std::time::{Duration, Instant};

use binary::{BINARY, Scratch};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

/// What the binary writes to a terminal, until it ends or has written `enough`.
fn on_terminal(args: &str, enough: &str) -> String {
    let scratch = Scratch::new();
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(args.split_whitespace());
    command.cwd(scratch.path(""));
    command.env_clear();
    command.env("TERM", "xterm");
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);

    let (mut reader, mut buffer) = (terminal.master.try_clone_reader().unwrap(), [0; 4096]);
    let mut shown = String::new();
    while !shown.contains(enough)
        && let Ok(count @ 1..) = reader.read(&mut buffer)
    {
        shown += &String::from_utf8_lossy(&buffer[..count]);
    }
    let _ = child.kill();
    child.wait().unwrap();
    shown
}

#[test]
fn a_solver_with_no_file_prints_its_usage() {
    assert!(on_terminal("", "Examples:").contains("Commands:"));
    assert!(on_terminal("oxygen", "Examples:").contains("--strategy"));
}

#[test]
fn results_are_in_colour() {
    assert!(on_terminal("grid", "part 2").contains("\x1b[1m 14\x1b[0m"));
}

#[test]
fn a_long_run_shows_the_time_left_after_a_second() {
    let started = Instant::now();
    let shown = on_terminal("chiton grid --tiles 100000 --engine sweep --threads 1", " left");
    assert!(shown.contains("grid [") && shown.contains(" left"), "{shown:?}");
    assert!(started.elapsed() >= Duration::from_secs(1));
}

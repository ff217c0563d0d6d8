//! What changes on a terminal: usage instead of waiting, colour, and a progress bar.

use std::time::{Duration, Instant};

use crate::harness::Scratch;
use crate::terminal::Terminal;

#[test]
fn a_solver_with_no_file_prints_its_usage() {
    for (args, words) in [("", "leastway demo"), ("oxygen", "--strategy")] {
        assert_eq!(Terminal::start(&Scratch::new(), args).expect("", words).status(), 2);
    }
}

#[test]
fn results_are_in_colour() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::start(&scratch, "grid");
    let digit = terminal.expect("", "part 2").screen().cell(1, 11).unwrap();
    assert!(digit.contents() == "1" && digit.bold());
}

#[test]
fn a_long_run_shows_the_time_left_after_a_second() {
    let (scratch, started) = (Scratch::new(), Instant::now());
    let args = "chiton grid --tiles 100000 --engine sweep --threads 1";
    Terminal::start(&scratch, args).expect("", "grid [").expect("", " left");
    assert!(started.elapsed() >= Duration::from_secs(1));
}

//! A damaged first or last line is refused or read rightly, and never dropped.

use std::fmt::Debug;

use fastrand::Rng;
use leastway::ParseError;
use leastway::amphipod::{Burrow, MoveList};
use leastway::chiton::Grid;
use leastway::intcode::Program;

use crate::amphipod::EXAMPLE;

const IN_A_RUN: &[&str] = &["l", "O", "?", "\u{fffd}", "é", "*"];
const IN_A_CELL: &[&str] =
    &["#N/A", "#DIV/0!", "inf", "NaN", "n/a", "x", "?", "none", "oops", "1.5", "-", "4l"];
const CUTS: &[&str] = &["...", "…", " [truncated]", " (and so on)", "... and more", " <snip>"];
const REMARKS: &[&str] = &[" // the top row", " <- start here", " # edge", " is the last one"];
const LABELS: &[&str] = &["input: ", "Input:", "my row is ", "> ", "$ echo "];

/// The cells as a line, with one kind of damage.
fn damage(rng: &mut Rng, cells: &[String], gap: &str) -> String {
    let mut cells = cells.to_vec();
    let at = rng.usize(..cells.len());
    let (kind, mut pick) = (rng.u8(..4), |texts: &[&'static str]| *rng.choice(texts).unwrap());
    match kind {
        0 => {
            cells[at] = pick(if gap.is_empty() { IN_A_RUN } else { IN_A_CELL }).into();
            cells.join(gap)
        }
        1 => cells[..=at].join(gap) + pick(CUTS),
        2 => cells.join(gap) + pick(REMARKS),
        _ => pick(LABELS).to_owned() + &cells.join(gap),
    }
}

/// `make` gives rows of cells, and what goes between the cells.
fn check<T: Debug + PartialEq>(
    parse: fn(String) -> Result<T, ParseError>,
    make: fn(&mut Rng) -> (Vec<Vec<String>>, &'static str),
) {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let (rows, gap) = make(&mut rng);
        let mut lines: Vec<_> = rows.iter().map(|row| row.join(gap)).collect();
        let clean = parse(lines.join("\n")).unwrap();
        let edge = if rng.bool() { 0 } else { rows.len() - 1 };
        lines[edge] = damage(&mut rng, &rows[edge], gap);
        let title = if rng.bool() { "Day 15\n" } else { "" };
        let read = parse(title.to_owned() + &lines.join("\n"));
        assert!(read.ok().is_none_or(|read| read == clean), "seed {seed}: {lines:?}");
    }
}

fn table(rng: &mut Rng, columns: usize, cell: fn(&mut Rng) -> String) -> Vec<Vec<String>> {
    (0..rng.usize(2..5)).map(|_| (0..columns).map(|_| cell(rng)).collect()).collect()
}

#[test]
fn grids() {
    check(Grid::parse, |rng| {
        let columns = rng.choice([3, 4, 5, 10, 30]).unwrap();
        let rows = table(rng, columns, |rng| rng.u8(1..=9).to_string());
        (rows, rng.choice(["", "", ",", ", ", ";", " ", "\t"]).unwrap())
    });
}

#[test]
fn programs() {
    check(Program::parse, |rng| {
        let columns = rng.usize(3..9);
        let word = |rng: &mut Rng| rng.choice([0, 4, 7, 104, 1105, -12, 2055]).unwrap().to_string();
        (table(rng, columns, word), rng.choice([",", ", "]).unwrap())
    });
}

#[test]
fn burrows() {
    check(Burrow::parse, |rng| {
        let rows = EXAMPLE.lines().skip(rng.usize(..2));
        (rows.map(|row| row.chars().map(String::from).collect()).collect(), "")
    });
}

#[test]
fn move_lists() {
    check(
        // Here `#` starts a comment wherever it stands, so it is no damage.
        |text| {
            MoveList::parse(text.replace("#N", "N").replace("#D", "D"))
                .map(|list| list.moves().to_vec())
        },
        |rng| {
            let columns = rng.usize(3..6);
            let step = |rng: &mut Rng| rng.choice(["C-3", "B-C", "10-D", "a0"]).unwrap().into();
            (table(rng, columns, step), rng.choice([" ", ","]).unwrap())
        },
    );
}

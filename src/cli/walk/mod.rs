//! A route as text: marked on its map where that fits a screen, and as directions where not.

pub mod legs;

use std::collections::HashMap;

use leastway::chiton::Cell;
use leastway::{Direction, Route};

/// The most characters across a printed map, and the most rows.
pub const MAX_MAP: u64 = 200;
/// The width at which directions wrap.
const LINE_WIDTH: usize = 80;

/// A route, and the map that it crosses.
#[derive(Clone, Copy, Debug)]
pub struct Walk<'a> {
    pub rows: u64,
    pub columns: u64,
    pub start: (u64, u64),
    pub route: &'a Route,
}

impl Walk<'_> {
    /// Each cell on the way, first to last.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.route.cells(Cell::new(self.start.0, self.start.1))
    }

    /// The first cell and the last.
    pub fn ends(&self) -> [Cell; 2] {
        [self.cells().next(), self.cells().last()].map(Option::unwrap_or_default)
    }

    /// The text of `--path`. `draw` appends a cell that is `cell_width` characters wide, and is
    /// told whether the route is on it.
    pub fn text(&self, cell_width: u64, draw: impl Fn(&mut String, (u64, u64), Mark)) -> String {
        if !fits(self.rows, self.columns, cell_width) {
            let (steps, [start, _]) = (self.route.steps(), self.ends());
            return heading(steps.len() as u128, start) + &wrapped(runs(steps));
        }
        let marks = self.route.steps().iter().copied().map(Mark::Leaves).chain([Mark::End]);
        let route: HashMap<_, _> = self.cells().zip(marks).collect();
        let mut text = String::new();
        for row in 0..self.rows {
            for column in 0..self.columns {
                let mark = route.get(&Cell::new(row, column));
                draw(&mut text, (row, column), mark.copied().unwrap_or(Mark::Off));
            }
            text.push('\n');
        }
        text
    }
}

/// Whether a map is small enough to print, with cells that are `cell_width` characters wide.
pub fn fits(rows: u64, columns: u64, cell_width: u64) -> bool {
    rows <= MAX_MAP && columns <= MAX_MAP / cell_width
}

fn heading(steps: u128, start: Cell) -> String {
    format!("{steps} steps from {start}:\n")
}

/// Runs of steps, such as `D2 R6 D1`.
fn runs(steps: &[Direction]) -> impl Iterator<Item = String> {
    steps.chunk_by(|a, b| a == b).map(|run| format!("{}{}", run[0], run.len()))
}

/// Words between spaces, in whole lines that fit a terminal.
pub fn wrapped(words: impl Iterator<Item = String>) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for word in words {
        if text.len() - line_start + word.len() > LINE_WIDTH {
            text.pop();
            text.push('\n');
            line_start = text.len();
        }
        text += &word;
        text.push(' ');
    }
    if text.pop().is_some() {
        text.push('\n');
    }
    text
}

/// What a route does on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Off,
    Leaves(Direction),
    End,
}

//! A route as text: marked on its map where that fits a screen, and as directions where not.

use std::collections::HashMap;
use std::fmt::Write;

use leastway::{Direction, Route};

/// The most characters across a printed map, and the most rows.
const MAX_MAP: u64 = 200;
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
    /// Each cell on the way, first to last, with the step that leaves it.
    pub fn cells(&self) -> impl Iterator<Item = ((u64, u64), Option<Direction>)> {
        let steps = self.route.steps().iter().copied().map(Some).chain([None]);
        steps.scan(self.start, |next, step| {
            let here = *next;
            let (down, across) = step.map_or((0, 0), Direction::offset);
            *next = (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(across));
            Some((here, step))
        })
    }

    /// The text of `--path`. `draw` appends a cell that is `cell_width` characters wide, and is
    /// told whether the route is on it.
    pub fn text(&self, cell_width: u64, draw: impl Fn(&mut String, (u64, u64), Mark)) -> String {
        if self.rows > MAX_MAP || self.columns > MAX_MAP / cell_width {
            return self.directions();
        }
        let route: HashMap<_, _> = self.cells().collect();
        let mut text = String::new();
        for row in 0..self.rows {
            for cell in (0..self.columns).map(|column| (row, column)) {
                let mark = route.get(&cell).map(|step| step.map_or(Mark::End, Mark::Leaves));
                draw(&mut text, cell, mark.unwrap_or(Mark::Off));
            }
            text.push('\n');
        }
        text
    }

    /// Runs of steps, such as `D2 R6 D1`.
    fn directions(&self) -> String {
        let (steps, (row, column)) = (self.route.steps(), self.start);
        let mut text = format!("{} steps from {row},{column}:", steps.len());
        let mut used = LINE_WIDTH;
        for run in steps.chunk_by(|a, b| a == b) {
            let width = run.len().ilog10() as usize + 2;
            let fits = used + 1 + width <= LINE_WIDTH;
            used = if fits { used + 1 + width } else { width };
            let _ =
                write!(text, "{}{}{}", if fits { ' ' } else { '\n' }, run[0].letter(), run.len());
        }
        text + "\n"
    }
}

/// What a route does on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Off,
    Leaves(Direction),
    End,
}

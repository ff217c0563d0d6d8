//! Adds to the library's errors about a raster the options that would help.

use anyhow::anyhow;
use leastway::raster::{Cell, Error, Raster, Reading, Remedy};
use leastway::{ParseError, Puzzle};

use super::args::Query;
use super::ground;
use crate::cli::input::{Input, with_advice};
use crate::cli::solve;

pub(super) fn on_reading(error: &ParseError, input: &Input) -> anyhow::Error {
    let help = match error.remedy() {
        Some(Remedy::MemoryLimit(cause)) => {
            return solve::stopped(cause).context(input.name.clone());
        }
        Some(Remedy::Pixels) => {
            "add --levels if a pixel's grey is its cost, or else --open light or --open dark for \
             the shade that can be crossed"
        }
        Some(Remedy::Names) => {
            "--names rows, columns or both skips a table's names, and --names none says that it \
             is all costs"
        }
        Some(Remedy::Band) => "say which holds the costs, as with --band 1",
        Some(Remedy::CellSize) => "or give a cell's height and width with --cell-size H,W",
        _ => return with_advice(input.explain(error), input.other_command(Puzzle::Raster)),
    };
    let margin = error.line().map_or(0, |line| line.to_string().len());
    anyhow!("{}\n {:margin$} = help: {help}", input.explain(error), "")
}

pub(super) fn on_search(error: Error, map: &Reading<'_>, query: &Query) -> anyhow::Error {
    let raster = &map.raster;
    let help = match error {
        Error::Stopped(cause) => return solve::stopped(cause),
        Error::Zeros { .. } => "add --wall 0 for a wall, or --zero-cost for free ground".into(),
        Error::Outside { .. } => "a cell is its row and then its column, both from 0".into(),
        Error::Overflow { greatest, .. } => format!("add --wall {greatest:e}"),
        Error::OblongDiagonal => "leave out --diagonal".into(),
        Error::NoStart => "--sources marks each start with a number above 0".into(),
        Error::InWall { cell, .. } => {
            let is_start = match &query.from[..] {
                [] => cell == raster.start() && !query.to.contains(&cell),
                starts => starts.contains(&cell),
            };
            let option = if is_start { "--from" } else { "--to" };
            match (nearest_open(raster, cell), &map.place) {
                (Some(open), Some(place)) => {
                    let point = ground::point(open, place);
                    format!("choose an open cell, such as {option} {open} or {option}-xy {point}")
                }
                (Some(open), None) => format!("choose an open cell, such as {option} {open}"),
                (None, _) => "every cell is a wall".into(),
            }
        }
        _ => return error.into(),
    };
    anyhow!("{error}\n  = help: {help}")
}

/// An open cell near `cell`, from the smallest of some growing squares round it that has one.
fn nearest_open(raster: &Raster<'_>, cell: Cell) -> Option<Cell> {
    let (rows, columns) = (raster.rows() as u64, raster.columns() as u64);
    (0..=rows.max(columns).ilog2() + 1).find_map(|power| {
        let span =
            |at: u64, end: u64| at.saturating_sub(1 << power)..end.min(at + (1 << power) + 1);
        let square = span(cell.row, rows)
            .flat_map(|row| span(cell.column, columns).map(move |column| Cell::new(row, column)));
        (square.filter(|&near| raster.cost(near).is_some()))
            .min_by_key(|near| near.row.abs_diff(cell.row) + near.column.abs_diff(cell.column))
    })
}

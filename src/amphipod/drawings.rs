//! Finds the diagrams in a text, among remarks of any kind.
//!
//! A diagram starts at its hallway, and takes what is drawn under that until a row is all wall.
//! So diagrams may stand side by side, and remarks may stand beside them.

use std::ops::Range;

use crate::ParseError;
use crate::text::Line;

/// A row is matched against each diagram on its line, so their number is limited.
const MAX_SIDE_BY_SIDE: usize = 1_000;

/// One diagram.
pub(super) struct Drawing<'a> {
    /// The columns of its hallway.
    columns: Range<usize>,
    /// The wall on the line above its hallway, or else the hallway.
    pub(super) top: Line<'a>,
    /// The hallway, and what is under it.
    pub(super) rows: Vec<Line<'a>>,
}

/// The diagrams so far.
#[derive(Default)]
pub(super) struct Drawings<'a> {
    pub(super) found: Vec<Drawing<'a>>,
    /// The first row that belongs to no diagram.
    pub(super) stray: Option<Line<'a>>,
    /// The indices of those that have no bottom wall yet.
    unfinished: Vec<usize>,
    /// The last wall that ended no diagram.
    wall: Option<Line<'a>>,
}

impl<'a> Drawings<'a> {
    /// Adds what is drawn on the next line, and refuses more than `most` diagrams.
    pub(super) fn read(&mut self, line: Line<'a>, most: usize) -> Result<(), ParseError> {
        for (columns, row) in drawn_words(line) {
            let is_above = |&index: &usize| {
                let above = &self.found[index].columns;
                above.start < columns.end && columns.start < above.end
            };
            let is_wall = row.text.bytes().all(|byte| byte == b'#');
            if let Some(at) = self.unfinished.iter().position(is_above) {
                self.found[self.unfinished[at]].rows.push(row);
                if is_wall {
                    self.unfinished.remove(at);
                }
            } else if is_hallway(row.text) {
                if self.found.len() == most || self.unfinished.len() == MAX_SIDE_BY_SIDE {
                    return Err(ParseError::at(&row, row.text, "there are too many diagrams"));
                }
                let top = self.wall.filter(|wall| wall.number + 1 == row.number).unwrap_or(row);
                self.unfinished.push(self.found.len());
                self.found.push(Drawing { columns, top, rows: vec![row] });
            } else if is_wall {
                self.wall = Some(row);
            } else if row.text.split(['#', '.']).all(|pods| pods.len() <= 2) {
                self.stray.get_or_insert(row);
            }
        }
        Ok(())
    }
}

/// Each word of a line that has a wall in it, as a line of its own, with the columns that it takes.
/// A word with a single `#` is a remark.
fn drawn_words(line: Line<'_>) -> impl Iterator<Item = (Range<usize>, Line<'_>)> {
    let mut column = 0;
    line.whole.split([' ', '\t', '\u{a0}', '`']).filter_map(move |text| {
        let columns = column..column + text.chars().count();
        column = columns.end + 1;
        (text.matches('#').count() > 1).then_some((columns, Line { text, ..line }))
    })
}

/// A hallway is one run of cells, and those outside its doors are empty.
fn is_hallway(word: &str) -> bool {
    let cells = word.trim_matches('#');
    cells.contains('.') && !cells.contains('#')
}

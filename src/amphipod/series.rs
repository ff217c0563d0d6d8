//! Reads a game that is written as a series of diagrams, among remarks of any kind.
//!
//! A diagram starts at its hallway, and takes what is drawn under that until a row is all wall.
//! So diagrams may stand side by side, and remarks may stand beside them.

use std::ops::Range;

use super::{Burrow, MoveList, diagram};
use crate::ParseError;
use crate::text::{Line, Text};

/// A row is matched against each diagram on its line, so their number is limited.
const MAX_SIDE_BY_SIDE: usize = 1_000;

/// The rows of one diagram, and the columns of its hallway.
struct Drawing<'a> {
    columns: Range<usize>,
    rows: Vec<Line<'a>>,
}

impl Burrow {
    /// Reads a series of diagrams, each with the line of its hallway, counted from 1.
    /// [`Attempt::play_to`](super::Attempt::play_to) finds the moves between them.
    ///
    /// The result is `None` if the input has fewer than two diagrams, or has the header of a
    /// [`MoveList`].
    ///
    /// ```
    /// use leastway::amphipod::Burrow;
    ///
    /// let notes = [
    ///     "#.....#     #..A..#",
    ///     "##B#A##  2  ##B#.##",
    ///     "#######     #######",
    /// ];
    /// let series = Burrow::parse_series(notes.join("\n"))?;
    /// assert_eq!(series.map(|series| series.len()), Some(2));
    /// # Ok::<(), leastway::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a diagram is damaged, or its position is not legal.
    pub fn parse_series(input: impl AsRef<[u8]>) -> Result<Option<Vec<(usize, Self)>>, ParseError> {
        let text = Text::decode(input.as_ref())?;
        let mut drawings: Vec<Drawing<'_>> = Vec::new();
        // The drawings that have no bottom wall yet, and the first row that belongs to no drawing.
        let (mut unfinished, mut stray) = (Vec::new(), None);
        for line in text.lines() {
            if line.text.starts_with(MoveList::HEADER) {
                return Ok(None);
            }
            for (columns, row) in drawn_words(line) {
                let is_above = |&index: &usize| {
                    let above: &Range<usize> = &drawings[index].columns;
                    above.start < columns.end && columns.start < above.end
                };
                let is_wall = row.text.bytes().all(|byte| byte == b'#');
                if let Some(at) = unfinished.iter().position(is_above) {
                    drawings[unfinished[at]].rows.push(row);
                    if is_wall {
                        unfinished.remove(at);
                    }
                } else if is_hallway(row.text) {
                    if drawings.len() == MoveList::MAX_MOVES || unfinished.len() == MAX_SIDE_BY_SIDE
                    {
                        return Err(ParseError::at(&row, row.text, "there are too many diagrams"));
                    }
                    unfinished.push(drawings.len());
                    drawings.push(Drawing { columns, rows: vec![row] });
                } else if !is_wall && row.text.split(['#', '.']).all(|pods| pods.len() <= 2) {
                    stray.get_or_insert(row);
                }
            }
        }
        if drawings.len() + usize::from(stray.is_some()) < 2 {
            return Ok(None);
        }
        if let Some(row) = stray {
            return Err(ParseError::at(&row, row.text, "this row has no hallway above it")
                .with_hint("draw each hallway whole, with its walls, as in #...B.......#"));
        }
        let read = |Drawing { rows, .. }: &Drawing<'_>| Ok((rows[0].number, diagram::read(rows)?));
        drawings.iter().map(read).collect::<Result<_, _>>().map(Some)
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

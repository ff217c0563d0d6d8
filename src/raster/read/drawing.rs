//! Reads a maze or a grid that is drawn with one character for each cell.

use super::size::{Room, Size, refused};
use crate::limits::memory;
use crate::raster::{Cell, Raster};
use crate::text::{self, Format, Line, ParseError, Text, Warning};

const FORMAT: Format = Format { what: "drawn map", starts_row, has_comments: false };

const STARTS: [char; 2] = ['S', 'D'];
const GOALS: [char; 2] = ['E', 'O'];

/// The numbers that floor and walls are stored as. A digit is always its own value.
#[derive(Clone, Copy)]
pub(super) struct Legend {
    floor: u8,
    wall: u8,
}

impl Legend {
    /// Walls have a number of their own, since the digit 0 may yet be declared free.
    pub(super) const COSTS: Self = Self { floor: 1, wall: u8::MAX };
    pub(super) const MARKS: Self = Self { floor: 0, wall: 0 };

    fn number(self, cell: char) -> Option<u8> {
        match cell {
            '0'..='9' => Some(cell as u8 - b'0'),
            '#' | '█' => Some(self.wall),
            '.' | ' ' | '\u{a0}' | 'S' | 'D' | 'E' | 'O' => Some(self.floor),
            _ => None,
        }
    }
}

fn is_cell(cell: char) -> bool {
    Legend::COSTS.number(cell).is_some()
}

/// Whether the start of a line is mostly cells, so that a damaged row counts and a title does not.
pub(super) fn is_row(line: &str) -> bool {
    let drawn = || line.chars().take(256).filter(|cell| !cell.is_whitespace());
    let is_ruled = line.starts_with("##") && line.ends_with("##") && !line.contains(' ');
    is_ruled || 4 * drawn().filter(|&cell| !is_cell(cell)).count() < drawn().count()
}

fn starts_row(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    match first.chars().next() {
        Some('0'..='9') => text::starts_with_number(line),
        _ if line.chars().all(is_cell) => true,
        // A comment starts as a row does, but then its marks give way to a space and words.
        _ => first.chars().count() > 2 && is_row(first),
    }
}

pub(super) fn read(
    text: &Text<'_>,
    legend: Legend,
    room: &mut Room<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Raster<'static>, ParseError> {
    let lines = text.data(&FORMAT, warnings)?;
    let margins = Margins::of(&lines);
    let (mut costs, mut columns) = (Vec::new(), None);
    let (mut start, mut goal) = (None, None);
    for (line, row) in lines.iter().zip(0..) {
        let cells = margins.map_or(line.text, |margins| margins.cells(line));
        let found = push_row(line, cells, legend, &mut costs)?;
        room.count::<u8>(found)?;
        let wanted = *columns.get_or_insert(margins.map_or(found, |margins| margins.width));
        if found != wanted {
            let message = format!("this row has {found} cells, and another has {wanted}");
            let hint = match margins {
                Some(_) => "every row must be equally long; draw floor at a row's end as '.'",
                None => "each character is a cell; for a table, put a comma after each number",
            };
            return Err(ParseError::at(line, &cells[cells.len()..], message).with_hint(hint));
        }
        find_end(line, (cells, row), STARTS, "start", &mut start)?;
        find_end(line, (cells, row), GOALS, "goal", &mut goal)?;
    }
    let size = Size::new(lines.len() as u64, columns.unwrap_or(0) as u64)?;
    // Where spaces are floor, a blank line may be a row.
    let may_join = size.rows == size.columns && margins.is_none();
    text::check_spacing(&lines, FORMAT.what, may_join, warnings)?;
    if lines.iter().all(|line| line.text.bytes().all(|cell| cell.is_ascii_digit())) {
        text::check_square(text, &lines, size.rows, size.columns)?;
    }
    let raster = size.raster(costs)?.with_walls(&[legend.wall.into()]).map_err(refused)?;
    let (start, goal) = (start.unwrap_or(raster.start()), goal.unwrap_or(raster.goal()));
    Ok(raster.with_ends(start, goal))
}

/// Where the cells lie in the lines of a drawing whose spaces are floor, in characters.
#[derive(Clone, Copy)]
struct Margins {
    indent: usize,
    width: usize,
}

impl Margins {
    /// `None` if the spaces round the rows are no part of the drawing.
    fn of(lines: &[Line<'_>]) -> Option<Self> {
        let length = |line: &Line<'_>| line.text.chars().count();
        let is_spaced =
            lines.iter().any(|line| memchr::memchr(b' ', line.text.as_bytes()).is_some());
        if !is_spaced && lines.iter().all(|line| length(line) == length(&lines[0])) {
            return None;
        }
        let before = |line: &Line<'_>| line.whole.chars().take_while(|c| c.is_whitespace()).count();
        let indent = lines.iter().map(before).min()?;
        let end = lines.iter().map(|line| before(line) + length(line)).max()?;
        // A short row of digits or dots is damage, whatever spaces follow it.
        let has_walls = lines.iter().any(|line| line.text.contains(['#', '█']));
        let has_floor = lines.iter().any(|line| line.text.contains(['.', '1']));
        (is_spaced || has_walls && !has_floor).then_some(Self { indent, width: end - indent })
    }

    fn cells<'a>(self, line: &Line<'a>) -> &'a str {
        let after =
            |text: &str, count| text.char_indices().nth(count).map_or(text.len(), |at| at.0);
        let cells = &line.whole[after(line.whole, self.indent)..];
        &cells[..after(cells, self.width)]
    }
}

/// Adds the costs of some `cells` of a line, and returns their number.
fn push_row(
    line: &Line<'_>,
    cells: &str,
    legend: Legend,
    costs: &mut Vec<u8>,
) -> Result<usize, ParseError> {
    let before = costs.len();
    memory::reserve(costs, cells.len())?;
    let is_plain =
        |byte: u8| byte.is_ascii_digit() | (byte == b'#') | (byte == b'.') | (byte == b' ');
    if cells.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        // The same as `Legend::number`, in a form that vectorises.
        let mark = |byte: u8| if byte == b'#' { legend.wall } else { legend.floor };
        let plain = |byte: u8| if byte >= b'0' { byte - b'0' } else { mark(byte) };
        costs.extend(cells.bytes().map(plain));
    } else {
        for (at, cell) in cells.char_indices() {
            costs.push(legend.number(cell).ok_or_else(|| {
                let stray = &cells[at..at + cell.len_utf8()];
                let message = format!("expected a cell, found {}", ParseError::quote(stray));
                ParseError::at(line, stray, message).with_hint(
                    "draw walls as '#', floor as '.' or a digit, and the ends as S and E",
                )
            })?);
        }
    }
    Ok(costs.len() - before)
}

/// Notes where one of `letters` marks an end in a row.
fn find_end(
    line: &Line<'_>,
    (cells, row): (&str, u64),
    [one, other]: [char; 2],
    what: &str,
    end: &mut Option<Cell>,
) -> Result<(), ParseError> {
    for at in memchr::memchr2_iter(one as u8, other as u8, cells.as_bytes()) {
        let cell = Cell::new(row, cells[..at].chars().count() as u64);
        if let Some(first) = end.replace(cell) {
            let message = format!("this is a second {what}, after the one at {first}");
            return Err(ParseError::at(line, &cells[at..=at], message)
                .with_hint("draw at most one; several starts or goals can be given as cells"));
        }
    }
    Ok(())
}

//! Reads a table of costs.

use super::size::{Room, Size};
use crate::raster::Raster;
use crate::text::{self, Contents, Format, Line, Names, ParseError, Remedy, Table, Text, Warning};

/// What languages write for a missing number or a boolean, in lower case, with its cost.
const WORDS: [(&str, f64); 5] =
    [("null", WALL), ("none", WALL), ("na", WALL), ("false", WALL), ("true", 1.0)];
const WALL: f64 = f64::NAN;

pub(super) fn read(
    text: &Text<'_>,
    names: Option<Names>,
    room: &mut Room<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Raster<'static>, ParseError> {
    let starts_row = if names.is_some_and(Names::of_rows) { starts_named_row } else { starts_row };
    let costs = Contents {
        format: Format { what: "table of costs", starts_row, has_comments: false },
        is_digits: false,
        value: |line, cell| cost(cell).ok_or_else(|| not_a_number(line, cell)),
    };
    let table = Table::read(text, &costs, names, room.account, warnings)?;
    room.count::<u8>(table.bytes.len() + size_of_val(&table.floats[..]))?;
    let size = Size::new(table.rows() as u64, table.columns as u64)?;
    if table.floats.is_empty() { size.raster(table.bytes) } else { size.raster(table.floats) }
}

fn starts_row(line: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || ",;[]{}\"'".contains(c);
    let mut cells = line.split(is_gap).filter(|cell| !cell.is_empty()).take(2);
    // A title may start with a word such as "true", but then it goes on with words.
    text::starts_with_number(line)
        || cells.next().is_some_and(is_number) && cells.next().is_none_or(is_number)
}

fn starts_named_row(line: &str) -> bool {
    starts_row(line) || text::cells(line).skip(1).take(2).filter(|c| is_number(c)).count() == 2
}

/// Whether a line is more likely a row of a table than of a drawing.
pub(super) fn is_row(line: &str) -> bool {
    let is_one_run = line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'E'));
    line.contains([',', ';', '\t', '[', '"']) && starts_row(line)
        || !is_one_run && line.split_whitespace().take(64).all(is_number)
}

fn is_number(cell: &str) -> bool {
    cost(cell).is_some()
}

fn cost(cell: &str) -> Option<f64> {
    let word = || WORDS.iter().find(|(word, _)| cell.eq_ignore_ascii_case(word)).map(|word| word.1);
    text::number(cell).or_else(word)
}

fn not_a_number(line: &Line<'_>, cell: &str) -> ParseError {
    let error =
        ParseError::at(line, cell, format!("expected a number, found {}", ParseError::quote(cell)));
    match cell {
        "..." | "…" => error
            .with_hint("some cells were left out in printing; save the array with `numpy.save`"),
        _ if cell.starts_with(|c: char| c.is_ascii_digit()) => {
            error.with_hint("write plain numbers, with no units and no marks between thousands")
        }
        _ if cell.starts_with(char::is_alphabetic)
            && text::cells(line.text).next() == Some(cell) =>
        {
            error.with_hint("a table holds only numbers, and no names").with_remedy(Remedy::Names)
        }
        _ => error.with_hint("a table holds only numbers, with nan for a wall"),
    }
}

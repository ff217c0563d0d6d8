//! Reads a table of numbers: a row to a line, or nested lists.

use super::size::{Size, copy_of, no_memory};
use crate::limits::memory;
use crate::raster::Raster;
use crate::text::{self, Format, Line, ParseError, Text, Warning};

const FORMAT: Format = Format { what: "table of costs", starts_row, has_comments: false };

/// What languages write for a missing number or a boolean, in lower case, with its cost.
const WORDS: [(&str, f64); 5] =
    [("null", 0.0), ("none", 0.0), ("na", 0.0), ("false", 0.0), ("true", 1.0)];

fn starts_row(line: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || ",;[]{}\"'".contains(c);
    let mut cells = line.split(is_gap).filter(|cell| !cell.is_empty()).take(2);
    // A title may start with a word such as "true", but then it goes on with words.
    text::starts_with_number(line)
        || cells.next().is_some_and(is_number) && cells.next().is_none_or(is_number)
}

/// Whether a line is more likely a row of a table than of a drawing.
pub(super) fn is_row(line: &str) -> bool {
    let is_one_run = line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'E'));
    line.contains([',', ';', '\t', '[']) && starts_row(line)
        || !is_one_run && line.split_whitespace().take(64).all(is_number)
}

fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

fn number(cell: &str) -> Option<f64> {
    let word = || WORDS.iter().find(|(word, _)| cell.eq_ignore_ascii_case(word));
    cell.parse().ok().or_else(|| word().map(|&(_, cost)| cost))
}

pub(super) fn read(
    text: &Text<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Raster<'static>, ParseError> {
    let lines = text.data(&FORMAT, warnings)?;
    let mut table = Table::default();
    text::for_each_row(&lines, |parts| table.push(parts))?;
    table.marks.check(lines[0].text.contains(';'))?;
    let Table { rows, columns, costs, .. } = table;
    let size = Size::new(rows as u64, columns as u64)?;
    if !text::is_list(&lines) {
        text::check_spacing(&lines, FORMAT.what, rows == columns, warnings)?;
    } else if rows == 1 && lines.iter().any(|line| line.text.contains(['"', '\''])) {
        return Err(ParseError::at(&lines[0], lines[0].text, "this is a list of strings")
            .with_hint("if each is a row, put it on a line of its own, with no quotes"));
    }
    match costs {
        Costs::Bytes(costs) => size.raster(costs),
        Costs::Floats(costs) => size.raster(costs),
    }
}

/// The rows read so far.
#[derive(Default)]
struct Table {
    rows: usize,
    columns: usize,
    costs: Costs,
    /// The row in hand.
    row: Vec<f64>,
    marks: Marks,
}

impl Table {
    /// Adds a row, which in a list may be parts of several lines.
    fn push(&mut self, parts: &[Line<'_>]) -> Result<(), ParseError> {
        self.row.clear();
        for line in parts {
            memory::reserve(&mut self.row, line.text.len() / 2 + 1).map_err(no_memory)?;
            let before = self.row.len();
            if !push_whole_numbers(line.text.as_bytes(), &mut self.row) {
                self.row.truncate(before);
                self.push_cells(line)?;
            }
        }
        let (line, found) = (&parts[parts.len() - 1], self.row.len());
        if self.rows == 0 {
            self.columns = found;
            self.refuse_numbered_columns(line)?;
        } else if found != self.columns {
            let extra = text::cells(line).flatten().nth(self.columns).filter(|_| parts.len() == 1);
            let message =
                format!("this row has {found} numbers, but the first has {}", self.columns);
            return Err(ParseError::at(
                line,
                extra.unwrap_or(&line.text[line.text.len()..]),
                message,
            )
            .with_hint("every row must be as long as the first; write 0 for a wall"));
        }
        self.rows += 1;
        self.costs.extend(&self.row)
    }

    fn push_cells(&mut self, line: &Line<'_>) -> Result<(), ParseError> {
        if let Some(tabs) = line.text.matches("\t\t").next() {
            return Err(ParseError::at(line, tabs, "expected a number, found an empty cell")
                .with_hint("put one tab between each two numbers; write 0 for a wall"));
        }
        for cell in text::cells(line) {
            let cell = cell.map_err(|error| {
                error.with_hint("write 0 for a wall, and save no names of rows or columns")
            })?;
            let cost = number(cell).or_else(|| number(&cell.replacen(',', ".", 1)));
            self.row.push(cost.ok_or_else(|| not_a_number(line, cell))?);
            self.marks.note(line, cell);
        }
        Ok(())
    }

    /// Unless it is told not to, pandas writes 0, 1, 2 and so on above the columns.
    fn refuse_numbered_columns(&self, line: &Line<'_>) -> Result<(), ParseError> {
        let counts = self.row.iter().zip(0_u32..).all(|(&cell, number)| cell == f64::from(number));
        if counts && self.columns > 2 && line.text == line.whole.trim() && !line.text.contains('.')
        {
            return Err(ParseError::at(line, line.text, "this row seems to number the columns")
                .with_hint("delete it, or if it does hold costs, write its first as 0.0"));
        }
        Ok(())
    }
}

/// Reads a line that has only short whole numbers, with the same one byte between each two. That is
/// seven times faster than the general way.
fn push_whole_numbers(line: &[u8], row: &mut Vec<f64>) -> bool {
    let Some(&gap @ (b',' | b';' | b' ' | b'\t')) = line.iter().find(|byte| !byte.is_ascii_digit())
    else {
        return false;
    };
    let (mut value, mut digits) = (0_u32, 0);
    for &byte in line {
        if byte.is_ascii_digit() && digits < 9 {
            (value, digits) = (value * 10 + u32::from(byte - b'0'), digits + 1);
        } else if byte == gap && digits > 0 {
            row.push(value.into());
            (value, digits) = (0, 0);
        } else {
            return false;
        }
    }
    row.push(value.into());
    digits > 0
}

fn not_a_number(line: &Line<'_>, cell: &str) -> ParseError {
    let hint = match cell {
        "..." | "…" => "some cells were left out in printing; save the array with `numpy.save`",
        _ if cell.starts_with(|c: char| c.is_ascii_digit()) => {
            "write plain numbers, with no units and no marks between thousands"
        }
        _ => "a table holds only numbers; write 0 for a wall",
    };
    ParseError::at(line, cell, format!("expected a number, found {}", ParseError::quote(cell)))
        .with_hint(hint)
}

/// Bytes for as long as every cost fits one, so that a table of them takes an eighth of the memory.
enum Costs {
    Bytes(Vec<u8>),
    Floats(Vec<f64>),
}

impl Default for Costs {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Costs {
    fn extend(&mut self, row: &[f64]) -> Result<(), ParseError> {
        match self {
            Self::Bytes(costs) if row.iter().all(|&cost| f64::from(cost as u8) == cost) => {
                memory::reserve(costs, row.len()).map_err(no_memory)?;
                costs.extend(row.iter().map(|&cost| cost as u8));
            }
            Self::Bytes(costs) => {
                *self = Self::Floats(copy_of(costs.iter().map(|&cost| cost.into()))?);
                self.extend(row)?;
            }
            Self::Floats(costs) => {
                memory::reserve(costs, row.len()).map_err(no_memory)?;
                costs.extend_from_slice(row);
            }
        }
        Ok(())
    }
}

/// What the points and commas inside a table's numbers show of their meaning. `1,234` is a fraction
/// only if another comma, as in `1,5`, cannot be marking thousands. The same holds of `1.234`
/// where semicolons or decimal commas suggest a language that marks thousands with points.
#[derive(Default)]
struct Marks {
    point: Mark,
    comma: Mark,
}

#[derive(Default)]
struct Mark {
    is_decimal: bool,
    /// The error for the first number in which it might mark thousands.
    doubt: Option<ParseError>,
}

impl Marks {
    fn note(&mut self, line: &Line<'_>, cell: &str) {
        let Some(at) = cell.bytes().position(|byte| byte == b'.' || byte == b',') else { return };
        let mark = if cell.as_bytes()[at] == b'.' { &mut self.point } else { &mut self.comma };
        let is_group = cell.len() == at + 4 && cell[at + 1..].bytes().all(|b| b.is_ascii_digit());
        let whole = cell[..at].trim_start_matches('-');
        if !is_group || !(1..=3).contains(&whole.len()) || whole.starts_with('0') {
            mark.is_decimal = true;
        } else if mark.doubt.is_none() {
            let message = format!("{} may be a fraction or thousands", ParseError::quote(cell));
            let hint = "write thousands with no mark, or give one fraction a fourth decimal";
            mark.doubt = Some(ParseError::at(line, cell, message).with_hint(hint));
        }
    }

    fn check(&mut self, has_semicolons: bool) -> Result<(), ParseError> {
        let Self { point, comma } = self;
        let doubt = match (point.is_decimal, comma.is_decimal) {
            (true, true) => point.doubt.take().or(comma.doubt.take()),
            (false, true) => point.doubt.take(),
            (true, false) => comma.doubt.take(),
            (false, false) => comma.doubt.take().or(point.doubt.take().filter(|_| has_semicolons)),
        };
        doubt.map_or(Ok(()), Err)
    }
}

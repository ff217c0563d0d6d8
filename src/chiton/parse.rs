//! Reads a grid: clean bytes at the speed of a copy, and anything else line by line.

use super::grid::{Grid, MAX_RISK, PADDING};
use crate::limits::memory::{self, Account};
use crate::text::{self, Contents, Format, Line, ParseError, Remedy, Table, Text, Warning};

const RISKS: Contents = Contents {
    format: Format {
        what: "grid of digits",
        starts_row: text::starts_with_number,
        has_comments: false,
    },
    is_digits: true,
    value: |line, cell| risk(cell).ok_or_else(|| not_a_risk(line, cell)),
};

impl Grid {
    /// Reads rows of digits from 1 to 9, tidy or not.
    ///
    /// # Errors
    ///
    /// A ragged row, a character that is not a risk, two grids, or input that is not a grid.
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        Self::parse_with_warnings(input).map(|(grid, _)| grid)
    }

    /// Like [`parse`](Self::parse), and also names the lines that were skipped.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_warnings(
        input: impl AsRef<[u8]>,
    ) -> Result<(Self, Vec<Warning>), ParseError> {
        let mut warnings = Vec::new();
        let grid = match clean(input.as_ref()) {
            Some(grid) => grid,
            None => untidy(input.as_ref(), &mut warnings)?,
        };
        Ok((grid, warnings))
    }
}

/// Equal rows of digits, all ended by LF or all by CRLF, except perhaps the last.
fn clean(bytes: &[u8]) -> Option<Grid> {
    let bytes = bytes.trim_ascii_end();
    let columns = bytes.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(bytes.len());
    let line_end: &[u8] = if bytes.get(columns) == Some(&b'\r') { b"\r\n" } else { b"\n" };
    let stride = columns + line_end.len();
    if columns == 0 || bytes.len() % stride != columns {
        return None;
    }

    let mut risks = memory::with_capacity(bytes.len().div_ceil(stride) * columns + PADDING).ok()?;
    for line in bytes.chunks(stride) {
        let (digits, end) = line.split_at(columns);
        let highest = digits.iter().fold(0, |highest, digit| digit.wrapping_sub(b'1').max(highest));
        if highest > 8 || end.iter().zip(line_end).any(|(found, wanted)| found != wanted) {
            return None;
        }
        risks.extend(digits.iter().map(|digit| digit - b'0'));
    }
    Some(Grid::new(columns, risks))
}

fn untidy(bytes: &[u8], warnings: &mut Vec<Warning>) -> Result<Grid, ParseError> {
    let text = Text::decode(bytes)?;
    let mut table = Table::read(&text, &RISKS, None, &Account::new(u64::MAX), warnings)?;
    memory::reserve(&mut table.bytes, PADDING)?;
    Ok(Grid::new(table.columns, table.bytes))
}

/// One digit, perhaps as a spreadsheet or NumPy writes a whole number: `4.0`, `4,0` or `4.0e+00`.
fn risk(cell: &str) -> Option<f64> {
    if let &[digit @ b'1'..=b'9'] = cell.as_bytes() {
        return Some((digit - b'0').into());
    }
    let value = text::number(cell).filter(|_| cell.contains(['.', ',', 'e', 'E']))?;
    (1..=MAX_RISK).map(f64::from).find(|&risk| risk == value)
}

/// Points at a character that is in no number, or else at the number.
fn not_a_risk(line: &Line<'_>, cell: &str) -> ParseError {
    let is_stray = |c: char| !c.is_ascii_digit() && !c.is_whitespace() && !",;\"'".contains(c);
    let no_number =
        text::cells(line.text).find(|cell| !text::number(cell).is_some_and(f64::is_finite));
    let stray = no_number.and_then(|cell| cell.matches(is_stray).next());
    let zero = cell.matches('0').next().filter(|_| text::cells(line.text).count() == 1);
    let found = stray.or(zero).unwrap_or(cell);
    let message = format!("expected a risk from 1 to 9, found {}", ParseError::quote(found));
    let error = ParseError::at(line, found, message);
    match stray {
        Some(_) => error.with_hint("a grid holds only the digits 1 to 9; copy the input again"),
        None => error.with_hint("a grid holds only the digits 1 to 9").with_remedy(Remedy::Raster),
    }
}

//! Reads a grid: clean bytes at the speed of a copy, and anything else line by line.

use super::grid::{Grid, MAX_RISK, PADDING};
use crate::limits::memory;
use crate::text::{self, Format, Line, ParseError, Text, Warning};

const FORMAT: Format =
    Format { what: "grid of digits", starts_row: text::starts_with_number, has_comments: false };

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
    let lines = text.data(&FORMAT, warnings)?;
    let (mut rows, mut is_flattened) = (Rows::default(), false);
    let read = text::for_each_row(&lines, |row| {
        if is_flattened {
            return Err(ParseError::second_input(&row[0], FORMAT.what, "or make them one list"));
        }
        is_flattened = rows.risks.is_empty() && holds_every_row(row, &lines);
        if !is_flattened {
            return rows.push(row);
        }
        row.iter().try_for_each(|line| {
            text::cells(line).try_for_each(|cell| rows.push(&[Line { text: cell?, ..*line }]))
        })
    });
    // Where a block does not fit those above it, the blank line is the cause to name.
    let is_one = match &read {
        Ok(()) => rows.risks.len() == rows.columns.saturating_mul(rows.columns),
        Err(error) => text::block_starts(&lines).all(|line| Some(line.number) != error.line()),
    };
    text::check_spacing(&lines, FORMAT.what, is_one, warnings)?;
    read.map(|()| Grid::new(rows.columns, rows.risks))
}

/// Whether each cell is a whole row, as in `182 731` on a lone line, or in `["182", "731"]`.
fn holds_every_row(row: &[Line<'_>], lines: &[Line<'_>]) -> bool {
    let is_marked = match text::is_list(lines) {
        true => row[0].text.starts_with(['"', '\'']),
        false => lines.len() == 1 && !row[0].text.contains([',', ';', '"']),
    };
    let mut cells = row.iter().flat_map(text::cells).flatten();
    is_marked && cells.next().is_some_and(|cell| risk(cell).is_none()) && cells.next().is_some()
}

/// One digit, perhaps as a spreadsheet or NumPy writes a whole number: `4.0`, `4,0` or `4.0e+00`.
fn risk(cell: &str) -> Option<u8> {
    if let &[digit] = cell.as_bytes()
        && is_risk(digit)
    {
        return Some(digit - b'0');
    }
    let value = number(cell).filter(|_| cell.contains(['.', ',', 'e', 'E']))?;
    (1..=MAX_RISK).find(|&risk| f64::from(risk) == value)
}

fn is_risk(digit: u8) -> bool {
    digit.wrapping_sub(b'1') < MAX_RISK
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

/// The rows read so far.
#[derive(Default)]
struct Rows {
    columns: usize,
    risks: Vec<u8>,
}

impl Rows {
    /// Adds a row: either one run of digits, or single digits set apart.
    fn push(&mut self, row: &[Line<'_>]) -> Result<(), ParseError> {
        let start = self.risks.len();
        let length: usize = row.iter().map(|line| line.text.len()).sum();
        memory::reserve(&mut self.risks, length + PADDING)
            .map_err(|error| ParseError::new(error.to_string()))?;
        let is_padding = |c: char| c.is_whitespace() || ",;\"'".contains(c);
        let run = row[0].text.trim_end_matches(is_padding).trim_start_matches(['"', '\'']);
        let plain = run.as_bytes().split_last().filter(|_| row.len() == 1);
        if run.bytes().fold(plain.is_some(), |all, byte| all & is_risk(byte)) {
            self.risks.extend(run.bytes().map(|digit| digit - b'0'));
        } else if let Some((&last, (pairs, []))) =
            plain.map(|(last, rest)| (last, rest.as_chunks()))
            && let Some(&[_, gap @ (b',' | b';' | b' ' | b'\t')]) = pairs.first()
            && pairs.iter().fold(is_risk(last), |all, &[a, b]| all & is_risk(a) & (b == gap))
        {
            // This is most large tables, and it is many times faster than splitting their cells.
            self.risks.extend(pairs.iter().map(|[digit, _]| digit - b'0').chain([last - b'0']));
        } else {
            for line in row {
                for cell in text::cells(line) {
                    let cell = cell?;
                    self.risks.push(risk(cell).ok_or_else(|| not_a_risk(line, cell))?);
                }
            }
        }

        let (found, last) = (self.risks.len() - start, &row[row.len() - 1]);
        if start == 0 {
            self.columns = found;
        }
        if found == self.columns && found > 0 {
            return Ok(());
        }
        let extra = last.text.match_indices(|c| matches!(c, '1'..='9')).nth(self.columns);
        let place = &last.text[extra.map_or(last.text.len(), |(at, _)| at)..];
        let message = format!("this row has {found} digits, but the first has {}", self.columns);
        Err(ParseError::at(last, place, message)
            .with_hint("every row must be as long as the first; copy the whole input again"))
    }
}

/// Points at a character that is in no number, or else at the number.
fn not_a_risk(line: &Line<'_>, cell: &str) -> ParseError {
    let is_stray = |c: char| !c.is_ascii_digit() && !c.is_whitespace() && !",;\"'".contains(c);
    let no_number = text::cells(line).flatten().find(|cell| number(cell).is_none());
    let (found, hint) = match no_number.and_then(|cell| cell.matches(is_stray).next()) {
        Some(stray) => (stray, "a grid holds only the digits 1 to 9; copy the input again"),
        None => (
            cell.matches('0').next().filter(|_| text::cells(line).count() == 1).unwrap_or(cell),
            "a grid holds only the digits 1 to 9; `leastway raster` takes other costs, and walls",
        ),
    };
    let message = format!("expected a risk from 1 to 9, found {}", ParseError::quote(found));
    ParseError::at(line, found, message).with_hint(hint)
}

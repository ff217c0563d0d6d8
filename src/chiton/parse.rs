//! Reads a grid: clean bytes at the speed of a copy, and anything else line by line.

use super::grid::{Grid, PADDING};
use crate::memory;
use crate::text::{Line, ParseError, Text, Warning};

const WHAT: &str = "grid of digits";
const MOST_DIGITS_IN_A_TITLE: usize = 16;

impl Grid {
    /// Reads rows of digits from 1 to 9, tidy or not.
    ///
    /// # Errors
    ///
    /// A ragged row, a character that is not a risk, or input that is not a grid.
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
    let mut lines = text.data(WHAT, could_be_row, warnings)?;
    if !warnings.is_empty() {
        // With the width known, look again for a row among the lines that seemed to be titles.
        let width = digits(lines[0].text);
        warnings.clear();
        lines =
            text.data(WHAT, |line| could_be_row(line) || matches_width(line, width), warnings)?;
    }
    let mut rows = Rows::default();
    match &lines[..] {
        [line] if is_flattened(line.text) => {
            line.text.split_whitespace().try_for_each(|row| rows.push(line, row))?;
        }
        _ => lines.iter().try_for_each(|line| rows.push(line, line.text))?,
    }
    Ok(Grid::new(rows.columns, rows.risks))
}

/// What may stand between digits, as spreadsheets write them.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

fn digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// Whether a line may be a row, perhaps a damaged one, and not a title such as "2021 day 15".
fn could_be_row(line: &str) -> bool {
    let (found, length) = (digits(line), length(line));
    let is_comment = line.starts_with("//") || line.starts_with("# ");
    let is_date = line.matches(['-', '/', '.']).count() == 2;
    let is_title =
        found <= MOST_DIGITS_IN_A_TITLE && (is_date || words(line, 2) > 0) || words(line, 3) > 2;
    found > 0 && 2 * found >= length && !is_comment && !is_title
}

/// Whether a line has a row of this `width` in it, or is as long as one and is not prose.
fn matches_width(line: &str, width: usize) -> bool {
    let is_row = |word: &str| !word.contains('0') && digits(word) == width;
    let is_as_long = length(line) == width && digits(line) > 0 && words(line, 3) == 0;
    width > 2 && (is_as_long || line.split(is_separator).any(is_row))
}

fn length(line: &str) -> usize {
    line.chars().filter(|&c| !is_separator(c)).count()
}

/// The number of words that have at least `letters` characters and no digit.
fn words(line: &str, letters: usize) -> usize {
    line.split(is_separator)
        .filter(|word| digits(word) == 0 && word.chars().count() >= letters)
        .count()
}

/// Whether a lone line holds several rows with white space between them.
fn is_flattened(line: &str) -> bool {
    !line.contains([',', ';', '"'])
        && line.split_whitespace().next().is_some_and(|row| row.len() > 1)
}

/// The rows read so far.
#[derive(Default)]
struct Rows {
    columns: usize,
    risks: Vec<u8>,
}

impl Rows {
    /// Adds `row`, a part of `line`: either one run of digits, or single digits set apart.
    fn push(&mut self, line: &Line<'_>, row: &str) -> Result<(), ParseError> {
        let start = self.risks.len();
        memory::reserve(&mut self.risks, row.len() + PADDING)
            .map_err(|error| ParseError::new(error.to_string()))?;
        let row = row.trim_end_matches(is_separator).trim_start_matches('"');
        if row.bytes().fold(true, |all, byte| all & matches!(byte, b'1'..=b'9')) {
            self.risks.extend(row.bytes().map(|digit| digit - b'0'));
        } else {
            self.push_apart(line, row)?;
        }

        let found = self.risks.len() - start;
        if start == 0 {
            self.columns = found;
        } else if found != self.columns {
            let extra = row.match_indices(|c: char| c.is_ascii_digit()).nth(self.columns);
            let place = &row[extra.map_or(row.len(), |(at, _)| at)..];
            let message =
                format!("this row has {found} digits, but the first has {}", self.columns);
            return Err(ParseError::at(line, place, message)
                .with_hint("every row must be as long as the first; copy the whole input again"));
        }
        Ok(())
    }

    fn push_apart(&mut self, line: &Line<'_>, row: &str) -> Result<(), ParseError> {
        if let Some(stray) = row.matches(|c| !matches!(c, '1'..='9') && !is_separator(c)).next() {
            let message =
                format!("expected a risk from 1 to 9, found {}", ParseError::quote(stray));
            return Err(ParseError::at(line, stray, message)
                .with_hint("a grid holds only the digits 1 to 9; copy the input again"));
        }
        let (mut cell_is_empty, bytes) = (true, row.as_bytes());
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'1'..=b'9' if bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => {
                    let number = row[at..].split(is_separator).next().unwrap_or_default();
                    let message =
                        format!("expected one digit, found {}", ParseError::quote(number));
                    return Err(ParseError::at(line, number, message)
                        .with_hint("set all of a row's digits apart, or none of them"));
                }
                b'1'..=b'9' => {
                    self.risks.push(byte - b'0');
                    cell_is_empty = false;
                }
                b',' | b';' if cell_is_empty => {
                    return Err(ParseError::at(
                        line,
                        &row[at..=at],
                        "expected a risk from 1 to 9, found an empty cell",
                    )
                    .with_hint("put one digit between each two separators"));
                }
                b',' | b';' => cell_is_empty = true,
                _ => {}
            }
        }
        Ok(())
    }
}

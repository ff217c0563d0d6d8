//! The one reader of a table of numbers: a row to a line, or nested lists.

use super::doubt::{self, Marks, Names};
use super::error::{ParseError, Warning};
use super::line::Line;
use super::row::{self, cells};
use super::{Format, Text};
use crate::limits::memory::{self, Account, Claim};

/// What one kind of table holds.
pub(crate) struct Contents {
    pub(crate) format: Format,
    /// Whether every cell is a digit from 1 to 9. Then they may run together, and neither an empty
    /// margin nor a mark inside a number can mean anything else.
    pub(crate) is_digits: bool,
    /// The value of a cell that is not empty, or why it has none.
    pub(crate) value: fn(&Line<'_>, &str) -> Result<f64, ParseError>,
}

/// Rows of equal length.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) columns: usize,
    /// The cells if every one fits a byte, and otherwise nothing.
    pub(crate) bytes: Vec<u8>,
    /// The cells if one does not.
    pub(crate) floats: Vec<f64>,
}

impl Table {
    /// Reads a table. Unless `names` says which it has, one that seems to have any is refused.
    pub(crate) fn read(
        text: &Text<'_>,
        contents: &Contents,
        names: Option<Names>,
        account: &Account,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, ParseError> {
        let (what, is_digits) = (contents.format.what, contents.is_digits);
        let mut lines = text.data(&contents.format, warnings)?;
        let _listed = account.claim(size_of_val(&lines[..]) as u64)?;
        let is_list = row::is_list(&lines);
        if !is_list {
            doubt::check_edges(text, &mut lines, names, is_digits, warnings)?;
        }
        let mut rows = Rows {
            contents,
            skipped: usize::from(!is_list && names.is_some_and(Names::of_rows)),
            table: Self::default(),
            held: account.claim(0)?,
            first: None,
            row: Vec::new(),
            marks: Marks::default(),
        };
        let mut is_flattened = false;
        let read = row::for_each_row(&lines, |row| {
            if is_flattened {
                return Err(ParseError::second_input(&row[0], what, "or make them one list"));
            }
            is_flattened = is_digits && rows.first.is_none() && rows.is_every_row(row, &lines);
            if !is_flattened {
                return rows.push(row);
            }
            row.iter().try_for_each(|line| {
                cells(line.text).try_for_each(|text| rows.push(&[Line { text, ..*line }]))
            })
        });

        let Rows { table, marks, .. } = rows;
        // Where a block does not fit those above it, the blank line is the cause to name.
        let is_one = match &read {
            Ok(()) => table.rows() == table.columns,
            Err(error) => row::block_starts(&lines).all(|line| Some(line.number) != error.line()),
        };
        if is_digits || !is_list {
            row::check_spacing(&lines, what, is_one, warnings)?;
        }
        read?;
        if is_digits {
            doubt::check_square(text, &lines, table.rows(), table.columns)?;
        } else if !is_list {
            marks.check(&lines[0])?;
            if names.is_none() && table.columns == 3 {
                doubt::check_points(&lines[0], table.rows(), |at| table.get(at))?;
            }
        } else if table.rows() == 1 && lines.iter().any(|line| line.text.contains(row::QUOTES)) {
            return Err(ParseError::at(&lines[0], lines[0].text, "this is a list of strings")
                .with_hint("if each is a row, put it on a line of its own, with no quotes"));
        }
        Ok(table)
    }

    pub(crate) fn rows(&self) -> usize {
        self.len() / self.columns
    }

    fn len(&self) -> usize {
        self.bytes.len() + self.floats.len()
    }

    fn get(&self, at: usize) -> f64 {
        self.bytes.get(at).map_or_else(|| self.floats[at], |&byte| byte.into())
    }
}

/// A table that is being read.
struct Rows<'a> {
    contents: &'a Contents,
    /// The cells at the start of each row that are names.
    skipped: usize,
    table: Table,
    held: Claim<'a>,
    /// The last line of the first row.
    first: Option<Line<'a>>,
    /// The row in hand.
    row: Vec<f64>,
    marks: Marks,
}

impl<'a> Rows<'a> {
    /// Whether each cell is a whole row, as in `182 731` on a lone line, or in `["182", "731"]`.
    fn is_every_row(&self, row: &[Line<'_>], lines: &[Line<'_>]) -> bool {
        let is_marked = match row::is_list(lines) {
            true => row[0].text.starts_with(row::QUOTES),
            false => lines.len() == 1 && !row[0].text.contains([',', ';', '"']),
        };
        let mut cells = row.iter().flat_map(|line| cells(line.text));
        let is_run = |cell| (self.contents.value)(&row[0], cell).is_err();
        is_marked && cells.next().is_some_and(is_run) && cells.next().is_some()
    }

    /// Adds a row, which in a list may be parts of several lines.
    fn push(&mut self, parts: &[Line<'a>]) -> Result<(), ParseError> {
        let (before, last) = (self.table.len(), parts[parts.len() - 1]);
        if !(self.contents.is_digits && parts.len() == 1 && self.push_digits(last.text)?) {
            self.row.clear();
            parts.iter().try_for_each(|line| self.read_cells(line))?;
            self.keep_row()?;
        }
        let found = self.table.len() - before;
        if self.first.is_none() {
            (self.first, self.table.columns) = (Some(last), found);
        }
        let (first, wanted) = (self.first.unwrap_or(last), self.table.columns);
        if found == wanted && found > 0 {
            return Ok(());
        }

        let shorter = if found > wanted { &first } else { &last };
        if let Some(end) = row::empty_end(shorter) {
            return Err(doubt::empty_cell(shorter, end));
        }
        let (unit, extra) = match self.contents.is_digits {
            true => ("digits", last.text.matches(|c| matches!(c, '1'..='9')).nth(wanted)),
            false => ("numbers", cells(last.text).nth(self.skipped + wanted)),
        };
        let message = format!("this row has {found} {unit}, but the first has {wanted}");
        Err(ParseError::at(&last, extra.unwrap_or(&last.text[last.text.len()..]), message)
            .with_hint("every row must be as long as the first; copy the whole input again"))
    }

    /// Adds a row that is one run of digits, or digits with the same one byte between each two.
    /// That is most large grids, and it is many times faster than splitting their cells.
    fn push_digits(&mut self, text: &str) -> Result<bool, ParseError> {
        let is_digit = |byte: u8| byte.wrapping_sub(b'1') < 9;
        let run = text.trim_end_matches(row::is_padding).trim_start_matches(row::QUOTES).as_bytes();
        let Some((&last, others)) = run.split_last() else { return Ok(false) };
        let bytes = &mut self.table.bytes;
        memory::reserve(bytes, run.len())?;
        if run.iter().fold(true, |all, &byte| all & is_digit(byte)) {
            bytes.extend(run.iter().map(|digit| digit - b'0'));
        } else if let (pairs @ &[[_, gap @ (b',' | b';' | b' ' | b'\t')], ..], []) =
            others.as_chunks()
            && pairs.iter().fold(is_digit(last), |all, &[a, b]| all & is_digit(a) & (b == gap))
        {
            bytes.extend(pairs.iter().map(|[digit, _]| digit - b'0').chain([last - b'0']));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn read_cells(&mut self, line: &Line<'_>) -> Result<(), ParseError> {
        let before = self.row.len();
        let most = line.text.len() / 2 + 1;
        self.hold(self.table.bytes.len(), self.table.floats.len() + most)?;
        memory::reserve(&mut self.row, most)?;
        if !self.contents.is_digits && push_whole_numbers(line.text.as_bytes(), &mut self.row) {
            self.row.drain(..self.skipped);
            self.marks.has_whole = true;
            return Ok(());
        }
        self.row.truncate(before);
        for cell in cells(line.text).skip(self.skipped) {
            if cell.is_empty() {
                return Err(doubt::empty_cell(line, cell));
            }
            self.row.push((self.contents.value)(line, cell)?);
            self.marks.note(line, cell);
        }
        Ok(())
    }

    /// Cells stay bytes for as long as they can, which takes an eighth of the memory.
    fn keep_row(&mut self) -> Result<(), ParseError> {
        let is_byte = |&cell: &f64| f64::from(cell as u8) == cell;
        if self.table.floats.is_empty() && self.row.iter().all(is_byte) {
            memory::reserve(&mut self.table.bytes, self.row.len())?;
            self.table.bytes.extend(self.row.iter().map(|&cell| cell as u8));
            return Ok(());
        }
        self.hold(self.table.bytes.len(), self.table.len() + self.row.len())?;
        let Table { bytes, floats, .. } = &mut self.table;
        memory::reserve(floats, bytes.len() + self.row.len())?;
        floats.extend(std::mem::take(bytes).into_iter().map(f64::from));
        floats.extend_from_slice(&self.row);
        Ok(())
    }

    fn hold(&mut self, bytes: usize, floats: usize) -> Result<(), ParseError> {
        Ok(self.held.resize(bytes as u64 + 8 * floats as u64)?)
    }
}

/// Reads a line that has only short whole numbers, with the same one byte between each two. That is
/// several times faster than the general way.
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

/// The number in a cell, whose decimal mark is a point or a comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse()).ok()
}

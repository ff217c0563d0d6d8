//! Refuses the tables that could be read in two ways: with names, gaps, marks between thousands,
//! coordinates or a lost row.

use super::Text;
use super::error::{ParseError, Remedy, Warning};
use super::line::{self, Line};
use super::remark::{is_empty_row, is_heading};
use super::row::{QUOTES, cells, empty_end, is_list, separator};

/// So many numbers in order are taken to count rows or columns. Two could well be chance.
const LEAST_COUNTED: usize = 3;
/// The same for a listing of points.
const LEAST_POINTS: usize = 6;

/// Which names a table has beside its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Names {
    /// Every number is data.
    None,
    /// The first cell of each row is a name.
    Rows,
    /// The first row names the columns.
    Columns,
    /// Rows and columns have names, as pandas and R write them unless they are told not to.
    Both,
}

impl Names {
    pub(crate) fn of_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }
}

/// Looks for names and empty cells above and to the left of a table that has a row to a line, and
/// takes off a row of names that was declared.
pub(super) fn check_edges<'a>(
    text: &'a Text<'_>,
    lines: &mut Vec<Line<'a>>,
    names: Option<Names>,
    is_digits: bool,
    warnings: &mut Vec<Warning>,
) -> Result<(), ParseError> {
    // A lone comma is no remark, since it may be part of a program.
    let is_empty_row = |text| text == "," || is_empty_row(text);
    while lines.len() > 1 && is_empty_row(lines[lines.len() - 1].text) {
        lines.pop();
    }
    let first = lines[0];
    let before = text.lines().take_while(|line| line.number < first.number);
    let mut above = before.filter(|line| !is_empty_row(line.text)).last();
    let width = |line: &Line<'_>| cells(line.text).count();
    match names {
        None if seems_heading(lines) => return Err(seem_names(&first, first.text, "columns")),
        None if seem_named(lines, above.filter(|_| !is_digits)) => {
            return Err(seem_names(&first, first_cell(&first), "rows"));
        }
        Some(names @ (Names::Columns | Names::Both)) if lines.len() > 1 => {
            // Names that are words have been skipped already. R leaves out the corner.
            let wanted = width(&lines[1]);
            let fits =
                |found| (wanted.saturating_sub(names.of_rows().into())..=wanted).contains(&found);
            let has_words = cells(first.text).all(|cell| cell.starts_with(char::is_alphabetic));
            let is_skipped = above.is_some_and(|line| {
                let is_alike = separator(line.text) == separator(first.text) && fits(width(&line));
                is_heading(line.text, first.text) || is_alike && !has_words
            });
            if wanted > 1 && fits(width(&first)) && (seems_heading(lines) || !is_skipped) {
                warnings.push(Warning::skipped(&first));
                above = Some(lines.remove(0));
            }
        }
        _ => {}
    }

    // Between tabs, an empty cell at the edge looks like indentation or a blank line.
    let has_tabs =
        lines.iter().any(|line| line.text.contains('\t') && separator(line.text) == Some('\t'));
    let indent = |line: &Line<'_>| line.around(line.text).0.matches('\t').count();
    let margin = if is_digits { indent(&lines[0]) } else { 0 };
    if let Some(line) = lines.iter().find(|line| has_tabs && indent(line) != margin) {
        return Err(empty_cell(line, &line.whole[..0]));
    }
    if is_digits {
        return Ok(());
    }
    let inside = above.map_or(0, |line| line.number)..lines[lines.len() - 1].number;
    let columns = width(&lines[0]);
    let is_row = |line: &Line<'_>| {
        !line.text.is_empty() || has_tabs && line.whole.matches('\t').count() + 1 >= columns.max(2)
    };
    let mut all = line::split_all(&text.0).take(inside.end).skip(inside.start);
    match all.find(|line| is_empty_row(line.text) && is_row(line)) {
        Some(line) => Err(empty_cell(&line, &line.whole[..0])
            .with_hint("delete this empty row, or write nan in each of its cells for a wall")),
        None => Ok(()),
    }
}

fn first_cell<'a>(line: &Line<'a>) -> &'a str {
    cells(line.text).next().unwrap_or(line.text)
}

/// Whether a cell is set apart as text. Quotes round a decimal comma only keep it in its cell.
fn is_quoted(line: &Line<'_>, cell: &str) -> bool {
    line.around(cell).0.ends_with(QUOTES) && !cell.contains(',')
}

/// Whether a line starts with an empty cell, as one does that names columns beside names of rows.
fn has_corner(line: &Line<'_>) -> bool {
    first_cell(line).is_empty()
        || line.whole.starts_with('\t') && separator(line.text) == Some('\t')
}

/// Whether the first row counts from 0, as pandas writes it, or has words after an empty corner, or
/// is quoted above plain numbers.
fn seems_heading(lines: &[Line<'_>]) -> bool {
    let [first, .., last] = lines else { return false };
    let names = || cells(first.text).skip_while(|cell| cell.is_empty());
    let counts = names().zip(0_usize..).all(|(cell, number)| cell.parse() == Ok(number));
    counts && names().count() >= LEAST_COUNTED
        || has_corner(first) && names().all(|cell| cell.starts_with(char::is_alphabetic))
        || names().all(|cell| is_quoted(first, cell))
            && names().count() > 1
            && cells(last.text).skip(1).any(|cell| !last.around(cell).0.ends_with(QUOTES))
}

/// Whether the first column counts from 0, or from 1 under a heading, or is alone in its quotes, or
/// has an empty corner above it.
fn seem_named(lines: &[Line<'_>], above: Option<Line<'_>>) -> bool {
    let counts_from = |start: usize| {
        let is_next = |(line, number)| first_cell(line).parse() == Ok(number);
        lines.len() >= LEAST_COUNTED && lines.iter().zip(start..).all(is_next)
    };
    let has_name = |line: &Line<'_>| {
        let mut cells = cells(line.text).map(|cell| line.around(cell).0.ends_with(QUOTES));
        let is_closed = line.around(first_cell(line)).1.starts_with(QUOTES);
        is_quoted(line, first_cell(line)) && is_closed && cells.any(|is_quoted| !is_quoted)
    };
    cells(lines[0].text).nth(1).is_some()
        && (counts_from(0)
            || above.is_some_and(|line| {
                has_corner(&line) && line.text.contains('\t') || counts_from(1)
            })
            || lines.iter().all(has_name))
}

fn seem_names(line: &Line<'_>, part: &str, what: &str) -> ParseError {
    ParseError::at(line, part, format!("this seems to name or number the {what}"))
        .with_remedy(Remedy::Names)
        .with_hint(
            "save only unquoted numbers, as with header=False, index=False in pandas, or \
             col.names=FALSE, row.names=FALSE in R",
        )
}

pub(super) fn empty_cell(line: &Line<'_>, place: &str) -> ParseError {
    ParseError::at(line, place, "expected a number, found an empty cell").with_hint(
        "fill every cell, in a raster with nan for a wall, and save no margin and no names",
    )
}

/// Refuses a grid that would be square if a line that was skipped had been one of its rows, or if
/// the empty cells that end its rows had been a column.
pub(crate) fn check_square(
    text: &Text<'_>,
    lines: &[Line<'_>],
    rows: usize,
    columns: usize,
) -> Result<(), ParseError> {
    let (first, last) = (&lines[0], &lines[lines.len() - 1]);
    if let Some(end) = empty_end(first).filter(|_| rows == columns + 1 && !is_list(lines)) {
        return Err(empty_cell(first, end));
    } else if rows + 1 != columns {
        return Ok(());
    }
    let may_be_row = |line: &Line<'_>| {
        let is_fence = line.text.starts_with("```") || line.text.contains("\"\"\"");
        !is_fence && !is_heading(line.text, first.text)
    };
    let skipped = || text.lines().filter(may_be_row);
    let above = skipped().take_while(|line| line.number < first.number).last();
    let Some(line) = above.or_else(|| skipped().find(|line| line.number > last.number)) else {
        return Ok(());
    };
    let message = format!("this may be a lost row: without it, {rows} rows are {columns} long");
    Err(ParseError::at(&line, line.text, message)
        .with_hint("copy the whole input again, or delete this line if the grid is not square"))
}

/// Refuses three columns whose first two go through a map's cells in order, row by row or column
/// by column.
pub(super) fn check_points(
    first: &Line<'_>,
    rows: usize,
    cell: impl Fn(usize) -> f64,
) -> Result<(), ParseError> {
    let is_sorted = |slow: usize| {
        let step = |row: usize, column| cell(3 * row + column) - cell(3 * (row - 1) + column);
        let along =
            || (1..rows).filter(|&row| step(row, slow) == 0.0).map(|row| step(row, 1 - slow));
        let across = || (1..rows).map(|row| step(row, slow)).filter(|&step| step != 0.0);
        (along().all(|step| step > 0.0) || along().all(|step| step < 0.0))
            && (across().all(|step| step > 0.0) || across().all(|step| step < 0.0))
            && (1..=along().count()).contains(&across().count())
    };
    if rows < LEAST_POINTS || !is_sorted(0) && !is_sorted(1) {
        return Ok(());
    }
    Err(ParseError::at(first, first.text, "this seems to list points by their coordinates, as XYZ")
        .with_remedy(Remedy::Names)
        .with_hint("save one line of costs for each row of the map"))
}

/// What the points and commas inside a table's numbers show of their meaning. `1,234` is a fraction
/// only if another comma, as in `1,5`, cannot be marking thousands. The same holds of `1.234`
/// beside semicolons or decimal commas, and beside `850` unless commas set the cells apart.
#[derive(Default)]
pub(super) struct Marks {
    point: Mark,
    comma: Mark,
    /// Whether a number has no mark, which a writer of three decimals would have given it.
    pub(super) has_whole: bool,
}

#[derive(Default)]
struct Mark {
    is_decimal: bool,
    /// The error for the first number in which it might mark thousands.
    doubt: Option<ParseError>,
}

impl Marks {
    pub(super) fn note(&mut self, line: &Line<'_>, cell: &str) {
        let Some(at) = cell.bytes().position(|byte| byte == b'.' || byte == b',') else {
            self.has_whole |= cell.ends_with(|c: char| c.is_ascii_digit());
            return;
        };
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

    pub(super) fn check(self, row: &Line<'_>) -> Result<(), ParseError> {
        let Self { point, comma, has_whole } = self;
        let may_group =
            separator(row.text).map_or(has_whole, |c| c == ';' || c != ',' && has_whole);
        let doubt = match (point.is_decimal, comma.is_decimal) {
            (true, true) => point.doubt.or(comma.doubt),
            (false, true) => point.doubt,
            (true, false) => comma.doubt,
            (false, false) => comma.doubt.or(point.doubt.filter(|_| may_group)),
        };
        doubt.map_or(Ok(()), Err)
    }
}

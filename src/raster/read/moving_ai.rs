//! Reads the maps of the Moving AI pathfinding benchmarks, and their scenarios.

use super::size::{Room, Size, broken};
use crate::raster::{Cell, Raster, Rules};
use crate::text::{Line, ParseError, Text, Warning};

/// Published lengths have as few as six significant digits.
const PUBLISHED_PRECISION: f64 = 1e-5;

/// One problem from a Moving AI `.scen` file.
///
/// ```
/// use leastway::raster::{Raster, Scenario, Search};
///
/// let map = Raster::parse("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n")?;
/// for problem in Scenario::parse_all("version 1\n0 a.map 3 2 0 0 2 1 2.41421\n", &map)? {
///     let solution = Search::new(&map).from([problem.start]).to([problem.goal]).solve()?;
///     assert!(solution.totals[0].is_some_and(|total| problem.matches(total)));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// Where the route starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The published length of a best route.
    pub length: f64,
    /// What the last digit of that length is worth, if it has decimals.
    last_digit: f64,
}

impl Scenario {
    /// Reads each problem of a file that is for `map`.
    ///
    /// # Errors
    ///
    /// A damaged line, or one for a map of another size or another name than the first line's, or
    /// one with an end outside the map.
    pub fn parse_all(input: impl AsRef<[u8]>, map: &Raster<'_>) -> Result<Vec<Self>, ParseError> {
        let (text, mut problems) = (Text::decode(input.as_ref())?, Vec::new());
        let mut first = None;
        for line in text.lines().filter(|line| !line.text.starts_with("version")) {
            crate::limits::memory::reserve(&mut problems, 1)?;
            let name = map_name(line.text);
            problems.push(Self::read(&line, map)?);
            if *first.get_or_insert(name) != name {
                return Err(ParseError::at(
                    &line,
                    name,
                    "this is for another map than the first line",
                )
                .with_hint("keep only the lines for one map"));
            }
        }
        if problems.is_empty() {
            return Err(ParseError::new("found no scenario"));
        }
        Ok(problems)
    }

    /// Whether `total` is the published length, as nearly as its digits tell.
    pub fn matches(&self, total: f64) -> bool {
        (total - self.length).abs() <= self.last_digit.max(self.length * PUBLISHED_PRECISION)
    }

    fn read(line: &Line<'_>, map: &Raster<'_>) -> Result<Self, ParseError> {
        let unexpected = |part| {
            ParseError::at(line, part, "this is not a scenario").with_hint(
                "a line has a bucket, a map, its width and height, x and y twice, and a length",
            )
        };
        // The map's name may have spaces in it, so the fields are counted from the end.
        let fields: Vec<_> = line.text.split_whitespace().rev().take(9).collect();
        let [length, y1, x1, y0, x0, height, width, _, _] = fields[..] else {
            return Err(unexpected(line.text));
        };
        let pair = |row: &'_ str, column: &'_ str| {
            Some(Cell::new(row.parse().ok()?, column.parse().ok()?))
        };
        let size = pair(height, width).ok_or_else(|| unexpected(width))?;
        if (size.row, size.column) != (map.rows() as u64, map.columns() as u64) {
            let (rows, columns) = (map.rows(), map.columns());
            let message = format!("this is for another map than the one of {columns} by {rows}");
            return Err(ParseError::at(line, width, message));
        }
        let [start, goal] = [(y0, x0), (y1, x1)].map(|(y, x)| {
            let cell = pair(y, x).ok_or_else(|| unexpected(x))?;
            let outside = || ParseError::at(line, x, format!("cell {cell} is outside this map"));
            (cell.row < size.row && cell.column < size.column).then_some(cell).ok_or_else(outside)
        });
        let decimals = length.split_once('.').map(|(_, decimals)| decimals.len().min(20) as i32);
        Ok(Self {
            start: start?,
            goal: goal?,
            length: (length.parse().ok().filter(|length: &f64| length.is_finite()))
                .ok_or_else(|| unexpected(length))?,
            last_digit: decimals.map_or(0.0, |decimals| 0.1_f64.powi(decimals)),
        })
    }
}

/// What lies between the first field of a scenario and its last seven.
fn map_name(line: &str) -> &str {
    let is_field = |c: char| !c.is_whitespace();
    let rest = line.trim_start_matches(is_field);
    (0..7).fold(rest, |rest, _| rest.trim_end_matches(is_field).trim_end()).trim_start()
}

pub(super) fn is_map_header(line: &str) -> bool {
    line.strip_prefix("type").is_some_and(|kind| kind.trim_start() == "octile")
}

pub(super) fn map(
    text: &Text<'_>,
    room: &mut Room<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Raster<'static>, ParseError> {
    let mut lines = text.lines();
    let titles = lines.by_ref().take_while(|line| !is_map_header(line.text));
    warnings.extend(titles.map(|line| Warning::skipped(&line)));
    let (mut rows, mut columns) = (None, None);
    for line in lines.by_ref().take_while(|line| line.text != "map") {
        match line.text.split_once(char::is_whitespace).map(|(key, n)| (key, n.trim().parse())) {
            Some(("height", Ok(number))) => rows = Some(number),
            Some(("width", Ok(number))) => columns = Some(number),
            _ => {
                return Err(ParseError::at(
                    &line,
                    line.text,
                    "expected a height, a width or \"map\"",
                ));
            }
        }
    }
    let (rows, columns) = rows.zip(columns).ok_or_else(|| broken("map", "it gives no size"))?;
    let size = Size::new(rows, columns)?;

    // The rows are checked before any room is made for them.
    let rows: Vec<_> =
        lines.by_ref().take(size.rows).map(|line| row(&line, size)).collect::<Result<_, _>>()?;
    if rows.len() < size.rows {
        return Err(broken("map", format_args!("it has {} of its {} rows", rows.len(), size.rows)));
    }
    if let Some(extra) = lines.find(|line| line.text != "```") {
        let message = format!("this is past the map's height of {}", size.rows);
        return Err(ParseError::at(&extra, extra.text, message));
    }
    let mut open = room.with_capacity(size.cells())?;
    rows.iter().for_each(|row| open.extend(row.iter().map(|&cell| is_open(cell))));
    Ok(size.raster(open)?.with_rules(Rules::eight().corner_cutting(false)))
}

/// Ground and swamp.
fn is_open(cell: u8) -> bool {
    (cell == b'.') | (cell == b'G') | (cell == b'S')
}

/// What is out of bounds, trees, and water, which cannot be entered from the ground.
fn is_wall(cell: u8) -> bool {
    (cell == b'@') | (cell == b'O') | (cell == b'T') | (cell == b'W')
}

fn row<'a>(line: &Line<'a>, size: Size) -> Result<&'a [u8], ParseError> {
    let is_cell = |cell| is_open(cell) | is_wall(cell);
    let (found, wanted) = (line.text.len(), size.columns);
    if found == wanted && line.text.bytes().fold(true, |all, cell| all & is_cell(cell)) {
        return Ok(line.text.as_bytes());
    }
    Err(match line.text.matches(|c| !u8::try_from(c).is_ok_and(is_cell)).next() {
        Some(stray) => {
            let message = format!("expected a cell of a map, found {}", ParseError::quote(stray));
            ParseError::at(line, stray, message)
                .with_hint("'.', G and S are open, and @, O, T and W are walls")
        }
        None => {
            let message = format!("this row has {found} cells, and the map's width is {wanted}");
            ParseError::at(line, &line.text[found.min(wanted)..], message)
        }
    })
}

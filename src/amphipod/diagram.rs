//! Reads a burrow from its diagram.
//!
//! The first line with a cell is the hallway. The second places the doors. Lower rows need only
//! repeat its spacing, so it does not matter how their corners are drawn or indented.

use super::drawings::Drawings;
use super::{Burrow, Place, Pod};
use crate::text::{Format, Line, Text};
use crate::{ParseError, Warning};

const FORMAT: Format =
    Format { what: "burrow diagram", starts_row: could_be_row, has_comments: false };

/// How far a second diagram is looked for, so that a huge file of another kind is refused quickly.
const MAX_LINES_SEARCHED: usize = 2_000;

/// The puzzle's diagram as the site gives it, with `?` for each amphipod.
const CLEAN: &[u8; 65] = b"#############\n#...........#\n###?#?#?#?###\n  #?#?#?#?#\n  #########";

impl Burrow {
    /// Reads a diagram of any legal position.
    ///
    /// ```
    /// use leastway::amphipod::Burrow;
    ///
    /// let burrow = Burrow::parse("#######\n#B....#\n##.#A##\n #####")?;
    /// assert_eq!((burrow.rooms(), burrow.depth(), burrow.doors()), (2, 1, &[1, 3][..]));
    /// # Ok::<(), leastway::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the input is not a diagram, its position is not legal, or it is past
    /// [`MAX_ROOMS`](Self::MAX_ROOMS), [`MAX_DEPTH`](Self::MAX_DEPTH) or
    /// [`MAX_STOPS`](Self::MAX_STOPS).
    pub fn parse(input: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        Self::parse_with_warnings(input).map(|(burrow, _)| burrow)
    }

    /// Like [`parse`](Self::parse), and also names each line that it skipped.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with_warnings(
        input: impl AsRef<[u8]>,
    ) -> Result<(Self, Vec<Warning>), ParseError> {
        let mut warnings = Vec::new();
        if let Some(burrow) = read_clean(input.as_ref()) {
            return Ok((burrow, warnings));
        }
        let text = Text::decode(input.as_ref())?;
        let burrow = text.data(&FORMAT, &mut warnings).and_then(|lines| read_one(&lines));
        Ok((burrow.map_err(|error| second_diagram(text.lines()).unwrap_or(error))?, warnings))
    }
}

/// Reads a legal start that is drawn exactly as the site draws it.
fn read_clean(bytes: &[u8]) -> Option<Burrow> {
    let bytes: &[u8; CLEAN.len()] = bytes.strip_suffix(b"\n").unwrap_or(bytes).try_into().ok()?;
    if !CLEAN
        .iter()
        .zip(bytes)
        .fold(true, |same, (&want, &byte)| same & (want == b'?' || want == byte))
    {
        return None;
    }
    let mut burrow = Burrow::empty(Burrow::PUZZLE_HALLWAY, &Burrow::PUZZLE_DOORS, 2);
    let mut counts = [0; 4];
    for row in 1..=2 {
        for column in Burrow::PUZZLE_DOORS {
            let room = usize::from(bytes[14 * (row + 1) + column + 1].wrapping_sub(b'A'));
            *counts.get_mut(room)? += 1;
            burrow.set(Place::new(row, column), Some(Pod::of_room(room)));
        }
    }
    (counts == [2; 4]).then_some(burrow)
}

/// Whether a line is a row of a diagram, perhaps damaged, rather than a title or a `# comment`.
pub(super) fn could_be_row(text: &str) -> bool {
    let is_drawn = |c: char| c == '#' || c == '.';
    let is_word = |word: &str| !word.contains(is_drawn) && word.contains(char::is_alphanumeric);
    let walled = text.starts_with('#') && text.ends_with('#') && text.contains('.');
    let mostly_drawn = 3 * text.matches(is_drawn).count() >= text.chars().count().max(4);
    text.contains('#') && (walled || mostly_drawn) && !text.split_whitespace().any(is_word)
}

/// A line of the diagram that is not all wall.
struct Row<'a> {
    line: &'a Line<'a>,
    /// Never empty.
    cells: Vec<Cell<'a>>,
}

struct Cell<'a> {
    /// In characters from the start of the line's text.
    offset: usize,
    text: &'a str,
    pod: Option<Pod>,
}

impl<'a> Row<'a> {
    /// `None` for a line of wall.
    fn read(line: &'a Line<'a>) -> Result<Option<Self>, ParseError> {
        let mut cells = Vec::new();
        for (offset, (at, symbol)) in line.text.char_indices().enumerate() {
            let text = &line.text[at..at + symbol.len_utf8()];
            let pod = match symbol.to_ascii_uppercase() {
                '.' => None,
                letter @ 'A'..='Z' => Some(Pod::of_room(usize::from(letter as u8 - b'A'))),
                wall if wall == '#' || wall.is_whitespace() => continue,
                _ => {
                    let message = format!("{} is not part of a burrow", ParseError::quote(text));
                    return Err(ParseError::at(line, text, message)
                        .with_hint("draw walls as #, empty cells as . and amphipods as letters"));
                }
            };
            if cells.len() == Burrow::MAX_STOPS + Burrow::MAX_ROOMS {
                return Err(ParseError::at(line, text, hallway_too_long()));
            }
            cells.push(Cell { offset, text, pod });
        }
        Ok((!cells.is_empty()).then_some(Self { line, cells }))
    }

    fn error(&self, cell: usize, message: impl Into<String>) -> ParseError {
        ParseError::at(self.line, self.cells[cell].text, message)
    }

    /// The distance from the first cell to each cell.
    fn spacing(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().map(|cell| cell.offset - self.cells[0].offset)
    }

    fn width(&self) -> usize {
        self.line.text.chars().count()
    }

    fn indentation(&self) -> usize {
        self.line.whole.chars().take_while(|c| c.is_whitespace()).count()
    }

    /// A line that lacks a side wall may have lost cells with it.
    fn check_walls(&self) -> Result<(), ParseError> {
        let text = self.line.text;
        let cell = match (text.starts_with('#'), text.ends_with('#')) {
            (true, true) => return Ok(()),
            (false, _) => 0,
            (_, false) => self.cells.len() - 1,
        };
        Err(self
            .error(cell, "this cell has no wall beside it")
            .with_hint("start and end each line with #"))
    }
}

fn hallway_too_long() -> String {
    format!("a hallway may have at most {} cells besides those outside doors", Burrow::MAX_STOPS)
}

/// Reads a diagram from lines that hold nothing else. There is at least one.
pub(super) fn read(lines: &[Line<'_>]) -> Result<Burrow, ParseError> {
    read_one(lines).map_err(|error| second_diagram(lines.iter().copied()).unwrap_or(error))
}

/// The error for several diagrams. They are the cause, whatever stands between or beside them.
fn second_diagram<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<ParseError> {
    let mut drawings = Drawings::default();
    lines.take(MAX_LINES_SEARCHED).try_for_each(|line| drawings.read(line, 2).ok());
    let fix = "or have a series of them judged as a game";
    Some(ParseError::second_input(&drawings.found.get(1)?.top, FORMAT.what, fix))
}

fn read_one(lines: &[Line<'_>]) -> Result<Burrow, ParseError> {
    let mut rows = Vec::new();
    for line in lines {
        let Some(row) = Row::read(line)? else { continue };
        row.check_walls()?;
        if rows.len() > Burrow::MAX_DEPTH {
            return Err(row.error(0, format!("rooms may be at most {} deep", Burrow::MAX_DEPTH)));
        }
        rows.push(row);
    }
    // Without the bottom wall, a diagram that was cut short could pass for a shallower burrow.
    let last = &lines[lines.len() - 1];
    if rows.len() < 2 || rows[rows.len() - 1].line.number == last.number {
        let missing =
            if rows.len() < 2 { "a hallway with rooms under it" } else { "a bottom wall" };
        let end = &last.text[last.text.len()..];
        return Err(ParseError::at(last, end, format!("the diagram ends without {missing}"))
            .with_hint("copy the whole diagram, from its top wall to its bottom wall"));
    }
    let mut burrow = read_walls(&rows)?;
    for (number, row) in rows.iter().enumerate() {
        place_row(&mut burrow, number, row)?;
    }
    check_counts(&burrow, &rows)?;
    Ok(burrow)
}

fn read_walls(rows: &[Row<'_>]) -> Result<Burrow, ParseError> {
    let (hallway, top) = (&rows[0], &rows[1]);
    if let Some(cell) = hallway.spacing().zip(0..).position(|(offset, cell)| offset != cell) {
        return Err(hallway
            .error(cell, "the hallway is broken before this cell")
            .with_hint("the first row is one run of cells, such as #...........#"));
    }
    if top.cells.len() > Burrow::MAX_ROOMS {
        let message = format!("a burrow may have at most {} rooms", Burrow::MAX_ROOMS);
        return Err(top.error(Burrow::MAX_ROOMS, message));
    }
    let doors = read_doors(hallway, top)?;
    if hallway.cells.len() - doors.len() > Burrow::MAX_STOPS {
        return Err(hallway.error(hallway.cells.len() - 1, hallway_too_long()));
    }
    if let Some(row) = rows[2..].iter().find(|row| !row.spacing().eq(top.spacing())) {
        let cell = row.spacing().zip(top.spacing()).take_while(|(a, b)| a == b).count();
        let message = format!("this row does not match the rooms on line {}", top.line.number);
        return Err(row
            .error(cell.min(row.cells.len() - 1), message)
            .with_hint("give each room one cell in every row, and each file one diagram"));
    }
    Ok(Burrow::empty(hallway.cells.len(), &doors, rows.len() - 1))
}

/// The column of each room.
fn read_doors(hallway: &Row<'_>, top: &Row<'_>) -> Result<Vec<usize>, ParseError> {
    // A row as wide as the hallway lines up with it. A narrower one must be indented evenly.
    let shift = top.indentation().saturating_sub(hallway.indentation());
    let shift = if top.width() == hallway.width() { 0 } else { shift };
    if top.width() != hallway.width() && (shift == 0 || shift + top.width() > hallway.width()) {
        let message = format!(
            "this row is {} characters wide and the hallway's is {}, so the doors cannot be placed",
            top.width(),
            hallway.width()
        );
        return Err(top.error(0, message).with_hint("draw both rows equally wide, walls included"));
    }
    let mut doors = Vec::new();
    for (room, cell) in top.cells.iter().enumerate() {
        let door = (cell.offset + shift).wrapping_sub(hallway.cells[0].offset);
        if door >= hallway.cells.len() {
            return Err(top.error(room, "this room is not under the hallway"));
        }
        if doors.last().is_some_and(|last| last + 1 == door) {
            return Err(top
                .error(room, "this room has no wall on its left")
                .with_hint("put # between rooms, as in ###B#C#B#D###"));
        }
        doors.push(door);
    }
    Ok(doors)
}

/// Puts one row's amphipods under those of the rows above.
fn place_row(burrow: &mut Burrow, number: usize, row: &Row<'_>) -> Result<(), ParseError> {
    for (index, cell) in row.cells.iter().enumerate() {
        let column = if number == 0 { index } else { burrow.doors()[index] };
        match cell.pod {
            Some(pod) if pod.room() >= burrow.rooms() => {
                let last = Pod::of_room(burrow.rooms() - 1);
                return Err(row
                    .error(index, format!("there is no room for {pod}"))
                    .with_hint(format!("this burrow's amphipods are A to {last}")));
            }
            Some(pod) if number == 0 && burrow.room_at(column).is_some() => {
                return Err(row
                    .error(index, format!("{pod} stands outside a door, where none may stop"))
                    .with_hint("finish its move, or take it back"));
            }
            None if number > 1 && burrow.get(Place::new(number - 1, column)).is_some() => {
                return Err(row
                    .error(index, "an amphipod floats above this empty cell")
                    .with_hint("a room fills from the bottom: move the amphipod down"));
            }
            pod => burrow.set(Place::new(number, column), pod),
        }
    }
    Ok(())
}

fn check_counts(burrow: &Burrow, rows: &[Row<'_>]) -> Result<(), ParseError> {
    let cells = || rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row.line, cell)));
    let of_kind = |pod| cells().filter(move |(_, cell)| cell.pod == Some(pod));
    let kinds = || (0..burrow.rooms()).map(Pod::of_room);
    let wrong: Vec<_> = kinds()
        .map(|pod| (of_kind(pod).count(), pod))
        .filter(|&(count, _)| count != burrow.depth())
        .map(|(count, pod)| format!("{count} of {pod}"))
        .collect();
    if wrong.is_empty() {
        return Ok(());
    }
    let message = format!("found {}, but each room holds {}", wrong.join(" and "), burrow.depth());
    // Point at one too many, or else at the last empty cell, where one may be missing.
    let surplus = kinds().find_map(|pod| of_kind(pod).nth(burrow.depth()));
    let error = match surplus.or_else(|| cells().rfind(|(_, cell)| cell.pod.is_none())) {
        Some((line, cell)) => ParseError::at(line, cell.text, message),
        None => ParseError::new(message),
    };
    Err(error.with_hint("each kind must exactly fill its room: look for a mistyped letter"))
}

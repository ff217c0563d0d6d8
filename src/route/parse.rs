//! Reads routes as people's programs print them, and as `--path` does.

use std::collections::HashSet;
use std::mem;
use std::str::FromStr;

use super::{Direction, Leg, Legs, MAX_STEPS, Route};
use crate::grid::Cell;
use crate::text::{self, Format, Line, ParseError, Text, Warning};

/// The most digits in the least risk across a grid that is small enough for `--path` to draw.
const DRAWN_ANSWER_DIGITS: usize = 4;

const FORMS: &str = "write steps such as DDRU or D2 R1, or cells such as 0,0 1,0 1,1";
const REPEATS: &str = "write steps that repeat as (D2 R1)x500, with no brackets inside";

impl Route {
    /// Reads each route in a text, and names the lines that were skipped. They set out from `start`.
    ///
    /// | Form | Examples |
    /// | --- | --- |
    /// | Steps | `DDRU`, `D2 R1 U1`, `vv>^`, `down, down, right, up` |
    /// | Steps that repeat | `D2 (D1 R3)x500 R1` |
    /// | Cells, as row and column | `0,0 1,0 1,1`, `[(0, 0), (1, 0), (1, 1)]` |
    /// | The whole output of `leastway chiton --path` | It has a route for each part. |
    ///
    /// A list of cells may leave out the start, and may run backwards from its end.
    ///
    /// # Errors
    ///
    /// A word that is no step, a cell that is not beside the one before, or over 100,000,000 steps.
    pub fn parse_all(
        input: impl AsRef<[u8]>,
        start: Cell,
    ) -> Result<(Vec<Self>, Vec<Warning>), ParseError> {
        let (routes, warnings) = Legs::parse_all(input, start)?;
        if routes.iter().map(Legs::step_count).sum::<u128>() > MAX_STEPS as u128 {
            return Err(ParseError::new(format!(
                "the repeats pass the limit of {MAX_STEPS} steps"
            )));
        }
        Ok((routes.iter().map(|legs| legs.steps().collect()).collect(), warnings))
    }
}

impl Legs {
    /// Reads what [`Route::parse_all`] does, but does not spell out the repeats.
    ///
    /// # Errors
    ///
    /// As for [`Route::parse_all`], except that repeats do not count towards the limit.
    pub fn parse_all(
        input: impl AsRef<[u8]>,
        start: Cell,
    ) -> Result<(Vec<Self>, Vec<Warning>), ParseError> {
        let (text, mut warnings) = (Text::decode(input.as_ref())?, Vec::new());
        let format = Format { what: "route", starts_row: could_be_route, has_comments: false };
        let lines = text.span(&format, &mut warnings)?;
        let mut reader = Reader { start, room: MAX_STEPS };
        let mut routes = Vec::new();
        for section in lines.chunk_by(|_, line| heading(line.text).is_none()) {
            routes.extend(reader.section(section)?);
        }
        if routes.is_empty() {
            return Err(ParseError::new("found no route").with_hint(FORMS));
        }
        Ok((routes, warnings))
    }
}

/// Reads one route from the top left, in any form that [`Route::parse_all`] reads. An empty text is
/// the route of no steps.
impl FromStr for Route {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let routes = Self::parse_all(text, Cell::default())?.0;
        let several = |_| ParseError::new("there are several routes, and one was expected");
        routes.try_into().map(|[route]: [Self; 1]| route).map_err(several)
    }
}

/// Reads `row,column`.
impl FromStr for Cell {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (row, column) = text.split_once(',').unwrap_or((text, ""));
        match (row.trim().parse(), column.trim().parse()) {
            (Ok(row), Ok(column)) => Ok(Self::new(row, column)),
            _ => Err(ParseError::new("expected ROW,COLUMN counted from 0, such as 0,99")),
        }
    }
}

/// A line that `--path` prints beside its routes, or that names a part.
enum Heading {
    /// It comes before the steps from this cell.
    StepsFrom(Cell),
    /// A file's name, an answer, a note or a timing.
    Other,
}

fn heading(line: &str) -> Option<Heading> {
    if let Some((_, start)) = line.strip_suffix(':').and_then(|l| l.split_once(" steps from ")) {
        return start.parse().ok().map(Heading::StepsFrom);
    }
    let is_result = line.contains("  least risk across ");
    let is_labelled = ["note: ", "time: "].iter().any(|label| line.starts_with(label));
    let is_part = matches!(line.trim_end_matches(':'), "part 1" | "part 2" | "Part 1" | "Part 2");
    (is_result || is_labelled || is_part || line.ends_with(": chiton")).then_some(Heading::Other)
}

/// Whether a line may be part of a route, perhaps a damaged one, and not a title.
fn could_be_route(line: &str) -> bool {
    let is_sound = |c: char| direction(c).is_some() || c.is_ascii_digit() || c == '.';
    let (mut sound, mut strays) = (0, 0);
    for word in words(line).filter(|word| repeats(word).is_none()) {
        let length = word.chars().count();
        let found = named(word).map_or_else(|| word.matches(is_sound).count(), |_| length);
        (sound, strays) = (sound + found, strays + length - found);
    }
    let is_steps = |word: &str| word.len() > 1 && word.chars().all(is_sound);
    let starts_with_steps =
        !line.starts_with(char::is_numeric) && words(line).next().is_some_and(is_steps);
    heading(line).is_some()
        || starts_with_steps
        || text::starts_with_number(line)
        || sound > 3 * strays
}

/// The words of a line, up to a comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || ",;()[]{}\"'".contains(c);
    let parts = uncommented(line).split("->");
    parts.flat_map(move |part| part.split(is_gap)).filter(|word| !word.is_empty())
}

fn uncommented(line: &str) -> &str {
    line.split(['#', '/']).next().unwrap_or_default()
}

/// The digits of a word such as `x500`, which follows the steps that it repeats.
fn repeats(word: &str) -> Option<&str> {
    let digits = word.strip_prefix(['x', 'X', '×', '*'])?;
    digits.starts_with(|c: char| c.is_ascii_digit()).then_some(digits)
}

fn direction(letter: char) -> Option<Direction> {
    match letter {
        'U' | 'u' | '^' | '↑' => Some(Direction::Up),
        'D' | 'd' | 'v' | '↓' => Some(Direction::Down),
        'L' | 'l' | '<' | '←' => Some(Direction::Left),
        'R' | 'r' | '>' | '→' => Some(Direction::Right),
        _ => None,
    }
}

fn named(word: &str) -> Option<Direction> {
    let mut names = ["up", "down", "left", "right"].into_iter().zip(Direction::ALL);
    names.find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, step)| step)
}

/// Whether a line is a lone number, or a row of a grid with dots in place of some digits.
fn is_drawn(line: &Line<'_>) -> bool {
    line.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

struct Reader {
    start: Cell,
    /// The steps that may still be read.
    room: usize,
}

impl Reader {
    /// The route in the lines from one heading to the next, if they hold one.
    fn section(&mut self, lines: &[Line<'_>]) -> Result<Option<Legs>, ParseError> {
        let body = match (heading(lines[0].text), lines) {
            (Some(Heading::StepsFrom(cell)), _) if cell != self.start => {
                return Err(self.starts_elsewhere(&lines[0], lines[0].text, cell));
            }
            (Some(Heading::StepsFrom(_)), _) => return self.steps(&lines[1..]).map(Some),
            (Some(Heading::Other), _) => &lines[1..],
            // `--part` prints its bare answer before the route.
            (None, [first, rest @ ..]) if is_drawn(first) && !first.text.contains('.') => {
                let is_row = rest.first().is_some_and(|next| next.text.len() == first.text.len());
                if is_row && first.text.len() > DRAWN_ANSWER_DIGITS { lines } else { rest }
            }
            (None, _) => lines,
        };
        let Some(first) = body.iter().find_map(|line| words(line.text).next()) else {
            return Ok(None);
        };
        let route = if body.iter().all(is_drawn) {
            self.drawing(body).map(Legs::from)
        } else if first.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            self.cells(body).map(Legs::from)
        } else {
            self.steps(body)
        };
        route.map(Some)
    }

    fn steps(&mut self, lines: &[Line<'_>]) -> Result<Legs, ParseError> {
        let (mut legs, mut steps) = (Vec::new(), Vec::new());
        // Where the last round bracket opened among the steps, and then the stretch that it closed on.
        let (mut opened, mut closed) = (None, None);
        for line in lines {
            // The step that a count may follow.
            let mut last = None;
            for part in uncommented(line.text).split_inclusive(['(', ')']) {
                for word in words(part) {
                    let (Some(digits), stretch) = (repeats(word), closed.take()) else {
                        self.word(line, word, &mut last, &mut steps)?;
                        continue;
                    };
                    let first = stretch.ok_or_else(|| {
                        ParseError::at(line, word, "this repeats nothing").with_hint(REPEATS)
                    })?;
                    let repeat = digits.parse().map_err(|_| {
                        let message = "a number of repeats is a whole number that fits 64 bits";
                        ParseError::at(line, word, message).with_hint(REPEATS)
                    })?;
                    let route = Route::new(steps.split_off(first));
                    legs.push(Leg { route: Route::new(mem::take(&mut steps)), repeat: 1 });
                    legs.push(Leg { route, repeat });
                    last = None;
                }
                match part.as_bytes().last() {
                    Some(b'(') => (opened, closed) = (Some(steps.len()), None),
                    Some(b')') => (closed, last) = (opened.take(), None),
                    _ => {}
                }
            }
        }
        Ok(legs.into_iter().chain([Leg { route: Route::new(steps), repeat: 1 }]).collect())
    }

    /// Adds the steps of one word. `last` is the step that a count may follow.
    fn word(
        &mut self,
        line: &Line<'_>,
        mut word: &str,
        last: &mut Option<Direction>,
        steps: &mut Vec<Direction>,
    ) -> Result<(), ParseError> {
        while let Some(first) = word.chars().next() {
            let digits = word.bytes().take_while(u8::is_ascii_digit).count();
            let length = named(word).map_or(digits.max(first.len_utf8()), |_| word.len());
            let (token, rest) = word.split_at(length);
            let (step, count) = match (named(token).or(direction(first)), last.take()) {
                (Some(step), _) => (*last.insert(step), 1),
                (None, Some(step)) if digits > 0 => {
                    steps.pop();
                    self.room += 1;
                    (step, token.parse().unwrap_or(usize::MAX))
                }
                _ => return Err(unexpected(line, token, "U, D, L or R")),
            };
            self.room = self.room.checked_sub(count).ok_or_else(|| {
                ParseError::at(line, token, format!("this is past the limit of {MAX_STEPS} steps"))
            })?;
            steps.resize(steps.len() + count, step);
            word = rest;
        }
        Ok(())
    }

    fn cells(&self, lines: &[Line<'_>]) -> Result<Route, ParseError> {
        let mut cells = list_cells(lines)?;
        let distance = |cell: Cell| {
            cell.row
                .abs_diff(self.start.row)
                .saturating_add(cell.column.abs_diff(self.start.column))
        };
        // Following each cell's predecessor gives the cells from the goal backwards.
        let (first, last) = (distance(cells[0].0), distance(cells[cells.len() - 1].0));
        if last < first && last <= 1 {
            cells.reverse();
        }
        let (mut here, mut steps) = (self.start, Vec::new());
        for (index, &(cell, line, word)) in cells.iter().enumerate() {
            let before = mem::replace(&mut here, cell);
            match Direction::between(before, cell) {
                Some(step) => steps.push(step),
                None if index == 0 && cell == before => {}
                None if index == 0 => return Err(self.starts_elsewhere(line, word, cell)),
                None => {
                    let apart =
                        (cell.row.abs_diff(before.row), cell.column.abs_diff(before.column));
                    let fault = match apart {
                        (0, 0) => "stays in its cell",
                        (1, 1) => "is diagonal",
                        _ => "skips a cell",
                    };
                    let message =
                        format!("step {}, from {before} to {cell}, {fault}", steps.len() + 1);
                    return Err(ParseError::at(line, word, message)
                        .with_hint("each step goes one cell up, down, left or right"));
                }
            }
        }
        Ok(Route::new(steps))
    }

    /// Follows the digits among the dots. A best route never runs beside itself, so each of its
    /// cells has one way on.
    fn drawing(&self, rows: &[Line<'_>]) -> Result<Route, ParseError> {
        let is_marked = |cell: Cell| {
            let row = usize::try_from(cell.row).ok().and_then(|row| rows.get(row));
            let mark = row.zip(usize::try_from(cell.column).ok());
            mark.and_then(|(row, column)| row.text.as_bytes().get(column))
                .is_some_and(u8::is_ascii_digit)
        };
        let (mut here, mut steps, mut seen) = (self.start, Vec::new(), HashSet::new());
        while is_marked(here) && seen.insert(here) {
            let mut ways = (Direction::ALL.into_iter())
                .filter_map(|step| Some((step, step.leave(here)?)))
                .filter(|&(_, next)| is_marked(next) && !seen.contains(&next));
            if let (Some((step, next)), None) = (ways.next(), ways.next()) {
                steps.push(step);
                here = next;
            }
        }
        let marks = rows.iter().flat_map(|row| row.text.bytes()).filter(u8::is_ascii_digit).count();
        if marks != steps.len() + 1 || seen.is_empty() {
            let message = format!("these digits do not mark one route from {}", self.start);
            return Err(ParseError::at(&rows[0], rows[0].text, message).with_hint(FORMS));
        }
        Ok(Route::new(steps))
    }

    fn starts_elsewhere(&self, line: &Line<'_>, part: &str, cell: Cell) -> ParseError {
        let message = format!("this route starts at {cell}, and the start is {}", self.start);
        ParseError::at(line, part, message)
            .with_hint("rows and columns count from 0, and the start can be set to another cell")
    }
}

/// A cell, with the line and the word at which it starts.
type Listed<'a> = (Cell, &'a Line<'a>, &'a str);

/// The pairs of numbers in some lines, of which at least one has a word.
fn list_cells<'a>(lines: &'a [Line<'a>]) -> Result<Vec<Listed<'a>>, ParseError> {
    let (mut cells, mut row) = (Vec::new(), None);
    let unpaired = |(_, line, word)| {
        ParseError::at(line, word, "this row has no column")
            .with_hint("write each cell as two numbers, and nothing else")
    };
    for line in lines {
        let mut count = 0;
        for word in words(line.text).filter(|&word| word != "→") {
            let number = word.parse().map_err(|_| match word.parse::<i64>() {
                Ok(_) => ParseError::at(line, word, "this step leaves the grid"),
                Err(_) => unexpected(line, word, "a row or a column"),
            })?;
            match row.take() {
                Some((row, line, word)) => cells.push((Cell::new(row, number), line, word)),
                None => row = Some((number, line, word)),
            }
            count += 1;
        }
        // Indented JSON gives each number a line of its own.
        if let Some(row) = row.filter(|_| count > 1) {
            return Err(unpaired(row));
        }
    }
    match row {
        Some(row) => Err(unpaired(row)),
        None => Ok(cells),
    }
}

fn unexpected(line: &Line<'_>, word: &str, wanted: &str) -> ParseError {
    let message = format!("expected {wanted}, found {}", ParseError::quote(word));
    ParseError::at(line, word, message).with_hint(FORMS)
}

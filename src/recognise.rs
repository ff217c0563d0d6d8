//! Tells the kinds of input apart by their shape.
//!
//! Damaged input still counts as its kind, so that its own parser can say what is wrong with it.

use std::fmt;

use crate::intcode;
use crate::text::{self, Format, Line, ParseError, Signature, Text};

const ANY: Format = Format {
    what: "puzzle input",
    starts_row: |line| text::starts_with_number(line) || is_drawn(line),
    has_comments: false,
};
/// The numbers that are weighed. A program starts with code, whatever tables follow it.
const SAMPLED_NUMBERS: usize = 64;
/// The digits of an Intcode instruction with three modes.
const LONGEST_INSTRUCTION: usize = 5;
/// A droid loops, so its program has one of these.
const JUMPS: [&str; 6] = ["105", "106", "1005", "1006", "1105", "1106"];
const WALLS: [char; 2] = ['#', '█'];

/// A kind of puzzle input. It displays as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Puzzle {
    /// A grid of digits.
    Chiton,
    /// A diagram of a burrow.
    Amphipod,
    /// An Intcode program.
    Oxygen,
    /// Any other map: an array, a picture, a map file, a table of costs or a drawn maze.
    Raster,
}

impl Puzzle {
    /// Tells which puzzle an input is for, from its start alone. It may still fail to parse.
    ///
    /// ```
    /// use leastway::Puzzle;
    ///
    /// assert_eq!(Puzzle::recognise("Day 15\n116\n138\n"), Ok(Puzzle::Chiton));
    /// assert_eq!(Puzzle::recognise("3,100,104,2,1105,1,0"), Ok(Puzzle::Oxygen));
    /// assert!(Puzzle::recognise("Please log in to get your puzzle input.").is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// If the input is empty, binary, a web page, or like none of these.
    pub fn recognise(input: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        let bytes = input.as_ref();
        if let Some(puzzle) = Self::as_published(bytes) {
            return Ok(puzzle);
        }
        if Signature::of(bytes).is_some_and(|format| !matches!(format, Signature::Unread(..))) {
            return Ok(Self::Raster);
        }
        let head = Text::head(bytes)?;
        let hint = "expected rows of digits, a burrow drawn with '#', or numbers between commas";
        let lines = head.span(&ANY, &mut Vec::new()).map_err(|error| error.with_hint(hint))?;
        let lines = lines.into_iter().filter(|line| !line.is_remark);
        let (drawn, others): (Vec<_>, Vec<_>) = lines.partition(|line| is_drawn(line.text));
        let numbers: Vec<_> = others
            .into_iter()
            .map(|line| Line { text: text::uncommented(line.text), ..line })
            .filter(|line| line.text.contains(|c: char| c.is_ascii_digit()))
            .collect();
        // Walls and spaces alone could as well be the banner of a comment.
        let rows = drawn.iter().filter(|line| line.text.contains(|c| c != '#' && c != ' '));
        Ok(match rows.count() >= numbers.len() {
            true if is_maze(&drawn) => Self::Raster,
            true if !drawn.is_empty() => Self::Amphipod,
            true => return Err(head.missing(ANY.what).with_hint(hint)),
            false => of_numbers(&numbers),
        })
    }

    /// The kinds that plain bytes show at once. Decoding them would slow the whole command,
    /// mostly by loading more code.
    fn as_published(bytes: &[u8]) -> Option<Self> {
        // A maze with this first row would be longer than five lines.
        if bytes.starts_with(b"#############\n#...........#\n###") && bytes.len() <= 66 {
            return Some(Self::Amphipod);
        }
        let start: &[u8; 64] = bytes.first_chunk()?;
        if start.iter().all(|byte| matches!(byte, b'1'..=b'9')) {
            return Some(Self::Chiton);
        }
        // A droid reads a command, and soon tests it with a jump. A grid has no such number.
        let is_list = start.iter().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'-'));
        let jumps = start.array_windows().any(|word| matches!(word, b",1005," | b",1006,"));
        (is_list && start.starts_with(b"3,") && jumps).then_some(Self::Oxygen)
    }

    /// `chiton`, `amphipod`, `oxygen` or `raster`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Chiton => "chiton",
            Self::Amphipod => "amphipod",
            Self::Oxygen => "oxygen",
            Self::Raster => "raster",
        }
    }

    /// What its input is, as a phrase for a message, such as `a Chiton grid`.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Chiton => "a Chiton grid",
            Self::Amphipod => "an Amphipod burrow",
            Self::Oxygen => "an Intcode program",
            Self::Raster => "a raster of costs or a drawn maze",
        }
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Walls and floor with a few letters, and no word.
fn is_drawn(line: &str) -> bool {
    let is_mark = |c: char| WALLS.contains(&c) || c == '.';
    let is_word = |word: &str| word.len() > 1 && !word.contains(is_mark);
    line.chars().all(|c| is_mark(c) || c.is_alphabetic() || c.is_whitespace())
        && 2 * line.matches(is_mark).count() >= line.matches(char::is_alphabetic).count().max(5)
        && !line.split_whitespace().any(is_word)
}

/// Only a burrow's hallway has open cells side by side, and most rows of a maze do.
fn is_maze(drawn: &[Line<'_>]) -> bool {
    let rows_with = |cells| {
        drawn
            .iter()
            .filter(|line| line.text.split(WALLS).any(|run| run.chars().count() >= cells))
            .count()
    };
    let has = |letters: &[char]| drawn.iter().any(|line| line.text.contains(letters));
    rows_with(2) > (rows_with(1) / 2).max(1) || has(&['S', 'O', '█']) && !has(&['A', 'B'])
}

fn of_numbers(lines: &[Line<'_>]) -> Puzzle {
    let is_separator = |c: char| c.is_whitespace() || ",;[]{}\"'".contains(c);
    let all =
        || lines.iter().flat_map(|line| line.text.split(is_separator)).filter(|n| !n.is_empty());
    let numbers: Vec<_> = all().take(SAMPLED_NUMBERS).map(without_zero_fraction).collect();
    let has_commas = lines.iter().any(|line| line.text.contains(','));
    // Commas between quoted rows say nothing of the length of a cell.
    let is_quoted_rows = text::is_list(lines) && lines[0].text.contains(['"', '\''])
        || lines.iter().all(|line| line.text.starts_with(['"', '\'']));
    let is_code = || intcode::is_instruction(numbers[0]);
    if 2 * numbers.iter().filter(|number| number.contains('.')).count() > numbers.len() {
        Puzzle::Raster
    } else if is_grid(&numbers, has_commas && (!is_quoted_rows || is_code()), lines.len() > 1) {
        Puzzle::Chiton
    } else if (lines.len() > 1 || text::is_list(lines))
        && is_matrix(lines)
        && !(is_code() && all().any(|number| JUMPS.contains(&number)))
    {
        Puzzle::Raster
    } else {
        Puzzle::Oxygen
    }
}

/// `4` for `4.0` and `4.0e+00`.
fn without_zero_fraction(number: &str) -> &str {
    let whole = number.split(['.', 'e', 'E']).next().unwrap_or(number);
    if whole.parse::<f64>().is_ok() && whole.parse::<f64>() == number.parse() {
        whole
    } else {
        number
    }
}

/// A program's numbers have many lengths. A grid's have one, but for a little damage: they are
/// single digits between commas, or else whole rows.
fn is_grid(numbers: &[&str], has_commas: bool, has_rows: bool) -> bool {
    let count = |len: usize| numbers.iter().filter(|number| number.len() == len).count();
    let regular = if has_commas {
        count(1) + usize::from(has_rows)
    } else if numbers[0].len() <= LONGEST_INSTRUCTION && numbers.iter().any(|n| n.contains('0')) {
        numbers.iter().map(|number| count(number.len())).max().unwrap_or(0) + 1
    } else {
        // Code starts with an instruction and is full of zeros, so this is at worst a ragged grid.
        return true;
    };
    numbers.len().saturating_sub(regular) * 8 <= numbers.len()
}

/// Whether there are several rows, equally wide but for the last, which may be cut short.
fn is_matrix(lines: &[Line<'_>]) -> bool {
    let mut widths = Vec::new();
    // The start of a long list ends in an error, and the rows before that still count.
    let _ = text::for_each_row(lines, |row| {
        widths.push(row.iter().flat_map(|line| text::cells(line.text)).count());
        Ok(())
    });
    let [first, middle @ .., last] = &widths[..] else { return false };
    *first > 1 && middle.iter().all(|width| width == first) && last <= first
}

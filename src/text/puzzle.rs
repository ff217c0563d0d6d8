//! Tells the three kinds of input apart by their shape.
//!
//! Damaged input still counts as its kind, so that its own parser can say what is wrong with it.

use std::fmt;

use super::{Line, ParseError, Text};

/// The lines that are weighed, from the first that looks like data.
const SAMPLED_LINES: usize = 256;
/// The numbers that are weighed. A program starts with code, whatever tables follow it.
const SAMPLED_NUMBERS: usize = 64;
/// The digits of an Intcode instruction with three modes.
const LONGEST_INSTRUCTION: usize = 5;
/// Lines of numbers with this many digits in all are more than a date or two noted answers.
const DIGITS_OF_DATA: usize = 12;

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
    /// If the input is empty, binary, a web page, or like none of the three.
    pub fn recognise(input: impl AsRef<[u8]>) -> Result<Self, ParseError> {
        let head = Text::head(input.as_ref())?;
        Self::of(&head).ok_or_else(|| {
            head.missing("puzzle input").with_hint(
                "expected rows of digits, a burrow drawn with '#', or numbers between commas",
            )
        })
    }

    /// `chiton`, `amphipod` or `oxygen`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Chiton => "chiton",
            Self::Amphipod => "amphipod",
            Self::Oxygen => "oxygen",
        }
    }

    /// What its input is, as a phrase for a message, such as `a Chiton grid`.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Chiton => "a Chiton grid",
            Self::Amphipod => "an Amphipod burrow",
            Self::Oxygen => "an Intcode program",
        }
    }

    pub(super) fn of(text: &Text<'_>) -> Option<Self> {
        let lines = text.lines().map(|line| line.unfenced().text);
        let (burrow, numbers): (Vec<_>, Vec<_>) = lines
            .filter(|line| is_burrow_row(line) || is_mostly_numbers(line))
            .take(SAMPLED_LINES)
            .partition(|line| is_burrow_row(line));
        if !burrow.is_empty() && burrow.len() >= numbers.len() {
            Some(Self::Amphipod)
        } else if numbers.is_empty() {
            None
        } else {
            Some(if is_program(&numbers) { Self::Oxygen } else { Self::Chiton })
        }
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The line that shows some lines to be a puzzle's input, and no mere titles.
pub(super) fn find_data<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<Line<'a>> {
    let mut digits = 0;
    lines.find(|line| {
        if line.text.chars().all(is_numeric) {
            digits += line.text.bytes().filter(u8::is_ascii_digit).count();
        }
        digits >= DIGITS_OF_DATA || is_burrow_row(line.text)
    })
}

/// A hallway or a row of rooms. A plain wall could as well be the banner of a comment.
fn is_burrow_row(line: &str) -> bool {
    let inside = line.trim_matches('#');
    let is_rooms = inside.contains('#') && inside.split('#').all(|cell| cell.len() == 1);
    line.starts_with('#')
        && line.ends_with('#')
        && inside.len() >= 3
        && inside.bytes().all(|b| b.is_ascii_alphabetic() || b"#.".contains(&b))
        && (inside.contains("..") || is_rooms)
}

/// Numbers, with at most one stray character for every two digits.
fn is_mostly_numbers(line: &str) -> bool {
    let (mut digits, mut strays) = (0, 0);
    for c in line.chars() {
        digits += usize::from(c.is_ascii_digit());
        strays += usize::from(!is_numeric(c));
    }
    digits > 0 && strays * 2 <= digits && !line.starts_with(['#', '/'])
}

fn is_numeric(c: char) -> bool {
    c.is_ascii_digit() || c == '-' || is_separator(c)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '[' | ']' | '"')
}

/// A program's numbers have many lengths. A grid's have one, but for a row that is cut short or a
/// date above it: they are single digits between commas, or else whole rows.
fn is_program(lines: &[&str]) -> bool {
    let numbers = lines.iter().flat_map(|line| line.split(is_separator));
    let numbers: Vec<_> = numbers.filter(|n| !n.is_empty()).take(SAMPLED_NUMBERS).collect();
    let count = |len: usize| numbers.iter().filter(|number| number.len() == len).count();
    let regular = if lines.iter().any(|line| line.contains(',')) {
        count(1) + usize::from(lines.len() > 1)
    } else if numbers[0].len() <= LONGEST_INSTRUCTION && numbers.iter().any(|n| n.contains('0')) {
        numbers.iter().map(|number| count(number.len())).max().unwrap_or(0) + 1
    } else {
        // Code starts with an instruction and is full of zeros, so this is at worst a ragged grid.
        return false;
    };
    numbers.len().saturating_sub(regular) * 8 > numbers.len()
}

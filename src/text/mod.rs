//! Turns bytes, as people save and paste them, into numbered lines of data for every parser.

mod error;

use std::borrow::Cow;

pub use error::{ParseError, Warning};

/// A kind of puzzle input.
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

/// Decoded input.
pub(crate) struct Text<'a>(Cow<'a, str>);

/// One line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub(crate) number: usize,
    /// The line as written, without its line end.
    pub(crate) whole: &'a str,
    /// The part of `whole` between its leading and trailing white space.
    pub(crate) text: &'a str,
}

impl<'a> Text<'a> {
    /// Decodes UTF-8, or UTF-16 with a byte-order mark.
    pub(crate) fn decode(bytes: &'a [u8]) -> Result<Self, ParseError> {
        Ok(Self(encoding_rs::UTF_8.decode(bytes).0))
    }

    /// The lines from the first to the last that `could_be_data` accepts, which must include
    /// damaged data. Each line before and after them is skipped with a warning. Never empty.
    pub(crate) fn data(
        &self,
        what: &str,
        could_be_data: impl Fn(&str) -> bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Line<'_>>, ParseError> {
        let lines = self.0.lines().zip(1..).map(|(whole, number)| Line {
            number,
            whole,
            text: whole.trim(),
        });
        let lines: Vec<_> = lines.filter(|line| !line.text.is_empty()).collect();
        let is_data = |line: &Line<'_>| could_be_data(line.text);
        let (Some(first), Some(last)) =
            (lines.iter().position(is_data), lines.iter().rposition(is_data))
        else {
            return Err(ParseError::new(format!("found no {what}")));
        };
        warnings.extend(lines[..first].iter().chain(&lines[last + 1..]).map(Warning::skipped));
        Ok(lines[first..=last].to_vec())
    }
}

//! Turns bytes, as people save and paste them, into numbered lines of data for every parser.
//!
//! A parser tries its fast path on clean bytes first, and comes here for everything else.
//! [`Text::decode`] deals with encodings and refuses what is plainly no input. [`Text::data`] deals
//! with line ends, blank lines, indentation, and the titles and fences round the data.

mod error;
mod line;
mod mistake;
mod puzzle;

use std::borrow::Cow;

use encoding_rs::UTF_8;

pub use error::{ParseError, Warning};
pub(crate) use line::Line;
pub use puzzle::Puzzle;

/// The most lines of data in an input that is not clean. Each takes 40 bytes to list.
const MAX_LINES: usize = 10_000_000;
/// The most lines of titles and comments round the data.
const MAX_SKIPPED_LINES: usize = 1_000;
/// The start of an input that is enough to tell what kind of file it is.
const HEAD_BYTES: usize = 64 << 10;

/// Decoded input.
pub(crate) struct Text<'a>(Cow<'a, str>);

impl<'a> Text<'a> {
    /// Decodes UTF-8, or UTF-16 with a byte-order mark, and refuses the usual mistakes.
    pub(crate) fn decode(bytes: &'a [u8]) -> Result<Self, ParseError> {
        let head = Self::head(bytes)?;
        if bytes.len() <= HEAD_BYTES {
            return Ok(head);
        }
        // The decoder aborts if it cannot have its buffer, of up to three bytes for each one.
        if let Cow::Owned(_) = head.0 {
            Vec::<[u8; 3]>::new().try_reserve_exact(bytes.len()).map_err(|_| no_memory())?;
        }
        Ok(Self::new(bytes))
    }

    /// Decodes only the start, so that a huge file of the wrong kind is refused at once.
    fn head(bytes: &'a [u8]) -> Result<Self, ParseError> {
        let head = Self::new(&bytes[..bytes.len().min(HEAD_BYTES)]);
        mistake::find(&head, bytes.len() <= HEAD_BYTES).map_or(Ok(head), Err)
    }

    fn new(bytes: &'a [u8]) -> Self {
        Self(UTF_8.decode(bytes).0)
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        line::split(&self.0)
    }

    /// The lines from the first to the last that `could_be_data` accepts, which must include
    /// damaged data. Each line before and after them is skipped with a warning. Never empty.
    /// `what` names the data, as in "found no `what`".
    pub(crate) fn data(
        &self,
        what: &str,
        could_be_data: impl Fn(&str) -> bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Line<'_>>, ParseError> {
        let mut lines = self.list()?;
        let is_data = |line: &Line<'_>| could_be_data(line.unfenced().text);
        let (Some(first), Some(last)) =
            (lines.iter().position(is_data), lines.iter().rposition(is_data))
        else {
            return Err(self.missing(what));
        };
        let beside = lines[..first].iter().chain(&lines[last + 1..]);
        check_skippable(beside.clone().copied(), what)?;
        warnings.extend(beside.map(Warning::skipped));
        for end in [first, last] {
            lines[end] = lines[end].unfenced();
        }
        lines.truncate(last + 1);
        lines.drain(..first);
        Ok(lines)
    }

    fn list(&self) -> Result<Vec<Line<'_>>, ParseError> {
        let mut lines = Vec::new();
        for line in self.lines() {
            if lines.len() == MAX_LINES {
                return Err(line.error(format!("this is past the limit of {MAX_LINES} lines")));
            }
            lines.try_reserve(1).map_err(|_| no_memory())?;
            lines.push(line);
        }
        Ok(lines)
    }

    /// The error for a text with no line of `what`.
    fn missing(&self, what: &str) -> ParseError {
        let message = format!("found no {what}");
        let error = match self.lines().next() {
            Some(line) => line.error(message),
            None => ParseError::new(message),
        };
        error.with_hint(match Puzzle::of(self) {
            Some(other) => format!("this looks like {}", other.description()),
            None => "check that this is the right file, and that it holds the whole input".into(),
        })
    }
}

/// Checks that the lines before and after the data are mere titles and comments.
fn check_skippable<'a>(
    mut lines: impl Iterator<Item = Line<'a>> + Clone,
    what: &str,
) -> Result<(), ParseError> {
    if let Some(line) = puzzle::find_data(lines.clone()) {
        let error = line.error(format!("this is not part of the {what}, and is no title either"));
        return Err(error.with_hint("it looks like another puzzle's input; keep one to a file"));
    }
    if let Some(line) = lines.nth(MAX_SKIPPED_LINES) {
        let error =
            line.error(format!("over {MAX_SKIPPED_LINES} lines are not part of the {what}"));
        return Err(error.with_hint("check that this is the right file, or delete those lines"));
    }
    Ok(())
}

fn no_memory() -> ParseError {
    ParseError::new("there is not enough memory to read this input")
        .with_hint("plain UTF-8 with nothing but the data takes the least")
}

//! Turns bytes, as people save and paste them, into numbered lines of data. It knows no puzzle.
//!
//! A parser tries its fast path on clean bytes first, and comes here for everything else.
//!
//! | File | Job |
//! | --- | --- |
//! | `mod.rs` | Decodes the bytes, and finds the lines of data among them. |
//! | `line.rs` | Splits lines, and takes off what source code and chat programs put round data. |
//! | `remark.rs` | The one rule for what is not data. A *remark* is a line that it lets us skip. |
//! | `row.rs` | Splits lines of data into rows and cells. |
//! | `table.rs` | The one reader of a table of numbers, for grids and rasters. |
//! | `doubt.rs` | The tables that are refused because they could be read in two ways. |
//! | `signature.rs` | The formats that a file's first bytes give away. |
//! | `mistake.rs` | Files that are plainly no input. |
//! | `error.rs` | Errors and warnings. |

mod doubt;
mod error;
mod line;
mod mistake;
mod remark;
mod row;
mod signature;
mod table;

use std::borrow::Cow;

use encoding_rs::UTF_8;

pub use doubt::Names;
pub(crate) use doubt::check_square;
pub use error::{ParseError, Remedy, Warning};
pub(crate) use line::Line;
use remark::Rule;
pub(crate) use remark::{starts_with_number, uncommented};
pub(crate) use row::{cells, check_spacing, for_each_row, is_list};
#[cfg(feature = "maps")]
pub(crate) use signature::MapFormat;
pub(crate) use signature::Signature;
pub(crate) use table::{Contents, Table, number};

/// The most lines of data in an input that is not clean. Each takes 48 bytes to list.
const MAX_LINES: usize = 10_000_000;
/// The most lines of titles and comments round the data.
const MAX_SKIPPED_LINES: usize = 1_000;
/// The start of an input that is enough to tell what kind of file it is.
const HEAD_BYTES: usize = 64 << 10;

/// What the rule for remarks needs to know of one kind of input.
pub(crate) struct Format {
    /// The name of the data, as in "found no `what`".
    pub(crate) what: &'static str,
    /// Whether a line starts as a row of this data does.
    pub(crate) starts_row: fn(&str) -> bool,
    /// Whether `#` and `//` start a comment on any line. A line that is all comment stays among
    /// the data, with no text.
    pub(crate) has_comments: bool,
}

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
        Ok(Self(UTF_8.decode(bytes).0))
    }

    /// Decodes only the start, so that a huge file of the wrong kind is refused at once.
    pub(crate) fn head(bytes: &'a [u8]) -> Result<Self, ParseError> {
        let head = UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]).0;
        mistake::find(&head, bytes.len() <= HEAD_BYTES).map_or(Ok(Self(head)), Err)
    }

    /// Every line that is not blank.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        line::split(&self.0)
    }

    /// The lines of one input: a [`span`](Self::span) with no remark inside it.
    pub(crate) fn data(
        &self,
        format: &Format,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Line<'_>>, ParseError> {
        let lines = self.span(format, warnings)?;
        match lines.windows(2).find(|pair| pair[0].is_remark && !pair[1].is_remark) {
            Some([remark, second]) => {
                let fix = format!("or delete line {} if they are one", remark.number);
                Err(ParseError::second_input(second, format.what, &fix))
            }
            _ => Ok(lines),
        }
    }

    /// The lines from the first of the data to the last, which are never none. Each remark before
    /// and after them is skipped with a warning, and each between them is marked.
    pub(crate) fn span(
        &self,
        format: &Format,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Line<'_>>, ParseError> {
        let mut lines = self.list()?;
        let code = |text| if format.has_comments { uncommented(text) } else { text };
        let bare = lines.iter().map(|line| (line.number, line::unwrapped(code(line.text))));
        let missing = || self.missing(format.what);
        let mut rule = Rule::new(format.starts_row, bare).ok_or_else(missing)?;
        for line in &mut lines {
            line.is_remark = rule.is_remark(line.number, line::unwrapped(code(line.text)));
        }
        let first = lines.iter().position(|line| !line.is_remark).ok_or_else(missing)?;
        let last = lines.iter().rposition(|line| !line.is_remark).unwrap_or(first);

        let skipped = lines[..first].iter().chain(&lines[last + 1..]);
        if let Some(line) = skipped.clone().nth(MAX_SKIPPED_LINES) {
            let message =
                format!("over {MAX_SKIPPED_LINES} lines are not part of the {}", format.what);
            return Err(ParseError::at(line, line.text, message)
                .with_hint("check that this is the right file, or delete those lines"));
        }
        warnings.extend(skipped.map(Warning::skipped));
        lines.truncate(last + 1);
        lines.drain(..first);

        for line in &mut lines {
            line.text = code(line.text);
            line.is_remark &= !line.text.is_empty();
        }
        lines[0].text = line::unwrapped(lines[0].text);
        lines[last - first].text = line::unfenced(lines[last - first].text);
        // To a table, a spreadsheet's empty row is a blank line.
        lines.retain(|line| !line.is_remark || !remark::is_empty_row(line.text));
        Ok(lines)
    }

    fn list(&self) -> Result<Vec<Line<'_>>, ParseError> {
        let mut lines = Vec::new();
        for line in self.lines() {
            if lines.len() == MAX_LINES {
                let message = format!("this is past the limit of {MAX_LINES} lines");
                return Err(ParseError::at(&line, line.text, message));
            }
            lines.try_reserve(1).map_err(|_| no_memory())?;
            lines.push(line);
        }
        Ok(lines)
    }

    /// The error for a text with no line of `what`.
    pub(crate) fn missing(&self, what: &str) -> ParseError {
        let message = format!("found no {what}");
        let error = match self.lines().next() {
            Some(line) => ParseError::at(&line, line.text, message),
            None => ParseError::new(message),
        };
        error.with_hint("check that this is the right file, and that it holds the whole input")
    }
}

fn no_memory() -> ParseError {
    ParseError::new("there is not enough memory to read this input")
        .with_hint("plain UTF-8 with nothing but the data takes the least")
}

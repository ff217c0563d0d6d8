//! What a parser says about input that it refuses or skips.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::line::Line;
use crate::Stopped;

/// The most characters of input that a message quotes.
const QUOTED: usize = 40;
/// The most characters that an excerpt shows on each side of the marked text, and within it.
const CONTEXT: usize = 32;

/// Input that could not be read: where, why, and the likely fix.
///
/// It displays as one line. Any text that it takes from the input is escaped and shortened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<Details>);

/// The setting of a [`Reader`](crate::raster::Reader) that would let a refused input be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Saying which [`Names`](crate::raster::Names) a table has.
    Names,
    /// Saying what a picture's [`Pixels`](crate::raster::Pixels) mean.
    Pixels,
    /// Reading it as a raster, which may have any costs, and walls.
    Raster,
    /// Choosing one band of a map.
    Band,
    /// Giving the length of a map's cells.
    CellSize,
    /// A higher limit on memory than the one that was passed.
    MemoryLimit(Stopped),
}

/// Boxed, so that a parser's `Result` is no larger than its value.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    remedy: Option<Remedy>,
    message: String,
    place: Option<Place>,
    hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    excerpt: String,
    marked: Range<usize>,
}

impl ParseError {
    /// The setting that would let the input be read as it is, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// The cause, without the place or the fix.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line at fault, counted from 1, unless the error is about the whole input.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column at fault, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// The text round the fault with all that cannot be printed escaped, and the columns of a
    /// terminal to underline. Those are never empty, and lie just past the end where something is
    /// missing there.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.0.place.as_ref().map(|place| (place.excerpt.as_str(), place.marked.clone()))
    }

    /// The likely fix.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// An error about the input as a whole.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { remedy: None, message: message.into(), place: None, hint: None }))
    }

    /// An error that points at `part`, a slice of `line.whole` that may be empty.
    pub(crate) fn at(line: &Line<'_>, part: &str, message: impl Into<String>) -> Self {
        let (before, after) = line.around(part);
        let mut excerpt = String::new();
        let shown = before.char_indices().nth_back(CONTEXT - 1).map_or(0, |(start, _)| start);
        if shown > 0 {
            excerpt += "...";
        }
        push_shortened(&mut excerpt, &before[shown..]);
        let start = excerpt.width();
        push_shortened(&mut excerpt, part);
        let marked = start..excerpt.width().max(start + 1);
        push_shortened(&mut excerpt, after.trim_end());

        let column = before.chars().count() + 1;
        let mut error = Self::new(message);
        error.0.place = Some(Place { line: line.number, column, excerpt, marked });
        error
    }

    /// An error at the start of a second `what`. `fix` says how to make one input of the two.
    pub(crate) fn second_input(line: &Line<'_>, what: &str, fix: &str) -> Self {
        let message = format!("there seem to be two inputs, and a second {what} starts here");
        Self::at(line, line.text, message).with_hint(format!("keep one to a file, {fix}"))
    }

    /// Adds the likely fix.
    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Changes the cause, and keeps the rest.
    #[cfg(feature = "maps")]
    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.message = reword(&self.0.message);
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// Quotes text from the input for a message, escaped and shortened.
    pub(crate) fn quote(text: &str) -> String {
        match text.char_indices().nth(QUOTED) {
            Some((end, _)) => format!("{:?}...", &text[..end]),
            None => format!("{text:?}"),
        }
    }
}

/// Appends the start of `text` with each character that a terminal would not just show escaped.
fn push_shortened(excerpt: &mut String, text: &str) {
    let mut chars = text.chars();
    for c in chars.by_ref().take(CONTEXT) {
        match c {
            _ if c.is_whitespace() => excerpt.push(' '),
            _ if c.is_ascii_graphic() || c.escape_debug().len() == 1 => excerpt.push(c),
            _ => excerpt.extend(c.escape_unicode()),
        }
    }
    if chars.next().is_some() {
        *excerpt += "...";
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, .. }) = self.0.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(self.message())?;
        self.hint().map_or(Ok(()), |hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for ParseError {}

impl From<Stopped> for ParseError {
    fn from(cause: Stopped) -> Self {
        let error = Self::new(cause.to_string());
        match cause {
            Stopped::MemoryLimit { .. } => error.with_remedy(Remedy::MemoryLimit(cause)),
            _ => error,
        }
    }
}

/// A line of input that was skipped, such as a title, a code fence or a blank line between rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    line: usize,
    detail: String,
}

impl Warning {
    /// The skipped line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    pub(crate) fn skipped(line: &Line<'_>) -> Self {
        Self { line: line.number, detail: ParseError::quote(line.text) }
    }

    /// For the blank line before `line`.
    pub(super) fn joined(line: &Line<'_>) -> Self {
        let detail = "it is blank, and the rows round it were joined because they make a square";
        Self { line: line.number - 1, detail: detail.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped line {}: {}", self.line, self.detail)
    }
}

//! What a parser says about input that it refuses or skips.

use std::fmt;

use super::Line;

/// Input that could not be read: where, why, and the likely fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    message: String,
    place: Option<(usize, usize)>,
    hint: Option<String>,
}

impl ParseError {
    /// An error about the input as a whole.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, hint: None }
    }

    /// An error that points at `part`, a slice of `line.whole` that may be empty.
    pub(crate) fn at(line: &Line<'_>, part: &str, message: impl Into<String>) -> Self {
        let offset = part.as_ptr().addr() - line.whole.as_ptr().addr();
        let column = line.whole[..offset].chars().count() + 1;
        Self { place: Some((line.number, column)), ..Self::new(message) }
    }

    /// Adds the likely fix.
    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Quotes text from the input for a message, escaped and shortened.
    pub(crate) fn quote(text: &str) -> String {
        format!("{:?}", text.chars().take(40).collect::<String>())
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ParseError {}

/// A line of input that was skipped, such as a title or a code fence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    line: usize,
    text: String,
}

impl Warning {
    pub(super) fn skipped(line: &Line<'_>) -> Self {
        Self { line: line.number, text: ParseError::quote(line.text) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped line {}: {}", self.line, self.text)
    }
}

//! Splits text into lines, whichever system ended them.

use std::iter;

use super::ParseError;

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

impl Line<'_> {
    /// The line without the backticks that chat programs leave on the data's own lines.
    pub(super) fn unfenced(&self) -> Self {
        let text = self.text.trim_matches('`').trim_matches(is_blank);
        if text.is_empty() { *self } else { Self { text, ..*self } }
    }

    /// An error that points at all of this line.
    pub(super) fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::at(self, self.text, message)
    }
}

/// The lines that are not blank. LF, CRLF and CR each end one.
pub(super) fn split(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text;
    let wholes = iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (whole, after) = rest.split_at(end);
        rest = after.strip_prefix('\r').unwrap_or(after);
        rest = rest.strip_prefix('\n').unwrap_or(rest);
        Some(whole)
    });
    wholes
        .zip(1..)
        .map(|(whole, number)| Line { number, whole, text: whole.trim_matches(is_blank) })
        .filter(|line| !line.text.is_empty())
}

/// White space, and what else is invisible at the edge of a line: the Ctrl-Z that ends a DOS file,
/// zero-width spaces and direction marks from web pages, and a byte-order mark from a joined file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1a' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

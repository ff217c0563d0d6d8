//! Splits text into lines, whichever system ended them, and takes off what is put round data.

use std::iter;

/// One line of a text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub(crate) number: usize,
    /// The line as written, without its line end.
    pub(crate) whole: &'a str,
    /// The part of `whole` between its leading and trailing white space.
    pub(crate) text: &'a str,
    /// Whether it is a title or the like, between lines of data.
    pub(crate) is_remark: bool,
}

impl<'a> Line<'a> {
    /// What comes before and after `part`, a slice of [`whole`](Self::whole) that may be empty.
    pub(super) fn around(&self, part: &str) -> (&'a str, &'a str) {
        let offset = part.as_ptr().addr() - self.whole.as_ptr().addr();
        (&self.whole[..offset], &self.whole[offset + part.len()..])
    }
}

/// The text without the backticks of a chat program, or the triple quotes of a string.
pub(super) fn unfenced(text: &str) -> &str {
    let inside = text.trim_matches('`').trim_start_matches("\"\"\"").trim_end_matches("\"\"\"");
    Some(inside.trim_matches(is_blank)).filter(|inside| !inside.is_empty()).unwrap_or(text)
}

/// The text [`unfenced`], and from its list or string on if it is source code such as
/// `code = [1, 2]` or `np.array([1, 2])`.
pub(super) fn unwrapped(text: &str) -> &str {
    let text = unfenced(text);
    if !text.starts_with(char::is_alphabetic) {
        return text;
    }
    let value = text.split_once('=').map(|(_, value)| value.trim_start());
    let literal = value.into_iter().chain([text]).find_map(|code| {
        let (call, literal) = code.split_at(code.find(['[', '{', '"', '\''])?);
        let is_call = call.ends_with(['(', '!', '&']) && !call.contains([' ', ',']);
        (call.is_empty() || is_call).then_some(literal)
    });
    literal.map_or(text, unfenced)
}

/// The lines that are not blank.
pub(super) fn split(text: &str) -> impl Iterator<Item = Line<'_>> {
    split_all(text).filter(|line| !line.text.is_empty())
}

/// Every line. LF, CRLF and CR each end one.
pub(super) fn split_all(text: &str) -> impl Iterator<Item = Line<'_>> {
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
    wholes.zip(1..).map(|(whole, number)| Line {
        number,
        whole,
        text: whole.trim_matches(is_blank),
        is_remark: false,
    })
}

/// White space, and what else is invisible at the edge of a line: the Ctrl-Z that ends a DOS file,
/// zero-width spaces and direction marks from web pages, and a byte-order mark from a joined file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1a' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

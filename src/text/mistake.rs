//! Files that people often bring by mistake, each with its fix.

use super::error::ParseError;
use super::line;

const DOWNLOAD: &str = "log in, open \"get your puzzle input\", and save that page as plain text";

/// How a document starts, in lower case, with the cause and the fix.
const DOCUMENTS: [(&[&str], &str, &str); 3] = [
    (&["<!doctype", "<html", "<head", "<body", "<?xml"], "this is a web page", DOWNLOAD),
    (&["{\\rtf"], "this is a rich text document", "save it as plain text"),
    (&["%pdf-"], "this is a PDF document", "copy the input into a plain text file"),
];

/// What a one-line reply from the site contains, in lower case, with the cause and the fix.
const REPLIES: [(&[&str], &str, &str); 3] = [
    (
        &["please log in"],
        "this is the site's request to log in",
        "download the input again from a browser that is logged in, or with a fresh cookie",
    ),
    (
        &["before it unlocks"],
        "this is the site's reply for a puzzle that is still locked",
        "check the year and the day, and download the input again",
    ),
    (
        &["not found", "bad request", "internal server error"],
        "this is an error message from a web server",
        DOWNLOAD,
    ),
];

/// The mistake that the start of a file shows, if any. `complete` says that no more follows.
pub(super) fn find(head: &str, complete: bool) -> Option<ParseError> {
    if is_binary(head) {
        let error = ParseError::new("this is a binary file, not text");
        return Some(error.with_hint("unpack or export it, and save it as plain text in UTF-8"));
    }
    let mut lines = line::split(head);
    let Some(first) = lines.next() else {
        let hint = "paste the text into it, and check that it was saved";
        return complete.then(|| ParseError::new("the input is empty").with_hint(hint));
    };
    let text = first.text.to_ascii_lowercase();
    let alone = lines.next().is_none();
    let document = DOCUMENTS.iter().find(|(signs, ..)| signs.iter().any(|s| text.starts_with(s)));
    let reply = REPLIES.iter().find(|(signs, ..)| alone && signs.iter().any(|s| text.contains(s)));
    let (_, cause, fix) = document.or(reply)?;
    Some(ParseError::at(&first, first.text, format!("{cause}, not a puzzle input")).with_hint(*fix))
}

/// Text has no NUL, and at worst a few bytes from another encoding.
fn is_binary(text: &str) -> bool {
    let undecoded = text.matches(char::REPLACEMENT_CHARACTER).count();
    text.contains('\0') || undecoded * 3 > text.chars().count()
}

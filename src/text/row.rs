//! Splits lines of data into rows and cells, as spreadsheets and source code write them.

use std::iter;

use super::error::{ParseError, Warning};
use super::line::Line;

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];
pub(super) const QUOTES: [char; 2] = ['"', '\''];

/// Whether the data is a list in brackets.
pub(crate) fn is_list(lines: &[Line<'_>]) -> bool {
    lines[0].text.starts_with(OPENING)
}

/// Passes on each row, as the parts of lines that hold its cells. A row is a line, or else the
/// inside of a list that holds no other list.
pub(crate) fn for_each_row<'a>(
    lines: &[Line<'a>],
    mut visit: impl FnMut(&[Line<'a>]) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    if !is_list(lines) {
        return lines.chunks(1).try_for_each(visit);
    }
    let (mut row, mut depth) = (Vec::new(), 0);
    // The last bracket, and whether a list of lists has been closed.
    let (mut last, mut is_complete) = (' ', false);
    for line in lines {
        for piece in line.text.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
            let text = piece.trim_end_matches(OPENING).trim_end_matches(CLOSING);
            let (bracket, text) = (&piece[text.len()..], text.trim());
            let opens = bracket.starts_with(OPENING);
            if opens && (is_complete || depth == 0 && !is_code(text)) {
                let second = Line { text: bracket, ..*line };
                return Err(ParseError::second_input(&second, "list", "or make them one list"));
            } else if OPENING.contains(&last) && !opens && !text.is_empty() {
                row.push(Line { text, ..*line });
            } else if !is_code(text)
                || opens && !row.is_empty()
                || depth == 0 && !opens && !bracket.is_empty()
            {
                return Err(ParseError::at(line, piece.trim(), "this is not inside a row")
                    .with_hint("check the brackets; each row is one list of numbers"));
            }
            let Some(bracket) = bracket.chars().next() else { continue };
            if !opens && CLOSING.contains(&last) {
                is_complete = true;
            } else if !opens && row.is_empty() {
                return Err(ParseError::at(line, piece, "this list has no numbers")
                    .with_hint("copy the whole input again"));
            } else if !opens {
                visit(&std::mem::take(&mut row))?;
            }
            (last, depth) = (bracket, if opens { depth + 1 } else { depth - 1 });
        }
    }
    let end = &lines[lines.len() - 1];
    if depth > 0 {
        return Err(ParseError::at(
            end,
            &end.text[end.text.len()..],
            "expected ']' to close the list",
        )
        .with_hint("the input may have been cut short; copy it again"));
    }
    Ok(())
}

/// What languages write between and after lists.
fn is_code(text: &str) -> bool {
    let text = text.trim_matches([',', ';', ')', '&', ' ']);
    text.is_empty() || text == "vec!" || text.starts_with("dtype=")
}

/// What may follow the last cell of a row.
pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';') || QUOTES.contains(&c)
}

/// What sets a line's cells apart, unless that is just any white space. Commas do so only where
/// nothing else does, so a decimal comma stays inside its cell.
pub(super) fn separator(text: &str) -> Option<char> {
    let text = text.trim_end_matches(is_padding);
    let is_spaced = text.split_once(char::is_whitespace).is_some_and(|(first, others)| {
        !first.ends_with(',') && !others.trim_start().starts_with(',')
    });
    [';', ',', '\t'].into_iter().find(|&mark| (mark != ',' || !is_spaced) && text.contains(mark))
}

/// The cells of a line, without their quotes. Any may be empty, but those at the end are left out.
pub(crate) fn cells(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_end_matches(is_padding);
    // A pair of quotes round the whole line does not make it one cell.
    let mut rest = text.strip_prefix(QUOTES).filter(|rest| !rest.contains(QUOTES)).unwrap_or(text);
    let separator = separator(rest);
    let is_blank = move |c: char| c.is_whitespace() && Some(c) != separator;
    iter::from_fn(move || {
        let text = Some(rest.trim_start_matches(is_blank)).filter(|text| !text.is_empty())?;
        let (cell, after) = match text.strip_prefix(QUOTES) {
            Some(inside) => inside.split_once(QUOTES).unwrap_or((inside, &inside[inside.len()..])),
            None => {
                let is_end = |&(at, c): &(usize, char)| match separator {
                    Some(mark) => c == mark,
                    None => c.is_whitespace() && !marks_thousands(text, at, c),
                };
                text.split_at(text.char_indices().find(is_end).map_or(text.len(), |end| end.0))
            }
        };
        let next = after.trim_start_matches(is_blank);
        rest = separator.and_then(|mark| next.strip_prefix(mark)).unwrap_or(next);
        Some(cell.trim())
    })
}

/// Whether a space is a no-break or thin one between a digit and three more, as in French.
fn marks_thousands(text: &str, at: usize, space: char) -> bool {
    let digits = || text[at + space.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count();
    !space.is_ascii() && text[..at].ends_with(|c: char| c.is_ascii_digit()) && digits() == 3
}

/// The place of an empty cell that ends a line.
pub(super) fn empty_end<'a>(line: &Line<'a>) -> Option<&'a str> {
    let after = line.around(line.text.trim_end_matches(is_padding)).1;
    let mark = separator(line.text).or_else(|| after.chars().find(|c| matches!(c, ',' | ';')))?;
    after.split_once(mark).filter(|_| after.chars().all(is_padding)).map(|(_, end)| &end[..0])
}

/// The lines that have more blank lines before them than others do, so double spacing has none.
pub(super) fn block_starts<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    let gaps = || lines.windows(2).map(|pair| (pair[1].number - pair[0].number, &pair[1]));
    let usual = gaps().map(|(gap, _)| gap).min();
    gaps().filter(move |&(gap, _)| Some(gap) > usual).map(|(_, line)| line)
}

/// Refuses rows that a blank line divides into blocks, unless together they make a square.
pub(crate) fn check_spacing(
    lines: &[Line<'_>],
    what: &str,
    is_square: bool,
    warnings: &mut Vec<Warning>,
) -> Result<(), ParseError> {
    match block_starts(lines).next() {
        Some(line) if is_square => warnings.push(Warning::joined(line)),
        Some(line) => {
            let fix = "or delete the blank line if they are one";
            return Err(ParseError::second_input(line, what, fix));
        }
        None => {}
    }
    Ok(())
}

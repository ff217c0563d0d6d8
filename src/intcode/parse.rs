//! Reads the text of a program.
//!
//! Clean text, which is numbers and commas alone, takes a fast path that finds the commas of 64
//! bytes at once and converts each number with two multiplications. Anything else, and every
//! error, takes the untidy path.

use std::num::IntErrorKind;

use super::decode::Decoded;
use crate::limits::memory::{reserve, with_capacity};
use crate::text::{self, Format, Line, ParseError, Text, Warning};

const FORMAT: Format =
    Format { what: "Intcode program", starts_row: text::starts_with_number, has_comments: true };
const BLOCK: usize = 64;
/// The most digits in a number that takes the fast path.
const REACH: usize = 4;
/// Text that a terminal or a mail program has wrapped is at least this wide.
const NARROWEST_WRAP: usize = 60;
/// A line with more commas than this, and none at its end, is a whole program.
const MOST_COMMAS_IN_A_ROW: usize = 256;

pub(super) fn words(bytes: &[u8], warnings: &mut Vec<Warning>) -> Result<Vec<i64>, ParseError> {
    match clean(bytes.trim_ascii_end()) {
        Some(words) => Ok(words),
        None => untidy(bytes, warnings),
    }
}

const fn every_byte(byte: u8) -> u32 {
    u32::from_ne_bytes([byte; 4])
}

#[inline(never)]
fn clean(bytes: &[u8]) -> Option<Vec<i64>> {
    // `memchr` would first ask the CPU for its features, which is slow in a virtual machine.
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b',')).sum::<u8>();
    let commas: usize = bytes.chunks(3 * BLOCK).map(count).map(usize::from).sum();
    let mut words = with_capacity(commas + 1).ok()?;
    // The fast path reads the four bytes before each comma, so it cannot take the first few.
    let head = bytes.iter().skip(REACH).position(|&byte| byte == b',');
    let mut start = 0;
    if let Some(head) = head.map(|position| REACH + position) {
        push_each(&bytes[..head], &mut words)?;
        start = head + 1;
        for offset in (start..).step_by(BLOCK) {
            let Some(window) = bytes[offset - REACH..].first_chunk() else { break };
            start = push_block(bytes, window, offset, start, &mut words)?;
        }
    }
    push_each(&bytes[start..], &mut words)?;
    Some(words)
}

fn push_each(text: &[u8], words: &mut Vec<i64>) -> Option<()> {
    text.split(|&byte| byte == b',').try_for_each(|text| number(text).map(|word| words.push(word)))
}

/// Pushes each number that ends in the block at `offset`, which is the end of `window`. The first
/// starts at `start`, and the result is where the next one does.
#[inline(always)]
fn push_block(
    bytes: &[u8],
    window: &[u8; REACH + BLOCK],
    offset: usize,
    start: usize,
    words: &mut Vec<i64>,
) -> Option<usize> {
    let mut commas = commas(window.last_chunk()?);
    let next = commas.checked_ilog2().map_or(start, |last| offset + last as usize + 1);
    // Where the next number starts in the block. It wraps if that is in an earlier one.
    let (mut first, mut is_clean) = (start.wrapping_sub(offset), true);
    let ends = (0..commas.count_ones()).map(move |_| {
        let comma = commas.trailing_zeros() as usize % BLOCK;
        let len = comma.wrapping_sub(first);
        (first, commas) = (comma + 1, commas & (commas - 1));
        (comma, len)
    });
    words.extend(ends.map(|(comma, len)| {
        let before = u32::from_le_bytes(*window[comma..].first_chunk().unwrap_or(&[0; REACH]));
        short_number(before, len).unwrap_or_else(|| {
            number(&bytes[offset + comma - len..offset + comma]).unwrap_or_else(|| {
                is_clean = false;
                0
            })
        })
    }));
    is_clean.then_some(next)
}

/// One bit for each comma of the block.
fn commas(block: &[u8; BLOCK]) -> u64 {
    let flags = block.map(|byte| u8::from(byte == b','));
    // The product gathers the low bit of each of eight bytes into its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |bits, eight| bits >> 8 | gather(eight) & 0xff << 56)
}

/// The value of the last `len` of four bytes of text, if they are digits and there are any.
#[inline(always)]
fn short_number(text: u32, len: usize) -> Option<i64> {
    const LAST_BYTES: [u32; REACH] = [!0 << 24, !0 << 16, !0 << 8, !0];
    let digits = (text ^ every_byte(b'0')) & LAST_BYTES.get(len.wrapping_sub(1))?;
    if (digits.wrapping_add(every_byte(0x80 - 10)) | digits) & every_byte(0x80) != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
    Some((pairs.wrapping_mul(100 << 16 | 1) >> 16).into())
}

#[cold]
#[inline(never)]
fn number(text: &[u8]) -> Option<i64> {
    let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    let append = |value: i64, &byte: &u8| {
        value.checked_mul(10)?.checked_add(sign * i64::from(char::from(byte).to_digit(10)?))
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

fn untidy(bytes: &[u8], warnings: &mut Vec<Warning>) -> Result<Vec<i64>, ParseError> {
    let text = Text::decode(bytes)?;
    let lines = text.data(&FORMAT, warnings)?;
    let mut words = Vec::new();
    if text::is_list(&lines) {
        text::for_each_row(&lines, |list| match words.is_empty() {
            true => read(list, &mut words),
            false => Err(ParseError::second_input(&list[0], FORMAT.what, "or make them one list")),
        })?;
    } else {
        refuse_grid(&lines)?;
        read(&lines, &mut words)?;
        refuse_second(&lines)?;
    }
    Ok(words)
}

fn read(lines: &[Line<'_>], words: &mut Vec<i64>) -> Result<(), ParseError> {
    refuse_wrapped(lines)?;
    // A spreadsheet in much of Europe writes semicolons in place of all the commas.
    let has_semicolons = lines[0].text.split(';').nth(2).is_some_and(|rest| !rest.contains(' '));
    let comma = if has_semicolons { ';' } else { ',' };
    let is_string =
        unquoted(lines[0].text.trim_end_matches(';')).is_some_and(|all| all.contains(','));
    let mut after_number = false;
    for line in lines {
        let inside = unquoted(line.text.trim_end_matches(';')).filter(|_| is_string);
        let mut rest = inside.unwrap_or(line.text).trim_start();
        while !rest.is_empty() {
            let is_comma = rest.starts_with(comma);
            let end = rest.find(|c: char| c == comma || c.is_whitespace()).unwrap_or(rest.len());
            let (token, after) = rest.split_at(end.max(usize::from(is_comma)));
            if !is_comma {
                reserve(words, 1).map_err(|error| ParseError::new(error.to_string()))?;
                words.push(word(line, unquoted(token).unwrap_or(token))?);
            } else if !after_number {
                let error = ParseError::at(line, token, "expected a number before this comma");
                return Err(error.with_hint("a number may have been lost; copy the program again"));
            }
            (after_number, rest) = (!is_comma, after.trim_start());
        }
    }
    Ok(())
}

/// The inside of a string, or of a spreadsheet's quoted cell.
fn unquoted(text: &str) -> Option<&str> {
    const QUOTES: [char; 2] = ['"', '\''];
    text.strip_prefix(QUOTES)?.strip_suffix(QUOTES).filter(|inside| !inside.contains(QUOTES))
}

fn word(line: &Line<'_>, token: &str) -> Result<i64, ParseError> {
    token.parse().map_err(|error: std::num::ParseIntError| {
        let quoted = ParseError::quote(token);
        let (message, hint) = match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => (
                format!("{quoted} does not fit 64 bits"),
                "a comma may have been lost; numbers run from -2^63 to 2^63 - 1",
            ),
            _ => (
                format!("expected a number, found {quoted}"),
                "a program is whole numbers between commas, such as 1002,4,3,4,33",
            ),
        };
        ParseError::at(line, token, message).with_hint(hint)
    })
}

/// Whether this is the word of an instruction, as the first of a program must be.
pub(crate) fn is_instruction(token: &str) -> bool {
    token.parse().is_ok_and(|word| Decoded::new(word).is_ok())
}

/// Rows of digits would pass for a list of huge numbers.
fn refuse_grid(lines: &[Line<'_>]) -> Result<(), ParseError> {
    let is_row =
        |line: &Line<'_>| line.text.chars().all(|c| matches!(c, '1'..='9') || c.is_whitespace());
    let first = &lines[0];
    if first.text.split_whitespace().next().is_some_and(is_instruction) || !lines.iter().all(is_row)
    {
        return Ok(());
    }
    Err(ParseError::at(first, first.text, "expected an Intcode program, found rows of digits")
        .with_hint("a program is whole numbers between commas, such as 1002,4,3,4,33"))
}

/// Refuses a line that seems to start afresh. No comma joins it to the line before, and either a
/// blank line is between them, or that one looks like a whole program.
fn refuse_second(lines: &[Line<'_>]) -> Result<(), ParseError> {
    let commas = |line: &Line<'_>| line.text.matches(',').count();
    let code = || lines.iter().filter(|line| !line.text.is_empty());
    let all_halt = code().all(|line| line.text.ends_with(",99"));
    // Only lines of one shape can be double spaced.
    let spacing = match lines {
        [a, b, _, ..] if commas(a) == commas(b) || a.text.ends_with(',') => b.number - a.number,
        _ => 1,
    };
    let (mut before, mut is_apart) = (&lines[0], false);
    for [above, line] in lines.array_windows() {
        is_apart |= line.number - above.number > spacing;
        if line.text.is_empty() {
            continue;
        }
        let is_joined = before.text.ends_with(',') || line.text.starts_with(',');
        if !is_joined && (is_apart || all_halt || commas(before) > MOST_COMMAS_IN_A_ROW) {
            let fix = format!("or end line {} with a comma if they are one", before.number);
            return Err(ParseError::second_input(line, FORMAT.what, &fix));
        }
        (before, is_apart) = (line, false);
    }
    Ok(())
}

/// Text that was wrapped at a fixed width has numbers cut in two, which must not be read as two.
fn refuse_wrapped(lines: &[Line<'_>]) -> Result<(), ParseError> {
    let width = lines[0].text.len();
    let full = &lines[..lines.len() - 1];
    let is_full = |line: &Line<'_>| line.text.len() == width && line.text.contains(',');
    if width < NARROWEST_WRAP || !full.iter().all(is_full) {
        return Ok(());
    }
    let is_cut = |[line, next]: &&[Line<'_>; 2]| {
        // Two long programs, one under the other, are for `refuse_second` to name.
        let is_whole = line.text.matches(',').count() > MOST_COMMAS_IN_A_ROW
            && next.text.split(',').next().is_some_and(is_instruction);
        let is_digit = |c: char| c.is_ascii_digit();
        line.text.ends_with(is_digit) && next.text.starts_with(is_digit) && !is_whole
    };
    match lines.array_windows().find(is_cut) {
        Some([line, _]) => {
            Err(ParseError::at(line, &line.text[width - 1..], "this number may be cut in two")
                .with_hint("join the lines if they were wrapped, or else end each with a comma"))
        }
        _ => Ok(()),
    }
}

//! Reads PGM pictures, raw or plain, and their twins for colour.
//!
//! A cost is the stored level. The crates for this format rescale the levels or lack the plain
//! form, so its header of three numbers is read here.

use super::picture::{self, Picture, Pixels};
use super::size::{Room, Size, broken};
use crate::ParseError;

pub(super) fn decode<'a>(
    bytes: &'a [u8],
    pixels: Option<Pixels>,
    room: &mut Room<'_>,
) -> Result<(Picture<'a>, Pixels), ParseError> {
    let (is_plain, channels) = (bytes[1] < b'5', if b"25".contains(&bytes[1]) { 1 } else { 3 });
    let mut words = Words(&bytes[2..]);
    let header = [words.number()?, words.number()?, words.number()?];
    let [Some(columns), Some(rows), Some(brightest @ 1..=0xffff)] = header else {
        return Err(broken("picture", "its header needs a width, a height and a level to 65535"));
    };
    let size = Size::new(rows, columns)?;
    let pixels = picture::declared(pixels, size)?;
    let depth = 1 + usize::from(brightest > 255);
    let length = size.cells().saturating_mul(channels * depth);
    let check = |level: u64| match level <= brightest {
        true => Ok(()),
        false => Err(broken("picture", format_args!("{level} is above {brightest}"))),
    };

    let samples = if is_plain {
        let (mut samples, mut found) = (room.with_capacity(length.min(bytes.len()))?, 0);
        while let Some(level) = words.number()? {
            check(level)?;
            found += 1;
            if samples.len() < length {
                samples.extend_from_slice(&level.to_be_bytes()[8 - depth..]);
            }
        }
        if found != size.cells() * channels {
            return Err(broken("picture", format_args!("it has {found} levels for {size} pixels")));
        }
        samples.into()
    } else {
        // One byte of white space ends the header. Some programs make it CRLF, or end the file so.
        let data = match after_comment(words.0) {
            [b'\r', b'\n', data @ ..] if data.len() >= length => data,
            [_, data @ ..] | data => data,
        };
        let (data, rest) = data.split_at(length.min(data.len()));
        let spare = if matches!(rest, b"\n" | b"\r\n") { 0 } else { rest.len() };
        size.check_length("picture", channels * depth, data.len() + spare)?;
        check(match brightest {
            0xff | 0xffff => 0,
            ..0xff => data.iter().copied().fold(0, u8::max).into(),
            _ => data
                .as_chunks()
                .0
                .iter()
                .map(|&two| u16::from_be_bytes(two))
                .fold(0, u16::max)
                .into(),
        })?;
        data.into()
    };
    Ok((Picture { size, channels, brightest: brightest as u16, samples }, pixels))
}

/// The text from the end of its first line on, if that is a comment.
fn after_comment(text: &[u8]) -> &[u8] {
    match text {
        [b'#', ..] => &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..],
        _ => text,
    }
}

/// The rest of a text of numbers and comments.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    /// The next number, or `None` at the end.
    fn number(&mut self) -> Result<Option<u64>, ParseError> {
        let mut text = self.0.trim_ascii_start();
        while text.starts_with(b"#") {
            text = after_comment(text).trim_ascii_start();
        }
        let length = text.iter().position(|&byte| byte.is_ascii_whitespace() || byte == b'#');
        let word;
        (word, self.0) = text.split_at(length.unwrap_or(text.len()));
        let number = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
        if number.is_none() && !word.is_empty() {
            let word = ParseError::quote(&String::from_utf8_lossy(&word[..word.len().min(64)]));
            return Err(broken("picture", format_args!("expected a number, found {word}")));
        }
        Ok(number)
    }
}

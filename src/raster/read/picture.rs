//! Reads greyscale pictures: PNG through the `png` crate, and PGM.
//!
//! A cost is the stored level. The light crates for PGM rescale the levels, or take a first pixel
//! of 9, 10 or 32 for white space, so its header of three numbers is read here.

use std::borrow::Cow;
use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Transformations};

use super::size::{Size, broken, copy_of, no_memory, numbers, room};
use crate::ParseError;
use crate::limits::memory;
use crate::raster::{Cost, Raster};

/// The most that the compression in a PNG can shrink its data.
const GREATEST_SHRINKAGE: u64 = 1032;
/// The most bytes that a PNG may unpack to, which is as many as an input may have.
const MAX_UNPACKED_BYTES: usize = 1 << 30;

pub(super) fn png(bytes: &[u8]) -> Result<Raster<'static>, ParseError> {
    let damaged = |cause| broken("picture", cause);
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    // This looks up a palette, and stretches levels of under 8 bits to run up to 255.
    decoder.set_transformations(Transformations::EXPAND);
    let info = decoder.read_header_info().map_err(damaged)?;
    let size = Size::new(info.height.into(), info.width.into())?;
    if (size.cells() as u64 * info.bits_per_pixel() as u64) / 8 / GREATEST_SHRINKAGE
        > bytes.len() as u64
    {
        return Err(broken("picture", format_args!("it is too short for {size} pixels")));
    }
    let stretch = match (info.color_type, info.bit_depth as u8) {
        (ColorType::Grayscale, bits @ ..8) => u8::MAX / ((1 << bits) - 1),
        _ => 1,
    };

    let mut reader = decoder.read_info().map_err(damaged)?;
    let length = reader.output_buffer_size().filter(|&length| length <= MAX_UNPACKED_BYTES);
    let length = length.ok_or_else(|| ParseError::new("this picture unpacks to over 1 GiB"))?;
    let mut samples = memory::zeroed(length).map_err(no_memory)?;
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    if frame.buffer_size() != length || reader.info().is_animated() {
        return Err(ParseError::new("this picture is an animation").with_hint("save one frame"));
    }
    if stretch > 1 {
        samples.iter_mut().for_each(|sample| *sample /= stretch);
    }
    let channels = frame.color_type.samples();
    match frame.bit_depth {
        BitDepth::Sixteen => grey::<u16>(size, channels, big_endian(&samples)?.into_owned().into()),
        _ => grey::<u8>(size, channels, samples.into()),
    }
}

pub(super) fn pgm(bytes: &[u8]) -> Result<Raster<'_>, ParseError> {
    let (is_plain, channels) = (bytes[1] < b'5', if b"25".contains(&bytes[1]) { 1 } else { 3 });
    let mut words = Words(&bytes[2..]);
    let header = [words.number()?, words.number()?, words.number()?];
    let [Some(columns), Some(rows), Some(brightest @ 1..=0xffff)] = header else {
        return Err(broken("picture", "its header needs a width, a height and a level to 65535"));
    };
    let size = Size::new(rows, columns)?;

    if is_plain {
        let mut levels = room((size.cells() * channels).min(bytes.len() / 2))?;
        while let Some(level) = words.number()? {
            if level > brightest {
                return Err(broken("picture", format_args!("{level} is above {brightest}")));
            }
            levels.push(level as u16);
        }
        if levels.len() != size.cells() * channels {
            let found = levels.len();
            return Err(broken("picture", format_args!("it has {found} levels for {size} pixels")));
        }
        return grey(size, channels, levels.into());
    }

    // One byte of white space ends the header. Some programs make it CRLF, or end the file with it.
    let depth = channels * if brightest > 255 { 2 } else { 1 };
    let length = size.cells().saturating_mul(depth);
    let data = match words.0 {
        [b'\r', b'\n', data @ ..] if data.len() >= length => data,
        [_, data @ ..] | data => data,
    };
    let (data, rest) = data.split_at(length.min(data.len()));
    let spare = if matches!(rest, b"\n" | b"\r\n") { 0 } else { rest.len() };
    size.check_length("picture", depth, data.len() + spare)?;
    match brightest {
        ..=255 => grey(size, channels, data.into()),
        _ => grey(size, channels, big_endian(data)?),
    }
}

/// The rest of a text of numbers and comments.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    /// The next number, or `None` at the end.
    fn number(&mut self) -> Result<Option<u64>, ParseError> {
        let mut text = self.0.trim_ascii_start();
        while text.starts_with(b"#") {
            text = text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..]
                .trim_ascii_start();
        }
        let length = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
        let (word, rest) = text.split_at(length);
        self.0 = rest;
        let number = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
        if number.is_none() && length > 0 {
            let word = ParseError::quote(&String::from_utf8_lossy(&word[..length.min(64)]));
            return Err(broken("picture", format_args!("expected a number, found {word}")));
        }
        Ok(number)
    }
}

fn big_endian(bytes: &[u8]) -> Result<Cow<'_, [u16]>, ParseError> {
    numbers(bytes, cfg!(target_endian = "little"))
}

/// The raster of some pixels: grey, or red, green and blue, either with an opacity that is ignored.
fn grey<T: Cost + PartialEq>(
    size: Size,
    channels: usize,
    samples: Cow<'_, [T]>,
) -> Result<Raster<'_>, ParseError> {
    if channels == 1 {
        return size.raster(samples);
    }
    let pixels = samples.chunks_exact(channels);
    let is_coloured = |pixel: &[T]| matches!(pixel, [r, g, b, ..] if r != g || g != b);
    if let Some(index) = pixels.clone().position(is_coloured) {
        let (row, column) = (index / size.columns, index % size.columns);
        return Err(ParseError::new(format!("the pixel at {row},{column} is in colour"))
            .with_hint("a cost is a level of grey, so save the picture in greyscale"));
    }
    size.raster(copy_of(pixels.map(|pixel| pixel[0]))?)
}

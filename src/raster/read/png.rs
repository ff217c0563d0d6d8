//! Reads PNG pictures, through the `png` crate.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Info, Transformations};

use super::picture::{self, Picture, Pixels};
use super::size::{Room, Size, broken};
use crate::ParseError;

/// The most that the compression in a PNG can shrink its data.
const GREATEST_SHRINKAGE: u64 = 1032;
/// The most bytes that a PNG may unpack to, which is as many as an input may have.
const MAX_UNPACKED_BYTES: usize = 1 << 30;

pub(super) fn decode(
    bytes: &[u8],
    pixels: Option<Pixels>,
    room: &mut Room<'_>,
) -> Result<(Picture<'static>, Pixels), ParseError> {
    let damaged = |cause| broken("picture", cause);
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(damaged)?;
    let size = Size::new(info.height.into(), info.width.into())?;
    if (size.cells() as u64 * info.bits_per_pixel() as u64) / 8 / GREATEST_SHRINKAGE
        > bytes.len() as u64
    {
        return Err(broken("picture", format_args!("it is too short for {size} pixels")));
    }
    let pixels = picture::declared(pixels, size)?;
    let (has_palette, bits) = (info.color_type == ColorType::Indexed, info.bit_depth as u8);
    // This makes a transparent colour an opacity, and stretches levels of under 8 bits to run up to
    // 255. It would look up a palette too, but checks neither that nor the indices.
    if !has_palette {
        decoder.set_transformations(Transformations::EXPAND);
    }

    let mut reader = decoder.read_info().map_err(damaged)?;
    let length = reader.output_buffer_size().filter(|&length| length <= MAX_UNPACKED_BYTES);
    let length = length.ok_or_else(|| ParseError::new("this picture unpacks to over 1 GiB"))?;
    let mut samples = room.zeroed(length)?;
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    if frame.buffer_size() != length || reader.info().is_animated() {
        return Err(ParseError::new("this picture is an animation").with_hint("save one frame"));
    }
    let mut channels = frame.color_type.samples();
    let mut brightest = if frame.bit_depth == BitDepth::Sixteen { u16::MAX } else { 255 };
    if has_palette {
        let looked_up = look_up(&samples, size, reader.info(), room)?;
        room.release(std::mem::replace(&mut samples, looked_up))?;
        channels = 4;
    } else if bits < 8 {
        brightest = (1 << bits) - 1;
        let stretch = u8::MAX / brightest as u8;
        samples.iter_mut().for_each(|sample| *sample /= stretch);
    }
    Ok((Picture { size, channels, brightest, samples: samples.into() }, pixels))
}

/// The red, green, blue and opacity that the palette gives for each of the packed `indices`.
fn look_up(
    indices: &[u8],
    size: Size,
    info: &Info<'_>,
    room: &mut Room<'_>,
) -> Result<Vec<u8>, ParseError> {
    let (colours, []) = info.palette.as_deref().unwrap_or_default().as_chunks::<3>() else {
        return Err(broken("picture", "its palette is not whole colours"));
    };
    let (opacities, bits) = (info.trns.as_deref().unwrap_or_default(), info.bit_depth as usize);
    let (in_a_byte, mask) = (8 / bits, (1 << bits) - 1);
    let mut samples = room.with_capacity(size.cells().saturating_mul(4))?;
    for row in indices.chunks_exact(size.columns.div_ceil(in_a_byte)) {
        let unpack =
            |&byte| (0..in_a_byte).rev().map(move |at| usize::from(byte) >> (at * bits) & mask);
        for index in row.iter().flat_map(unpack).take(size.columns) {
            let missing = || broken("picture", format_args!("its palette has no colour {index}"));
            let &[red, green, blue] = colours.get(index).ok_or_else(missing)?;
            samples.extend([red, green, blue, *opacities.get(index).unwrap_or(&u8::MAX)]);
        }
    }
    Ok(samples)
}

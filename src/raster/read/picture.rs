//! Turns the pixels of a picture into costs and walls, as the caller says.

use std::borrow::Cow;

use super::size::{Room, Size, refused};
use crate::raster::{Array, Layout, Number, Raster};
use crate::text::{ParseError, Remedy};

/// The shares of red, green and blue in how light a colour looks, in thousandths (ITU-R BT.601).
const LIGHTNESS: [u64; 3] = [299, 587, 114];

/// What the pixels of a picture mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pixels {
    /// The stored level of grey is the cost, and a fully transparent pixel is a wall. A level of 0
    /// is in doubt, and colour is refused.
    Levels,
    /// As seen on white paper, the lighter half of the range costs 1, and the rest is wall.
    OpenLight,
    /// As seen on black paper, the darker half of the range costs 1, and the rest is wall.
    OpenDark,
}

/// Refuses a picture of which nothing was said, before it is decoded.
pub(super) fn declared(pixels: Option<Pixels>, size: Size) -> Result<Pixels, ParseError> {
    pixels.ok_or_else(|| {
        let count = size.cells();
        let message =
            format!("the {count} pixels of this picture may be costs, or a drawing of walls");
        ParseError::new(message).with_remedy(Remedy::Pixels)
    })
}

/// Decoded pixels, row after row.
pub(super) struct Picture<'a> {
    pub(super) size: Size,
    /// Grey, or red, green and blue. An even number of them ends with the opacity.
    pub(super) channels: usize,
    /// The level of white, and of full opacity. Past 255, a sample is two bytes, high and low.
    pub(super) brightest: u16,
    pub(super) samples: Cow<'a, [u8]>,
}

impl<'a> Picture<'a> {
    pub(super) fn raster(
        self,
        pixels: Pixels,
        room: &mut Room<'_>,
    ) -> Result<Raster<'a>, ParseError> {
        let white = u64::from(self.brightest);
        if pixels == Pixels::Levels {
            return self.levels(room);
        }
        // The sums are below 2⁴³, and are twice what is seen, in thousandths and times `white`.
        let middle = 1000 * white * white;
        self.open_where(room, |colour, opacity| {
            let light: u64 = colour.iter().zip(LIGHTNESS).map(|(level, share)| level * share).sum();
            match pixels {
                Pixels::OpenLight => {
                    2 * (light * opacity + 1000 * white * (white - opacity)) > middle
                }
                _ => 2 * light * opacity < middle,
            }
        })
    }

    /// Ground that costs 1 where a pixel's colour and opacity say so, and walls elsewhere.
    pub(super) fn open_where(
        self,
        room: &mut Room<'_>,
        is_open: impl Fn([u64; 3], u64) -> bool,
    ) -> Result<Raster<'static>, ParseError> {
        let mut open = room.with_capacity(self.size.cells())?;
        open.extend(self.pixels().map(|(colour, opacity)| is_open(colour, opacity)));
        if let Cow::Owned(samples) = self.samples {
            room.release(samples)?;
        }
        self.size.raster(open)
    }

    /// The first channel, where it lies.
    fn levels(mut self, room: &mut Room<'_>) -> Result<Raster<'a>, ParseError> {
        let Size { rows, columns } = self.size;
        let is_coloured = |([r, g, b], opacity): ([u64; 3], u64)| opacity > 0 && (r != g || g != b);
        if let Some(at) = (self.channels > 2).then(|| self.pixels().position(is_coloured)).flatten()
        {
            let message = format!("the pixel at {},{} is in colour", at / columns, at % columns);
            return Err(ParseError::new(message)
                .with_hint("a cost is a level of grey, so save the picture in greyscale"));
        }
        let (step, mut clear) = (self.channels * self.depth(), Vec::new());
        if self.channels.is_multiple_of(2) && self.pixels().any(|(_, opacity)| opacity == 0) {
            clear = room.with_capacity(self.size.cells())?;
            clear.extend(self.pixels().map(|(_, opacity)| opacity == 0));
            // What cannot be seen marks no start either.
            let pixels = self.samples.to_mut().chunks_exact_mut(step).zip(&clear);
            pixels.filter(|(_, is_clear)| **is_clear).for_each(|(pixel, _)| pixel.fill(0));
        }

        let number = if self.depth() == 1 { Number::U8 } else { Number::U16 };
        let mut layout = Layout::by_row(number, rows, columns);
        (layout.big_endian, layout.strides) = (true, [(columns * step) as isize, step as isize]);
        let raster = Raster::of(Array::from_bytes(layout, self.samples).map_err(refused)?);
        if clear.is_empty() {
            return Ok(raster);
        }
        Array::new(columns, clear).and_then(|mask| raster.with_mask(mask)).map_err(refused)
    }

    fn depth(&self) -> usize {
        1 + usize::from(self.brightest > 255)
    }

    /// The red, green and blue of each pixel, and its opacity.
    fn pixels(&self) -> impl Iterator<Item = ([u64; 3], u64)> {
        let (channels, depth) = (self.channels, self.depth());
        self.samples.chunks_exact(channels * depth).map(move |pixel| {
            let sample = |at: usize| match depth {
                1 => u64::from(pixel[at]),
                _ => u16::from_be_bytes([pixel[2 * at], pixel[2 * at + 1]]).into(),
            };
            let colour = if channels > 2 { [0, 1, 2].map(sample) } else { [sample(0); 3] };
            let is_opaque = !channels.is_multiple_of(2);
            (colour, if is_opaque { self.brightest.into() } else { sample(channels - 1) })
        })
    }
}

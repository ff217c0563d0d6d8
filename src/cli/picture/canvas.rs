//! Pixels, and the few shapes that pictures are made of. Whatever falls outside is cut off.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::colour::{self, Colour};

/// The width and height of a character.
pub const GLYPH: (i32, i32) = (
    get_raster_width(FontWeight::Bold, RasterHeight::Size24) as i32,
    RasterHeight::Size24.val() as i32,
);

/// Steps of coverage on a smooth edge: few, to save a GIF's colours.
const EDGE_SHADES: f32 = 6.0;

/// A pixel's place, from the left and from the top.
pub type Point = (i32, i32);

/// A picture, row by row.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![colour::NIGHT; width as usize * height as usize] }
    }

    /// Lays `colour` over one pixel. A `cover` of 1 or more hides what was there.
    pub fn blend(&mut self, (x, y): Point, colour: Colour, cover: f32) {
        if cover > 0.0 && (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let pixel = &mut self.pixels[(y * self.width + x) as usize];
            *pixel = match cover {
                1.0.. => colour,
                _ => colour::mix(*pixel, colour, (cover * EDGE_SHADES).round() / EDGE_SHADES),
            };
        }
    }

    /// A line with square ends.
    pub fn bar(&mut self, from: Point, to: Point, thickness: i32, colour: Colour) {
        let length = (to.0 - from.0).abs().max((to.1 - from.1).abs()).max(1);
        for along in 0..=length {
            let span = |a: i32, b: i32| {
                let first = a + (b - a) * along / length - thickness / 2;
                first..first + thickness
            };
            for y in span(from.1, to.1) {
                span(from.0, to.0).for_each(|x| self.blend((x, y), colour, 1.0));
            }
        }
    }

    /// The smooth shape of all that lies within `radius` of the rectangle between two corners.
    /// That is a line with round ends if they share a row or a column.
    pub fn rounded(&mut self, from: Point, to: Point, radius: f32, colour: Colour) {
        let (left, right) = (from.0.min(to.0), from.0.max(to.0));
        let (top, bottom) = (from.1.min(to.1), from.1.max(to.1));
        let outside = |at: i32, low: i32, high: i32| {
            let centre = at as f32 + 0.5;
            centre - centre.clamp(low as f32, high as f32)
        };
        let reach = radius.ceil() as i32;
        for y in top - reach..bottom + reach {
            for x in left - reach..right + reach {
                let distance = outside(x, left, right).hypot(outside(y, top, bottom));
                self.blend((x, y), colour, radius + 0.5 - distance);
            }
        }
    }

    pub fn disc(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.rounded(centre, centre, radius, colour);
    }

    /// Writes ASCII text from its top left corner.
    pub fn text(&mut self, (left, top): Point, text: &str, colour: Colour) {
        let glyphs =
            text.chars().filter_map(|c| get_raster(c, FontWeight::Bold, RasterHeight::Size24));
        for (glyph, index) in glyphs.zip(0..) {
            for (row, y) in glyph.rows().zip(top..) {
                for (&ink, x) in row.iter().zip(left + index * GLYPH.0..) {
                    self.blend((x, y), colour, f32::from(ink) / 255.0);
                }
            }
        }
    }

    /// Writes a muted label from `left` and a bright value up to `right`.
    pub fn caption(&mut self, (left, right): (i32, i32), top: i32, label: &str, value: &str) {
        self.text((left, top), label, colour::STEEL);
        self.text((right - value.len() as i32 * GLYPH.0, top), value, colour::WHITE);
    }

    /// Copies another canvas that fits onto this one.
    pub fn paste(&mut self, (left, top): Point, other: &Self) {
        for (row, y) in other.pixels.chunks(other.width as usize).zip(top..) {
            self.pixels[(y * self.width + left) as usize..][..row.len()].copy_from_slice(row);
        }
    }
}

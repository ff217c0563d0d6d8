//! What pictures of caves, rasters and mazes share: cells scaled to pixels, a route, a flood and a caption.
//!
//! A small map is enlarged by a whole number. A large one is sampled, so the work and the memory
//! follow the pixels and not the cells.

use leastway::chiton::Cell;

use super::canvas::{Canvas, GLYPH, Point};
use super::colour::{self, Colour};

/// A small map is enlarged to at least this many pixels on its longer side.
const MIN_SIDE: u64 = 600;
/// A map with more cells than this on a side is scaled down to as many pixels.
const MAX_SIDE: u64 = 1000;
const MAX_CELL_PIXELS: u64 = 48;
/// A very thin map is stretched to this many pixels.
const MIN_THICKNESS: u64 = 24;
/// A pixel that covers many cells averages at most this many each way.
const SAMPLES: u64 = 3;
const MARGIN: i32 = 16;
/// Room for the caption under a narrow map.
const MIN_WIDTH: i32 = 44 * GLYPH.0;

/// One direction of a map.
#[derive(Clone, Copy, Debug)]
struct Axis {
    cells: u64,
    pixels: u64,
}

impl Axis {
    /// The cells that stand for a pixel.
    fn samples(self, pixel: u64) -> impl Iterator<Item = u64> + Clone {
        let count = (self.cells / self.pixels).clamp(1, SAMPLES);
        (pixel * count..(pixel + 1) * count)
            .map(move |n| scaled(n, self.cells, self.pixels * count))
    }

    fn centre(self, cell: u64) -> i32 {
        let first = scaled(cell, self.pixels, self.cells);
        first.midpoint(scaled(cell + 1, self.pixels, self.cells)) as i32
    }
}

fn scaled(value: u64, times: u64, over: u64) -> u64 {
    (u128::from(value) * u128::from(times) / u128::from(over)) as u64
}

/// The layout of a map.
#[derive(Debug)]
pub struct Map {
    down: Axis,
    across: Axis,
    corner: Point,
}

/// The pixels that a route passes, none twice in a row.
#[derive(Debug)]
pub struct Trail(Vec<Point>);

impl Map {
    pub fn new(rows: u64, columns: u64) -> Self {
        let longest = rows.max(columns);
        let axis = |cells| {
            let pixels = match longest {
                ..=MAX_SIDE => cells * MIN_SIDE.div_ceil(longest).min(MAX_CELL_PIXELS),
                _ => scaled(cells, MAX_SIDE, longest),
            };
            Axis { cells, pixels: pixels.max(MIN_THICKNESS) }
        };
        let (down, across) = (axis(rows), axis(columns));
        let corner = (MARGIN + (MIN_WIDTH - across.pixels as i32).max(0) / 2, MARGIN);
        Self { down, across, corner }
    }

    fn centre(&self, cell: Cell) -> Point {
        (
            self.corner.0 + self.across.centre(cell.column),
            self.corner.1 + self.down.centre(cell.row),
        )
    }

    pub fn trail(&self, cells: impl IntoIterator<Item = Cell>) -> Trail {
        let mut points = Vec::new();
        for point in cells.into_iter().map(|cell| self.centre(cell)) {
            if points.last() != Some(&point) {
                points.push(point);
            }
        }
        Trail(points)
    }

    /// For each pixel, row by row, the mean of `value` over its cells that have one.
    pub fn sample(&self, value: impl Fn(u64, u64) -> Option<f32>) -> Vec<Option<f32>> {
        let samples = |axis: Axis| -> Vec<Vec<u64>> {
            (0..axis.pixels).map(|pixel| axis.samples(pixel).collect()).collect()
        };
        let (down, across) = (samples(self.down), samples(self.across));
        let mean = |rows: &[u64], columns: &[u64]| {
            let cells =
                rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
            let values = cells.filter_map(|(row, column)| value(row, column));
            let (sum, count) = values.fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        down.iter().flat_map(|rows| across.iter().map(|columns| mean(rows, columns))).collect()
    }

    /// A canvas with these pixels, row by row, and a caption under them: a label on the left, and
    /// coloured values on the right.
    pub fn canvas(&self, pixels: Vec<Colour>, label: &str, values: &[(String, Colour)]) -> Canvas {
        let (width, height) = (self.across.pixels as i32, self.down.pixels as i32);
        let inner = width.max(MIN_WIDTH);
        let mut canvas = Canvas::new(inner + 2 * MARGIN, height + 2 * MARGIN + GLYPH.1 + 4);
        canvas.paste(self.corner, &Canvas { width, height, pixels });
        let (top, mut right) = (height + MARGIN + 10, MARGIN + inner);
        canvas.text((MARGIN, top), label, colour::STEEL);
        for (value, colour) in values.iter().rev() {
            right -= value.len() as i32 * GLYPH.0;
            canvas.text((right, top), value, *colour);
            right -= 2 * GLYPH.0;
        }
        canvas
    }

    fn cell_pixels(&self) -> i32 {
        (self.down.pixels / self.down.cells) as i32
    }

    /// Draws the first `share` of a route, `wider` pixels wider than usual.
    pub fn draw_trail(
        &self,
        canvas: &mut Canvas,
        Trail(points): &Trail,
        share: f32,
        (colour, wider): (Colour, i32),
    ) {
        let thickness = (self.cell_pixels() / 3).clamp(3, 8) + wider;
        let walked = &points[..(points.len() as f32 * share).ceil() as usize];
        for (thickness, colour) in [(thickness + 2, colour::NIGHT), (thickness, colour)] {
            for step in walked.windows(2) {
                canvas.bar(step[0], step[1], thickness, colour);
            }
        }
    }

    /// Draws a dot on each start and a ring on each goal.
    pub fn draw_ends(&self, canvas: &mut Canvas, starts: &[Cell], goals: &[Cell]) {
        let radius = (self.cell_pixels() as f32 * 0.3).max(7.0);
        for start in starts.iter().map(|&cell| self.centre(cell)) {
            canvas.disc(start, radius + 1.5, colour::NIGHT);
            canvas.disc(start, radius, colour::AMBER);
        }
        for goal in goals.iter().map(|&cell| self.centre(cell)) {
            canvas.disc(goal, radius + 2.5, colour::NIGHT);
            canvas.disc(goal, radius + 1.0, colour::WHITE);
            canvas.disc(goal, radius * 0.55, colour::NIGHT);
        }
    }
}

/// Something that spreads over a map: for each pixel, when it arrives and the colour it leaves.
#[derive(Debug)]
pub struct Flood(Vec<(f32, Colour)>);

impl Flood {
    /// `colour` is given the index and the time of each pixel that has a time.
    pub fn new(times: &[Option<f32>], colour: impl Fn(usize, f32) -> Colour) -> Self {
        let pixel = |(index, time): (usize, &Option<f32>)| {
            time.map_or((f32::INFINITY, colour::NIGHT), |at| (at, colour(index, at)))
        };
        Self(times.iter().enumerate().map(pixel).collect())
    }

    /// The pixels at time `now`.
    pub fn over(&self, ground: &[Colour], now: f32) -> Vec<Colour> {
        let pixel = |(&(at, wet), &dry)| if at <= now { wet } else { dry };
        self.0.iter().zip(ground).map(pixel).collect()
    }
}

/// `count` shares in equal steps, the last of them 1.
pub fn shares(count: u16) -> impl Iterator<Item = f32> {
    (1..=count).map(move |step| f32::from(step) / f32::from(count))
}

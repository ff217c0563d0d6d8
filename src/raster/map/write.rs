//! Writes a number for each cell of a map, a piece at a time, so that it lies over that map.

use std::io::{self, Write};

use tiff::tags::Tag;

use super::Place;
use super::header::Header;
use crate::Control;
use crate::raster::{Field, Reading};

/// What a cell holds where it is not reached. No cost and no start's number is negative.
const NO_DATA: i32 = -9999;
/// The cells that are written at a time, and about those of a strip.
const PIECE: usize = 8192;

/// A number for each cell, row after row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Layer<'a> {
    /// A field's [`distances`](Field::distances), written as 64-bit floats.
    Distances(&'a [f64]),
    /// Its [`nearest`](Field::nearest) starts, written as 32-bit integers.
    Nearest(&'a [u32]),
}

/// Writes [`Layer`]s that lie over a map, with the "no data" value −9999 where it is not reached.
///
/// ```
/// use leastway::raster::{Layer, Reader, Search, Writer};
///
/// let map = Reader::new().read("ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3")?;
/// let (field, mut file) = (Search::new(&map.raster).field()?, Vec::new());
/// Writer::over(&map).geotiff(Layer::Distances(field.distances()), &mut file)?;
/// assert_eq!(Reader::new().read(&file)?.place.unwrap().extent(), [[0.0, 0.0], [30.0, 10.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Writer<'a> {
    rows: usize,
    columns: usize,
    place: Option<&'a Place>,
    control: Control<'a>,
}

impl<'a> Writer<'a> {
    /// A writer for layers of the size and the place of `map`.
    pub fn over(map: &'a Reading<'_>) -> Self {
        let (rows, columns) = map.raster.array.size();
        Self { rows, columns, place: map.place.as_ref(), control: Control::new() }
    }

    /// Sets the observer. Progress is counted in cells.
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// Writes an uncompressed GeoTIFF, or a plain TIFF if the raster has no place.
    ///
    /// # Errors
    ///
    /// If `out` fails, the observer cancels, or the layer has another size than the map.
    pub fn geotiff(&self, layer: Layer<'_>, out: &mut dyn Write) -> io::Result<()> {
        let (depth, format) = if matches!(layer, Layer::Distances(_)) { (8, 3) } else { (4, 2) };
        let height = (PIECE / self.columns).clamp(1, self.rows);
        let mut header = Header::new(false);
        header.long(Tag::ImageWidth, self.columns);
        header.long(Tag::ImageLength, self.rows);
        header.long(Tag::RowsPerStrip, height);
        header.shorts(Tag::BitsPerSample, &[8 * depth]);
        header.shorts(Tag::SampleFormat, &[format]);
        for tag in [Tag::Compression, Tag::PhotometricInterpretation, Tag::SamplesPerPixel] {
            header.shorts(tag, &[1]);
        }
        header.text(Tag::GdalNodata, NO_DATA.to_string().as_bytes());
        self.place.inspect(|place| add_place(&mut header, place));
        let length = |top| (height.min(self.rows - top) * self.columns) as u64 * u64::from(depth);
        let lengths: Vec<_> = (0..self.rows).step_by(height).map(length).collect();
        self.write(&header.before(&lengths), layer, out, |bytes, _, number| match depth {
            8 => bytes.extend(number.to_le_bytes()),
            _ => bytes.extend((number as i32).to_le_bytes()),
        })
    }

    /// Writes an Esri ASCII grid. Its coordinate system belongs in a file beside it, whose text is
    /// [`Place::projection`]. A raster with no place has cells of 1, from the point 0,0.
    ///
    /// # Errors
    ///
    /// As for [`geotiff`](Self::geotiff), and unless the map [is north up](Place::is_north_up).
    pub fn esri_grid(&self, layer: Layer<'_>, out: &mut dyn Write) -> io::Result<()> {
        if self.place.is_some_and(|place| !place.is_north_up()) {
            return Err(invalid("an Esri grid cannot lie over a map whose top is not north"));
        }
        let Self { rows, columns, .. } = *self;
        let [x, y] = self.place.map_or([0.0; 2], |place| place.extent()[0]);
        let sides = match self.place.map_or((1.0, 1.0), Place::cell_size) {
            (height, width) if height == width => format!("cellsize {width}"),
            (height, width) => format!("dx {width}\ndy {height}"),
        };
        // Without a point anywhere, GDAL takes the cells for 32-bit integers.
        let gap =
            format!("{NO_DATA}{}", if matches!(layer, Layer::Distances(_)) { ".0" } else { "" });
        let header = format!(
            "ncols {columns}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\n{sides}\nNODATA_value {gap}\n"
        );
        self.write(header.as_bytes(), layer, out, |bytes, at, number| {
            let end = if (at + 1).is_multiple_of(columns) { '\n' } else { ' ' };
            let _ = match number < 0.0 {
                true => write!(bytes, "{gap}{end}"),
                false => write!(bytes, "{number}{end}"),
            };
        })
    }

    /// Writes `header`, and then what `encode` makes of each cell's index and number.
    fn write(
        &self,
        header: &[u8],
        layer: Layer<'_>,
        out: &mut dyn Write,
        encode: impl Fn(&mut Vec<u8>, usize, f64),
    ) -> io::Result<()> {
        let cells = match layer {
            Layer::Distances(costs) => costs.len(),
            Layer::Nearest(starts) => starts.len(),
        };
        if cells != self.rows * self.columns {
            return Err(invalid("the layer has another size than the map"));
        }
        let number = |at: usize| match layer {
            Layer::Distances(costs) if costs[at].is_finite() => costs[at],
            Layer::Nearest(starts) if starts[at] != Field::NO_START => starts[at].into(),
            _ => NO_DATA.into(),
        };
        out.write_all(header)?;
        let mut bytes = Vec::new();
        for first in (0..cells).step_by(PIECE) {
            self.control.report(first as u64, Some(cells as u64)).map_err(io::Error::other)?;
            bytes.clear();
            (first..cells.min(first + PIECE)).for_each(|at| encode(&mut bytes, at, number(at)));
            out.write_all(&bytes)?;
        }
        Ok(())
    }
}

fn add_place(header: &mut Header, place: &Place) {
    let [x, a, b, y, c, d] = place.transform;
    if place.is_north_up() {
        header.doubles(Tag::ModelPixelScaleTag, &[a, -d, 0.0]);
        header.doubles(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0]);
    } else {
        let matrix = [[a, b, 0.0, x], [c, d, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        header.doubles(Tag::ModelTransformationTag, matrix.as_flattened());
    }
    if let Some(keys) = &place.crs.keys {
        header.shorts(Tag::GeoKeyDirectoryTag, &keys.directory);
        header.doubles(Tag::GeoDoubleParamsTag, &keys.doubles);
        if !keys.text.is_empty() {
            header.text(Tag::GeoAsciiParamsTag, &keys.text);
        }
    }
}

fn invalid(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

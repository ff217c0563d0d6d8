//! Reads the files that place a raster on the ground.
//!
//! | File | Reads |
//! | --- | --- |
//! | `geotiff.rs` | What a TIFF's tags and its side files say of its cells and its place. |
//! | `image.rs` | The cells of one image in a TIFF. |
//! | `esri.rs` | Esri ASCII grids. |
//! | `ros.rs` | The maps of ROS. |
//! | `beside.rs` | The files that go with a map, which the caller opens. |

mod beside;
mod esri;
mod geotiff;
mod image;
mod ros;

use std::num::NonZero;

pub use self::beside::Beside;
use self::beside::Files;
use super::size::{Room, Size};
use super::{Reader, Reading};
use crate::raster::{Cost, Error, Place, Raster, Rules, Unit};
use crate::text::{MapFormat, ParseError, Remedy};

/// The settings of a [`Reader`] that are for maps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings<'c> {
    band: Option<NonZero<usize>>,
    cell_size: Option<(f64, f64)>,
    files: Files<'c>,
}

/// The rules of GIS tools, by which a cost is for one unit of length.
const ON_GROUND: Rules = Rules::eight().mean(true);

impl<'c> Reader<'c> {
    /// Chooses one band of a TIFF, counted from 1. Without this, a file of several is refused.
    pub fn band(mut self, band: NonZero<usize>) -> Self {
        self.map.band = Some(band);
        self
    }

    /// Gives a map's [`rules`](Raster::rules) this size of cell in place of the file's. Without
    /// this, a map in degrees is refused.
    pub fn cell_size(mut self, height: f64, width: f64) -> Self {
        self.map.cell_size = Some((height, width));
        self
    }

    /// Lets the reader ask for the files that go with a map. `open` gives a file's bytes, or
    /// `None` if there is no such file.
    ///
    /// A ROS map needs its image. Without this, any other map is read as if it lay alone, so a
    /// mask, a "no data" value or a place that is kept beside it is missed.
    pub fn beside(
        mut self,
        open: &'c (dyn Fn(Beside<'_>) -> std::io::Result<Option<Vec<u8>>> + Sync),
    ) -> Self {
        self.map.files = Files(Some(open));
        self
    }

    /// Refuses a band that a file of one cannot have.
    pub(super) fn check_one_band(&self) -> Result<(), ParseError> {
        self.map.band.filter(|band| band.get() > 1).map_or(Ok(()), |band| Err(no_band(band, 1)))
    }

    pub(super) fn read_map(
        &self,
        format: MapFormat,
        bytes: &[u8],
        is_marks: bool,
        room: &mut Room<'_>,
    ) -> Result<(Raster<'static>, Option<Place>), ParseError> {
        let source = Source { reader: self, is_marks };
        let (raster, place) = match format {
            MapFormat::Tiff => geotiff::read(bytes, source, room),
            MapFormat::Esri => esri::read(bytes, source, room),
            MapFormat::Ros => ros::read(bytes, source, room),
        }?;
        if is_marks {
            let is_narrow = raster.summary().is_whole && raster.summary().greatest <= 255.0;
            let marks = match is_narrow {
                true => marks(&raster, room, |number| number as u8),
                false => marks(&raster, room, |number| number),
            };
            return Ok((marks?, place));
        }
        let Some(place) = place else { return Ok((raster.with_rules(Rules::four()), None)) };
        let (height, width) = self.map.cell_size.unwrap_or(place.cell_size());
        let rules = raster.rules().cell_size(height, width);
        Ok((raster.with_rules(rules), Some(place)))
    }
}

/// What the reader of one format is told.
#[derive(Clone, Copy)]
struct Source<'a> {
    reader: &'a Reader<'a>,
    /// Whether the map marks starts, and so has no costs and no lengths.
    is_marks: bool,
}

impl Source<'_> {
    fn files(&self) -> Files<'_> {
        self.reader.map.files
    }

    /// Refuses cells that have no length, before they are decoded.
    fn check_unit(&self, place: &Place) -> Result<(), ParseError> {
        let message = match place.unit() {
            _ if self.is_marks || self.reader.map.cell_size.is_some() => return Ok(()),
            Some(Unit::Degree) => "this map is in degrees, so its cells are no fixed length",
            None if !place.has_coordinate_system() && is_like_degrees(place) => {
                "this map has no coordinate system, and its numbers are like degrees, which are no \
                 fixed length"
            }
            _ => return Ok(()),
        };
        let ([[_, south], [_, north]], (height, width)) = (place.extent(), place.cell_size());
        // A degree on a sphere of the Earth's size, and Bhaskara's cosine, which is within 0.002.
        let (metres, square) = (111_195.0, ((south + north) / 2.0).clamp(-90.0, 90.0).powi(2));
        let cosine = (32_400.0 - 4.0 * square) / (32_400.0 + square);
        let (height, width) = (height * metres, width * metres * cosine);
        let hint = format!(
            "project it with `gdalwarp -t_srs`; in its middle, a cell is about {height:.1} metres \
             high and {width:.1} wide"
        );
        Err(ParseError::new(message).with_hint(hint).with_remedy(Remedy::CellSize))
    }
}

/// Whether a map fits the globe, with cells that are tiny or a share of a degree such as 1/120.
fn is_like_degrees(place: &Place) -> bool {
    let ([[west, south], [east, north]], (_, side)) = (place.extent(), place.cell_size());
    let is_whole = |number: f64| (number - (number + 0.5) as u64 as f64).abs() < 1e-4 * number;
    let is_angle = side < 0.005 || side < 1.0 && is_whole(side * 3600.0) && !is_whole(side * 1e3);
    is_angle && west >= -181.0 && east <= 361.0 && south >= -91.0 && north <= 91.0
}

fn no_band(band: NonZero<usize>, bands: usize) -> ParseError {
    ParseError::new(format!("there is no band {band}, since this file has {bands}"))
}

/// A map's numbers with 0 for "no data", which marks no start whatever number stands for it.
fn marks<T: Cost + Default>(
    raster: &Raster<'_>,
    room: &mut Room<'_>,
    convert: fn(f64) -> T,
) -> Result<Raster<'static>, ParseError> {
    let size = Size { rows: raster.rows(), columns: raster.columns() };
    let mut marks = room.with_capacity(size.cells())?;
    marks.resize(size.cells(), T::default());
    raster.for_each_piece(&mut |(top, left), width, numbers| {
        for (row, numbers) in (top..).zip(numbers.chunks(width)) {
            let pairs = marks[row * size.columns + left..].iter_mut().zip(numbers);
            pairs.filter(|pair| pair.1.is_finite()).for_each(|(mark, &n)| *mark = convert(n));
        }
    });
    size.raster(marks)
}

impl Reading<'_> {
    /// The same with its raster made [`into_owned`](Raster::into_owned), so that a field needs no
    /// second copy of the cells. Declare any further walls first.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the old cells and the new pass the memory limit of `control`.
    pub fn into_owned(self, control: crate::Control<'_>) -> Result<Reading<'static>, Error> {
        drop(control.account().claim(self.bytes + self.raster.bytes_to_own())?);
        let Self { raster, place, warnings, .. } = self;
        let raster = raster.into_owned()?;
        let cells = raster.rows() as u64 * raster.columns() as u64;
        let bytes = cells * raster.array.layout().number.bytes() as u64;
        Ok(Reading { raster, place, warnings, bytes })
    }
}

/// A number in a map's text. Programs for Windows write an infinity or a NaN as `1.#INF`,
/// `-1.#IND` or `-nan(ind)`, and each is a wall.
fn number(word: &str) -> Option<f64> {
    let is_wall = || ["1.#", "nan("].iter().any(|it| word.trim_start_matches('-').starts_with(it));
    crate::text::number(word).or_else(|| is_wall().then_some(f64::NAN))
}
